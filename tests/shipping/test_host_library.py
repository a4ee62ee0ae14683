"""The installed library for servers: its symbols, its lookup, its exchange, and libsodium."""

import platform
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from cbm4 import Kem, __version__
from cbm4.building import toolchain
from cbm4.paths import SOURCES

SERVER = Path(__file__).with_name("programs") / "server.c"
slow = pytest.mark.slow

BESIDE_SODIUM = r"""
#include <cbm4_host.h>
#include <cbm4_hqc_1_portable.h>
#include <sodium.h>
#include <stdio.h>
int main(void)
{
    static uint8_t pk[2241], sk[2321], theirs[32];
    if (sodium_init() < 0) { return 1; }
    randombytes(theirs, sizeof theirs);
    for (int i = 0; i < 4; i++) {
        if (i & 1 ? cbm4_kem_find("hqc-1")->keypair(pk, sk)
                  : cbm4_hqc_1_portable_crypto_kem_keypair(pk, sk)) { return 2; }
        fwrite(pk, 1, sizeof pk, stdout);
        fwrite(sk, 1, sizeof sk, stdout);
    }
    return sodium_is_zero(theirs, sizeof theirs);
}
"""

WITHOUT_MEMORY = r"""
#include <cbm4_host.h>
#include <string.h>
void *__wrap_malloc(size_t length) { (void)length; return NULL; }
int main(void)
{
    static uint8_t pk[2241], sk[2321], zeros[sizeof sk];
    memset(pk, 1, sizeof pk);
    memset(sk, 1, sizeof sk);
    return cbm4_kem_find("hqc-1")->keypair(pk, sk) != CBM4_ERROR_MEMORY ||
           memcmp(pk, zeros, sizeof pk) || memcmp(sk, zeros, sizeof sk);
}
"""

OWN_RANDOMBYTES = r"""
#include <cbm4_hqc_1_portable.h>
int randombytes(uint8_t *out, size_t length) { (void)out; (void)length; return -1; }
int main(void)
{
    static uint8_t pk[2241], sk[2321];
    return cbm4_hqc_1_portable_crypto_kem_keypair(pk, sk) != CBM4_ERROR_RANDOM;
}
"""


def install(folder, *settings):
    toolchain.run(
        ["cmake", "-S", SOURCES, "-B", "b", "-DCMAKE_INSTALL_LIBDIR=lib", *settings], folder
    )
    toolchain.run(["cmake", "--build", "b"], folder)
    toolchain.run(["cmake", "--install", "b", "--prefix", folder / "prefix"], folder)
    return folder / "prefix"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return install(tmp_path_factory.mktemp("host"), "-DCBM4_SETS=hqc-1", "-DCMAKE_BUILD_TYPE=Debug")


def program(source, prefix, folder, *libraries):
    (folder / "main.c").write_text(source)
    flags = [f"-I{prefix}/include/cbm4", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
    toolchain.run(["cc", *toolchain.WARNINGS, "-Werror", "main.c", *flags, *libraries], folder)
    return folder / "a.out"


def symbols(*arguments):
    return {line.split()[-1] for line in toolchain.run(["nm", *arguments]).splitlines() if line}


def test_the_shared_library_has_a_version_and_only_public_symbols(prefix):
    library = prefix / f"lib/libcbm4host.so.{__version__}"
    assert "[libcbm4host.so.0]" in toolchain.run(["readelf", "-d", library])
    headers = (prefix / "include/cbm4").glob("cbm4_*.h")
    code = re.sub(r"/\*.*?\*/", "", "".join(h.read_text() for h in headers), flags=re.DOTALL)
    assert symbols("-D", "--defined-only", library) == set(re.findall(r"(cbm4_\w+)\(", code))


def test_only_the_released_archive_knows_randombytes(prefix):
    found = {p.name for p in prefix.glob("lib/lib*") if "randombytes" in symbols(p)}
    assert found == {"libcbm4.a"}


def test_a_program_still_replaces_the_randombytes_of_that_archive(prefix, tmp_path):
    toolchain.run([program(OWN_RANDOMBYTES, prefix, tmp_path, "-lcbm4")])


@pytest.mark.parametrize("ours", ["-lcbm4host", "-l:libcbm4host.a"])
@pytest.mark.parametrize("theirs", ["-lsodium", pytest.param("-l:libsodium.a", marks=slow)])
@pytest.mark.parametrize("order", [1, -1])
def test_good_keys_beside_libsodium(prefix, tmp_path, ours, theirs, order):
    drawn = subprocess.check_output(
        program(BESIDE_SODIUM, prefix, tmp_path, *[ours, theirs][::order])
    )
    kem = Kem("hqc-1")
    size = kem.pk_bytes + kem.sk_bytes
    pairs = {drawn[start : start + size] for start in range(0, len(drawn), size)}
    assert len(pairs) == 4
    for pair in pairs:
        kem.check(pair[kem.pk_bytes :], pair[: kem.pk_bytes])
        assert 80 < int.from_bytes(pair[-32:]).bit_count() < 176  # the seed, as it was drawn


@pytest.mark.parametrize(
    ("library", "arguments"), [("-lcbm4host", ["ephemeral"]), ("-l:libcbm4host.a", [])]
)
def test_lookup_the_three_calls_and_the_exchange(prefix, tmp_path, library, arguments):
    said = toolchain.run([program(SERVER.read_text(), prefix, tmp_path, library), *arguments])
    assert said == f"hqc-1 {Kem('hqc-1').impl}: no error\n"


@pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"), reason="needs qemu-x86_64"
)
@pytest.mark.parametrize(
    ("processor", "chosen"),
    [
        ("Westmere", "portable"),
        ("Haswell,-avx2", "portable"),
        ("Haswell,-pclmulqdq", "portable"),
        ("Haswell,-xsave", "portable"),  # as under a system that does not save the registers
        ("Haswell", "avx2"),
    ],
)
def test_the_choice_follows_the_processor(prefix, tmp_path, processor, chosen):
    server = program(SERVER.read_text(), prefix, tmp_path, "-lcbm4host")
    assert (
        toolchain.run(["qemu-x86_64", "-cpu", processor, server]) == f"hqc-1 {chosen}: no error\n"
    )


def test_no_memory_is_reported_with_zeroed_outputs(prefix, tmp_path):
    toolchain.run(
        [program(WITHOUT_MEMORY, prefix, tmp_path, "-l:libcbm4host.a", "-Wl,--wrap=malloc")]
    )


def test_the_sample_of_the_guide(prefix, tmp_path):
    guide = (SOURCES / "docs/guide/servers.md").read_text()
    (sample,) = re.findall(r"^```c\n(.*?)^```", guide, re.DOTALL | re.MULTILINE)
    source = f"""#include <cbm4_host.h>
        #define FAILED 1
        uint8_t pk[2241], ct[4433], ss[32];
        size_t pk_length = sizeof pk;
        const char *set_name = "hqc-1";
        int main(void) {{ {sample} return !(ss[0] | ss[1] | ss[2] | ss[3]); }}"""
    toolchain.run([program(source, prefix, tmp_path, "-lcbm4host")])


def test_find_package_wherever_the_prefix_has_moved(prefix, tmp_path):
    moved = shutil.copytree(prefix, tmp_path / "moved", symlinks=True)
    example = SOURCES / "examples/host"
    toolchain.run(["cmake", "-S", example, "-B", "b", f"-DCMAKE_PREFIX_PATH={moved}"], tmp_path)
    toolchain.run(["cmake", "--build", "b"], tmp_path)
    assert str(moved) in toolchain.run(["ldd", tmp_path / "b/encapsulate"])
    kem = Kem("hqc-1")
    pk, sk = kem.keygen()
    reply = subprocess.check_output([tmp_path / "b/encapsulate", "hqc-1"], input=pk)
    assert kem.decaps(sk, reply[:-32]) == reply[-32:]


@slow
@pytest.mark.parametrize("setting", ["-DCMAKE_C_COMPILER=clang", "-DCBM4_RADIX16=ON"])
def test_every_family(tmp_path, setting):
    names = ["hqc-1", "bikel1", "qcmdpc80", "mceliece348864f"]
    installed = install(tmp_path, f"-DCBM4_SETS={';'.join(names)}", setting)
    said = toolchain.run([program(SERVER.read_text(), installed, tmp_path, "-lcbm4host")])
    for name, line in zip(names, said.splitlines(), strict=True):
        kem = Kem(name)
        assert line.startswith(f"{name} {kem.impl}: ")
        assert line.endswith("no error" if kem.kem.description.reusable_keys else "be pinned")


@slow
@pytest.mark.parametrize("impl", ["", "avx2"] if platform.machine() == "x86_64" else [""])
def test_a_subdirectory_gives_the_same_library_whatever_the_sets_targets_are(tmp_path, impl):
    (tmp_path / "CMakeLists.txt").write_text(f"""cmake_minimum_required(VERSION 3.21)
        project(product LANGUAGES C)
        add_subdirectory("{SOURCES}" cbm4)
        add_executable(server "{SERVER}")
        target_link_libraries(server PRIVATE cbm4::host_static)""")
    toolchain.run(["cmake", "-B", "b", "-DCBM4_SETS=hqc-1", f"-DCBM4_IMPL={impl}"], tmp_path)
    toolchain.run(["cmake", "--build", "b"], tmp_path)
    assert toolchain.run([tmp_path / "b/server"]) == f"hqc-1 {Kem('hqc-1').impl}: no error\n"
    assert not list(tmp_path.glob("b/cbm4/*.so"))

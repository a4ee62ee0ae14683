"""Our keys and signatures against OpenSSL's, and the rules that signing keeps."""

import ctypes
import io
import os
import random
import re
from functools import cache
from pathlib import Path

import pytest

from cbm4 import vendor
from cbm4.building import toolchain
from cbm4.building.extras import all_extras
from cbm4.catalog import all_sets
from cbm4.emulator.core import Buffer, Core
from cbm4.errors import Cbm4Error
from cbm4.paths import SOURCES
from cbm4.statuses import statuses
from scripts.measure.measure_slh_dsa import MESSAGE, SETS, build
from support.host import RANDOMBYTES, env, memory, sink, source

SMALL, FAST, STRONG = SETS
EACH = [
    pytest.param(each, id=each.name, marks=[pytest.mark.slow] * (each is SMALL)) for each in SETS
]
STATUS = {status.name.removeprefix("CBM4_ERROR_"): value for value, status in statuses().items()}
FILES = all_extras()["slh-dsa"].files()


@cache
def function(name):
    kem = all_sets()[0]
    files = vendor.render(kem, "portable") | RANDOMBYTES | FILES
    sources = [n for n in toolchain.sources_in(files) if n.startswith(("slh", "keccak", "wipe"))]
    arguments = [*toolchain.WARNINGS, "-Werror", "-shared", "-fPIC", "-O2", *sources, "sha3.c"]
    library = ctypes.CDLL(str(toolchain.build("slh_dsa.so", files, "gcc", arguments)))
    return getattr(library, f"{kem.prefix('portable')}_slh_dsa_{name}")


def keypair(each, draw, progress=None):
    pk, sk = memory(2 * each.n), memory(4 * each.n)
    status = function("keypair")(each.number, pk, sk, ctypes.byref(env(draw, progress)))
    return status, pk.raw, sk.raw


def texts(message, context):
    return message, ctypes.c_size_t(len(message)), context, ctypes.c_size_t(len(context))


def sign(each, sk, message=MESSAGE, context=b"", draw=None, room=1 << 20, progress=None):
    written = bytearray()
    status = function("sign" if draw else "sign_deterministic")(
        each.number, sk, *texts(message, context), ctypes.byref(sink(written, room)),
        ctypes.byref(env(draw, progress)),
    )  # fmt: skip
    return status, bytes(written)


def verify(each, pk, signature, message=MESSAGE, context=b""):
    reader = ctypes.byref(source(io.BytesIO(signature)))
    return function("verify_with")(each.number, pk, *texts(message, context), reader, None)


@pytest.fixture
def openssl(tmp_path):
    program = Path(os.environ.get("OPENSSL_DIR") or SOURCES / ".tools/openssl") / "bin/openssl"
    if not program.exists():
        pytest.skip("OpenSSL 3.5 is missing; set OPENSSL_DIR")
    return lambda line: toolchain.run([program, *line.split()], tmp_path)


@pytest.mark.parametrize("each", EACH)
def test_keys_and_signatures_cross_with_openssl(each, openssl, tmp_path):
    draw = random.Random(each.number).randbytes
    coins, message, context = draw(3 * each.n), draw(200), draw(17)
    status, pk, sk = keypair(each, lambda _: coins)
    openssl(f"genpkey -algorithm SLH-DSA-{each.name} -pkeyopt hexseed:{coins.hex()} -out key")
    openssl("pkey -in key -pubout -outform DER -out public")
    assert (status, sk) == (0, coins[: 2 * each.n] + pk)
    assert (tmp_path / "public").read_bytes().endswith(pk)

    (tmp_path / "message").write_bytes(message)
    use = f"pkeyutl -rawin -inkey key -in message -pkeyopt hexcontext-string:{context.hex()}"
    openssl(f"{use} -sign -pkeyopt deterministic:1 -out fixed")
    assert sign(each, sk, message, context) == (0, (tmp_path / "fixed").read_bytes())
    openssl(f"{use} -sign -out theirs")
    assert verify(each, pk, (tmp_path / "theirs").read_bytes(), message, context) == 0

    status, hedged = sign(each, sk, message, context, draw)
    assert (status, len(hedged)) == (0, each.signature_bytes)
    assert hedged != (tmp_path / "fixed").read_bytes()
    (tmp_path / "ours").write_bytes(hedged)
    openssl(f"{use} -verify -sigfile ours")
    wrong = hedged[:-1] + bytes([hedged[-1] ^ 1])
    (tmp_path / "ours").write_bytes(wrong)
    with pytest.raises(Cbm4Error):
        openssl(f"{use} -verify -sigfile ours")
    assert verify(each, pk, wrong, message, context) == STATUS["SIGNATURE"]


def test_failures_are_reported():
    for draw in (lambda _: None, bytes):
        assert keypair(FAST, draw) == (STATUS["RANDOM"], bytes(32), bytes(64))
    draw = random.Random(0).randbytes
    assert keypair(FAST, draw, lambda _: True) == (STATUS["CANCELLED"], bytes(32), bytes(64))
    _, pk, sk = keypair(FAST, draw)
    assert sign(FAST, sk, draw=lambda _: None) == (STATUS["RANDOM"], b"")
    assert sign(FAST, sk, context=bytes(256)) == (STATUS["LENGTH"], b"")
    assert sign(FAST, sk, progress=lambda _: True)[0] == STATUS["CANCELLED"]
    for room in (0, 16, 32, 4000):
        status, written = sign(FAST, sk, room=room)
        assert (status, len(written)) == (STATUS["SINK"], room + 16)
    for index in (0, 32, 63):
        damaged = bytes(byte ^ (at == index) for at, byte in enumerate(sk))
        assert sign(FAST, damaged)[0] == STATUS["KEY"]
    unknown = type(FAST)("none", 4, 16, 0)
    assert {sign(unknown, sk)[0], verify(unknown, pk, b""), keypair(unknown, draw)[0]} == {
        STATUS["LENGTH"]
    }


def observed(run):
    limit = int(re.search(r"STACK_BYTES (\d+)", FILES["slh_dsa_sign.h"])[1])
    assert run.status == 0
    assert len(run.dead_stack) <= limit
    return run.trace, run.dead_stack, run.scratch_registers


BUILDS = [
    pytest.param(compiler, flags, marks=[pytest.mark.slow] * (index > 0), id=f"{compiler} {flags}")
    for index, (compiler, flags) in enumerate(
        (compiler, flags)
        for compiler in (toolchain.ARM_GCC, "clang")
        for flags in ("-O3", "-Os", "-O3 -flto")
    )
]


@pytest.mark.parametrize(("compiler", "flags"), BUILDS)
def test_key_generation_neither_leaks_nor_leaves_a_secret(compiler, flags):
    core, seen = Core(build([*flags.split(), *toolchain.HARD_FLOAT], compiler), trace=True), set()
    for seed in (1, 2):
        pk, sk = Buffer.blank(32, offset=1), Buffer.blank(64, offset=3)
        run = core.call("call_keypair", FAST.number, pk, sk, random=random.Random(seed).randbytes)
        assert keypair(FAST, random.Random(seed).randbytes) == (0, pk.data, sk.data)
        seen.add(observed(run))
    assert len(seen) == 1


@pytest.mark.slow
@pytest.mark.parametrize(("compiler", "flags"), BUILDS)
def test_signing_neither_leaks_nor_leaves_a_secret(compiler, flags):
    core, seen = Core(build([*flags.split(), *toolchain.HARD_FLOAT], compiler), trace=True), set()
    for seed in (1, 2):
        sk = keypair(FAST, random.Random(seed).randbytes)[2]
        out, key = Buffer.blank(FAST.signature_bytes, offset=1), Buffer(sk, offset=3)
        draw = random.Random(seed).randbytes
        run = core.call("call_sign", FAST.number, out, key, MESSAGE, random=draw)
        assert sign(FAST, sk, draw=random.Random(seed).randbytes) == (0, out.data)
        seen.add(observed(run))
    assert len(seen) == 1

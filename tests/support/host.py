"""The portable implementation as a shared library on the host, with or without sanitizers."""

import ctypes
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

from cbm4 import vendor
from cbm4.building import toolchain
from cbm4.catalog import find_set

SANITIZED = "CBM4_TEST_SANITIZED"
SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-g")

# The library's randombytes goes through a pointer that the test sets.
CALLBACKS = {"callbacks.h": Path(__file__).with_name("callbacks.h").read_text()}
RANDOMBYTES = {
    "randombytes.h": "#include <stddef.h>\n#include <stdint.h>\n"
    "int randombytes(uint8_t *, size_t);\n",
    "randombytes.c": '#include "randombytes.h"\n'
    "int (*draw)(void *, uint8_t *, size_t);\n"
    "int randombytes(uint8_t *out, size_t length) { return draw(0, out, length); }\n",
}

Transfer = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)
Progress = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int)


class Env(ctypes.Structure):
    _fields_ = (("random", Transfer), ("progress", Progress), ("context", ctypes.c_void_p))


class Callback(ctypes.Structure):
    """A cbm4_source or a cbm4_sink."""

    _fields_ = (("call", Transfer), ("context", ctypes.c_void_p))


def source(stream):
    def read(_, out, length):
        data = stream.read(length)
        ctypes.memmove(out, data, len(data))
        return len(data) != length

    return Callback(Transfer(read))


def sink(written, room=1 << 30):
    def write(_, data, length):
        written.extend(ctypes.string_at(data, length))
        return len(written) > room

    return Callback(Transfer(write))


def env(random=None, progress=None):
    """`random(length)` gives bytes, or None to fail; `progress(event)` gives True to cancel."""

    def draw(_, out, length):
        data = random(length) if random else None
        if data is None:
            return 1
        ctypes.memmove(out, data, length)
        return 0

    return Env(Transfer(draw), Progress(lambda _, event: bool(progress and progress(event))))


def memory(content):
    """A buffer of exactly that content, or of that many painted bytes."""
    data = b"\xa5" * content if isinstance(content, int) else content
    return (ctypes.c_char * len(data)).from_buffer_copy(data)


class NistCalls:
    """Each gives the status and the outputs, from a subclass's `kem` and `_nist`."""

    def keypair(self, random):
        return self._nist("keypair", (self.kem.pk_bytes, self.kem.sk_bytes), (), random)

    def enc(self, pk, random):
        return self._nist("enc", (self.kem.ct_bytes, self.kem.ss_bytes), (pk,), random)

    def dec(self, ct, sk):
        return self._nist("dec", (self.kem.ss_bytes,), (ct, sk), None)


class HostKem(NistCalls):
    impl = "portable"

    def __init__(self, name):
        self.kem = find_set(name)
        files = vendor.render(self.kem, "portable") | RANDOMBYTES
        flags = ("-O2", *SANITIZERS) if SANITIZED in os.environ else ("-O3",)
        arguments = [*toolchain.WARNINGS, "-Werror", "-shared", "-fPIC", "-Wl,-Bsymbolic", *flags]
        path = toolchain.build("kem.so", files, "gcc", arguments + toolchain.sources_in(files))
        self.library = ctypes.CDLL(str(path))

    def function(self, name):
        return getattr(self.library, f"{self.kem.prefix(self.impl)}_{name}")

    def workspace(self, operation):
        macros = self.kem.macros_of(self.impl)
        owner = "MCE" if operation in ("keygen", "no_scratch", "small") else "KEM"
        return memory((macros[f"{owner}_{operation.upper()}_WORKSPACE_BYTES"] + 7) // 8 * 8)

    def _nist(self, operation, sizes, inputs, random):
        source = env(random)
        pointer = ctypes.c_void_p.in_dll(self.library, "draw")
        pointer.value = ctypes.cast(source.random, ctypes.c_void_p).value
        outputs = [memory(size) for size in sizes]
        status = self.function(f"crypto_kem_{operation}")(*outputs, *map(memory, inputs))
        return status, *(output.raw for output in outputs)


@cache
def host_kem(name):
    return HostKem(name)


def run_sanitized(code):
    """Runs Python code in a process whose `HostKem`s are built with ASan and UBSan."""
    runtime = toolchain.run(["gcc", "-print-file-name=libasan.so"]).strip()
    environment = os.environ | {
        SANITIZED: "1",
        "LD_PRELOAD": runtime,
        "ASAN_OPTIONS": "detect_leaks=0",
        "PYTHONMALLOC": "malloc",
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    # Compilers that the child starts need no sanitizer.
    prologue = "import os; del os.environ['LD_PRELOAD']\n"
    command = [sys.executable, "-c", prologue + code]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)

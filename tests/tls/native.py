"""A vendored directory with the exchange copied into it, as a shared library on the host."""

import ctypes
import io
import random
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import tls_build

from cbm4 import vendor
from cbm4.building import toolchain
from cbm4.catalog import find_set
from support.host import CALLBACKS, RANDOMBYTES, Callback, env, memory, sink, source
from tls import model

DRIVER = {"driver.c": Path(__file__).with_name("driver.c").read_bytes(), **CALLBACKS}
SECRET = bytes(range(32))
Size = ctypes.c_size_t


class Channel(ctypes.Structure):
    _fields_ = (("source", Callback), ("sink", Callback), ("secret", ctypes.c_char_p))


def seeded(seed=0):
    return env(random.Random(seed).randbytes)


@dataclass
class Result:
    status: int
    psk: bytes
    written: bytes
    unread: bytes


class Native:
    def __init__(self, name):
        self.name, self.kem = name, find_set(name)
        files = vendor.render(self.kem, "portable") | RANDOMBYTES | DRIVER
        files |= tls_build.exchange_files()
        arguments = [*toolchain.WARNINGS, "-Werror", "-shared", "-fPIC", "-Wl,-Bsymbolic", "-O1"]
        path = toolchain.build("kem.so", files, "gcc", arguments + toolchain.sources_in(files))
        self.library = ctypes.CDLL(str(path))

    def function(self, name):
        return getattr(self.library, f"{self.kem.prefix('portable')}_{name}")

    def size(self, operation):
        return ctypes.c_uint32.in_dll(self.library, f"{operation}_bytes").value

    def _kem(self, operation, sizes, *inputs):
        outputs = [memory(size) for size in sizes]
        workspace = memory(self.kem.macros[f"KEM_{operation.upper()}_WORKSPACE_BYTES"] + 8)
        assert self.function(operation)(*outputs, *inputs, workspace, ctypes.byref(seeded())) == 0
        return [output.raw for output in outputs]

    @cached_property
    def keys(self):
        return self._kem("keypair", (self.kem.pk_bytes, self.kem.sk_bytes))

    @property
    def pin(self):
        return model.key_hash(self.name, self.keys[0])

    def enc(self):
        return self._kem("enc", (self.kem.ct_bytes, self.kem.ss_bytes), self.keys[0])

    def dec(self, ct):
        return self._kem("dec", (self.kem.ss_bytes,), ct, self.keys[1])[0]

    def offer(self, incoming, signature=None, **options):
        return self.run("offer", "offer", (*self.keys, signature), incoming, **options)

    def answer(self, incoming, trust=model.PINNED, anchor=None, **options):
        return self.run("answer", "answer", (trust, anchor or self.pin), incoming, **options)

    def run(self, call, kind, arguments, incoming, secret=SECRET, room=1 << 30, using=None):
        """Also checks what every call promises about its workspace and its output."""
        stream, written = io.BytesIO(incoming), bytearray()
        channel = Channel(source(stream), sink(written, room), secret)
        psk, workspace = memory(32), memory(self.size(kind))
        status = self.function(f"exchange_{call}")(
            psk, *arguments, ctypes.byref(channel), workspace, ctypes.byref(using or seeded(1))
        )
        assert not any(workspace.raw)
        assert any(psk.raw) == (status == model.OK)
        return Result(status, psk.raw, bytes(written), stream.read())

    def verify(self, public_key, message, context, signature, using=None):
        reader = source(io.BytesIO(signature))
        return self.function("slh_dsa_verify")(
            public_key, message, Size(len(message)), context, Size(len(context)),
            ctypes.byref(reader), using and ctypes.byref(using),
        )  # fmt: skip


@cache
def native(name):
    return Native(name)


class Owner:
    """One that makes and signs a key for each connection."""

    def __init__(self, name, trust=model.EPHEMERAL_128F):
        self.side, self.trust = native(name), trust
        self.signature_bytes, n = {
            model.EPHEMERAL_128F: (17088, 16),
            model.EPHEMERAL_256F: (49856, 32),
        }[trust]
        pk, sk = memory(2 * n), memory(4 * n)
        assert not self.side.function("slh_dsa_keypair")(trust - 16, pk, sk, ctypes.byref(seeded()))
        self.anchor, self.signing_key = pk.raw, sk.raw
        self.key_start = len(model.header(name, trust)) + 32

    def offer(self, reply=lambda _: b"", room=1 << 30, using=None, trust=None, key=None):
        """The status, the pre-shared key and the offer. `reply` gets the offer once it is whole."""
        written, answer = bytearray(), []

        class Peer(io.RawIOBase):
            def read(self, length):
                answer[:] = answer or [io.BytesIO(reply(bytes(written)))]
                return answer[0].read(length)

        channel = Channel(source(Peer()), sink(written, room), SECRET)
        psk, *memories = map(memory, (32, self.side.size("ephemeral"), self.side.size("room")))
        status = self.side.function("exchange_offer_ephemeral")(
            psk, trust or self.trust, key or self.signing_key, ctypes.byref(channel), *memories,
            ctypes.byref(using or seeded(1)),
        )  # fmt: skip
        assert not any(b"".join(each.raw for each in memories)), "the secret key must be gone"
        assert any(psk.raw) == (status == model.OK)
        return status, psk.raw, bytes(written)

    def answer(self, offer, trust=None):
        return self.side.answer(offer, trust or self.trust, self.anchor)

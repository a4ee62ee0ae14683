"""A strict mock flash and a collecting sink, for the bounded-RAM calls on the host."""

import ctypes
from ctypes import CFUNCTYPE, c_int, c_size_t, c_void_p

from support.host import Callback, Transfer

Access = CFUNCTYPE(c_int, c_void_p, c_size_t, c_void_p, c_size_t)
Erase = CFUNCTYPE(c_int, c_void_p, c_size_t)


class Storage(ctypes.Structure):
    _fields_ = (("read", Access), ("write", Access), ("erase", Erase), ("context", c_void_p),
                ("block_bytes", c_size_t), ("blocks", c_size_t))  # fmt: skip


class Collector:
    """A sink that fails once it holds `limit` bytes."""

    def __init__(self, limit=None):
        self.data, self.limit = bytearray(), limit
        self._as_parameter_ = ctypes.pointer(Callback(Transfer(self._write)))

    def _write(self, _, data, length):
        if self.limit is not None and len(self.data) >= self.limit:
            return 1
        self.data += ctypes.string_at(data, length)
        return 0


class Flash:
    """Notes every breach of cbm4_storage's rules. `fail` is a kind of call and its number."""

    def __init__(self, size, block_bytes=128 << 10, fail=None):
        blocks = -(-size // block_bytes)
        self.block_bytes, self.fail = block_bytes, fail
        self.data = bytearray(b"\xff" * blocks * block_bytes)
        self.calls = {"read": 0, "write": 0, "erase": 0}
        self.breaches = []
        callbacks = Access(self._read), Access(self._write), Erase(self._erase)
        self._as_parameter_ = ctypes.pointer(Storage(*callbacks, None, block_bytes, blocks))

    @property
    def blank(self):
        return not self.data.strip(b"\xff")

    def _fails(self, kind, offset, length):
        if offset + length > len(self.data):
            self.breaches.append(f"{kind} past the end")
            return True
        self.calls[kind] += 1
        return self.fail == (kind, self.calls[kind])

    def _read(self, _, offset, out, length):
        if self._fails("read", offset, length):
            return 1
        ctypes.memmove(out, bytes(self.data[offset : offset + length]), length)
        return 0

    def _write(self, _, offset, data, length):
        if offset % 8 or length % 8 or self.data[offset : offset + length].strip(b"\xff"):
            self.breaches.append(f"write of {length} bytes at {offset}")
        self.data[offset : offset + length] = ctypes.string_at(data, length)
        return self._fails("write", offset, length)

    def _erase(self, _, block):
        start = block * self.block_bytes
        if self._fails("erase", start, self.block_bytes):
            return 1
        self.data[start : start + self.block_bytes] = b"\xff" * self.block_bytes
        return 0

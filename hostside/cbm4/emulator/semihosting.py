"""Arm's semihosting: a console, the modelled time and an exit. Nothing reaches the host's files."""

import errno
import struct
from collections.abc import Callable
from enum import IntEnum
from typing import Protocol

from cbm4.emulator.probe import Probe
from cbm4.errors import DeviceError

_APPLICATION_EXIT = 0x20026
_CONSOLE, _FEATURES = 1, 2
"""The handles. Standard input, output and error are all the console."""
_HANDLES = {b":tt": _CONSOLE, b":semihosting-features": _FEATURES}
_FEATURE_BYTES = b"SHFB\x03"
"""An exit can give its status, and standard error can be opened."""
_MOST_NAME_BYTES = 4096


class Call(IntEnum):
    OPEN = 0x01
    CLOSE = 0x02
    WRITEC = 0x03
    WRITE0 = 0x04
    WRITE = 0x05
    READ = 0x06
    READC = 0x07
    ISERROR = 0x08
    ISTTY = 0x09
    SEEK = 0x0A
    FLEN = 0x0C
    TMPNAM = 0x0D
    REMOVE = 0x0E
    RENAME = 0x0F
    CLOCK = 0x10
    TIME = 0x11
    SYSTEM = 0x12
    ERRNO = 0x13
    GET_CMDLINE = 0x15
    HEAPINFO = 0x16
    EXIT = 0x18
    EXIT_EXTENDED = 0x20
    ELAPSED = 0x30
    TICKFREQ = 0x31


class Target(Protocol):
    probe: Probe

    @property
    def seconds(self) -> float: ...

    def read_memory(self, address: int, size: int) -> bytes: ...

    def has_memory(self, address: int, size: int, writable: bool = False) -> bool: ...

    def withdraw(self, most: int) -> bytes: ...


class Semihost:
    """Each `_sys_` method returns the call's result, or None to leave the core waiting."""

    def __init__(self, target: Target, show: Callable[[bytes], None]) -> None:
        self._target, self._probe, self._show = target, target.probe, show
        self.input_closed = False
        self.restart()

    def restart(self) -> None:
        self.exit_status: int | None = None
        self.denied: Call | None = None
        """The first call that asked for the host's files or shell."""
        self._errno = self._features_read = 0

    def serve(self) -> None:
        """Answers the call at which the core has halted, unless it must wait."""
        try:
            call = Call(self._probe["r0"])
        except ValueError:
            raise self._refusal(f"there is no semihosting call {self._probe['r0']:#x}") from None
        if call in (Call.TMPNAM, Call.REMOVE, Call.RENAME, Call.SYSTEM):
            result = self._deny(call)
        else:
            result = getattr(self, f"_sys_{call.name.lower()}")(self._probe["r1"])
        if result is not None:
            self._probe.answer(result)

    def _refusal(self, reason: str) -> DeviceError:
        return DeviceError(f"virtual board: {reason} (near pc {self._probe['pc']:#010x})")

    def _load(self, address: int, size: int) -> bytes:
        """Of flash or RAM only."""
        if size and not self._target.has_memory(address, size):
            raise self._refusal(f"a semihosting call names no memory at {address:#010x}")
        return self._target.read_memory(address, size) if size else b""

    def _store(self, address: int, data: bytes) -> None:
        if not self._target.has_memory(address, len(data), writable=True):
            raise self._refusal(f"a semihosting call names no RAM at {address:#010x}")
        self._probe.write(address, data)

    def _words(self, address: int, count: int) -> tuple[int, ...]:
        return struct.unpack(f"<{count}I", self._load(address, 4 * count))

    def _fail(self, number: int) -> int:
        self._errno = number
        return -1

    def _deny(self, call: Call) -> int:
        self.denied = self.denied or call
        return self._fail(errno.EACCES)

    def _by_handle(self, block: int, console: int, features: int) -> int:
        results = {_CONSOLE: console, _FEATURES: features}
        (handle,) = self._words(block, 1)
        return results[handle] if handle in results else self._fail(errno.EBADF)

    def _sys_open(self, block: int) -> int:
        name, _, length = self._words(block, 3)
        handle = _HANDLES.get(self._load(name, min(length, _MOST_NAME_BYTES)))
        if handle == _FEATURES:
            self._features_read = 0
        return handle or self._deny(Call.OPEN)

    def _sys_close(self, block: int) -> int:
        return self._by_handle(block, 0, 0)

    def _sys_istty(self, block: int) -> int:
        return self._by_handle(block, 1, 0)

    def _sys_flen(self, block: int) -> int:
        return self._by_handle(block, 0, len(_FEATURE_BYTES))

    def _sys_seek(self, block: int) -> int:
        handle, position = self._words(block, 2)
        if handle != _FEATURES:
            return self._fail(errno.ESPIPE)
        self._features_read = position
        return 0

    def _sys_writec(self, address: int) -> int:
        self._show(self._load(address, 1))
        return 0

    def _sys_write0(self, address: int) -> int:
        while (byte := self._load(address, 1)) != b"\0":
            self._show(byte)
            address += 1
        return 0

    def _sys_write(self, block: int) -> int:
        """Returns how many bytes are left, as `_sys_read` does."""
        handle, address, size = self._words(block, 3)
        if handle != _CONSOLE:
            self._fail(errno.EBADF)
            return size
        self._show(self._load(address, size))
        return 0

    def _sys_read(self, block: int) -> int | None:
        handle, address, size = self._words(block, 3)
        if handle == _FEATURES:
            data = _FEATURE_BYTES[self._features_read :][:size]
            self._features_read += len(data)
        elif handle != _CONSOLE:
            self._fail(errno.EBADF)
            return size
        elif not (data := self._target.withdraw(size)) and size and not self.input_closed:
            return None
        if data:
            self._store(address, data)
        return size - len(data)

    def _sys_readc(self, _: int) -> int | None:
        if data := self._target.withdraw(1):
            return data[0]
        return -1 if self.input_closed else None

    def _sys_iserror(self, block: int) -> int:
        return self._words(block, 1)[0] >> 31

    def _sys_errno(self, _: int) -> int:
        return self._errno

    def _sys_clock(self, _: int) -> int:
        return int(100 * self._target.seconds)

    def _sys_time(self, _: int) -> int:
        return int(self._target.seconds)

    def _sys_elapsed(self, block: int) -> int:
        self._store(block, struct.pack("<Q", int(10**6 * self._target.seconds)))
        return 0

    def _sys_tickfreq(self, _: int) -> int:
        return 10**6

    def _sys_get_cmdline(self, block: int) -> int:
        address, room = self._words(block, 2)
        if not room:
            return self._fail(errno.EINVAL)
        self._store(address, b"\0")
        self._store(block + 4, bytes(4))
        return 0

    def _sys_heapinfo(self, pointer: int) -> int:
        """Zeros, which leave the heap and the stack to the linker script."""
        self._store(self._words(pointer, 1)[0], bytes(16))
        return 0

    def _sys_exit(self, reason: int) -> None:
        self.exit_status = int(reason != _APPLICATION_EXIT)

    def _sys_exit_extended(self, block: int) -> None:
        reason, status = struct.unpack("<Ii", self._load(block, 8))
        self.exit_status = status if reason == _APPLICATION_EXIT else 1

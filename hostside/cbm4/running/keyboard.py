"""Standard input, read without waiting."""

import contextlib
import os
import select
import sys

_CHUNK_BYTES = 1024


class Keyboard:
    def __init__(self, connected: bool) -> None:
        self._descriptor: int | None = None
        with contextlib.suppress(AttributeError, OSError, ValueError):  # it is closed, or no file
            self._descriptor = sys.stdin.fileno() if connected else None

    @property
    def closed(self) -> bool:
        return self._descriptor is None

    def wait(self, seconds: float) -> bool:
        """Whether there is something to read, after that long at most."""
        return self._descriptor is not None and any(
            select.select([self._descriptor], [], [], seconds)
        )

    def read(self) -> bytes:
        if self._descriptor is None or not self.wait(0):
            return b""
        with contextlib.suppress(OSError):  # as under nohup
            if data := os.read(self._descriptor, _CHUNK_BYTES):
                return data
        self._descriptor = None
        return b""

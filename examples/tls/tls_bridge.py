"""Carries one TCP connection at a time over a board's serial port, for port_serial.c."""

import contextlib
import dataclasses
import socket

from tls_console import DONE, OPEN, WRITE, Console, Report, read_line

from cbm4.transports import Board

__all__ = ["Bridge", "Report", "listen", "read_line"]  # users' programs import all four from here

_CLOSED = 0xFFFF
_POLL_SECONDS = 0.05
"""How long a request waits for the network before it is answered with no bytes."""
_SEND_SECONDS = 10
_BOARD_SECONDS = 60
"""The longest that a board may compute, or erase flash, without a frame."""


def listen() -> socket.socket:
    """On a free port of the loopback interface."""
    return socket.create_server(("127.0.0.1", 0), backlog=1)


class Bridge:
    """Flashes `image` and waits until it has started."""

    def __init__(self, board: Board, image: bytes) -> None:
        self._console = Console(board, image, _BOARD_SECONDS)

    def serve(self, connection: socket.socket) -> Report:
        """Until the board ends the connection, which it does in bounded time."""
        tcp_bytes = 0
        self._console.send(OPEN)
        while (frame := self._console.frame())[0] != DONE:
            kind, payload = frame
            if kind == WRITE:
                tcp_bytes += len(payload)
                _pass_on(connection, payload)
            else:
                tcp_bytes += self._answer(connection, int.from_bytes(payload, "little"))
        with contextlib.suppress(OSError):
            connection.shutdown(socket.SHUT_WR)
        return dataclasses.replace(self._console.report(frame[1]), tcp_bytes=tcp_bytes)

    def _answer(self, connection: socket.socket, most: int) -> int:
        connection.settimeout(_POLL_SECONDS)
        try:
            data = connection.recv(most)
            length = len(data) or _CLOSED
        except TimeoutError:
            data, length = b"", 0
            self._console.idle(_POLL_SECONDS)
        except OSError:
            data, length = b"", _CLOSED
        self._console.send(length.to_bytes(2, "little") + data)
        return len(data)


def _pass_on(connection: socket.socket, data: bytes) -> None:
    """Writes have no answer, so the board learns of a broken connection at its next read."""
    connection.settimeout(_SEND_SECONDS)
    try:
        connection.sendall(data)
    except OSError:
        with contextlib.suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)

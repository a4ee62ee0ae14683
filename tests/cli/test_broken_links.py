"""A real board's mishaps, on a pseudo-terminal or with the virtual board's faults."""

import errno
import os

import pytest
import serial

from cbm4.catalog import find_set
from cbm4.device import Device
from cbm4.emulator.discovery import Discovery
from cbm4.errors import DeviceError
from cbm4.running.runs import printed_lines
from cbm4.transports import SerialBoard, VirtualBoard

ROW = b"=" * 26 + b"\n"


class Recording:
    """Plays (seconds, bytes) pairs to `printed_lines`."""

    spoke_while_flashed = False

    def __init__(self, *events):
        self._events, self._time = iter(events), 0

    def now(self):
        return self._time

    def read(self, *_):
        self._time, data = next(self._events)
        return data


def test_the_end_of_an_earlier_run_is_dropped():
    lines = printed_lines(Recording((0, b"cycles:\n7\n#\n"), (1, ROW + b"OK\n#\n")))
    assert lines[1:] == ["OK", "#"]


def test_a_line_without_end_is_refused():
    with pytest.raises(DeviceError, match="without end"):
        printed_lines(Recording((0, ROW), *[(1, b"x" * (1 << 20))] * 6))


def test_a_false_start_is_no_reset():
    lines = printed_lines(Recording((0, ROW + b"keypa"), (0.2, ROW), (60, b"OK\n#\n")))
    assert lines[-2:] == ["OK", "#"]


@pytest.mark.parametrize("times", [(0, 60), (0, 0.1, 0.2)], ids=["late", "again and again"])
def test_a_reset_ends_a_run(times):
    with pytest.raises(DeviceError, match="has reset in mid-run"):
        printed_lines(Recording(*((time, ROW) for time in times)))


def test_a_reset_ends_a_command():
    def reset_and_draw(length):
        board.chip.reset()
        return bytes(length)

    board = VirtualBoard()
    board.chip = Discovery(baud=38400, exact_cycles=False, lossy_uart=True)
    device = Device(board, find_set("qcmdpc80"), baud=38400)
    with pytest.raises(DeviceError, match="has been reset in mid-command"):
        device.keygen(reset_and_draw)


def test_a_wire_that_comes_loose(monkeypatch):
    board = VirtualBoard()
    device = Device(board, find_set("qcmdpc80"))
    monkeypatch.setattr(board, "write", lambda _: None)
    with pytest.raises(DeviceError, match="stopped answering"):
        device.keygen()


def test_an_unplugged_adapter():
    near, far = os.openpty()
    with SerialBoard(os.ttyname(far)) as board:
        os.close(near)
        os.close(far)
        for use in (
            lambda: board.read(b"\n", 1),
            lambda: board.write(b"x"),
            lambda: board.set_baud(115200),
        ):
            with pytest.raises(DeviceError, match="still plugged in"):
                use()


def test_a_missing_permission(cbm4, monkeypatch):
    def refuse(*_, **__):
        raise serial.SerialException(errno.EACCES, "could not open port")

    monkeypatch.setattr(serial, "Serial", refuse)
    assert "dialout" in cbm4("run --uart port", status=1).err

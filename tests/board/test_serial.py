"""USART2, the host's end of the line, and the pseudo-terminal."""

import random
import time

import pytest
import serial

from cbm4.emulator.discovery import Direction
from cbm4.emulator.pty import PtyBoard
from cbm4.errors import DeviceError
from support.boards import board_with, image, words

ECHO = "start_uart(416); for (;;) { put(get()); }"
BYTE_SECONDS = 10 / 38400


def test_bytes_take_their_time_in_both_directions():
    data = random.Random(1).randbytes(70_000)
    board = board_with(ECHO)
    board.write(data)
    assert board.read(len(data), 60) == data
    assert board.seconds == pytest.approx((len(data) + 1) * BYTE_SECONDS, abs=BYTE_SECONDS)
    assert board.idle_seconds == 0


def test_unsent_bytes_can_be_taken_back():
    board = board_with(ECHO)
    board.write(b"abc")
    assert [board.withdraw(most) for most in (-1, 0, 2, 9)] == [b"", b"", b"ab", b"c"]


def test_read_ends_at_its_size_its_terminator_or_its_timeout():
    board = board_with(ECHO)
    board.write(b"one\r\ntwo\nrest")
    assert board.read(1, 0) == b""
    assert board.read(2, 5) == b"on"
    assert board.read_until(b"\r\n", 5) == b"e\r\n"
    assert board.seconds < 7 * BYTE_SECONDS
    board.run(1)
    assert board.in_waiting == 8
    assert board.read_until(b"\n", 0) == b"two\n"
    began = board.seconds
    assert board.read_until(b"\n", 5) == b"rest"
    assert board.read(1, 5) == b""
    assert board.seconds - began == pytest.approx(10, abs=1e-3)


def test_overrun_keeps_the_older_byte():
    body = "start_uart(417); unlock(); erase(3); uint32_t sr = USART_SR, dr = USART_DR;"
    board = board_with(f"{body} send(sr); send(dr); send(USART_SR & 0x28);", lossy_uart=True)
    board.write(b"abc")
    assert words(board, 3) == [0xE8, ord("a"), 0]
    assert board.lost_bytes == 2


def test_reception_by_interrupt():
    board = board_with(
        "start_uart(416); USART_CR1 |= BIT(5); REG(0xE000E104) = BIT(6);"
        'for (;;) { __asm__("wfi"); }',
        "void on_usart(void) { put(USART_DR + 1); }",
    )
    board.write(b"HAL")
    assert board.read(4, 1) == b"IBM"


@pytest.mark.parametrize(
    "wait", ["while (CYCCNT < 1600000 && EMPTY) {}", "for (int i = 0; i < 200000 && EMPTY; i++) {}"]
)
def test_skipping_does_not_stretch_the_firmware_s_timeout(wait):
    body = f"start_uart(417); start_cyccnt(); {wait} send(CYCCNT);"
    (cycles,) = words(board_with(body, "#define EMPTY !(USART_SR & BIT(5))"), 1)
    assert 1_000_000 < cycles < 1_620_000


@pytest.mark.parametrize("direction", Direction)
def test_bytes_can_be_dropped_and_corrupted(direction):
    board = board_with(ECHO)
    board.write(b"--")
    assert board.read(2, 1) == b"--"
    board.drop_byte(direction, 1)
    board.corrupt_byte(direction, 3, 0x20)
    board.write(b"ab")
    board.write(b"cde")
    assert board.read(5, 1) == b"acDe"


def test_pseudo_terminal_carries_every_byte_value_and_survives_reprogramming():
    data = bytes(range(256)) * 40
    with (
        PtyBoard(board_with(ECHO)) as served,
        serial.Serial(served.port, 38400, timeout=30) as port,
    ):
        port.write(data)
        assert port.read(len(data)) == data
        with served.paused() as board:
            port.baudrate = 115200
            board.program(image("start_uart(139); put('!');"))
        assert port.read(1) == b"!"


def test_pseudo_terminal_reports_a_wrong_rate():
    served = PtyBoard(board_with(ECHO))
    with pytest.raises(DeviceError, match="the host at 9600"), served:  # noqa: SIM117
        with serial.Serial(served.port, 9600) as port:
            port.write(b"a")
            deadline = time.monotonic() + 30
            while not served.error and time.monotonic() < deadline:
                time.sleep(0.01)

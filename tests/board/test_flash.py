"""The flash controller, the programmer, and the faults that can be injected into them."""

import pytest

from cbm4.emulator.discovery import FLASH, FLASH_SIZE, Discovery, FlashFault, PowerCut
from cbm4.errors import InputError
from support.boards import board_with, image, words

START = "start_uart(417); unlock();"
SECTOR_5 = slice(0x20000, 0x40000)
BLANK, ZEROS = b"\xff" * 0x20000, bytes(0x20000)
WRPERR, PGSERR = 0x10, 0x80


def fill(board):
    board.program(ZEROS, FLASH + SECTOR_5.start)


def test_programmer_erases_only_what_it_touches():
    board = Discovery()
    board.flash = bytes(FLASH_SIZE)
    board.program(b"\x55" * 0x4001)
    assert board.flash == (b"\x55" * 0x4001).ljust(0x8000, b"\xff").ljust(FLASH_SIZE, b"\0")
    assert board.erase_counts == (1, 1, *[0] * 10)


@pytest.mark.parametrize(
    ("size", "address"), [(0, FLASH), (FLASH_SIZE + 1, FLASH), (4, FLASH + 4), (4, 0)]
)
def test_programmer_refuses(size, address):
    with pytest.raises(InputError):
        Discovery().program(bytes(size), address)


def test_new_firmware_replaces_the_translated_one():
    board = Discovery()
    for byte in (1, 2):
        board.program(image(f"start_uart(417); put({byte});"))
        assert board.read(1, 1) == bytes([byte])


def test_firmware_can_rewrite_code():
    call = "send(((uint32_t (*)(void))(SECTOR_5 + 1))());"
    body = "".join(f"erase(5); store(SECTOR_5, 0x47702000 + {n}); {call}" for n in (1, 2))
    assert words(board_with(START + body), 2) == [1, 2]


@pytest.mark.parametrize(
    ("operation", "typical", "worst"),
    [
        ("store(SECTOR_5, 1)", 16e-6, 100e-6),
        ("erase(3)", 0.25, 0.5),
        ("erase(4)", 0.55, 1.1),
        ("erase(11)", 1, 2),
    ],
)
def test_operation_stalls_the_core(operation, typical, worst):
    body = (
        f"{START} start_cyccnt(); start_systick(1 << 20); {operation}; send(CYCCNT); send(ticks);"
    )
    for worst_case, seconds in ((False, typical), (True, worst)):
        board = board_with(body, worst_case=worst_case)
        cycles, ticks = words(board, 2)
        assert board.flash_seconds == pytest.approx(seconds)
        assert board.flash_cycles == pytest.approx(seconds * 16e6, abs=2)
        assert 0 < cycles - board.flash_cycles < 120
        assert ticks == (seconds > 0.1)


def test_erase_and_programming_change_only_their_cells():
    board = board_with(
        f"{START} send(erase(5)); store(SECTOR_5, 0xF0FF); send(store(SECTOR_5, 0xF00F));"
    )
    board.program(ZEROS + ZEROS, FLASH + SECTOR_5.start)
    assert words(board, 2) == [0, 0]
    assert board.flash[0x20000:0x60000] == b"\x0f\xf0\0\0" + BLANK[4:] + ZEROS
    assert (board.erase_counts[5:8], board.flash_operations) == ((2, 1, 0), 3)


def test_code_in_sram_runs_on_until_it_reads_flash():
    before = """IN_SRAM uint32_t work(void) {
        FLASH_CR = 0x1022A;
        while (CYCCNT < 1000) {}
        uint32_t early = CYCCNT;
        (void)REG(SECTOR_5);
        return CYCCNT / early; }"""
    board = board_with(f"{START} start_cyccnt(); send(work());", before)
    assert words(board, 1) == [pytest.approx(16000, rel=0.05)]


def test_a_timeout_can_fall_within_an_erase():
    board = board_with(f"{START} erase(5); put(1);")
    assert board.read(1, 0.5) == b""
    assert board.seconds == pytest.approx(0.5)
    assert board.read(1, 0.6) == b"\x01"


def test_interrupted_erases_range_from_barely_begun_to_nearly_done():
    board = board_with(f"{START} erase(5); put(1);")
    blank_bytes = []
    for _ in range(40):
        fill(board)
        board.cut_power_during(0)
        with pytest.raises(PowerCut):
            board.read(1, 2)
        blank_bytes.append(board.flash[SECTOR_5].count(0xFF))
    assert min(blank_bytes) < 100
    assert max(blank_bytes) > len(BLANK) - 100


def test_interrupted_word_lies_between_old_and_new_and_nothing_follows():
    board = board_with(
        f"{START} for (int i = 0; i < 12; i += 4) {{ store(SECTOR_5 + i, 0x0F0F0F0F); }}"
    )
    seen = set()
    for _ in range(20):
        board.program(b"\xff", FLASH + SECTOR_5.start)
        board.cut_power_during(1)
        with pytest.raises(PowerCut):
            board.run(1)
        cells = board.read_memory(FLASH + SECTOR_5.start, 12)
        assert (cells[:4], cells[8:]) == (b"\x0f" * 4, b"\xff" * 4)
        assert all(byte & 0x0F == 0x0F for byte in cells)
        seen.add(cells)
    assert len(seen) > 10


def test_power_stays_off_until_it_is_cycled():
    board = board_with(f"{START} erase(5); put(1);")
    fill(board)
    board.cut_power_after(0.25)
    for _ in range(2):
        with pytest.raises(PowerCut):
            board.read(1, 2)
    assert board.seconds == pytest.approx(0.25)
    assert board.flash[SECTOR_5] not in (BLANK, ZEROS)
    board.power_cycle()
    assert board.read(1, 2) == b"\x01"


@pytest.mark.parametrize(
    ("fault", "flags"),
    [(FlashFault.PROTECTED, WRPERR), (FlashFault.ABORTED, PGSERR), (FlashFault.SILENT, 0)],
)
def test_injected_error(fault, flags):
    board = board_with(f"{START} send(erase(6)); send(erase(5)); send(erase(7));")
    fill(board)
    board.fail_flash(1, fault)
    assert words(board, 3) == [0, flags, 0]
    assert board.flash[SECTOR_5] != BLANK
    assert (board.flash[SECTOR_5] == ZEROS) == (fault is FlashFault.PROTECTED)

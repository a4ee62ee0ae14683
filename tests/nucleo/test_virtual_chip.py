"""The virtual STM32L4R5: what it does, and each mistake that it refuses.

One image holds every case, which starts after the HAL's set-up at 20 MHz.
"""

import struct
from functools import cache

import pytest

from cbm4 import firmware
from cbm4.emulator.faults import PowerCut
from cbm4.emulator.nucleo import Nucleo
from cbm4.errors import DeviceError, InputError

BANK_1, BANK_2 = 0x080F_F000, 0x0810_0000
"""The last page of one bank and the first of the other."""

PRELUDE = f"""
#include "cortex_m4.h"
#include "hal.h"
#define BANK_1 {BANK_1}
#define BANK_2 {BANK_2}
#define RCC(offset) REGISTER(0x40021000 + (offset))
#define FLASH(offset) REGISTER(0x40022000 + (offset))
#define LPUART(offset) REGISTER(0x40008000 + (offset))
#define PWR(offset) REGISTER(0x40007000 + (offset))
#define CR RCC(0)
#define CFGR RCC(8)
#define PLLCFGR RCC(12)
#define ACR FLASH(0)
#define FLASH_SR FLASH(0x10)
#define FLASH_CR FLASH(0x14)
#define APART __attribute__((noipa, aligned(32))) static

static void send(uint32_t word) {{ hal_send((const uint8_t *)&word, 4); }}
APART void stop_pll(void) {{ CFGR = 1; CR &= ~BIT(24); }}
APART void pll(uint32_t word)
{{
    stop_pll(); PLLCFGR = word; CR |= BIT(24);
    while (!(CR & BIT(25))) {{}}
}}
APART void unlock(uint32_t access)
{{
    ACR = 0; ACR = BIT(12); ACR = access; FLASH(8) = 0x45670123; FLASH(8) = 0xCDEF89AB;
}}
APART void await(void) {{ while (FLASH_SR & BIT(16)) {{}} }}
APART void start_erase(uint32_t address)
{{
    FLASH_CR = 2 | (address >> 12 & 511) << 3; FLASH_CR |= BIT(16);
}}
APART void program(uint32_t address, uint32_t word)
{{
    FLASH_CR = 1; core_synchronise(); REGISTER(address) = word; REGISTER(address + 4) = word;
    await();
}}
APART uint32_t now(void) {{ return CORE_DWT_CYCCNT; }}
APART uint32_t load(uint32_t address) {{ return REGISTER(address); }}
APART void nops_768(void) {{ __asm__(".rept 192\\nnop.w\\n.endr"); }}
APART void nops_1536(void) {{ __asm__(".rept 384\\nnop.w\\n.endr"); }}
APART uint32_t second_run(void (*code)(void))
{{
    code(); uint32_t start = now(); code(); return now() - start;
}}
APART uint32_t second_read(uint32_t bytes)
{{
    uint32_t start = 0;
    for (int pass = 0; pass < 2; pass++) {{
        start = now();
        for (uint32_t at = 0; at < 1024; at += 4) {{ load(BANK_2 + (at & (bytes - 1))); }}
    }}
    return now() - start;
}}
"""

BOOSTED = "pll(0x01000F02); ACR = 5;"
MISTAKES = {
    "needs 5 at 120 MHz": "pll(0x01000F02); ACR = 4; CFGR = 0x83; CFGR = 3;",
    "has 0 wait states, but needs 1 at 24": "pll(0x07000C02); CFGR = 3;",
    "R1MODE": f"{BOOSTED} PWR(0x80) = BIT(8); CFGR = 0x83;",
    "jumps across 80 MHz: switch": f"{BOOSTED} CFGR = 3;",
    "jumps across 80 MHz": "hal_set_clock(CLOCK_FAST); CFGR = 1;",
    "SYSCLK is 128 MHz": "pll(0x01001002); ACR = 7; CFGR = 0x83;",
    "VCO input is 2 MHz": "pll(0x01002872);",
    "VCO runs at 352 MHz": "pll(0x01001602);",
    "output R is off": "pll(0x06000A02); CFGR = 3;",
    "before its source is ready": "CR |= BIT(16); pll(0x07000A03);",
    "source that is not ready": "CR |= BIT(16); CFGR = 2;",
    "written while the PLL is on": "PLLCFGR = 0x01000F02;",
    "stopped while it is in use": "CR &= ~BIT(8);",
    "range changes": "pll(0x07002801); CR = (CR & ~0xF0) | 0x78;",
    "HSEBYP": "CR |= BIT(18);",
    "PWR register at offset 0x0": "PWR(0) = 2 << 9;",
    "PWR is used while its clock is off": "RCC(0x58) = 0; PWR(4) = 0;",
    "IOSV": "PWR(4) = 0; send(0);",
    "PG7 is not set to AF8": "REGISTER(0x48001800) |= 3 << 14; send(0);",
    "configured while UE is set": "LPUART(12) = 35556;",
    "too few for 3200000": "LPUART(0) = 0; LPUART(12) = 3200000;",
    "BRR is 417, below 768": "LPUART(0) = 0; LPUART(12) = 417; LPUART(0) = 13; send(0);",
    "runs at 48000 baud": "RCC(0x88) = 0; send(0);",
    "runs at 19200 baud": "LPUART(0) = 0; LPUART(0x2C) = 1; LPUART(0) = 13; send(0);",
    "is to run from is off": "RCC(0x88) = 3 << 10; send(0);",
    "not set to 8N1": "LPUART(0) = 0; LPUART(0) = 13 | BIT(28); send(0);",
    "cleared in the middle of a byte": "send(0); LPUART(0) = 0;",
    "clock of LPUART1 changes": "send(0); RCC(0x88) = 0;",
    "LPUART1 register at offset 0x0": "LPUART(0) = BIT(29);",
    "while it is locked": "FLASH_CR = 1;",
    "outside programming mode": "unlock(0); REGISTER(BANK_2) = 0;",
    "SIZERR": "unlock(0); FLASH_CR = 1; *(volatile uint16_t *)BANK_2 = 0;",
    "08100004 is out of turn": "unlock(0); program(BANK_2 + 4, 0);",
    "08100008 is out of turn": (
        "unlock(0); FLASH_CR = 1; REGISTER(BANK_2) = 0; REGISTER(BANK_2 + 8) = 0;"
    ),
    "half of a unit": "unlock(0); FLASH_CR = 1; REGISTER(BANK_2) = 0; FLASH_CR = 0;",
    "08100000 is programmed twice": "unlock(0); program(BANK_2, 3); program(BANK_2, 1);",
    "080ff000 is programmed twice": "unlock(0); program(BANK_1, ~0); program(BANK_1, 1);",
    "names no erase": "unlock(0); FLASH_CR = 3 | BIT(16);",
    "FLASH register at offset 0x14": "unlock(0); FLASH_CR = BIT(18);",
    "PEMPTY": "FLASH_SR = ~0;",
    "while the other is busy": (
        "unlock(BIT(10)); start_erase(BANK_2); core_synchronise(); load(BANK_1);"
    ),
    "not reset after": "unlock(BIT(10)); ACR = 0; program(BANK_2, 0); ACR = BIT(10); load(BANK_2);",
    "a reset while the flash is busy": "unlock(0); start_erase(BANK_2); hal_reset();",
}
CASES = MISTAKES | {
    "erase both": """unlock(0);
        for (uint32_t page = BANK_1; page <= BANK_2; page += 4096) {
            uint32_t start = now(); start_erase(page); send(now() - start);
            start = now(); load(page); send(now() - start); await();
        }""",
    "program": "unlock(0); program(BANK_2, 0x0F0F0F0F); send(FLASH_SR);",
    "program after an error": "unlock(0); program(BANK_2, 0); program(BANK_2 + 8, 0);",
    "erase": "unlock(0); start_erase(BANK_2); await(); send(FLASH_SR);",
    "read in place": """hal_mask_interrupts(true);
        send(load(BANK_2 + 12)); send(hal_flash_failures()); send(FLASH(0x18));""",
    "read the image's flash": "load(0x0803F000);",
    "alias": """REGISTER(0x10000004) = 0x600D; send(REGISTER(0x20030004));
        send(load(0x10010000));""",
    "identity": "send(*(volatile uint16_t *)0x1FFF75E0); send(REGISTER(0xE0042000) & 0xFFF);",
    "timer": """RCC(0x58) |= 1; (void)RCC(0x58); REGISTER(0x40000000) = 1;
        for (uint32_t prescaler = 0; prescaler <= 5; prescaler += 5) {
            CFGR = 3 | prescaler << 8;
            uint32_t start = now(), ticks = load(0x40000024);
            while (now() - start < 100000) {}
            send(load(0x40000024) - ticks);
        }""",
    "caches": """hal_set_clock(CLOCK_FAST); hal_mask_interrupts(true);
        send(second_run(nops_768)); send(second_run(nops_1536));
        send(second_read(128)); send(second_read(512));""",
    "overrun": """while (!(LPUART(0x1C) & 8)) {}
        send(LPUART(0x24)); send(LPUART(0x1C) & 8); hal_flush(); send(LPUART(0x1C) & 0x28);
        uint8_t byte; hal_receive(&byte, 1, 1000); send(byte);""",
}


@cache
def image():
    cases = "".join(f"case {i}: {{ {body} break; }}\n" for i, body in enumerate(CASES.values()))
    main = f"""int main(void) {{
        uint8_t choice;
        hal_setup(CLOCK_BENCHMARK); send(0); hal_receive(&choice, 1, 1000);
        switch (choice) {{ {cases} }}
    }}"""
    options = firmware.Options("nucleo-l4r5zi", opencm3_dir=None)
    return firmware.build_program({"main.c": PRELUDE + main}, options).bin.read_bytes()


def begin(case, board=None, **settings):
    board = board or Nucleo(1, **settings)
    board.program(image())
    assert words(board, 1) == [0]
    board.write(bytes([list(CASES).index(case)]))
    return board


def words(board, count):
    return list(struct.unpack(f"<{count}I", board.read(4 * count, 1)))


@pytest.mark.parametrize("message", MISTAKES)
def test_mistake_is_refused(message):
    with pytest.raises(DeviceError, match=message):
        begin(message).run(1)


def test_an_error_that_is_left_fails_the_next_operation():
    board = begin("program after an error")
    board.fail_flash(0)
    with pytest.raises(DeviceError, match="errors left in FLASH_SR"):
        board.run(1)


def test_only_the_busy_bank_stalls():
    erase = 0.022 * 20e6
    code_in_it, after, code_in_the_other, read = words(begin("erase both"), 4)
    assert code_in_it >= erase and after < 100
    assert code_in_the_other < 100 and 0.9 * erase < read < erase


def test_the_caches_have_their_sizes_and_a_read_takes_eight_bytes():
    fitting, overflowing, cached, missing = words(begin("caches"), 4)
    assert 192 < fitting < 240
    assert overflowing == pytest.approx(1536 / 8 * 6, rel=0.05)
    assert missing - cached == pytest.approx(1024 / 8 * 5, rel=0.05)


def test_the_chip_names_itself_and_its_timers_follow_their_bus():
    assert words(begin("identity"), 2) == [2048, 0x470]
    assert words(begin("timer"), 2) == pytest.approx([100_000, 50_000], rel=0.01)


def test_sram2_has_an_alias_and_nothing_else_has():
    board = begin("alias")
    assert words(board, 1) == [0x600D]
    assert b"address 0x10010000" in board.read_until(b"#\n", 1)


def test_an_overrun_lasts_until_it_is_cleared():
    board = begin("overrun", lossy_uart=True)
    board.write(b"ab")
    assert words(board, 1) == [ord("a")]
    board.write(b"c")
    assert words(board, 2) == [8, 8]
    board.run(0.01)
    board.write(b"d")
    assert words(board, 1) == [ord("d")]
    assert board.lost_bytes == 2


def test_a_torn_unit_raises_the_nmi_through_any_mask():
    board = Nucleo(1)
    board.tear(BANK_2 + 8)
    assert words(begin("read in place", board), 3) == [0xFFFF_FFFF, 1, 1 << 21 | 8]
    assert words(begin("erase", board), 1) == [0]
    assert words(begin("read in place", board), 3) == [0xFFFF_FFFF, 0, 0]


def test_a_torn_unit_outside_the_store_is_a_fault():
    board = begin("read the image's flash")
    board.tear(0x0803_F000)
    assert b"ERROR fault: unexpected exception 0x00000002" in board.read_until(b"#\n", 1)


def test_power_cuts_tear_units_whatever_they_look_like():
    board, seen = Nucleo(1), set()
    blank = board.flash
    begin("program", board)
    for _ in range(200):
        board.cut_power_during(0)
        with pytest.raises(PowerCut):
            board.run(1)
        board.power_cycle()
        looks = {b"\xff" * 8: "blank", b"\x0f" * 8: "whole"}.get(board.read_memory(BANK_2, 8))
        seen.add((looks, board.torn_units(BANK_2, 8)))
        board.program(blank[:8], BANK_2)
        assert words(board, 1) == [0]
        board.write(bytes([list(CASES).index("program")]))
    assert seen >= {("blank", 1), ("whole", 1), (None, 1), (None, 0)}


def test_a_torn_unit_takes_no_write_until_the_flash_is_replaced():
    board = Nucleo(1)
    board.tear(BANK_2)
    assert [board.torn_units(BANK_2 + 3, size) for size in (0, 1)] == [0, 1]
    with pytest.raises(DeviceError, match="programmed twice"):
        begin("program", board).run(1)
    board.flash = board.flash
    assert board.torn_units() == 0
    assert words(begin("program", board), 1) == [0]
    with pytest.raises(InputError, match="no flash"):
        board.tear(0x0820_0000)

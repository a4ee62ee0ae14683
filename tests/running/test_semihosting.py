"""The console and the exit work, and the host's files and shell are out of reach."""

from pathlib import Path

import pytest

from cbm4.building import toolchain
from support.boards import board_with, words

EXIT = "call(0x18, (void *)0x20026);"
NEWLIB_PROGRAM = r"""
#include <stdio.h>
#include <string.h>
extern void _start(void);
extern char data_source[], __bss_start__[];
static void reset(void) {
    memcpy((void *)0x20000000, data_source, __bss_start__ - (char *)0x20000000);
    _start();
}
__attribute__((section(".vectors"), used)) static void *const vectors[] = {
    (void *)0x20020000, reset};
int main(void) {
    int sum = 0;
    for (int n; scanf("%d", &n) == 1;) { sum += n; }
    printf("sum %d\n", sum);
    fprintf(stderr, "%s\n", fopen("secret", "r") ? "opened" : "denied");
    return sum;
}
"""
NEWLIB_SCRIPT = """
__stack = 0x20020000;
SECTIONS {
    .text 0x08000000 : { KEEP(*(.vectors)) *(.text*) *(.init) *(.fini) *(.rodata* .eh_frame) }
    .ARM.exidx : { *(.ARM.ex*) }
    .init_array : { __init_array_start = .; KEEP(*(.init_array*)) __init_array_end = .; }
    .fini_array : { __fini_array_start = .; KEEP(*(.fini_array*)) __fini_array_end = .; }
    .data 0x20000000 : AT(LOADADDR(.fini_array) + SIZEOF(.fini_array)) { *(.data*) }
    .bss (NOLOAD) : { __bss_start__ = .; *(.bss*) __bss_end__ = .; end = .; __end__ = .; }
    data_source = LOADADDR(.data);
}
"""


@pytest.mark.parametrize(("typed", "total"), [(b"3 -3\n", 0), (b"40\n2", 42)])
def test_newlib_reads_prints_and_exits(run_file, typed, total):
    files = {"main.c": NEWLIB_PROGRAM, "image.ld": NEWLIB_SCRIPT}
    flags = [*toolchain.CORTEX_M4, "-O1", "--specs=rdimon.specs", "--specs=nano.specs"]
    elf = toolchain.build("main.elf", files, toolchain.ARM_GCC, [*flags, "-Timage.ld", "main.c"])
    Path("secret").write_text("mine")
    outcome = run_file(elf, typed=typed, status=bool(total))
    assert outcome.out == f"sum {total}\ndenied\n"
    assert ("exited with status 42" in outcome.err) == bool(total)


def test_both_consoles_keep_their_order(run):
    body = f'print("one "); call(4, "two "); print("three "); call(3, "4"); {EXIT} print("5");'
    assert run(body).out == "one two three 4"


@pytest.mark.parametrize(
    "holds",
    [
        "call(0x07, 0) == 'x'",
        "CALL(0x08, -1) == 1 && CALL(0x08, 5) == 0",
        'CALL(0x09, CALL(1, (uint32_t)":tt", 4, 3)) == 1 && CALL(0x09, 77) == -1',
        'CALL(0x0A, CALL(1, (uint32_t)":tt", 4, 3), 0) == -1',
        "call(0x31, 0) == 1000000 && !call(0x30, w) && w[0] - 20000 < 900000 && w[1] == 0"
        " && (uint32_t)call(0x10, 0) - w[0] / 10000 < 2 && call(0x11, 0) == 0",
        "(w[0] = (uint32_t)(w + 2), !call(0x15, w)) && w[1] == 0 && (w[2] & 255) == 0",
        "!CALL(0x16, (uint32_t)w) && (w[0] | w[1] | w[2] | w[3]) == 0",
        "CALL(5, 77, (uint32_t)w, 3) == 3 && CALL(6, 77, (uint32_t)w, 3) == 3 && w[0] == 9"
        " && call(0x13, 0) == 9",
        '(w[1] = CALL(1, (uint32_t)":semihosting-features", 0, 21), !CALL(6, w[1], (uint32_t)w, 4))'
        ' && CALL(1, (uint32_t)":tt", 4, 3) && CALL(6, w[1], (uint32_t)w, 4) == 3',
    ],
    ids=["READC", "ISERROR", "ISTTY", "SEEK", "the clocks", "GET_CMDLINE", "HEAPINFO",
         "a bad handle moves nothing", "opening one file leaves another's position"],
)  # fmt: skip
def test_the_smaller_calls(run, holds):
    start = "uint32_t w[4] = {9, 9, 9, 9}; USART_CR1 = 0; (void)w;"
    start += "for (volatile int i = 0; i < 99999; i++) {}"
    body = f'{start} call(4, {holds} ? "holds" : "fails"); {EXIT}'
    assert run(body, typed=b"x").out.rstrip() == "holds"


def test_any_other_reason_to_stop_fails(run):
    assert "status 1" in run("call(0x18, (void *)0x20023);", status=1).err


def test_files_and_the_shell_are_denied(run):
    Path("mine").write_text("kept")
    calls = (
        '1, (uint32_t)"mine", 0, 4',
        '1, (uint32_t)"new", 4, 3',
        '0x0E, (uint32_t)"mine", 4',
        '0x0F, (uint32_t)"mine", 4, (uint32_t)"new", 3',
        '0x12, (uint32_t)"touch new", 9',
        "0x0D, 0x20008000, 0, 64",
    )
    body = "".join(f"put(CALL({c}) == -1 && call(0x13, 0) == 13 ? 'n' : 'Y');" for c in calls)
    outcome = run(body + EXIT)
    assert outcome.out.rstrip() == "n" * len(calls)
    assert "SYS_OPEN was denied" in outcome.err
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"mine": "kept"}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("CALL(5, 1, 0x20000000, 0xFFFFFFFF);", "names no memory at 0x20000000"),
        ("CALL(6, 1, 0x08000000, 1);", "names no RAM at 0x08000000"),
        ("call(0x99, 0);", "no semihosting call 0x99"),
    ],
)
def test_a_bad_call_is_refused(run, body, message):
    error = run(f"USART_CR1 = 0; {body}", typed=b"x", status=1).err
    assert message in error and "(program.c:2)" in error


def test_without_a_host_the_call_is_a_fault():
    assert words(board_with('__asm__("bkpt 0xAB");'), 2) == [3, 0]

"""The meter works addresses out from the registers. Unicorn's memory hooks must see the same."""

import random

import pytest
import unicorn
from unicorn import arm_const as arm

from cbm4.catalog import find_set
from cbm4.emulator.core import RAM, Buffer, Core, build_library
from cbm4.errors import DeviceError
from support import boards

ADDRESSES = ("[r0]", "[r0, #4]", "[r0, #201]", "[r0, #-7]", "[r0, r1]", "[r0, r1, lsl #3]")
ADDRESSES += ("[r0, #4]!", "[r0, #-4]!", "[r0], #4", "[r0], #-4", "[sp, #8]", "[lr, r12]")
SINGLE = ("ldr", "ldrh", "ldrb", "ldrsh", "ldrsb", "str", "strh", "strb")
PAIRS = ("[r0]", "[r0, #12]", "[r0, #-12]", "[r0, #8]!", "[r0], #-8")
EVERY_FORM = [
    *(f"{name} r2, {address}" for name in SINGLE for address in ADDRESSES),
    *(f"{name} r2, r3, {address}" for name in ("ldrd", "strd") for address in PAIRS),
    *(f"{name}{mode} r0!, {{r2, r3}}" for name in ("ldm", "stm") for mode in ("", "db")),
    *(f"{name}{mode} r0!, {{s0-s4}}" for name in ("vldm", "vstm") for mode in ("", "db")),
    *(f"{name} {r}, {at}" for name in ("vldr", "vstr") for r in ("s0", "d0") for at in PAIRS[:3]),
    "ldm r0, {r2, r3, r12}; mov r12, #3",
    "push {r2, r3}; pop {r2, r3}; push {r2, r8}; pop {r2, r8}; vpush {d0}; vpop {d0}",
    "ldrex r2, [r0, #8]; ldrexh r2, [r0]; ldrexb r2, [r0]; clrex",
    "b 2f; .balign 4; 1: .word 1, 2; 2: ldr r2, 1b; nop; ldrh r2, 1b; ldrd r2, r3, 1b; vldr s0, 1b",
    "ldr r2, 1f; nop; ldr.w r2, 1f; b 2f; .balign 4; 1: .word 1; 2:",
    *2 * ["movs r2, #1; tbb [pc, r2]; .byte 1, 1; tbh [pc, r2, lsl #1]; .short 2, 2; nop"],
    "cmp r0, r0; itete eq; ldreq r2, [r0]; ldrne r2, [r0, #4]; streq r2, [r0]; strne r2, [r0]",
    "pld [r0]; vmov r2, r3, d0",
]


def program(*lines):
    source = "\n".join([
        ".syntax unified; .thumb; .global program; .type program, %function",
        "program: push {lr}; sub sp, #16; add r0, #256; mov lr, r0; movs r1, #5; mov r12, #3",
        *lines,
        "add sp, #16; pop {pc}",
        ".global randombytes; .type randombytes, %function; randombytes: bx lr\n",
    ])  # fmt: skip
    return boards.link({"program.S": source})


def hashes_by_memory_hooks(core, *call, **options):
    """Of the flash and the RAM addresses: the first that each instruction uses."""
    hashes, pending = {False: 0, True: 0}, []

    def on_access(cpu, _kind, address, *_):
        cpu.reg_write(arm.UC_ARM_REG_EPSR, 1 << 24)  # see pipeline_access
        if pending:
            mixed = (hashes[address >= RAM] ^ (pending.pop() << 32 | address)) * 0x9E3779B97F4A7C15
            hashes[address >= RAM] = mixed % 2**64 ^ mixed % 2**64 >> 32

    def on_instruction(_cpu, pc, *_):
        pending[:] = [pc]

    core.cpu.hook_add(unicorn.UC_HOOK_CODE, on_instruction)
    core.cpu.hook_add(unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE, on_access)
    core.call(*call, **options)
    return hashes[False], hashes[True]


def test_every_form_of_transfer():
    elf = program(*EVERY_FORM)
    run = Core(elf, trace=True).call("program", Buffer.blank(1024))
    assert run.trace[1:] == hashes_by_memory_hooks(Core(elf), "program", Buffer.blank(1024))


def test_a_key_generation():
    kem = find_set("hqc-1")
    elf, prefix = build_library(kem, "m4f-nocache"), kem.prefix("m4f-nocache")
    call = ("crypto_kem_keypair", Buffer.blank(kem.pk_bytes, 1), Buffer.blank(kem.sk_bytes))
    run = Core(elf, prefix, trace=True).call(*call, random=random.Random(0).randbytes)
    seen = hashes_by_memory_hooks(Core(elf, prefix), *call, random=random.Random(0).randbytes)
    assert run.trace[1:] == seen


def test_the_operands_of_a_division_count_as_control_flow():
    core = Core(program("ldr r2, [r0]; udiv r2, r2, r1"), trace=True)
    assert len({core.call("program", bytes([x]) * 512).trace[0] for x in (1, 2)}) == 2


@pytest.mark.parametrize(
    "branch", ["cbz r2, 1f; nop; 1:", "cmp r2, #0; itt eq; addeq sp, #16; popeq {pc}"]
)
def test_a_skipped_instruction_and_an_early_return_show(branch):
    core = Core(program("ldr r2, [r0]", branch), trace=True)
    assert len({core.call("program", bytes([x]) * 512).trace[0] for x in (0, 1, 2)}) == 2


@pytest.mark.parametrize("line", ["ldrd r2, r3, [r0]", "stm r0, {r2, r3}", "vldr s0, [r0]"])
def test_an_unaligned_multiple_faults(line):
    with pytest.raises(DeviceError, match="alignment fault"):
        Core(program(line), trace=True).call("program", Buffer.blank(512, 2))

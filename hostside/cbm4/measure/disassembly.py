"""Finds the instructions that no KEM may contain in an image's machine code."""

import re
import struct
from collections.abc import Iterator
from pathlib import Path

from elftools.elf.elffile import ELFFile

from cbm4.building import toolchain
from cbm4.emulator import timing
from cbm4.running.places import source_line

_FUNCTION = re.compile(r"[0-9a-f]+ <(.+)>:")
_INSTRUCTION = re.compile(r" *([0-9a-f]+):\t([a-z][\w.]*)\t")
"""One with operands. The tab tells it from a table of constants, which objdump shows as text."""
_FORBIDDEN_INSTRUCTION = re.compile(r"[su]div|v(?!mov|ldr|str|ldm|stm|push|pop)")
"""Divisions, and every use of the FPU but as spill space."""
_IT = re.compile(r"it[te]{0,3}")
_OUR_ASSEMBLY = re.compile(r"^(\./)*[^/]+\.(S|inc):")
"""The C library's assembly has longer paths."""
IT_HAZARD = "holds a load, a store, a branch or the next instruction's address"
_FORBIDDEN_HELPER = re.compile(
    r"__aeabi_(\w*div\w*|c?[df]\w+|\w+2[df])|__\w+([sd]f\d|(div|mod)\w+)"
)


def variable_time_arithmetic(elf: Path) -> list[str]:
    """Each division or floating-point instruction, and each library routine for either."""
    found = []
    in_helper = False
    for line in _listing(elf):
        if function := _FUNCTION.fullmatch(line):
            if in_helper := bool(_FORBIDDEN_HELPER.fullmatch(function[1])):
                found.append(f"the library routine {function[1]}")
        elif (
            not in_helper
            and (instruction := _INSTRUCTION.match(line))
            and _FORBIDDEN_INSTRUCTION.match(instruction[2])
        ):
            found.append(f"{instruction[2]} in {source_line(elf, int(instruction[1], 16))}")
    return found


def it_block_hazards(elf: Path) -> dict[int, int]:
    """Each instruction whose time may depend on the condition of its `it`, and where that is."""
    with elf.open("rb") as file:
        loaded = {s["p_vaddr"]: s.data() for s in ELFFile(file).iter_segments("PT_LOAD")}

    def code(pc: int) -> bytes:
        start = max(start for start in loaded if start <= pc)
        return loaded[start][pc - start : pc - start + timing.IT_BLOCK_BYTES]

    return {pc + at: pc for pc in _its(elf) for at in timing.it_block_hazards(code(pc))}


def forbidden_it_blocks(elf: Path) -> list[str]:
    """Those with a hazard in assembly sources, unless `public_flags` of asm.inc precedes them.

    Compilers make many on public flags and cannot mark them, so theirs are left to the traces.
    """
    with elf.open("rb") as file:
        marks = ELFFile(file).get_section_by_name(".cbm4_public_flags")
        public = {pc for (pc,) in struct.iter_unpack("<I", marks.data() if marks else b"")}
    suspects = sorted(set(it_block_hazards(elf).values()) - public)
    if not suspects:
        return []
    places = toolchain.run(["arm-none-eabi-addr2line", "-e", elf, *map(hex, suspects)])
    found = (
        f"an `it` block in {source_line(elf, pc)} {IT_HAZARD}"
        for pc, place in zip(suspects, places.splitlines(), strict=True)
        if _OUR_ASSEMBLY.search(place)
    )
    return list(dict.fromkeys(found))


def _its(elf: Path) -> Iterator[int]:
    for line in _listing(elf):
        if (instruction := _INSTRUCTION.match(line)) and _IT.fullmatch(instruction[2]):
            yield int(instruction[1], 16)


def _listing(elf: Path) -> list[str]:
    return toolchain.run(["arm-none-eabi-objdump", "-d", "--no-show-raw-insn", elf]).split("\n")

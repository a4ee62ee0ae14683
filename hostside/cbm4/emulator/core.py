"""A Cortex-M4 core alone, with ample memory, to call and meter any function of a KEM."""

import ctypes
import itertools
import struct
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import unicorn
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection
from unicorn import arm_const as arm

from cbm4 import vendor
from cbm4.building import toolchain
from cbm4.building.implementations import require_cortex_m4
from cbm4.catalog import KemSet
from cbm4.emulator.timing import Counters, Meter, Probe, cortex_m4
from cbm4.errors import DeviceError

FLASH, FLASH_SIZE = 0x0800_0000, 4 << 20
RAM, RAM_SIZE = 0x2000_0000, 8 << 20
_RETURN = FLASH + FLASH_SIZE - 4096
STACK_BYTES = 1 << 18
STACK_TOP = RAM + RAM_SIZE - 256
_PAINT = b"\xa5"
_GUARD = _PAINT * 32
_ARGUMENTS = range(arm.UC_ARM_REG_R0, arm.UC_ARM_REG_R3 + 1)
_SCRATCH = (*_ARGUMENTS[1:], arm.UC_ARM_REG_R12, *range(arm.UC_ARM_REG_S0, arm.UC_ARM_REG_S16))
_PRESERVED = (
    *range(arm.UC_ARM_REG_R4, arm.UC_ARM_REG_R11 + 1),
    *range(arm.UC_ARM_REG_S16, arm.UC_ARM_REG_S31 + 1),
)
SUPPORT = Path(__file__).parent / "core_image"
"""The linker script, and the `randombytes` that the emulator answers."""
MOST_IMAGE_BYTES = 1 << 20
"""Of code, and of static RAM. The arguments lie above."""
_FLASH_DATA, _RAM_DATA = FLASH + MOST_IMAGE_BYTES, RAM + MOST_IMAGE_BYTES

Random = Callable[[int], bytes | None]
"""Answers one randombytes call; None makes that call fail."""


@dataclass
class Buffer:
    """An argument that is passed by address. After a call, `data` is what the memory holds."""

    data: bytes
    offset: int = 0
    """From a 16-byte boundary."""
    in_flash: bool = False

    @classmethod
    def blank(cls, size: int, offset: int = 0) -> "Buffer":
        return cls(_PAINT * size, offset)


Argument = int | bytes | Buffer
"""Plain bytes are an aligned buffer in RAM that the function must leave unchanged."""


@dataclass(frozen=True)
class Run:
    status: int
    """r0, as a signed integer."""
    cycles: int
    cycles_168: int
    divides: int
    trace: tuple[int, int, int]
    """Hashes of the control flow, the flash addresses and the RAM addresses."""
    dead_stack: bytes
    scratch_registers: tuple[int, ...]
    """What the call left in r1-r3, r12 and s0-s15."""
    bank_trace: int = 0
    """A hash of the SRAM bank of each access."""


def build_library(
    kem: KemSet,
    impl: str,
    flags: Sequence[str] = ("-O3", *toolchain.HARD_FLOAT),
    extra: toolchain.Files | None = None,
    compiler: str = toolchain.ARM_GCC,
    warnings: Sequence[str] = (*toolchain.WARNINGS, "-Werror"),
) -> Path:
    """An image for `Core` with every function of a vendored directory.

    `extra` files are added to the directory, or replace its files of the same name.
    """
    require_cortex_m4(impl)
    files = {**vendor.render(kem, impl), **(extra or {})}
    return build_image(files, [*warnings, "-g", "-ffunction-sections", *flags], compiler)


def build_image(files: toolchain.Files, flags: Sequence[str], compiler: str) -> Path:
    """An image for `Core` of any sources."""
    support = {path.name: path.read_bytes() for path in SUPPORT.iterdir() if path.name not in files}
    arguments = ["-Wl,-Timage.ld", *flags]
    return toolchain.build_for_m4("library.elf", {**files, **support}, compiler, arguments)


class Core:
    """One image on one emulated core. `at_168` and `trace` each slow the emulation down.

    Every call is checked for writes beside its buffers, for changes to r4-r11, s16-s31 and sp,
    and, with `trace`, for the unaligned accesses that fault on silicon.

    bank_bounds     with `trace`, where one bank of the SRAM ends and the next begins
    stack_top       sp at each call
    stack_bytes     how far below that the use of the stack is seen
    seconds         of the host's time, after which a call counts as hung; 0 for no limit
    trap_unaligned  with `trace`, every unaligned access faults, as with UNALIGN_TRP
    """

    def __init__(
        self, elf: Path, prefix: str = "", at_168: bool = False, trace: bool = False, *,
        bank_bounds: Sequence[int] = (), stack_top: int = STACK_TOP, trap_unaligned: bool = False,
        stack_bytes: int = STACK_BYTES, seconds: float = 0,
    ) -> None:  # fmt: skip
        self._stack = range(max(RAM, stack_top - stack_bytes), stack_top)
        self._seconds = seconds
        self._trap_unaligned = trap_unaligned
        self.cpu = cortex_m4()
        self.cpu.mem_map(FLASH, FLASH_SIZE, unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC)
        self.cpu.mem_map(RAM, RAM_SIZE, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE)
        self._prefix = prefix
        with elf.open("rb") as file:
            self._load(ELFFile(file))
        self._meter = Meter(self.cpu, at_168, trace, bank_bounds)
        self._random: Random | None = None
        stub = self.symbols["randombytes"] & ~1
        # Unicorn calls a hook directly only while it is the only one of its kind.
        kind = unicorn.UC_HOOK_BLOCK if trace else unicorn.UC_HOOK_CODE
        self.cpu.hook_add(kind, self._on_randombytes, begin=stub, end=stub)

    def call(
        self,
        name: str,
        *arguments: Argument,
        random: Random | None = None,
        probe: Probe | None = None,
    ) -> Run:
        """Calls the function of that name, which may be given without the image's prefix."""
        words, placed = self._place(arguments)
        self._enter(words)
        self._random = random
        self._meter.reset(probe)
        entry = self.symbols.get(f"{self._prefix}_{name}") or self.symbols[name]
        self._execute(name, entry)
        self._meter.trace_return()
        self._check_registers(name)
        self._collect(name, placed)
        counters = self._meter.counters
        if pc := counters.unaligned_pc if self._trap_unaligned else counters.misaligned_pc:
            raise DeviceError(f"{name} takes an alignment fault at {pc:#x}")
        stack = bytes(self.cpu.mem_read(self._stack.start, len(self._stack)))
        return Run(
            status=ctypes.c_int32(self.cpu.reg_read(arm.UC_ARM_REG_R0)).value,
            cycles=counters.cycles,
            cycles_168=counters.cycles_168,
            divides=counters.divides,
            trace=(counters.flow, counters.flash, counters.ram),
            dead_stack=stack.lstrip(_PAINT),
            scratch_registers=tuple(self.cpu.reg_read(register) for register in _SCRATCH),
            bank_trace=counters.banks,
        )

    @property
    def counters(self) -> Counters:
        """Those of the call that is running, or else of the last one."""
        return self._meter.counters

    def profile(self) -> list[tuple[int, str]]:
        """Cycles of the last call by function, dearest first."""
        rows = (
            (self._meter.spent(*span), name.removeprefix(f"{self._prefix}_"))
            for name, span in self._functions
        )
        return sorted((row for row in rows if row[0]), reverse=True)

    def _execute(self, name: str, entry: int) -> None:
        # Unicorn's own time limit keeps a second core busy.
        limit = threading.Timer(self._seconds, self.cpu.emu_stop) if self._seconds else None
        try:
            if limit:
                limit.start()
            self.cpu.emu_start(entry | 1, _RETURN)
        except unicorn.UcError as error:
            raise DeviceError(f"{name} faults near {self._whereabouts()}: {error}") from error
        finally:
            if limit:
                limit.cancel()
        if limit and self.cpu.reg_read(arm.UC_ARM_REG_PC) != _RETURN:
            raise DeviceError(
                f"{name} has not returned: it is at {self._whereabouts()}, "
                f"and its time limit is {self._seconds:g} s"
            )

    def _whereabouts(self) -> str:
        pc = self.cpu.reg_read(arm.UC_ARM_REG_PC)
        inside = (f" in {name}" for name, (at, size) in self._functions if 0 <= pc - at < size)
        return f"{pc:#x}{next(inside, '')}"

    def _load(self, image: ELFFile) -> None:
        code_end = FLASH
        for segment in image.iter_segments("PT_LOAD"):
            self.cpu.mem_write(segment["p_vaddr"], segment.data())
            if segment["p_vaddr"] < RAM:
                code_end = max(code_end, segment["p_vaddr"] + segment["p_filesz"])
        tables = (part for part in image.iter_sections() if isinstance(part, SymbolTableSection))
        table = list(next(tables).iter_symbols())
        self.symbols: dict[str, int] = {symbol.name: symbol["st_value"] for symbol in table}
        starts = {s["st_value"] & ~1: s.name for s in table if s["st_info"]["type"] == "STT_FUNC"}
        order = [*sorted(starts), code_end]
        self._functions = [(starts[a], (a, b - a)) for a, b in itertools.pairwise(order)]

    def _place(self, arguments: Sequence[Argument]) -> tuple[list[int], dict[int, bytes | Buffer]]:
        """The argument words, and the buffers by address. A `Buffer` given twice is one buffer."""
        free = {True: _FLASH_DATA, False: _RAM_DATA}
        words: list[int] = []
        placed: dict[int, bytes | Buffer] = {}
        for argument in arguments:
            if isinstance(argument, int):
                words.append(argument & 0xFFFF_FFFF)
                continue
            buffer = argument if isinstance(argument, Buffer) else Buffer(argument)
            address = next((at for at, earlier in placed.items() if earlier is buffer), 0)
            if not address:
                address = free[buffer.in_flash] + len(_GUARD) + buffer.offset
                free[buffer.in_flash] = (address + len(buffer.data) + len(_GUARD) + 15) & ~15
                self.cpu.mem_write(address - len(_GUARD), _GUARD + buffer.data + _GUARD)
                placed[address] = argument
            words.append(address)
        return words, placed

    def _enter(self, words: Sequence[int]) -> None:
        for register in _SCRATCH:
            self.cpu.reg_write(register, 0)
        for register in _PRESERVED:
            self.cpu.reg_write(register, _canary(register))
        for register, word in zip(_ARGUMENTS, words, strict=False):
            self.cpu.reg_write(register, word)
        stacked = words[len(_ARGUMENTS) :]
        stack = _PAINT * len(self._stack) + struct.pack(f"<{len(stacked)}I", *stacked)
        self.cpu.mem_write(self._stack.start, stack)
        self.cpu.reg_write(arm.UC_ARM_REG_SP, self._stack.stop)
        self.cpu.reg_write(arm.UC_ARM_REG_LR, _RETURN | 1)

    def _check_registers(self, name: str) -> None:
        if self.cpu.reg_read(arm.UC_ARM_REG_SP) != self._stack.stop:
            raise DeviceError(f"{name} did not restore sp")
        if any(self.cpu.reg_read(register) != _canary(register) for register in _PRESERVED):
            raise DeviceError(f"{name} changed one of r4-r11 and s16-s31")

    def _collect(self, name: str, placed: dict[int, bytes | Buffer]) -> None:
        for address, argument in placed.items():
            size = len(argument.data if isinstance(argument, Buffer) else argument)
            memory = bytes(self.cpu.mem_read(address - len(_GUARD), size + 2 * len(_GUARD)))
            if not (memory.startswith(_GUARD) and memory.endswith(_GUARD)):
                raise DeviceError(f"{name} wrote beside one of its buffers")
            data = memory[len(_GUARD) : -len(_GUARD)]
            if isinstance(argument, Buffer):
                argument.data = data
            elif data != argument:
                raise DeviceError(f"{name} changed one of its inputs")

    def _on_randombytes(self, cpu: unicorn.Uc, *_: object) -> None:
        data = self._random(cpu.reg_read(arm.UC_ARM_REG_R1)) if self._random else None
        if data:
            cpu.mem_write(cpu.reg_read(arm.UC_ARM_REG_R0), data)
        cpu.reg_write(arm.UC_ARM_REG_R0, 0xFFFF_FFFF if data is None else 0)


def _canary(register: int) -> int:
    return 0xC0DE_0000 | register

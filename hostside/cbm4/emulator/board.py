"""A virtual board of any chip, behind the interface of a programmer and a serial port.

docs/reference/virtual-board.md says what is modelled.
"""

import ctypes
import math
import secrets
import weakref
from dataclasses import dataclass
from itertools import accumulate
from typing import ClassVar

from cbm4.emulator import chip_interface as c
from cbm4.emulator.faults import Direction, FlashFault, NoisyWire, PowerCut, RngFault
from cbm4.emulator.probe import Halt, Halted, Probe
from cbm4.emulator.semihosting import Semihost
from cbm4.emulator.timing import Banks
from cbm4.errors import DeviceError, InputError

_SLICE_SECONDS = 0.1
"""Modelled time after which Python gets a turn, so that it can see a KeyboardInterrupt."""


@dataclass(frozen=True)
class Chip:
    name: str
    """Of its description in chip/."""
    memories: tuple[tuple[int, int], ...]
    """The address and size of each memory that the description lists, the flash first."""
    sector_sizes: tuple[int, ...]
    bank_bounds: tuple[int, ...] = ()
    """Where one bank of the SRAM ends and the next begins."""


class EmulatedBoard:
    """A board with blank flash. Its core runs only inside `read`, `read_until` and `run`.

    What the chip would refuse, lose or leave undefined raises DeviceError from those three. Bytes
    that came before the error stay to be read.

    seed             fixes the RNG, the power-up contents of RAM and the bits that faults leave
    baud             the host's rate
    exact_cycles     False leaves out wait states, which makes a fast clock quicker to run
    check_alignment  watches every access: faults on an unaligned ldm, ldrd and the like, and
                     counts unaligned accesses and changes of SRAM bank; many times slower
    worst_case       the slowest flash and the fastest watchdog of the data sheet
    lossy_uart       a byte that finds the UART off or full is only counted in `lost_bytes`
    no_crystal       the HSE never starts
    """

    CHIP: ClassVar[Chip]
    """Each board's subclass sets it."""

    def __init__(
        self,
        seed: int | None = None,
        *,
        baud: int = 38400,
        exact_cycles: bool = True,
        check_alignment: bool = False,
        worst_case: bool = False,
        lossy_uart: bool = False,
        no_crystal: bool = False,
    ) -> None:
        self._library = c.library()
        settings = c.Settings(
            cut_operation=c.NO_OPERATION,
            failing_operation=c.NO_OPERATION,
            cut_time=math.inf,
            exact_cycles=exact_cycles,
            check_alignment=check_alignment,
            worst_case=worst_case,
            lossy_uart=lossy_uart,
            no_crystal=no_crystal,
        )
        state = secrets.randbits(64) if seed is None else seed % 2**64
        chip = self.CHIP
        self._flash_base, self._flash_size = chip.memories[0]
        layout = c.Layout(
            chip.memories, len(chip.sector_sizes), chip.sector_sizes, Banks.at(chip.bank_bounds)
        )
        self._chip = self._library.chip_open(
            c.description(chip.name), layout, settings, seed is not None, state
        )
        if not self._chip:
            raise DeviceError("cannot start the virtual board: out of memory")
        weakref.finalize(self, self._library.chip_close, self._chip).atexit = False
        self._settings: c.Settings = self._chip.contents.settings
        self._status: c.Status = self._chip.contents.status
        self._wires = {direction: NoisyWire() for direction in Direction}
        self._transfer = ctypes.create_string_buffer(c.OUTPUT_BYTES)
        self._received = bytearray()
        self._semihost: Semihost | None = None
        self._console_reads = 0
        self.probe = Probe(self._chip)
        self.baud = baud

    # The programmer

    def program(self, image: bytes, address: int | None = None) -> None:
        """Erases the sectors that `image` touches, writes it and resets, as st-flash does.

        `address` is the start of the flash unless given.
        """
        address = self._flash_base if address is None else address
        starts = [0, *accumulate(self.CHIP.sector_sizes)]
        start, end = address - self._flash_base, address - self._flash_base + len(image)
        if start not in starts[:-1]:
            raise InputError(f"{address:#x} is not the start of a flash sector")
        if not start < end <= self._flash_size:
            raise InputError(
                f"the image has {len(image):,} bytes; "
                f"the flash takes 1 to {self._flash_size - start:,} at {address:#x}"
            )
        self.reset()
        touched = [sector for sector, at in enumerate(starts) if start <= at < end]
        erased_end = starts[touched[-1] + 1]
        old = self.flash
        new = old[:start] + image.ljust(erased_end - start, b"\xff") + old[erased_end:]
        self._load(new, range(start, erased_end))
        for sector in touched:
            self._status.erase_counts[sector] += 1

    def reset(self) -> None:
        """Pulls the reset pin, and discards the bytes under way in both directions."""
        self._restart(power_cycle=False)

    def power_cycle(self) -> None:
        """As `reset`, but RAM loses its contents."""
        self._restart(power_cycle=True)

    def _restart(self, power_cycle: bool) -> None:
        self._library.chip_restart(self._chip, power_cycle)
        self._received.clear()
        if self._semihost:
            self._semihost.restart()

    @property
    def flash(self) -> bytes:
        """All of it. Assigning counts as no erase, and does not reset the board."""
        return self.read_memory(self._flash_base, self._flash_size)

    @flash.setter
    def flash(self, contents: bytes) -> None:
        if len(contents) != self._flash_size:
            raise InputError(f"the flash has {self._flash_size:,} bytes, not {len(contents):,}")
        self._load(bytes(contents), range(self._flash_size))

    def _load(self, contents: bytes, renewed: range) -> None:
        """`renewed` has the offsets that were written anew, even if with the same bytes."""
        self._library.chip_load(self._chip, contents)

    def read_memory(self, address: int, size: int) -> bytes:
        """Reads flash or RAM, as a debugger would."""
        if not self.has_memory(address, size):
            raise InputError(f"the board has no memory of {size:,} bytes at {address:#x}")
        return ctypes.string_at(self._library.chip_memory(self._chip, address, size), size)

    def has_memory(self, address: int, size: int, writable: bool = False) -> bool:
        """Whether that range lies within one memory, and if `writable` within RAM."""
        in_range = 0 <= address < 2**32 and 0 <= size < 2**32
        if not (memory := in_range and self._library.chip_memory(self._chip, address, size)):
            return False
        flash = self._library.chip_memory(self._chip, self._flash_base, self._flash_size)
        return not (writable and flash <= memory < flash + self._flash_size)

    def serve_semihosting(self) -> Semihost:
        """From now on `bkpt 0xAB` is no fault. Its console shares the serial port's bytes."""
        self._settings.semihosting = True
        self._semihost = Semihost(weakref.proxy(self), self._received.extend)
        return self._semihost

    # The serial port

    @property
    def baud(self) -> int:
        return int(self._settings.baud)

    @baud.setter
    def baud(self, rate: int) -> None:
        if not 0 < rate < 2**32:
            raise InputError(f"{rate} is no baud rate")
        self._settings.baud = rate

    def write(self, data: bytes) -> int:
        """Queues bytes, which arrive back to back whether or not the firmware is ready."""
        carried = self._wires[Direction.TO_BOARD].carry(data)
        if not self._library.chip_send(self._chip, carried, len(carried)):
            raise DeviceError(f"cannot queue {len(data):,} bytes: out of memory")
        return len(data)

    def read(self, size: int, timeout: float) -> bytes:
        """Runs until `size` bytes have come or `timeout` modelled seconds have passed."""
        deadline = self.seconds + timeout
        while len(self._received) < size and self.seconds < deadline:
            self._run_slice(deadline, wanted=size - len(self._received))
        return self._take(size)

    def read_until(self, terminator: bytes, timeout: float) -> bytes:
        """As `read`, up to and including `terminator`."""
        deadline = self.seconds + timeout
        searched = 0
        while (found := self._received.find(terminator, searched)) < 0:
            if self.seconds >= deadline:
                return self._take(len(self._received))
            searched = max(0, len(self._received) - len(terminator))
            self._run_slice(deadline, stop_byte=terminator[-1])
        return self._take(found + len(terminator))

    def run(self, seconds: float) -> None:
        """Lets that much modelled time pass. What the board sends is kept for `read`."""
        deadline = self.seconds + seconds
        while self.seconds < deadline:
            self._run_slice(deadline)

    @property
    def in_waiting(self) -> int:
        return len(self._received)

    @property
    def paced_input(self) -> bool:
        """Whether each written byte waits until the UART has room for it, as with flow control."""
        return bool(self._settings.paced_input)

    @paced_input.setter
    def paced_input(self, paced: bool) -> None:
        self._settings.paced_input = paced

    @property
    def unsent(self) -> int:
        """How many of the written bytes have yet to arrive."""
        return int(self._library.chip_unsent(self._chip))

    def withdraw(self, most: int) -> bytes:
        """Takes such bytes back, the oldest first."""
        room = max(0, min(most, c.OUTPUT_BYTES))
        size = self._library.chip_withdraw(self._chip, self._transfer, room)
        return ctypes.string_at(self._transfer, size)

    def listens(self) -> bool:
        """Whether the firmware has looked for input since the last call, or is set up for it."""
        polled = self._status.console_reads != self._console_reads
        self._console_reads = self._status.console_reads
        waits = self.probe.halt == Halt.SEMIHOSTING
        return waits or bool(self._library.chip_listens(self._chip, polled))

    def drain(self) -> None:
        """Lets the UART send what it holds, without running the core."""
        self._library.chip_drain(self._chip)
        self._collect()

    # Measurements, all since the board was made

    @property
    def cycles(self) -> int:
        return int(self._status.cycles)

    @property
    def seconds(self) -> float:
        return float(self._library.chip_seconds(self._chip))

    @property
    def flash_cycles(self) -> int:
        """The part of `cycles` that went on waiting for erases and programming."""
        return int(self._status.flash_cycles)

    @property
    def flash_seconds(self) -> float:
        """The part of `seconds` in which the flash was busy."""
        return float(self._status.flash_seconds)

    @property
    def idle_seconds(self) -> float:
        """The part of `seconds` in which the firmware waited, with flash and line at rest."""
        return float(self._status.idle_seconds)

    @property
    def flash_operations(self) -> int:
        """Erases and programmed words, the firmware's only."""
        return int(self._status.flash_operations)

    @property
    def erase_counts(self) -> tuple[int, ...]:
        """By sector, the programmer's erases included."""
        return tuple(self._status.erase_counts[: len(self.CHIP.sector_sizes)])

    @property
    def resets(self) -> int:
        """Those that the firmware or its watchdog caused."""
        return int(self._status.resets)

    @property
    def watchdog_resets(self) -> int:
        return int(self._status.watchdog_resets)

    @property
    def lost_bytes(self) -> int:
        return int(self._status.lost_bytes)

    @property
    def hclk(self) -> int:
        """The core's present clock, in Hz."""
        return int(self._status.hclk)

    @property
    def fault(self) -> str | None:
        """The last fault that the core took since its reset."""
        return str(self._status.fault.decode()) or None

    # Fault injection. Operations, words and bytes are counted from 0 for the next one.

    def cut_power_during(self, operation: int) -> None:
        """Raises PowerCut from the run that reaches that erase or programmed word."""
        self._settings.cut_operation = self.flash_operations + operation

    def cut_power_after(self, seconds: float) -> None:
        self._settings.cut_time = self.seconds + seconds

    def fail_flash(self, operation: int, fault: FlashFault = FlashFault.PROTECTED) -> None:
        self._settings.failing_operation = self.flash_operations + operation
        self._settings.flash_fault = fault

    def fail_rng(self, fault: RngFault, after: int = 0) -> None:
        """From `after` words on, until called with NONE."""
        self._settings.rng_fault_from = self._status.rng_words + after
        self._settings.rng_fault = fault

    def probe_writes_demcr(self, value: int) -> None:
        """As a debug probe that lets go: 0 stops the cycle counter, and bit 10 catches faults."""
        self._library.chip_set_demcr(self._chip, value)

    def drop_byte(self, direction: Direction, index: int) -> None:
        self._wires[direction].disturb(index, None)

    def corrupt_byte(self, direction: Direction, index: int, mask: int = 1) -> None:
        self._wires[direction].disturb(index, mask)

    def _run_slice(
        self, deadline: float, wanted: int = c.OUTPUT_BYTES, stop_byte: int = -1
    ) -> None:
        until = min(deadline, self.seconds + _SLICE_SECONDS)
        outcome = self._library.chip_run(self._chip, until, min(wanted, c.OUTPUT_BYTES), stop_byte)
        self._collect()
        if outcome == c.POWER_CUT:
            raise PowerCut("the virtual board has lost its power")
        if outcome == c.REFUSED:
            raise DeviceError(f"virtual board: {self._status.error.decode()}")
        if self._status.halt > Halt.SEMIHOSTING:
            raise Halted("the virtual board has halted for its debugger")
        if self._status.halt and self._semihost:
            self._semihost.serve()

    def _collect(self) -> None:
        size = self._library.chip_receive(self._chip, self._transfer)
        arrived = ctypes.string_at(self._transfer, size)
        self._received += self._wires[Direction.TO_HOST].carry(arrived)

    def _take(self, size: int) -> bytes:
        taken = bytes(self._received[:size])
        del self._received[:size]
        return taken

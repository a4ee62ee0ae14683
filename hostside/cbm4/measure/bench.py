"""What a set costs on a board, within the board's own memory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean

from cbm4 import firmware, vendor
from cbm4.catalog import KemSet
from cbm4.device import OPERATIONS, STEPS, Cost, Device
from cbm4.errors import DeviceError
from cbm4.measure.metering import encapsulations_per_key
from cbm4.running.runs import printed_lines
from cbm4.transports import Board

_PQM4_NAMES = dict(zip(OPERATIONS, ("keypair", "encaps", "decaps"), strict=True))


@dataclass(frozen=True)
class Figures:
    """Of one operation: times are means over its runs, and sizes are the largest seen."""

    runs: int
    cycles: int
    cycles_min: int
    cycles_max: int
    flash_cycles: int
    flash_seconds: float
    seconds: float
    """Computation and flash writes."""
    stack_bytes: int
    """Of the call that takes its workspace from the caller."""
    ram_bytes: int
    """Stack, workspace and scratch, without inputs and outputs."""
    erases: float


@dataclass(frozen=True)
class Result:
    set: str
    impl: str
    clock_mhz: int
    modelled: bool
    operations: dict[str, Figures]
    cleanup: Figures
    """Erasing the public key afterwards, where it was kept in flash."""
    code: firmware.CodeSize
    nist_stack_bytes: dict[str, int]
    """By operation, the published bound for the NIST call, whose workspace is on the stack."""


def measure(
    device: Device, clock: int, iterations: int = 1, options: firmware.Options | None = None
) -> Result:
    """A virtual board needs `exact_cycles` for this at 168 MHz."""
    repeats = encapsulations_per_key(device.kem)
    costs = [cost for _ in range(iterations) for cost in device.measure(clock, repeats)]
    operations = {
        name: _summarise([cost for cost in costs if cost.operation == name], clock * 1e6)
        for name in STEPS
    }
    code = firmware.code_size(device.kem, device.impl, options)
    cleanup, modelled = operations.pop("cleanup"), device.link.board.modelled
    bounds = (vendor.stack_bytes(device.kem, device.impl, call) for call in vendor.CALLS)
    nist = dict(zip(OPERATIONS, bounds, strict=True))
    return Result(device.kem.name, device.impl, clock, modelled, operations, cleanup, code, nist)


def hashing_percent(
    board: Board, kem: KemSet, impl: str, clock: int, options: firmware.Options
) -> dict[str, float]:
    """By operation, the share of its cycles that the `hashing` image finds in Keccak."""
    image = firmware.build_image(kem, impl, "hashing", replace(options, clock=clock))
    board.set_baud(options.baud)
    board.program(image.bin.read_bytes())
    lines = printed_lines(board)
    if failure := next((line for line in lines if line.startswith("ERROR")), None):
        raise DeviceError(f"the hashing image reports: {failure}")

    def total(label: str) -> int:
        values = [value for name, value in pairwise(lines) if name == label]
        if not values or not all(value.isascii() and value.isdecimal() for value in values):
            raise DeviceError(f"the hashing image gave no number for {label!r}")
        return sum(map(int, values))

    return {
        operation: 100 * total(f"{name} hash cycles:") / max(1, total(f"{name} cycles:"))
        for operation, name in _PQM4_NAMES.items()
    }


def _summarise(costs: Sequence[Cost], hertz: float) -> Figures:
    cycles = fmean(cost.cycles for cost in costs)
    flash_cycles = fmean(cost.flash_cycles for cost in costs)
    return Figures(
        runs=len(costs),
        cycles=round(cycles),
        cycles_min=min(cost.cycles for cost in costs),
        cycles_max=max(cost.cycles for cost in costs),
        flash_cycles=round(flash_cycles),
        flash_seconds=round(flash_cycles / hertz, 6),
        seconds=round((cycles + flash_cycles) / hertz, 6),
        stack_bytes=max(cost.stack_bytes for cost in costs),
        ram_bytes=max(cost.stack_bytes + cost.workspace_bytes for cost in costs),
        erases=round(fmean(cost.erases for cost in costs), 2),
    )

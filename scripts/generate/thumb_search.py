"""Orders straight-line logic for the Cortex-M4 and gives it registers.

All fourteen registers hold data. What does not fit, pointers included, goes to numbered slots
through the macros `spill` and `fill`, which take one cycle each on a core with an FPU. A seeded
local search moves operations about, keeping every order that is no slower than the one before.
"""

import random
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from scripts.generate.thumb_widths import Instruction, choose_widths

LOW = tuple(f"r{n}" for n in range(8))
HIGH = (*(f"r{n}" for n in range(8, 13)), "lr")
_REGISTERS = len(LOW + HIGH)


class Operation(NamedTuple):
    """Values are numbers. The last input of a load or store is its pointer, unless that is sp."""

    name: str
    result: int | None
    inputs: tuple[int, ...]
    offset: int = 0
    cell: str = ""
    """Accesses that may overlap have the same cell."""


class Code(NamedTuple):
    lines: list[str]
    slots: int


def improve(order: list[Operation], arguments: Sequence[int], tries: int) -> list[Operation]:
    generator = random.Random(0)

    def below(limit: int) -> int:
        return int(generator.random() * limit)  # random() alone is stable across versions

    best = cycles(with_spills(order, arguments))
    for _ in range(tries):
        start = below(len(order))
        run = order[start : start + 1 + below(1 + below(6))]
        rest = order[:start] + order[start + len(run) :]
        first = last = start
        while first > 0 and _commutes(rest[first - 1], run):
            first -= 1
        while last < len(rest) and _commutes(rest[last], run):
            last += 1
        place = (first, last, first + below(last - first + 1), start + below(17) - 8)[below(4)]
        if place != start and first <= place <= last:
            candidate = rest[:place] + run + rest[place:]
            if (cost := cycles(with_spills(candidate, arguments))) <= best:
                order, best = candidate, cost
    return order


def _commutes(one: Operation, run: Sequence[Operation]) -> bool:
    return not any(
        "next" in (one.name, other.name)
        or one.result in other.inputs
        or other.result in one.inputs
        or (one.cell == other.cell and "str" in (one.name, other.name))
        for other in run
    )


def with_spills(order: Sequence[Operation], arguments: Sequence[int]) -> list[Operation]:
    """When registers run out, the value whose next use is furthest away gives up its own."""
    uses: dict[int | None, list[int]] = {}
    for time in range(len(order) - 1, -1, -1):
        for value in order[time].inputs:
            uses.setdefault(value, []).append(time)
    held = {value: uses[value][-1] for value in arguments}
    spilled = set()
    code = []

    def make_room() -> None:
        victim = max(held, key=held.__getitem__)
        del held[victim]
        if victim not in spilled:
            spilled.add(victim)
            code.append(Operation("spill", None, (victim,)))

    for time, operation in enumerate(order):
        for value in operation.inputs:
            if value not in held:
                if len(held) == _REGISTERS:
                    make_room()
                held[value] = time
                code.append(Operation("fill", value, ()))
        for value in operation.inputs:
            later = uses[value]
            later.pop()
            if later:
                held[value] = later[-1]
            else:
                del held[value]
        if operation.result is not None:
            if len(held) == _REGISTERS:
                make_room()
            held[operation.result] = uses[operation.result][-1]
        code.append(operation)
    return code


def cycles(code: Sequence[Operation]) -> int:
    """A run of loads takes a cycle more, and so do a load after a store and a fresh address."""
    total = len(code)
    before = code[0]._replace(name="")
    for operation in code:
        if operation.cell:
            if operation.name == "ldr" and before.name != "ldr":
                total += 2 if before.name == "str" else 1
            total += before.name == "fill" and operation.inputs[-1:] == (before.result,)
        before = operation
    return total


def assemble(order: Sequence[Operation], arguments: Mapping[int, str], step: int = 0) -> Code:
    """An operation named "next" leaves its input, plus `step`, in r0; it must be the last."""
    code = with_spills(order, list(arguments))
    slots: dict[int, int] = {}
    instructions = list(_instructions(code, dict(arguments), slots, step))
    lines = [
        line.replace(".w", "  ", 1) if line.startswith(("spill", "fill")) else line
        for line in choose_widths(instructions)
    ]
    return Code(lines, max(slots.values(), default=-1) + 1)


def _instructions(
    code: Sequence[Operation], held: dict[int, str], slots: dict[int, int], step: int
) -> Iterator[Instruction]:
    for time, (name, result, inputs, offset, _) in enumerate(code):
        future = code[time + 1 :]
        sources = [held[value] for value in inputs]
        for value in inputs:
            if not _readers(value, future):
                del held[value]
        target = ""
        if result is not None:
            target = held[result] = _choose_register(name, sources, held, _readers(result, future))

        if name == "spill":
            busy = {slots.get(op.result) for op in future if op.name == "fill" and op.result}
            slots[inputs[0]] = min(set(range(len(busy) + 1)) - busy)
            yield Instruction(name, f"{sources[0]}, {slots[inputs[0]]}")
        elif name == "fill" and result:
            yield Instruction(name, f"{target}, {slots[result]}")
        elif name == "next":
            yield Instruction("add", f"r0, {sources[0]}, #{step}")
        elif name in ("ldr", "str"):
            data, base, *_ = [*filter(None, [target]), *sources, "sp"]
            narrow = data in LOW and (base == "sp" or (base in LOW and offset < 128))
            yield Instruction(name, f"{data}, [{base}, #{offset}]", narrow)
        else:
            first, second = sorted(sources, key=lambda source: source != target)
            narrow = first == target and first in LOW and second in LOW
            yield Instruction(name, f"{target}, {first}, {second}", narrow)


def _readers(value: int, future: Sequence[Operation]) -> list[str]:
    """The operations that read the value before it next leaves its register."""
    names = []
    for operation in future:
        if operation.result == value:
            break
        if value in operation.inputs:
            names.append(operation.name)
    return names


def _choose_register(
    name: str, sources: Sequence[str], held: Mapping[int, str], readers: Sequence[str]
) -> str:
    """Factors gain nothing from a low register; all else may get a short encoding from one."""
    in_place = [source for source in sources if source in LOW and name != "ldr"]
    order = (*HIGH, *in_place, *LOW) if "ands" in readers else (*in_place, *LOW, *HIGH)
    return next(register for register in order if register not in held.values())

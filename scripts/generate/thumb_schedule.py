"""Turns straight-line logic on words in memory into Cortex-M4 code, for generate_keccak.py.

It follows three facts about the core: a run of loads costs one cycle more than it has loads, a load
straight after a store waits a cycle, and 32-bit instructions that straddle words can stall.
"""

import bisect
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from scripts.generate.thumb_widths import Instruction, choose_widths

LOW = tuple(f"r{n}" for n in range(1, 8))
HIGH = (*(f"r{n}" for n in range(8, 13)), "lr")
_NEVER = 1 << 30


class Address(NamedTuple):
    base: str
    offset: int


@dataclass(eq=False)
class Value:
    home: Address | None = None
    """Where an input is found, or where a result must be stored."""
    long_lived: bool = False
    """Prefers a high register, leaving the low ones and their short encodings to loads."""


class Operation(NamedTuple):
    """result = first `name` (second rotated right)."""

    name: str
    result: Value
    first: Value
    second: Value
    rotation: int


@dataclass
class Step:
    """Operations whose inputs are loaded in one run."""

    title: str
    operations: list[Operation] = field(default_factory=list)

    def inputs(self) -> list[Value]:
        results = {operation.result for operation in self.operations}
        used = (value for op in self.operations for value in (op.first, op.second))
        return [value for value in dict.fromkeys(used) if value not in results]


class Code(NamedTuple):
    lines: list[str]
    spill_bytes: int


def schedule(steps: list[Step], spills: Address) -> Code:
    allocator = _Allocator(steps, spills)
    return Code(choose_widths(allocator.run()), allocator.spill_bytes)


class _Allocator:
    """When registers run out, the value whose next use is furthest away gives up its own."""

    def __init__(self, steps: list[Step], spills: Address) -> None:
        self.spill_bytes = 0
        self._steps, self._spills = steps, spills
        self._code: list[Instruction | Value] = []  # a value marks where to store it, if need be
        self._registers: dict[Value, str] = {}
        self._born_in: dict[Value, str] = {}
        self._now = 0
        self._uses: dict[Value, list[int]] = defaultdict(list)
        for time, operation in enumerate(op for step in steps for op in step.operations):
            self._uses[operation.first].append(time)
            self._uses[operation.second].append(time)

    def run(self) -> list[Instruction]:
        for index, step in enumerate(self._steps):
            self._load(step, self._steps[index + 1 : index + 2])
            for operation in step.operations:
                self._execute(operation, step.title if operation is step.operations[0] else "")
        return [
            item if isinstance(item, Instruction) else _transfer("str", self._born_in[item], item)
            for item in self._code
            if isinstance(item, Instruction) or item.home
        ]

    def _load(self, step: Step, following: list[Step]) -> None:
        keep = step.inputs()
        missing = [value for value in keep if value not in self._registers]
        if not missing:
            return
        early = [v for s in following for v in s.inputs() if v not in [*self._registers, *keep]]
        fits = len(self._registers) + len(missing) + len(early) <= len(LOW + HIGH)
        if fits and all(self._is_in_memory(value) for value in early):
            missing += early
        # The last result is stored after the loads, not straight before them.
        delayed = [item for item in self._code[-1:] if isinstance(item, Value)]
        del self._code[len(self._code) - len(delayed) :]
        self._make_room(len(missing), keep + delayed)
        for value in sorted(missing, key=lambda value: not value.long_lived):
            self._code.append(_transfer("ldr", self._assign(value), value))
        self._code += delayed

    def _is_in_memory(self, value: Value) -> bool:
        computed = any(op.result is value for step in self._steps for op in step.operations)
        return value in self._born_in or not computed

    def _execute(self, operation: Operation, comment: str) -> None:
        operands = f"{self._registers[operation.first]}, {self._registers[operation.second]}"
        if operation.rotation:
            operands += f", ror #{operation.rotation}"
        self._now += 1
        for value in list(self._registers):
            if self._next_use(value) == _NEVER:
                del self._registers[value]
        self._make_room(1, [])
        register = self._born_in[operation.result] = self._assign(operation.result)
        instruction = Instruction(operation.name, f"{register}, {operands}", comment=comment)
        self._code += [instruction, operation.result]

    def _next_use(self, value: Value) -> int:
        uses = self._uses[value]
        index = bisect.bisect_left(uses, self._now)
        return uses[index] if index < len(uses) else _NEVER

    def _make_room(self, count: int, keep: list[Value]) -> None:
        while len(self._registers) + count > len(LOW + HIGH):
            victim = max((v for v in self._registers if v not in keep), key=self._next_use)
            if victim.home is None:
                victim.home = Address(self._spills.base, self._spills.offset + self.spill_bytes)
                self.spill_bytes += 4
            del self._registers[victim]

    def _assign(self, value: Value) -> str:
        order = HIGH + LOW if value.long_lived else LOW + HIGH
        self._registers[value] = next(r for r in order if r not in self._registers.values())
        return self._registers[value]


def _transfer(name: str, register: str, value: Value) -> Instruction:
    assert value.home is not None
    base, offset = value.home
    narrow = register in LOW and offset < (1024 if base == "sp" else 128)
    return Instruction(name, f"{register}, [{base}, #{offset}]", narrow)

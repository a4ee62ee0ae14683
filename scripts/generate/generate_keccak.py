"""Writes keccak_rounds.inc: two bit-interleaved rounds of Keccak-f[1600] in Thumb-2.

A lane is two words, its even bits and its odd bits. No instruction is spent on rho: each word stays
rotated by a known amount, its lag, which the barrel shifter undoes wherever the word is used. The
lags are the same after every round, so the state keeps them between calls too. One round goes from
the state to the stack and the next one back, which leaves 13 registers for data.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from scripts import ROOT
from scripts.generate.thumb_schedule import Address, Operation, Step, Value, schedule

TARGET = ROOT / "common/keccak/m4/keccak_rounds.inc"

# The frame: a pointer into the round constants, two of them, the second state, spilled words.
CONSTANTS_AT, COPY_AT, SPILLS_AT = 4, 20, 220

# The order of work. Any order is correct; these came out of a local search for the fewest cycles.
FIRST_PARITY = (1, 0)
HALF_ROWS = ((0, 1), (2, 1), (3, 0), (1, 1), (4, 0), (2, 0), (3, 1), (1, 0), (4, 1), (0, 0))

Place = tuple[int, int, int]
"""x, y, and 0 for a lane's even bits or 1 for its odd bits."""
PLACES = [(x, y, half) for y in range(5) for x in range(5) for half in range(2)]
_HALVES = ("even bits", "odd bits")


class Word(NamedTuple):
    """Stands for `value` rotated right by `lag`."""

    value: Value
    lag: int

    def rotated_left(self, count: int) -> "Word":
        return Word(self.value, (self.lag - count) % 32)


State = dict[Place, Word]


def rho_offsets() -> dict[tuple[int, int], int]:
    """FIPS 202, algorithm 2."""
    offsets, x, y = {(0, 0): 0}, 1, 0
    for t in range(24):
        offsets[x, y] = (t + 1) * (t + 2) // 2 % 64
        x, y = y, (2 * x + 3 * y) % 5
    return offsets


def round_constants() -> Iterator[tuple[int, int]]:
    """FIPS 202, algorithms 5 and 6, as even and odd words."""
    register = 1
    for _ in range(24):
        halves = [0, 0]
        for bit in (2**j - 1 for j in range(7)):
            halves[bit % 2] |= (register & 1) << bit // 2
            register = register << 1 ^ (register >> 7) * 0x171
        yield halves[0], halves[1]


def source_half(half: int, rotation: int) -> tuple[int, int]:
    """The half of a lane that a left rotation moves into `half`, and how far that word turns."""
    return (half - rotation) % 2, (rotation + 1 - half) // 2


def combine(step: Step, name: str, first: Word, second: Word, long_lived: bool = False) -> Word:
    """The result has the lag of `first`."""
    result = Value(long_lived=long_lived)
    rotation = (second.lag - first.lag) % 32
    step.operations.append(Operation(name, result, first.value, second.value, rotation))
    return Word(result, first.lag)


def theta(state: State, steps: list[Step]) -> dict[tuple[int, int], Word]:
    """What theta adds to each half of each column.

    Every effect joins two of the ten parities, in one cycle. Walking along it keeps few alive.
    """
    parities: dict[tuple[int, int], Word] = {}
    effects = {}

    def parity(x: int, half: int) -> Word:
        if (x, half) not in parities:
            steps.append(Step(f"parity of column {x}, {_HALVES[half]}"))
            total = state[x, 0, half]
            for y in range(1, 5):
                total = combine(steps[-1], "eor", total, state[x, y, half])
            parities[x, half] = total
        return parities[x, half]

    x, half = FIRST_PARITY
    for _ in range(10):
        next_half, turn = source_half(half, 1)
        left = parity(x, half)
        right = parity((x + 2) % 5, next_half).rotated_left(turn)
        # With these choices every lag derives from that of lane (0, 0), so they settle.
        first, second = (right, left) if (x + 1) % 5 >= 3 else (left, right)
        effects[(x + 1) % 5, half] = combine(steps[-1], "eor", first, second, long_lived=True)
        x, half = (x + 2) % 5, next_half
    return effects


def keccak_round(state: State, steps: list[Step], target: Address, constant: int) -> State:
    """Appends one round, which stores the new state at `target`."""
    effects, offsets, result = theta(state, steps), rho_offsets(), {}
    for y, half in HALF_ROWS:
        step = Step(f"row {y}, {_HALVES[half]}")
        steps.append(step)
        row = []
        for x in range(5):
            column = (x + 3 * y) % 5  # pi brings lane (column, x) to (x, y)
            source, turn = source_half(half, offsets[column, x])
            lane, effect = state[column, x, source], effects[column, source]
            first, second = (lane, effect) if (x, y) == (0, 0) else (effect, lane)
            row.append(combine(step, "eor", first, second).rotated_left(turn))
        for x in range(5):
            product = combine(step, "bic", row[(x + 2) % 5], row[(x + 1) % 5])
            word = combine(step, "eor", row[x], product)
            if (x, y) == (0, 0):
                iota = Value(Address("sp", constant + 4 * half))
                word = combine(step, "eor", word, Word(iota, 0))
            word.value.home = Address(target.base, target.offset + 4 * PLACES.index((x, y, half)))
            result[x, y, half] = word
    return result


def two_rounds(lags: list[int]) -> tuple[list[Step], list[int]]:
    """The steps for a state with these lags, and its lags afterwards."""
    state = {place: Word(Value(Address("r0", 4 * i)), lags[i]) for i, place in enumerate(PLACES)}
    steps: list[Step] = []
    state = keccak_round(state, steps, Address("sp", COPY_AT), CONSTANTS_AT)
    state = keccak_round(state, steps, Address("r0", 0), CONSTANTS_AT + 8)
    return steps, [state[place].lag for place in PLACES]


def settled_lags() -> list[int]:
    lags = [0] * len(PLACES)
    while (after := two_rounds(lags)[1]) != lags:
        lags = after
    return lags


def render() -> dict[Path, str]:
    lags = settled_lags()
    code = schedule(two_rounds(lags)[0], Address("sp", SPILLS_AT))
    frame = SPILLS_AT + code.spill_bytes
    lines = [
        "/* Generated by scripts/generate/generate_keccak.py. Part of keccak_m4.S. */",
        "",
        "/* With nine pushed registers, this keeps sp 8-byte aligned. */",
        f"#define KECCAK_FRAME_BYTES {frame | 4}",
        "",
        "/* The even and the odd word of each round's constant. */",
        ".macro round_constants",
        *(f"    .word   {even}, {odd:#010x}" for even, odd in round_constants()),
        ".endm",
        "",
        "/* How far each word of the state must be rotated right to give its true bits. */",
        ".macro for_each_lag action",
        f"    .irp    lag, {', '.join(map(str, lags))}",
        "    \\action \\lag",
        "    .endr",
        ".endm",
        "",
        f"/* r0 is the state; the two round constants are at sp + {CONSTANTS_AT}. Changes all",
        " * other registers, and begins on a word boundary. */",
        ".macro two_rounds",
        *(f"    {line}" for line in code.lines),
        ".endm",
    ]
    return {TARGET: "\n".join([*lines, ""])}

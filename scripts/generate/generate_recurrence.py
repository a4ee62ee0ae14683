"""Writes the body of recurrence_step: a secret scalar times 32 bitsliced elements, accumulated.

Let l be a linear form on the field. In the coordinates w_i(a) = l(a z^i), multiplying by c is the
Hankel matrix of the bits h_k = l(c z^k), with no reduction, and for a good l those coordinates are
the planes in another order, but for a few sums. The matrix is cut into blocks that fit the
registers. Each diagonal of a block is one bit of h, so it is a run of exclusive ors under one flag.
"""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from scripts import ROOT
from scripts.generate.gf2 import set_bits
from scripts.generate.mceliece_field import Field, fields

TARGET = ROOT / "crypto_kem/mceliece/berlekamp_massey/m4/recurrence_step.inc"
LOW = tuple(f"r{n}" for n in range(1, 8))
HIGH = ("r8", "r9", "r10", "r11", "lr")

Registers = dict[int, str]


class Coordinates(NamedTuple):
    form: list[int]
    """l(z^k) for k up to 3m - 3."""
    planes: list[int]
    """For each coordinate, the plane that it stands in for."""
    sums: list[tuple[int, int]]
    """Adding the second plane to the first, for each pair in order, gives the coordinates."""


def coordinates(field: Field) -> Coordinates:
    """l(a) is the lowest bit of a z^-back, for the `back` that leaves the fewest sums."""
    m = field.m
    options = []
    for back in range(m):
        start = field.power(field.inverse(2), back)
        form = [field.mul(start, field.power(2, k)) & 1 for k in range(3 * m - 2)]
        rows = [frozenset(j for j in range(m) if form[i + j]) for i in range(m)]
        planes: dict[frozenset[int], int] = {}
        sums = []
        for row in sorted(rows, key=len):
            rest = next((r for r in (frozenset(), *planes) if r < row and len(row - r) == 1), None)
            if rest is None:
                break
            (planes[row],) = row - rest
            sums += [(planes[row], planes[rest])] if rest else []
        else:
            options.append(Coordinates(form, [planes[row] for row in rows], sums))
    return min(options, key=lambda option: len(option.sums))


def diagonals(rows: Registers, columns: Registers) -> Iterator[str]:
    """r0 holds h, with h_0 on top. A shift puts one bit in the carry and the next in the sign."""
    first = min(rows) + min(columns)
    for k in range(first, max(rows) + max(columns) + 1):
        if (k - first) % 2 == 0:
            yield f"lsls    r0, #{first + 1 if k == first else 2}"
        condition = ("cs", "mi")[(k - first) % 2]
        pairs = [(rows[i], columns[k - i]) for i in rows if k - i in columns]
        # An `it` is free after a 16-bit instruction, so those end the runs that precede one.
        pairs.sort(key=_is_narrow)
        runs = [pairs] if len(pairs) <= 4 else [[*pairs[:3], pairs[-1]], pairs[3:-1]]
        for run in runs:
            yield f"{'i' + 't' * len(run):8}{condition}"
            yield from (f"eor{condition}   {target}, {source}" for target, source in run)


def _is_narrow(pair: Sequence[str]) -> bool:
    return all(register in LOW for register in pair)


def _cost(lines: Sequence[str]) -> tuple[int, int]:
    """The `it` instructions that take a cycle, then the 32-bit instructions."""
    wide = [line.startswith("eor") and not _is_narrow(line[8:].split(", ")) for line in lines]
    slow = sum(before and line[0] == "i" for before, line in zip(wide, lines[1:], strict=False))
    return slow, sum(wide)


def _assignments(indices: range, registers: Sequence[str]) -> Iterator[Registers]:
    """Every way to share out the low ones among these registers."""
    low = [register for register in registers if register in LOW][: len(indices)]
    for favoured in itertools.combinations(indices, len(low)):
        lows, highs = iter(low), (register for register in registers if register in HIGH)
        yield {i: next(lows if i in favoured else highs) for i in indices}


def plan(rows: range, blocks: Sequence[range]) -> tuple[Registers, list[Registers]]:
    """The cheapest registers for a strip of rows, and for the columns of each of its blocks."""
    options: list[tuple[tuple[int, int], int, Registers, list[Registers]]] = []
    for lows in (3, 4):
        own = [*LOW[:lows], *HIGH[: len(rows) - lows]]
        others = [register for register in LOW + HIGH if register not in own]
        for sums in _assignments(rows, own):
            best = [
                min(
                    (_cost([*diagonals(sums, c)]), n, c)
                    for n, c in enumerate(_assignments(b, others))
                )
                for b in blocks
            ]
            cost = sum(cost[0] for cost, *_ in best), sum(cost[1] for cost, *_ in best)
            options.append((cost, len(options), sums, [columns for *_, columns in best]))
    return min(options)[2:]


def _transfer(name: str, part: str, registers: Registers) -> Iterator[str]:
    for plane, register in registers.items():
        yield f"{name}     {register}, [r12, #{part} + {4 * plane}]"


def select(current: Registers) -> Iterator[str]:
    """Loads these planes of `current`, and passes them or those of `earlier` to the next pair."""
    yield from _transfer("ldr", "CURRENT", current)
    spare = [r for r in ("r0", *LOW, *HIGH) if r not in current.values()]
    planes = list(current)
    for first in range(0, len(planes), len(spare)):
        earlier = dict(zip(planes[first:], spare, strict=False))
        yield from _transfer("ldr", "EARLIER", earlier)
        yield from (f"sel     {r}, {current[plane]}, {r}" for plane, r in earlier.items())
        yield from _transfer("str", "NEXT", earlier)


def update(field: Field, dual_basis: Coordinates) -> Iterator[str]:
    m = field.m
    edges = (0, 6, 12) if m == 12 else (0, 5, 9, 13)
    blocks = [range(*edge) for edge in itertools.pairwise(edges)]
    late_sums = []
    for rows in (range(m - 6, m), range(m - 6)):
        sums, columns = plan(rows, blocks)
        current = {dual_basis.planes[row]: register for row, register in sums.items()}
        spare = next(register for register in ("r0", *LOW) if register not in current.values())
        yield f"/* coordinates {rows[0]} to {rows[-1]} */"
        yield from select(current)
        own_sums = []
        for target, source in dual_basis.sums:
            if target in current and source in current:
                own_sums.append(f"eor     {current[target]}, {current[source]}")
                yield own_sums[-1]
            elif target in current:
                late_sums.append((target, source))
                yield from _transfer("ldr", "CURRENT", {source: spare})
                yield f"eor     {current[target]}, {spare}"
        for block in columns:
            yield "ldr     r0, [sp, #BITS]"
            yield from _transfer("ldr", "EARLIER", block)
            yield from diagonals(sums, block)
        yield from reversed(own_sums)
        for target, source in late_sums:
            if source in current:
                yield from _transfer("ldr", "CURRENT", {target: spare})
                yield f"eor     {spare}, {current[source]}"
                yield from _transfer("str", "CURRENT", {target: spare})
        yield from _transfer("str", "CURRENT", current)


def hankel_bits(dual_basis: Coordinates) -> Iterator[str]:
    """h_k is the sum of c_j l(z^(k + j)), so each one of the form adds a shifted copy of c."""
    ones = set_bits(sum(bit << k for k, bit in enumerate(dual_basis.form)))
    shifts = [f"lsl #{31 - k}" if k <= 31 else f"lsr #{k - 31}" for k in ones]
    yield f"mov     \\bits, \\factor, {shifts[0]}"
    yield from (f"eor     \\bits, \\bits, \\factor, {shift}" for shift in shifts[1:])


def render() -> dict[Path, str]:
    lines = [
        "/* Generated by scripts/generate/generate_recurrence.py, which explains it. Part of",
        " * recurrence_step_m4.S. update_pair takes the pair in r12, the result of hankel_bits at",
        " * sp + BITS, and `grows` in the GE flags. It changes all other registers. */",
    ]
    for field in fields():
        dual_basis = coordinates(field)
        lines += ["", f"#if MCE_M == {field.m}", ".macro hankel_bits bits, factor"]
        lines += [
            *(f"    {line}" for line in hankel_bits(dual_basis)),
            ".endm",
            "",
            ".macro update_pair",
        ]
        lines += [*(f"    {line}" for line in update(field, dual_basis)), ".endm", "#endif"]
    return {TARGET: "\n".join([*lines, ""])}

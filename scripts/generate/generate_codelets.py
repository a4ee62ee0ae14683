"""Writes the loop bodies of the transform's kernels (codelets.h).

A linear map becomes exclusive ors by Paar's rule: add the pair of terms that most rows share, and
repeat. Several seeded attempts break its ties and order the result; the best goes on to the search.
"""

import itertools
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from pathlib import Path
from typing import NamedTuple

from scripts import ROOT
from scripts.generate.gf2 import set_bits
from scripts.generate.thumb_draft import R0, R1, R2, ZERO, Draft, Planes
from scripts.generate.thumb_search import LOW, Operation, assemble, cycles, improve, with_spills
from scripts.generate.transform_maps import MAPS, SPLIT_7, Matrix, compose, invert

TARGET = ROOT / "common/ring/transform/m4/codelet_bodies.inc"
ATTEMPTS, TRIES = 12, 12_000
POINT, PLANES = 13, 12

Place = tuple[int, int]
"""A pointer, and a number of words from it."""


class Network(Draft):
    """Linear maps between places in memory, which may be the same."""

    def __init__(self, seed: int) -> None:
        super().__init__()
        self._chance = random.Random(seed).random  # random() alone is stable across versions

    def read(self, places: Sequence[Place]) -> Planes:
        return [self.later("ldr", (p,), 4 * i, self._cell(p, i)) for p, i in places]

    def apply(self, matrix: Matrix, inputs: Planes) -> Planes:
        rows = [[inputs[j] for j in set_bits(row)] for row in matrix]
        while True:
            pairs = Counter(pair for row in rows for pair in itertools.combinations(sorted(row), 2))
            if not pairs:
                return [row[0] for row in rows]
            most = max(pairs.values())
            a, b = max((p for p, n in pairs.items() if n == most), key=lambda _: self._chance())
            both = self.xor(a, b)
            for row in rows:
                if a in row and b in row:
                    row[:] = [*(term for term in row if term not in (a, b)), both]

    def write(self, places: Sequence[Place], values: Planes) -> None:
        """Emits all that waits, preferring operands that were touched lately, and last uses."""
        gates = [op for op in self._waiting.values() if op.name != "ldr"]
        uses = Counter(value for gate in gates for value in gate.inputs)
        touched: dict[int | None, int] = {}

        def merit(gate: Operation) -> float:
            recent = sum(len(self.order) - touched.get(v, -99) < 14 for v in gate.inputs)
            return 3 * recent + 1.5 * sum(uses[v] == 1 for v in gate.inputs) + 1.2 * self._chance()

        def store_if_result(value: int | None) -> None:
            for (pointer, index), result in zip(places, values, strict=True):
                if result == value:
                    cell = self._cell(pointer, index)
                    self.need([v for v, op in self._waiting.items() if op.cell == cell])
                    self.store(pointer, [index], [result])

        for value in set(values) - {gate.result for gate in gates}:
            store_if_result(value)
        while gates:
            pending = {gate.result for gate in gates}
            gate = max((gate for gate in gates if pending.isdisjoint(gate.inputs)), key=merit)
            gates.remove(gate)
            self.need([gate.result or ZERO])
            uses.subtract(gate.inputs)
            touched |= dict.fromkeys((gate.result, *gate.inputs), len(self.order))
            store_if_result(gate.result)

    def map(self, matrices: Sequence[Matrix], out: Sequence[Place], to: Sequence[Place]) -> None:
        """Applies the matrices in turn `to` some places."""
        self.write(out, reduce(lambda x, matrix: self.apply(matrix, x), matrices, self.read(to)))


def run(pointer: int, count: int, stride: int = 1, first: int = 0) -> list[Place]:
    return [(pointer, first + stride * i) for i in range(count)]


def on_a_point(name: str) -> Callable[[Network], None]:
    inputs = max(MAPS[name]).bit_length()
    return lambda n: n.map([MAPS[name]], run(R0, PLANES), run(R0, inputs))


def dft3(n: Network) -> None:
    """With w^2 = w + 1: y1 = x0 + x2 + w (x1 + x2), and y2 = y1 + x1 + x2."""
    times_root = [row >> 4 & 15 for row in MAPS["dft3"][4:8]]
    for first in range(0, PLANES, 4):
        places = [run(pointer, 4, first=first) for pointer in (R0, R1, R2)]
        x0, x1, x2 = map(n.read, places)
        both = n.add(x1, x2)
        y1 = n.add(n.add(x0, x2), n.apply(times_root, both))
        n.write([*itertools.chain(*places)], [*n.add(x0, both), *y1, *n.add(y1, both)])


def dft5(n: Network) -> None:
    places = [place for j in range(5) for place in run(R0, 4, first=7 * POINT * j)]
    n.map([MAPS["dft5"]], places, places)


def dft7(n: Network) -> None:
    places = [place for j in range(7) for place in run(R0, 3, 4, POINT * j)]
    n.map([SPLIT_7, compose(MAPS["dft7"], invert(SPLIT_7))], places, places)


def dft31(n: Network) -> None:
    n.map([MAPS["dft31"]], run(R0, 31, PLANES), run(R1, 31))


def dft31_inverse(n: Network) -> None:
    n.map([MAPS["dft31_inverse"]], run(R0, 31), run(R1, 31, PLANES))


def evaluate_forms(n: Network) -> None:
    for plane in range(6):
        n.map([MAPS["evaluate_forms"]], run(R0, 13, 2 * PLANES, plane), run(R1, 5, PLANES, plane))


def interpolate_forms(n: Network) -> None:
    for plane in range(4):
        forms = run(R1, 13, 2 * PLANES, plane)
        n.map([MAPS["interpolate_forms"]], run(R0, 5, PLANES, plane), forms)


def gf16_product(n: Network, a: Planes, b: Planes, addend: Planes) -> Planes:
    """Row by row of the matrix of a, so that both factors outlive it in their registers."""
    a03, a23, a12 = n.xor(a[0], a[3]), n.xor(a[2], a[3]), n.xor(a[1], a[2])
    rows = {
        0: (a[0], a[3], a[2], a[1]),
        3: (a[3], a[2], a[1], a03),
        2: (a[2], a[1], a03, a23),
        1: (a[1], a03, a23, a12),
    }
    result = list(addend)
    for i, row in rows.items():
        for pair in zip(row, b, strict=True):
            result[i] = n.xor(result[i], n.later("ands", pair))
            n.need([result[i]])
    return result


def multiply_pairs(n: Network) -> None:
    """Karatsuba over GF(16), ordered so that each factor is one load from the one before."""
    factors = [[ZERO] * 4, [ZERO] * 4]

    def times(term: int, added: bool, addend: Sequence[int] = (ZERO,) * 4) -> Planes:
        for side, old in enumerate(factors):
            new = n.load(R0, range(PLANES * side + 4 * term, PLANES * side + 4 * term + 4))
            factors[side] = n.add(old, new) if added else new
            n.need(factors[side])
        return gf16_product(n, factors[0], factors[1], list(addend))

    p0 = times(0, False)
    p0_01 = times(1, True, p0)
    p0_1 = times(1, False, p0)
    p12 = times(2, True)
    n.store(R0, range(4, 8), n.add(p0_01, p12))
    p12_2 = times(2, False, p12)
    n.store(R0, range(8, 12), times(0, True, p0_1))
    n.store(R0, range(4), n.add(p0_1, p12_2))


class Kernel(NamedTuple):
    name: str
    draft: Callable[[Network], None]
    steps: tuple[int, ...]
    """The words by which each pointer advances."""


KERNELS = [
    *(Kernel(n, on_a_point(n), (POINT,)) for n in ("dft13", "dft13_inverse", "twist", "untwist")),
    Kernel("dft3", dft3, (POINT, POINT, POINT)),
    Kernel("dft5", dft5, (POINT,)),
    Kernel("dft7", dft7, (7 * POINT,)),
    Kernel("dft31", dft31, (1, 32)),
    Kernel("dft31_inverse", dft31_inverse, (32, 1)),
    Kernel("evaluate_forms", evaluate_forms, (6, 6)),
    Kernel("multiply_pairs", multiply_pairs, (2 * PLANES,)),
    Kernel("interpolate_forms", interpolate_forms, (4, 4)),
]


def body(kernel: Kernel) -> Iterator[str]:
    pointers = (R0, R1, R2)[: len(kernel.steps)]

    def attempt(seed: int) -> list[Operation]:
        network = Network(seed)
        kernel.draft(network)
        return network.order + [Operation("next", None, (R0,))] * (len(pointers) == 1)

    order = min(map(attempt, range(ATTEMPTS)), key=lambda o: cycles(with_spills(o, pointers)))
    order = improve(order, pointers, TRIES)
    code = assemble(order, dict(zip(pointers, LOW, strict=False)), 4 * kernel.steps[0])
    gates = sum(operation.name in ("eors", "ands") for operation in order)
    yield from ("", f"/* {gates} gates in {cycles(with_spills(order, pointers))} cycles. */")
    yield f"#define {kernel.name.upper()}_SLOTS {code.slots}"
    yield f"#define {kernel.name.upper()}_STEPS {', '.join(str(4 * n) for n in kernel.steps)}"
    yield from (f".macro {kernel.name}_body", *(f"    {line}" for line in code.lines), ".endm")


def render() -> dict[Path, str]:
    head = [
        "/* Generated by scripts/generate/generate_codelets.py. Part of codelets_m4.S.",
        " * Each macro begins on a word boundary with its pointers from r0 up, and changes every",
        " * register and the flags. One with a single pointer leaves it in r0, a step further. */",
    ]
    return {TARGET: "\n".join([*head, *itertools.chain(*map(body, KERNELS)), ""])}

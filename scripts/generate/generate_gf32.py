"""Writes the bodies of the bitsliced kernels: product, square, and the FFT's two butterflies.

A product is one level of Karatsuba. With y = z^half, and L, H and M the products of the low halves,
the high halves and their sums, U = L + y H is reduced first, and the result is U + y (U + M). Each
half product goes column by column with its factors in registers, which fills all fourteen.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from pathlib import Path

from scripts import ROOT
from scripts.generate.gf2 import set_bits
from scripts.generate.mceliece_field import Field, fields
from scripts.generate.thumb_draft import R0, R1, R2, SP, ZERO, Draft, Planes
from scripts.generate.thumb_search import LOW, Operation, assemble, improve

DIRECTORY = ROOT / "crypto_kem/mceliece"
FOLDERS = {"gf32": "field/m4", "butterflies": "fft/m4"}
TRIES = 20_000

Loader = Callable[[Sequence[int]], Planes]
"""Gives the planes of one factor that have these indices."""


class Program(Draft):
    """With the arithmetic of one field."""

    def __init__(self, field: Field, overlapping: bool) -> None:
        super().__init__(overlapping)
        self.field, self.half = field, (field.m + 1) // 2

    def schoolbook(self, a: Planes, b: Planes, downwards: bool = False) -> Planes:
        product = [ZERO] * (2 * len(a) - 1)
        for column in sorted(range(len(product)), reverse=downwards):
            # The outer terms come first: they are the last use of a factor.
            terms = [(i, column - i) for i in range(len(a)) if 0 <= column - i < len(a)]
            for i, j in sorted(terms, key=lambda term: -abs(term[0] - term[1])):
                product[column] = self.xor(product[column], self.later("ands", (a[i], b[j])))
                self.need([product[column]])
        return product

    def reduced(self, planes: Planes) -> Planes:
        """z^m is 1 + z^3, or (1 + z)(1 + z^3), which takes fewer operations as a product."""
        m = self.field.m
        low, high = planes[:m], planes[m:]
        if {0b1001: False, 0b11011: True}[self.field.modulus ^ 1 << m]:
            high = self.add(high, high, 1)
        return self.add(self.add(low, high), high, 3)

    def sums(self, high: Planes, again: Loader) -> Planes:
        """A factor's high half plus its low half, which is loaded again in two runs."""
        result: Planes = []
        for first, end in ((0, 3), (3, self.half)):
            result += self.add(again(range(first, end)), high[first:end])
            self.need(result)
        return result

    def product(
        self, a: Loader, b: Loader, a_sums: Callable[[Planes], Planes], b_again: Loader
    ) -> Planes:
        lower, upper = range(self.half), range(self.half, self.field.m)
        b_low = b(lower)
        low = self.schoolbook(a(lower), b_low)
        b_high = b(upper)
        a_high = a(upper)
        outer = self.add(low, self.schoolbook(a_high, b_high, downwards=True), self.half)
        self.need(outer)
        outer = self.reduced(outer)
        b_sums = self.sums(b_high, b_again)
        middle = self.schoolbook(a_sums(a_high), b_sums)
        return self.reduced(self.add(outer, self.add(outer, middle), self.half))

    def twiddled(self, b: Loader, b_again: Loader) -> Planes:
        """The frame holds the twiddle, then the sums of its halves."""
        twiddle = partial(self.load, SP)
        sums = range(self.field.m, self.field.m + self.half)
        return self.product(twiddle, b, lambda _: twiddle(sums), b_again)

    def runs(self, planes: Planes) -> Iterator[tuple[range, Planes]]:
        for first in range(0, len(planes), 4):
            run = planes[first : first + 4]
            self.need(run)
            yield range(first, first + len(run)), run


def multiply(p: Program) -> None:
    a, b = partial(p.load, R1), partial(p.load, R2)
    p.store(R0, range(p.field.m), p.product(a, b, lambda high: p.sums(high, a), b))


def square(p: Program) -> None:
    m = p.field.m
    planes = p.load(R1, range(m))
    images = [set_bits(p.field.mul(1 << i, 1 << i)) for i in range(m)]
    terms = [[planes[i] for i in range(m) if bit in images[i]] for bit in range(m)]
    p.store(R0, range(m), [reduce(p.xor, each) for each in terms])


def butterfly(p: Program) -> None:
    high = partial(p.load, R1)
    for indices, run in p.runs(p.twiddled(high, high)):
        old_low, old_high = p.load(R0, indices), high(indices)
        low = p.add(old_low, run)
        p.store(R0, indices, low)
        p.store(R1, indices, p.add(old_high, low))
    p.emit(Operation("next", None, (R0,)))


def butterfly_transposed(p: Program) -> None:
    def new_low(indices: Sequence[int]) -> Planes:
        low = p.add(p.load(R0, indices), p.load(R1, indices))
        p.store(R0, indices, low)
        return low

    for indices, run in p.runs(p.twiddled(new_low, partial(p.load, R0))):
        p.store(R1, indices, p.add(p.load(R1, indices), run))
    p.emit(Operation("next", None, (R0,)))


_BUTTERFLY = "r0 is low, r1 high, and the twiddle is at sp. Leaves the next low in r0."
KERNELS: dict[str, list[tuple[Callable[[Program], None], tuple[int, ...], str]]] = {
    "gf32": [
        (multiply, (R0, R1, R2), "r0 is the result, r1 and r2 the factors."),
        (square, (R0, R1), "r0 is the result, r1 the operand."),
    ],
    "butterflies": [
        (butterfly, (R0, R1), _BUTTERFLY),
        (butterfly_transposed, (R0, R1), _BUTTERFLY),
    ],
}


def body(module: str, field: Field) -> Iterator[str]:
    yield f"/* Generated by scripts/generate/generate_gf32.py. Part of {module}_m4.S."
    yield " * Each macro begins on a word boundary, and changes every register and the flags. */"
    for kernel, arguments, contract in KERNELS[module]:
        program = Program(field, overlapping=module == "gf32")
        kernel(program)
        order = improve(program.order, arguments, TRIES)
        code = assemble(order, dict(zip(arguments, LOW, strict=False)), 4 * field.m)
        name = kernel.__name__
        yield from ("", f"/* {contract} */", f"#define {name.upper()}_SLOTS {code.slots}")
        yield from (f".macro {name}_body", *(f"    {line}" for line in code.lines), ".endm")


def render() -> dict[Path, str]:
    return {
        DIRECTORY / FOLDERS[module] / f"{module}_field{field.m}.inc": "\n".join(
            [*body(module, field), ""]
        )
        for module in KERNELS
        for field in fields()
    }

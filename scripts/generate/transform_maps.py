"""The linear maps over GF(2) of which the prime-factor transform is made.

docs/internals/ring-transform.md has the mathematics. Plane 4 b + a of an element of GF(2^12) is its
coefficient of t^a u^b, where t^4 = t + 1 and u^3 = u + 1.
"""

from collections.abc import Sequence
from functools import reduce
from operator import xor

from scripts.generate.gf2 import set_bits

Matrix = list[int]
"""Output i is the sum of the inputs whose bits are set in row i."""

PHI_13, GF32_MODULUS = (1 << 13) - 1, 0b100101
FIVE_TERM_FORMS = [31, 29, 23, 27, 13, 22, 24, 3, 17, 16, 8, 2, 1]
"""Montgomery's formula: 13 products of these sums multiply two polynomials of 5 terms."""


def _times(a: int, b: int, modulus: int = PHI_13) -> int:
    product = reduce(xor, (a << i for i in set_bits(b)), 0)
    while (excess := product.bit_length() - modulus.bit_length()) >= 0:
        product ^= modulus << excess
    return product


def _power(a: int, exponent: int, modulus: int = PHI_13) -> int:
    return reduce(lambda product, _: _times(product, a, modulus), range(exponent), 1)


def _coordinates(basis: Sequence[int]) -> dict[int, int]:
    """Of every vector in the span."""
    span = {0: 0}
    for i, vector in enumerate(basis):
        span |= {element ^ vector: known | 1 << i for element, known in span.items()}
    return span


def _from_columns(columns: Sequence[int], rows: int) -> Matrix:
    return [sum((column >> i & 1) << j for j, column in enumerate(columns)) for i in range(rows)]


def compose(second: Matrix, first: Matrix) -> Matrix:
    return [reduce(xor, (first[j] for j in set_bits(row)), 0) for row in second]


def invert(matrix: Matrix) -> Matrix:
    size = len(matrix)
    rows = [row | 1 << size + i for i, row in enumerate(matrix)]
    for column in range(size):
        pivot = rows.pop(next(i for i in range(column, size) if rows[i] >> column & 1))
        rows = [row ^ pivot * (row >> column & 1) for row in rows]
        rows.insert(column, pivot)
    return [row >> size for row in rows]


_Z = 2
_T = next(x for x in range(2, 4096) if _power(x, 4) == x ^ 1)
_U = next(x for x in range(2, 4096) if _power(x, 3) == x ^ 1)
_BASIS = [_times(_power(_T, a), _power(_U, b)) for b in range(3) for a in range(4)]
_PLANES = _coordinates(_BASIS)
_CUBE_ROOT = _power(_T, 5)
_NINTH_ROOT = next(x for x in range(2, 4096) if _power(x, 3) == _CUBE_ROOT)


def _dft(length: int, root: int, basis: Sequence[int]) -> Matrix:
    """Over the subfield with that basis."""
    span, degree = _coordinates(basis), len(basis)
    columns = [
        sum(span[_times(unit, _power(root, j * k % length))] << degree * k for k in range(length))
        for j in range(length)
        for unit in basis
    ]
    return _from_columns(columns, length * degree)


def _residues(length: int, modulus: int, exponents: Sequence[int]) -> Matrix:
    """Of a binary polynomial: its value at 1, then at these powers of a root of the modulus."""
    degree = modulus.bit_length() - 1
    columns = [
        1
        | sum(_power(2, j * e % length, modulus) << 1 + degree * k for k, e in enumerate(exponents))
        for j in range(length)
    ]
    return _from_columns(columns, length)


def _scaling(constant: int) -> Matrix:
    return _from_columns([_PLANES[_times(unit, constant)] for unit in _BASIS], 12)


def _interpolation() -> Matrix:
    """From the products of the forms to the product in GF(32)."""
    pairs = [(i, j) for i in range(5) for j in range(5)]
    span = _coordinates(
        [
            sum((form >> i & form >> j & 1) << 5 * i + j for i, j in pairs)
            for form in FIVE_TERM_FORMS
        ]
    )
    return [
        span[sum((_power(2, i + j, GF32_MODULUS) >> k & 1) << 5 * i + j for i, j in pairs)]
        for k in range(5)
    ]


_DFT31 = _residues(31, GF32_MODULUS, (1, 3, 5, 7, 11, 15))
MAPS: dict[str, Matrix] = {
    "dft13": _from_columns([_PLANES[_power(_Z, i)] for i in range(13)], 12),
    "dft13_inverse": invert(_from_columns([_PLANES[_power(_Z, -i % 13)] for i in range(12)], 12)),
    "dft3": _dft(3, _CUBE_ROOT, _BASIS[:4]),
    "twist": _scaling(_NINTH_ROOT),
    "untwist": _scaling(_power(_NINTH_ROOT, 8)),
    "dft5": _dft(5, _power(_T, 3), _BASIS[:4]),
    "dft7": _dft(7, _U, _BASIS[::4]),
    "dft31": _DFT31,
    "dft31_inverse": invert(_DFT31),
    "evaluate_forms": FIVE_TERM_FORMS,
    "interpolate_forms": _interpolation(),
}
"""By the name of their kernel in codelets.h."""

SPLIT_7 = [
    sum(1 << 3 * j + plane for j in set_bits(row))
    for plane in range(3)
    for row in _residues(7, 0b1011, (1, 3))
]
"""A first factor of "dft7" that treats each plane alone, and leaves two independent 9 by 9 maps."""

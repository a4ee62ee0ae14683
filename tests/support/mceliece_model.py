"""Plain arithmetic in the fields of Classic McEliece, as the model for the decoder's parts."""

import struct
from functools import cache

from cbm4.catalog import find_set


class Model:
    def __init__(self, name):
        macros = find_set(name).macros
        self.m, self.n, self.t = macros["MCE_M"], macros["MCE_N"], macros["MCE_T"]
        self.q, self._modulus = 1 << self.m, macros["MCE_FIELD_POLY"]
        self._powers = next(p for p in map(self._powers_of, range(2, 9)) if len(p) == self.q - 1)
        self._logarithms = {power: i for i, power in enumerate(self._powers)}
        self.points = [int(f"{i:0{self.m}b}"[::-1], 2) for i in range(self.q)]

    def _powers_of(self, generator):
        powers = [1]
        while True:
            product = 0
            for bit in (3, 2, 1, 0):
                product <<= 1
                product ^= (product >> self.m) * self._modulus ^ (generator >> bit & 1) * powers[-1]
            if product == 1:
                return powers
            powers.append(product)

    def mul(self, a, b):
        return a and b and self._powers[(self._logarithms[a] + self._logarithms[b]) % (self.q - 1)]

    def inverse(self, a):
        return a and self._powers[-self._logarithms[a]]

    def evaluate(self, coefficients, x):
        value = 0
        for coefficient in reversed(coefficients):
            value = self.mul(value, x) ^ coefficient
        return value

    def elements(self, generator, count):
        return [generator.randrange(self.q) for _ in range(count)]

    def sliced(self, elements):
        """The bytes of an array of gf32."""
        return words(
            sum((element >> b & 1) << lane for lane, element in enumerate(elements[i : i + 32]))
            for i in range(0, len(elements), 32)
            for b in range(self.m)
        )


model = cache(Model)


def words(values):
    return b"".join(struct.pack("<I", value) for value in values)


def halfwords(values):
    return b"".join(struct.pack("<H", value) for value in values)

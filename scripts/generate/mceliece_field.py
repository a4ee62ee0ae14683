"""The two fields of Classic McEliece, for the generators of tables and kernels."""

from dataclasses import dataclass

from cbm4.catalog import all_sets


@dataclass(frozen=True, order=True)
class Field:
    m: int
    modulus: int

    def mul(self, a: int, b: int) -> int:
        product = 0
        for bit in reversed(range(self.m)):
            product <<= 1
            product ^= (product >> self.m) * self.modulus ^ (b >> bit & 1) * a
        return product

    def power(self, a: int, exponent: int) -> int:
        result = 1
        for digit in f"{exponent:b}":
            result = self.mul(self.mul(result, result), a if digit == "1" else 1)
        return result

    def inverse(self, a: int) -> int:
        return self.power(a, (1 << self.m) - 2)


def fields() -> list[Field]:
    macros = (kem.macros for kem in all_sets() if kem.family == "mceliece")
    return sorted({Field(each["MCE_M"], each["MCE_FIELD_POLY"]) for each in macros})

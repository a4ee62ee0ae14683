"""Classic McEliece encapsulation, straight from its definition. Any bits serve as a key."""

import hashlib
import random
import struct

from cbm4.catalog import find_set

SETS = [f"mceliece{set_}" for set_ in ("348864f", "460896f", "6688128f", "6960119pcf", "8192128f")]
"""One of each size."""
PADDING, RANDOM, CANCELLED, LENGTH, STATE = -1, -2, -3, -4, -10
MAX_DRAWS = 256


def environment(cpu, progress=False):
    """A cbm4_env that draws from the call's `random`.

    With `progress`, that also answers the progress callback, which looks like a draw of no bytes.
    """
    source = next(at for name, at in cpu.symbols.items() if name.endswith("_nist_random"))
    return struct.pack("<3I", source, cpu.symbols["randombytes"] * progress, 0)


class Model:
    def __init__(self, name):
        self.kem = find_set(name)
        self.m, self.n, self.t = (self.kem.macros[f"MCE_{x}"] for x in "MNT")
        self.rows = self.m * self.t
        self.columns = self.n - self.rows
        self.row_bytes, self.column_bytes = (self.columns + 7) // 8, (self.rows + 7) // 8
        self.draw_words = self.t if self.n == 1 << self.m else 2 * self.t
        self.confirmation = "pc" in name
        self.ct_bytes = self.column_bytes + 32 * self.confirmation

    def random_key(self, seed=0):
        rng = random.Random(seed)
        rows = (rng.getrandbits(self.columns) for _ in range(self.rows))
        return b"".join(row.to_bytes(self.row_bytes, "little") for row in rows)

    def transpose(self, key):
        rows = [f"{row:0{self.columns}b}"[::-1] for row in self._rows(key)]
        columns = (int("".join(column)[::-1], 2) for column in zip(*rows, strict=True))
        return b"".join(column.to_bytes(self.column_bytes, "little") for column in columns)

    def error(self, draw):
        """The error vector of one draw, or None if that is discarded."""
        words = (word % (1 << self.m) for (word,) in struct.iter_unpack("<H", draw))
        positions = set([word for word in words if word < self.n][: self.t])
        return sum(1 << at for at in positions) if len(positions) == self.t else None

    def accepted_draw(self, seed):
        rng = random.Random(seed)
        while self.error(draw := rng.randbytes(2 * self.draw_words)) is None:
            pass
        return draw

    def encapsulate(self, key, source):
        while (error := self.error(source(2 * self.draw_words))) is None:
            pass
        syndrome = error % (1 << self.rows)
        for index, row in enumerate(self._rows(key)):
            syndrome ^= (row & error >> self.rows).bit_count() % 2 << index
        packed = error.to_bytes(self.n // 8, "little")
        ct = syndrome.to_bytes(self.column_bytes, "little")
        if self.confirmation:
            ct += hashlib.shake_256(b"\2" + packed).digest(32)
        return ct, hashlib.shake_256(b"\1" + packed + ct).digest(32)

    def _rows(self, key):
        starts = range(0, len(key), self.row_bytes)
        return [int.from_bytes(key[at : at + self.row_bytes], "little") for at in starts]

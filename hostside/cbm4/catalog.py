"""The parameter sets and their sizes, as the headers under crypto_kem define them."""

import difflib
import re
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from cbm4.errors import InputError
from cbm4.macros import Macros
from cbm4.paths import SOURCES

DEFAULT_IMPLEMENTATION = "m4f"
IMPLEMENTATIONS = ("m4f", "m4f-nocache", "portable")
_WITHOUT_NOCACHE = {"mceliece"}


@dataclass(frozen=True)
class KemSet:
    name: str
    family: str

    @property
    def directory(self) -> Path:
        return SOURCES / "crypto_kem" / self.family

    @property
    def header(self) -> Path:
        return self.directory / "sets" / f"{self.name}.h"

    @cached_property
    def macros(self) -> Macros:
        """As m4f and portable have them. Only working memory differs in m4f-nocache."""
        return self.macros_of(DEFAULT_IMPLEMENTATION)

    def macros_of(self, impl: str) -> Macros:
        return Macros([self.header, self.directory / "sizes.h"], nocache=impl == "m4f-nocache")

    @property
    def pk_bytes(self) -> int:
        return self.macros["KEM_PK_BYTES"]

    @property
    def sk_bytes(self) -> int:
        return self.macros["KEM_SK_BYTES"]

    @property
    def ct_bytes(self) -> int:
        return self.macros["KEM_CT_BYTES"]

    @property
    def ss_bytes(self) -> int:
        return self.macros["KEM_SS_BYTES"]

    @property
    def implementations(self) -> tuple[str, ...]:
        absent = "m4f-nocache" if self.family in _WITHOUT_NOCACHE else None
        return tuple(impl for impl in IMPLEMENTATIONS if impl != absent)

    def prefix(self, impl: str) -> str:
        """What every external symbol of that implementation begins with."""
        if impl not in self.implementations:
            known = ", ".join(self.implementations)
            raise InputError(f"{self.name} has no implementation {impl!r}; it has {known}")
        return f"cbm4_{self.name}_{impl}".replace("-", "_")


@cache
def all_sets() -> tuple[KemSet, ...]:
    """By family, and within a family from the smallest to the largest."""
    headers = SOURCES.glob("crypto_kem/*/sets/*.h")
    found = (KemSet(header.stem, header.parents[1].name) for header in headers)
    return tuple(sorted(found, key=lambda kem: _natural_order(kem.name)))


def find_set(name: str) -> KemSet:
    known = {kem.name: kem for kem in all_sets()}
    if name.lower() in known:
        return known[name.lower()]
    close = difflib.get_close_matches(name.lower(), known, n=1)
    hint = f"did you mean {close[0]}?" if close else "`cbm4 list` names the sets"
    raise InputError(f"there is no set {name!r}; {hint}")


def _natural_order(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), name)

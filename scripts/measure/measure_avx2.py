"""Writes the table of stack bytes of docs/internals/avx2.md."""

from cbm4.catalog import all_sets
from cbm4.cli.output import Cell
from cbm4.vendor import CALLS, stack_bytes
from scripts import ROOT
from scripts.measure.doc_tables import markdown, write_tables


def main() -> None:
    rows: list[list[Cell]] = [
        [kem.name, *(stack_bytes(kem, "avx2", call) for call in CALLS)]
        for kem in all_sets()
        if "avx2" in kem.implementations and not kem.name.endswith("-v5")
    ]
    table = markdown(["Set", "keygen", "encaps", "decaps"], rows)
    write_tables(ROOT / "docs/internals/avx2.md", {"memory": table})

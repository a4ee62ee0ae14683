"""Writes the tables of docs/internals/mceliece-encapsulation.md, in modelled cycles.

Cycles do not depend on the key's bits, so the key is all zeros. They depend on the random source
only through the number of discarded draws, so that is averaged over seeded calls.
"""

import random
import statistics
import struct

from cbm4.catalog import KemSet
from cbm4.emulator.core import Buffer, Core, Random, Run, build_library
from scripts import ROOT
from scripts.measure.doc_tables import F_SETS, markdown, write_tables
from scripts.measure.measure_decoding import KECCAK_FLOOR, permutations, thousands

CHUNK_BYTES = 1024
SAMPLES = 200


class Bench:
    def __init__(self, kem: KemSet, impl: str = "m4f") -> None:
        self._sizes, self._prefix = kem.macros, kem.prefix(impl)
        self.core = Core(build_library(kem, impl), self._prefix, at_168=True, trace=True)
        self.stream = Buffer.blank(self._sizes["MCE_STREAM_BYTES"])
        source = random.Random(0).randbytes
        runs = [self._begin_rows(source) for _ in range(SAMPLES)]
        once = self._begin_rows(accepted_draw)
        self._discards = (
            statistics.mean(run.cycles for run in runs) - once.cycles,
            statistics.mean(run.cycles_168 for run in runs) - once.cycles_168,
        )

    def one_shot(self, offset: int) -> Run:
        key = Buffer(bytes(self._sizes["KEM_PK_BYTES"]), offset, in_flash=True)
        return self.core.call("crypto_kem_enc", *self._outputs(), key, random=accepted_draw)

    def streamed(self, order: str, total: int, chunk: int = CHUNK_BYTES) -> list[Run]:
        env = struct.pack("<3I", self.core.symbols[f"{self._prefix}_nist_random"], 0, 0)
        runs = [
            self.core.call("enc_init", self.stream, self._sizes[order], env, random=accepted_draw)
        ]
        for at in range(0, total, chunk):
            length = min(chunk, total - at)
            runs.append(self.core.call("enc_update", self.stream, bytes(length), length))
        return [*runs, self.core.call("enc_final", self.stream, *self._outputs())]

    def totals(self, runs: list[Run]) -> tuple[str, str]:
        """At 24 and at 168 MHz."""
        if any(run.status for run in runs):
            raise SystemExit("an encapsulation failed")
        slow = sum(run.cycles for run in runs) + self._discards[0]
        fast = sum(run.cycles_168 for run in runs) + self._discards[1]
        return f"{slow / 1000:,.0f} k", f"{fast / 1000:,.0f} k"

    def _begin_rows(self, source: Random) -> Run:
        return self.core.call("crypto_kem_enc_init", self.stream, random=source)

    def _outputs(self) -> tuple[Buffer, Buffer]:
        return Buffer.blank(self._sizes["KEM_CT_BYTES"]), Buffer.blank(self._sizes["KEM_SS_BYTES"])


def accepted_draw(length: int) -> bytes:
    return struct.pack(f"<{length // 2}H", *range(length // 2))


def size_row(kem: KemSet) -> list[str]:
    bench, sizes = Bench(kem), kem.macros
    rows = bench.streamed("MCE_ORDER_ROWS", sizes["KEM_PK_BYTES"])
    transposed = sizes["MCE_PK_COLUMNS"] * sizes["MCE_SYNDROME_BYTES"]
    columns = bench.streamed("MCE_ORDER_COLUMNS", transposed)
    feeding_stack = max(len(run.dead_stack) for run in rows[1:-1] + columns[1:-1])
    return [
        kem.name.removeprefix("mceliece").removesuffix("f"),
        f"{(bench.one_shot(1).cycles - bench.one_shot(0).cycles) / 1000:+,.0f} k",
        *bench.totals(rows),
        *bench.totals(columns),
        f"{len(bench.stream.data):,}",
        str(feeding_stack),
    ]


def lines_row(kem: KemSet, impl: str) -> list[str]:
    bench, sizes = Bench(kem, impl), kem.macros
    column = sizes["MCE_SYNDROME_BYTES"]
    rows = bench.streamed("MCE_ORDER_ROWS", sizes["KEM_PK_BYTES"], 4 * sizes["MCE_PK_ROW_BYTES"])
    columns = bench.streamed("MCE_ORDER_COLUMNS", sizes["MCE_PK_COLUMNS"] * column, 8 * column)
    size = kem.name.removeprefix("mceliece").removesuffix("f")
    return [size, impl, *bench.totals(rows), *bench.totals(columns)]


def floor_row(kem: KemSet) -> list[str]:
    words = -(-kem.pk_bytes // 4)
    size = kem.name.removeprefix("mceliece").removesuffix("f")
    return [
        size,
        f"{words:,}",
        str(permutations(kem)),
        thousands(3 * words + KECCAK_FLOOR * permutations(kem)),
    ]


def keccak_rows(kem: KemSet) -> list[list[str]]:
    core, state = Bench(kem).core, Buffer.blank(kem.macros["CBM4_SPONGE_BYTES"])
    core.call("sponge_init", state, 136)
    runs = {
        "Keccak-f[1600]": core.call("keccak_permute", state),
        "absorbing 1,360 bytes": core.call("sponge_absorb", state, bytes(1360), 1360),
    }
    core.call("sponge_finish", state, 0x1F)
    runs["squeezing 1,360 bytes"] = core.call("sponge_squeeze", state, Buffer.blank(1360), 1360)
    return [[name, f"{run.cycles:,}", f"{run.cycles_168:,}"] for name, run in runs.items()]


def main() -> None:
    header = ["Size", "Odd address", "Rows", "at 168 MHz", "Columns", "at 168 MHz"]
    header += ["Stream, bytes", "Feeding stack, bytes"]
    write_tables(
        ROOT / "docs/internals/mceliece-encapsulation.md",
        {
            "sizes": markdown(header, [size_row(kem) for kem in F_SETS]),
            "lines": markdown(
                ["Size", "Implementation", "4 rows", "at 168 MHz", "8 columns", "at 168 MHz"],
                [lines_row(kem, impl) for kem in F_SETS for impl in ("m4f", "m4f-nocache")],
            ),
            "floor": markdown(
                ["Size", "Key words", "Permutations", "Floor, cycles"], [*map(floor_row, F_SETS)]
            ),
            "keccak": markdown(["SHAKE256", "24 MHz", "168 MHz"], keccak_rows(F_SETS[0])),
        },
    )

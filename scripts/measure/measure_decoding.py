"""Writes the tables of docs/internals/mceliece-decoding.md, in modelled cycles.

Cycles depend on neither the key nor the ciphertext, so both are all zeros.
"""

from cbm4.building.toolchain import HARD_FLOAT
from cbm4.catalog import KemSet
from cbm4.emulator.core import Argument, Buffer, Core, Run, build_library
from scripts import ROOT
from scripts.measure.doc_tables import F_SETS, SIZES, markdown, write_tables

PRODUCT_OPERATIONS = {12: 239, 13: 306}
"""The ands and exclusive ors of gf32_mul, by m."""
KECCAK_FLOOR = 7200
PUBLISHED = {
    "key equation": (472_131, 1_733_234),
    "syndrome": (462_996, 1_137_707),
    "roots": (336_986, 992_214),
    "permutation": (74_649, 153_703),
}
"""Chen and Chou's table 9, for 348864 and 8192128."""


def thousands(cycles: int) -> str:
    return f"{cycles / 1000:,.0f} k"


def permutations(kem: KemSet) -> int:
    """Of Keccak, for the shared secret H(b, e, C)."""
    return (1 + kem.macros["MCE_ERROR_BYTES"] + kem.ct_bytes) // 136 + 1


def load(kem: KemSet, *flags: str) -> Core:
    image = build_library(kem, "m4f", ("-O3", *flags, *HARD_FLOAT))
    return Core(image, kem.prefix("m4f"), at_168=True)


def decapsulate(core: Core, kem: KemSet, function: str, key: bytes) -> Run:
    run = core.call(function, Buffer.blank(32), bytes(kem.ct_bytes), Buffer(key, in_flash=True))
    if run.status:
        raise SystemExit("a decapsulation failed")
    return run


def floor(kem: KemSet) -> int:
    m, t, vectors = (kem.macros[f"MCE_{name}"] for name in ("M", "T", "VECTORS"))
    product = PRODUCT_OPERATIONS[m]
    butterflies = (2 * (m - 7) + m - 6) * vectors // 2 * (product + 2 * m)
    inversions = 3 * vectors * product
    recurrence = 2 * t * kem.macros["MCE_SEQUENCE_VECTORS"] * m * m
    network = 2 * (2 * m - 1) * vectors // 2 * 4
    return butterflies + inversions + recurrence + network + permutations(kem) * KECCAK_FLOOR


def measure(kem: KemSet) -> dict[str, dict[str, str]]:
    """This set's column of each table."""
    core, paper = load(kem), load(kem, "-DMCE_RADIX16_BERLEKAMP_MASSEY")
    sk, key = bytes(kem.sk_bytes), Buffer.blank(kem.macros["MCE_PREPARED_BYTES"])
    preparing = core.call("crypto_kem_prepare", key, sk)
    whole = decapsulate(core, kem, "crypto_kem_dec", sk)
    prepared = decapsulate(core, kem, "crypto_kem_dec_prepared", key.data)

    def step(function: str, buffers: int, on: Core = core) -> Run:
        size = kem.macros["KEM_DEC_WORKSPACE_BYTES"]
        arguments: list[Argument] = [Buffer(bytes(size)) for _ in range(buffers)]
        return on.call(function, *arguments)

    root, syndromes = step("fft_evaluate", 3), step("fft_power_sums", 3)
    networks = step("benes_from_support", 2), step("benes_to_support", 2)
    evaluation = root.cycles
    recurrence, radix16 = step("berlekamp_massey", 3), step("berlekamp_massey", 3, paper)
    steps = {
        "g at every point (FFT)": evaluation,
        "1 / g²": step("locator_load_goppa", 2).cycles - evaluation,
        "Beneš network, both ways": sum(run.cycles for run in networks),
        "syndromes (transposed FFT)": syndromes.cycles,
        "Berlekamp-Massey": recurrence.cycles,
        "the locator at every point (FFT)": evaluation,
    }
    steps["hashing, masking, checking, wiping"] = whole.cycles - sum(steps.values())
    return {
        "Total": {
            "from a prepared key": thousands(prepared.cycles),
            "the same at 168 MHz": thousands(prepared.cycles_168),
            "preparing a key": thousands(preparing.cycles),
            "prepared key, bytes": f"{len(key.data):,}",
            "floor of decapsulation": thousands(floor(kem)),
        },
        "Step": {name: thousands(cycles) for name, cycles in steps.items()},
        "At 168 MHz": {
            "key equation": thousands(recurrence.cycles_168),
            "syndrome": thousands(syndromes.cycles_168),
            "roots": thousands(root.cycles_168),
            "permutation": thousands(max(run.cycles_168 for run in networks)),
        },
        "Radix-16": {
            "Berlekamp-Massey": thousands(radix16.cycles),
            "decapsulation": thousands(decapsulate(paper, kem, "crypto_kem_dec", sk).cycles),
        },
    }


def by_logarithms(kem: KemSet) -> dict[str, str]:
    """This set's column of the table for m4f-nocache."""
    impl = "m4f-nocache"
    core = Core(build_library(kem, impl), kem.prefix(impl), at_168=True)
    sk, key = bytes(kem.sk_bytes), Buffer.blank(kem.macros["MCE_PREPARED_BYTES"])
    core.call("crypto_kem_prepare", key, sk)
    prepared = decapsulate(core, kem, "crypto_kem_dec_prepared", key.data)

    def step(function: str, buffers: int) -> str:
        size = kem.macros_of(impl)["KEM_DEC_WORKSPACE_BYTES"]
        arguments: list[Argument] = [Buffer(bytes(size)) for _ in range(buffers)]
        return thousands(core.call(function, *arguments).cycles)

    return {
        "from a prepared key": thousands(prepared.cycles),
        "building the tables": step("log_tables_init", 1),
        "each of two FFTs": step("log_fft_evaluate", 4),
        "syndromes (transposed FFT)": step("log_fft_power_sums", 4),
        "Berlekamp-Massey": step("log_recurrence", 4),
    }


def main() -> None:
    columns = [measure(kem) | {"m4f-nocache": by_logarithms(kem)} for kem in F_SETS]
    tables = {
        title: markdown(
            [title, *SIZES],
            [[row, *(column[title][row] for column in columns)] for row in columns[0][title]],
        )
        for title in ("Total", "Step", "m4f-nocache", "Radix-16")
    }
    write_tables(ROOT / "docs/internals/mceliece-decoding.md", tables)
    small, large = columns[0]["At 168 MHz"], columns[-1]["At 168 MHz"]
    beside = [
        [step, small[step], thousands(theirs[0]), large[step], thousands(theirs[1])]
        for step, theirs in PUBLISHED.items()
    ]
    header = ["Step", "348864: cbm4", "paper", "8192128: cbm4", "paper"]
    write_tables(
        ROOT / "docs/reference/performance.md", {"decoding steps": markdown(header, beside)}
    )

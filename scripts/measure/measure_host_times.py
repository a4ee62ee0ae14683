"""Writes the times of docs/internals/avx2.md, from the CPU time of this processor."""

import platform
import re
from pathlib import Path

from cbm4.building import toolchain
from cbm4.building.implementations import find_implementation
from cbm4.catalog import KemSet, all_sets, find_set
from cbm4.cli.output import Cell
from cbm4.measure.host_times import time_set
from cbm4.vendor import render
from scripts import ROOT
from scripts.measure.doc_tables import markdown, write_tables

AVX2, OPTIMISATION = "avx2", "-O2"
OPERATIONS = ("key generation", "encryption", "decryption", "product with the public key")
TABLE_VI = {
    "qcmdpc80": (14_234_347, 34_123, 3_104_624, 10_742),
    "qcmdpc128": (54_379_733, 106_871, 18_825_103, 44_114),
    "qcmdpc256": (526_096_652, 971_605, 193_922_410, 478_152),
}
"""Cycles of the SSE4 code of von Maurich, Oder and Güneysu, on a Core i7-4770."""

# A time-stamp counter ignores the actual clock, so a chain of additions, one a cycle, measures it.
PROGRAM = r"""
#include "api.h"
#include "cbm4_dense.h"
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 300, CALLS = 4, ADDITIONS = 100000 };
static uint8_t pk[KEM_PK_BYTES], sk[KEM_SK_BYTES], ct[KEM_CT_BYTES], ss[2][KEM_SS_BYTES];
static uint32_t a[RING_WORDS], b[RING_WORDS], scratch[RING_MULTIPLY_SCRATCH_WORDS];

int draw(uint8_t *out, size_t length)
{
    static uint64_t state;
    while (length--) { *out++ = (state = state * 6364136223846793005U + 1) >> 56; }
    return 0;
}

static int run(int operation)
{
    uint64_t sum = 1;
    switch (operation) {
    case 0: return crypto_kem_keypair(pk, sk);
    case 1: return crypto_kem_enc(ct, ss[0], pk);
    case 2: return crypto_kem_dec(ss[1], ct, sk);
    case 3: ring_multiply(a, a, b, scratch); return 0;
    }
    for (int i = 0; i < ADDITIONS / 100; i++) {
        __asm__ volatile(".rept 100; add %0, %0; .endr" : "+r"(sum) : : "cc");
    }
    return 0;
}

static double now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
    return 1e9 * t.tv_sec + t.tv_nsec;
}

int main(void)
{
    double least[5];
    for (int round = 0; round < ROUNDS; round++) {
        for (int operation = 0; operation < 5; operation++) {
            const double start = now();
            for (int i = 0; i < CALLS; i++) { if (run(operation)) { abort(); } }
            const double taken = now() - start;
            if (round == 0 || taken < least[operation]) { least[operation] = taken; }
        }
        if (memcmp(ss[0], ss[1], KEM_SS_BYTES)) { abort(); }
    }
    for (int operation = 0; operation < 4; operation++) {
        printf("%.0f\n", least[operation] / least[4] * ADDITIONS);
    }
}
"""


def cycles(kem: KemSet) -> list[int]:
    files = render(kem, AVX2) | {"main.c": PROGRAM}
    arguments = [OPTIMISATION, "-DCBM4_RANDOMBYTES=draw", *toolchain.sources_in(files)]
    program = toolchain.build("timed", files, toolchain.host_compiler(), arguments)
    return [int(line) for line in toolchain.run([program]).split()]


def beside_paper() -> list[list[Cell]]:
    return [
        [name, operation, round(theirs / 1000), round(ours / 1000), round(theirs / ours, 1)]
        for name, paper in TABLE_VI.items()
        for operation, theirs, ours in zip(OPERATIONS, paper, cycles(find_set(name)), strict=True)
    ]


def beside_portable() -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    for kem in all_sets():
        if AVX2 in kem.implementations and kem.name not in TABLE_VI and "-v5" not in kem.name:
            slow, fast = (t.microseconds for t in time_set(kem, ["portable", AVX2]))
            rows.append([kem.name, *(f"{fast[k]:,.0f} ({slow[k] / fast[k]:.1f}x)" for k in fast)])
    return rows


def processor() -> str | None:
    """Its name, if Linux says that it can run `avx2`."""
    if (platform.system(), platform.machine()) != ("Linux", find_implementation(AVX2).architecture):
        return None
    fields = dict(re.findall(r"^(.+?)\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    name = f"{fields['model name']} (family {fields['cpu family']}, model {fields['model']})"
    return name if "avx2" in fields["flags"].split() else None


def main() -> None:
    if not (name := processor()):
        raise SystemExit("the times of avx2 need Linux and a processor with AVX2")
    compiler = toolchain.run([toolchain.host_compiler(), "--version"]).splitlines()[0]
    paper = markdown(["Set", "Operation", "paper", "cbm4", "Ratio"], beside_paper())
    tables = {
        "paper": f"{paper}\n\nMeasured on {name}, with {compiler} at `{OPTIMISATION}`.",
        "portable": markdown(["Set", "keygen", "encaps", "decaps"], beside_portable()),
    }
    write_tables(ROOT / "docs/internals/avx2.md", tables)

"""Checks that hold for every KEM, on the host or on the emulated core."""

import hashlib
import itertools

import pytest

from cbm4.building.implementations import find_implementation
from cbm4.catalog import all_sets, find_set
from cbm4.emulator.core import Buffer
from cbm4.known_answers.generators import generator, seeds
from support.cores import core, on_core_of
from support.host import NistCalls, host_kem
from support.vectors import edge_cases, known_answer

QUICK_MCELIECE = ("mceliece348864f", "mceliece348864pc")

_QUICKEST = {"mceliece": "mceliece348864f"}
"""Where that is not a family's first set."""
_LARGER = {"mceliece": ["mceliece6960119pcf"], "hqc": ["hqc-1-v5", "hqc-3", "hqc-5"]}
"""Where a family has too many sets to take all. That McEliece set's rows and columns have
padding."""

SMALLEST = [
    _QUICKEST.get(family) or next(sets).name
    for family, sets in itertools.groupby(all_sets(), lambda kem: kem.family)
]
"""The quickest set of each family."""
SMALLEST_BUILDS = [(name, impl) for name in SMALLEST for impl in on_core_of(name)]
"""Each of them in every implementation that runs on the core."""


def is_larger(kem):
    return kem.name not in SMALLEST and kem.name in _LARGER.get(kem.family, [kem.name])


def sets(quick=(), where=lambda kem: True):
    """Test parameters for every set; those not named in `quick` are slow."""
    return [
        pytest.param(kem.name, marks=() if kem.name in quick else pytest.mark.slow)
        for kem in all_sets()
        if where(kem)
    ]


def kernel_builds(quick=(), where=lambda kem: True):
    """Like `sets`, with each implementation that has Thumb-2 kernels."""
    return [
        pytest.param(*case.values, impl, marks=case.marks)
        for case in sets(quick, where)
        for impl in on_core_of(*case.values)
        if find_implementation(impl).has_kernels
    ]


class CoreKem(NistCalls):
    """The NIST calls of `HostKem`, on the emulated core. `last` is the latest call's `Run`."""

    def __init__(self, cpu, name, offset=0):
        self.cpu, self.kem, self.offset, self.last = cpu, find_set(name), offset, None

    def _nist(self, operation, sizes, inputs, random):
        outputs = [Buffer.blank(size, self.offset) for size in sizes]
        in_flash = [Buffer(data, self.offset, in_flash=True) for data in inputs]
        self.last = self.cpu.call(f"crypto_kem_{operation}", *outputs, *in_flash, random=random)
        return self.last.status, *(output.data for output in outputs)


def core_kem(name, impl="m4f", trace=False, offset=0):
    return CoreKem(core(name, impl, trace=trace), name, offset)


def records(device, counts):
    for count, seed in zip(range(counts), seeds(device.kem), strict=False):
        random = generator(device.kem, seed)
        generated, pk, sk = device.keypair(random)
        sent, ct, ss = device.enc(pk, random)
        assert (generated, sent) == (0, 0)
        assert device.dec(ct, sk) == (0, ss)
        fields = {"seed": seed, "pk": pk, "sk": sk, "ct": ct, "ss": ss}
        lines = (f"{label} = {value.hex().upper()}\n" for label, value in fields.items())
        yield f"count = {count}\n" + "".join(lines)


def check_known_answers(device, every_count=False):
    answer = known_answer(device.kem.name)
    found = list(records(device, answer["all_counts"] if every_count else 1))
    assert hashlib.sha256(found[0].encode()).hexdigest() == answer["count0_sha256"]
    if every_count:
        assert hashlib.sha256("\n".join(found).encode()).hexdigest() == answer["all_sha256"]


def has_edge_cases(kem):
    return "pc" not in kem.name.removeprefix(kem.family) and not kem.name.endswith("-v5")


def check_edge_cases(device):
    cases = list(edge_cases(device.kem.name))
    wrong = [label for label, sk, ct, ss, status in cases if device.dec(ct, sk) != (status, ss)]
    assert cases and not wrong


def check_vectors_on_host(name):
    check_known_answers(host_kem(name), every_count=True)
    if has_edge_cases(find_set(name)):
        check_edge_cases(host_kem(name))

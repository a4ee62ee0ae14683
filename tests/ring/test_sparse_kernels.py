"""The Thumb-2 kernels of the sparse layer against their portable twins, on arbitrary words."""

import copy
import itertools
import random

import pytest

from cbm4.emulator.core import Buffer
from support.sparse_rings import RINGS, pack, sparse_core

pytestmark = pytest.mark.parametrize("ring", RINGS, ids=str)
STOPS = (0, 1, 3, 62, 63, 64, 65, 129, 193, 255, 0x1FF5B)


def assert_twins(ring, function, *arguments):
    copies = copy.deepcopy(arguments)
    sparse_core(ring, "m4f").core.call(function, *arguments)
    sparse_core(ring, "portable").core.call(function, *copies)
    assert arguments == copies


def noise(words):
    return Buffer(random.Random(words).randbytes(4 * words))


def records(ring):
    return noise(ring.macros["COUNT_PIECE_WORDS"] * ring.macros["COUNT_RECORD_WORDS"])


def test_leap(ring):
    for cells in range(9):
        assert_twins(ring, "walk_leap", noise(ring.macros["WALK_STATE_WORDS"]), cells)


def test_windows(ring):
    state = noise(ring.macros["WALK_STATE_WORDS"]).data
    for stop in STOPS:
        assert_twins(ring, "walk_add", noise(ring.macros["RING_WORDS"]), state, stop)
        assert_twins(ring, "upc_gather", records(ring), state, stop)


def test_upc(ring):
    assert_twins(ring, "upc_first", records(ring), noise(ring.macros["COUNT_PIECE_WORDS"]).data)
    for idle in range(3):
        assert_twins(ring, "upc_next", records(ring), idle)


def test_compare(ring):
    for complement in range(1 << ring.macros["COUNT_PLANES"]):
        planes = noise(3 * ring.macros["COUNT_RECORD_WORDS"]).data
        assert_twins(
            ring, "threshold_compare", Buffer.blank(12), planes, 3, complement, noise(3).data
        )


def test_route(ring):
    rng = random.Random(8)
    for count in (0, 1, 15, 16, 17, 63, 64, 65, 149):
        entries = [(rng.getrandbits(18), rng.getrandbits(32)) for _ in range(count)]
        given = noise(128).data + b"".join(map(pack, entries))
        results = [Buffer(given), Buffer(given)]
        for impl, result in zip(("m4f", "portable"), results, strict=True):
            sparse_core(ring, impl).core.call("route_block", result, count, count % 4)
            assert result.data[512:] == given[512:]
        assert results[0].data[:256] == results[1].data[:256]


def test_sort_layer(ring):
    rng = random.Random(10)
    for count, run in itertools.product((1, 2, 3, 8, 21), (1, 2, 4, 32)):
        low, high = (Buffer(pack([rng.getrandbits(31) for _ in range(count)])) for _ in range(2))
        assert_twins(ring, "sort_layer", low, high, count, run)


def test_sort(ring):
    rng = random.Random(9)
    for count in (*range(20), 63, 64, 65, 213):
        words = [rng.getrandbits(rng.choice([2, 31])) for _ in range(count)]
        listed = Buffer(pack(words))
        assert_twins(ring, "sort_words", listed, count)
        assert listed.data == pack(sorted(words))

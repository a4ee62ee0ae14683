"""Elements, their packing and the sampler, against their definitions."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cbm4.emulator.core import Buffer
from support.dense_rings import IMPLEMENTATIONS, DenseRing, dense_core, value
from support.sparse_rings import pack

# Their last words have 1, 2, 3 and 4 bytes.
RINGS = [DenseRing(r=r, d=45) for r in (4801, 2221, 2131, 2141)]
each_ring = pytest.mark.parametrize("ring", RINGS, ids=str)
rngs = st.randoms(use_true_random=True)
offsets = st.integers(0, 3)


@each_ring
@given(offset=offsets, rng=rngs)
def test_packing_and_sums(ring, offset, rng):
    call, size = dense_core(ring, "m4f", trace=True).call, ring.macros["RING_BYTES"]
    padded, other = rng.getrandbits(8 * size), rng.getrandbits(ring.r)
    element = padded % (1 << ring.r)

    def packed():
        return Buffer(padded.to_bytes(size, "little"), offset)

    def result(function, out, source):
        call(function, out, source)
        return value(out)

    assert result("ring_unpack", ring.blank("RING_WORDS"), packed()) == element
    assert result("ring_unpack_with_padding", ring.blank("RING_WORDS"), packed()) == padded
    assert result("ring_pack", Buffer.blank(size, offset), ring.encode(padded)) == padded
    assert result("ring_add", Buffer(ring.encode(other)), ring.encode(element)) == other ^ element
    in_place = Buffer(packed().data.ljust(ring.element_bytes, b"\xff"))
    assert result("ring_unpack", in_place, in_place) == element


@each_ring
def test_weight_and_comparisons(ring):
    call, rng = dense_core(ring, "m4f", trace=True).call, random.Random(0)
    single = [1 << bit for bit in (0, 31, 32, ring.r - 9, ring.r - 1)]
    elements = [0, (1 << ring.r) - 1, *single, *(rng.getrandbits(ring.r) for _ in range(5))]
    base, traces = rng.getrandbits(ring.r), set()
    for a in elements:
        left, right = Buffer(ring.encode(base), 1), Buffer(ring.encode(base ^ a), 2)
        runs = [
            call("ring_weight", ring.encode(a)),
            call("ring_mask_zero", ring.encode(a)),
            call("ring_mask_equal", left, right, ring.macros["RING_BYTES"]),
        ]
        assert [run.status for run in runs] == [a.bit_count(), -(a == 0), -(a == 0)]
        traces.add(tuple(run.trace for run in runs))
    assert len(traces) == 1


def model_sample(words, bound):
    positions = [i + (word * (bound - i) >> 32) for i, word in enumerate(words)]
    for i in reversed(range(len(words))):
        if positions[i] in positions[i + 1 :]:
            positions[i] = i
    return positions


def check_sampler(words, bound):
    """In both orders and implementations. Gives the traces."""
    traces = []
    for impl in IMPLEMENTATIONS:
        for order, stream in (("first", words), ("last", words[::-1])):
            out = Buffer(pack(stream))
            cpu = dense_core(RINGS[0], impl, trace=True)
            traces.append(cpu.call(f"sample_{order}_slot_first", out, len(words), bound).trace)
            assert out.data == pack(model_sample(words, bound))
    return traces


def word_for(position, slot, bound):
    return -(-(position - slot << 32) // (bound - slot))


def test_a_worked_example():
    words = [0x80000000, 0xFFFFFFFF, 0xFFFFFFFF]
    assert model_sample(words, 10) == [5, 1, 9]
    check_sampler(words, 10)


@settings(max_examples=100)
@given(count=st.integers(1, 50), room=st.sampled_from([0, 3, 40, 81_000]), rng=rngs)
def test_crowded_draws(count, room, rng):
    check_sampler([rng.getrandbits(32) for _ in range(count)], count + room)


def test_every_pair_of_slots_is_compared():
    count, bound = 24, 81_946
    for late in range(count):
        for early in range(late):
            positions = [1000 + (early if i == late else i) for i in range(count)]
            check_sampler([word_for(p, i, bound) for i, p in enumerate(positions)], bound)


def test_the_largest_draw_has_one_trace():
    count, bound, rng = 264, 81_946, random.Random(0)
    apart_in_bit_16 = [1000 + i // 2 + (i % 2 << 16) for i in range(count)]
    draws = [
        [0] * count,
        [0xFFFFFFFF] * count,
        [rng.getrandbits(32) for _ in range(count)],
        [word_for(p, i, bound) for i, p in enumerate(apart_in_bit_16)],
    ]
    assert len({tuple(check_sampler(words, bound)) for words in draws}) == 1

"""Dense products, self-reciprocal elements and the quotient against a naive model, in buffers of
exactly the documented sizes. Kernels and their twins both meet the model, and so each other."""

import random

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from cbm4.building.implementations import find_implementation
from cbm4.emulator.core import Buffer
from support.cores import ON_CORE
from support.dense_rings import (
    IMPLEMENTATIONS,
    DenseRing,
    dense_core,
    polynomial_product,
    value,
)
from support.sparse_rings import pack

CANCELLED = -3
SMALL = [DenseRing(r=r, d=45) for r in (2221, 2141, 2111, 4801)]
"""Modulo 2111 the order of 2 is odd, and the last word has 31 bits."""
LARGE = [
    DenseRing(r=9857, d=71),
    DenseRing(r=12323, d=71),
    *(pytest.param(DenseRing(r=r, d=d), marks=pytest.mark.slow)
      for r, d in ((24659, 103), (32771, 137), (40973, 137))),
]  # fmt: skip
each_impl = pytest.mark.parametrize("impl", IMPLEMENTATIONS)
each_toom = pytest.mark.parametrize(
    "impl", [impl for impl in IMPLEMENTATIONS if not find_implementation(impl).spends_memory]
)
each_addressing = pytest.mark.parametrize("impl", ON_CORE)
rngs = st.randoms(use_true_random=True)


def factors(bits):
    """All ones fill every column of the integer products, and so do most long runs of ones."""
    ones, places = (1 << bits) - 1, st.integers(0, bits - 1)
    return st.one_of(
        rngs.map(lambda rng: rng.getrandbits(bits)),
        st.sets(places, max_size=4).map(lambda gaps: ones - sum(1 << bit for bit in gaps)),
        places.map(lambda bit: 1 << bit),
    )


def check_polynomials(impl, n, a, b):
    area = Buffer.blank(4 * SMALL[0].macros.call("POLY_AREA_WORDS", n))
    encoded = (factor.to_bytes(4 * n, "little") for factor in (a, b))
    dense_core(SMALL[0], impl).call("poly_product", area, *encoded, n)
    assert int.from_bytes(area.data[: 8 * n], "little") == polynomial_product(a, b)


@each_toom
def test_every_way_to_split_a_polynomial(impl):
    rng = random.Random(0)
    for n in [*range(3, 72), *range(247, 258), 1001]:
        check_polynomials(impl, n, rng.getrandbits(32 * n), rng.getrandbits(32 * n))
        check_polynomials(impl, n, (1 << 32 * n) - 1, (1 << 32 * n) - 1)


@each_toom
def test_karatsuba_stays_within_its_scratch(impl):
    sizes = SMALL[0].macros
    for n in range(3, sizes["KARATSUBA_MOST_WORDS"] + 1):
        ones, out = b"\xff" * 4 * n, Buffer.blank(8 * n)
        scratch = Buffer.blank(4 * (2 * n + sizes["KARATSUBA_SPARE_WORDS"]))
        dense_core(SMALL[0], impl).call("karatsuba", out, ones, ones, n, scratch)
        assert value(out) == polynomial_product((1 << 32 * n) - 1, (1 << 32 * n) - 1)


@each_toom
@settings(max_examples=200)
@given(n=st.integers(3, 7), data=st.data())
def test_no_column_of_a_leaf_overflows(impl, n, data):
    check_polynomials(impl, n, data.draw(factors(32 * n)), data.draw(factors(32 * n)))


@each_impl
@pytest.mark.parametrize("ring", SMALL + LARGE, ids=str)
@settings(max_examples=5, phases=[Phase.generate])
@given(data=st.data())
def test_products(ring, impl, data):
    a, b = data.draw(factors(ring.r)), data.draw(factors(ring.r))
    out, scratch = Buffer(ring.encode(a)), ring.blank("RING_MULTIPLY_SCRATCH_WORDS", impl)
    dense_core(ring, impl).call("ring_multiply", out, out, ring.encode(b), scratch)
    assert value(out) == ring.multiply(a, b)


@pytest.mark.parametrize("impl", ["m4f", "portable"])
@pytest.mark.parametrize("ring", SMALL, ids=str)
def test_gather(ring, impl):
    a = random.Random(1).getrandbits(ring.r)
    for step, words in ((1, 1), (2, 3), (1234, 40), (ring.r - 1, 70)):
        out, stride = Buffer.blank(4 * words), round((step << 32) / ring.r)
        dense_core(ring, impl).call("gather_bits", out, ring.encode(a), stride, words)
        assert value(out) == sum((a >> i * step % ring.r & 1) << i for i in range(32 * words))


@each_impl
@pytest.mark.parametrize("ring", SMALL, ids=str)
@settings(max_examples=10, phases=[Phase.generate])
@given(k=st.integers(1, 5000), data=st.data())
def test_self_reciprocal_elements(ring, impl, k, data):
    call, bits = dense_core(ring, impl).call, ring.macros["SELF_RECIPROCAL_BITS"]

    def held(element):
        return Buffer(
            ring.encode(element % (1 << bits))[: 4 * ring.macros["SELF_RECIPROCAL_WORDS"]]
        )

    def result(function, element, *arguments):
        out = held(element)
        call(
            f"self_reciprocal_{function}",
            out,
            *arguments,
            ring.blank("SELF_RECIPROCAL_AREA_WORDS", impl),
        )
        return out

    halves = data.draw(factors(bits)), data.draw(factors(bits))
    a, b = (half | ring.substitute(half, -1) for half in halves)
    whole = Buffer(held(a).data.ljust(ring.element_bytes, b"\xff"))
    call("self_reciprocal_to_element", whole)
    assert value(whole) == a
    assert result("multiply", a, held(b)) == held(ring.multiply(a, b))
    assert result("square", a) == held(ring.multiply(a, a))
    stride = round(pow(2, -k, ring.r) * 2**32 / ring.r)
    assert result("permute", a, stride) == held(ring.substitute(a, pow(2, k, ring.r)))


def quotient(ring, impl, numerator, denominator, reports=1000, trace=False):
    out, scratch = ring.blank("RING_WORDS"), ring.blank("RING_QUOTIENT_SCRATCH_WORDS", impl)
    left = Buffer(pack([reports]))
    run = dense_core(ring, impl, trace).call(
        "quotient_until", out, pack(numerator), pack(denominator), scratch, left
    )
    if run.status == 0:
        assert ring.product(value(out), denominator) == ring.product(1, numerator)
        assert value(out) >> ring.r == 0
    return run, reports - value(left)


def supports(ring):
    rng, spacing = random.Random(ring.r), ring.r // ring.d
    yield rng.sample(range(ring.r), ring.d)
    yield range(ring.d)
    yield range(ring.r - ring.d, ring.r)
    yield range(0, ring.d * spacing, spacing)


@each_addressing
@pytest.mark.parametrize("ring", SMALL + LARGE, ids=str)
def test_quotients(ring, impl):
    lists = list(supports(ring))
    for turn in range(len(lists) if ring in SMALL else 1):
        run, reports = quotient(ring, impl, lists[turn - 1], lists[turn])
        assert run.status == 0
        assert reports > ring.r.bit_length() - 3


@each_addressing
def test_quotients_have_one_trace(impl):
    ring = SMALL[-1]
    first, second, *_ = supports(ring)
    runs = [
        quotient(ring, impl, *pair, trace=True)[0] for pair in ((first, second), (second, first))
    ]
    public = 2 if find_implementation(impl).secret_ram_addresses else 3
    assert runs[0].trace[:public] == runs[1].trace[:public]
    assert [(run.status, run.divides) for run in runs] == [(0, 0)] * 2


@each_impl
def test_products_have_one_trace(impl):
    ring, traces = SMALL[-1], set()
    for a in (0, (1 << ring.r) - 1, random.Random(0).getrandbits(ring.r)):
        out, scratch = ring.blank("RING_WORDS"), ring.blank("RING_MULTIPLY_SCRATCH_WORDS", impl)
        call = dense_core(ring, impl, trace=True).call
        traces.add(call("ring_multiply", out, ring.encode(a), ring.encode(a), scratch).trace)
    assert len(traces) == 1


def test_every_report_can_cancel():
    ring = SMALL[0]
    first, second, *_ = supports(ring)
    for reports in range(quotient(ring, "m4f-nocache", first, second)[1]):
        assert quotient(ring, "m4f-nocache", first, second, reports)[0].status == CANCELLED

"""Each part of the decoder against its portable twin and against plain arithmetic."""

import random
from functools import reduce
from operator import xor

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cbm4.emulator.core import Buffer
from support.cores import core, run_twins
from support.mceliece_model import halfwords, model, words

SMALL, ODD, LARGE = "mceliece348864f", "mceliece6960119f", "mceliece8192128f"
ALL_ONES = 0xFFFF_FFFF
both_fields = pytest.mark.parametrize("name", [SMALL, ODD])
generators = st.integers(0, 1 << 32).map(random.Random)
few = settings(max_examples=2)


@both_fields
@given(a=st.integers(0, 8191), b=st.integers(0, 8191))
@example(a=8191, b=8191)
def test_scalar_product_and_inverse(name, a, b):
    field = model(name)
    a, b = a % field.q, b % field.q
    assert run_twins(name, "gf_mul", a, b, returns=True).status == field.mul(a, b)
    assert run_twins(name, "gf_inverse", a, returns=True).status == field.inverse(a)


@both_fields
@pytest.mark.slow
def test_every_scalar_inverse(name):
    field = model(name)
    for a in range(field.q):
        assert core(name).call("gf_inverse", a).status == field.inverse(a)


@both_fields
@given(generator=generators, place=st.sampled_from(["apart", "a", "b"]))
def test_bitsliced_product(name, generator, place):
    field = model(name)
    a, b = field.elements(generator, 32), field.elements(generator, 32)
    buffers = {"a": Buffer(field.sliced(a)), "b": Buffer(field.sliced(b))}
    out = buffers.get(place, Buffer.blank(4 * field.m))
    run_twins(name, "gf32_mul", out, buffers["a"], buffers["b"])
    assert out.data == field.sliced(list(map(field.mul, a, b)))


@both_fields
@given(generator=generators)
def test_bitsliced_square_and_inverse_in_place(name, generator):
    field = model(name)
    a = [0, 1, *field.elements(generator, 30)]
    vector = Buffer(field.sliced(a))
    run_twins(name, "gf32_square", vector, vector)
    assert vector.data == field.sliced([field.mul(x, x) for x in a])
    run_twins(name, "gf32_inverse", vector, vector)
    assert vector.data == field.sliced([field.inverse(field.mul(x, x)) for x in a])


@both_fields
@pytest.mark.parametrize("count", [1, 2, 5])
def test_batch_inversion(name, count):
    field = model(name)
    a = [x or 1 for x in field.elements(random.Random(count), 32 * count)]
    out = Buffer.blank(4 * field.m * count)
    run_twins(name, "gf32_invert_all", out, field.sliced(a), count)
    assert out.data == field.sliced(list(map(field.inverse, a)))


@given(rows=st.lists(st.integers(0, ALL_ONES), min_size=32, max_size=32), in_place=st.booleans())
def test_transpose(rows, in_place):
    source = Buffer(words(rows))
    out = source if in_place else Buffer.blank(128)
    run_twins(SMALL, "transpose32", out, source)
    assert out.data == words(sum((r >> i & 1) << j for j, r in enumerate(rows)) for i in range(32))


@both_fields
@pytest.mark.parametrize("kernel", ["butterflies", "butterflies_transposed"])
@pytest.mark.parametrize("half", [1, 4, 64])
def test_butterflies(name, kernel, half):
    field, generator = model(name), random.Random(half)
    before = generator.randbytes(field.q * field.m // 8)
    values, offsets = Buffer(before), field.elements(generator, field.q // 64 // half)
    run_twins(name, kernel, values, half, generator.randbytes(4 * field.m), halfwords(offsets))
    assert values.data != before


@both_fields
def test_spread(name):
    field, generator = model(name), random.Random(3)
    constants, slopes = (generator.randbytes(4 * field.m * count) for count in (1, 7))
    values = Buffer.blank(field.q * field.m // 8)
    run_twins(name, "spread", values, constants, slopes)
    assert values.data[0] & 1 == constants[0] & 1


@pytest.mark.parametrize("name", [SMALL, ODD, LARGE])
def test_fft_evaluates_at_every_point(name):
    field = model(name)
    coefficients = field.elements(random.Random(1), field.t)
    values = Buffer.blank(field.q * field.m // 8)
    core(name).call("fft_evaluate", values, halfwords(coefficients), Buffer.blank(1024))
    monic = [*coefficients, 1]
    assert values.data == field.sliced([field.evaluate(monic, x) for x in field.points])


@both_fields
def test_transposed_fft_gives_the_power_sums(name):
    field = model(name)
    terms = field.elements(random.Random(2), field.q)
    sums = Buffer.blank(4 * field.t)
    core(name).call("fft_power_sums", sums, Buffer(field.sliced(terms)), Buffer.blank(1024))
    wanted = []
    for _ in range(2 * field.t):
        wanted.append(reduce(xor, terms))
        terms = list(map(field.mul, terms, field.points))
    assert sums.data == halfwords(wanted)


@both_fields
@given(generator=generators, grows=st.sampled_from([0, ALL_ONES]))
def test_recurrence_step(name, generator, grows):
    field = model(name)
    pairs = Buffer(generator.randbytes(8 * field.m * (-(-field.t // 16) + 1)))
    run_twins(name, "recurrence_step", pairs, generator.randrange(field.q), grows)


def shortest_recurrence(field, sequence):
    """Massey's algorithm as the textbooks have it: the length and the polynomial."""
    current, earlier, length, scale = [1] + [0] * len(sequence), [1] + [0] * len(sequence), 0, 1
    for step in range(len(sequence)):
        earlier = [0, *earlier[:-1]]
        discrepancy = reduce(xor, map(field.mul, current, sequence[step::-1]))
        factor = field.mul(discrepancy, field.inverse(scale))
        updated = [c ^ field.mul(factor, e) for c, e in zip(current, earlier, strict=True)]
        if discrepancy and 2 * length <= step:
            earlier, length, scale = current, step + 1 - length, discrepancy
        current = updated
    return length, current


@both_fields
@given(generator=generators, zeros=st.floats(0, 1), excess=st.sampled_from([0, 0, 0, -1, 1, -9]))
@example(generator=random.Random(0), zeros=1, excess=0)
def test_berlekamp_massey(name, generator, zeros, excess):
    """Leading zeros and sparse taps give the long jumps that ciphertexts almost never do."""
    field = model(name)
    order = field.t + excess
    taps = [tap * (generator.random() > zeros) for tap in field.elements(generator, order)]
    start = int(zeros * (order - 1))
    sequence = [0] * start + [x or 1 for x in field.elements(generator, order - start)]
    while len(sequence) < 2 * field.t:
        sequence.append(reduce(xor, map(field.mul, taps, reversed(sequence))))
    length, polynomial = shortest_recurrence(field, sequence)
    locator = Buffer.blank(2 * field.t + 2)
    run = core(name).call("berlekamp_massey", locator, halfwords(sequence), Buffer.blank(4096))
    assert run.status == -(length == field.t)
    assert length != field.t or locator.data == halfwords(polynomial[field.t :: -1])

    cpu, tables = core(name, "m4f-nocache"), Buffer.blank(4 * field.q + 4)
    again = Buffer.blank(2 * field.t + 2)
    cpu.call("log_tables_init", tables)
    by_logs = cpu.call("log_recurrence", tables, again, halfwords(sequence), Buffer.blank(4096))
    assert by_logs.status == run.status
    assert length != field.t or again.data == locator.data


def radix16(element):
    return sum((element >> b & 1) << (4 * (b % 8) + b // 8) for b in range(13))


@both_fields
@given(generator=generators, count=st.integers(1, 40), full=st.booleans(), grows=st.booleans())
def test_radix16_kernels(name, generator, count, full, grows):
    """All-ones elements give the largest digits."""
    field = model(name)
    a, b = ([field.q - 1] * count if full else field.elements(generator, count) for _ in "ab")
    current, earlier = Buffer(words(map(radix16, a))), Buffer(words(map(radix16, b)))
    dot = run_twins(name, "radix16_dot", current, earlier, count, returns=True)
    assert dot.status == radix16(reduce(xor, map(field.mul, a, b)))
    run_twins(name, "radix16_update", current, earlier, count, radix16(a[0]), -grows)
    wanted = [x ^ field.mul(a[0], y) for x, y in zip(a, b, strict=True)]
    assert current.data == words(map(radix16, wanted))
    assert earlier.data == words(map(radix16, a if grows else b))


def network(field, entries, control, layers):
    """The network as the specification defines it."""
    entries, control = list(entries), int.from_bytes(control, "little")
    for layer in layers:
        stride = 1 << min(layer, 2 * field.m - 2 - layer)
        bits = control >> layer * field.q // 2 & (1 << field.q // 2) - 1
        for i, x in enumerate(x for x in range(field.q) if not x & stride):
            if bits >> i & 1:
                entries[x], entries[x + stride] = entries[x + stride], entries[x]
    return entries


def packed(entries):
    return sum(bit << i for i, bit in enumerate(entries)).to_bytes(len(entries) // 8, "little")


@both_fields
@pytest.mark.parametrize("kernel", ["benes_enter", "benes_leave", "benes_widen", "benes_narrow"])
def test_benes_layers(name, kernel):
    generator, q = random.Random(kernel), model(name).q
    for count in (1, 2, q // 128):
        given = generator.randbytes(q // 8)
        bits, control = Buffer(given), Buffer(generator.randbytes(6 * q // 16), count % 3)
        run_twins(name, kernel, bits, control, q // 16, count)
        assert bits.data != given


@both_fields
@few
@given(generator=generators, offset=st.integers(0, 3))
def test_benes_network(name, generator, offset):
    field = model(name)
    layers = range(2 * field.m - 1)
    control = Buffer(generator.randbytes(len(layers) * field.q // 16), offset)
    entries = [generator.getrandbits(1) for _ in range(field.q)]
    bits = Buffer(packed(entries))
    run_twins(name, "benes_to_support", bits, control)
    wanted = network(field, entries, control.data, layers)
    assert bits.data[: field.n // 8] == packed(wanted[: field.n])

    entries[field.m * field.t :] = [0] * (field.q - field.m * field.t)
    bits = Buffer(packed(entries))
    run_twins(name, "benes_from_support", bits, control)
    assert bits.data == packed(network(field, entries, control.data, layers[::-1]))

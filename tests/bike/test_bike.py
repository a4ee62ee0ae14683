"""What the known answers leave open: every threshold, and padding that meets the last positions."""

import hashlib
import itertools
import random
import struct

import pytest

from cbm4.catalog import find_set
from cbm4.study.decoders import Code
from cbm4.study.simulation import simulate
from support import kems
from support import mdpc_model as model
from support.host import host_kem, memory

SETS = ("bikel1", "bikel3", "bikel5")


@pytest.mark.parametrize("name", SETS)
def test_the_threshold_needs_no_division(name):
    macros, threshold = find_set(name).macros, host_kem(name).function("flip_threshold")
    a, b, least = macros["BIKE_THRESHOLD_A"], macros["BIKE_THRESHOLD_B"], macros["MDPC_D"] // 2 + 1
    decoder = memory(bytes(macros["FLIP_DECODER_BYTES"]))
    for weight in range(macros["MDPC_R"] + 1):
        assert threshold(decoder) == max((a + b * weight) // 10**8, least)
        decoder[weight // 8] = (2 << weight % 8) - 1


def error_of(message, code):
    return model.sample(hashlib.shake_256(message).digest(4 * code.t), 2 * code.r)


@pytest.mark.parametrize(
    ("name", "impl"),
    [(name, "host") for name in SETS] + kems.kernel_builds(where=lambda kem: kem.family == "bike"),
)
def test_padding_of_a_public_key_loses_the_terms_that_liboqs_loses(name, impl):
    device = host_kem(name) if impl == "host" else kems.core_kem(name, impl)
    code = Code.of(device.kem)
    r, padding_bits = code.r, -code.r % 8
    pk = random.Random(1).randbytes(device.kem.pk_bytes - 1) + b"\xff"
    for distance in range(1, padding_bits + 1):
        messages = (i.to_bytes(32, "little") for i in itertools.count())
        message = next(m for m in messages if 2 * r - distance in error_of(m, code))
        error = model.vector(error_of(message, code))
        c0 = error % (1 << r) ^ model.times(model.unpack(pk), model.ones(error >> r), r)
        status, ct, _ = device.enc(pk, lambda _, m=message: m + bytes(32))
        assert (status, ct[:-32]) == (0, model.pack(c0, r))


def simulated_word(code, seed, trial):
    """The key and the error that `cbm4 simulate` draws."""

    def splitmix(state):
        while True:
            z = state = (state + 0x9E3779B97F4A7C15) % 2**64
            z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
            z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
            yield z ^ z >> 31

    stream = splitmix(next(splitmix(next(splitmix(next(splitmix(seed)) ^ code.t)) ^ trial)))

    def distinct(count, bound):
        found = {}
        while len(found) < count:
            found[(next(stream) >> 24) * bound >> 40] = None
        return list(found)

    return distinct(code.d, code.r), distinct(code.d, code.r), distinct(code.t, 2 * code.r)


def test_the_simulation_fails_where_the_decoder_does():
    kem, decode = find_set("bikel1"), host_kem("bikel1").function("black_gray_decode")
    code, half = Code(12323, 71, 161), kem.macros["MDPC_ELEMENT_BYTES"]
    r, outcomes = code.r, []
    for trial in range(40):
        h0, h1, positions = simulated_word(code, 0, trial)
        lists, pk = struct.pack(f"<{2 * code.d}I", *h0, *h1), memory(half)
        scratch = memory(kem.macros["KEM_DEC_WORKSPACE_BYTES"])
        host_kem("bikel1").function("ring_quotient")(pk, lists[4 * code.d :], lists, scratch, None)
        error = model.vector(positions)
        e0, e1 = error % (1 << r), error >> r
        c0 = e0 ^ model.times(model.unpack(pk.raw), model.ones(e1), r)
        estimate = memory(2 * half)
        assert decode(estimate, model.pack(c0, r), lists, scratch, None) == 0
        outcomes.append(model.unpack(estimate.raw) != e0 | e1 << 8 * half)
    assert 5 < sum(outcomes) < 35
    for trials in range(2, 41):
        assert simulate([code], ["bike"], trials)[0].failures == sum(outcomes[:trials])

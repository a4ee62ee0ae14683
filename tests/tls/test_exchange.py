"""Each side of the exchange, in portable C, against the model of the other."""

import ctypes
import random

import pytest

from support.host import env, memory, sink
from tls import model
from tls.model import PINNED, SIGNED, flipped
from tls.native import SECRET, native, seeded

NONCE = bytes(range(100, 132))
TLS = b"the first bytes of TLS"
EPHEMERAL_SETS = ["qcmdpc80", pytest.param("bikel1", marks=pytest.mark.slow)]


@pytest.fixture(params=["mceliece348864f", "hqc-1"])
def side(request):
    return native(request.param)


def offer_of(side, signature=b""):
    return (
        model.header(side.name, SIGNED if signature else PINNED) + NONCE + side.keys[0] + signature
    )


def check_answer(side, result):
    assert (result.status, result.unread) == (model.OK, TLS)
    assert len(result.written) == 32 + side.kem.ct_bytes
    ss = side.dec(result.written[32:])
    assert result.psk == model.psk(side.name, side.keys[0], ss, NONCE, result.written, SECRET)


def check_offer(side, run, signature=b""):
    ct, ss = side.enc()
    result = run(NONCE + ct + TLS)
    header = model.header(side.name, SIGNED if signature else PINNED)
    nonce = result.written[len(header) :][:32]
    assert (result.status, result.unread) == (model.OK, TLS)
    assert result.written == header + nonce + side.keys[0] + signature
    assert result.psk == model.psk(side.name, side.keys[0], ss, nonce, NONCE + ct, SECRET)


def check_signed(side, signer):
    signature = signer.sign(side.pin)
    check_offer(side, lambda reply: side.offer(reply, signature), signature)
    check_answer(side, side.answer(offer_of(side, signature) + TLS, SIGNED, signer.public_key))


def test_pinned_key(side):
    pin = memory(32)
    side.function("exchange_key_hash")(pin, side.keys[0])
    assert pin.raw == side.pin
    check_offer(side, side.offer)
    check_answer(side, side.answer(offer_of(side) + TLS))


def test_signed_key(side, signer):
    check_signed(side, signer)


@pytest.mark.parametrize("name", EPHEMERAL_SETS)
def test_ephemeral_families_take_a_signature(name, signer):
    check_signed(native(name), signer)


@pytest.mark.parametrize("name", EPHEMERAL_SETS)
def test_ephemeral_families_cannot_be_pinned(name):
    side = native(name)
    for result in (side.offer(b""), side.answer(offer_of(side))):
        assert (result.status, result.written) == (model.EPHEMERAL, b"")


def test_compact_key_gives_the_same_offer():
    side, compact = native("mceliece348864f"), bytearray()
    scratch, workspace = memory(side.kem.macros["MCE_SCRATCH_BYTES"]), memory(side.size("compact"))
    make_storage = side.function("ram_storage")
    make_storage.restype = type(
        "Storage", (ctypes.Structure,), {"_fields_": [("words", ctypes.c_size_t * 6)]}
    )
    storage, taker = ctypes.byref(make_storage(scratch)), ctypes.byref(sink(compact))
    assert (
        side.function("expand_secret_key")(None, taker, side.keys[1], storage, workspace, None) == 0
    )

    pin, key = memory(32), bytes(compact)
    assert side.function("exchange_compact_key_hash")(pin, key, workspace, None) == model.OK
    assert pin.raw == side.pin
    check_offer(side, lambda reply: side.run("offer_compact", "compact", (key, None), reply))
    refused = side.run("offer_compact", "compact", (flipped(key, 0), None), b"")
    assert (refused.status, refused.written) == (model.KEY, b"")


def test_no_reply_to_a_changed_offer(side):
    offer, key_start = offer_of(side), len(model.header(side.name, PINNED)) + 32
    expected = dict.fromkeys(range(5), model.VERSION)
    expected |= dict.fromkeys(range(5, 6 + len(side.name)), model.SET)
    expected |= {key_start - 33: model.TRUST}
    expected |= dict.fromkeys((key_start, len(offer) // 2, len(offer) - 1), model.PIN)
    for index, status in expected.items():
        result = side.answer(flipped(offer, index))
        assert (result.status, result.written) == (status, b""), index


def test_no_reply_without_a_valid_signature(side, signer):
    offer = offer_of(side, signer.sign(side.pin))
    for incoming, anchor, status in [
        (flipped(offer, 1000), signer.public_key, model.SIGNATURE),
        (flipped(offer, -1), signer.public_key, model.SIGNATURE),
        (offer, flipped(signer.public_key, 0), model.SIGNATURE),
        (offer[:-1], signer.public_key, model.SOURCE),
        (offer_of(side), signer.public_key, model.TRUST),
    ]:
        result = side.answer(incoming, SIGNED, anchor)
        assert (result.status, result.written) == (status, b"")


def test_a_set_with_the_same_key_is_still_another_set():
    side = native("mceliece348864f")
    for name in ("mceliece348864", "mceliece348864pcf", "hqc-1"):
        assert side.answer(model.header(name, PINNED) + NONCE + side.keys[0]).status == model.SET


def test_truncated_streams(side):
    offer, reply = offer_of(side), NONCE + side.enc()[0]
    for length in (*range(60), len(offer) // 2, len(offer) - 1):
        result = side.answer(offer[:length])
        assert (result.status, result.written) == (model.SOURCE, b"")
    for length in (0, 31, 32, len(reply) - 1):
        assert side.offer(reply[:length]).status == model.SOURCE


def test_changes_and_replays_give_other_keys(side):
    offer, reply = offer_of(side), NONCE + side.enc()[0]
    results = [
        side.offer(reply),
        side.offer(reply, using=seeded(2)),
        side.offer(flipped(reply, 0)),
        side.offer(flipped(reply, 40)),
        side.offer(reply, secret=flipped(SECRET, 31)),
        side.answer(offer),
        side.answer(offer, using=seeded(2)),
        side.answer(flipped(offer, 30)),
        side.answer(offer, secret=flipped(SECRET, 0)),
    ]
    assert {result.status for result in results} == {model.OK}
    assert len({result.psk for result in results}) == len(results)


def test_failing_callbacks(side):
    cancelling = env(random.Random(0).randbytes, lambda _: True)
    for run, incoming in ((side.offer, NONCE + side.enc()[0]), (side.answer, offer_of(side))):
        without_randomness = run(incoming, using=env())
        assert (without_randomness.status, without_randomness.written) == (model.RANDOM, b"")
        assert run(incoming, using=cancelling).status == model.CANCELLED
        for room in (0, 100):
            assert run(incoming, room=room).status == model.SINK


def test_unknown_trust_is_refused(side):
    offer = model.header(side.name, 3) + NONCE + side.keys[0]
    assert side.answer(offer, trust=3).status == model.TRUST


def test_each_error_has_its_own_words():
    text = native("hqc-1").function("exchange_error_text")
    text.restype = ctypes.c_char_p
    statuses = [0, -1, -2, -3, -6, -7, *range(-38, -31), 99]
    assert len({text(status) for status in statuses}) == len(statuses)

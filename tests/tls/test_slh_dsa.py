"""Our verification against OpenSSL's signatures."""

import random

import pytest

from support.host import env
from tls import model
from tls.model import flipped
from tls.native import native

MESSAGE = b"a message"


def verify(*arguments, **options):
    return native("hqc-1").verify(*arguments, **options)


@pytest.mark.parametrize(
    ("message_bytes", "context_bytes"),
    [(1, 0), (300, 255), *(pytest.param(n, n % 7, marks=pytest.mark.slow) for n in range(78, 90))],
)
def test_accepts_what_openssl_signs(signer, message_bytes, context_bytes):
    draw = random.Random(message_bytes).randbytes
    message, context = draw(message_bytes), draw(context_bytes)
    assert verify(signer.public_key, message, context, signer.sign(message, context)) == model.OK


def test_every_node_of_a_signature_counts(signer):
    signature = signer.sign(MESSAGE)
    assert verify(signer.public_key, MESSAGE, model.CONTEXT, signature) == model.OK
    for node in range(model.SIGNATURE_BYTES // 16):
        changed = flipped(signature, 16 * node + node % 16, 1 << node % 8)
        assert verify(signer.public_key, MESSAGE, model.CONTEXT, changed) == model.SIGNATURE


def test_refuses_another_key_message_or_context(signer):
    key, context, signature = signer.public_key, model.CONTEXT, signer.sign(MESSAGE)
    cases = [(flipped(key, index), MESSAGE, context) for index in range(32)]
    cases += [(key, flipped(MESSAGE, 0), context), (key, b"", context), (key, MESSAGE, b"")]
    cases += [(key, context[-1:] + MESSAGE, context[:-1])]
    assert {verify(*case, signature) for case in cases} == {model.SIGNATURE}


def test_other_failures_are_told_apart():
    key, signature = bytes(32), bytes(model.SIGNATURE_BYTES)
    assert verify(key, MESSAGE, b"", signature) == model.SIGNATURE
    for length in (0, 16, 40, 2930, model.SIGNATURE_BYTES - 1):
        assert verify(key, MESSAGE, b"", signature[:length]) == model.SOURCE
    assert verify(key, MESSAGE, bytes(256), signature) == model.LENGTH
    assert verify(key, MESSAGE, b"", signature, env(progress=lambda _: True)) == model.CANCELLED

"""The fixed-time key sampler against the plain rejection loop, and its budgets."""

import random
import struct
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cbm4.emulator.core import Buffer
from support.cores import core
from support.hqc_model import SETS, model

each_set = pytest.mark.parametrize("name", SETS)
CLAIMED_BITS = {1: 128, 3: 192, 5: 256}


def stream_with(code, y_skips, x_skips, where, rng):
    """Candidates with that many skips in each vector. x shares half of its positions with y."""
    pool = rng.sample(range(1, code.n - 1), 2 * code.w - code.w // 2 - 2)
    pool.insert(rng.randrange(len(pool)), 0)
    pool.insert(rng.randrange(len(pool)), code.n - 1)
    multiples = range(0, code.threshold, code.n)

    def lifted(position):
        return position + rng.choice([0, multiples[-1], rng.choice(multiples)])

    candidates = []
    for positions, skips in ((pool[: code.w], y_skips), (pool[-code.w :], x_skips)):
        choices = {"first": [0], "last": [code.w - 1], "anywhere": range(code.w)}[where]
        before = rng.choices(choices, k=skips)
        for i, position in enumerate(positions):
            for _ in range(before.count(i)):
                too_large = [code.threshold, rng.randrange(code.threshold, 1 << 24), 0xFFFFFF]
                repeated = i > 0 and rng.random() < 0.6
                candidates.append(
                    lifted(rng.choice(positions[:i])) if repeated else rng.choice(too_large)
                )
            candidates.append(lifted(position))
    return b"".join(c.to_bytes(3, "little") for c in candidates) + rng.randbytes(3 * code.key_skips)


def check(name, impl, stream):
    """Runs both calls against the model. Gives their verdicts and their traces."""
    code, cpu = model(name), core(name, impl, trace=True)
    y_stream = stream[: 3 * (code.w + code.y_skips)]
    key_stream = stream[: 3 * (2 * code.w + code.key_skips)]
    y, _ = code.sample_key_vector(y_stream)
    x, _ = code.sample_key_vector(code.sample_key_vector(key_stream)[1])
    runs = []
    for function, data, wanted in (
        ("sample_y", y_stream, [y]),
        ("sample_y_and_x", key_stream, [y, x]),
    ):
        outputs = [Buffer.blank(4 * code.w) for _ in wanted]
        scratch = Buffer.blank(4 * (3 * code.w + 2 * code.key_skips))
        runs.append(cpu.call(function, *outputs, data, scratch))
        found = [list(struct.unpack(f"<{code.w}I", out.data)) for out in outputs]
        assert runs[-1].status == (-1 if all(wanted) else 0)
        assert found == wanted or not all(wanted)
        assert max(map(max, found)) < code.n
    return tuple(bool(run.status) for run in runs), tuple(run.trace for run in runs)


@pytest.mark.parametrize("impl", ["m4f", "portable"])
@each_set
@settings(max_examples=25)
@given(rng=st.randoms(use_true_random=True), skips=st.tuples(*[st.integers(0, 50)] * 2))
def test_any_pattern_of_skips(name, impl, rng, skips):
    check(name, impl, stream_with(model(name), *skips, "anywhere", rng))


@each_set
def test_the_edges_of_the_budgets_have_one_trace(name):
    code, rng = model(name), random.Random(0)
    in_y, in_all = code.y_skips, code.key_skips
    verdicts = {
        (0, 0): (True, True),
        (in_y, in_all - in_y): (True, True),
        (0, in_all): (True, True),
        (in_y, in_all - in_y + 1): (True, False),
        (0, in_all + 1): (True, False),
        (in_y + 1, 0): (False, False),
    }
    cases = [
        (stream_with(code, *skips, where, rng), verdict)
        for skips, verdict in verdicts.items()
        for where in ("first", "last", "anywhere")
    ]
    cases += [(byte * 12 * code.w, (False, False)) for byte in (b"\0", b"\xff")]
    results = [check(name, "m4f", stream) for stream, _ in cases]
    assert [verdict for verdict, _ in results] == [verdict for _, verdict in cases]
    assert len({traces for _, traces in results}) == 1


def skip_distribution(code):
    """Exactly, the probability of each number of skips in one vector, up to the budget."""
    weights = [Fraction(1)] + [Fraction(0)] * code.key_skips
    for kept in range(code.w):
        accept = Fraction(code.threshold // code.n * (code.n - kept), 1 << 24)
        waiting = Fraction(0)
        for skips, weight in enumerate(weights):
            waiting = waiting * (1 - accept) + weight
            weights[skips] = waiting * accept
    return weights


@each_set
def test_the_budgets_are_the_least_that_meet_the_claimed_level(name):
    code = model(name)
    weights = skip_distribution(code)

    def failure(in_y, in_all):
        return 1 - sum(weights[y] * sum(weights[: in_all - y + 1]) for y in range(in_y + 1))

    limit = Fraction(1, 1 << CLAIMED_BITS[code.kem.macros["KEM_CLAIMED_LEVEL"]])
    assert failure(code.y_skips, code.key_skips) <= limit
    assert 1 - sum(weights[: code.y_skips]) > limit
    assert failure(code.y_skips, code.key_skips - 1) > limit

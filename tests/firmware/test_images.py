"""What the five image kinds print, and that they notice failures. A toy family keeps this quick."""

import re
from pathlib import Path

import pytest

from cbm4 import firmware
from cbm4.emulator.discovery import RngFault
from cbm4.errors import InputError
from support.images import PASSED_TEST, body, figures, finish, start
from support.toy import TOY

OPERATIONS = ("keypair", "encaps", "decaps")
WORKSPACE = 80 << 10


def toy_image(kind, *defines, **options):
    options = firmware.Options(defines=defines, **options)
    return firmware.build_image(TOY, "m4f", kind, options)


def run(kind, *defines, **options):
    return finish(start(toy_image(kind, *defines, **options)))


def pattern(*quantities):
    return "".join(rf"{name} {quantity}:\n\d+\n" for name in OPERATIONS for quantity in quantities)


def test_format_of_test():
    board = start(toy_image("test"))
    assert body(finish(board)) == PASSED_TEST
    assert board.flash_operations == 0


def test_format_of_speed():
    output = run("speed", iterations=3)
    assert re.fullmatch(rf"({pattern('cycles')}OK KEYS\n\n\+\n){{3}}", body(output))


def test_format_of_hashing():
    output = run("hashing")
    assert re.fullmatch(rf"{pattern('cycles', 'hash cycles')}OK KEYS\n\n\+\n", body(output))
    found = figures(output)
    assert found["keypair hash cycles"] == 0
    assert 0.9 * found["decaps cycles"] < found["decaps hash cycles"] < found["decaps cycles"]


def test_format_of_stack():
    output = run("stack", "TOY_FRAME_BYTES=5000")
    assert re.fullmatch(rf"{pattern('stack usage', 'workspace')}OK KEYS\n\n", body(output))
    found = figures(output)
    assert {found[f"{name} workspace"] for name in OPERATIONS} == {WORKSPACE}
    assert 256 <= found["encaps stack usage"] - WORKSPACE < 600
    assert 5000 <= found["decaps stack usage"] - WORKSPACE < 5600


def test_format_of_testvectors():
    lines = body(run("testvectors")).splitlines()
    assert [len(line) // 2 for line in lines] == [17 << 10, 17 << 10, 15 << 10, 64, 64] * 2
    assert all(re.fullmatch("[0-9a-f]+", line) for line in lines)
    assert lines[0].startswith("934d60b35624d740b30a7f227af2ae7c678e4e04e13c5f509eade2b79aea77e2")


@pytest.mark.parametrize(
    ("kind", "fault", "complaint"),
    [
        ("test", "TOY_MISMATCHES", "ERROR KEYS\n"),
        ("speed", "TOY_MISMATCHES", "ERROR KEYS\n"),
        ("stack", "TOY_MISMATCHES", "ERROR KEYS\n"),
        ("testvectors", "TOY_MISMATCHES", "\nERROR\n"),
        ("test", "TOY_OVERRUNS", "ERROR canary overwritten\n"),
        ("test", "TOY_IGNORES_KEY", "ERROR invalid sk_a\n"),
        ("stack", "TOY_FRAME_BYTES=40000", "ERROR stack overflow\n"),
    ],
)
def test_planted_fault_is_reported(kind, fault, complaint):
    assert complaint in body(run(kind, fault))


def test_failing_generator_ends_the_run():
    board = start(toy_image("speed"))
    board.fail_rng(RngFault.DEAD)
    assert body(finish(board)) == "ERROR the random source failed\n\n"


def test_watchdog_reset_ends_the_run():
    assert "ERROR the watchdog reset the board" in run("speed", watchdog_ms=10)


def test_clock_and_baud_rate_can_be_chosen():
    slow = start(toy_image("speed", baud=460_800), baud=460_800)
    fast = start(toy_image("speed", baud=460_800, clock=168), baud=460_800)
    for board in (slow, fast):
        assert "OK KEYS" in finish(board)
    assert slow.cycles / slow.seconds == pytest.approx(24e6, rel=0.1)
    assert fast.cycles / fast.seconds == pytest.approx(168e6, rel=0.1)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"platform": "uno"}, "no platform 'uno'"),
        ({"opt": "fast"}, "no optimisation 'fast'"),
        ({"clock": 100}, "no clock 100"),
        ({"iterations": 0}, "iterations"),
        ({"baud": 921_600}, "921600 baud"),
        ({"watchdog_ms": 60_000}, "watchdog"),
        ({"opencm3_dir": Path(__file__).parent}, "OPENCM3_DIR"),
    ],
)
def test_bad_option_is_named(options, complaint):
    with pytest.raises(InputError, match=complaint):
        toy_image("speed", **options)

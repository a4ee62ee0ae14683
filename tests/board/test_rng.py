"""The random number generator."""

import pytest

from cbm4.emulator.discovery import RngFault
from support.boards import board_with, words

DRDY, CLOCK_ERROR, SEED_ERROR = 0x01, 0x22, 0x44
SAMPLE = """start_rng(); for (int i = 0; i < 4; i++) {
    put(0); drain(); uint32_t flags = RNG_SR;
    put(flags); put(0); put(0); send(flags & 1 ? RNG_DR : 0); }"""


def sample(fault=RngFault.NONE, seed=1, start="clock_24(); start_uart(313);"):
    board = board_with(start + SAMPLE, seed=seed)
    board.fail_rng(fault, after=2)
    answers = words(board, 8)
    return [word >> 8 for word in answers[::2]], answers[1::2]


def test_words_follow_the_seed_or_else_the_operating_system():
    assert sample(seed=0) == sample(seed=0)
    drawn = [word for seed in (0, 1, None, None) for word in sample(seed=seed)[1]]
    assert len(set(drawn)) == 16


def test_it_needs_the_pll():
    assert sample(start="start_uart(417);")[0] == [CLOCK_ERROR] * 4


def test_a_word_takes_40_of_its_clocks():
    board = board_with(
        "clock_168(); start_uart(1094); start_rng(); start_cyccnt();"
        "for (int i = 0; i < 100; i++) { while (!(RNG_SR & 1)) {} (void)RNG_DR; } send(CYCCNT);"
    )
    assert 13_900 < words(board, 1)[0] < 16_500


@pytest.mark.parametrize(
    ("fault", "flags", "distinct"),
    [
        (RngFault.NONE, DRDY, 3),
        (RngFault.CLOCK, CLOCK_ERROR, 2),
        (RngFault.SEED, SEED_ERROR | DRDY, 2),
        (RngFault.STUCK, DRDY, 1),
        (RngFault.DEAD, 0, 2),
    ],
)
def test_injected_fault(fault, flags, distinct):
    found, drawn = sample(fault)
    assert found == [DRDY, DRDY, flags, flags]
    assert len(set(drawn[1:])) == distinct

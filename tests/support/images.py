"""Runs images on the virtual Discovery and reads their reports."""

import os
from pathlib import Path

import pytest

from cbm4.emulator.discovery import Discovery
from support.simulators import END_OF_RUN

OPENCM3_DIR = Path(os.environ["OPENCM3_DIR"]) if os.environ.get("OPENCM3_DIR") else None
needs_opencm3 = pytest.mark.skipif(not OPENCM3_DIR, reason="OPENCM3_DIR is not set")

each_back_end = pytest.mark.parametrize(
    "opencm3_dir",
    [
        pytest.param(None, id="registers"),
        pytest.param(OPENCM3_DIR, id="libopencm3", marks=needs_opencm3),
    ],
)

PASSED_TEST = (
    "DONE key pair generation!\nDONE encapsulation!\nDONE decapsulation!\nOK KEYS\n\n+\n" * 10
    + "OK invalid sk_a\n\n+\n" * 10
    + "OK invalid ciphertext\n\n+\n" * 10
)
"""The body of a `test` image's run."""


def start(image, board=None, **settings):
    """Flashes a new board, or the one given."""
    board = board or Discovery(**{"seed": 1, "exact_cycles": False, **settings})
    board.program(image.bin.read_bytes())
    return board


def finish(board, seconds=3600):
    """The serial output, up to the line `#`."""
    output = board.read_until(END_OF_RUN, seconds)
    assert output.endswith(END_OF_RUN), f"the run did not end: {output[-500:]!r}"
    return output.decode("ascii")


def body(output):
    """What pqm4's host takes from a run."""
    opening, _, rest = output.partition("\n")
    assert opening == "=" * 26
    text, _, after = rest.partition("#")
    assert after == "\n"
    return text


def figures(output):
    """The value of each label, which must stand once."""
    lines = body(output).splitlines()
    found = [(line[:-1], int(lines[i + 1])) for i, line in enumerate(lines) if line.endswith(":")]
    assert len(dict(found)) == len(found)
    return dict(found)

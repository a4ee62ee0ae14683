"""The libopencm3 example, copied out of the checkout as a user would."""

import os
import shutil
import subprocess
import sys

import pytest

from cbm4.emulator.discovery import Discovery
from cbm4.emulator.faults import RngFault
from cbm4.firmware import Image
from cbm4.paths import PACKAGE, SOURCES
from support.images import OPENCM3_DIR, body, finish, needs_opencm3, start

pytestmark = needs_opencm3


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    copy = shutil.copytree(SOURCES / "examples/libopencm3", tmp_path_factory.mktemp("user") / "app")
    command = ["make", f"CBM4={sys.executable} -m cbm4", f"OPENCM3_DIR={OPENCM3_DIR.absolute()}"]
    environment = os.environ | {"PYTHONPATH": str(PACKAGE.parent), "MAKEFLAGS": ""}
    subprocess.run(command, cwd=copy, env=environment, check=True)
    return Image(copy / "build/exchange.elf", copy / "build/exchange.bin")


def test_it_exchanges_a_key(cbm4, image):
    assert body(cbm4("run", image.elf).out) == "hqc-1\nOK KEYS\n"


@pytest.mark.parametrize("fault", [fault for fault in RngFault if fault])
def test_it_reports_a_broken_rng(image, fault):
    board = Discovery(1, exact_cycles=False)
    board.fail_rng(fault, after=3)
    assert body(finish(start(image, board), 10)) == "hqc-1\nERROR KEYS\n"

"""QC-MDPC and BIKE with damaged keys on the core, and on the Discovery."""

import random
import struct

import pytest

from cbm4 import firmware
from cbm4.catalog import find_set
from cbm4.cli import main
from support import kems
from support.host import host_kem
from support.images import body
from support.renode import needs_renode, run_on_renode

POSITION_FORMATS = {"qcmdpc": "H", "bike": "I"}


def builds(*quick):
    return kems.kernel_builds(quick, lambda kem: kem.family in POSITION_FORMATS)


@pytest.mark.parametrize(("name", "impl"), builds("qcmdpc80"))
def test_damaged_lists_change_neither_the_flow_nor_other_memory(name, impl):
    kem, draw = find_set(name), random.Random(1).randbytes
    r, count, letter = kem.macros["MDPC_R"], 2 * kem.macros["MDPC_D"], POSITION_FORMATS[kem.family]
    _, pk, sk = host_kem(name).keypair(draw)
    _, ct, ss = host_kem(name).enc(pk, draw)
    device = kems.core_kem(name, impl, trace=True)
    assert device.dec(ct, sk) == (0, ss)
    honest = device.last
    largest = 256 ** struct.calcsize(letter) - 1
    for positions in ([r - 1] * count, range(r, r + count), range(largest, largest - count, -1)):
        lists = struct.pack(f"<{count}{letter}", *positions)
        status, secret = device.dec(ct, lists + sk[len(lists) :])
        assert (status, secret == ss) == (0, False)
        assert device.last.trace[:2] == honest.trace[:2]
        assert device.last.dead_stack == honest.dead_stack


@pytest.mark.parametrize(("name", "impl"), builds("qcmdpc80"))
def test_known_answer_on_the_virtual_discovery(name, impl, capsys):
    assert main(["kat", name, "--impl", impl]) == 0
    assert "PASS" in capsys.readouterr().out


@pytest.mark.parametrize(("name", "impl"), builds())
def test_benchmark_on_the_virtual_discovery(name, impl, capsys):
    assert main(["bench", name, "--impl", impl]) == 0
    assert "decaps" in capsys.readouterr().out


@pytest.mark.slow
@needs_renode
def test_speed_of_bikel5_on_renode():
    image = firmware.build_image(find_set("bikel5"), "m4f", "speed")
    assert body(run_on_renode(image, 1800)).endswith("\nOK KEYS\n\n+\n")

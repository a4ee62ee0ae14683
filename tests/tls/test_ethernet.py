"""The second link, on Renode. test_connections.py has the failures that both links share."""

import dataclasses
import sys
from pathlib import Path

import ethernet_demo
import pytest
import tls_build
import tls_demo
from ethernet_demo import start
from tls_network import Station, as_caller

from cbm4.catalog import find_set
from tls.relay import segment

pytestmark = pytest.mark.usefixtures("libraries")
slow = pytest.mark.slow

HQC = find_set("hqc-1")
LOSSY = {
    "more": [Path(__file__).with_name("lossy_wire.c")],
    "more_flags": ["-Wl,--wrap=mac_receive,--wrap=mac_send,--wrap=port_close"],
}


@slow
@pytest.mark.parametrize(
    ("name", "role"), [("hqc-1", "server"), ("hqc-1", "client"), ("mceliece348864f", "ephemeral")]
)
def test_frames_are_lost_and_reordered(name, role, tmp_path):
    with segment(with_host=True) as (network, enter):
        station, host = start(network.board("board"), find_set(name), role, tmp_path, **LOSSY)
        outcome = station.meet(host, enter)
    assert outcome.board.ok and outcome.host_ok, outcome


@slow
def test_two_boards_on_a_lossy_wire_connect_after_a_failure(tmp_path):
    with segment(with_host=False) as (network, _):
        server, _ = start(network.board("server"), HQC, "ephemeral", tmp_path, **LOSSY)
        second, right = network.board("client"), as_caller(server.settings)
        image = tls_build.tls_image(HQC, "client", second.baud, ethernet=True)

        refused = Station(second, image, dataclasses.replace(right, anchor=bytes(32))).report()
        assert refused.text == "the signature does not match the key"
        assert server.report().text.endswith("the other side closed the connection")

        accepted = Station(second, image, right).report()
        assert accepted.ok and accepted.text.startswith("you said: hello")
        assert server.report().ok


@pytest.mark.parametrize(
    ("name", "role"),
    [("hqc-1", "server"), pytest.param("mceliece8192128f", "ephemeral", marks=slow)],
    ids=["quickest", "most RAM"],
)
def test_a_connection(name, role, tmp_path):
    with segment(with_host=True) as (network, enter):
        station, host = start(network.board("board"), find_set(name), role, tmp_path)
        outcome = station.meet(host, enter)
    assert outcome.board.ok and outcome.host_ok, outcome


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("--uart auto", "needs both --uart and --address"),
        ("--uart auto --address 192.0.2.2", "with its network"),
        ("--address here", "Invalid value"),
    ],
)
def test_bad_usage(arguments, complaint, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["ethernet_demo.py", *arguments.split()])
    assert tls_demo.main(ethernet_demo.demo) == 2
    assert complaint in capsys.readouterr().err

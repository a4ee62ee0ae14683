"""What `make ethernet-demo` runs."""

import dataclasses
import sys
import tempfile
from collections.abc import Sequence
from ipaddress import IPv4Interface
from pathlib import Path

import click
import tls_build
import tls_demo
from tls_network import BOARD, Segment, Station, as_caller, tap_namespace
from tls_parties import Host, Outcome, introduce

from cbm4.catalog import KemSet, find_set
from cbm4.cli.options import flasher_option
from cbm4.cli.output import note, provenance
from cbm4.cli.target import Target
from cbm4.errors import InputError
from cbm4.transports import Board

PATIENCE_MS = 60_000
"""A server is silent while its attempts at a key fail."""


def start(
    board: Board,
    kem: KemSet,
    role: str,
    directory: Path,
    address: IPv4Interface = BOARD,
    *,
    patience_ms: int = PATIENCE_MS,
    more: Sequence[Path] = (),
    more_flags: Sequence[str] = (),
) -> tuple[Station, Host]:
    """Provisions a board and starts it. `more` and `more_flags` are as for `tls_image`."""
    note(f"{kem.name} {role}: building, provisioning and connecting")
    image = tls_build.tls_image(kem, role, board.baud, True, more, more_flags)
    settings, host = introduce(board, kem, role, directory, patience_ms)
    return Station(board, image, dataclasses.replace(settings, address=address)), host


def with_host(kem: KemSet, role: str, directory: Path, enter: Sequence[str]) -> None:
    with Segment(enter) as segment:
        station, host = start(segment.board("board"), kem, role, directory)
        outcome = station.meet(host, enter)
    tls_demo.announce(kem, role, outcome, "over Ethernet on Renode, with OpenSSL on a TAP device")


def between_boards(kem: KemSet, role: str, directory: Path) -> None:
    if role == "client":
        note("between two boards, the client's counterpart is an ephemeral server")
        role = "ephemeral"
    with Segment() as segment:
        server, _ = start(segment.board("server"), kem, role, directory)
        second = segment.board("client")
        image = tls_build.tls_image(kem, "client", second.baud, ethernet=True)
        report = Station(second, image, as_caller(server.settings)).report()
        outcome = Outcome(server.report(), report.ok, report.text)
    tls_demo.announce(kem, role, outcome, "over Ethernet on Renode, between two boards", "client")


def on_a_real_board(
    kem: KemSet, role: str, directory: Path, target: Target, address: IPv4Interface
) -> None:
    with target.board() as board:
        station, host = start(board, kem, role, directory, address)
        outcome = station.meet(host)
    seconds = f"{outcome.board.elapsed_seconds:.2f} s ({provenance(board.modelled)})"
    tls_demo.announce(kem, role, outcome, f"over Ethernet, in {seconds}")


@click.command("ethernet-demo", context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("name", metavar="[SET]", default="mceliece348864f")
@tls_demo.role_option
@click.option("--two-boards", is_flag=True, help="Even where a TAP device can be made.")
@click.option("--uart", metavar="PORT", help="A real board's serial port.")
@click.option("--address", type=IPv4Interface, metavar="A.B.C.D/N", help="That board's address.")
@flasher_option
def demo(name: str, role: str | None, two_boards: bool, uart: str | None,
         address: IPv4Interface | None, flasher: str | None) -> None:  # fmt: skip
    """Make the connection of tls_demo.py over Ethernet, by default as an ephemeral server.

    On Renode the other side is OpenSSL where a TAP device can be made in a new network namespace,
    and otherwise a second board, as the client of the first.
    """
    kem, role, target = find_set(name), role or "ephemeral", Target(uart, flasher)
    if bool(uart) != bool(address) or (uart and two_boards):
        raise InputError("a real board needs both --uart and --address, and no --two-boards")
    if address and address.network.num_addresses == 1:
        raise InputError("give the address with its network, as in 192.168.1.50/24")
    with tempfile.TemporaryDirectory() as directory:
        if address:
            on_a_real_board(kem, role, Path(directory), target, address)
            return
        with tap_namespace() as enter:
            if enter and not two_boards:
                with_host(kem, role, Path(directory), enter)
            else:
                between_boards(kem, role, Path(directory))


if __name__ == "__main__":
    sys.exit(tls_demo.main(demo))

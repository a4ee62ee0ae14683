"""A board against OpenSSL, through connections that are whole, changed or cut, on either link."""

import contextlib
import dataclasses
import socket

import pytest
import tls_build
from ethernet_demo import start
from tls_bridge import Bridge, listen
from tls_parties import (
    Host,
    Outcome,
    connect,
    finish,
    provision,
    provision_key,
    provision_signer,
)

from cbm4.boards import flashers
from cbm4.catalog import find_set
from cbm4.emulator.discovery import Direction, Discovery, RngFault
from cbm4.emulator.pty import PtyBoard
from cbm4.errors import Cbm4Error, DeviceError, InputError
from cbm4.transports import SerialBoard, VirtualBoard
from tls import model, relay
from tls.native import SECRET, native

pytestmark = pytest.mark.usefixtures("libraries")

BAUD = 115_200
HQC = find_set("hqc-1")
PATIENCE_MS = 3000
ALERT, HANDSHAKE, ENCRYPTED = 21, 22, 23
MISMATCH = "the TLS handshake failed; the device secrets differ"


def new_board():
    board = VirtualBoard(seed=1)
    board.set_baud(BAUD)
    return board


class Tap:
    """A connection that records what the board sends and gets, and may change either stream.

    `flip_in` and `flip_out` are positions. The incoming stream ends after `cut` bytes."""

    def __init__(self, connection, flip_in=-1, flip_out=-1, cut=1 << 30):
        self._connection, self._cut = connection, cut
        self._flip_in, self._flip_out = flip_in, flip_out
        self.incoming = self.outgoing = b""

    def __getattr__(self, name):
        return getattr(self._connection, name)

    @staticmethod
    def _changed(data, index):
        return model.flipped(data, index) if 0 <= index < len(data) else data

    def recv(self, most):
        most = min(most, self._cut - len(self.incoming))
        data = self._connection.recv(most) if most else b""
        data = self._changed(data, self._flip_in - len(self.incoming))
        self.incoming += data
        return data

    def sendall(self, data):
        data = self._changed(data, self._flip_out - len(self.outgoing))
        self.outgoing += data
        self._connection.sendall(data)


class Recording(Tap):
    """Plays `stream` back, `step` bytes after every `pauses` empty polls; then is silent."""

    def __init__(self, stream, step=1024, pauses=0):
        super().__init__(None)
        self._stream, self._step, self._pauses, self._polls = stream, step, pauses, 0

    def settimeout(self, _):
        pass

    shutdown = settimeout

    def recv(self, most):
        self._polls += 1
        data = self._stream[len(self.incoming) :][: min(most, self._step)]
        if not data or self._polls % (self._pauses + 1):
            raise TimeoutError
        self.incoming += data
        return data

    def sendall(self, data):
        self.outgoing += data


def record_types(stream):
    types = []
    while stream:
        types.append(stream[0])
        stream = stream[5 + int.from_bytes(stream[3:5], "big") :]
    return types


class Pair:
    def __init__(self, kem, role, directory, network=None, enter=None):
        self.kem, self.role, self.on_serial_port = kem, role, not network
        if network:
            board = network.board("board")
            station, self.host = start(board, kem, role, directory, patience_ms=PATIENCE_MS)
            self.bridge = relay.Relay(station, enter)
        else:
            self.board = new_board()
            self.bridge, self.host = provision(self.board, kem, role, directory, PATIENCE_MS)
        self.key_start = len(model.header(kem.name, model.PINNED)) + 32
        signature_bytes = {"client": model.SIGNATURE_BYTES, "server": 0, "ephemeral": 17088}[role]
        self.offer_bytes = self.key_start + kem.pk_bytes + signature_bytes
        self.reply_bytes = 32 + kem.ct_bytes
        self._good = None

    def run(self, host=None, offer_bit=-1, reply_bit=-1, **options):
        flips = (offer_bit, reply_bit) if self.role == "client" else (reply_bit, offer_bit)
        with (host or self.host).connected() as (process, connection):
            tap = Tap(connection, *flips, **options)
            return Outcome(self.bridge.serve(tap), *finish(process, connection)), tap

    @property
    def good(self):
        self._good = self._good or self.run()
        return self._good

    def sides(self, tap):
        """What the key's owner sent, and what its peer did."""
        return (tap.incoming, tap.outgoing)[:: 1 if self.role == "client" else -1]

    def records(self, tap):
        owner, peer = self.sides(tap)
        return record_types(owner[self.offer_bytes :]) + record_types(peer[self.reply_bytes :])

    def refuses(self, **options):
        """The owner's and the peer's message, after both have failed with nothing encrypted."""
        outcome, tap = self.run(**options)
        assert not outcome.board.ok and not outcome.host_ok
        assert ENCRYPTED not in self.records(tap)
        self.reply = self.sides(tap)[1]
        return (outcome.host_text, outcome.board.text)[:: 1 if self.role == "client" else -1]


@pytest.fixture(
    scope="module",
    params=[
        "hqc-1 client serial",
        "hqc-1 server serial",
        *(
            pytest.param(each, marks=pytest.mark.slow)
            for each in (
                "mceliece348864f client serial",
                "mceliece348864f server serial",
                "hqc-1 ephemeral serial",
                "hqc-1 client ethernet",
                "hqc-1 server ethernet",
                "hqc-1 ephemeral ethernet",
            )
        ),
    ],
)
def pair(request, libraries, tmp_path_factory):
    name, role, link = request.param.split()
    with relay.segment(True) if link == "ethernet" else contextlib.nullcontext(()) as network:
        yield Pair(find_set(name), role, tmp_path_factory.mktemp(role), *network)


@pytest.fixture
def chip(pair):
    if not pair.on_serial_port:
        pytest.skip("only the virtual board injects this fault")
    return pair.board.chip


def test_messages_cross_encrypted(pair):
    outcome, tap = pair.good
    assert outcome.board.ok and outcome.host_ok
    message, answer = sorted([outcome.board.text, outcome.host_text])
    assert message.startswith("hello from ") and answer == f"you said: {message}"
    assert ENCRYPTED in pair.records(tap)
    assert b"hello" not in tap.incoming + tap.outgoing
    assert outcome.board.tcp_bytes == len(tap.incoming + tap.outgoing) * pair.on_serial_port


def test_client_hello_offers_only_psk_with_x25519(pair):
    hello = pair.sides(pair.good[1])[1][pair.reply_bytes :]
    assert bytes.fromhex("002d 0002 01 01") in hello  # psk_key_exchange_modes: psk_dhe_ke
    assert bytes.fromhex("000a 0004 0002 001d") in hello  # supported_groups: x25519


def test_changed_key_byte(pair):
    owner, peer = pair.refuses(offer_bit=pair.key_start + 1000)
    assert ("not the pinned one" if pair.role == "server" else "signature does not match") in peer
    assert "the other side closed the connection" in owner
    assert pair.reply == b""


def test_changed_end_of_offer(pair):
    """The signature, or the last bytes of a pinned key."""
    _, peer = pair.refuses(offer_bit=pair.offer_bytes - 2)
    assert ("pinned" if pair.role == "server" else "signature") in peer
    assert pair.reply == b""


def test_another_sets_name(pair):
    _, peer = pair.refuses(offer_bit=pair.key_start - 34)
    assert peer == f"the offer names a set other than {pair.kem.name}"
    assert pair.reply == b""


def test_changed_ciphertext_bit(pair):
    assert all(MISMATCH in text for text in pair.refuses(reply_bit=40))


def test_changed_device_secret(pair, tmp_path):
    secret, other = pair.host.paths
    (tmp_path / "secret").write_bytes(model.flipped(secret.read_bytes(), 31))
    host = dataclasses.replace(pair.host, paths=[tmp_path / "secret", other])
    assert all(MISMATCH in text for text in pair.refuses(host=host))


def test_truncated_stream(pair):
    owner, peer = pair.refuses(cut=100)
    on_board = peer if pair.role == "client" else owner
    assert on_board == "the exchange was cut short: the other side closed the connection"
    assert "cut short" in owner and "cut short" in peer


def test_replay_to_the_board(pair):
    replay = Recording(pair.good[1].incoming)
    report = pair.bridge.serve(replay)
    assert not report.ok and MISMATCH in report.text
    sent = replay.outgoing[pair.reply_bytes if pair.role == "client" else pair.offer_bytes :]
    assert record_types(sent) == [HANDSHAKE if pair.role == "client" else ALERT]


def test_replay_to_the_host(pair):
    with pair.host.connected() as (process, connection):
        connection.sendall(pair.good[1].outgoing)
        ok, text = finish(process, connection)
    assert not ok and MISMATCH in text


@pytest.mark.parametrize("where", ["at once", "in TLS"])
def test_silent_host(pair, where):
    exchange = pair.offer_bytes if pair.role == "client" else pair.reply_bytes
    report = pair.bridge.serve(Recording(pair.good[1].incoming[: exchange * (where == "in TLS")]))
    assert not report.ok and report.text.endswith("was cut short: the other side is silent")
    assert report.elapsed_seconds < pair.good[0].board.elapsed_seconds + PATIENCE_MS / 1000 + 1


def test_dripping_host(pair):
    report = pair.bridge.serve(Recording(pair.good[1].incoming, step=1, pauses=30))
    assert not report.ok and report.text.endswith("the other side is too slow")


def test_silent_board(pair):
    with dataclasses.replace(pair.host, seconds=1).connected() as (process, connection):
        ok, text = finish(process, connection)
    assert not ok and text == "the time is up: the other side is silent or too slow"


def test_failing_generator(pair, chip):
    chip.fail_rng(RngFault.DEAD)
    silent = Recording(b"")
    report = pair.bridge.serve(silent)
    chip.fail_rng(RngFault.NONE)
    assert (report.ok, report.text, silent.outgoing) == (False, "the random source failed", b"")


def test_byte_lost_on_the_serial_line(pair, chip):
    chip.drop_byte(Direction.TO_BOARD, 10)
    report = pair.bridge.serve(Recording(pair.good[1].incoming))
    assert not report.ok and report.text.endswith("bytes were lost or changed on the serial line")


def test_board_serves_again_after_failures(pair):
    pair.bridge.serve(Recording(b"\xff" * 5000))
    assert connect(pair.bridge, pair.host).board.ok


def test_client_with_a_pinned_key(tmp_path):
    side, board = native(HQC.name), new_board()
    paths = [tmp_path / name for name in ("secret", "pk", "sk")]
    for path, content in zip(paths, (SECRET, *side.keys), strict=True):
        path.write_bytes(content)
    settings = tls_build.Settings(SECRET, tls_build.PINNED, side.pin)
    image = tls_build.with_settings(tls_build.tls_image(HQC, "client", BAUD), settings)
    outcome = connect(Bridge(board, image), Host(tls_build.host_peer(HQC), "server", 100, paths))
    assert outcome.board.ok and outcome.host_ok


def test_provisioning_keeps_a_stored_key():
    board = new_board()
    pin, signer = provision_key(board, HQC), provision_signer(board, HQC, model.EPHEMERAL_128F)
    store = board.chip.flash[0x2_0000:]
    assert provision_key(board, HQC) == pin
    assert provision_signer(board, HQC, model.EPHEMERAL_128F) == signer != pin
    assert board.chip.flash[0x2_0000:] == store


@pytest.mark.slow
def test_an_ephemeral_server_writes_no_flash(tmp_path):
    board = new_board()
    parties = provision(board, find_set("mceliece348864f"), "ephemeral", tmp_path)
    before = board.chip.flash_operations
    assert connect(*parties).board.ok
    assert board.chip.flash_operations == before


def test_images_refuse_to_start_unprovisioned():
    image = tls_build.tls_image(HQC, "server", BAUD)
    with pytest.raises(DeviceError, match="this image has no device secret"):
        Bridge(new_board(), image.bin.read_bytes())
    with pytest.raises(DeviceError, match="the key store has no such key"):
        Bridge(new_board(), tls_build.with_settings(image, tls_build.Settings(SECRET)))


def test_no_static_key_for_an_ephemeral_family(tmp_path):
    with pytest.raises(InputError, match="a server must be `ephemeral`"):
        provision(new_board(), find_set("bikel1"), "server", tmp_path)


def test_host_names_a_bad_file(tmp_path):
    good, short = tmp_path / "good", tmp_path / "short"
    good.write_bytes(SECRET)
    short.write_bytes(SECRET[1:])
    for role, paths, complaint in [
        ("client", [short, good], "short: not a file of 32 bytes"),
        ("client", [good, tmp_path / "absent"], "absent: No such file"),
        ("server", [good, good], "good: not a private SLH-DSA-SHAKE-128s key"),
        ("other", [good, good], "usage: "),
    ]:
        host = Host(tls_build.host_peer(HQC), role, 10, paths)
        with pytest.raises(Cbm4Error, match=complaint), host.connected():
            pass


def test_bridge_listens_on_loopback_only():
    with listen() as listener:
        assert (listener.family, listener.getsockname()[0]) == (socket.AF_INET, "127.0.0.1")


@pytest.mark.parametrize("role", [pytest.param("client", marks=pytest.mark.slow), "server"])
def test_board_behind_a_serial_port(role, tmp_path, monkeypatch):
    """As with a real board, nothing keeps the host in step with it."""
    chip = Discovery(1, baud=BAUD, exact_cycles=False, lossy_uart=True)
    with PtyBoard(chip) as pty, SerialBoard(pty.port) as board:

        def flash(image, *_):
            with pty.paused():
                chip.program(image)

        monkeypatch.setattr(flashers, "flash", flash)
        board.set_baud(BAUD)
        outcome = connect(*provision(board, HQC, role, tmp_path))
    assert outcome.board.ok and outcome.host_ok
    assert chip.lost_bytes == 0

"""Runs an image to its end, on a real board or on a virtual one."""

import io
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import dropwhile

from cbm4.boards.console import first_words
from cbm4.boards.interface import Board
from cbm4.errors import DeviceError
from cbm4.running.keyboard import Keyboard
from cbm4.running.places import Places
from cbm4.running.transcript import ROW, Transcript
from cbm4.transports import VirtualBoard

SILENCE_SECONDS = 1800
"""Outlasts the slowest key generation at the benchmark clock."""
_NEW_RUN = re.compile(rf"(?<!=){ROW}\r?\n|(?<=\n#\n)\s*ERROR".encode())
"""An opening row, or a fault that leaves an image no time for one."""
_FIRST_WORD_SECONDS = 30
"""A real board that is silent for so long is more likely wired wrongly than busy."""
_MOST_KEPT_CHARACTERS = 4 << 20
_TURN_SECONDS = 0.1
_EXIT_SECONDS = 1
"""What an image's own `_exit` gets, to send its last words."""


@dataclass(frozen=True)
class Terminal:
    show: Callable[[str], None]
    """Gets the image's text, in pieces."""
    note: Callable[[str], None]
    """Gets our own messages."""
    silence: float
    """The longest, in the board's seconds."""
    forwards_input: bool = True


class Run:
    """Of the image that `board` has just been given, or with `listening` of the one it has."""

    def __init__(self, board: Board, terminal: Terminal, listening: bool = False) -> None:
        self._board, self._terminal = board, terminal
        self._transcript = Transcript(terminal.show, may_be_midway=listening)
        self._keyboard = Keyboard(terminal.forwards_input)
        self._last_heard = board.now()
        self._heard = False

    def passes(self) -> bool:
        """Runs to the end. Raises DeviceError if the image does not get there."""
        try:
            self._take(first_words(self._board, _NEW_RUN))
            while not self._ended():
                self._turn()
        except (DeviceError, KeyboardInterrupt):
            self._transcript.break_line()
            raise
        return not self._transcript.failed

    def _ended(self) -> bool:
        return self._transcript.closed

    def _turn(self) -> None:
        if typed := self._keyboard.read():
            self._board.write(typed)
        self._take(self._board.read(b"\n", _TURN_SECONDS))
        limit = min(self._terminal.silence, _FIRST_WORD_SECONDS)
        if not self._heard and self._silent_for() >= limit:
            raise DeviceError(
                f"nothing has come in {limit:g} seconds: {self._board.silence_advice}"
            )
        self._check_silence()

    def _take(self, data: bytes) -> None:
        if data:
            self._heard, self._last_heard = True, self._board.now()
            self._transcript.add(data, self._last_heard, self._may_have_reset())

    def _may_have_reset(self) -> bool:
        return True

    def _silent_for(self) -> float:
        return self._board.now() - self._last_heard

    def _check_silence(self) -> None:
        if self._silent_for() >= self._terminal.silence:
            raise DeviceError(
                f"the board fell silent for {self._terminal.silence:g} seconds before its closing "
                f"`#`{self._whereabouts()}"
            )

    def _whereabouts(self) -> str:
        return ""


def printed_lines(board: Board) -> list[str]:
    """What the image that `board` has just been given prints, from its opening row to its `#`.

    What an earlier image sent before that row is dropped, though a fault report is not.
    """
    text = io.StringIO()

    def keep(piece: str) -> None:
        if text.tell() > _MOST_KEPT_CHARACTERS:
            raise DeviceError("the board prints without end")
        text.write(piece)

    Run(board, Terminal(keep, keep, SILENCE_SECONDS, forwards_input=False), listening=True).passes()
    lines = text.getvalue().splitlines()
    return list(dropwhile(lambda line: not (line.endswith(ROW) or line.startswith("ERROR")), lines))


class VirtualRun(Run):
    """Also serves semihosting, ends at an exit, and says where in the source things went wrong."""

    def __init__(self, board: VirtualBoard, terminal: Terminal, places: Places) -> None:
        super().__init__(board, terminal)
        self._chip, self._places = board.chip, places
        self._semihost = self._chip.serve_semihosting()
        self._chip.paced_input = True
        self._exit_deadline: float | None = None
        if places.exit_address is not None:
            self._chip.probe.watch_exit(places.exit_address)

    def passes(self) -> bool:
        try:
            passed = super().passes()
        except DeviceError as error:
            raise DeviceError(self._places.explain(str(error))) from error
        except KeyboardInterrupt:
            self._say(f"stopping the board{self._whereabouts()}")
            raise
        finally:
            if call := self._semihost.denied:
                self._say(f"the image's SYS_{call.name} was denied: it gets no files and no shell")
        if status := self._exit_status():
            self._say(f"the image has exited with status {status}")
        if (status or not passed) and self._chip.fault:
            self._say(f"its last fault was {self._chip.fault}")
        return passed and not status

    def _say(self, message: str) -> None:
        self._transcript.break_line()
        self._terminal.note(f"cbm4: {self._places.explain(message)}")

    def _exit_status(self) -> int | None:
        given = self._semihost.exit_status
        return self._chip.probe.exit_argument if given is None else given

    def _ended(self) -> bool:
        if super()._ended() or self._semihost.exit_status is not None:
            return True
        if self._chip.probe.exit_argument is None:
            self._exit_deadline = None
        elif self._exit_deadline is None or self._silent_for() < _TURN_SECONDS:
            self._exit_deadline = self._chip.seconds + _EXIT_SECONDS
        return self._exit_deadline is not None and self._chip.seconds >= self._exit_deadline

    def _turn(self) -> None:
        try:
            self._advance()
        except DeviceError:
            self._chip.drain()
            self._take_the_rest()
            raise

    def _take_the_rest(self) -> None:
        self._take(self._chip.read(self._chip.in_waiting, 0))

    def _advance(self) -> None:
        """An image that waits for input does so in real time, while more can come."""
        chip = self._chip
        if not chip.unsent and (typed := self._keyboard.read()):
            chip.write(typed)
        self._semihost.input_closed = self._keyboard.closed
        began, idle_before = time.monotonic(), chip.idle_seconds
        self._take(chip.read_until(b"\n", _TURN_SECONDS))
        self._take_the_rest()
        if self._exit_status() is None and not self._transcript.closed:
            self._check_silence()
            if chip.listens():
                waited = chip.idle_seconds - idle_before
                self._keyboard.wait(max(0, waited - (time.monotonic() - began)))

    def _may_have_reset(self) -> bool:
        return self._chip.resets > 0

    def _whereabouts(self) -> str:
        chip = self._chip
        facts = [f"the core is at pc {chip.probe['pc']:#010x}"]
        if number := chip.probe["ipsr"]:
            facts.append(f"it is in the handler of exception {number}")
        if chip.resets:
            facts.append(
                f"it has reset {chip.resets:,} times, {chip.watchdog_resets:,} by watchdog"
            )
        if chip.fault:
            facts.append(f"its last fault was {chip.fault}")
        return "".join(f"; {fact}" for fact in facts)

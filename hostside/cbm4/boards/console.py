"""Tells an image's first words from the last ones of the image before it."""

import re

from cbm4.boards.interface import Board

_SETTLING_SECONDS = 1


def first_words(board: Board, opening: re.Pattern[bytes]) -> bytes:
    """What a board has said so far, from the last match of `opening`, if it spoke while flashed.

    Such words may be the previous image's. They count only if no others follow at once.
    """
    said = b""
    if board.spoke_while_flashed:
        board.spoke_while_flashed = False
        deadline = board.now() + _SETTLING_SECONDS
        while (left := deadline - board.now()) > 0:
            said += board.read(b"\n", left)
    return said[max((match.start() for match in opening.finditer(said)), default=0) :]

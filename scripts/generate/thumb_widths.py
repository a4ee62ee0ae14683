"""Chooses between the 16-bit and 32-bit encodings of straight-line Thumb-2 code."""

from collections import defaultdict
from typing import NamedTuple


class Instruction(NamedTuple):
    name: str
    operands: str
    may_be_narrow: bool = False
    comment: str = ""


def choose_widths(code: list[Instruction]) -> list[str]:
    """The shortest encoding among those with the fewest stalls.

    A straddling store stalls, and so does the third straddling instruction in a row.
    """
    # By (straddles now, straddling instructions in a row): stalls, bytes, and the widths so far.
    best = {(False, 0): (0, 0, "")}
    for instruction in code:
        options = defaultdict(list)
        for (odd, row), (stalls, size, widths) in best.items():
            if instruction.may_be_narrow:
                options[not odd, 0].append((stalls, size + 2, widths + "n"))
            extra = (odd and instruction.name == "str") + (odd and row == 2)
            options[odd, min(row + 1, 3) * odd].append((stalls + extra, size + 4, widths + "w"))
        best = {state: min(choices) for state, choices in options.items()}
    lines = []
    for instruction, width in zip(code, min(best.values())[2], strict=True):
        line = f"{instruction.name}.{width}   {instruction.operands}"
        lines.append(f"{line:36}/* {instruction.comment} */" if instruction.comment else line)
    return lines

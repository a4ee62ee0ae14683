"""Reads the integer constants of the size headers, so that sizes exist once, in C."""

import ast
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

_COMMENT_OR_CONTINUATION = re.compile(r"/\*.*?\*/|\\\n", re.DOTALL)
_DIRECTIVE = re.compile(r'^#include "(.+)"|^#define (\w+) +(\S.*)', re.MULTILINE)
_OPERATORS: dict[type[ast.operator], Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
    ast.Mod: operator.mod,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
}


class Macros:
    """The object-like macros of some headers and of those that they include.

    Conditionals are not evaluated. The first definition of a name holds, which suits a default
    under `#ifndef`. Values are non-negative integer arithmetic, with CBM4_MAX and CBM4_MIN.
    """

    def __init__(self, headers: Sequence[Path]) -> None:
        self._bodies: dict[str, str] = {}
        for header in headers:
            for name, body in _definitions(header):
                self._bodies.setdefault(name, body)

    def __contains__(self, name: str) -> bool:
        return name in self._bodies

    def __getitem__(self, name: str) -> int:
        return self._evaluate(ast.parse(self._bodies[name], mode="eval").body)

    def _evaluate(self, node: ast.expr) -> int:
        match node:
            case ast.Constant(value=int(value)):
                return value
            case ast.Name(id=name):
                return self[name]
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](self._evaluate(left), self._evaluate(right))
            case ast.Call(func=ast.Name(id="CBM4_MAX"), args=arguments):
                return max(map(self._evaluate, arguments))
            case ast.Call(func=ast.Name(id="CBM4_MIN"), args=arguments):
                return min(map(self._evaluate, arguments))
        raise ValueError(f"not plain integer arithmetic: {ast.unparse(node)}")


def _definitions(header: Path) -> Iterator[tuple[str, str]]:
    text = _COMMENT_OR_CONTINUATION.sub(" ", header.read_text(encoding="utf-8"))
    for included, name, body in _DIRECTIVE.findall(text):
        if included:
            yield from _definitions(header.parent / included)
        else:
            yield name, body.strip()

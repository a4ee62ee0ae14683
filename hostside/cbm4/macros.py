"""Reads the integer constants of the size headers, so that sizes exist once, in C."""

import ast
import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from cbm4.paths import SOURCES

_COMMENT_OR_CONTINUATION = re.compile(r"/\*.*?\*/|\\\n", re.DOTALL)
_DIRECTIVE = re.compile(r'^#include "(.+)"|^#define (\w+)(?:\((.*?)\))? +(\S.*)', re.MULTILINE)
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
    """The macros of some headers and of those that they include, from beside them or `common`.

    Conditionals are not evaluated. The first definition of a name holds, which suits a default
    under `#ifndef`. Values are non-negative integer arithmetic, with CBM4_MAX, CBM4_MIN and
    CBM4_BY_ADDRESSING, which takes its second argument if `nocache` is set.
    """

    def __init__(self, headers: Sequence[Path], nocache: bool = False) -> None:
        self._nocache = nocache
        self._definitions: dict[str, tuple[list[str], str]] = {}
        for header in headers:
            for name, parameters, body in _definitions(header):
                self._definitions.setdefault(name, (parameters, body))

    def __contains__(self, name: str) -> bool:
        return name in self._definitions

    def __getitem__(self, name: str) -> int:
        return self.call(name)

    def call(self, name: str, *arguments: int) -> int:
        """The value of a macro that may have parameters."""
        parameters, body = self._definitions[name]
        scope = dict(zip(parameters, arguments, strict=True))
        return self._evaluate(ast.parse(body, mode="eval").body, scope)

    def _evaluate(self, node: ast.expr, scope: Mapping[str, int]) -> int:
        def value(part: ast.expr) -> int:
            return self._evaluate(part, scope)

        match node:
            case ast.Constant(value=int(constant)):
                return constant
            case ast.Name(id=name):
                return scope[name] if name in scope else self[name]
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](value(left), value(right))
            case ast.Call(func=ast.Name(id="CBM4_MAX"), args=arguments):
                return max(map(value, arguments))
            case ast.Call(func=ast.Name(id="CBM4_MIN"), args=arguments):
                return min(map(value, arguments))
            case ast.Call(func=ast.Name(id="CBM4_BY_ADDRESSING"), args=[public, secret]):
                return value(secret if self._nocache else public)
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return self.call(name, *map(value, arguments))
        raise ValueError(f"not plain integer arithmetic: {ast.unparse(node)}")


def _definitions(header: Path) -> Iterator[tuple[str, list[str], str]]:
    text = _COMMENT_OR_CONTINUATION.sub(" ", header.read_text(encoding="utf-8"))
    for included, name, parameters, body in _DIRECTIVE.findall(text):
        if included:
            beside = header.parent / included
            shared = SOURCES.glob(f"common/**/{included}")
            yield from _definitions(beside if beside.exists() else next(shared, beside))
        else:
            yield name, parameters.replace(",", " ").split(), body.strip()

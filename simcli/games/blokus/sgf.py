"""The syntax of the Smart Game Format: from a text to the nodes of its first variation."""

from __future__ import annotations

import re
from collections.abc import Iterator

from simcli.errors import InputError
from simcli.inputs import values

Node = list[tuple[str, list[str], int]]  # each property's name in capitals, its values, and its line

_TOKEN = re.compile(r"[();]|[A-Za-z0-9]+|\[(?:[^\\\]]++|\\.)*+\]|\S", re.DOTALL)
# What may come after each kind of token.
_FOLLOWERS = {"": ("(",), "(": (";",), ";": ("(", ")", ";", "name"), "name": ("value",), ")": ("(", ")")}
_FOLLOWERS["value"] = (*_FOLLOWERS[";"], "value")
_WORDS = {"name": "a property", "value": "a value in [ ]"}


def main_line(text: str) -> list[Node]:
    """The first variation is all that comes before the first `)`. The rest need only be well formed."""
    nodes: list[Node] = []
    depth, previous, reading = 0, "", True
    line, counted_to = 1, 0
    for kind, token in _tokens(text):
        if previous and not depth:
            what = "a second game starts. Save each in its own file" if kind == "(" else "text follows the game's end"
            raise _error(token, what)
        if kind not in _FOLLOWERS[previous]:
            expected = " or ".join(_WORDS.get(each, f"'{each}'") for each in _FOLLOWERS[previous])
            raise _error(token, f"expected {expected}, not {values.shown(token[0])}")
        previous = kind
        depth += {"(": 1, ")": -1}.get(kind, 0)
        reading = reading and kind != ")"
        if reading and kind == ";":
            nodes.append([])
        elif reading and kind == "name":
            line, counted_to = line + text.count("\n", counted_to, token.start()), token.start()
            nodes[-1].append((token[0].upper(), [], line))
        elif reading and kind == "value":
            nodes[-1][-1][1].append(re.sub(r"\\(?:\r\n|\n|\r|(.))", r"\1", token[0][1:-1]))
    if not previous:
        raise InputError("The file is empty.")
    if depth:
        raise InputError("Not valid SGF: the file ends before the game's closing ')'.")
    return nodes


def _tokens(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    for token in _TOKEN.finditer(text):
        first = token[0][0]
        if token[0] == "[":
            raise _error(token, "a value has no closing ']'")
        yield "value" if first == "[" else "name" if first.isascii() and first.isalnum() else first, token


def _error(token: re.Match[str], what: str) -> InputError:
    line = token.string.count("\n", 0, token.start()) + 1
    return InputError(f"Not valid SGF on line {line}: {what}.")

"""TOML as people type it: keys and values need no quotation marks, and a heading may come up again.

`tomllib` refuses both, and cannot give the line of a key. It is used only for escapes in quoted texts. Dates stay text.
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from typing import Any, NoReturn

from simcli.inputs.config.located import LineError, LocatedDict, UnquotedText, check_nesting, number
from simcli.inputs.scalars import AmbiguousNumber

_GAP = re.compile(r"(?:\s++|#.*+)*+")
_SPACE = re.compile(r"[^\S\n]*+")
_LINE_END = re.compile(r"(?:#.*+)?(?=\n|\Z)")
_QUOTED = re.compile(
    r'"""(?:[^"\\]++|\\[\s\S]|""?(?!"))*+"{3,5}'
    r"|'''(?:[^']++|''?(?!'))*+'{3,5}"
    r'|"(?!"")(?:[^"\\\n]++|\\.)*+"'
    r"|'(?!'')[^'\n]*+'"
    r"|[\u201c\u201d\u201e][^\u201c\u201d\n]*+[\u201c\u201d]"  # as a word processor curls them
    r"|[\u2018\u2019\u201a][^\u2018\u2019\n]*+[\u2018\u2019]"
)
_BARE_KEY = re.compile(r"[\w-][^.=\[\]{}#,;:\"\n]*+")
_BARE_VALUE = re.compile(r"[^#=\n\"][^#=\n]*+")
_BARE_ENTRY = re.compile(r"[^#=\n\",\[\]{}]++")
_NUMBER = re.compile(
    r"[+-]?(?:0|[1-9](?:_?[0-9])*+)(?:\.[0-9](?:_?[0-9])*+)?(?:[eE][+-]?[0-9](?:_?[0-9])*+)?"
    r"|0x[0-9a-fA-F](?:_?[0-9a-fA-F])*+|0o[0-7](?:_?[0-7])*+|0b[01](?:_?[01])*+"
)


def read(text: str) -> LocatedDict:
    return _Reader(text).document()


class _Reader:
    def __init__(self, text: str) -> None:
        self._text, self._at, self._line = text, 0, 1

    def document(self) -> LocatedDict:
        table = top = LocatedDict()
        depth = 1
        while self._skip_gap():
            if self._accept("["):
                table, depth = self._heading(top)
            else:
                self._pair(table, depth, _BARE_VALUE)
            if self._match(_LINE_END) is None:
                self._fail("the end of the line")
        return top

    def _heading(self, top: LocatedDict) -> tuple[LocatedDict, int]:
        is_array = self._accept("[")
        path = self._key(1)
        if not self._accept("]]" if is_array else "]"):
            self._fail("] after the heading")
        if not is_array:
            return self._table(top, path), len(path) + 1
        above = self._table(top, path[:-1])
        if not isinstance(above.get(path[-1]), list):
            above.add(path[-1], [], self._line)
        above[path[-1]].append(LocatedDict())
        return above[path[-1]][-1], len(path) + 2

    def _table(self, table: LocatedDict, path: list[str]) -> LocatedDict:
        for key in path:
            inner = table.get(key)
            inner = inner[-1] if isinstance(inner, list) and inner else inner
            if not isinstance(inner, LocatedDict):
                table.add(key, inner := LocatedDict(), self._line)
            table = inner
        return table

    def _pair(self, table: LocatedDict, depth: int, bare: re.Pattern[str]) -> None:
        line, path = self._line, self._key(depth - 1)
        if not self._accept("="):
            self._fail("KEY = VALUE")
        self._table(table, path[:-1]).add(path[-1], self._value(depth + len(path), bare), line)

    def _key(self, depth: int) -> list[str]:
        path: list[str] = []
        while not path or self._accept("."):
            quoted = self._quoted()
            path.append((self._match(_BARE_KEY) or self._fail("a key")).strip() if quoted is None else quoted)
            check_nesting(depth + len(path), self._line)
        return path

    def _value(self, depth: int, bare: re.Pattern[str]) -> Any:
        if self._accept("["):
            return [self._value(depth + 1, _BARE_ENTRY) for _ in self._entries("]", depth)]
        if self._accept("{"):
            table = LocatedDict()
            for _ in self._entries("}", depth):
                self._pair(table, depth, _BARE_ENTRY)
            return table
        if (quoted := self._quoted()) is not None:
            return quoted
        if self._text.startswith(("'", '"'), self._at):
            raise LineError(self._line, "Not valid TOML: a quotation mark is never closed.")
        text = (self._match(bare) or self._fail("a value")).strip()
        if text.lower() in ("true", "false"):
            return text.lower() == "true"
        if not _NUMBER.fullmatch(text):
            return UnquotedText(text)
        return AmbiguousNumber(text) if AmbiguousNumber.PATTERN.fullmatch(text) else number(text, self._line)

    def _entries(self, closer: str, depth: int) -> Iterator[None]:
        """Pauses at each entry of a list or an inline table, for the caller to read it."""
        check_nesting(depth, self._line)
        while self._skip_gap():
            if self._accept(closer):
                return
            yield
            self._skip_gap()
            if not self._accept(",") and not self._text.startswith(closer, self._at):
                self._fail(f"a comma or {closer}")
        self._fail(closer)

    def _quoted(self) -> str | None:
        line, token = self._line, self._match(_QUOTED)
        if token is None:
            return None
        if not token.startswith(('"""', "'''")) and (token[0] != '"' or "\\" not in token):
            return token[1:-1]
        try:
            return str(tomllib.loads(f"text = {token}")["text"])
        except tomllib.TOMLDecodeError:
            if token.startswith(('"""', "'''")):
                raise LineError(line, "Not valid TOML: this text holds a stray \\ or a control character.") from None
            return token[1:-1]  # the backslashes are no escapes, so they are most likely those of a Windows path

    def _match(self, pattern: re.Pattern[str]) -> str | None:
        self._skip_space()
        found = pattern.match(self._text, self._at)
        if found is None:
            return None
        self._at, self._line = found.end(), self._line + found[0].count("\n")
        return found[0]

    def _accept(self, mark: str) -> bool:
        """Consumes `mark` if it comes next, and returns whether it did."""
        self._skip_space()
        is_next = self._text.startswith(mark, self._at)
        self._at += len(mark) * is_next
        return is_next

    def _skip_space(self) -> None:
        self._at = found.end() if (found := _SPACE.match(self._text, self._at)) else self._at

    def _skip_gap(self) -> bool:
        """Skips spaces, empty lines and comments, and returns whether any text is left."""
        self._match(_GAP)
        return self._at < len(self._text)

    def _fail(self, expected: str) -> NoReturn:
        raise LineError(self._line, f"Not valid TOML: expected {expected}.")

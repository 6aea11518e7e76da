"""The mapping that TOML and JSON are both read into, and errors that name a line."""

from __future__ import annotations

from typing import Any

from simcli.errors import InputError
from simcli.inputs import values

MAX_NESTING = 100
MAX_DIGITS = 1_000


class LocatedDict(dict[str, Any]):
    """Keys and values from a file, with the line of each key."""

    def __init__(self, *items: Any) -> None:
        super().__init__(*items)
        self.lines: dict[str, int] = {}

    def add(self, key: str, value: Any, line: int) -> None:
        if key in self:
            raise LineError(line, twice(values.shown(key), self.lines[key]))
        self[key], self.lines[key] = value, line


class UnquotedText(str):
    """A value without quotation marks that TOML itself has no meaning for, such as `2,5` or `yes`."""


class LineError(InputError):
    """An error on one line of a file. The caller that knows the file adds its name, with `files.named`."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(line, message)
        self.line, self.message = line, message

    def __str__(self) -> str:
        return f"line {self.line}: {self.message}" if self.line else self.message


def line_of(mapping: object, key: str) -> int:
    """The line of a key, or 0 if the mapping is not from a file."""
    return mapping.lines.get(key, 0) if isinstance(mapping, LocatedDict) else 0


def on_line(line: int) -> str:
    return f" (line {line})" if line else ""


def twice(what: str, first_line: int) -> str:
    return f"{what} is given twice" + (f": here, and on line {first_line}." if first_line else ".")


def check_nesting(depth: int, line: int) -> None:
    if depth > MAX_NESTING:
        raise LineError(line, f"This is nested too deeply: the limit is {MAX_NESTING} levels.")


def number(text: str, line: int) -> int | float:
    """Converts a literal that TOML or JSON itself takes for a number, within the limits on its size."""
    if len(text) > MAX_DIGITS:
        raise LineError(line, f"A number may have {MAX_DIGITS:,} digits at most.")
    if "x" in text or not set(text) & set(".eE"):
        return int(text, 0)
    if abs(float(text)) == float("inf"):
        raise LineError(line, f"The number {values.shown(text)} is too large.")
    return float(text)

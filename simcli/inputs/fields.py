"""Reads the keys of a position or a strategy file, with a clear error for one that is missing, misspelt or invalid."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from simcli.errors import InputError
from simcli.inputs import names, values
from simcli.inputs.config.located import LocatedDict, line_of, on_line


class Fields:
    """The keys of one mapping, matched as `names.fold` does. `finish` refuses any key that was never asked for."""

    def __init__(self, data: object, where: str = "the position") -> None:
        if not isinstance(data, Mapping):
            raise InputError(f"Expected keys and values for {where}, not {values.shown(data)}.")
        self.where = where
        self._asked: list[str] = []
        self._data: dict[str, Any] = {}
        self._typed: dict[str, tuple[str, int]] = {}  # for each folded key, its spelling in the file and its line
        for key, value in data.items():
            folded = names.fold(str(key))
            if folded in self._data:
                raise _repeated(key, where, self.line(folded), line_of(data, key))
            self._data[folded], self._typed[folded] = value, (str(key), line_of(data, key))
        self._dotted = [key for key in self._data if "." in key]

    def line(self, key: str) -> int:
        """The line of a key in its file, or 0 if that is not known."""
        return self._typed.get(names.fold(key), ("", 0))[1]

    def has(self, key: str) -> bool:
        self._asked.append(key)
        folded = names.fold(key)
        if self._dotted:
            self._nest(folded)
        return self._data.get(folded) is not None

    def _nest(self, head: str) -> None:
        """Moves `turn.seat` under `turn`. This waits until `turn` is asked for, as other keys may contain a dot."""
        dotted = [key for key in self._dotted if key.startswith(head + ".")]
        if not dotted:
            return
        nested, merged = self._data.get(head, {}), LocatedDict()
        if not isinstance(nested, Mapping):
            raise _repeated(head, self.where, self.line(head), self.line(dotted[0]))
        for key, value in nested.items():
            merged.add(key, value, line_of(nested, key))
        for key in dotted:
            rest = self._typed[key][0].partition(".")[2]
            if rest in merged:
                raise _repeated(key, self.where, merged.lines[rest], self.line(key))
            merged.add(rest, self._data.pop(key), self.line(key))
            self._dotted.remove(key)
        self._data[head] = merged
        self._typed.setdefault(head, self._typed[dotted[0]])

    def get(self, key: str, default: Any = None) -> Any:
        """A key's value. Without a default, the key must be there."""
        if self.has(key):
            return self._data[names.fold(key)]
        if default is None:
            close = names.nearest(key, sorted(set(self._data) - set(self._asked)), cutoff=0.7)
            guess = f" Is '{close}'{on_line(self.line(close))} misspelt?" if close else ""
            raise InputError(f"'{key}' is missing from {self.where}.{guess}")
        return default

    def what(self, key: str) -> str:
        """How an error message refers to a key."""
        return f"'{key}' in {self.where}{on_line(self.line(key))}"

    def whole(self, key: str, low: int, high: int, default: int | None = None) -> int:
        return values.to_whole(self.get(key, default), self.what(key), low, high)

    def flag(self, key: str, default: bool | None = None) -> bool:
        return values.to_flag(self.get(key, default), self.what(key))

    def choice(self, key: str, choices: Sequence[str], default: str | None = None) -> int:
        """The index of a key's value among `choices`."""
        return index_of(self.get(key, default), choices, f"value of {self.what(key)}:")

    def items(self, key: str, length: int | None = None, default: Sequence[Any] | None = None) -> list[Any]:
        found = as_list(self.get(key, default), self.what(key))
        if length is not None and len(found) != length:
            raise InputError(f"{self.what(key)} must have {length} entries, not {len(found)}.")
        return found

    def wholes(self, key: str, length: int | None, low: int, high: int, default: list[int] | None = None) -> list[int]:
        what = f"Each of {self.what(key)}"
        return [values.to_whole(item, what, low, high) for item in self.items(key, length, default)]

    def counts(self, keys: Sequence[str], high: int) -> list[int]:
        """Reads a mapping that holds only counts, in the order of `keys`. One that is left out is 0."""
        counts = [self.whole(key, 0, high, 0) for key in keys]
        self.finish()
        return counts

    def finish(self) -> None:
        asked = {names.fold(key) for key in self._asked}
        for key in self._data:
            if key not in asked:
                raise names.unknown(key, dict.fromkeys(self._asked), f"key in {self.where}{on_line(self.line(key))}:")


def _repeated(key: str, where: str, *lines: int) -> InputError:
    places = f", on lines {min(lines)} and {max(lines)}" if len(set(lines)) > 1 else on_line(lines[0])
    return InputError(f"{values.shown(key)} is given twice in {where}{places}.")


def as_list(value: object, what: str) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise InputError(f"{what} must be a list, not {values.shown(value)}.")
    return list(value)


def index_of(name: object, choices: Sequence[str], kind: str) -> int:
    """The index of a typed name among `choices`."""
    return choices.index(name if isinstance(name, str) and name in choices else names.pick(str(name), choices, kind))

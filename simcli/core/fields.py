"""Reading a snapshot, with a clear error for whatever is missing, misspelt or impossible."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from simcli import names, values
from simcli.errors import InputError


class Fields:
    """The keys of one mapping in a position. `finish` refuses any key that was never asked for."""

    def __init__(self, data: object, where: str = "the position") -> None:
        if not isinstance(data, Mapping):
            raise InputError(f"Expected keys and values for {where}, not {values.shown(data)}.")
        self.where = where
        self._asked: list[str] = []
        self._data: dict[str, Any] = {}
        for key, value in data.items():
            folded = names.fold(str(key))
            if folded in self._data:
                raise InputError(f"'{key}' is given twice in {where}.")
            self._data[folded] = value

    def has(self, key: str) -> bool:
        self._asked.append(key)
        return self._data.get(names.fold(key)) is not None

    def get(self, key: str, default: Any = None) -> Any:
        """A key's value. Without a default, the key must be there."""
        if self.has(key):
            return self._data[names.fold(key)]
        if default is None:
            close = names.nearest(key, set(self._data) - set(self._asked), cutoff=0.7)
            raise InputError(f"'{key}' is missing from {self.where}." + (f" Is '{close}' misspelt?" if close else ""))
        return default

    def what(self, key: str) -> str:
        """How an error message refers to a key."""
        return f"'{key}' in {self.where}"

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

    def finish(self) -> None:
        asked = {names.fold(key) for key in self._asked}
        for key in self._data:
            if key not in asked:
                raise names.unknown(key, dict.fromkeys(self._asked), f"key in {self.where}:")


def as_list(value: object, what: str) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise InputError(f"{what} must be a list, not {values.shown(value)}.")
    return list(value)


def index_of(name: object, choices: Sequence[str], kind: str) -> int:
    """Where a name stands among `choices`."""
    return choices.index(name if isinstance(name, str) and name in choices else names.pick(str(name), choices, kind))

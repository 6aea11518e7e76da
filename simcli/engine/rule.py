"""One rule that a user can set, declared once with its default, range and meaning."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from simcli.errors import InputError
from simcli.inputs import names, values

RuleValue = bool | int | float | str | tuple[str, ...]


@dataclass(frozen=True)
class Rule:
    """A rule has the type of its default: a flag, a whole number, any number, a text, or a list of texts.

    A text must be one of `choices`, if there are any.
    """

    key: str
    default: RuleValue
    meaning: str = ""
    low: float = 0
    high: float = 1_000
    choices: tuple[str, ...] = ()
    or_whole: bool = False  # besides its `choices`, it takes a whole number from `low` to `high`
    assumed: bool = False  # the default is our guess, where the written rules are silent
    rare: bool = False  # `simcli rules` shows it only when changed, or with --all
    read_item: Callable[[str], str] | None = None  # checks one entry of a list, and returns its usual spelling

    @property
    def is_free_text(self) -> bool:
        return isinstance(self.default, str) and not self.choices and not self.or_whole

    def read(self, value: object) -> RuleValue:
        """A value as typed, checked and in this rule's type."""
        if isinstance(self.default, bool):
            return values.to_flag(value, self.key)
        if isinstance(self.default, int):
            return values.to_whole(value, self.key, self.low, self.high)
        if isinstance(self.default, float):
            if isinstance(value, str) and value.strip().endswith("%") and "percent" not in self.key:
                value = float(Fraction(str(values.to_number(value.strip()[:-1], self.key))) / 100)
            return values.to_number(value, self.key, self.low, self.high)
        if self.is_free_text:
            return values.to_text(value, self.key)
        if self.or_whole and not (isinstance(value, str) and value.strip("\"' ")[:1].isalpha()):
            return values.to_whole(value, self.key, self.low, self.high)
        if isinstance(self.default, str):
            return names.pick(str(value).strip().strip("\"'"), self.choices, f"value of {self.key}:")
        return tuple(self.read_item(item) if self.read_item else item for item in self._items(value))

    def _items(self, value: object) -> list[str]:
        if isinstance(value, str):
            parts = value.strip().removeprefix("[").removesuffix("]").replace(";", ",").split(",")
            items = [part.strip().strip("\"'").strip() for part in parts]
            return [] if [item.lower() for item in items] == ["none"] else [item for item in items if item]
        if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
            return [item.strip() for item in value]
        raise InputError(f"{self.key} must be a list of texts, not {values.shown(value)}.")

    @property
    def allowed(self) -> str:
        """The values that this rule takes, in words."""
        if isinstance(self.default, bool):
            return "true or false"
        if self.is_free_text:
            return "any text"
        span = f"{self.low:.15g} to {self.high:.15g}"
        if isinstance(self.default, int | float):
            return span + (", fractions too" if isinstance(self.default, float) else "")
        choices = [*self.choices, *([span] if self.or_whole else [])]
        return names.listing(choices, "or") if choices else "a list"

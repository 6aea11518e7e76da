"""Cards from a spreadsheet: a row for each card, and a rule key for each of its cells."""

from __future__ import annotations

import keyword
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn

from simcli import files, names, sheets, values
from simcli.core.rule import Rule
from simcli.errors import InputError
from simcli.sheets import columns
from simcli.sheets.row import check_value, fault
from simcli.sheets.table import Table, find_table, is_name_column, snake

COUNT_COLUMNS = ("count", "copies", "quantity", "qty", "of_copies", "number_of_copies")
MAX_DECK = 100_000
MAX_KEYS = 50_000
USUAL_LIMIT = 1_000_000
_KINDS = {"text": str, "decimal": float}
_KIND = "card sheet"


class Card(str):
    """A card is equal to its name, and has each column of its row as an attribute: `card.victory_points`."""

    name: str

    def __new__(cls, name: str, columns: Mapping[str, Any] | None = None) -> Card:
        card = super().__new__(cls, name)
        vars(card).update({"name": str(name), **(columns or {})})  # these hide the methods of str, such as `count`
        return card

    def __getattr__(self, column: str) -> Any:
        known = vars(self)
        if keyword.iskeyword(column.removesuffix("_")) and column.removesuffix("_") in known:
            return known[column.removesuffix("_")]
        nearest = None if column.startswith("_") else names.nearest(column, known)
        guess = f" Did you mean '{nearest}'?" if nearest else ""
        raise AttributeError(f"The card '{self}' has no column '{column}'.{guess} It has: {', '.join(known)}.")

    def __setattr__(self, column: str, value: object) -> NoReturn:
        raise AttributeError(f"Cannot change {column} of '{self}': all games share a card. Keep changes in the state.")

    def __delattr__(self, column: str) -> NoReturn:
        self.__setattr__(column, None)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), dict(vars(self)))

    def __copy__(self) -> Card:
        return self

    def __deepcopy__(self, memo: object) -> Card:
        return self


@dataclass(frozen=True)
class Sheet:
    path: Path
    content: bytes = field(repr=False)  # of the file, from which `read` gives the same sheet elsewhere
    names: tuple[str, ...]
    columns: tuple[str, ...]  # besides that of the names
    name_column: str
    count_column: str | None
    rules: tuple[Rule, ...] = field(repr=False)

    @classmethod
    def read(cls, path: Path, content: bytes | None = None) -> Sheet:
        """A CSV or .xlsx file, or `cards.xlsx#Worksheet`. With `content`, the disk is not touched."""
        if content is None:
            content = files.read_bytes(sheets.file_of(path), _KIND)
        table = find_table(sheets.read_rows(path, _KIND, is_name_column, content), path)
        cards, headers = _names(table, path), _headers(table, path)
        name_column = headers.pop(table.name_at, ("name", "", None))[0]
        if len(cards) * len(headers) > MAX_KEYS:
            raise InputError(f"{path} has more than the limit of {MAX_KEYS:,} cells.")
        counts = [key for key, _, kind in headers.values() if key in COUNT_COLUMNS and kind is None]
        if len(counts) > 1:
            raise fault(path, table.header.line, f"Both {counts[0]} and {counts[1]} could count the cards. Rename one.")
        by_column = []
        for at, (key, label, kind) in headers.items():
            cells = {row.line: row.cells[at] for row in table.rows}
            found = columns.typed(path, label, cells, int if key in counts else kind)
            low, high = (0, MAX_DECK) if key in counts else _range(found)
            rules = [
                Rule(_key(card, key), value, f"{label} of {card}", low, high)
                for card, value in zip(cards, found, strict=True)
            ]
            for line, rule in zip(cells, rules, strict=True) if key in counts else ():
                values.to_whole(rule.default, f"{path}, line {line}: {label}", low, high)
            by_column.append(rules)
        keys = tuple(key for key, _, _ in headers.values())
        by_card = tuple(rule for rules in zip(*by_column, strict=True) for rule in rules)
        return cls(path, content, tuple(cards), keys, name_column, counts[0] if counts else None, by_card)

    def cards(self, rules: Mapping[str, Any]) -> list[Card]:
        """A card for each row, with the values in force. A key that `rules` lacks has the sheet's value."""
        held = {rule.key: rules.get(rule.key, rule.default) for rule in self.rules}
        held |= {rule.key: float(held[rule.key]) for rule in self.rules if isinstance(rule.default, float)}
        return [
            Card(name, {self.name_column: name, **{column: held[_key(name, column)] for column in self.columns}})
            for name in self.names
        ]

    def deck(self, rules: Mapping[str, Any]) -> list[Card]:
        """Each card as often as its count says, or once if the sheet has no such column."""
        cards = self.cards(rules)
        counts = [getattr(card, self.count_column) if self.count_column else 1 for card in cards]
        if sum(counts) > MAX_DECK:
            raise InputError(f"The deck of {self.path} has {sum(counts):,} cards, and the limit is {MAX_DECK:,}.")
        return [card for card, count in zip(cards, counts, strict=True) for _ in range(count)]


def _key(card: str, column: str) -> str:
    return f"card.{card}.{column}"


def _names(table: Table, path: Path) -> list[str]:
    found: dict[str, tuple[str, int]] = {}
    for row in table.rows:
        name = " ".join(row.cells[table.name_at].split())
        other, line = found.setdefault(names.fold(name), (name, row.line))
        if line != row.line:
            raise fault(path, row.line, f"The card '{name}' repeats '{other}' of line {line}. Each needs its own name.")
    return [name for name, _ in found.values()]


def _headers(table: Table, path: Path) -> dict[int, tuple[str, str, type | None]]:
    """By each named column's place: its key, its name as typed, and the type that `(text)` or `(decimal)` asks for."""
    found: dict[int, tuple[str, str, type | None]] = {}
    line = table.header.line
    for at, cell in enumerate(table.header.cells):
        if not cell:
            continue
        check_value(cell, f"{path}, line {line}: The header")
        label = " ".join(cell.split())
        asked = re.fullmatch(r"(.+?) ?\((text|decimal)\)", label, re.IGNORECASE)
        label, kind = (asked[1], _KINDS[asked[2].lower()]) if asked else (label, None)
        key = snake(label)
        if not key:
            raise fault(path, line, f"The column '{label}' needs a name with a letter or a digit in it.")
        for other in (other for known, other, _ in found.values() if known == key):
            raise fault(path, line, f"The columns '{other}' and '{label}' are both called {key}. Rename one.")
        found[at] = key, label, kind
    return found


def _range(found: list[columns.Value]) -> tuple[int, int]:
    largest = max((abs(value) for value in found if not isinstance(value, str)), default=0)
    limit = max(USUAL_LIMIT, 10 ** (len(str(int(largest))) + 1))
    return -limit, limit

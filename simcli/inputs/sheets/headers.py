"""What the header of a card sheet says of each column: its key, and whether it names or counts the cards."""

from __future__ import annotations

import collections
import re
import unicodedata
from dataclasses import dataclass, replace
from pathlib import Path

from simcli.inputs import names
from simcli.inputs.scalars import SPREADSHEET
from simcli.inputs.sheets.row import SheetRow, check_value, fault

NAME_COLUMNS = ("name", "card_name", "card", "title")
COUNT_COLUMNS = ("count", "copies", "quantity", "qty", "of_copies", "number_of_copies")
_COUNT_WORDS = {
    *("count", "copies", "quantity", "qty", "amount", "amt", "frequency"),
    *("anzahl", "menge", "stück", "aantal", "antal"),
    *("quantité", "qté", "exemplaires", "cantidad", "copias", "quantità"),
}
_VAGUE_WORDS = {"number", "num", "no", "nr", "n", "x", "many", "total", "deck"}  # may or may not mean a count
_FILLER_WORDS = {"item", "items", "card", "cards", "in", "of", "per", "the", "how", "box"}
_MARK = re.compile(r"(.*?) ?\((text|decimal|number|count|name|flag)\)", re.IGNORECASE)


@dataclass(frozen=True)
class Column:
    at: int
    key: str
    label: str  # as typed, without its mark
    mark: str  # `text` for the header `Rank (text)`; empty if the header does not end in a word of `_MARK`


def snake_case(header: str) -> str:
    """`Victory Points` is `victory_points`."""
    return "number" if header == "#" else re.sub(r"[\W_]+", "_", names.fold(header)).strip("_")


def spelt_out(header: str) -> str:
    """A key in which symbols are replaced by their names: `Cost 🐟` is `cost_fish`, and `%` is `percent`."""
    text = header.replace("\N{VARIATION SELECTOR-16}", "")
    return snake_case(re.sub(r"[^\w ]", lambda symbol: f" {_symbol_name(symbol[0])} ", text))


def _symbol_name(symbol: str) -> str:
    return unicodedata.name(symbol, f"u{ord(symbol):x}").removesuffix(" SIGN")


def is_name_column(cell: str) -> bool:
    marked = _MARK.fullmatch(cell)
    return marked[2].lower() == "name" if marked else snake_case(cell) in NAME_COLUMNS and not cell.endswith(":")


def is_marked(cell: str) -> bool:
    return _MARK.fullmatch(cell) is not None


def read(header: SheetRow, path: Path) -> list[Column]:
    """The columns that have a header."""
    found = []
    for at, cell in enumerate(header.cells):
        if cell:
            check_value(cell, f"{path}, line {header.line}: The header")
            label = " ".join(cell.split())
            marked = _MARK.fullmatch(label)
            label, mark = (marked[1] or marked[2], marked[2].lower()) if marked else (label, "")
            found.append(Column(at, snake_case(label), label, mark))
    uses = collections.Counter(each.key for each in found)
    found = [each if each.key and uses[each.key] == 1 else replace(each, key=spelt_out(each.label)) for each in found]
    by_key: dict[str, Column] = {}
    for each in found:
        if (other := by_key.setdefault(each.key, each)) is not each:
            message = f"The columns '{other.label}' and '{each.label}' are both called {each.key}. Rename one."
            raise fault(path, header.line, message)
    for mark in ("name", "count"):
        if len(both := [f"'{each.label}'" for each in found if each.mark == mark]) > 1:
            raise fault(path, header.line, f"Only one column can end in ({mark}), and {names.listing(both)} do.")
    return found


def may_count(column: Column) -> bool:
    return column.mark == "count" or (not column.mark and not _COUNT_WORDS.isdisjoint(column.key.split("_")))


def count_column(found: list[Column], header: SheetRow, body: list[SheetRow], path: Path) -> Column | None:
    """The column that says how often each card is in the deck. It is an error if a column only might mean that."""
    unmarked = [each for each in found if not each.mark]
    numeric = [each for each in unmarked if _holds_counts([row.cells[each.at] for row in body])]
    words = {each: set(each.key.split("_")) for each in numeric}
    sure = (
        [each for each in found if each.mark == "count"]
        or [each for each in unmarked if each.key in COUNT_COLUMNS]
        or [e for e in numeric if words[e] & _COUNT_WORDS and words[e] <= _COUNT_WORDS | _VAGUE_WORDS | _FILLER_WORDS]
    )
    if len(sure) > 1:
        message = f"Both {sure[0].key} and {sure[1].key} could count the cards. End the header of one with (count)."
        raise fault(path, header.line, message)
    for each in [] if sure else numeric:
        is_vague = bool(words[each] & _VAGUE_WORDS or "#" in each.label) and words[each] <= _VAGUE_WORDS | _FILLER_WORDS
        if words[each] & _COUNT_WORDS or (is_vague and not _is_serial([row.cells[each.at] for row in body])):
            doubt = f"The column '{each.label}' may say how often each card is in the deck."
            remedy = f"If it does, call it '{each.label} (count)'. If not, call it '{each.label} (number)'."
            raise fault(path, header.line, f"{doubt} {remedy}")
    return sure[0] if sure else None


def _holds_counts(cells: list[str]) -> bool:
    """Whether at least half of the filled cells are whole numbers, perhaps written as `3x`."""
    filled = [cell for cell in cells if cell]
    return 0 < len(filled) <= 2 * sum(re.fullmatch(r"x? ?\d+(\.0+)? ?x?", cell, re.I) is not None for cell in filled)


def _is_serial(cells: list[str]) -> bool:
    """Whether the cells number the rows."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and SPREADSHEET.is_number(cell)]
    return len(numbers) == len(cells) > 1 and numbers == sorted(set(numbers))

"""Finding the table in a sheet: its header below any title, and its named rows above any total or notes."""

from __future__ import annotations

import contextlib
import math
import re
from dataclasses import dataclass
from pathlib import Path

from simcli import names, values
from simcli.errors import InputError
from simcli.sheets import columns
from simcli.sheets.row import Row, check_value, fault

NAME_COLUMNS = ("name", "card_name", "card", "title")
_TOTAL = re.compile(r"(grand )?totals?|sum|summe|gesamt|totale|totaal|somme|suma")
_NOTE = re.compile(r"(notes?|sources?|nb|todo) ?:|\* |//", re.IGNORECASE)
MAX_TITLE_ROWS = 30


@dataclass(frozen=True)
class Table:
    header: Row
    name_at: int
    rows: list[Row]


def snake(header: str) -> str:
    """`Victory Points` is `victory_points`."""
    return "number" if header == "#" else re.sub(r"[\W_]+", "_", names.fold(header)).strip("_")


def is_name_column(cell: str) -> bool:
    return snake(cell) in NAME_COLUMNS and not cell.endswith(":")


def find_table(rows: list[Row], path: Path) -> Table:
    start = _header_at(rows, path)
    header = rows[start]
    body = [row for row in rows[start + 1 :] if row.cells != header.cells]
    name_at = _name_at(header, body)
    body = [row for row in body if not _is_blank(row, name_at)]
    while body and is_note(body[-1]) and (len(header.filled) > 1 or _NOTE.match(body[-1].filled[0])):
        body.pop()
    if len(body) > 1 and _is_total(body[-1], body[:-1], name_at, path):
        body.pop()
    if not body:
        raise fault(path, header.line, "There are no rows under this header.")
    spaced = all(row.after_gap for row in body[1:]) and len(body) > 2
    unnamed = [at for at, cell in enumerate(header.cells) if not cell and at != name_at and not _is_index(body, at)]
    for row in body:
        try:
            _check(row, header, name_at, unnamed, spaced)
        except InputError as error:
            raise fault(path, row.line, error) from None
    return Table(header, name_at, body)


def _header_at(rows: list[Row], path: Path) -> int:
    found, widest = None, 0
    for at, row in enumerate(rows[:MAX_TITLE_ROWS]):
        is_wider, has_numbers = len(row.filled) > widest, any(map(columns.is_number, row.filled))
        if found is None and is_name_column(row.filled[0]) and len(row.filled) >= widest:
            found = at
        elif is_wider and any(map(is_name_column, row.filled)):
            is_below_title = found is not None and len(rows[found].filled) <= 2 and not has_numbers
            found = at if is_below_title or (found is None and (widest < 2 or not has_numbers)) else found
        widest = max(widest, len(row.filled))
    if found is not None:
        return found
    for at, row in enumerate(rows[:-1]):
        below = rows[at + 1]
        is_label = row.filled[0].endswith(":") or (below.after_gap and len(row.filled) < len(below.filled))
        if len(row.filled) > 1 and not is_label:
            if not any(map(columns.is_number, row.filled)):
                return at
            break
    hint = "Above the cards there must be a row that names the columns, such as: name, cost, count."
    raise InputError(f"{path} has no header. {hint}")


def _name_at(header: Row, body: list[Row]) -> int:
    keys = [snake(cell) for cell in header.cells]
    for wanted in NAME_COLUMNS:
        if wanted in keys:
            return keys.index(wanted)
    return next(
        at for at, key in enumerate(keys) if key or (any(r.cells[at] for r in body) and not _is_index(body, at))
    )


def _is_index(body: list[Row], at: int) -> bool:
    """The row numbers that pandas and R write in a first column without a header."""
    return at == 0 and all(row.cells[at].isdecimal() for row in body)


def _is_blank(row: Row, name_at: int) -> bool:
    """Formulas and tick boxes are often filled down beyond the last row."""
    return not row.cells[name_at] and all(cell == "0" or columns.flag(cell) is False for cell in row.filled)


def _is_sentence(text: str) -> bool:
    return len(text.split()) > 5 or (len(text.split()) > 2 and text.endswith(".")) or text.endswith(":")


def is_note(row: Row) -> bool:
    """A lone cell that says it is a note, or a sentence set apart by an empty row."""
    text = row.filled[0]
    return len(row.filled) == 1 and (_NOTE.match(text) is not None or (row.after_gap and _is_sentence(text)))


def _is_total(row: Row, above: list[Row], name_at: int, path: Path) -> bool:
    """Whether a last row is called Total, or nothing, and adds up the rows above it."""
    name = row.cells[name_at]
    if name and not _TOTAL.fullmatch(name.casefold().rstrip(": ")):
        return False
    adds_up = []
    for at in (at for at, cell in enumerate(row.cells) if columns.is_number(cell)):
        cells = [each.cells[at] for each in (row, *above) if columns.is_number(each.cells[at])]
        mark = columns.decimal_mark(cells)
        with contextlib.suppress(InputError):
            total, *parts = (columns.number(cell, "", mark) for cell in cells)
            adds_up.append(math.isclose(total, sum(parts)) and total != 0)
    if name and not any(adds_up):
        message = f"'{name}' is not the sum of the rows above. If it is a card, move it up; if not, delete the row."
        raise fault(path, row.line, message)
    labels = [cell for cell in row.filled if not columns.is_number(cell)]
    return bool(name) or (any(adds_up) and all(_TOTAL.fullmatch(cell.casefold().rstrip(": ")) for cell in labels))


def _check(row: Row, header: Row, name_at: int, unnamed: list[int], spaced: bool) -> None:
    name = row.cells[name_at]
    check_value(name, "The name")
    for cell in filter(None, (row.cells[at] for at in unnamed)):
        raise InputError(
            f"{values.shown(cell)} is in a column that has no name in the header (line {header.line}). "
            "Name the column, or put quotation marks around a cell that holds the separator."
        )
    if not name:
        raise InputError(f"This row holds {values.shown(row.filled[0])}, but no name.")
    if len(row.filled) == 1 and len(header.filled) > 1 and ((row.after_gap and not spaced) or _is_sentence(name)):
        raise InputError(
            f"{values.shown(name)} stands alone in its row. If it is a heading or a note, start it with '# '. "
            "If it is a card, fill in one of its cells."
        )

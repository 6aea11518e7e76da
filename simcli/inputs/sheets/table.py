"""Finding the table in a sheet: its header below any title, and its named rows above any total or notes."""

from __future__ import annotations

import itertools
import re
from dataclasses import dataclass, replace
from pathlib import Path

from simcli.errors import InputError
from simcli.inputs import values
from simcli.inputs.scalars import SPREADSHEET
from simcli.inputs.sheets import columns, headers
from simcli.inputs.sheets.headers import NAME_COLUMNS, Column, is_name_column
from simcli.inputs.sheets.row import MergedCell, SheetRow, check_value, fault
from simcli.inputs.sheets.totals import without_totals

_NOTE = re.compile(r"(notes?|sources?|nb|todo) ?:|\* |//", re.IGNORECASE)
MAX_TITLE_ROWS = 30


@dataclass(frozen=True)
class CardTable:
    columns: list[Column]  # those that have a header
    name_at: int | None  # None if the cards have no names
    count: Column | None
    rows: list[SheetRow]


def find_table(rows: list[SheetRow], path: Path) -> CardTable:
    start = _header_at(rows, path)
    header = rows[start]
    named = headers.read(header, path)
    body = [_unmerged(row) for row in rows[start + 1 :] if row.cells != header.cells and not _is_merged_heading(row)]
    while body and is_note(body[-1]) and (len(header.filled) > 1 or _NOTE.match(body[-1].filled[0])):
        body.pop()
    name_at = _name_at(named, header, body)
    body = [row for row in body if not _is_blank(row, name_at)]
    if not body:
        raise fault(path, header.line, "There are no rows under this header.")
    body = without_totals(body, header, name_at, path)
    spaced = all(row.after_gap for row in body[1:]) and len(body) > 2
    unnamed = [at for at, cell in enumerate(header.cells) if not cell and at != name_at and not _is_index(body, at)]
    only_ticks = all(columns.is_tick(cell) for row in body for at, cell in enumerate(row.cells) if at != name_at)
    for row in body:
        may_be_heading = (row.after_gap and not spaced) or not (only_ticks or row is body[-1])
        try:
            _check(row, header, name_at, unnamed, may_be_heading)
        except InputError as error:
            raise fault(path, row.line, error) from None
    return CardTable(named, name_at, headers.count_column(named, header, body, path), body)


def _header_at(rows: list[SheetRow], path: Path) -> int:
    """The index of the header: a row with a column such as `name`, or else the first row of several headings."""
    found, widest = None, 0
    for at, row in enumerate(rows[:MAX_TITLE_ROWS]):
        is_wider, has_numbers = len(row.filled) > widest, any(map(SPREADSHEET.is_number, row.filled))
        if found is None and is_name_column(row.filled[0]) and len(row.filled) >= widest:
            found = at
        elif is_wider and any(map(is_name_column, row.filled)):
            is_below_title = found is not None and len(rows[found].filled) <= 2 and not has_numbers
            found = at if is_below_title or (found is None and (widest < 2 or not has_numbers)) else found
        widest = max(widest, len(row.filled))
    if found is not None:
        return found
    for at, (row, below) in enumerate(itertools.pairwise(rows)):
        is_label = row.filled[0].endswith(":") or (below.after_gap and len(row.filled) < len(below.filled))
        if len(row.filled) > 1 and not is_label:
            if _is_header(row, rows[at + 1 : at + MAX_TITLE_ROWS]):
                return at
            break
    raise InputError(
        f"{path} has no header. Above the cards there must be a row that names the columns, such as: name, cost, "
        "count. If there is one, end the header of the cards' names with (name)."
    )


def _is_header(row: SheetRow, below: list[SheetRow]) -> bool:
    """A header may hold numbers if they count up, as for 2, 3 and 4 players, or if one of its words heads numbers."""
    numbers = [cell for cell in row.filled if SPREADSHEET.is_number(cell)]
    if not numbers or any(map(headers.is_marked, row.filled)):
        return True
    steps = [int(b) - int(a) for a, b in itertools.pairwise(numbers)] if all(map(str.isdecimal, numbers)) else []
    over_numbers = any(
        cell[:1].isalpha() and len(cell) > 1 and all(SPREADSHEET.is_number(each.cells[at]) for each in below)
        for at, cell in enumerate(row.cells)
    )
    return (len(steps) > 1 and len(set(steps)) == 1 and steps[0] > 0) or (over_numbers and len(below) > 1)


def _name_at(named: list[Column], header: SheetRow, body: list[SheetRow]) -> int | None:
    """The column of names: one with a header such as `name`, or else the first, unless it holds counts or values."""
    by_key = {each.key: each.at for each in named if each.mark in ("", "text")}
    called = [each.at for each in named if each.mark == "name"] + [by_key[key] for key in NAME_COLUMNS if key in by_key]
    if called:
        return called[0]
    others = {each.at for each in named if headers.may_count(each) or each.mark not in ("", "text")}
    for at in (at for at in range(len(header.cells)) if at not in others):
        cells = [row.cells[at] for row in body if row.cells[at]]
        if header.cells[at] or (cells and not _is_index(body, at)):
            are_numbers = 2 * sum(map(SPREADSHEET.is_number, cells)) > len(cells)
            return None if are_numbers and (others & set(range(at)) or len(set(cells)) < len(cells)) else at
    return None


def _is_merged_heading(row: SheetRow) -> bool:
    first = row.cells.index(row.filled[0])
    return len(row.filled) == 1 and isinstance(row.cell(first + 1), MergedCell)


def _unmerged(row: SheetRow) -> SheetRow:
    """A cell that is merged across columns holds for each of them."""
    return replace(row, cells=tuple(cell.source if isinstance(cell, MergedCell) else cell for cell in row.cells))


def _is_index(body: list[SheetRow], at: int) -> bool:
    """Whether the column holds the row numbers that pandas and R write first, under an empty header."""
    return at == 0 and all(row.cells[at].isdecimal() for row in body)


def _is_blank(row: SheetRow, name_at: int | None) -> bool:
    """Whether a row holds only the zeros and unticked boxes that result from filling cells down past the last card."""
    is_card = all(row.cells) if name_at is None else row.cells[name_at]
    return not is_card and all(cell == "0" or SPREADSHEET.flag(cell) is False for cell in row.filled)


def _is_sentence(text: str) -> bool:
    return len(text.split()) > 5 or (len(text.split()) > 2 and text.endswith(".")) or text.endswith(":")


def is_note(row: SheetRow) -> bool:
    """Whether the row is one cell that starts like `Note:`, or one sentence below an empty row."""
    text = row.filled[0]
    return len(row.filled) == 1 and (_NOTE.match(text) is not None or (row.after_gap and _is_sentence(text)))


def _check(row: SheetRow, header: SheetRow, name_at: int | None, unnamed: list[int], may_be_heading: bool) -> None:
    first = values.shown(row.filled[0])
    if row.marked_as:
        raise InputError(
            f"The row of {first} is {row.marked_as}. If the card is in the deck, undo that. "
            "If not, start the row with '# '."
        )
    for cell in filter(None, (row.cells[at] for at in unnamed)):
        raise InputError(
            f"{values.shown(cell)} is in a column that has no name in the header (line {header.line}). "
            "Name the column, or put quotation marks around a cell that holds the separator."
        )
    if name_at is None:
        return
    name = row.cells[name_at]
    check_value(name, "The name")
    if not name:
        raise InputError(
            f"This row holds {first}, but no name. If it is a card, name it. "
            "To skip the row, write '# note' in its first cell."
        )
    if len(row.filled) == 1 and len(header.filled) > 1 and (may_be_heading or _is_sentence(name)):
        raise InputError(
            f"{first} stands alone in its row. If it is a heading or a note, start it with '# '. "
            "If it is a card, fill in one of its cells."
        )

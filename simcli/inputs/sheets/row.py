"""A row of a sheet, and its cells."""

from __future__ import annotations

import functools
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from simcli.errors import InputError

MAX_ROWS = 20_000
MAX_COLUMNS = 200
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\u200b\u200e\u200f\u2060\ufeff]")
_ERROR = re.compile(r"#(N/A|NV|[^\W\d][\w/¡¿]*[!?])|Err:\d{3}|#{3,}")


class Formula(str):
    """A formula whose value the workbook does not hold."""


class MergedCell(str):
    """An empty cell that a merged one to its left covers."""

    source: str  # the text of the merged cell


@dataclass(frozen=True)
class SheetRow:
    line: int
    cells: tuple[str, ...]
    after_gap: bool = False  # the row above it is empty
    marked_as: str = ""  # "hidden" or "struck through" if a workbook shows the row so, and otherwise empty

    @functools.cached_property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def cell(self, at: int) -> str:
        return self.cells[at] if at < len(self.cells) else ""


def tidy(text: str) -> str:
    """Strips spaces, invisible characters, and the `'` or `="..."` that makes a spreadsheet keep a cell as text."""
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).replace("\N{NO-BREAK SPACE}", " ").strip()
    if wrapped := re.fullmatch(r'="([^"]*)"', text):
        return wrapped[1].strip()
    return text[1:] if re.match(r"'([=+@'-]|[\d.,]+$)", text) else text


def check_value(cell: str, what: str) -> None:
    """Refuses a cell in which a formula has failed, or has never been worked out."""
    if isinstance(cell, Formula):
        raise InputError(
            f"{what} is a formula with no saved value. Open the file in a spreadsheet program, and save it again."
        )
    if cell == cell.upper().replace("ERR:", "Err:") and _ERROR.fullmatch(cell):
        raise InputError(f"{what} holds the spreadsheet error {cell}.")


def fault(path: Path, line: int, message: object) -> InputError:
    return InputError(f"{path}, line {line}: {message}")


def check_size(rows: int, columns: int, path: Path, line: int) -> None:
    if columns > MAX_COLUMNS:
        raise fault(path, line, f"A sheet may have {MAX_COLUMNS} columns at most.")
    if rows > MAX_ROWS:
        raise fault(path, line, f"A sheet may have {MAX_ROWS:,} rows at most.")


def add_row(rows: list[SheetRow], line: int, cells: list[str], after_gap: bool, path: Path) -> bool:
    """Keeps a row if it holds anything, and says whether it did."""
    while cells and not cells[-1] and not isinstance(cells[-1], MergedCell):
        cells.pop()
    if any(cells):
        check_size(len(rows) + 1, len(cells), path, line)
        rows.append(SheetRow(line, tuple(cells), after_gap))
    return any(cells)

"""Reading CSV files and workbooks as rows of text, however they were saved."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from simcli.errors import InputError
from simcli.inputs import files
from simcli.inputs.sheets import delimited
from simcli.inputs.sheets.row import SheetRow

_TEXTS = (".csv", ".tsv", ".tab")
_WORKBOOKS = (".xlsx", ".xlsm")
_UNSUPPORTED = (".xls", ".xlsb", ".ods", ".fods", ".numbers", ".gsheet")
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SAVE_AS = "Save or export it as .xlsx or CSV."


def file_of(path: Path) -> Path:
    """The file itself, without the worksheet in `cards.xlsx#Worksheet`."""
    return split(path)[0]


def is_sheet(path: Path) -> bool:
    return file_of(path).suffix.lower() in (*_TEXTS, *_WORKBOOKS, *_UNSUPPORTED)


def read_rows(path: Path, kind: str, expected: Callable[[str], bool], content: bytes | None = None) -> list[SheetRow]:
    """The rows of a sheet, padded to one width. Empty rows, empty columns and `# comments` are left out.

    `expected` says whether a cell is typical of this kind of file, which helps to find a CSV file's separator.
    """
    rows = whole_rows(path, kind, expected, content)
    used = used_columns(rows)
    return [replace(row, cells=tuple(row.cell(at) for at in used)) for row in rows]


def used_columns(rows: list[SheetRow]) -> list[int]:
    return sorted({at for row in rows for at, cell in enumerate(row.cells) if cell})


def whole_rows(path: Path, kind: str, expected: Callable[[str], bool], content: bytes | None) -> list[SheetRow]:
    """With their empty columns."""
    file, worksheet = split(path)
    if file.suffix.lower() in _UNSUPPORTED:
        raise InputError(f"Cannot read the {kind} {file}: {file.suffix} files are not supported. {_SAVE_AS}")
    content = files.read_bytes(file, kind) if content is None else content
    if content.startswith(_OLE):
        raise InputError(f"The {kind} {file} is an old Excel file, or has a password. {_SAVE_AS}")
    if content.startswith(_ZIP):
        from simcli.inputs.sheets import workbook

        rows = workbook.rows(content, file, worksheet)
    elif content and file.suffix.lower() in _WORKBOOKS:
        raise InputError(f"The {kind} {file} is not a workbook. {_SAVE_AS}")
    else:
        rows = delimited.rows(files.read_text(file, kind, content), file, expected)
    rows = [row for row in rows if row.filled and not _is_comment(row)]
    if not rows:
        raise InputError(f"The {kind} {path} is empty.")
    return rows


def split(path: Path) -> tuple[Path, str | None]:
    found = re.fullmatch(r"(.+?\.(?:xls[xmb]?|ods|numbers))#(.*)", path.name, re.IGNORECASE)
    return (path.with_name(found[1]), found[2].strip()) if found else (path, None)


def _is_comment(row: SheetRow) -> bool:
    """Whether the row is `# a note` or a ruled line, and not a header like `# of copies` or a card like `#1 Fan`."""
    first = row.filled[0]
    if len(row.filled) == 1:
        return re.match(r"#(?!\d|[A-Z/0]+[!?]?$)|```|[-=_]{3,}$", first) is not None
    return re.match(r"#+ (?!of |copies|cards|in deck)", first, re.IGNORECASE) is not None

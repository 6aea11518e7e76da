"""The rows of CSV text, whatever its separator."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from simcli.inputs.scalars import DecimalText
from simcli.inputs.sheets.row import SheetRow, add_row, fault, tidy

SEPARATORS = "\t;|,"  # in a tie the earlier one wins, since it is less likely to be part of a cell
_NO_SEPARATOR = "\0"
_BLANK = SEPARATORS + " \n"
_SAMPLE = 200  # rows
_SAMPLE_LENGTH = 200_000  # characters


def rows(text: str, path: Path, expected: Callable[[str], bool]) -> list[SheetRow]:
    filled = text.rstrip(_BLANK)
    if not filled:
        return []
    text = filled + "".join(text[len(filled) :].partition("\n")[:2])  # a spreadsheet may save a million empty rows
    start, separator = layout(text, expected)
    found: list[SheetRow] = []
    gap = False
    for line, cells, closed in _records(text[start:], separator):
        if not closed:
            raise fault(path, line, 'A cell opens with a quotation mark (") that is never closed.')
        gap = not add_row(found, line, cells, gap, path)
    return _with_decimal_points(found) if separator == "," else found


def layout(text: str, expected: Callable[[str], bool]) -> tuple[int, str]:
    """Where the cells start, after any line such as `sep=;`, and what separates them."""
    if declared := re.match(r'"?sep=(.)"?[,;\t ]*(?=\n|$)', text, re.IGNORECASE):
        return declared.end(), declared[1]
    first_row = text.rfind("\n", 0, len(text) - len(text.lstrip(_BLANK))) + 1
    return 0, _separator(text[first_row : first_row + _SAMPLE_LENGTH], expected)


def cell_pattern(separator: str, line_end: str = "\n") -> re.Pattern[str]:
    """Its groups are the text of a quoted cell, that of a bare one, and what ends the cell."""
    mark, padding = re.escape(separator), " *+" if separator == "\t" else "[ \t]*+"
    return re.compile(rf'(?:{padding}"((?:[^"]|"")*+)"{padding}|([^{mark}\r\n]*+))({mark}|{line_end}|\Z)')


def _with_decimal_points(found: list[SheetRow]) -> list[SheetRow]:
    """If commas separate the cells and no number holds one, `1.125` is a decimal. `1.500` may still mean 1500."""
    if any(re.fullmatch(r"[+-]?[\d.]+,\d+%?", cell) for row in found for cell in row.cells):
        return found
    decimal = re.compile(r"[+-]?\d+\.\d\d[1-9]%?")
    return [
        replace(row, cells=tuple(DecimalText(c) if decimal.fullmatch(c) else c for c in row.cells)) for row in found
    ]


def _separator(text: str, expected: Callable[[str], bool]) -> str:
    """The separator that yields an expected cell; then the one that splits most rows; then the most even one."""

    def sample(separator: str) -> list[list[str]]:
        filled = (cells for _, cells, _ in _records(text, separator) if any(cells))
        return list(itertools.islice(filled, _SAMPLE))

    def fit(separator: str) -> tuple[bool, int, int]:
        split = [cells for cells in sample(separator) if len(cells) > 1]
        even = max(Counter(map(len, split)).values(), default=0)
        return any(expected(cell) for cells in split for cell in cells), len(split), even

    fits = {separator: fit(separator) for separator in SEPARATORS}
    best = max(fits, key=fits.__getitem__)
    lines = sample(_NO_SEPARATOR)
    is_list = not fits[best][0] and fits[best][1] < len(lines) - 1 and expected(lines[0][0])
    return _NO_SEPARATOR if is_list else best


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str], bool]]:
    """Each row's first line, its cells, and whether all its quotes were closed.

    The csv module either refuses padding after a quoted cell, or lets a stray quote swallow the rows below it.
    """
    line, breaks, closed = 1, 0, True
    cells: list[str] = []
    for found in cell_pattern(separator).finditer(text):
        quoted, bare, end = found.groups()
        if quoted is None:
            closed = closed and not (bare.lstrip().startswith('"') and bare.count('"') == 1)
            cells.append(bare and tidy(bare))
        else:
            breaks += quoted.count("\n")
            cells.append(tidy(quoted.replace('""', '"')))
        if end != separator:
            yield line, cells, closed
            line, breaks, closed, cells = line + breaks + 1, 0, True, []

"""Text in CSV cells, written so that a spreadsheet shows it and never runs it."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from numbers import Number

# Some spreadsheets take the full-width signs for the usual ones.
_GUARDED = re.compile(r"\s*[-=+@\uff0d\uff1d\uff0b\uff20\t\r']")
# `csv` leaves a lone carriage return bare, and spreadsheets may also split a bare cell at a semicolon or a tab.
_QUOTED = re.compile(r'[,";\t\r\n]')


def guard(text: str) -> str:
    """Puts an apostrophe before text that a spreadsheet would take for a formula."""
    return "'" + text if _GUARDED.match(text) else text


def unguard(text: str) -> str:
    return text.removeprefix("'")


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Rows as CSV. None and NaN are empty cells."""
    return "".join((",".join(map(_cell, row)) or '""') + "\n" for row in rows)


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.10g}"
    text = str(value) if isinstance(value, Number) else guard(str(value))
    return '"' + text.replace('"', '""') + '"' if _QUOTED.search(text) else text

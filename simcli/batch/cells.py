"""Text in CSV cells, written so that a spreadsheet shows it and never runs it."""

from __future__ import annotations

import csv
import io
import math
from collections.abc import Iterable

_GUARDED = ("=", "+", "-", "@", "\t", "\r", "'")


def guard(text: str) -> str:
    """Puts an apostrophe before text that a spreadsheet would take for a formula."""
    return "'" + text if text.lstrip(" ").startswith(_GUARDED) else text


def unguard(text: str) -> str:
    return text.removeprefix("'")


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Rows as CSV. None and NaN are empty cells."""
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows([_cell(value) for value in row] for row in rows)
    return out.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.10g}"
    return guard(value) if isinstance(value, str) else value

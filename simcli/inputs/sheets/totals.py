"""Tells the rows that sum up a card sheet, such as `Total` or `Average`, from its cards."""

from __future__ import annotations

import contextlib
import math
import statistics
from collections.abc import Callable
from pathlib import Path

from simcli.errors import InputError
from simcli.inputs import values
from simcli.inputs.scalars import SPREADSHEET, decimal_mark
from simcli.inputs.sheets import columns
from simcli.inputs.sheets.headers import snake_case
from simcli.inputs.sheets.row import SheetRow, fault

_TOTALS = {"total", "totals", "subtotal", "sum", "summe", "gesamt", "totale", "totaal", "somme", "suma"}
_STATISTICS = {"average", "avg", "mean", "median", "min", "max", "minimum", "maximum", "count"}
_FILLER_WORDS = {"grand", "sub", "card", "cards", "deck", "in", "of", "the", "number", "all", "per"}
_FUNCTIONS: tuple[Callable[[list[float]], float], ...] = (sum, statistics.fmean, statistics.median, min, max, len)
MAX_CANDIDATES = 200  # only this many rows, from the end, are tested as totals, which bounds the time
Numbers = dict[int, float]  # the numbers of one row, by column


def without_totals(body: list[SheetRow], header: SheetRow, name_at: int | None, path: Path) -> list[SheetRow]:
    """Drops a row if both its name and its numbers say that it sums up others. A doubtful row is an error."""
    marks = [decimal_mark(column) for column in zip(*(row.cells for row in body), strict=True)]
    header_words = {word for cell in header.filled for word in snake_case(cell).split("_")}
    labels = [_label(row, name_at) for row in body]
    candidates = [
        at
        for at, words in enumerate(labels)
        if words & (_TOTALS | _STATISTICS) or (name_at is not None and not body[at].cells[name_at])
    ][-MAX_CANDIDATES:]
    numbers = [_numbers(row, marks, name_at) for row in body]
    cards = sorted(set(range(len(body))) - set(candidates))
    if not cards:
        return body
    always_filled = [at for at in range(len(header.cells)) if all(body[card].cells[at] for card in cards)]
    is_spaced = len(cards) > 2 and all(body[card].after_gap for card in cards[1:])
    dropped: set[int] = set()
    for before, at in zip([-1, *candidates], candidates, strict=False):
        row, words = body[at], labels[at]
        spans = [(-1, at), (before, at), (-1, len(body))]  # the rows above, those since the last total, or all
        groups = [[numbers[card] for card in cards if first < card < last] for first, last in spans]
        is_apart = (row.after_gap and not is_spaced) or not all(row.cells[column] for column in always_filled)
        test = _are_statistics if words & _STATISTICS else _summed_columns
        fits = any(test(numbers[at], group) for group in groups if group)
        is_plain, is_last = words - header_words <= _TOTALS | _STATISTICS | _FILLER_WORDS, at > cards[-1]
        is_total = bool(words & _TOTALS) or is_apart or at - 1 in dropped
        if fits and is_plain and (is_total if words else is_last):
            dropped.add(at)
        elif words and (fits or is_plain) and (is_apart or (is_last and (is_total or (fits and is_plain)))):
            raise _unclear(row, "may be a card, or may sum up" if fits else "is not the sum of", path)
    kept = [at for at in range(len(body)) if at not in dropped]
    if dropped and kept[0] < max(dropped) < kept[-1]:
        raise _unclear(body[next(at for at in kept if at > max(dropped))], "is below the total of", path)
    if len(kept) > 2 and kept[-1] not in candidates:
        _check_last(body, numbers, kept, path)
    return [body[at] for at in kept]


def _label(row: SheetRow, name_at: int | None) -> set[str]:
    name = "" if name_at is None else row.cells[name_at]
    texts = [name] if name else [cell for cell in row.filled if not SPREADSHEET.is_number(cell)]
    return {word for text in texts for word in snake_case(text).split("_") if word}


def _numbers(row: SheetRow, marks: list[str], name_at: int | None) -> Numbers:
    found: Numbers = {}
    for at, cell in enumerate(row.cells):
        if cell and at != name_at and SPREADSHEET.is_number(cell):
            with contextlib.suppress(InputError):
                found[at] = columns.number(cell, "", marks[at])
    return found


def _summed_columns(row: Numbers, group: list[Numbers]) -> list[int]:
    """The columns in which `row` holds the sum of the group, and that sum is not 0."""
    return [at for at, total in row.items() if total and math.isclose(total, sum(each.get(at, 0) for each in group))]


def _are_statistics(row: Numbers, group: list[Numbers]) -> bool:
    """Whether every number in `row` is some statistic of its column, when rounded to one decimal."""
    for at, value in row.items():
        column = [each[at] for each in group if at in each]
        if not column or not any(math.isclose(value, function(column), abs_tol=0.051) for function in _FUNCTIONS):
            return False
    return bool(row)


def _check_last(body: list[SheetRow], numbers: list[Numbers], kept: list[int], path: Path) -> None:
    """Refuses a last row of any name that adds up the others, unless that may be chance, as with costs 1, 2 and 3."""
    *cards, last = kept
    row, sums = body[last], numbers[last]
    summed = _summed_columns(sums, [numbers[card] for card in cards])
    parts = min((sum(bool(numbers[card].get(at)) for card in cards) for at in summed), default=0)
    if parts < 2 or len(summed) < sum(map(bool, sums.values())):
        return
    is_spaced = all(body[card].after_gap for card in cards[1:])
    has_gap = any(not cell and all(body[card].cells[at] for card in cards) for at, cell in enumerate(row.cells))
    if (row.after_gap and not is_spaced) or has_gap or parts * len(summed) > 3:
        raise _unclear(row, "may be a card, or may sum up", path)


def _unclear(row: SheetRow, what: str, path: Path) -> InputError:
    remedy = "If it is a card, fill in its cells and move it up among the others. If not, start the row with '# '."
    return fault(path, row.line, f"{values.shown(row.filled[0])} {what} the rows above. {remedy}")

"""Reads a board as its designer typed it: a picture, some routes, or a sheet."""

from __future__ import annotations

import itertools
import math
import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from simcli.errors import InputError
from simcli.inputs import names

BLANK = "."
MOST_PLACES = 2_500
_NEIGHBOURS = ("neighbours", "neighbors", "borders", "next_to", "adjacent")
_ROUTE = re.compile(r"\s+[-\u2013\u2014]+\s+")
Cells = dict[tuple[int, int], tuple[str, str]]  # by column and row: a name and a sign


@dataclass(frozen=True)
class Layout:
    shape: str  # "squares", "hexes" or "graph"
    signs: dict[str, str]  # by place
    lines: list[tuple[str, ...]]  # each place is a neighbour of the next
    positions: dict[str, tuple[float, float]] = field(default_factory=dict)  # from the top left, if they are known
    columns: dict[str, dict[str, Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not 0 < len(self.signs) <= MOST_PLACES:
            raise InputError(f"A board has from 1 to {MOST_PLACES:,} places, and this one has {len(self.signs):,}.")


def squares(picture: str | Sequence[Any], holes: Iterable[str], diagonal: bool) -> Layout:
    rows = [row.strip() for row in _rows(picture, 0)]
    signs = [row.split() if any(len(each.split()) > 1 for each in rows) else list(row) for row in rows]
    for number, row in enumerate(signs, 1):
        if len(row) != len(signs[0]):
            raise InputError(
                f"Row {number} of the board has {names.counted(len(row), 'square')}, and row 1 has {len(signs[0])}. "
                'Give a missing square a sign too, and name that sign as a hole, as in: holes="~"'
            )
    cells = {(x, y): (_name(x, y), sign) for y, row in enumerate(signs) for x, sign in enumerate(row)}
    return _grid("squares", cells, holes, [(1, 0), (0, 1), *[(1, 1), (-1, 1)] * diagonal], (1.0, 1.0))


def hexes(picture: str | Sequence[Any], holes: Iterable[str]) -> Layout:
    """Columns count half hexes, so that neighbours in a row are two apart."""
    rows = [[(each.start(), each[0]) for each in re.finditer(r"\S+", row)] for row in _rows(picture, 1)]
    gaps = [right[0] - left[0] for row in rows for left, right in itertools.pairwise(row)]
    cells: Cells = {}
    for y, row in enumerate(rows):
        for at, (start, sign) in enumerate(row):
            x = round(2 * (start - rows[0][0][0]) / min(gaps, default=2))
            if (x + y) % 2 or not gaps:
                raise InputError(
                    f"Row {y + 1} of the board does not fit the one above it. Put a space between hexes, and "
                    "shift each "
                    "row by half a hex."
                )
            cells[x, y] = (_name(at, y), sign)
    return _grid("hexes", cells, holes, [(2, 0), (1, 1), (-1, 1)], (0.5, math.sqrt(3) / 2))


def _rows(picture: str | Sequence[Any], shift: int) -> list[str]:
    if not isinstance(picture, str) and len(picture) == 2 and all(isinstance(each, int) for each in picture):
        return [" " * shift * y + " ".join(BLANK * int(picture[0])) for y in range(int(picture[1]))]
    text = picture if isinstance(picture, str) else "\n".join(picture)
    return [row.rstrip() for row in textwrap.dedent(text.expandtabs(4)).splitlines() if row.strip()]


def _name(x: int, y: int) -> str:
    return (chr(ord("a") + x // 26 - 1) if x >= 26 else "") + chr(ord("a") + x % 26) + str(y + 1)


def _grid(
    shape: str, cells: Cells, holes: Iterable[str], steps: list[tuple[int, int]], size: Sequence[float]
) -> Layout:
    missing = {*holes, holes} if isinstance(holes, str) else set(holes)
    cells = {at: cell for at, cell in cells.items() if cell[1] not in missing}
    lines = []
    for (dx, dy), (x, y) in itertools.product(steps, cells):
        if (x - dx, y - dy) not in cells:
            along = itertools.takewhile(cells.__contains__, zip(itertools.count(x, dx), itertools.count(y, dy)))
            lines.append(tuple(cells[at][0] for at in along))
    positions = {name: (x * size[0], y * size[1]) for (x, y), (name, _) in cells.items()}
    return Layout(shape, dict(cells.values()), [line for line in lines if line[1:]], positions)


def graph(routes: str | Mapping[str, Iterable[str]]) -> Layout:
    if isinstance(routes, str):
        lines = [tuple(_ROUTE.split(row.strip())) for row in routes.splitlines() if row.strip()]
        if all(len(line) == 1 for line in lines):
            raise InputError("A board's routes need a dash with a space on each side, as in: Paris - Lyon - Nice")
    else:
        lines = [(str(place),) for place in routes]
        lines += [(str(a), str(b)) for a, own in routes.items() for b in ([own] if isinstance(own, str) else own)]
    return Layout("graph", dict.fromkeys(itertools.chain(*lines), BLANK), _distinct(lines))


def _distinct(lines: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    if loop := next((a for line in lines for a, b in itertools.pairwise(line) if a == b), None):
        raise InputError(f"The board has {loop} as its own neighbour.")
    return list({min(line, line[::-1]): line for line in lines if line[1:]}.values())


def from_sheet(path: Path) -> Layout:
    from simcli.authoring.cards import Sheet  # late, since few boards need it

    sheet = Sheet.read(path)
    listed = next((each for each in sheet.table.columns if each.key in _NEIGHBOURS), None)
    if listed is None:
        raise InputError(f"The board's sheet {path} needs a column Neighbours, with names such as: Lyon, Nice")
    places, lines = [kind.name for kind in sheet.kinds], list[tuple[str, ...]]()
    for kind in sheet.kinds:
        row = sheet.table.rows[kind.rows[-1]]
        if kind.rows[1:] or kind.label != kind.name:
            raise InputError(f"{path}, line {row.line}: the place {kind.name} is listed twice.")
        for typed in filter(None, map(str.strip, re.split(r"[,;\n]", row.cells[listed.at]))):
            try:
                lines.append((kind.name, names.pick(typed, places, "place")))
            except InputError as error:
                raise InputError(f"{path}, line {row.line}: {error}") from None
    rows = [vars(card) for card in sheet.cards({})]
    columns = {key: dict(zip(places, (row[key] for row in rows), strict=True)) for key in rows[0] if key != listed.key}
    is_placed = all(isinstance(row.get(key), int | float) for row in rows for key in "xy")
    positions = {place: (columns["x"][place], columns["y"][place]) for place in places} if is_placed else {}
    signs = {place: str(columns.get("sign", {}).get(place) or BLANK) for place in places}
    return Layout("graph", signs, _distinct(lines), positions, columns)

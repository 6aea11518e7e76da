# compiled by mypyc
"""The cells of a placement and those around it, as bit masks called windows.

A window is seven rows of eight bits. It starts one row below the placement's bounding box, and one column to its left.
"""

from __future__ import annotations

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.games.blokus.moves import form_of
from simcli.games.blokus.shapes import FORMS, Shape

WINDOW: Final = (1 << 56) - 1


def _spread(shape: Shape, steps: list[tuple[int, int]]) -> int:
    cells = {(row + up, column + across) for row, column in shape for up, across in steps}
    return sum([1 << 8 * (row + 1) + column + 1 for row, column in cells])


_COVERED: Final = vec[i64]([_spread(shape, [(0, 0)]) for _, shape in FORMS])
_TOUCHED: Final = vec[i64]([_spread(shape, [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)]) for _, shape in FORMS])
_DIAGONAL: Final = vec[i64](
    [_spread(FORMS[form][1], [(-1, -1), (-1, 1), (1, -1), (1, 1)]) & ~_TOUCHED[form] for form in range(len(FORMS))]
)


def covered_by(action: i64) -> i64:
    return _COVERED[form_of(action)]


def touched_by(action: i64) -> i64:
    """The cells that a placement covers or shares a side with."""
    return _TOUCHED[form_of(action)]


def diagonal_to(action: i64) -> i64:
    """The cells that touch a placement only at a corner."""
    return _DIAGONAL[form_of(action)]

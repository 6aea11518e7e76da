# compiled by mypyc
"""Encodes a placement as the action `form * 1024 + row * 32 + column`, which is the same on every size of board.

A form is one orientation of a piece. The row and column are those of the bottom left of its bounding box.
"""

from __future__ import annotations

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.games.blokus.shapes import FORMS, PIECES

LARGEST: Final = 5  # The largest pieces have this many squares.
SINGLE: Final = 0  # This is the index of the piece with one square.
LETTERS: Final = "abcdefghijklmnopqrstuvwxyz"

_PIECE: Final = vec[i64]([piece for piece, _ in FORMS])
_SIZE: Final = vec[i64]([len(shape) for _, shape in FORMS])
_HEIGHT: Final = vec[i64]([shape[-1][0] + 1 for _, shape in FORMS])
_WIDTH: Final = vec[i64]([max([column for _, column in shape]) + 1 for _, shape in FORMS])
_LINES: Final = vec[i64](
    [sum([1 << column for row, column in shape if row == line]) for _, shape in FORMS for line in range(LARGEST)]
)
_SQUARES: Final = vec[i64]([32 * row + column for _, shape in FORMS for row, column in (shape * LARGEST)[:LARGEST]])
_NAMES: Final[list[str]] = [""] * (len(FORMS) << 10)  # This caches the names, by action.


def action_at(form: i64, row: i64, column: i64) -> i64:
    return (form << 10) + row * 32 + column


def form_of(action: i64) -> i64:
    return action >> 10


def row_of(action: i64) -> i64:
    return (action >> 5) & 31


def column_of(action: i64) -> i64:
    return action & 31


def piece_of(action: i64) -> i64:
    """The index in `PIECES` of the piece that an action places."""
    return _PIECE[form_of(action)]


def size_of(action: i64) -> i64:
    return _SIZE[form_of(action)]


def height_of(action: i64) -> i64:
    return _HEIGHT[form_of(action)]


def line_of(action: i64, line: i64) -> i64:
    """A bit mask of the columns that a placement covers in its row number `line`, counted from its bottom."""
    return _LINES[form_of(action) * LARGEST + line] << column_of(action)


def square_of(action: i64, index: i64) -> i64:
    """The cell under the piece's square number `index`, encoded as `row * 32 + column`."""
    return (action & 1023) + _SQUARES[form_of(action) * LARGEST + index]


def checked_placement(action: i64, size: i64) -> i64:
    """Returns the action, or raises ValueError if it is not a piece that lies wholly on a board of this size."""
    form = form_of(action)
    if 0 <= form < len(_PIECE) and row_of(action) + _HEIGHT[form] <= size and column_of(action) + _WIDTH[form] <= size:
        return action
    raise ValueError(f"Blokus has no action {action}.")


def cells_of(action: i64) -> list[tuple[int, int]]:
    """The row and column of each cell covered, from 0 at the bottom left."""
    bottom: int = row_of(action)
    left: int = column_of(action)
    return [(bottom + row, left + column) for row, column in FORMS[form_of(action)][1]]


def cell_name(row: int, column: int) -> str:
    return f"{LETTERS[column]}{row + 1}"


def name_of(action: i64) -> str:
    name = _NAMES[action]
    if len(name) == 0:
        name = _NAMES[action] = ",".join([cell_name(row, column) for row, column in cells_of(action)])
    return name


def piece_names(hand: int) -> list[str]:
    """The names of the pieces in a hand, which is a bit mask."""
    return [name for piece, name in enumerate(PIECES) if hand >> piece & 1]

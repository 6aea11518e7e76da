# compiled by mypyc
"""A colour's reach after each of many placements, without making them."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.games.blokus.board import Board, step_from
from simcli.games.blokus.moves import column_of, height_of, row_of
from simcli.games.blokus.placements import MARGIN, count_bits
from simcli_strategies.blokus.windows import covered_by, diagonal_to, touched_by

PAD: Final = 8  # This many empty rows lie below and above the board.

# These are the offsets of the entries that are kept for each row.
_OPEN: Final = 0
_WITHIN: Final = 1  # `_WITHIN + n` holds the cells within n steps of a free corner, for n from 0 to 3.
_BELOW: Final = 5  # This counts the cells that are reached in lower rows.
_ROW: Final = 8


@final
class Reach:
    """Computes `Board.reach` incrementally: after a placement, only the rows near it are computed again."""

    def __init__(self, size: i64) -> None:
        self._rows: Final = vec[i64]([0] * ((size + 2 * PAD) * _ROW))
        self._total: i64 = 0

    def read(self, board: Board, colour: i64, moving: bool) -> None:
        rows, closed, corners, bottom = self._rows, board.closed, board.corners, board.bottom(colour)
        starts_used = moving and board.placed(colour) == 0  # A first piece uses up every start cell.
        for row in range(board.size):
            at = (PAD + row) * _ROW
            rows[at + _OPEN] = ~closed[bottom + row]
            rows[at + _WITHIN] = i64(0) if starts_used else corners[bottom + row] & ~closed[bottom + row]
        for layer in range(i64(_WITHIN), i64(_WITHIN + 3)):
            below: i64 = 0
            here = rows[PAD * _ROW + layer]
            for row in range(board.size):
                at = (PAD + row) * _ROW
                above = rows[at + _ROW + layer]
                rows[at + layer + 1] = step_from(below, here, above) & rows[at + _OPEN]
                below, here = here, above
        total: i64 = 0
        for row in range(board.size + PAD):
            at = (PAD + row) * _ROW
            rows[at + _BELOW] = total
            total += count_bits(rows[at + _WITHIN + 3])
        self._total = total

    def after_own(self, action: i64) -> i64:
        first, left = row_of(action) - 1, column_of(action) + MARGIN - 1
        return self._sweep(first, height_of(action) + 2, left, touched_by(action), diagonal_to(action))

    def after_other(self, action: i64) -> i64:
        """The reach after another colour's placement, which matters only if it covers a cell that is reached."""
        rows, first, left = self._rows, row_of(action), (column_of(action) + MARGIN - 1) & 31
        at, covered = (PAD + first) * _ROW + _WITHIN, covered_by(action) >> 8
        overlap = _window(rows, at + 3, left) & covered
        if overlap == 0 or _window(rows, at + 2, left) & covered == 0:  # Cells at the last step lead to no others.
            return self._total - count_bits(overlap)
        return self._sweep(first, height_of(action), left, covered, 0)

    def _sweep(self, first: i64, height: i64, left: i64, closing: i64, new_corners: i64) -> i64:
        """The reach once two windows, of `height` rows from `first`, close some cells and make corners of others.

        One pass takes all three steps, each a row behind the step before.
        """
        rows, start, end = self._rows, (PAD + first) * _ROW, (PAD + first + height + 6) * _ROW
        left &= 31
        open_1, open_2, open_3 = rows[start - _ROW], rows[start - 2 * _ROW], rows[start - 3 * _ROW]
        here_0, below_0 = rows[start - _ROW + _WITHIN], rows[start - 2 * _ROW + _WITHIN]
        here_1, below_1 = rows[start - 2 * _ROW + _WITHIN + 1], rows[start - 3 * _ROW + _WITHIN + 1]
        here_2, below_2 = rows[start - 3 * _ROW + _WITHIN + 2], rows[start - 4 * _ROW + _WITHIN + 2]
        count = self._total - rows[end - 3 * _ROW + _BELOW] + rows[start - 3 * _ROW + _BELOW]
        for at in range(start, end, _ROW):
            open_0 = rows[at + _OPEN] & ~((closing & 255) << left)
            above_0 = (rows[at + _WITHIN] | (new_corners & 255) << left) & open_0
            above_1 = step_from(below_0, here_0, above_0) & open_1
            above_2 = step_from(below_1, here_1, above_1) & open_2
            count += count_bits(step_from(below_2, here_2, above_2) & open_3)
            open_3, open_2, open_1 = open_2, open_1, open_0
            below_0, below_1, below_2 = here_0, here_1, here_2
            here_0, here_1, here_2 = above_0, above_1, above_2
            closing, new_corners = closing >> 8, new_corners >> 8
        return count


def _window(rows: vec[i64], at: i64, left: i64) -> i64:
    """Reads five rows of one layer as a window, which is enough for any piece."""
    window = rows[at] >> left & 255 | (rows[at + _ROW] >> left & 255) << 8 | (rows[at + 2 * _ROW] >> left & 255) << 16
    return window | (rows[at + 3 * _ROW] >> left & 255) << 24 | (rows[at + 4 * _ROW] >> left & 255) << 32

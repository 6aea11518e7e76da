# compiled by mypyc
"""Scores every placement by its size, the corners that it wins and denies, and its distance from the centre.

Tables are filled once for each decision, so that each of hundreds of placements takes only a few look-ups.
"""

from __future__ import annotations

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.buffers import FloatBuffer, IntBuffer
from simcli.engine.rng import Rng
from simcli.games.blokus.board import Board
from simcli.games.blokus.moves import LARGEST, action_at, column_of, form_of, row_of, size_of, square_of
from simcli.games.blokus.placements import MARGIN, count_bits
from simcli.games.blokus.shapes import FORMS
from simcli_strategies.blokus.windows import WINDOW, diagonal_to, touched_by

WORST: Final = -1e18
TIE_BREAK: Final = 1e-6  # This is added to the noise, so that ties are broken at random even with noise=0.
CELLS: Final = 1024  # A cell's number is `row * 32 + column`.
ROWS: Final = 32
EACH_ROW: Final = 0x01_0101_0101_0101  # This has the lowest bit of each row of a window.

# A form's entries in `_FORMS`.
_SQUARES: Final = 0  # There are five. A smaller piece is padded with cells off the board, which score nothing.
_DIAGONAL: Final = 5
_TOUCHED: Final = 6
_ENTRIES: Final = 8


def _entries(action: i64) -> list[int]:
    squares: list[int] = [square_of(action, index) for index in range(size_of(action))]
    return [*(squares + [CELLS] * LARGEST)[:LARGEST], diagonal_to(action), touched_by(action), 0]


_FORMS: Final = vec[i64]([entry for form in range(len(FORMS)) for entry in _entries(action_at(form, 0, 0))])


@final
class Weights:
    """A player's weights, in squares placed. `Territory.meanings` in `players.py` says what each of them means."""

    def __init__(
        self,
        corners: float,
        denial: float,
        centre: float,
        noise: float,
        reach: float = 0.0,
        rivalry: float = 0.0,
        shortlist: i64 = 1,
    ) -> None:
        self.corners: Final = corners
        self.denial: Final = denial
        self.centre: Final = centre
        self.noise: Final = noise + TIE_BREAK
        self.reach: Final = reach
        self.rivalry: Final = rivalry
        self.shortlist: Final = shortlist


@final
class MoveScorer:
    def __init__(self, size: i64, weights: Weights) -> None:
        self._weights: Final = weights
        self.scores: Final = FloatBuffer()
        firsts: list[int] = [action_at(form, 0, 0) for form in range(len(FORMS))]
        self._sizes: Final = vec[float]([float(size_of(action)) for action in firsts])
        # This bounds the score of each form's corners from above. A placement uses up at least one corner.
        self._corner_bounds: Final = vec[float](
            [weights.corners * float(count_bits(diagonal_to(each)) - 1) for each in firsts]
        )
        self._centre_costs: Final = _centre_costs(size, weights.centre)
        self._denials: Final = vec[float]([0.0] * (2 * CELLS))  # This is the score for covering each cell.
        self._marked: Final = IntBuffer()  # These cells have a score in `_denials` other than 0.
        # Each row and every eighth column has two windows: the mover's free corners, and cells that could become one.
        self._strips: Final = (size - 1) // 8 + 2
        self._windows: Final = vec[i64]([0] * (2 * self._strips * ROWS))

    def score_all(self, board: Board, colour: i64, sides: vec[i64], legal: IntBuffer, rng: Rng) -> i64:
        """Fills `scores`, and returns the index of the best. With a shortlist of one, the rest may be upper bounds.

        The shared colour earns no points, so its moves are scored only by whose corners they cover.
        """
        self._prepare(board, colour, sides)
        self.scores.count = len(self.scores.items)
        self.scores.grow(legal.count)
        self.scores.count = legal.count
        actions, scores, forms = legal.items, self.scores.items, _FORMS
        denials, costs, sizes, bounds = self._denials, self._centre_costs, self._sizes, self._corner_bounds
        has_owner, opening = sides[colour] != 0, board.placed(colour) * LARGEST < board.size
        noise, corners = self._weights.noise, self._weights.corners
        scores_all = self._weights.shortlist > 1 or corners < 0
        best: i64 = 0
        highest = WORST
        for index in range(legal.count):
            worth = noise * rng.random()
            action = actions[index]
            form, cell = form_of(action), action & (CELLS - 1)
            at = form * _ENTRIES + _SQUARES
            a, b, c = cell + forms[at], cell + forms[at + 1], cell + forms[at + 2]
            d, e = cell + forms[at + 3], cell + forms[at + 4]
            worth += (denials[a] + denials[b]) + (denials[c] + denials[d]) + denials[e]
            if has_owner:
                worth += sizes[form]
                if opening:
                    worth -= min(min(min(costs[a], costs[b]), min(costs[c], costs[d])), costs[e])
                if scores_all or worth + bounds[form] > highest:
                    worth += corners * float(self._corners_won(action, forms[at + _DIAGONAL], forms[at + _TOUCHED]))
                else:
                    worth += bounds[form]
            scores[index] = worth
            if worth > highest:
                best, highest = index, worth
        return best

    def _corners_won(self, action: i64, diagonal: i64, touched: i64) -> i64:
        """Gives the same result as `Board.corners_won`, but faster, from the windows."""
        at, shift = 2 * ((column_of(action) >> 3) * ROWS + row_of(action)), column_of(action) & 7
        near = EACH_ROW * (255 >> shift)  # This masks the part of the window that lies in the first of two strips.
        free = self._windows[at] >> shift & near | self._windows[at + 2 * ROWS] << 8 - shift & ~near
        fresh = self._windows[at + 1] >> shift & near | self._windows[at + 2 * ROWS + 1] << 8 - shift & ~near
        return count_bits(fresh & diagonal) - count_bits(free & touched)

    def _prepare(self, board: Board, colour: i64, sides: vec[i64]) -> None:
        denials, marked = self._denials, self._marked.items
        for index in range(self._marked.count):
            denials[marked[index]] = 0.0
        self._marked.count = 0
        for other in range(board.colours):
            if other != colour and sides[other] != 0:
                self._mark_corners(board, other, -self._weights.denial * float(sides[other]))
        for strip in range(self._strips):
            self._read_strip(board, colour, strip)

    def _mark_corners(self, board: Board, colour: i64, worth: float) -> None:
        closed, corners, denials, bottom = board.closed, board.corners, self._denials, board.bottom(colour)
        for row in range(board.size):
            free = corners[bottom + row] & ~closed[bottom + row]
            while free != 0:
                cell = action_at(0, row, count_bits((free & -free) - 1) - MARGIN)
                denials[cell] += worth
                self._marked.add(cell)
                free &= free - 1

    def _read_strip(self, board: Board, colour: i64, strip: i64) -> None:
        closed, corners, windows = board.closed, board.corners, self._windows
        below, left = board.bottom(colour) - 1, (MARGIN - 1 + 8 * strip) & 63
        open_cells: i64 = 0
        cornered: i64 = 0
        row = board.size
        while row >= 0:
            open_cells = (open_cells << 8 | ~closed[below + row] >> left & 255) & WINDOW
            cornered = (cornered << 8 | corners[below + row] >> left & 255) & WINDOW
            windows[2 * (strip * ROWS + row)] = open_cells & cornered
            windows[2 * (strip * ROWS + row) + 1] = open_cells & ~cornered
            row -= 1


def _centre_costs(size: i64, weight: float) -> vec[float]:
    """The penalty for each cell, which is `weight` times its distance from the centre."""
    costs = vec[float]([math.inf] * (2 * CELLS))
    for row in range(size):
        for column in range(size):
            up, across = 2 * row + 1 - size, 2 * column + 1 - size
            costs[action_at(0, row, column)] = weight * math.sqrt(float(up * up + across * across)) / 2.0
    return costs

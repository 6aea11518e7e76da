# compiled by mypyc
"""How the Blokus players choose."""

from __future__ import annotations

import math
from typing import Final, cast, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.core.buffers import Actions, Numbers
from simcli.core.policy import Policy
from simcli.core.state import NOBODY
from simcli.core.view import View
from simcli.games.blokus.board import Board
from simcli.games.blokus.game import Blokus
from simcli.games.blokus.moves import LARGEST, column_of, height_of, line_of, row_of, size_of
from simcli.games.blokus.view import BlokusView

QUICK_DRAWS: Final = 6
TIE_BREAK: Final = 1e-6
WORST: Final = -1e18


@final
class BiggestPolicy(Policy):
    def choose(self, view: View, legal: Actions) -> i64:
        """Any of the largest placements, each with the same chance. Most often a few draws find one."""
        items = legal.items
        for _ in range(i64(QUICK_DRAWS)):
            action = items[self.rng.below(legal.count)]
            if size_of(action) == LARGEST:
                return action
        largest: i64 = 0
        ties: i64 = 0
        chosen = items[0]
        for index in range(legal.count):
            size = size_of(items[index])
            if size > largest:
                largest, ties = size, 0
            if size == largest:
                ties += 1
                if self.rng.below(ties) == 0:
                    chosen = items[index]
        return chosen


@final
class Weights:
    """What each thing is worth, in squares placed. `players` says what they mean."""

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
class WeighingPolicy(Policy):
    """Rates every placement at a glance, then tries the best few on a copy of the board."""

    def __init__(self, game: Blokus, weights: Weights) -> None:
        super().__init__()
        self._game: Final = game
        self._weights: Final = weights
        self._sides: Final = vec[i64]([0] * game.colours)  # by colour: 1 for its own, -1 for a rival's, 0 if shared
        self._ratings: Final = Numbers()

    def choose(self, view: View, legal: Actions) -> i64:
        table = cast(BlokusView, view)
        board, colour = table.board(), table.colour
        for each in range(board.colours):
            owner = self._game.owner(each)
            self._sides[each] = 0 if owner == NOBODY else 1 if owner == view.seat else -1
        self._ratings.count = 0
        for index in range(legal.count):
            self._ratings.add(self._glance(board, colour, legal.items[index]) + self._weights.noise * self.rng.random())
        if self._weights.shortlist == 1:
            return legal.items[self._best_rated()]
        chosen, best = legal.items[0], WORST
        for _ in range(min(self._weights.shortlist, legal.count)):
            index = self._best_rated()
            after = board.copy()
            after.place(colour, legal.items[index])
            worth = self._ratings.items[index] + self._prospects(after)
            self._ratings.items[index] = WORST
            if worth > best:
                chosen, best = legal.items[index], worth
        return chosen

    def _best_rated(self) -> i64:
        ratings = self._ratings.items
        best: i64 = 0
        highest = ratings[0]
        for index in range(self._ratings.count):
            if ratings[index] > highest:
                best, highest = index, ratings[index]
        return best

    def _glance(self, board: Board, colour: i64, action: i64) -> float:
        """The shared colour scores nothing, so it is only a means to cover rivals' corners and spare one's own."""
        weights = self._weights
        worth = 0.0
        if self._sides[colour] != 0:
            worth = float(size_of(action)) + weights.corners * float(board.corners_won(colour, action))
            if board.placed(colour) * LARGEST < board.size:
                worth -= weights.centre * _distance_from_centre(action, board.size)
        for other in range(board.colours):
            if other != colour:
                worth -= weights.denial * float(self._sides[other] * board.corners_covered(other, action))
        return worth

    def _prospects(self, board: Board) -> float:
        """Its own colours' bonuses and reach, less a part of its rivals'."""
        weights = self._weights
        total = 0.0
        for colour in range(board.colours):
            if self._sides[colour] != 0:
                worth = float(self._game.bonus(board, colour)) + weights.reach * float(board.reach(colour))
                total += worth if self._sides[colour] > 0 else -weights.rivalry * worth
        return total


def _distance_from_centre(action: i64, size: i64) -> float:
    """Of the placement's nearest cell."""
    nearest = 2 * size * size
    for line in range(height_of(action)):
        cells, up = line_of(action, line), 2 * (row_of(action) + line) + 1 - size
        for column in range(column_of(action), column_of(action) + LARGEST):
            if cells >> column & 1:
                across = 2 * column + 1 - size
                nearest = min(nearest, up * up + across * across)
    return math.sqrt(float(nearest)) / 2.0

# compiled by mypyc
"""How the Blokus players choose."""

from __future__ import annotations

from typing import Final, cast, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.buffers import IntBuffer
from simcli.engine.policy import Policy
from simcli.engine.state import NOBODY
from simcli.engine.view import View
from simcli.games.blokus.board import Board
from simcli.games.blokus.game import Blokus
from simcli.games.blokus.moves import LARGEST, size_of
from simcli.games.blokus.view import BlokusView
from simcli_strategies.blokus.move_scores import WORST, MoveScorer, Weights
from simcli_strategies.blokus.reach import Reach
from simcli_strategies.blokus.shortlist import Shortlist

QUICK_DRAWS: Final = 6


@final
class BiggestPolicy(Policy):
    def choose(self, view: View, legal: IntBuffer) -> i64:
        """Picks uniformly among the largest placements. A few random draws usually find one without a full scan."""
        items = legal.items
        for _draw in range(i64(QUICK_DRAWS)):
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
class ScoringPolicy(Policy):
    """Gives every placement a quick score, and then adds to the best few the reach that they would leave."""

    def __init__(self, game: Blokus, weights: Weights) -> None:
        super().__init__()
        self._game: Final = game
        self._weights: Final = weights
        # The standard bonus changes only with a colour's last piece.
        self._standard_bonus: Final = not game.is_subclassed
        self._sides: Final = vec[i64]([0] * game.colours)  # A colour is 1 if own, -1 if a rival's, 0 if shared.
        self._scorer: Final = MoveScorer(game.size, weights)
        self._shortlist: Final = Shortlist(weights.shortlist)
        self._reaches: Final = [Reach(game.size) for _ in range(game.colours)]

    def choose(self, view: View, legal: IntBuffer) -> i64:
        blokus_view = cast(BlokusView, view)
        board, colour = blokus_view.board(), blokus_view.colour
        for each in range(board.colours):
            owner = self._game.owner(each)
            self._sides[each] = 0 if owner == NOBODY else 1 if owner == view.seat else -1
        best = self._scorer.score_all(board, colour, self._sides, legal, self.rng)
        return legal.items[best if self._weights.shortlist == 1 else self._best_on_shortlist(board, colour, legal)]

    def _best_on_shortlist(self, board: Board, colour: i64, legal: IntBuffer) -> i64:
        """The index in `legal` of the best move on the shortlist. The higher quick score breaks a tie."""
        self._shortlist.select(self._scorer.scores)
        for each in range(board.colours):
            if self._sides[each] != 0:
                self._reaches[each].read(board, each, moving=each == colour)
        indices, scores = self._shortlist.indices, self._scorer.scores.items
        best, highest = indices.items[0], WORST
        for place in range(indices.count):
            index = indices.items[place]
            worth = scores[index] + self._position_value(board, colour, legal.items[index])
            if worth > highest or (worth == highest and scores[index] > scores[best]):
                best, highest = index, worth
        return best

    def _position_value(self, board: Board, colour: i64, action: i64) -> float:
        """The bonuses and weighted reach of its own colours after a placement, minus `rivalry` times its rivals'."""
        weights, is_last = self._weights, board.hand(colour) & (board.hand(colour) - 1) == 0
        if is_last or not self._standard_bonus:
            board = board.copy()
            board.place(colour, action)
        total = 0.0
        for each in range(board.colours):
            if self._sides[each] != 0:
                if each != colour:
                    reach = self._reaches[each].after_other(action)
                else:
                    reach = i64(0) if is_last else self._reaches[each].after_own(action)
                worth = float(self._game.bonus(board, each)) + weights.reach * float(reach)
                total += worth if self._sides[each] > 0 else -weights.rivalry * worth
        return total

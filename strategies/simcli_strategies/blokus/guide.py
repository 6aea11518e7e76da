# compiled by mypyc
"""Guides a search in Blokus: territory's best moves, a few quick replies, and then the room that each colour has."""

from __future__ import annotations

from typing import Final, cast, final

from mypy_extensions import i64

from simcli.engine.game import EngineGame
from simcli.engine.state import EngineState
from simcli.games.blokus.game import Blokus
from simcli.games.blokus.state import BlokusState
from simcli_strategies.blokus.players import Territory
from simcli_strategies.search.guide import Guide


@final
class BlokusGuide(Guide):
    def __init__(self, game: Blokus) -> None:
        super().__init__(game)
        self._game: Final = game
        self.prior_policy = Territory().policy(game)
        for seat in range(game.seats):
            self.set_rollout_policy(seat, Territory(shortlist=1, denial=0.6, noise=1.0).policy(game))
        self.shortlist = 16
        self.prior_bonus = 0.02
        self.rollout_weight = 4_000.0
        self.horizon = 2
        self.evaluation_weight = 0.3
        self.reach = 0.2  # in squares, for each cell
        self.corner = 0.25
        self.endgame = 0.6  # the share of the pieces from which rollouts go to the end

    def last_round(self, state: EngineState) -> i64:
        pieces: i64 = len(self._game.pieces)
        return pieces + 1 if float(state.round) > self.endgame * float(pieces) else state.round + self.horizon

    def logit(self, state: EngineState, seat: i64) -> float:
        board, points = cast(BlokusState, state).board, state.score(seat)
        for colour in range(board.colours):
            if self._game.owner(colour) == seat:
                points += self.reach * float(board.reach(colour)) + self.corner * float(board.free_corners(colour))
        return points / 6.0


def guide(game: EngineGame) -> Guide:
    return BlokusGuide(cast(Blokus, game))

# compiled by mypyc
"""The search's guide for Dawn Under: `perfect` players play the rollouts, and then the vampires are counted."""

from __future__ import annotations

from typing import Final, cast, final

from mypy_extensions import i64

from simcli.engine.game import EngineGame
from simcli.engine.state import EngineState
from simcli.games.dawn_under.game import DawnUnder
from simcli.games.dawn_under.state import DawnUnderState
from simcli_strategies.dawn_under.players import Perfect
from simcli_strategies.search.guide import Guide


@final
class DawnUnderGuide(Guide):
    def __init__(self, game: DawnUnder) -> None:
        super().__init__(game)
        self._per_stake: Final = float(game.seats - 1) / float(game.stakes_limit)  # the vampires that a stake costs
        self.prior_policy = Perfect().policy(game)
        for seat in range(game.seats):
            self.set_rollout_policy(seat, Perfect().policy(game))
        self.shortlist = 4
        self.prior_bonus = 0.15
        self.rollout_weight = 4_000.0
        self.horizon = 3
        self.evaluation_weight = 0.2

    def logit(self, state: EngineState, seat: i64) -> float:
        stakes = float(cast(DawnUnderState, state).players[seat].stakes)
        return (state.score(seat) - 0.5 * self._per_stake * stakes) / 1.8


def guide(game: EngineGame) -> Guide:
    return DawnUnderGuide(cast(DawnUnder, game))

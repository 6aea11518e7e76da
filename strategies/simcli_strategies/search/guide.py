# compiled by mypyc
"""What a search knows about a game besides its rules: a prior policy, rollout policies and an evaluation function."""

from __future__ import annotations

import math
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.buffers import IntBuffer
from simcli.engine.game import EngineGame
from simcli.engine.policy import Policy, RandomPolicy
from simcli.engine.rng import Rng
from simcli.engine.state import PLAYING, WIN, EngineState
from simcli.engine.view import View

NO_HORIZON: Final = 1 << 40
UNDECIDED: Final = 0.8  # a game that nobody wins is worth `UNDECIDED / seats` to each seat still in play


class Guide:
    """This base class knows no game: it has no prior, and its rollouts are random to the end of the game."""

    def __init__(self, game: EngineGame) -> None:
        self.seats: Final = game.seats
        self.prior_policy: Policy | None = None  # the prior policy, which ranks the actions at the root of the tree
        self.shortlist: i64 = NO_HORIZON  # only this many of its best actions are searched
        self.prior_bonus = 0.0  # The prior policy's first choice gets a bonus of `prior_bonus / sqrt(visits)`.
        # At a node, the rollout policy chooses with probability `rollout_weight / (visits + rollout_weight)`.
        self.rollout_weight = 0.0
        self.horizon: i64 = NO_HORIZON  # a rollout stops and is evaluated this many rounds after the root's round
        self.evaluation_weight = (
            0.0  # the share of a finished game's reward that comes from the evaluation and not from the win
        )
        self.point_value = 1.0  # the logit that one point of score is worth
        self._policies: Final[list[Policy]] = [RandomPolicy() for _ in range(game.seats)]

    def set_rollout_policy(self, seat: i64, policy: Policy) -> None:
        self._policies[seat] = policy

    def rollout_policy(self, seat: i64, rng: Rng) -> Policy:
        """The policy that plays a seat in the rollout that is starting."""
        return self._policies[seat]

    def rollout_action(self, policy: Policy, view: View, legal: IntBuffer) -> i64:
        return policy.choose(view, legal)

    def last_round(self, state: EngineState) -> i64:
        """The round at whose start rollouts from this state stop."""
        return state.round + self.horizon

    def logit(self, state: EngineState, seat: i64) -> float:
        """A seat's logit of winning: a lead of 1 over another seat makes it e times as likely to win."""
        return self.point_value * state.score(seat)

    def reward(self, state: EngineState, rewards: vec[float]) -> None:
        """Writes each seat's reward into `rewards`.

        While the game goes on, the reward is the softmax p of the logits of the seats in play. After a win it is

            (1 - evaluation_weight) * win_share + evaluation_weight * p

        and after a game that nobody wins, `UNDECIDED / seats` takes the place of the win share.
        """
        over = state.ending != PLAYING
        estimated = self.evaluation_weight if over else 1.0
        best, total = -math.inf, 0.0
        for seat in range(self.seats):
            rewards[seat] = self.logit(state, seat) if estimated and state.in_play(seat) else -math.inf
            best = max(best, rewards[seat])
        for seat in range(self.seats):
            rewards[seat] = 0.0 if rewards[seat] == -math.inf else math.exp(rewards[seat] - best)
            total += rewards[seat]
        for seat in range(self.seats):
            rewards[seat] = estimated * rewards[seat] / total if total else 0.0
            if state.ending == WIN:
                rewards[seat] += (1.0 - estimated) * state.win_share(seat)
            elif over and state.in_play(seat):
                rewards[seat] += (1.0 - estimated) * UNDECIDED / float(self.seats)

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
from simcli.engine.state import LOSS, PLAYING, WIN, EngineState
from simcli.engine.view import View

NO_HORIZON: Final = 1 << 40
UNDECIDED: Final = 0.8  # a draw counts for this part of its return, so that a search prefers to play on
TABLE_PROGRESS: Final = 0.3  # in a cooperative game, the part of a reward that comes from the score


class Guide:
    """This base class knows no game: it has no prior, and its rollouts are random to the end of the game."""

    def __init__(self, game: EngineGame) -> None:
        self.game: Final = game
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
        self._plays_for_score: Final = game.plays_for_score()
        self._one_side: Final = game.kind().one_side
        self._has_teams: Final = len(game.teams) > 0
        self._sides: Final = vec[i64]([0] * game.seats)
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
        return self.point_value * state.merit(seat)

    def reward(self, state: EngineState, rewards: vec[float]) -> None:
        """Writes each seat's reward into `rewards`. For a finished game it is

            (1 - evaluation_weight) * return + evaluation_weight * p

        where p is the chance that the evaluation gives the seat's side. While the game goes on, it is p alone.
        """
        if self._plays_for_score:
            # It is linear in the return, or a search would misjudge stakes. A return of +1 or -1 gives about 1 or 0.
            for seat in range(self.seats):
                rewards[seat] = 0.5 + self.point_value * state.return_of(seat) / 3.0
        elif self._one_side:
            self._reward_of_table(state, rewards)
        else:
            self._reward_of_sides(state, rewards)

    def _reward_of_table(self, state: EngineState, rewards: vec[float]) -> None:
        """A game in play counts as half won, so that any score in play ranks between a loss and a win."""
        logit = 0.0
        for seat in range(self.seats):
            logit += self.logit(state, seat) / float(self.seats)
        progress = 0.5 + 0.5 * logit / (1.0 + abs(logit))
        result = 0.5 if state.ending == PLAYING else state.return_of(0)
        for seat in range(self.seats):
            rewards[seat] = (1.0 - TABLE_PROGRESS) * result + TABLE_PROGRESS * progress

    def _reward_of_sides(self, state: EngineState, rewards: vec[float]) -> None:
        """The chances are the softmax of the logits of the sides in play. A team's logit is the total of its seats'."""
        over, sides = state.ending != PLAYING, self._sides
        estimated = 0.0 if state.ending == LOSS else self.evaluation_weight if over else 1.0
        for seat in range(self.seats):
            sides[seat] = state.side_of(seat) if self._has_teams else seat
            rewards[seat] = -math.inf
        for seat in range(self.seats):
            if estimated and state.in_play(seat):
                earlier = rewards[sides[seat]]
                rewards[sides[seat]] = self.logit(state, seat) + (0.0 if earlier == -math.inf else earlier)
        best, total = -math.inf, 0.0
        for seat in range(self.seats):
            best = max(best, rewards[seat])
        for seat in range(self.seats):
            rewards[seat] = 0.0 if rewards[seat] == -math.inf else math.exp(rewards[seat] - best)
            total += rewards[seat]
        for seat in range(self.seats - 1, i64(-1), -1):  # a side's chance is kept at its lowest seat, which comes last
            rewards[seat] = estimated * rewards[sides[seat]] / total if total else 0.0
            if state.ending == WIN:
                rewards[seat] += (1.0 - estimated) * state.return_of(seat)
            elif over and state.side_in_play(seat):
                rewards[seat] += (1.0 - estimated) * UNDECIDED * state.return_of(seat)

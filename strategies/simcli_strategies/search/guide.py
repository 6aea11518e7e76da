# compiled by mypyc
"""What a search knows about a game besides its rules. This base class knows nothing, and plays at random."""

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
UNDECIDED: Final = 0.8  # a game that nobody wins is worth this much of a fair share


class Guide:
    def __init__(self, game: EngineGame) -> None:
        self.seats: Final = game.seats
        self.adviser: Policy | None = None  # ranks the actions at the root
        self.shortlist: i64 = NO_HORIZON  # how many of them are searched
        self.trust = 0.0  # the adviser's first choice counts this much more, over the root of its visits
        self.patience = 0.0  # the visits after which the tree overrules the rollout policy half of the time
        self.horizon: i64 = NO_HORIZON  # rounds after which a rollout is evaluated
        self.margin = 0.0  # how much of a finished game's reward follows the evaluation, and not the win
        self.scale = 1.0  # what a point of score is worth
        self._policies: Final[list[Policy]] = [RandomPolicy() for _ in range(game.seats)]

    def use(self, seat: i64, policy: Policy) -> None:
        self._policies[seat] = policy

    def rollout_policy(self, seat: i64, rng: Rng) -> Policy:
        """Who plays a seat in the rollout that is starting."""
        return self._policies[seat]

    def rollout_action(self, policy: Policy, view: View, legal: IntBuffer) -> i64:
        return policy.choose(view, legal)

    def last_round(self, state: EngineState) -> i64:
        """The round at whose start rollouts from this state stop."""
        return state.round + self.horizon

    def worth(self, state: EngineState, seat: i64) -> float:
        """How well a seat stands. A lead of 1 makes it e times as likely to win as another."""
        return self.scale * state.score(seat)

    def reward(self, state: EngineState, rewards: vec[float]) -> None:
        """Each seat's share of the win: known, or estimated."""
        over = state.ending != PLAYING
        estimated = self.margin if over else 1.0
        best, total = -math.inf, 0.0
        for seat in range(self.seats):
            rewards[seat] = self.worth(state, seat) if estimated and state.in_play(seat) else -math.inf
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

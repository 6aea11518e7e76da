"""Who beats whom, without a model."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from simcli.commands.tournament.win_shares import Seatings
from simcli.stats.contrast import Contrast
from simcli.stats.estimate import UNKNOWN, Estimate
from simcli.stats.matchups import EVEN


@dataclass(frozen=True, kw_only=True)
class Matchup(Contrast):
    """Its estimate is the strategy's share of the wins that went to either of the two, in games where both sat."""

    strategy: str
    opponent: str
    games: int
    null: float = EVEN

    @property
    def verdict(self) -> str:
        if self.is_large:
            return "beats" if self.gap > 0 else "loses"
        return "even" if self.is_negligible else "inconclusive"

    @property
    def may_beat(self) -> bool:
        return not self.estimate.known or self.estimate.high > EVEN + self.threshold

    def reversed(self) -> Matchup:
        share = replace(self.estimate.negated(), value=1 - self.estimate.value)
        return replace(self, strategy=self.opponent, opponent=self.strategy, estimate=share)

    def as_json(self) -> dict[str, Any]:
        pair = {"strategy": self.strategy, "opponent": self.opponent, "games": self.games}
        return {**pair, **self.estimate.as_json("share"), "significant": self.significant, "verdict": self.verdict}


def share_of_wins(shared: Seatings, first: int, second: int) -> Estimate:
    """At seatings that hold both. Wins count per seat, so that holding two seats is no advantage.

    With teams, a seat counts its side's whole win.
    """
    held = [shared.strategies == each for each in (first, second)]
    ours, theirs = (each * shared.side_sizes / each.sum(axis=1, keepdims=True) for each in held)
    either = ours + theirs
    total = float((either * shared.sums).sum())
    if not total:
        return UNKNOWN
    share = float((ours * shared.sums).sum()) / total
    weights = ours - share * either
    variance = float(np.einsum("ta,tab,tb->", weights, shared.covariance(np.zeros_like(weights)), weights))
    trials = total**2 / float(np.einsum("ta,tab,tb->", either, shared.products, either))
    return Estimate(share, max(0.0, variance) / total**2, min(shared.freedom, max(1.0, trials - 1)), trials)

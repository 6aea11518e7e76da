"""Who beats whom, without a model, and the cycles in that."""

from __future__ import annotations

import collections
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from simcli.commands.tournament.win_shares import Seatings
from simcli.stats.estimate import UNKNOWN, Estimate
from simcli.stats.measures import MIN_RATE_GAP

EVEN = 0.5


@dataclass(frozen=True)
class Matchup:
    strategy: str
    opponent: str
    games: int  # in which both sat
    share: Estimate  # of the wins per seat that went to either in those games
    significant: bool = False

    @property
    def verdict(self) -> str:
        """`beats` or `loses`, by enough to matter; `even`, or as good as; or `inconclusive`."""
        if self.significant and abs(self.share.value - EVEN) >= MIN_RATE_GAP:
            return "beats" if self.share.value > EVEN else "loses"
        return (
            "even"
            if self.share.low >= EVEN - MIN_RATE_GAP and self.share.high <= EVEN + MIN_RATE_GAP
            else "inconclusive"
        )

    @property
    def may_beat(self) -> bool:
        return not self.share.known or self.share.high > EVEN + MIN_RATE_GAP

    def reversed(self) -> Matchup:
        share = replace(self.share, value=1 - self.share.value)
        return replace(self, strategy=self.opponent, opponent=self.strategy, share=share)

    def as_json(self) -> dict[str, Any]:
        pair = {"strategy": self.strategy, "opponent": self.opponent, "games": self.games}
        return {**pair, **self.share.as_json("share"), "significant": self.significant, "verdict": self.verdict}


def share_of_wins(shared: Seatings, first: int, second: int) -> Estimate:
    """At seatings that hold both. Wins count per seat, so that holding two seats is no advantage."""
    ours, theirs = (
        (shared.strategies == each) / (shared.strategies == each).sum(axis=1, keepdims=True) for each in (first, second)
    )
    either = ours + theirs
    total = float((either * shared.sums).sum())
    if not total:
        return UNKNOWN
    share = float((ours * shared.sums).sum()) / total
    weights = ours - share * either
    variance = float(np.einsum("ta,tab,tb->", weights, shared.covariance(np.zeros_like(weights)), weights))
    trials = total**2 / float(np.einsum("ta,tab,tb->", either, shared.products, either))
    return Estimate(share, max(0.0, variance) / total**2, min(shared.freedom, max(1.0, trials - 1)), trials)


def cycles(edges: Iterable[tuple[int, int]]) -> Iterator[tuple[int, ...]]:
    """For each edge that lies on a cycle of three or more, a shortest one, starting at its lowest member."""
    ordered, after = sorted(edges), collections.defaultdict(list)
    for winner, loser in ordered:
        after[winner].append(loser)
    for winner, loser in ordered:
        if ring := _way_back(after, winner, loser):
            lowest = ring.index(min(ring))
            yield ring[lowest:] + ring[:lowest]


def _way_back(after: Mapping[int, list[int]], winner: int, loser: int) -> tuple[int, ...]:
    seen = {winner, loser}
    waiting: collections.deque[tuple[int, ...]] = collections.deque([(winner, loser)])
    while waiting:
        path = waiting.popleft()
        for following in after.get(path[-1], ()):
            if following == winner and len(path) > 2:
                return path
            if following not in seen:
                seen.add(following)
                waiting.append((*path, following))
    return ()

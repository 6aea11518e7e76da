"""How strong each strategy is, and what beats what."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec
import numpy as np

from simcli.commands.tournament import head_to_head, ratings
from simcli.commands.tournament.head_to_head import Matchup
from simcli.commands.tournament.win_shares import Seatings, Shares
from simcli.running.row_source import RowSource
from simcli.stats import matchups
from simcli.stats.contrast import Contrast, corrected
from simcli.stats.estimate import Estimate
from simcli.stats.matchups import EVEN
from simcli.stats.measures import MIN_RATE_GAP
from simcli.stats.moments import Moments
from simcli.stats.paired import wins_and_seats
from simcli.stats.tally import Tally, is_repetitive
from simcli.stats.trainings import left_out

PART = "games"
MIN_RATING_GAP = ratings.SCALE * math.log((EVEN + MIN_RATE_GAP) / (EVEN - MIN_RATE_GAP))


class TournamentRecord(msgspec.Struct):
    fewest_seats: int = 1  # the smallest table of two or more that the game allows
    plans: dict[str, list[str]] = {}  # in a game of one side: the names of each strategy's plans


@dataclass(frozen=True)
class Standing:
    strategy: str
    games: int
    rating: Estimate
    win_rate: Estimate
    behind: bool  # the leader is rated higher, significantly and by enough to matter
    level: bool  # the whole interval of the gap to the leader is too small to matter

    def as_json(self) -> dict[str, Any]:
        rating = {
            key: round(value, 6) + 0.0 for key, value in self.rating.as_json("rating").items() if value is not None
        }
        return {"strategy": self.strategy, **rating, "games": self.games}


@dataclass(frozen=True)
class Tournament:
    games: int = 0
    outcomes: Mapping[str, int] = field(default_factory=dict)
    distinct_games: int = 0
    win_rates: Mapping[str, Estimate] = field(default_factory=dict)  # in the order first listed
    scores: Mapping[str, Estimate] = field(default_factory=dict)  # the mean returns, where players play for those
    standings: list[Standing] = field(default_factory=list)  # best first; none if the games do not link everybody
    matchups: Mapping[tuple[str, str], Matchup] = field(default_factory=dict)  # both ways round

    @property
    def order(self) -> list[str]:
        return [each.strategy for each in self.standings]

    @property
    def repetitive(self) -> bool:
        return is_repetitive(self.distinct_games, self.games)

    @functools.cached_property
    def cycles(self) -> list[list[Matchup]]:
        """The shortest first, each from its best-rated member."""
        order = self.order
        rings = sorted(set(self._rings(lambda each: each.verdict == "beats")), key=lambda ring: (len(ring), ring))
        return [[self.matchups[order[a], order[b]] for a, b in itertools.pairwise((*ring, ring[0]))] for ring in rings]

    @property
    def may_hide_a_cycle(self) -> bool:
        return any(self._rings(lambda each: each.may_beat))

    def _rings(self, is_edge: Callable[[Matchup], bool]) -> Iterator[tuple[int, ...]]:
        rank = {name: at for at, name in enumerate(self.order)}
        return matchups.cycles((rank[a], rank[b]) for (a, b), each in self.matchups.items() if is_edge(each))

    def as_json(self) -> dict[str, Any]:
        return {
            "games": self.games,
            "outcomes": dict(self.outcomes),
            "ratings": [each.as_json() for each in self.standings],
            "strategies": [{"strategy": name, **rate.as_json("win_rate")} for name, rate in self.win_rates.items()],
            **(
                {"score": [{"strategy": name, **each.as_json("mean")} for name, each in self.scores.items()]}
                if self.scores
                else {}
            ),
            "head_to_head": [each.as_json() for each in self.matchups.values()],
            "cycles": [[edge.strategy for edge in cycle] for cycle in self.cycles],
        }


def measure(row_source: RowSource) -> Tournament:
    tally, shares = None, Shares()
    for (rows,) in row_source.paired([PART]):
        if tally is None:
            tally, labels = Tally(rows.metadata), rows.metadata.strategies
            side_wins = Moments(rows.metadata.cycle, len(labels), turns=rows.metadata.turns)
            parts = [Shares() for _ in range(rows.metadata.trainings) if rows.metadata.trainings > 1]
        tally.add(rows)
        shares.add(rows)
        for training, part in enumerate(parts):
            part.add(rows, without=training)
        if rows.metadata.teams:
            side_wins.add(rows.first, wins_and_seats(rows, range(len(labels))))
    if tally is None:
        return Tournament()
    rates = tally.of_kind("strategy")
    if tally.metadata.teams:
        rates = {label: side_wins.ratio(at, True) for at, label in enumerate(labels)}
    scores = {
        label: tally.by_strategy(at)["score"] for at, label in enumerate(labels) if tally.metadata.plays_for_score
    }
    distinct = max(tally.distinct_games, len(row_source.totals(PART).chance_hashes))
    result = Tournament(tally.games, tally.outcome_counts, distinct, rates, scores)
    played, without = shares.played(), [part.played() for part in parts if tally.lengths_by_training[1]]

    def is_linked(seatings: Seatings) -> bool:
        return bool(ratings.games_to_link(seatings.strategies.tolist(), len(rates)))

    return _rated(result, played, without if all(map(is_linked, without)) else []) if is_linked(played) else result


def _opposed(played: Seatings, first: int, second: int) -> Seatings:
    """The seatings at which both sit, and are not partners."""
    one, other = played.strategies == first, played.strategies == second
    together = np.einsum("ta,tab,tb->t", one, played.partners, other)
    return played.only(np.flatnonzero(one.any(axis=1) & other.any(axis=1) & (together == 0)))


def _rated(result: Tournament, played: Seatings, without: list[Seatings]) -> Tournament:
    """`without` has the games without those of each training of the learned players in turn."""
    labels = list(result.win_rates)
    fitted = ratings.fit(played, len(labels))
    fitted = replace(fitted, without=[ratings.fit(each, len(labels)).values for each in without])
    order = sorted(range(len(labels)), key=lambda at: -round(fitted.of(at).value, 6))
    present = [(played.strategies == at).any(axis=1) for at in range(len(labels))]
    pairs = list(itertools.combinations(order, 2))
    met = []
    for first, second in pairs:
        shared, *parts = (_opposed(each, first, second) for each in (played, *without))
        share, *others = (head_to_head.share_of_wins(each, first, second) for each in (shared, *parts))
        share = replace(share, deviations=left_out([each.value for each in others]))
        met.append(
            Matchup(strategy=labels[first], opponent=labels[second], games=int(shared.games.sum()), estimate=share)
        )

    # Which strategy leads is a result of the games, so every pair's gap counts as a test.
    leads = [Contrast(estimate=fitted.lead(*pair), threshold=MIN_RATING_GAP) for pair in pairs]
    judged = corrected([*leads, *met])
    met = [each for each in judged if isinstance(each, Matchup)]
    by_pair = {(each.strategy, each.opponent): each for each in (*met, *map(Matchup.reversed, met))}
    standings = []
    for rank, at in enumerate(order):
        lead = judged[rank - 1] if rank else Contrast(estimate=Estimate(0.0, 0.0))  # the leader's pairs come first
        games, rate = int(played.games[present[at]].sum()), result.win_rates[labels[at]]
        standings.append(Standing(labels[at], games, fitted.of(at), rate, lead.is_large, lead.is_negligible))
    matchups = {pair: by_pair[pair] for pair in itertools.permutations([labels[at] for at in order], 2)}
    return replace(result, standings=standings, matchups=matchups)

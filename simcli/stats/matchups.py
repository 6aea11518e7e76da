"""Each role against each other, the cycles in that, and the mix of roles that nothing beats."""

from __future__ import annotations

import collections
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from simcli.plans.metadata import RunMetadata
from simcli.stats.contrast import Contrast, corrected
from simcli.stats.estimate import UNKNOWN, Estimate
from simcli.stats.fair_shares import Sides
from simcli.stats.returns import returns
from simcli.stats.trainings import deviations
from simcli.storage.rows import Array, Rows

EVEN = 0.5
Table = dict[str, dict[str, Estimate]]  # by role and rival: the role's win rate. A pair that never met is left out.


class Matchups:
    """A pair's win rate is the first role's part of what the two won in the games where they met. A draw counts half.

    It is the mean of the rates with either role in the earlier seat, so that the seats are balanced exactly.
    """

    def __init__(self, metadata: RunMetadata) -> None:
        self.roles = [] if metadata.kind.one_side else metadata.roles
        # What the role in the earlier seat won, and what both did; by training, that role and the other.
        self._sums: Array = np.zeros((2, metadata.trainings, len(self.roles), len(self.roles)))
        self._line_ups: set[bytes] = set()

    def add(self, rows: Rows) -> None:
        if not self.roles:
            return
        roles, won = np.nan_to_num(rows.of_seats("role"), nan=-1).astype(int), returns(rows)
        self._line_ups |= {each.tobytes() for each in np.unique(np.sort(roles, axis=1), axis=0)[:2]}
        weights = 1 / (roles[:, :, None] == roles[:, None, :]).sum(axis=2)  # seats of one role share its part
        are_rivals, trainings = Sides(rows).partners() == 0, rows.trainings()
        for first, second in itertools.combinations(range(rows.metadata.seats), 2):
            met = are_rivals[:, first, second] & (roles[:, [first, second]].min(axis=1) >= 0)
            where, weight = (
                (trainings[met], roles[met, first], roles[met, second]),
                weights[met, first] * weights[met, second],
            )
            np.add.at(self._sums[0], where, weight * won[met, first])
            np.add.at(self._sums[1], where, weight * (won[met, first] + won[met, second]))

    @property
    def vary(self) -> bool:
        """Whether different roles play from game to game."""
        return len(self._line_ups) > 1

    def table(self) -> Table:
        found: Table = {}
        for (one, role), (other, rival) in itertools.permutations(enumerate(self.roles), 2):
            if (rate := self._rate(one, other)).known:
                found.setdefault(role, {})[rival] = rate
        return found

    def _rate(self, one: int, other: int) -> Estimate:
        won, both = self._sums
        orders = [
            (won[:, one, other], both[:, one, other]),
            (both[:, other, one] - won[:, other, one], both[:, other, one]),
        ]
        return mean_of(
            [
                replace(Estimate.of_count(float(top.sum()), float(bottom.sum())), deviations=deviations(top, bottom))
                for top, bottom in orders
                if bottom.sum() > 0
            ]
        )


def mean_of(rates: Sequence[Estimate]) -> Estimate:
    """Of rates from different games, each with the same weight."""
    if not (count := len(rates)):
        return UNKNOWN
    by_training = itertools.zip_longest(*(each.deviations for each in rates), fillvalue=0.0)
    return Estimate(
        min(1.0, max(0.0, sum(each.value for each in rates) / count)),
        max(0.0, sum(each.variance for each in rates) / count**2),
        trials=count**2 / sum(1 / each.trials for each in rates),
        deviations=tuple(sum(own) / count for own in by_training),
    )


def rows_of(table: Table) -> list[dict[str, object]]:
    return [
        {"role": role, "against": rival, **rate.as_json("win_rate")}
        for role, own in table.items()
        for rival, rate in own.items()
    ]


def favoured(table: Table) -> list[tuple[str, str]]:
    """The winner and the loser of each pair that is clearly uneven, after Holm's correction."""
    pairs = [(one, other) for one, other in itertools.combinations(table, 2) if other in table[one]]
    tests = corrected([Contrast(estimate=table[one][other], null=EVEN) for one, other in pairs])
    return [
        pair if test.gap > 0 else (pair[1], pair[0]) for pair, test in zip(pairs, tests, strict=True) if test.is_large
    ]


def cycles_of(table: Table) -> list[list[str]]:
    roles = list(table)
    rings = dict.fromkeys(cycles((roles.index(one), roles.index(other)) for one, other in favoured(table)))
    return [[roles[at] for at in ring] for ring in sorted(rings, key=len)]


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

"""What differs between two sets of rules, played on the same deals."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

from simcli.running.row_source import RowSource
from simcli.stats.estimate import Estimate, holm, holm_levels, json_number
from simcli.stats.lopsided import Obstacle
from simcli.stats.measures import Measure
from simcli.stats.moments import Moments
from simcli.stats.tally import Tally

SIDES = ("before", "after")


@dataclass(frozen=True)
class Difference:
    measure: Measure
    before: Estimate
    after: Estimate
    change: Estimate  # its interval is widened by Holm's correction
    significant: bool = False
    could_differ: bool = True  # False if the games could not have shown a change

    @property
    def verdict(self) -> str:
        """`changed`, by enough to matter; `slightly` changed; the `same`, or as good as; or `inconclusive`."""
        matters = self.measure.matters(self.before.value)
        if self.significant and abs(self.change.value) >= matters:
            return "changed"
        if self.could_differ and -matters <= self.change.low and self.change.high <= matters:
            return "slightly" if self.significant else "same"
        return "inconclusive"

    @property
    def size(self) -> float:
        """In multiples of the smallest change that matters."""
        return abs(self.change.value) / self.measure.matters(self.before.value)

    def as_json(self) -> dict[str, Any]:
        sides = {"before": json_number(self.before.value), "after": json_number(self.after.value)}
        verdict = {"significant": self.significant, "verdict": self.verdict}
        return {"measure": self.measure.name, **sides, **self.change.as_json("difference"), **verdict}


@dataclass(frozen=True)
class Comparison:
    games: int
    differences: list[Difference]
    obstacle: Obstacle | None = None  # why no win rate is called the same

    def as_json(self) -> dict[str, Any]:
        return {"games": self.games, "differences": [difference.as_json() for difference in self.differences]}


def measure(row_source: RowSource) -> Comparison:
    tallies: list[Tally] = []
    for step in row_source.paired(SIDES):
        if not tallies:
            tallies = [Tally(rows.metadata) for rows in step]
            shared = [
                each for each in tallies[0].measures.all if each in tallies[1].measures.all and not each.is_redundant
            ]
            columns = [[tally.measures.all.index(each) for each in shared] for tally in tallies]
            paired = Moments(step[0].metadata.cycle, len(shared), 4)
        sides = zip(tallies, step, columns, strict=True)
        paired.add(step[0].first, [part[:, picked] for tally, rows, picked in sides for part in tally.add(rows)])
    if not tallies:
        return Comparison(0, [])

    found = [_difference(each, at, paired, *tallies) for at, each in enumerate(shared)]
    # What never happened on one side cannot be compared. A detail that no game changed is not worth a test.
    found = [each for each in found if each.change.known]
    found = [each for each in found if each.measure.is_main or each.change.value or each.change.variance > 1e-18]
    obstacle = tallies[0].lopsidedness.for_sides or tallies[1].lopsidedness.for_sides
    found = [replace(each, could_differ=not (obstacle and each.measure.is_win_rate)) for each in found]
    p_values = [each.change.p_value() for each in found]
    return Comparison(
        tallies[0].games,
        [
            replace(each, change=replace(each.change, level=level), significant=significant)
            for each, level, significant in zip(found, holm_levels(p_values), holm(p_values), strict=True)
        ],
        obstacle,
    )


def _size_of_a_change(mean: Estimate) -> float:
    """By how much a game may differ, if only a few do: by a rare event, or by the usual gap between two games."""
    return max(mean.ceiling, math.sqrt(2 * mean.variance * mean.pairs)) if mean.pairs else 0.0


def _difference(each: Measure, at: int, paired: Moments, first: Tally, second: Tally) -> Difference:
    before, after = first.estimate(each), second.estimate(each)
    if not (before.known and after.known):
        return Difference(each, before, after, Estimate(math.nan, math.nan))
    counted_before, counted_after = paired.total(at, 1), paired.total(at, 3)
    weights = [-1 / counted_before, before.value / counted_before, 1 / counted_after, -after.value / counted_after]
    variance, freedom = paired.spread(at, weights, first.pools(each))
    games = min(paired.nonzero(at, 1), paired.nonzero(at, 3))
    change = Estimate(
        after.value - before.value, variance if games > 1 else math.nan, min(freedom, max(1.0, games - 1))
    )
    if each.is_rate:
        change = replace(change, pairs=games, ceiling=max(before.ceiling, after.ceiling))
    else:
        change = change.allowing_for(games, max(map(_size_of_a_change, (before, after))))
    return Difference(each, before, after, change)

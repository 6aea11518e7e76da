"""What differs between two sets of rules, played on the same deals."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from simcli.running.row_source import RowSource
from simcli.stats.contrast import Contrast, allowing_for_trainings, corrected
from simcli.stats.estimate import UNKNOWN, Estimate, json_number
from simcli.stats.lopsided import Obstacle
from simcli.stats.measures import Measure
from simcli.stats.moments import Moments
from simcli.stats.tally import Tally

SIDES = ("before", "after")


class CompareRecord(msgspec.Struct):
    changed: dict[str, tuple[Any, Any]]  # by key: its value before and after


@dataclass(frozen=True, kw_only=True)
class Difference(Contrast):
    """Its estimate is `after` less `before`."""

    measure: Measure
    before: Estimate
    after: Estimate

    @property
    def verdict(self) -> str:
        """`changed`, by enough to matter; `slightly` changed; the `same`, or as good as; or `inconclusive`."""
        if self.is_large:
            return "changed"
        return ("slightly" if self.significant else "same") if self.is_negligible else "inconclusive"

    def as_json(self) -> dict[str, Any]:
        sides = {"before": json_number(self.before.value), "after": json_number(self.after.value)}
        verdict = {"significant": self.significant, "verdict": self.verdict}
        return {"measure": self.measure.name, **sides, **self.estimate.as_json("difference"), **verdict}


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
    found = [each for each in found if each.estimate.known]
    found = [each for each in found if each.measure.is_main or each.estimate.value or each.estimate.variance > 1e-18]
    obstacle = tallies[0].lopsidedness.for_sides or tallies[1].lopsidedness.for_sides
    found = [replace(each, could_differ=not (obstacle and each.measure.is_about_winning)) for each in found]
    found = allowing_for_trainings(found, [each.measure.is_main for each in found])
    return Comparison(tallies[0].games, corrected(found, widen=True), obstacle)


def _size_of_a_change(mean: Estimate) -> float:
    """By how much a game may differ, if only a few do: by a rare event, or by the usual gap between two games."""
    return max(mean.ceiling, math.sqrt(2 * mean.variance * mean.pairs)) if mean.pairs else 0.0


def _difference(each: Measure, at: int, paired: Moments, first: Tally, second: Tally) -> Difference:
    before, after = first.estimate(each), second.estimate(each)
    change = UNKNOWN
    if before.known and after.known:
        fall = paired.paired_difference(at, before.value, after.value, first.pools(each))
        change = replace(fall, value=after.value - before.value, freedom=min(fall.freedom, max(1.0, fall.pairs - 1)))
        change = replace(change, deviations=after.less(before))
        if each.is_rate:
            change = replace(change, ceiling=max(before.ceiling, after.ceiling))
        else:
            change = change.with_rare_events(change.pairs, max(map(_size_of_a_change, (before, after))))
    return Difference(measure=each, before=before, after=after, estimate=change, threshold=each.matters(before.value))

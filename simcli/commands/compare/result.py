"""What differs between the games of two sets of rules, or of two versions of a game."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec

from simcli.commands.compare.edits import Edits
from simcli.experiments import option_groups
from simcli.running.row_source import RowSource
from simcli.stats import fairness
from simcli.stats.contrast import Contrast, allowing_for_trainings, corrected
from simcli.stats.estimate import UNKNOWN, Estimate, json_number
from simcli.stats.fairness import Advantage
from simcli.stats.lopsided import Obstacle
from simcli.stats.matchups import Table
from simcli.stats.measures import Measure
from simcli.stats.moments import Moments
from simcli.stats.tally import Tally
from simcli.stats.trainings import usual_ratio

SIDES = ("before", "after")


CLEAR_USE = 25.0  # an option's use has moved if that is 5 standard errors for independent events,
LARGE_USE = 0.2  # and at least this share of the larger figure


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
class Use:
    """How often an option is taken in a game. Only totals are kept of that, so it has no interval."""

    option: str
    before: float
    after: float
    games: int

    @property
    def shift(self) -> float:
        return (self.after - self.before) ** 2 / (self.after + self.before) * self.games

    @property
    def has_moved(self) -> bool:
        return self.shift >= CLEAR_USE and abs(self.after - self.before) >= LARGE_USE * max(self.before, self.after)


@dataclass(frozen=True)
class Comparison:
    games: int
    differences: list[Difference]
    obstacle: Obstacle | None = None  # why no win rate is called the same
    advantages: dict[str, tuple[Advantage, Advantage]] = field(default_factory=dict)  # by a win rate's name
    matchups: list[Table] = field(default_factory=list)  # before and after, where the roles vary
    uses: list[Use] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        return {"games": self.games, "differences": [difference.as_json() for difference in self.differences]}


class CompareRecord(msgspec.Struct):
    changed: dict[str, tuple[Any, Any]]  # by key: its value before and after
    cards: list[str] = []
    versions: list[str] = []  # the two files or folders, unless both are one game
    edits: Edits = msgspec.field(default_factory=Edits)
    is_paired: bool = True
    started_over: bool | None = None  # whether the learned players of the new version were trained from nothing
    comparison: Comparison | None = None  # of two stored runs, whose games stay in their own folders


def measure(row_source: RowSource, is_paired: bool = True) -> Comparison:
    tallies: dict[str, Tally] = {}
    paired = None
    for step in row_source.paired(SIDES) if is_paired else ():
        if paired is None:
            tallies = {side: Tally(rows.metadata) for side, rows in zip(SIDES, step, strict=True)}
            columns = [list(map(tally.measures.all.index, _shared(*tallies.values()))) for tally in tallies.values()]
            paired = Moments(step[0].metadata.cycle, len(columns[0]), 4)
        sides = zip(tallies.values(), step, columns, strict=True)
        paired.add(step[0].first, [part[:, picked] for tally, rows, picked in sides for part in tally.add(rows)])
    for side in () if is_paired else SIDES:
        for (rows,) in row_source.paired([side]):
            tallies[side] = tallies.get(side) or Tally(rows.metadata)
            tallies[side].add(rows)
    if len(tallies) < len(SIDES):
        return Comparison(0, [])

    first, second = tallies.values()
    shared = _shared(first, second)
    found = [_difference(each, at, paired, first, second) for at, each in enumerate(shared)]
    # What never happened on one side cannot be compared. A detail that no game changed is not worth a test.
    found = [each for each in found if each.estimate.known]
    found = [each for each in found if each.measure.is_main or each.estimate.value or each.estimate.variance > 1e-18]
    obstacle = first.lopsidedness.for_sides or second.lopsidedness.for_sides
    found = [replace(each, could_differ=not (obstacle and each.measure.is_about_winning)) for each in found]
    # Three trainings show their spread only roughly, so the win rates lend each other theirs.
    ratio = usual_ratio(each.estimate for each in found if each.measure.kind in fairness.KINDS)
    found = [
        replace(each, estimate=replace(each.estimate, usual_ratio=ratio))
        if each.measure.kind in fairness.KINDS
        else each
        for each in found
    ]
    found = allowing_for_trainings(found, [each.measure.is_main for each in found])
    sides_before, sides_after = fairness.judged(first), fairness.judged(second)
    return Comparison(
        min(first.games, second.games),
        corrected(found, widen=True),
        obstacle,
        {
            each.name: (sides_before[each.kind][each.subject], sides_after[each.kind][each.subject])
            for each in shared
            if each.kind in fairness.KINDS
        },
        [tally.matchups.table() for tally in (first, second) if tally.matchups.vary],
    )


def with_uses(comparison: Comparison, row_source: RowSource, cards: Collection[str]) -> Comparison:
    if not comparison.games:
        return comparison
    totals = [row_source.totals(side) for side in SIDES]
    groups = option_groups.grouped(sorted({*totals[0].options, *totals[1].options}), cards, most_cards=len(cards))
    counts = [option_groups.counted(each.options, groups) for each in totals]
    uses = [
        Use(name, before / totals[0].games, after / totals[1].games, comparison.games)
        for name in groups
        for before, after in [[each.get(name, [0, 0])[1] for each in counts]]
        if before or after
    ]
    return replace(comparison, uses=uses)


def _shared(first: Tally, second: Tally) -> list[Measure]:
    return [each for each in first.measures.all if each in second.measures.all and not each.is_redundant]


def _size_of_a_change(mean: Estimate) -> float:
    """By how much a game may differ, if only a few do: by a rare event, or by the usual gap between two games."""
    return max(mean.ceiling, math.sqrt(2 * mean.variance * mean.pairs)) if mean.pairs else 0.0


def _difference(each: Measure, at: int, paired: Moments | None, first: Tally, second: Tally) -> Difference:
    before, after = first.estimate(each), second.estimate(each)
    change = UNKNOWN
    if before.known and after.known:
        if paired is None:
            games = min(first.games, second.games, *(side.trials or side.pairs or math.inf for side in (before, after)))
            fall = Estimate(0.0, before.variance + after.variance, min(before.freedom, after.freedom), pairs=games)
        else:
            fall = paired.paired_difference(at, before.value, after.value, first.pools(each))
        change = replace(fall, value=after.value - before.value, freedom=min(fall.freedom, max(1.0, fall.pairs - 1)))
        change = replace(change, deviations=after.less(before))
        if each.is_rate:
            change = replace(change, ceiling=max(before.ceiling, after.ceiling))
        else:
            change = change.with_rare_events(change.pairs, max(map(_size_of_a_change, (before, after))))
    return Difference(measure=each, before=before, after=after, estimate=change, threshold=each.matters(before.value))

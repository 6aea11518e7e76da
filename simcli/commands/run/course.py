"""How the games went: which are worth watching, how early they are decided, and how often the lead changes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from simcli.commands.command_lines import replay_command
from simcli.engine.about import Kind
from simcli.inputs import names
from simcli.learning.chances import Chances
from simcli.learning.traces import DECISIONS, SIDE, Trace, traces_of
from simcli.plans.metadata import RunMetadata
from simcli.plans.plan import Plan
from simcli.report import numbers
from simcli.running.plan_player import is_slow
from simcli.running.runner import Runner
from simcli.stats.estimate import Estimate
from simcli.stats.trainings import deviations
from simcli.storage.rows import Array, Rows

FOLLOWED, SLOW_FOLLOWED = 200, 20  # the first games of a run, which are played again
FEWEST = 12
DECIDED = 0.8  # a game is decided once its winner's chance stays above this
MARGIN = 0.05  # the lead changes when another side's chance is this much above the leader's


class Course(msgspec.Struct):
    games: int
    comeback: int = 0  # the game whose winner had the lowest chance
    lowest: float = 0.0
    decided: Estimate | None = None  # after this share of a game's decisions. This and the rest need learned players.
    lead_changes: Estimate | None = None


class Lengths:
    """The first game of each length, from which a typical and the longest one follow."""

    def __init__(self) -> None:
        self._first: dict[int, int] = {}
        self._longest = 0.0, 0.0, 0

    def add(self, rows: Rows) -> None:
        rounds, decisions = rows.of_games("rounds"), rows.of_games("decisions")
        for length, at in zip(*np.unique(rounds, return_index=True), strict=True):
            self._first.setdefault(int(length), rows.first + int(at))
        at = np.lexsort((-np.arange(len(rows)), decisions, rounds))[-1]
        self._longest = max(self._longest, (float(rounds[at]), float(decisions[at]), -rows.first - int(at)))

    def to_watch(self, median: float) -> Iterator[tuple[str, int]]:
        usual = min(self._first, key=lambda rounds: abs(rounds - median))
        yield f"Watch a typical game, of {names.counted(usual, 'round')}", self._first[usual]
        if self._longest[0] > usual:
            yield f"Watch the longest game, of {names.counted(int(self._longest[0]), 'round')}", -self._longest[2]


def games_to_follow(plan: Plan, games: int) -> int:
    return min(games, SLOW_FOLLOWED if is_slow(plan) else FOLLOWED) * (games >= FEWEST)


def follow(runner: Runner, plan: Plan, metadata: RunMetadata, games: int) -> Course | None:
    traces = traces_of(runner, plan, games)
    if len(traces) < FEWEST or not (won := [each for each in traces if each.wins.any()]):
        return None
    model = Chances(traces, metadata.kind, len(metadata.strategies))
    chances = {each.number: model.of(each) for each in traces}
    lowest = {each.number: float(chances[each.number][:, each.wins.argmax()].min()) for each in won}
    course = Course(len(traces), comeback := min(lowest, key=lambda each: lowest[each]), lowest[comeback])
    if any(player.weights for player in plan.everybody):
        trainings = metadata.turns.of(np.array([each.number for each in traces]))
        decided = _mean((decided_after(each, chances[each.number]) for each in traces), trainings)
        course.decided = replace(decided, trials=len(traces))  # a share, whose interval stops at 100%
        if not metadata.kind.one_side:
            course.lead_changes = _mean(
                (lead_changes(chances[each.number], each.signs[0, :, SIDE]) for each in traces), trainings
            )
    return course


def decided_after(trace: Trace, chances: Array) -> float:
    """The share of its decisions after which the result that came about was never again in doubt."""
    rivals = np.unique(trace.signs[0, :, SIDE], return_index=True)[1]
    result = chances[:, trace.wins.argmax()] if trace.wins.any() else 1 - chances[:, rivals].sum(axis=1)
    if result[-1] < DECIDED:
        return 1.0
    in_doubt = np.flatnonzero(result < DECIDED)
    return float(trace.signs[in_doubt[-1] + 1, 0, DECISIONS] / trace.positions) if len(in_doubt) else 0.0


def lead_changes(chances: Array, sides: Array) -> int:
    leader, changes = None, 0
    for position in chances:
        best = int(position.argmax())
        rest = position[sides != sides[best]] if leader is None else position[[leader]]
        if position[best] > rest.max(initial=0.0) + MARGIN and (leader is None or sides[best] != sides[leader]):
            leader, changes = best, changes + (leader is not None)
    return changes


def _mean(values: Iterable[float], trainings: Array) -> Estimate:
    found = np.fromiter(values, float)
    own = deviations(np.bincount(trainings.astype(int), found), np.bincount(trainings.astype(int)))
    return Estimate(float(found.mean()), float(found.var(ddof=1)) / len(found), len(found) - 1, deviations=own, least=0)


def sentence(course: Course, kind: Kind) -> str:
    assert course.decided is not None
    whose = "the chance of its result" if kind.one_side else "its winner's chance"
    text = (
        f"On average a game is decided after {numbers.with_interval(course.decided, '%')} of its decisions: from then "
        f"on, {whose} stays above {DECIDED:.0%}."
    )
    if course.lead_changes is not None:
        text += f" The lead changes {numbers.with_interval(course.lead_changes)} times in a game."
    return f"{text} This is from the first {course.games} games."


def suggestions(games: Sequence[tuple[str, int]], plan: Plan, folder: Path) -> list[tuple[str, str]]:
    commands = [(purpose, replay_command(plan, folder, number)) for purpose, number in games]
    return [(purpose, f"{command} --html") for purpose, command in commands if command]

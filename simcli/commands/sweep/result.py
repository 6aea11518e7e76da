"""How a game's measures change as its rules move."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import msgspec
import numpy as np

from simcli.commands.sweep.effects import Effect, Observed, effects
from simcli.compiled import is_compiled
from simcli.errors import InputError
from simcli.plans import grid
from simcli.plans.options import check_table
from simcli.plans.plan import Plan
from simcli.running.row_source import RowSource
from simcli.stats.estimate import Estimate
from simcli.stats.lopsided import Obstacle
from simcli.stats.measures import Measure
from simcli.stats.summary import Summary
from simcli.stats.tally import Tally
from simcli.storage.folder import safe_name
from simcli.storage.rows import Array, Rows

# Each cell's games are summed in this many slices. The same slice of two cells holds the same deals, so the spread
# between slices gives the variance of a difference between any two cells (batch means).
SLICES = 100


class SweepRecord(msgspec.Struct):
    axes: dict[str, list[Any]]  # the values of each varied key
    cells: dict[str, dict[str, Any]]  # by the name of its plan: each cell's values
    compiled: bool


@dataclass(frozen=True)
class Cell:
    name: str
    rules: dict[str, Any]  # the varied keys
    summary: Summary
    estimates: dict[str, Estimate]  # by the measure's name


@dataclass(frozen=True)
class Sweep:
    axes: dict[str, list[Any]]
    cells: list[Cell]
    measures: list[Measure]
    effects: list[Effect]

    @property
    def by_seats(self) -> bool:
        """Whether the table's size varies. Win rates are then multiplied by it, so that they can be compared."""
        return len(self.axes.get(grid.SEATS, [])) > 1 and not self.one_side

    @functools.cached_property
    def one_side(self) -> bool:
        return all(cell.summary.metadata.kind.one_side for cell in self.cells)

    @property
    def headline(self) -> Measure | None:
        """The table's win rate or its score, if every cell is a game of one side."""
        main = (each for each in self.measures if each.kind in ("table", "player") and each.is_main)
        return next(main, None) if self.one_side else None

    @functools.cached_property
    def has_teams(self) -> bool:
        """If so, `by_seats` divides win rates by their fair shares, which differ."""
        return any(cell.summary.metadata.teams for cell in self.cells)

    @property
    def obstacle(self) -> Obstacle | None:
        """Why no win rate is called flat. That needs no saying if the table's win rate moves with every key."""
        if self.headline and all(each.verdict == "moves" for each in self.effects if each.measure == self.headline):
            return None
        return next(filter(None, (cell.summary.by_seat.obstacle for cell in self.cells)), None)

    def source(self, cell: Cell, measure: Measure) -> tuple[str, int]:
        """The name of the cell's estimate that stands for a measure, and the factor that makes it comparable."""
        if not (self.by_seats and measure.is_win_rate):
            return measure.name, 1
        metadata = cell.summary.metadata
        return (measure.multiple_name, 1) if metadata.teams else (measure.name, metadata.seats)

    def comparable(self, cell: Cell, measure: Measure) -> Estimate | None:
        if measure.is_win_rate and cell.summary.metadata.kind.one_side:
            return None
        name, factor = self.source(cell, measure)
        estimate = cell.estimates.get(name)
        return None if estimate is None or not estimate.known else estimate.scaled(factor)

    def as_json(self) -> dict[str, Any]:
        return {
            "grid_size": grid.size(self.axes),
            "cells": [{"rules": cell.rules, **cell.summary.as_json()} for cell in self.cells],
            "effects": [effect.as_json() for effect in self.effects],
        }


def design(plan: Plan, vary: grid.Vary, most: int) -> tuple[dict[str, Plan], SweepRecord]:
    """A checked plan for each cell, all on the same deals."""
    rules = plan.rule_set()
    axes = grid.axes(vary, rules)
    plans, cells = {}, {}
    for number, cell in enumerate(grid.cells(axes, most, plan.seed), 1):
        changed = rules.changed({key: value for key, value in cell.items() if key != grid.SEATS})
        name = f"{number:03}_{safe_name('_'.join(map(str, cell.values())))[:40]}".rstrip("._")
        plans[name], cells[name] = replace(plan, rules=changed.values, seats=cell.get(grid.SEATS, plan.seats)), cell
        try:
            check_table(plans[name], changed)
        except InputError as error:
            raise InputError(f"With {', '.join(f'{key}={value}' for key, value in cell.items())}: {error}") from None
    return plans, SweepRecord(axes, cells, is_compiled())


def measure(row_source: RowSource, record: SweepRecord) -> Sweep:
    cells, residuals = [], []
    measures: dict[str, Measure] = {}
    for name, steps in itertools.groupby(row_source.sequential(list(record.cells)), key=lambda step: step[0]):
        tally, sums = _tally(rows for _, rows in steps)
        estimates = {each.name: tally.estimate(each) for each in tally.measures.all}
        shown = {each.name: estimates[each.name] for each in tally.measures.all if not each.redundant}
        summary = Summary.of(tally, row_source.totals(name), record.compiled)
        cells.append(Cell(name, record.cells[name], summary, shown))
        measures |= {each.name: each for each in tally.measures.all if not each.is_redundant}
        values = np.nan_to_num([estimate.value for estimate in estimates.values()])
        by_slice = (sums[0] - values * sums[1]) / np.maximum(sums[1].sum(axis=0), 1)
        residuals.append(dict(zip(estimates, by_slice.T, strict=True)))
    kinds = list(dict.fromkeys(each.kind for each in measures.values()))
    ordered = sorted(measures.values(), key=lambda each: kinds.index(each.kind))
    sweep = Sweep(record.axes, cells, ordered, [])

    def observed(each: Measure) -> dict[int, Observed]:
        found = {}
        for at, cell in enumerate(cells):
            if (estimate := sweep.comparable(cell, each)) is not None:
                scale = cell.summary.metadata.seats if sweep.by_seats and each.is_win_rate else 1
                name, factor = sweep.source(cell, each)
                could_differ = not (each.is_about_winning and cell.summary.by_seat.obstacle)
                found[at] = Observed(estimate, residuals[at][name] * factor, scale, could_differ)
        return found

    return replace(sweep, effects=effects([cell.rules for cell in cells], {each: observed(each) for each in ordered}))


def _tally(steps: Iterable[Rows]) -> tuple[Tally, Array]:
    """A cell's tally; and the numerators and denominators of its measures, summed by slice."""
    tally = None
    for rows in steps:
        if tally is None:
            tally, games = Tally(rows.metadata), rows.metadata.games
            sums = np.zeros((2, min(SLICES, games), len(tally.measures)))
        slices = (np.arange(len(rows)) + rows.first - 1) * sums.shape[1] // games
        starts = np.flatnonzero(np.diff(slices, prepend=-1))
        for total, quantity in zip(sums, tally.add(rows), strict=True):
            np.add.at(total, slices[starts], np.add.reduceat(quantity, starts))
    assert tally is not None
    return tally, sums

"""Which keys of a sweep move which measures.

A key's effect is read from the pairs of cells that differ in that key alone, so no other key can cause or hide it.
"""

from __future__ import annotations

import collections
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from simcli.stats.contrast import Contrast, allowing_for_trainings, corrected
from simcli.stats.estimate import LEVEL, Estimate, quantile
from simcli.stats.measures import Measure
from simcli.storage.rows import Array

# When the table size varies, win rates are multiplied by the seats. The threshold is then that of a table of four:
# 4 * 3 percentage points, or 0.12.
USUAL_SEATS = 4


@dataclass(frozen=True)
class Observed:
    """One measure in one cell."""

    estimate: Estimate
    residuals: Array  # what each slice of the games adds to its error
    scale: int  # the seats, if it was multiplied by them or divided by its fair share; else 1
    could_differ: bool = True  # False if the cell's games could not have shown a change


@dataclass(frozen=True, kw_only=True)
class Effect(Contrast):
    """The clearest change that a key makes to a measure, of all the pairs of cells that differ in that key alone.

    It is flat only if every one of those pairs shows a negligible change. Otherwise `could_differ` is False.
    """

    key: str
    measure: Measure
    cells: tuple[Mapping[str, Any], Mapping[str, Any]]  # from and to
    estimates: tuple[Estimate, Estimate]

    @property
    def verdict(self) -> str:
        return "flat" if self.is_negligible else "moves" if self.is_large else "inconclusive"

    def as_json(self) -> dict[str, Any]:
        ends = {"from": dict(self.cells[0]), "to": dict(self.cells[1])}
        return {
            "key": self.key,
            "measure": self.measure.name,
            "verdict": self.verdict,
            **ends,
            **self.estimate.as_json("change"),
        }


def effects(cells: Sequence[Mapping[str, Any]], observed: Mapping[Measure, Mapping[int, Observed]]) -> list[Effect]:
    """Those that move first; win rates and endings before details; then the largest first."""
    neighbours = {key: _neighbours(cells, key) for key in (cells[0] if cells else ())}
    found = [effect for measure, seen in observed.items() for effect in _of_measure(measure, seen, cells, neighbours)]
    found = allowing_for_trainings(found, [each.measure.is_main for each in found])
    found = corrected(found, widen=True)
    return sorted(
        found,
        key=lambda each: (
            each.verdict != "moves",
            not each.measure.is_main,
            each.measure.kind != "table",
            -round(each.size, 9),
        ),
    )


def _neighbours(cells: Sequence[Mapping[str, Any]], key: str) -> np.ndarray[Any, Any]:
    lines = collections.defaultdict(list)
    for at, cell in enumerate(cells):
        lines[repr([value for other, value in cell.items() if other != key])].append(at)
    pairs = [pair for line in lines.values() for pair in itertools.combinations(line, 2)]
    return np.array(pairs, dtype=int).reshape(-1, 2)


def _of_measure(
    measure: Measure,
    seen: Mapping[int, Observed],
    cells: Sequence[Mapping[str, Any]],
    neighbours: Mapping[str, np.ndarray[Any, Any]],
) -> list[Effect]:
    usable = {at: each for at, each in seen.items() if not math.isnan(each.estimate.variance)}
    if len(usable) < 2 or not (measure.is_main or any(each.estimate.value for each in usable.values())):
        return []
    slices = len(next(iter(usable.values())).residuals)
    values, residuals, rarest = np.full(len(cells), np.nan), np.zeros((len(cells), slices)), np.zeros(len(cells))
    spread = np.zeros((len(cells), max(len(each.estimate.deviations) for each in usable.values())))
    for at, each in usable.items():
        spread[at, : len(each.estimate.deviations)] = each.estimate.deviations
        values[at], residuals[at] = each.estimate.value, each.residuals
        games = each.estimate.trials or each.estimate.pairs  # of a rate, or of a mean
        rarest[at] = each.estimate.ceiling / games if games else 0.0  # the weight of one game that differs
    covariance = residuals @ residuals.T * slices / max(1, slices - 1)
    freedom = max(1.0, min(slices - 1, *(each.estimate.freedom for each in usable.values())))
    scaled = any(each.scale > 1 for each in usable.values())
    matters = measure.matters(float(np.nanmean(values))) * (USUAL_SEATS if scaled else 1)
    z, could_differ = quantile(LEVEL, freedom), all(each.could_differ for each in usable.values())

    found = []
    for key, pairs in neighbours.items():
        first, second = pairs[~np.isnan(values[pairs]).any(axis=1)].T
        if not len(first):
            continue
        changes, weights = values[second] - values[first], np.maximum(rarest[first], rarest[second])
        variances = np.maximum(
            0.0, covariance[first, first] + covariance[second, second] - 2 * covariance[first, second]
        )
        margins = z * np.sqrt(variances + (z * weights) ** 2)
        if (trainings := spread.shape[1]) > 1:
            between = (spread[second] - spread[first]).var(axis=1, ddof=1) / trainings
            margins = np.maximum(margins, quantile(LEVEL, trainings - 1) * np.sqrt(between))
        best = int(np.argmax(np.round(np.abs(changes) - 2 * margins, 10)))
        ends = (int(first[best]), int(second[best]))
        deviations = usable[ends[1]].estimate.less(usable[ends[0]].estimate)
        change = Estimate(float(changes[best]), float(variances[best]), freedom, deviations=deviations)
        found.append(
            Effect(
                key=key,
                measure=measure,
                cells=(cells[ends[0]], cells[ends[1]]),
                estimates=(usable[ends[0]].estimate, usable[ends[1]].estimate),
                estimate=replace(change, pairs=1 / float(weights[best])) if weights[best] else change,
                threshold=matters,
                could_differ=could_differ and bool((np.abs(changes) + margins <= matters).all()),
                picked_from=len(first),
            )
        )
    return found

"""Running sums from which means, ratios and their variances follow, in constant memory."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from simcli.analysis.estimate import UNKNOWN, Estimate
from simcli.batch.rows import Array

Labels = NDArray[np.int64]


class Moments:
    """Sums and products of a few quantities per game and measure, kept apart by seating.

    The game is the unit. Each seating comes up equally often by design, not by chance, so only the spread within
    a seating is noise. Game n has seating (n - 1) % cycle.
    """

    def __init__(self, cycle: int, measures: int, quantities: int = 2) -> None:
        self._cycle = cycle
        self._pairs = list(itertools.combinations_with_replacement(range(quantities), 2))
        self.counts = np.zeros(cycle)
        self.sums = np.zeros((quantities, cycle, measures))
        self._products = np.zeros((len(self._pairs), cycle, measures))
        self._nonzero = np.zeros((quantities, cycle, measures))

    def add(self, first: int, quantities: Sequence[Array]) -> None:
        """Each quantity is an array by game and measure, from game number `first` on."""
        self._gather(self.counts[:, None], first, np.ones((len(quantities[0]), 1)))
        for index, values in enumerate(quantities):
            self._gather(self.sums[index], first, values)
            self._gather(self._nonzero[index], first, (values != 0).astype(np.float64))
        for index, (left, right) in enumerate(self._pairs):
            self._gather(self._products[index], first, quantities[left] * quantities[right])

    def _gather(self, totals: Array, first: int, values: Array) -> None:
        start = (first - 1) % self._cycle
        head = min(len(values), self._cycle - start)
        totals[start : start + head] += values[:head]
        laps, tail = divmod(len(values) - head, self._cycle)
        if laps:
            totals += values[head : head + laps * self._cycle].reshape(laps, *totals.shape).sum(axis=0)
        totals[:tail] += values[len(values) - tail :]

    def total(self, measure: int, quantity: int) -> float:
        return float(self.sums[quantity, :, measure].sum())

    def nonzero(self, measure: int, quantity: int) -> float:
        """In how many games a quantity was not 0."""
        return float(self._nonzero[quantity, :, measure].sum())

    def spread(
        self,
        measure: int,
        weights: Sequence[float],
        coarse: Labels | None = None,
        only: NDArray[np.bool_] | None = None,
    ) -> tuple[float, float]:
        """The variance of the total of a weighted sum of the quantities, and its degrees of freedom.

        Until every seating has two games, those with the same `coarse` label are pooled. `only` picks seatings.
        """
        used = self.counts > 0 if only is None else (self.counts > 0) & only
        counts = self.counts[used]
        sums = np.asarray(weights) @ self.sums[:, used, measure]
        factors = [weights[left] * weights[right] * (1 if left == right else 2) for left, right in self._pairs]
        squares = np.asarray(factors) @ self._products[:, used, measure]
        if counts.sum() < 2:
            return math.nan, math.inf
        if counts.min() < 2:
            pools = np.zeros(len(counts), dtype=np.int64)
            if coarse is not None:
                finer = np.unique(coarse[used], return_inverse=True)[1]
                pools = finer if np.bincount(finer, counts).min() >= 2 else pools
            counts, sums, squares = (np.bincount(pools, values).astype(float) for values in (counts, sums, squares))
        within = squares - sums**2 / counts
        within[within < 1e-11 * squares] = 0.0  # rounding error
        return float((within * counts / (counts - 1)).sum()), float((counts - 1).sum())

    def ratio(
        self, measure: int, is_rate: bool, coarse: Labels | None = None, only: NDArray[np.bool_] | None = None
    ) -> Estimate:
        """The total of the first quantity over that of the second. For a rate, the first is 0 to 1 in each game."""
        picked = slice(None) if only is None else only
        top, bottom = self.sums[:2, picked, measure].sum(axis=1).tolist()
        games = float(self._nonzero[1, picked, measure].sum())
        if not games:
            return UNKNOWN
        value = top / bottom
        variance, freedom = self.spread(measure, [1.0, -value], coarse, only)
        if games < 2:
            return Estimate.of_count(top, 1).scaled(1 / bottom) if is_rate else Estimate(value, math.nan)
        freedom = min(freedom, games - 1)
        if is_rate:
            return Estimate(value, variance / bottom**2, freedom, games, games / bottom)
        return Estimate(value, variance / bottom**2, freedom).unless_alike(games, value)

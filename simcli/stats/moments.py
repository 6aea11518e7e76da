"""Running sums from which means, ratios and their variances follow, in constant memory."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from simcli.plans.turns import ONE_TRAINING, Turns
from simcli.stats.estimate import UNKNOWN, Estimate
from simcli.stats.trainings import deviations
from simcli.storage.rows import Array

Labels = NDArray[np.int64]


class Moments:
    """Sums and products of a few quantities per game and measure, kept apart by seating.

    The game is the unit. Each seating comes up equally often by design, not by chance, so only the spread within
    a seating is noise. Game n has seating (n - 1) % cycle.
    """

    def __init__(self, cycle: int, measures: int, quantities: int = 2, turns: Turns = ONE_TRAINING) -> None:
        self._cycle, self._turns = cycle, turns
        trainings = turns.trainings if turns.trainings > 1 else 0
        self._by_training = np.zeros((quantities, trainings, cycle, measures))
        self._games_by_training = np.zeros(trainings)
        self._pairs = list(itertools.combinations_with_replacement(range(quantities), 2))
        self.counts = np.zeros(cycle)
        self.sums = np.zeros((quantities, cycle, measures))
        self._products = np.zeros((len(self._pairs), cycle, measures))
        self._nonzero = np.zeros((quantities // 2, cycle, measures))  # of the denominators, which are the odd ones
        # For skewness: the sums of x, x² and x³, where x is a game's ratio less the first ratio that was seen.
        self._origin = np.full(measures, np.nan)
        self._powers = np.zeros((3, measures))

    def add(self, first: int, quantities: Sequence[Array]) -> None:
        """Each quantity is an array by game and measure, from game number `first` on."""
        self._add_powers(*quantities[:2])
        if len(self._games_by_training):
            numbers = np.arange(len(quantities[0])) + first
            places = self._turns.of(numbers), (numbers - 1) % self._cycle
            np.add.at(self._games_by_training, places[0], 1)
            for sums, values in zip(self._by_training, quantities, strict=True):
                np.add.at(sums, places, values)
        for games, seatings in self._split_by_cycle(first, len(quantities[0])):
            width = seatings.stop - seatings.start
            count = (games.stop - games.start) // width
            laps = [values[games].reshape(count, width, values.shape[1]) for values in quantities]
            self.counts[seatings] += count
            for index, values in enumerate(laps):
                self.sums[index, seatings] += np.einsum("lsm->sm", values)
            for index, values in enumerate(laps[1::2]):
                self._nonzero[index, seatings] += np.add.reduce(values != 0, axis=0, dtype=np.int32)
            for index, (left, right) in enumerate(self._pairs):
                self._products[index, seatings] += np.einsum("lsm,lsm->sm", laps[left], laps[right])

    def merge(self, later: Moments) -> None:
        """Adds the sums of some later games. Their powers are moved to this origin, by the binomial theorem."""
        self._origin = np.where(np.isnan(self._origin), later._origin, self._origin)
        shift, games = np.nan_to_num(later._origin - self._origin), later._nonzero[0].sum(axis=0)
        first, second, third = later._powers
        self._powers += [
            first + games * shift,
            second + 2 * shift * first + games * shift**2,
            third + 3 * shift * second + 3 * shift**2 * first + games * shift**3,
        ]
        self.counts += later.counts
        self.sums += later.sums
        self._products += later._products
        self._nonzero += later._nonzero
        self._by_training += later._by_training
        self._games_by_training += later._games_by_training

    def _add_powers(self, top: Array, bottom: Array) -> None:
        counted = bottom != 0
        values = np.divide(top, bottom, out=np.zeros(top.shape), where=counted)
        if len(new := np.flatnonzero(np.isnan(self._origin) & counted.any(axis=0))):
            self._origin[new] = values[counted[:, new].argmax(axis=0), new]
        values -= np.nan_to_num(self._origin)
        values *= counted
        squares = values * values
        self._powers += [values.sum(axis=0), squares.sum(axis=0), np.einsum("gm,gm->m", squares, values)]

    def _size_of_rare_events(self, measure: int, games: float, variance: float) -> float:
        """How far from the mean a rare game may lie: sqrt(skew² + 4 * the variance between seatings).

        Here skew is the third central moment over the second. That is 0 for a bell curve, and 100 for a jackpot of 100
        that seldom falls. The second term allows for a rare game that gets the usual value of another seating.
        """
        first, second, third = (self._powers[:, measure] / games).tolist()
        spread = second - first**2
        if not spread > 1e-12 * second:
            return 0.0
        skew = (third - 3 * first * second + 2 * first**3) / spread
        return math.sqrt(skew**2 + 4 * max(0.0, spread - variance * games))

    def _split_by_cycle(self, first: int, games: int) -> list[tuple[slice, slice]]:
        """Splits games into the rest of a cycle, whole cycles, and the start of one; each with its seatings."""
        start = (first - 1) % self._cycle
        head = min(games, -start % self._cycle)
        tail = (games - head) % self._cycle
        runs = [
            (slice(0, head), slice(start, start + head)),
            (slice(head, games - tail), slice(0, self._cycle)),
            (slice(games - tail, games), slice(0, tail)),
        ]
        return [run for run in runs if run[0].stop > run[0].start]

    def total(self, measure: int, quantity: int) -> float:
        return float(self.sums[quantity, :, measure].sum())

    def nonzero(self, measure: int, quantity: int) -> float:
        """In how many games a denominator was not 0."""
        return float(self._nonzero[quantity // 2, :, measure].sum())

    def variance_of_total(
        self,
        measure: int,
        weights: Sequence[float],
        pool_labels: Labels | None = None,
        only: NDArray[np.bool_] | None = None,
    ) -> tuple[float, float]:
        """The variance of the total of a weighted sum of the quantities, and its degrees of freedom.

        Until every seating has two games, those with the same `pool_labels` label are pooled. `only` picks seatings.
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
            if pool_labels is not None:
                finer = np.unique(pool_labels[used], return_inverse=True)[1]
                pools = finer if np.bincount(finer, counts).min() >= 2 else pools
            counts, sums, squares = (np.bincount(pools, values).astype(float) for values in (counts, sums, squares))
        within = squares - sums**2 / counts
        within[within < 1e-11 * squares] = 0.0  # rounding error
        return float((within * counts / (counts - 1)).sum()), float((counts - 1).sum())

    def deviations(self, measure: int, quantity: int = 0, only: NDArray[np.bool_] | None = None) -> tuple[float, ...]:
        """`Estimate.deviations` of this quantity over the next."""
        top, bottom = self._by_training[quantity : quantity + 2, :, :, measure][
            ..., slice(None) if only is None else only
        ]
        return deviations(top.sum(axis=1), bottom.sum(axis=1))

    def deviations_of_mean(self, measure: int, quantity: int = 0) -> tuple[float, ...]:
        return deviations(self._by_training[quantity, :, :, measure].sum(axis=1), self._games_by_training)

    def paired_difference(
        self, measure: int, first: float, second: float, pool_labels: Labels | None = None
    ) -> Estimate:
        """The ratio `first` less the ratio `second`, from the same games or deals (common random numbers).

        The four quantities are the numerator and denominator of each. The variance is that of the delta method.
        """
        of_first, of_second = self.total(measure, 1), self.total(measure, 3)
        weights = [1 / of_first, -first / of_first, -1 / of_second, second / of_second]
        variance, freedom = self.variance_of_total(measure, weights, pool_labels)
        games = min(self.nonzero(measure, 1), self.nonzero(measure, 3))
        own, other = (Estimate(0.0, 0.0, deviations=self.deviations(measure, at)) for at in (0, 2))
        return Estimate(
            first - second, variance if games > 1 else math.nan, freedom, pairs=games, deviations=own.less(other)
        )

    def ratio(
        self, measure: int, is_rate: bool, pool_labels: Labels | None = None, only: NDArray[np.bool_] | None = None
    ) -> Estimate:
        """The total of the first quantity over that of the second. For a rate, the first is 0 to 1 in each game."""
        picked = slice(None) if only is None else only
        top, bottom = self.sums[:2, picked, measure].sum(axis=1).tolist()
        games = float(self._nonzero[0, picked, measure].sum())
        if not games:
            return UNKNOWN
        value = top / bottom
        variance, freedom = self.variance_of_total(measure, [1.0, -value], pool_labels, only)
        if games < 2:
            return Estimate.of_count(top, 1).scaled(1 / bottom) if is_rate else Estimate(value, math.nan)
        mean = Estimate(
            value, variance / bottom**2, min(freedom, games - 1), deviations=self.deviations(measure, 0, only)
        )
        if is_rate:
            return replace(mean, trials=games, ceiling=games / bottom)
        size = self._size_of_rare_events(measure, games, variance / bottom**2)
        return mean.with_rare_events(games, size)

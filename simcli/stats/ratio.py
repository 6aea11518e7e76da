"""The ratio of two correlated estimates, with Fieller's interval, which allows for a denominator near 0."""

from __future__ import annotations

import math
import operator
from dataclasses import dataclass, replace

from simcli.stats.estimate import Estimate, quantile


@dataclass(frozen=True)
class Ratio:
    top: Estimate
    bottom: Estimate
    covariance: float

    @property
    def value(self) -> float:
        """NaN if the denominator cannot be told from 0."""
        return self.top.value / self.bottom.value if self.bounded else math.nan

    @property
    def bounded(self) -> bool:
        return all(map(math.isfinite, self.bounds()))

    def bounds(self) -> tuple[float, float]:
        """The ratios r for which top - r * bottom cannot be told from 0.

        If the denominator may be 0, those form the whole line or two rays. Of the rays, this is the one for a positive
        denominator: a gold is worth at least so many of a card that is worth next to nothing, or that does harm.
        """
        top, bottom = self.top, self.bottom
        z = quantile(top.level, min(top.freedom, bottom.freedom))
        low, high = self._bounds(z, top.padded_variance(z), bottom.padded_variance(z), self.covariance)
        if not (top.deviations and bottom.deviations):
            return low, high
        count, products = len(top.deviations), map(operator.mul, top.deviations, bottom.deviations)
        covariance = top.moderated(sum(products) / count / (count - 1), self.covariance)
        ends = self._bounds(top.trainings_quantile(), top.between, bottom.between, covariance)
        return min(low, ends[0]), max(high, ends[1])

    def _bounds(self, z: float, of_top: float, of_bottom: float, covariance: float) -> tuple[float, float]:
        top, bottom = self.top, self.bottom
        square = bottom.value**2 - z * z * of_bottom
        linear = top.value * bottom.value - z * z * covariance
        constant = top.value**2 - z * z * of_top
        reach = linear**2 - square * constant
        if square > 0:
            half = math.sqrt(max(0.0, reach))
            return (linear - half) / square, (linear + half) / square
        if not (square < 0 < constant):
            return -math.inf, math.inf
        below, above = (linear + math.sqrt(reach)) / square, (linear - math.sqrt(reach)) / square
        return (above, math.inf) if top.value > 0 else (-math.inf, below)

    def gap(self, ratio: float) -> Estimate:
        """top - ratio * bottom, which is 0 if that ratio is the true one."""
        top, bottom = self.top, self.bottom
        variance = max(0.0, top.variance - 2 * ratio * self.covariance + ratio**2 * bottom.variance)
        ceiling = math.hypot(top.ceiling, ratio * bottom.ceiling)
        value, deviations = top.value - ratio * bottom.value, top.less(bottom, ratio)
        return replace(top, value=value, variance=variance, ceiling=ceiling, deviations=deviations)

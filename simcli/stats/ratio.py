"""The ratio of two correlated estimates, with Fieller's interval, which allows for a denominator near 0."""

from __future__ import annotations

import math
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
        square = bottom.value**2 - z * z * bottom.padded_variance(z)
        linear = top.value * bottom.value - z * z * self.covariance
        constant = top.value**2 - z * z * top.padded_variance(z)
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
        return replace(top, value=top.value - ratio * bottom.value, variance=variance, ceiling=ceiling)

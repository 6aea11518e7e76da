"""The line that worth follows as cards get dearer, and how far each card's cost is from it.

Each stage of the game has its own line, since most cards add less as the end nears, and cheap ones are on offer sooner.
A card is compared with the lines of the other cards, and a stage counts for more where its line is steeper,
and where players take that card.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray

from simcli.experiments.cards.worth import Effects
from simcli.stats.estimate import Estimate
from simcli.stats.ratio import Ratio
from simcli.storage.rows import Array

Mask = NDArray[np.bool_]
FEWEST = 3  # other cards that a line needs
BISQUARE = 4.685  # Tukey's constant: a card this many standard deviations off does not pull on the line
MOST_OUTLIERS = 0.35  # if a larger share of the cards is off the line, it is fitted to them all
ROUNDS = 20
DOWNWEIGHTED = 0.83  # those weights shrink the mean square of a bell curve to this
MEDIAN_ERROR = 0.6745  # of a bell curve, in standard deviations


@dataclass(frozen=True)
class Gap:
    """A card beside the line of one stage."""

    values: Array  # its worth less the line's at its cost, and the line's slope
    of_noise: Array  # their covariance from the chance in the games
    of_scatter: Array  # and from the other cards' lying off the line, so that it could be drawn otherwise
    weight: float
    deviations: Array  # of the two values, by training
    usual_ratio: float


class Line:
    """A robust fit: Siegel's repeated medians, refined with Tukey's weights."""

    def __init__(self, effects: Effects, stage: int, prices: Array, fitted: Mask) -> None:
        """`prices` is by card: its cost, and then any further resources whose rates are only estimates."""
        self._values, self._covariance = effects.values[stage], effects.covariances[stage]
        self._deviations = np.zeros((0, len(prices))) if effects.deviations is None else effects.deviations[stage]
        self._usual_ratio = effects.usual_ratio
        self._known, self._costs = effects.counts[stage] > 0, prices[:, 0]
        self._design = np.nan_to_num(np.column_stack([prices, np.ones(len(prices))]))
        self._noise = np.diag(self._covariance) + (effects.spread / np.maximum(effects.counts[stage], 1)) ** 2
        self._weights, self.scatter = np.zeros(len(prices)), 0.0  # the variance about the line that is not noise
        if (used := fitted & self._known).sum() < FEWEST:
            return
        costs, values = self._costs[used], self._values[used]
        slope, level = scipy.stats.siegelslopes(values, costs) if np.ptp(costs) else (0.0, np.median(values))
        self._refine(used, values - level - slope * costs, BISQUARE)
        if np.count_nonzero(self._weights) < (1 - MOST_OUTLIERS) * used.sum():
            self._refine(used, np.zeros(len(values)), math.inf)

    def _refine(self, used: Mask, errors: Array, reach: float) -> None:
        noise = self._noise[used]
        self.scatter = max(0.0, float(np.median((errors / MEDIAN_ERROR) ** 2 - noise)))
        for _ in range(ROUNDS):
            counts = np.maximum(0.0, 1 - errors**2 / (noise + self.scatter) / reach**2) ** 2
            self._weights[used] = counts / (noise + self.scatter)
            errors = self._values[used] - self._design[used] @ self._solver(self._weights) @ self._values
            kept = counts > 0
            squares = errors[kept] ** 2 * kept.sum() / max(1, kept.sum() - 2)
            self.scatter = max(0.0, float(np.average(squares / DOWNWEIGHTED - noise[kept], weights=counts[kept])))

    def _solver(self, weights: Array) -> Array:
        """The matrix that turns the cards' worths into the line's coefficients. With one price, it starts at 0."""
        design = self._design.copy()
        design[:, -1] = np.ptp(self._costs[weights > 0]) > 0
        solver: Array = np.linalg.pinv(design * np.sqrt(weights)[:, None], 1e-9) * np.sqrt(weights)
        return solver

    def coefficients(self) -> tuple[float, float] | None:
        """Its worth at a cost of 0, and its slope."""
        if np.count_nonzero(self._weights) < FEWEST:
            return None
        fit = self._solver(self._weights) @ self._values
        return float(fit[-1]), float(fit[0])

    def gap(self, card: int, share: float) -> Gap | None:
        others = np.where(np.arange(len(self._weights)) == card, 0.0, self._weights)
        if not self._known[card] or np.count_nonzero(others) < FEWEST:
            return None
        solver = self._solver(others)
        forms = np.array([-self._design[card] @ solver, solver[0]])
        of_scatter = self.scatter * forms @ forms.T
        forms[0, card] = 1.0
        of_noise = forms @ self._covariance @ forms.T + (forms * (self._noise - np.diag(self._covariance))) @ forms.T
        values = forms @ self._values
        weight = share * max(0.0, float(values[1])) / (self._noise[card] + self.scatter)
        return Gap(values, of_noise, of_scatter, weight, forms @ self._deviations.T, self._usual_ratio)


def pooled(gaps: list[Gap], with_scatter: bool = True) -> Ratio:
    """How much more the card should cost."""
    weights = np.array([gap.weight for gap in gaps]) if len(gaps) > 1 else np.ones(1)
    values = weights @ [gap.values for gap in gaps]
    covariance = np.tensordot(weights**2, [gap.of_noise + with_scatter * gap.of_scatter for gap in gaps], 1)
    deviations = np.tensordot(weights, [gap.deviations for gap in gaps], 1).tolist()
    # The usual ratio is to the chance in the games alone, of which the scatter is no part.
    noise = sum(weight**2 * gap.of_noise[0, 0] for weight, gap in zip(weights, gaps, strict=True))
    ratio = float(gaps[0].usual_ratio * noise / covariance[0, 0]) if covariance[0, 0] > 0 else 0.0
    over, slope = (
        Estimate(float(values[at]), float(covariance[at, at]), deviations=tuple(deviations[at]), usual_ratio=ratio)
        for at in range(2)
    )
    return Ratio(over, slope, float(covariance[0, 1]))


def scatter_in_cost(lines: list[Line]) -> float:
    """How far from the line an ordinary card lies, beyond noise, in the stage whose line is clearest."""
    fits = [(line.scatter, fit[1]) for line in lines if (fit := line.coefficients()) and fit[1] > 0]
    scatter, slope = max(fits, key=lambda fit: fit[1], default=(0.0, 1.0))
    return math.sqrt(scatter) / slope

"""The one test behind every verdict: does an estimate differ from its null value by enough to matter?"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from simcli.stats.estimate import ALPHA, Estimate
from simcli.stats.measures import MIN_RATE_GAP


@dataclass(frozen=True, kw_only=True)
class Contrast:
    """It is `large`, `negligible`, or neither, which is inconclusive. Subclasses put that in their command's words.

    With a null value of 0 and a threshold of 3: +5 (2 to 8) is large, +1 (-1 to 3) is negligible, and +2 (-1 to 5) is
    inconclusive.
    """

    estimate: Estimate
    null: float = 0.0  # its value if there were no effect
    threshold: float = MIN_RATE_GAP  # the smallest gap that matters
    could_differ: bool = True  # False if these games could not have shown a gap, as at a lopsided table
    picked_from: int = 1  # it is the clearest of this many, which Bonferroni's correction allows for
    significant: bool = False  # set by `corrected`

    @property
    def gap(self) -> float:
        return self.estimate.value - self.null

    @property
    def size(self) -> float:
        """The gap, in multiples of the threshold."""
        return abs(self.gap) / self.threshold

    @property
    def p_value(self) -> float:
        return min(1.0, self.estimate.p_value(self.null) * self.picked_from)

    @property
    def is_large(self) -> bool:
        return self.significant and abs(self.gap) >= self.threshold

    @property
    def is_negligible(self) -> bool:
        low, high = self.estimate.bounds()
        return self.could_differ and self.null - self.threshold <= low and high <= self.null + self.threshold


C = TypeVar("C", bound=Contrast)


def corrected(contrasts: Sequence[C], widen: bool = False) -> list[C]:
    """Sets `significant` by Holm's correction. With `widen`, an interval then excludes its null value if that is so."""
    result = []
    for each, (significant, level) in zip(contrasts, holm([each.p_value for each in contrasts]), strict=True):
        level = level if each.picked_from == 1 else 1 - (1 - level) / each.picked_from
        estimate = replace(each.estimate, level=level) if widen else each.estimate
        result.append(replace(each, significant=significant, estimate=estimate))
    return result


def allowing_for_trainings(contrasts: Sequence[C], is_main: Sequence[bool]) -> list[C]:
    """Sets `Estimate.tests`. The main contrasts are corrected for together, and so are the details."""
    varies = [any(each.estimate.deviations) for each in contrasts]
    counts = {
        kind: sum(
            each.picked_from
            for each, main, varied in zip(contrasts, is_main, varies, strict=True)
            if varied and main == kind
        )
        for kind in (True, False)
    }
    return [
        replace(each, estimate=replace(each.estimate, tests=max(1, counts[main])))
        for each, main in zip(contrasts, is_main, strict=True)
    ]


def holm(p_values: Sequence[float]) -> list[tuple[bool, float]]:
    """For each test, whether it is significant, and the level of the interval that agrees with that.

    Of n tests, the smallest p-value is compared with 0.05 / n, the next with 0.05 / (n - 1), and so on until one fails.
    The chance of any false alarm is then at most 5%. statsmodels does the same, but takes longer to import than a run.
    """
    result, found = [(False, 0.0)] * len(p_values), 0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        limit = ALPHA / (len(p_values) - found)
        significant = found == rank and not p_values[index] > limit
        result[index] = significant, 1 - limit
        found += significant
    return result

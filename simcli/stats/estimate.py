"""An estimate with its interval, and tests on it."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass, replace

from scipy import special

LEVEL = 0.95
ALPHA = 0.05
LARGEST_Z = 1_000.0
POOLED_FREEDOM = 4  # what `usual_ratio` counts for, as in a moderated t test (Smyth, 2004)


@dataclass(frozen=True)
class Estimate:
    """A mean or a rate, with what its interval needs. Below, z is the quantile of the level: about 1.96 for 95%.

    A mean gets Student's interval: value ± z * sqrt(variance + (z * ceiling / pairs)²). The last term is the variance
    of z² more games that differ by `ceiling`, and allows for rare events that did not come up. A difference of two
    rates on the same deals then keeps about the width of Tango's interval, even if no pair of games differed.

    A rate, which has `trials`, gets Wilson's interval with the measured variance in place of p(1 - p)/n. That narrows
    when balanced seats take noise out, and keeps its width at 0% and 100%.

    Where several trainings of a learned player have played, each is one observation. The interval is then Student's
    for their mean, or that of the games, whichever reaches further.
    """

    value: float
    variance: float  # of the estimate, not of one game
    freedom: float = math.inf  # degrees of freedom
    trials: float = 0  # the games behind a rate; 0 for a mean
    ceiling: float = 1.0  # the highest that a rate can be; or for a mean, the size of a rare event
    pairs: float = 0  # the games, or pairs of games, behind a mean; 0 for no allowance for rare events
    level: float = LEVEL
    below: float = 0.0  # how much further a mean's interval reaches down, where its errors are skewed
    above: float = 0.0  # and up
    deviations: tuple[float, ...] = ()  # by training: how far its own estimate is from `value`
    usual_ratio: float = 0.0  # among like estimates: the variance that the trainings show, over that of the games
    tests: int = 1  # the test against the chance in training allows for so many estimates
    least: float = -math.inf  # that a mean can be

    @classmethod
    def of_count(cls, count: float, trials: float) -> Estimate:
        """The rate of an event in independent trials."""
        rate = count / trials if trials else math.nan
        return cls(rate, rate * (1 - rate) / trials if trials else math.nan, math.inf, trials)

    @property
    def known(self) -> bool:
        return not math.isnan(self.value)

    @property
    def low(self) -> float:
        return self.bounds()[0]

    @property
    def high(self) -> float:
        return self.bounds()[1]

    @property
    def margin(self) -> float:
        """The longer side of the interval."""
        low, high = self.bounds()
        return max(self.value - low, high - self.value)

    def bounds(self, level: float | None = None) -> tuple[float, float]:
        """NaN where there are too few games to say."""
        low, high = self._reach(quantile(level or self.level, self.freedom))
        if self.deviations and not math.isnan(low):
            half = self.trainings_quantile(level) * math.sqrt(self.between)
            least, most = (0.0, max(high, self.ceiling)) if self.trials else (-math.inf, math.inf)
            low, high = min(low, max(least, self.value - half)), max(high, min(most, self.value + half))
        return self.least if low < self.least else low, high

    @property
    def by_training(self) -> list[float]:
        own = [self.value + each for each in self.deviations]
        return [min(max(each, 0.0), self.ceiling) for each in own] if self.trials else own

    @property
    def own_between(self) -> float:
        count = len(self.deviations)
        return sum(each * each for each in self.deviations) / count / (count - 1) if count else 0.0

    @property
    def between(self) -> float:
        """The variance of the estimate, as the spread between the trainings shows it."""
        return self.moderated(self.own_between, self.variance)

    def moderated(self, between: float, of_games: float) -> float:
        """A few trainings show their spread only roughly, so it is drawn towards what is usual, if that is known."""
        own = (len(self.deviations) - 1) / self.trainings_freedom
        return own * between + (1 - own) * self.usual_ratio * of_games

    @property
    def trainings_freedom(self) -> int:
        return len(self.deviations) - 1 + (POOLED_FREEDOM if self.usual_ratio else 0)

    def trainings_quantile(self, level: float | None = None) -> float:
        return quantile(level or (1 - ALPHA / self.tests if self.level > LEVEL else self.level), self.trainings_freedom)

    @property
    def trainings_differ(self) -> bool:
        """By more than the chance in their games explains (Cochran's Q, at the 1% level)."""
        freedom = len(self.deviations) - 1
        by_chance = self.padded_variance(1)
        return freedom > 0 and freedom * self.own_between > float(special.chdtri(freedom, 0.01)) * by_chance

    def less(self, other: Estimate, times: float = 1.0) -> tuple[float, ...]:
        """The `deviations` of this less so many `times` the other. Their games were played by the same trainings."""
        pairs = itertools.zip_longest(self.deviations, other.deviations, fillvalue=0.0)
        return tuple(own - times * theirs for own, theirs in pairs)

    def _reach(self, z: float) -> tuple[float, float]:
        if not self.trials:
            half = z * math.sqrt(self.padded_variance(z))
            return self.value - half - self.below, self.value + half + self.above
        rate, variance, pull = self.value / self.ceiling, self.variance / self.ceiling**2, z * z / self.trials
        # Wilson's formula shifts its centre towards 50%, since that is where unseen events would move a rate. If the
        # seating all but settles who wins, they could move it either way. So only the share `by_chance` of the variance
        # shifts the centre, and the rest widens the interval.
        binomial = rate * (1 - rate) / self.trials
        by_chance = min(1.0, variance / binomial) if binomial > 1e-15 else 1.0
        lean = pull * by_chance
        centre = (rate + lean / 2) / (1 + lean)
        half = z * math.sqrt(variance + (1 - 0.75 * by_chance) * pull / self.trials) / (1 + lean)
        low, high = max(0.0, centre - half), min(1.0, centre + half)
        return min(self.value, low * self.ceiling), max(self.value, high * self.ceiling)

    def padded_variance(self, z: float) -> float:
        return self.variance + ((z * self.ceiling / self.pairs) ** 2 if self.pairs else 0.0)

    def p_value(self, null: float = 0.0) -> float:
        """Two-sided, for Holm's correction: that of the games, provided that the trainings' own test is passed.

        With two or three degrees of freedom, that test could never pass a correction for hundreds of others.
        """
        of_games = self._p_of_games(null)
        if not self.deviations or not self.between > 0:
            return of_games
        tail = special.stdtr(self.trainings_freedom, -abs(null - self.value) / math.sqrt(self.between))
        of_trainings = min(1.0, 2 * float(tail) * self.tests)
        return of_games if of_trainings <= ALPHA else max(of_games, of_trainings)

    def _p_of_games(self, null: float) -> float:
        """1 minus the level of the interval that just reaches `null`."""
        gap = null - self.value
        gap = max(0.0, gap - self.above) if gap > 0 else min(0.0, gap + self.below) if gap < 0 else gap
        if math.isnan(gap) or math.isnan(self.variance) or abs(gap) < 1e-12:
            return 1.0
        if self.trials and not self.pairs:
            return 2 * float(special.stdtr(self.freedom, -self._z_to_reach(null)))
        spread = self.variance
        if self.pairs:  # `bounds`, solved for z
            spread = (spread + math.sqrt(spread**2 + (2 * gap * self.ceiling / self.pairs) ** 2)) / 2
        return 2 * float(special.stdtr(self.freedom, -abs(gap) / math.sqrt(spread))) if spread > 0 else 0.0

    def _z_to_reach(self, null: float) -> float:
        """By bisection."""
        near, far = 0.0, LARGEST_Z
        for _ in range(50):
            low, high = self._reach(z := (near + far) / 2)
            near, far = (near, z) if low <= null <= high else (z, far)
        return far

    def with_rare_events(self, games: float, size: float) -> Estimate:
        """Widens the interval of a mean of `games` games, to allow for rare events of about this `size`.

        If they were all alike, nothing shows how large such an event would be. It is taken to be the mean, or 1.
        """
        is_alike = self.variance <= (1e-9 * max(size, abs(self.value))) ** 2
        return replace(self, pairs=games, ceiling=max(size, abs(self.value), 1.0) if is_alike else size)

    def not_below_zero(self) -> Estimate:
        """The same mean, with an interval that stops at 0, since no count is below that."""
        return replace(self, least=0.0)

    def negated(self) -> Estimate:
        """For a mean, and not a rate."""
        return replace(
            self,
            value=0.0 - self.value,
            below=self.above,
            above=self.below,
            deviations=UNKNOWN.less(self),
            least=-math.inf,
        )

    def scaled(self, factor: float) -> Estimate:
        lengths = {name: getattr(self, name) * factor for name in ("value", "ceiling", "below", "above")}
        deviations = tuple(each * factor for each in self.deviations)
        return replace(self, variance=self.variance * factor**2, deviations=deviations, **lengths)

    def as_json(self, key: str) -> dict[str, float | None]:
        return {key: json_number(self.value), "low": json_number(self.low), "high": json_number(self.high)}


UNKNOWN = Estimate(math.nan, math.nan)


def quantile(level: float, freedom: float) -> float:
    """How many standard errors a two-sided interval reaches."""
    return float(special.stdtrit(freedom, (1 + level) / 2))


def json_number(value: float) -> float | None:
    """Null for what is unknown or unbounded. Rounding hides the order in which sums were taken."""
    return round(float(value), 12) + 0.0 if math.isfinite(value) else None

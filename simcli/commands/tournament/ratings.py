"""Ratings from one Plackett-Luce model of who wins: a side's chance is its strength over its table's total.

The strength of a team is the geometric mean of its members' strengths.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import optimize, special

from simcli.commands.tournament.win_shares import Seatings, outer
from simcli.stats.estimate import LEVEL, Estimate, quantile
from simcli.stats.moments import Labels
from simcli.stats.trainings import left_out
from simcli.storage.rows import Array

SCALE = 400 / math.log(10)  # as Elo's: 400 more is ten times the wins
PRIOR_WINS = 0.5  # for each strategy, spread over the seats that it held
FEW_UPSETS = 30
_MOST_STEPS = 500


@dataclass(frozen=True)
class Ratings:
    values: Array
    covariance: Array
    freedom: float
    shifts: Array  # by gap in the ranking and strategy: how far its rating would move if that gap were at its widest
    without: Sequence[Array] = ()  # the values without each training of the learned players in turn

    def of(self, strategy: int) -> Estimate:
        return self._estimate(np.eye(len(self.values))[strategy])

    def lead(self, first: int, second: int) -> Estimate:
        each = np.eye(len(self.values))
        return self._estimate(each[first] - each[second])

    def _estimate(self, weights: Array) -> Estimate:
        moves = self.shifts @ weights
        below, above = (float(np.maximum(0, sign * moves).sum()) for sign in (-1, 1))
        variance = float(weights @ self.covariance @ weights)
        return Estimate(
            float(weights @ self.values),
            variance,
            self.freedom,
            below=below,
            above=above,
            deviations=left_out([weights @ each for each in self.without]),
        )


def games_to_link(seatings: Iterable[Sequence[int]], strategies: int) -> int | None:
    """After how many games a chain of shared tables joins every two strategies, which one scale needs."""
    group = list(range(strategies))
    for games, seating in enumerate(seatings, 1):
        joined = {group[strategy] for strategy in seating}
        group = [min(joined) if each in joined else each for each in group]
        if not any(group):
            return games
    return None


def fit(played: Seatings, strategies: int) -> Ratings:
    """The most likely strengths, with a sandwich covariance that holds whether or not the model does."""
    seated = played.strategies
    held = _by_strategy(seated, np.broadcast_to(played.games[:, None], seated.shape), strategies)
    prior = PRIOR_WINS * played.games[:, None] / held[seated]
    wins = played.sums + prior
    logs = _most_likely(played, wins, strategies)
    chances = np.exp(_log_chances(played, logs))

    # The prior's wins count as games too. They are all that keeps the interval of a strategy without wins open.
    surprises = np.eye(seated.shape[1]) - chances[:, None, :]
    noise = played.covariance(chances) + np.einsum("tw,twa,twb->tab", prior, surprises, surprises)
    zero, weights = _middle(logs)
    effect = (np.eye(strategies) - weights) @ _inverse_information(played, wins, chances, strategies)
    covariance = effect @ _by_pair(played, noise, strategies) @ effect.T
    shifts = [widest - _middle(widest)[0] - (logs - zero) for widest in _widest_gaps(played, logs)]
    return Ratings(
        SCALE * (logs - zero), SCALE**2 * covariance, played.freedom, SCALE * np.reshape(shifts, (-1, strategies))
    )


def _widest_gaps(played: Seatings, logs: Array) -> Iterator[Array]:
    """The strengths, with each gap in the ranking that rests on few upsets made as wide as those allow.

    An upset is a win for a strategy below the gap, at a table with one above it. A count of one may stand for a true
    mean of 0.06, which is far further down than a standard error says, and a count of none for one in millions.
    """
    for level in np.unique(logs)[1:]:
        is_below = logs[played.strategies] < level
        upsets = float((played.sums * is_below)[~is_below.all(axis=1)].sum())
        if upsets < FEW_UPSETS:
            counted, least = upsets + PRIOR_WINS, special.gammaincinv(upsets + 0.25, (1 - LEVEL) / 2)
            further = math.log(counted / least) - quantile(LEVEL, math.inf) / math.sqrt(counted)
            yield logs - (logs < level) * max(0.0, further)


def _log_chances(played: Seatings, logs: Array) -> Array:
    """By seating and seat. A side's chance is split among its seats, as its wins are."""
    return special.log_softmax(_side_means(played, logs[played.strategies]) - np.log(played.side_sizes), axis=1)


def _side_means(played: Seatings, by_seat: Array) -> Array:
    means: Array = np.einsum("tab,tb->ta", played.partners, by_seat) / played.side_sizes
    return means


def _most_likely(played: Seatings, wins: Array, strategies: int) -> Array:
    """The logarithms of the strengths, by Newton's method. A step is halved until it does no harm."""

    def likelihood(logs: Array) -> float:
        return float((wins * _log_chances(played, logs)).sum())

    logs: Array = np.zeros(strategies)
    for _ in range(_MOST_STEPS):
        chances = np.exp(_log_chances(played, logs))
        surplus = _side_means(played, wins - chances * wins.sum(axis=1, keepdims=True))
        slope = _by_strategy(played.strategies, surplus, strategies)
        step = _inverse_information(played, wins, chances, strategies) @ slope
        step /= max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-7:
            return logs + step
        before = likelihood(logs)
        while likelihood(logs + step) < before - 1e-12 * abs(before):
            step /= 2
        logs = logs + step
    return logs


def _inverse_information(played: Seatings, wins: Array, chances: Array, strategies: int) -> Array:
    """Games fix only the differences of the logarithms. The constant that is added fixes their sum."""
    spread = chances[:, :, None] * np.eye(chances.shape[1]) - outer(chances)
    information = _by_pair(played, wins.sum(axis=1)[:, None, None] * spread, strategies)
    return np.linalg.inv(information + np.trace(information) / strategies**2).astype(np.float64)


def _middle(logs: Array) -> tuple[float, Array]:
    """The level that would take half the wins from the field's strategies on average, and how each one moves it.

    Unlike the mean it hardly depends on an outlier, whose vague rating would otherwise widen every interval.
    """
    level = optimize.brentq(
        lambda at: special.expit(at - logs).mean() - 0.5, logs.min() - 1, logs.max() + 1, xtol=1e-14
    )
    weights = special.expit(level - logs) * special.expit(logs - level)
    return float(level), weights / weights.sum()


def _by_strategy(seated: Labels, values: Array, strategies: int) -> Array:
    return np.bincount(seated.ravel(), values.ravel(), strategies).astype(np.float64)


def _by_pair(played: Seatings, values: Array, strategies: int) -> Array:
    """Turns a matrix by two seats into one by two strategies."""
    seated, averaging = played.strategies, played.partners / played.side_sizes[:, :, None]
    values = averaging @ values @ averaging
    pairs = seated[:, :, None] * strategies + seated[:, None, :]
    return _by_strategy(pairs, values, strategies**2).reshape(strategies, strategies)

"""What each card causes, in each stage of the game, from the tests in which chance decided which card a seat got.

In a test with k outcomes, each candidate has the regressor (1 if the seat got it, or else 0) - 1/k. Its mean is 0 in
every position, so nothing about the position, such as who was ahead, can bias a coefficient (Robinson, 1988). Each
coefficient is then the effect of getting that card, in place of no card.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from simcli.experiments.randomized import Baseline
from simcli.plans.interventions import CANDIDATES, STAGES, TESTS
from simcli.stats.estimate import UNKNOWN, Estimate
from simcli.stats.trainings import usual_ratio
from simcli.storage.rows import Array, Rows

FEWEST = 8  # times that seats must have got a card in a stage, for its effect there to count as known
FIELDS = 3 + CANDIDATES  # of a test: its stage, the player's forecast, the card that it got, and the candidates


@dataclass(frozen=True)
class Effects:
    values: Array  # by stage and card; 0 where it is not known
    covariances: Array  # by stage, and by two cards
    counts: Array  # by stage and card: how often a seat got it; 0 where that is too seldom
    spread: float  # the largest change that one test is likely to show
    deviations: Array | None = None  # by stage, training and card, if several trainings played
    usual_ratio: float = 0.0  # as in `Estimate`

    def at_stage(self, card: int, stage: int) -> Estimate:
        return self.overall(card, np.eye(STAGES)[stage]) if self.counts[stage, card] else UNKNOWN

    def overall(self, card: int, weights: Array) -> Estimate:
        """The mean over the stages, weighted by how often the card is on offer in each."""
        known = self.counts[:, card] > 0
        weights = weights * known if (weights * known).any() else self.counts[:, card]
        if not weights.any():
            return UNKNOWN
        weights = weights / weights.sum()
        value, variance = weights @ self.values[:, card], weights**2 @ self.covariances[:, card, card]
        tests = float(1 / (weights[known] ** 2 / self.counts[known, card]).sum())
        own = () if self.deviations is None else tuple((weights @ self.deviations[:, :, card]).tolist())
        worth = Estimate(float(value), float(variance), tests - 1, ceiling=self.spread, pairs=tests)
        return replace(worth, deviations=own, usual_ratio=self.usual_ratio)


class EffectSums:
    """A least-squares fit in constant memory, with White's covariance, which allows for outcomes of unequal spread."""

    def __init__(self, cards: int, trainings: int = 1) -> None:
        self._cards = cards
        self._squares, self._noise = np.zeros((STAGES, trainings, cards, cards)), np.zeros((STAGES, cards, cards))
        self._products, self._counts = np.zeros((STAGES, trainings, cards)), np.zeros((STAGES, cards))
        self._baseline = Baseline(TESTS, FIELDS)

    def add(self, rows: Rows) -> None:
        tests, surprises, trainings = self._baseline.surprises(rows)
        for stage in range(STAGES):
            own = tests[:, 0] == stage + 1
            got, candidates = tests[own, 2], tests[own, 3:]
            at, place = np.nonzero(~np.isnan(candidates))
            hits = candidates[at, place] == got[at]
            centred = hits - 1 / (1 + np.bincount(at)[at])
            cards = candidates[at, place].astype(int) - 1
            design = sparse.csr_array((centred, (at, cards)), shape=(len(got), self._cards))
            weighted = design.multiply(surprises[own, None]).tocsr()
            for training in range(self._squares.shape[1]):
                part = np.flatnonzero(trainings[own] == training)
                self._squares[stage, training] += (design[part].T @ design[part]).toarray()
                self._products[stage, training] += weighted[part].sum(axis=0)
            self._noise[stage] += (weighted.T @ weighted).toarray()
            self._counts[stage] += np.bincount(cards[hits], minlength=self._cards)

    def effects(self) -> Effects:
        inverse = np.linalg.pinv(self._squares.sum(axis=1), hermitian=True)
        counts = np.where(self._counts >= FEWEST, self._counts, 0.0)
        values = np.einsum("sab,sb->sa", inverse, self._products.sum(axis=1))
        found = Effects(values * (counts > 0), inverse @ self._noise @ inverse, counts, self._baseline.spread)
        if (trainings := self._squares.shape[1]) == 1:
            return found
        # What each training's tests leave unexplained, as in a cluster-robust covariance.
        unexplained = self._products - np.einsum("stab,sb->sta", self._squares, values)
        found = replace(
            found, deviations=trainings * np.einsum("sab,stb->sta", inverse, unexplained) * (counts > 0)[:, None]
        )
        return replace(
            found, usual_ratio=usual_ratio(found.overall(card, counts[:, card]) for card in range(self._cards))
        )

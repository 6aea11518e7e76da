"""Builds the best deck against a field, by Thompson sampling.

Every game tries another deck, so each game tells something about every card, and the games needed grow only with the
number of cards. A logistic regression on the cards' copies says what each adds. Decks are drawn from that and its
errors, so the search turns to the choices that are still open. Older games count for less, since a card's worth
depends on the deck around it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import special

from simcli.adapters.python_game.dealer import Counts
from simcli.experiments.decks.games import Belief
from simcli.storage.rows import Array

GENERATIONS = 10
CARD_SPREAD, COPY_SPREAD, BASE_SPREAD = 0.25, 0.06, 3.0  # before any game: of what each adds to the logit of a win
MEMORY = 0.85  # what a generation's games count for in the next
DOUBT = 1.5  # decks are drawn with errors this much larger, since the model is only roughly right
Results = list[tuple[Counts, float]]


class Builder:
    def __init__(self, limits: Sequence[int], hunch: Array | None = None) -> None:
        """`hunch` is what an earlier search found each card to add."""
        self._cards = len(limits)
        self._card_of = np.repeat(np.arange(self._cards), limits)
        self._copy = np.concatenate([np.arange(limit) for limit in limits])
        # The weights are those of the cards, of their single copies, and of the base.
        self._prior: Array = np.zeros(self._cards + len(self._card_of) + 1)
        self._prior[: self._cards] = 0.0 if hunch is None else hunch
        self._precision = 1 / np.repeat([CARD_SPREAD, COPY_SPREAD, BASE_SPREAD], [self._cards, len(self._copy), 1]) ** 2
        self._weights, self._variances = self._prior.copy(), 1 / self._precision
        self._decks: Array = np.zeros((0, self._cards))
        self._won: Array = np.zeros(0)
        self._counts_for: Array = np.zeros(0)

    def search(self, play: Callable[[Belief, int], Results]) -> Belief:
        """`play` gets a belief and the number of its generation."""
        for generation in range(GENERATIONS):
            decks, won = zip(*play(self.belief(), generation), strict=True)
            self._decks, self._won = np.vstack([self._decks, decks]), np.append(self._won, won)
            self._counts_for = np.append(self._counts_for * MEMORY, np.ones(len(won)))
            self._fit()
        return self.belief()

    @property
    def worths(self) -> Array:
        """By card: what a copy adds, beside the average card."""
        found: Array = self._weights[: self._cards] - self._weights[: self._cards].mean()
        return found

    def belief(self) -> Belief:
        """It is rounded, so that the last digits of a sum decide nothing."""
        weights, errors = self._weights.round(6), DOUBT * np.sqrt(self._variances).round(6)
        means = weights[self._card_of] + weights[self._cards : -1]
        return Belief(self._card_of, means, errors[: self._cards], errors[self._cards : -1])

    def _fit(self) -> None:
        """A deck has few of the cards, so the matrix is sparse."""
        from scipy import optimize, sparse

        decks: Any = sparse.csc_array(self._decks)
        copies = decks[:, self._card_of]
        copies.data = (copies.data > np.repeat(self._copy, np.diff(copies.indptr))).astype(float)
        parts: Any = [decks, copies, np.ones((len(self._won), 1))]
        inputs: Any = sparse.hstack(parts).tocsr()

        def loss(weights: Array) -> tuple[float, Array]:
            logits, gaps = inputs @ weights, weights - self._prior
            value = self._counts_for @ (np.logaddexp(0, logits) - self._won * logits) + self._precision @ gaps**2 / 2
            return value, inputs.T @ (self._counts_for * (special.expit(logits) - self._won)) + self._precision * gaps

        self._weights = optimize.minimize(loss, self._weights, jac=True, method="L-BFGS-B", tol=1e-12).x
        chances = special.expit(inputs @ self._weights)
        told = self._counts_for * chances * (1 - chances)
        spread = inputs.multiply(inputs).T @ told - (inputs.T @ told) ** 2 / told.sum()
        self._variances = 1 / (self._precision + np.maximum(spread, 0))

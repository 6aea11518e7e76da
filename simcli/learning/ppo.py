"""Improves the network from recorded decisions, by proximal policy optimisation (Schulman and others, 2017)."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from simcli.engine.features import COSTLY
from simcli.learning.config import LearnerConfig
from simcli.learning.network import (
    FEATURES,
    FIRST_BIAS,
    HIDDEN,
    LINEAR,
    POLICY_HEAD,
    SCREEN,
    SECOND_BIAS,
    SECOND_LAYER,
    VALUE_HEAD,
    WIDTH,
)
from simcli.learning.player_file import Keys, Matrix

EPSILON = 1e-5  # it is above rounding errors, so that the weights of a feature that never varies stay 0


@dataclass(frozen=True)
class LossWeights:
    """Those that change as training goes on."""

    entropy: float
    kl: float
    barrier: float


@dataclass(frozen=True)
class Batch:
    """Decisions, each with a row of `positions` and with `sizes` rows of `actions`."""

    positions: Any
    actions: Any
    sizes: NDArray[np.int64]
    chosen: NDArray[np.int64]  # among its own actions
    chances: Matrix  # that the chosen action had
    advantages: Matrix  # how much better than expected things went after it, standardised
    targets: Matrix  # for the value
    screened: Matrix  # 1 if its actions were a shortlist
    anchors: Matrix | None = None  # by action: the logarithm of its chance under the averaged network

    def only(self, picked: NDArray[np.int64]) -> Batch:
        sizes, starts = self.sizes[picked], (np.cumsum(self.sizes) - self.sizes)[picked]
        rows = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
        by_decision = {name: part[picked] for name, part in vars(self).items() if name not in ("actions", "anchors")}
        return Batch(
            **by_decision, actions=self.actions[rows], anchors=None if self.anchors is None else self.anchors[rows]
        )


@dataclass
class Optimizer:
    """Adam, on features that are centred and scaled.

    The matrix itself always applies to the raw features. Only the steps are worked out in standard units, so the
    statistics may change at any time without changing the network.
    """

    keys: Keys
    matrix: Matrix
    average: Matrix  # of the matrix over the last iterations
    momentum: Matrix
    variance: Matrix
    means: Matrix  # by row: the mean of a position's feature
    squares: Matrix  # and the mean of its square; for an action's feature, where it is not 0
    steps: NDArray[np.int64]  # one number

    @classmethod
    def starting_from(cls, keys: Keys, matrix: Matrix) -> Optimizer:
        zeros, by_row = np.zeros_like(matrix), np.zeros(len(matrix), np.float32)
        return cls(
            keys, matrix.copy(), matrix.copy(), zeros, zeros.copy(), by_row, by_row.copy(), np.zeros(1, np.int64)
        )

    def add_features(self, keys: Keys, counts: Keys, most: int) -> None:
        """Gives a row of zeros to each new feature that came up at least twice, the most frequent first."""
        unique, group = np.unique(keys, return_inverse=True)
        totals = np.bincount(group, counts) * ~np.isin(unique, self.keys)
        room = (most - len(self.keys)) // 3  # so that some is left for what only better play reaches
        new = unique[np.argsort(-totals, kind="stable")[: min(room, int((totals >= 2).sum()))]]
        self.keys = np.append(self.keys, new)
        for name in ("matrix", "average", "momentum", "variance", "means", "squares"):
            part = getattr(self, name)
            setattr(self, name, np.concatenate([part, np.zeros((len(new), *part.shape[1:]), np.float32)]))

    def update(
        self, config: LearnerConfig, batch: Batch, rate: float, weights: LossWeights, rng: np.random.Generator
    ) -> None:
        if not batch.positions.nnz:
            return
        self._measure(batch)
        scales = 1 / np.sqrt(np.maximum(self.squares - self.means**2, 0) + config.least_variance)
        scales[:FEATURES] = 1
        if not self.matrix.any():
            self._randomise(batch, scales, rng)
            self.average = self.matrix.copy()
        starts = np.cumsum(batch.sizes) - batch.sizes
        batch = replace(batch, anchors=_log_softmax(forward(self.average, batch)[1], starts, batch.sizes))
        parts = min(config.most_minibatches, max(1, round(len(batch.sizes) / config.minibatch)))
        for _ in range(config.epochs - (len(batch.sizes) > config.large_batch)):
            for picked in np.array_split(rng.permutation(len(batch.sizes)), parts):
                self._step(self.gradient(config, batch.only(picked), weights), scales[:, None], rate)
        self.average += config.averaging * (self.matrix - self.average)

    def _measure(self, batch: Batch) -> None:
        rows, count = len(self.matrix), len(batch.sizes)
        positions, actions = batch.positions, batch.actions
        means = np.bincount(positions.indices, positions.data, rows) / count
        squares = np.bincount(positions.indices, positions.data**2, rows) / count
        uses = np.bincount(actions.indices, minlength=rows)
        squares += np.bincount(actions.indices, actions.data**2, rows) / np.maximum(uses, 1) / 4
        pull = np.where(self.squares == 0, 1.0, 0.3)
        self.means += (pull * (means - self.means)).astype(np.float32)
        self.squares += (pull * (squares - self.squares)).astype(np.float32)

    def _randomise(self, batch: Batch, scales: Matrix, rng: np.random.Generator) -> None:
        """Starts each layer with outputs of about unit size, and the policy close to random."""
        matrix, noise = self.matrix, rng.standard_normal((len(self.matrix), HIDDEN), np.float32)
        spread = np.maximum(self.squares - self.means**2, 0)
        for part in (batch.positions, batch.actions):
            rows = np.intersect1d(part.indices, np.flatnonzero(spread > 1e-6))
            matrix[rows, :HIDDEN] = noise[rows] * scales[rows, None]
            matrix[rows, :HIDDEN] *= 0.7 / max(1e-3, float((part[:2_000] @ matrix[:, :HIDDEN]).std(axis=0).mean()))
        matrix[FIRST_BIAS] = -self.means @ matrix
        matrix[SECOND_LAYER:FEATURES, :HIDDEN] = noise[SECOND_LAYER:FEATURES] / np.sqrt(HIDDEN)
        matrix[VALUE_HEAD, :HIDDEN], matrix[POLICY_HEAD, :HIDDEN] = 0.02 * noise[VALUE_HEAD], 0.05 * noise[POLICY_HEAD]

    def gradient(self, config: LearnerConfig, batch: Batch, weights: LossWeights) -> Matrix:
        """Of the mean loss, in which each term after the first has its weight:

            clipped policy loss - entropy + KL divergence + log barrier + value error² / 2 + the shortlist's loss

        The divergence is from the averaged network. Without it, self-play goes round in circles, from rock to paper to
        scissors, and never settles on a mix (Sokota and others, 2023).

        The barrier is on the actions that are all but never taken (Agarwal and others, 2021). The other terms fade with
        an action's chance, so a player that was sure under other rules would never try it again.

        The shortlist's loss is the cross-entropy of its linear score with the policy, which it does not move.
        """
        matrix, sizes = self.matrix, batch.sizes
        values, logits, (first, second, joint, of_action) = forward(matrix, batch)
        starts = np.cumsum(sizes) - sizes
        logs = _log_softmax(logits, starts, sizes)
        chances, chosen = np.exp(logs), starts + batch.chosen
        ratios = chances[chosen] / batch.chances
        is_free = np.where(batch.advantages > 0, ratios < 1 + config.clip, ratios > 1 - config.clip)
        push = batch.advantages * np.minimum(ratios, 3) * is_free
        entropy = -np.add.reduceat(chances * logs, starts)
        by_logit = chances * (np.repeat(push + weights.entropy * entropy, sizes) + weights.entropy * logs)
        by_logit[chosen] -= push
        if batch.anchors is not None:
            gaps = logs - batch.anchors
            by_logit += weights.kl * chances * (gaps - np.repeat(np.add.reduceat(chances * gaps, starts), sizes))
        if weights.barrier:
            counts = np.repeat(sizes, sizes).astype(np.float32)
            rare = (chances * counts < config.rare) / counts
            by_logit += weights.barrier * (chances * np.repeat(np.add.reduceat(rare, starts), sizes) - rare)
        by_value = config.value_weight * (values - batch.targets)

        by_action = np.empty_like(of_action)
        np.multiply(by_logit[:, None] * matrix[POLICY_HEAD, :HIDDEN], joint > 0, out=by_action[:, :HIDDEN])
        by_action[:, LINEAR] = by_logit
        screening = np.exp(_log_softmax(of_action[:, SCREEN], starts, sizes))
        by_action[:, SCREEN] = (screening - chances) * np.repeat(batch.screened, sizes)
        by_mixed = np.zeros((len(sizes), WIDTH), np.float32)
        by_mixed[:, :HIDDEN] = _segment_sums(by_action, starts)[:, :HIDDEN]
        by_mixed[:, :HIDDEN] += by_value[:, None] * matrix[VALUE_HEAD, :HIDDEN] * (second > 0)
        by_mixed[:, LINEAR] = by_value
        by_position = np.zeros_like(by_mixed)
        by_position[:, :HIDDEN] = by_mixed @ matrix[SECOND_LAYER:FEATURES].T * (first > 0)
        by_position[:, LINEAR] = by_value

        gradient: Matrix = batch.positions.T @ by_position + batch.actions.T @ by_action
        gradient[FIRST_BIAS], gradient[SECOND_LAYER:FEATURES] = by_position.sum(axis=0), first.T @ by_mixed
        gradient[SECOND_BIAS, :HIDDEN] = by_mixed[:, :HIDDEN].sum(axis=0)
        gradient[VALUE_HEAD, :HIDDEN], gradient[POLICY_HEAD, :HIDDEN] = (
            by_value @ np.maximum(second, 0),
            by_logit @ joint,
        )
        gradient[FEATURES:, SCREEN] *= self.keys < COSTLY  # a shortlist is made without those
        gradient /= len(sizes)
        return gradient

    def _step(self, gradient: Matrix, scales: Matrix, rate: float) -> None:
        self.steps += 1
        gradient -= self.means[:, None] * gradient[FIRST_BIAS]
        gradient *= scales
        self.momentum += 0.1 * (gradient - self.momentum)
        np.square(gradient, out=gradient)
        self.variance += 0.01 * (gradient - self.variance)
        steps = int(self.steps[0])
        step = self.momentum / (np.sqrt(self.variance) + np.float32(EPSILON))
        step *= scales * np.float32(rate * (1 - 0.99**steps) ** 0.5 / (1 - 0.9**steps))
        step[FEATURES:, LINEAR] *= np.where(self.means[FEATURES:] != 0, 0.1, 1.0).astype(np.float32)
        step[FIRST_BIAS] -= self.means @ step
        self.matrix -= step


def forward(matrix: Matrix, batch: Batch) -> tuple[Matrix, Matrix, list[Matrix]]:
    """Each decision's value, each action's logit, and what the gradient needs from the way there."""
    of_position, of_action = batch.positions @ matrix + matrix[FIRST_BIAS], batch.actions @ matrix
    first = np.maximum(of_position[:, :HIDDEN], 0)
    mixed = first @ matrix[SECOND_LAYER:FEATURES]
    second = mixed[:, :HIDDEN] + matrix[SECOND_BIAS, :HIDDEN]
    values = np.maximum(second, 0) @ matrix[VALUE_HEAD, :HIDDEN] + mixed[:, LINEAR] + of_position[:, LINEAR]
    joint = np.repeat(second, batch.sizes, axis=0)
    joint += of_action[:, :HIDDEN]
    np.maximum(joint, 0, out=joint)
    return values, joint @ matrix[POLICY_HEAD, :HIDDEN] + of_action[:, LINEAR], [first, second, joint, of_action]


def _segment_sums(rows: Matrix, starts: NDArray[np.int64]) -> Matrix:
    """As `np.add.reduceat(rows, starts)`, which is several times slower."""
    shape, ones = (len(starts), len(rows)), np.ones(len(rows), np.float32)
    sums: Matrix = sparse.csr_array((ones, np.arange(len(rows)), np.append(starts, len(rows))), shape=shape) @ rows
    return sums


def _log_softmax(logits: Matrix, starts: NDArray[np.int64], sizes: NDArray[np.int64]) -> Matrix:
    """Within each decision."""
    shifted = logits - np.repeat(np.maximum.reduceat(logits, starts), sizes)
    logs: Matrix = shifted - np.repeat(np.log(np.add.reduceat(np.exp(shifted), starts)), sizes)
    return logs

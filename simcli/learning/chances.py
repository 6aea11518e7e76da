"""Each seat's chance of winning from a position, fitted to how such positions turned out between the same players.

A learned player's own forecast is no probability: it was trained among its equals, and partly on the score. So it is
one input of a logistic regression, beside the lead in score, the seat and the player. Among rivals, the seats and
"nobody" compete in one softmax. Where seats win together, each has a logistic curve of its own.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from simcli.engine.about import Kind
from simcli.learning.traces import DECISIONS, FORECAST, IN_PLAY, PLAYER, SCORE, SIDE, TO_MOVE, Trace
from simcli.storage.rows import Array

RIDGE = 0.5  # pulls each weight towards 0, as much as about two games would
NEWTON_STEPS = 25
EDGE = 0.02  # a forecast counts as no nearer than this to 0 or 1
OUT = -50.0  # the logit of a seat that is out


class Chances:
    def __init__(self, traces: Sequence[Trace], kind: Kind, players: int) -> None:
        traces = [each for each in traces if each.positions]
        self._kind, self._players = kind, players
        self._length = float(np.median([each.positions for each in traces]))
        signs = np.concatenate([each.signs for each in traces])
        self._centre, self._spread = 0.0, 1.0
        self._centre, self._spread = float(self._leads(signs).mean()), float(self._leads(signs).std()) or 1.0
        wins = np.concatenate([np.tile(each.wins, (len(each.signs), 1)) for each in traces])
        weights = np.concatenate([np.full(len(each.signs), each.positions / len(each.signs)) for each in traces])
        self._weights = self._fitted(signs, wins, weights * len(traces) / weights.sum())

    def of(self, trace: Trace) -> Array:
        """By position and seat."""
        inputs, offsets = self._inputs(trace.signs)
        return _softmax(inputs @ self._weights + offsets)[:, :-1].reshape(trace.signs.shape[:2])

    def _leads(self, signs: Array) -> Array:
        """The score of each seat's side, less that of the best other side that is still in."""
        partners = signs[:, :, None, SIDE] == signs[:, None, :, SIDE]
        totals = np.einsum("pab,pb->pa", partners, signs[..., SCORE])
        best = np.where(partners | (signs[:, None, :, IN_PLAY] == 0), -np.inf, totals[:, None, :]).max(axis=2)
        leads: Array = (totals - np.where(np.isfinite(best), best, 0.0) - self._centre) / self._spread
        return leads

    def _inputs(self, signs: Array) -> tuple[Array, Array]:
        """By contest, outcome and input; and what is added to each logit. The last outcome is that nobody wins."""
        count, seats = signs.shape[:2]
        partners = signs[:, :, None, SIDE] == signs[:, None, :, SIDE]
        forecasts = signs[..., FORECAST].clip(EDGE, 1 - EDGE)
        odds = np.einsum("pab,pb->pa", partners, np.log(forecasts / (1 - forecasts))) / partners.sum(axis=2)
        leads, late = self._leads(signs).clip(-4, 4), np.minimum(signs[..., DECISIONS] / self._length, 1.5)
        left = np.broadcast_to(signs[..., IN_PLAY].mean(axis=1, keepdims=True), late.shape)
        parts = [
            np.stack([odds, leads, np.tanh(3 * leads), signs[..., TO_MOVE], left], axis=2),
            np.broadcast_to(np.eye(seats), (count, seats, seats)),
            np.eye(self._players)[signs[..., PLAYER].astype(int)],
        ]
        inputs = np.concatenate(parts, axis=2)
        inputs = np.concatenate([inputs, inputs * late[..., None], (leads * late**3)[..., None]], axis=2)
        offsets, rivals = OUT * (1 - signs[..., IN_PLAY]), seats if self._kind is Kind.RIVALS else 1
        inputs, offsets = inputs.reshape(-1, rivals, inputs.shape[2]), offsets.reshape(-1, rivals)
        return np.pad(inputs, ((0, 0), (0, 1), (0, 0))), np.pad(offsets, ((0, 0), (0, 1)))

    def _fitted(self, signs: Array, wins: Array, weights: Array) -> Array:
        """By Newton's method, with steps that are kept short so that it cannot overshoot."""
        inputs, offsets = self._inputs(signs)
        wins = wins.reshape(len(inputs), -1)
        results = np.column_stack([wins, 1 - wins.sum(axis=1)])
        weights = np.repeat(weights, len(inputs) // len(weights))[:, None]
        found, flat = np.zeros(inputs.shape[2]), inputs.reshape(-1, inputs.shape[2])
        for _ in range(NEWTON_STEPS):
            chances = _softmax(inputs @ found + offsets)
            means = np.einsum("co,coi->ci", chances, inputs)
            slope = (weights * (results - chances)).ravel() @ flat - RIDGE * found
            curvature = (flat.T * (weights * chances).ravel()) @ flat - (means * weights).T @ means
            step = np.linalg.solve(curvature + RIDGE * np.eye(len(found)), slope)
            found += step / max(1.0, float(np.abs(step).max()))
            if np.abs(step).max() < 1e-3:
                break
        return found


def _softmax(logits: Array) -> Array:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    shares: Array = powers / powers.sum(axis=1, keepdims=True)
    return shares

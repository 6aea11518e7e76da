"""Tests within a game, in which chance decides what a seat gets. Each seat's row holds a few of them."""

from __future__ import annotations

import numpy as np

from simcli.stats.moments import Labels
from simcli.stats.returns import payoffs
from simcli.storage.rows import Array, Rows


class Baseline:
    """What a test's seat, and its player's forecast from just before, already tell of the result.

    That part is only noise, so it is taken out (a control variate). The weights are fitted to the first games.
    """

    def __init__(self, tests: int, fields: int) -> None:
        """The last columns of a seat's row hold so many `tests`. The second of a test's `fields` is the forecast."""
        self._shape = tests, fields
        self._weights: Array | None = None
        self.spread = 1.0  # the largest change that one test is likely to show

    def surprises(self, rows: Rows) -> tuple[Array, Array, Labels]:
        """By test that took place: its fields, how much better than foretold its seat did, and the training."""
        count, fields = self._shape
        tests = rows.seats[:, :, -count * fields :].reshape(len(rows), -1, count, fields)
        happened = ~np.isnan(tests[..., 0])
        results = np.broadcast_to(np.nan_to_num(payoffs(rows))[:, :, None], happened.shape)[happened]
        known = np.column_stack([tests[happened][:, 1], np.eye(rows.metadata.seats)[np.nonzero(happened)[1]]])
        if self._weights is None and len(results):
            self._weights = np.linalg.lstsq(known, results, rcond=None)[0].astype(np.float64)
            self.spread = float(np.ptp(results)) if rows.metadata.is_scored else 1.0
        surprises = results if self._weights is None else results - known @ self._weights
        return tests[happened], surprises, rows.trainings()[np.nonzero(happened)[0]]

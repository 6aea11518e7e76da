"""Sums that are made apart, as in the workers, and then merged."""

import numpy as np
import pytest
from scipy import stats

from simcli.commands import driver
from simcli.running import runner
from simcli.stats.moments import Moments
from simcli.stats.sums import Sums


def test_merged_moments_give_the_mean_the_variance_and_the_skew_of_all_the_values():
    values = 1_000 + np.random.default_rng(0).exponential(size=(900, 1))
    counted = (np.arange(900) >= 350)[:, None] * 1.0  # the first part has no value at all
    merged = Moments(1, 1)
    for first in range(0, 900, 300):
        part = Moments(1, 1)
        part.add(first + 1, [(values * counted)[first : first + 300], counted[first : first + 300]])
        merged.merge(part)
    kept, estimate = values[350:, 0], merged.ratio(0, False)
    assert estimate.value == pytest.approx(kept.mean())
    skew = stats.moment(kept, 3) / stats.moment(kept, 2)
    assert merged._size_of_rare_events(0, len(kept), kept.var() / len(kept)) == pytest.approx(skew)
    assert merged.variance_of_total(0, [1, -kept.mean()])[0] == pytest.approx(len(kept) * kept.var(), rel=0.01)


@pytest.mark.compiled
def test_a_run_is_the_same_whether_the_workers_or_the_parent_sum_it(monkeypatch):
    here, sums_of, results = [], Sums.of, {}
    monkeypatch.setattr(Sums, "of", lambda rows, measures: here.append(rows.first) or sums_of(rows, measures))
    for seconds in (0, 1_000):
        monkeypatch.setattr(runner, "BLOCK_SECONDS", seconds)
        here.clear()
        document = driver.execute("run", game="wildcard", games=80_000, jobs=2).document
        results[seconds] = document.files["summary.csv"], len(here)
    assert results[0][0] == results[1_000][0]
    assert results[0][1] == 20 > results[1_000][1]

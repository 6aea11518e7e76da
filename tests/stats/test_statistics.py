import itertools

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from simcli.report import numbers
from simcli.stats.contrast import holm
from simcli.stats.estimate import Estimate
from simcli.stats.summary import Summary
from simcli.stats.tally import Tally
from simcli.storage.totals import Totals
from synthetic import Lottery


def tally_of(lottery, *chunks):
    tally = Tally(lottery.metadata)
    for rows in chunks:
        tally.add(rows)
    return tally


@pytest.mark.parametrize(("count", "trials"), [(0, 10), (10, 10), (3, 7), (250, 1000), (1, 10_000)])
def test_independent_trials_get_wilsons_interval(count, trials):
    assert Estimate.of_count(count, trials).bounds() == pytest.approx(
        proportion_confint(count, trials, method="wilson")
    )


@pytest.mark.parametrize(
    "estimate", [Estimate(0.2, 1e-4, 50, 400, 0.5), Estimate(0.3, 0.0, 99, 100), Estimate(5, 4, 9)]
)
def test_a_p_value_agrees_with_the_interval(estimate):
    assert [estimate.p_value(bound) for bound in estimate.bounds(0.99)] == pytest.approx([0.01, 0.01])


def test_holm_agrees_with_statsmodels():
    rng = np.random.default_rng(0)
    for _ in range(40):
        p_values = (rng.random(rng.integers(1, 9)) ** 4).tolist()
        assert [found for found, _ in holm(p_values)] == multipletests(p_values, method="holm")[0].tolist()


def test_a_mean_gets_students_interval_widened_for_its_skew_and_the_median_its_order_statistics():
    lottery = Lottery([1, 1], [1, 1], players="rush,turtle", fixed_seats=True)
    rows = lottery.rows(np.random.default_rng(1), 101)
    summary, rounds = Summary.of(tally_of(lottery, rows), Totals(), True), rows.of_games("rounds")
    student, mean = stats.ttest_1samp(rounds, 0).confidence_interval(), summary.game_means["rounds"]
    widening = np.sqrt(1 + (stats.t.ppf(0.975, 100) * stats.skew(rounds) / 101) ** 2 * 100)
    assert (mean.value, mean.margin) == pytest.approx((rounds.mean(), widening * (student.high - rounds.mean())))
    median, expected = summary.median_rounds, stats.quantile_test(rounds).confidence_interval()
    assert (median.value, median.low, median.high) == (np.median(rounds), expected.low, expected.high)


def test_chunks_of_any_size_add_up_to_the_same():
    lottery = Lottery([4, 2, 1, 1], [1, 2, 3, 4])
    rows = lottery.rows(np.random.default_rng(2), 500)
    cuts = [0, 1, 8, 30, 130, 500]
    pieces = [type(rows)(rows.metadata, a + 1, rows.games[a:b], rows.seats[a:b]) for a, b in itertools.pairwise(cuts)]
    whole, pieced = tally_of(lottery, rows), tally_of(lottery, *pieces)
    for measure in whole.measures.all:
        assert pieced.estimate(measure).bounds() == pytest.approx(whole.estimate(measure).bounds())


@pytest.mark.compiled  # nothing here depends on the engine, so one pass is enough
@pytest.mark.parametrize(
    ("games", "lottery"),
    [
        (480, lambda: Lottery([1, 1, 1, 1], [1, 1, 1, 1])),
        (1000, lambda: Lottery([20, 2, 1, 1], [2, 1, 1, 1])),
        (480, lambda: Lottery([1, 1, 1, 1], [12, 2, 1, 1], draws=0.2)),
        (600, lambda: Lottery([1, 1, 1, 1], [2, 1], players="rush,turtle")),
        (600, lambda: Lottery([20, 2, 1, 1], [2, 1], neighbour=4, players="rush,turtle")),
        (600, lambda: Lottery([9, 1], [3, 1, 1, 2])),
        (720, lambda: Lottery([12, 3, 1, 1, 1, 1], [2, 1, 1, 1])),
    ],
    ids=["even", "unequal seats", "unequal players", "two seats", "two unequal seats", "two of four", "a short run"],
)
def test_intervals_hold_the_truth_93_to_97_percent_of_the_time(games, lottery):
    lottery, rng, held = lottery(), np.random.default_rng(3), np.zeros(3)
    fair = lottery.chances.sum(axis=1).mean() / lottery.metadata.seats
    truths = {"seat": lottery.seat_rate(0), "strategy": lottery.strategy_rate(0)}
    truths["share"] = lottery.seat_rate(0) / fair / lottery.metadata.seats
    for _ in range(2000):
        tally = tally_of(lottery, lottery.rows(rng, games))
        for at, (kind, truth) in enumerate(truths.items()):
            low, high = tally.estimate(next(each for each in tally.measures.all if each.kind == kind)).bounds()
            held[at] += low <= truth <= high
    assert all(0.93 <= share <= 0.97 for share in held / 2000), held / 2000


def test_intervals_keep_a_width_at_0_and_100_percent():
    lottery = Lottery([1, 0, 0, 0], [1, 1, 1, 1])
    summary = Summary.of(tally_of(lottery, lottery.rows(np.random.default_rng(0), 240)), Totals(), True)
    edge = proportion_confint(0, 240, method="wilson")[1]
    assert summary.seats[0].bounds() == pytest.approx((1 - edge, 1), abs=5e-4)
    assert summary.seats[1].bounds() == pytest.approx((0, edge), abs=5e-4)
    rush = summary.strategies["rush"]  # exactly a quarter, since it has seat 1 in a quarter of the games
    assert rush.low < 0.25 < rush.high < 0.25 + 1.1 * edge


def test_fair_seats_are_rarely_called_uneven_and_unfair_ones_are():
    rng, fair, unfair = np.random.default_rng(4), Lottery([1] * 4, [1] * 4), Lottery([2, 1, 1, 1], [1] * 4)
    alarms = sum(
        bool(Summary.of(tally_of(fair, fair.rows(rng, 200)), Totals(), True).by_seat.uneven) for _ in range(200)
    )
    assert alarms <= stats.binom.ppf(0.999, 200, 0.05)
    assert Summary.of(tally_of(unfair, unfair.rows(rng, 2000)), Totals(), True).by_seat.uneven[0].subject == "seat 1"
    assert not Summary.of(tally_of(fair, fair.rows(rng, 200)), Totals(), True).by_seat.is_even
    assert Summary.of(tally_of(fair, fair.rows(rng, 20_000)), Totals(), True).by_seat.is_even


@pytest.mark.parametrize(
    ("count", "trials", "text"),
    [(5, 20, "25% (11 to 47)"), (2500, 10_000, "25.0% (24.2 to 25.9)"), (250_000, 10**6, "25.00% (24.92 to 25.08)")],
)
def test_an_estimate_is_printed_to_the_digits_that_it_supports(count, trials, text):
    assert numbers.with_interval(Estimate.of_count(count, trials), "%") == text

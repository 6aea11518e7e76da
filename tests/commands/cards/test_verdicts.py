"""The verdicts on costs, from made-up worths whose truth is known."""

import numpy as np
import pytest
from scipy import stats

from simcli.experiments.cards import verdicts
from simcli.experiments.cards.pairs import PairRow
from simcli.experiments.cards.result import CardRow, Judgement, Study
from simcli.experiments.cards.worth import Effects
from simcli.stats.estimate import UNKNOWN, Estimate

COSTS = np.array([1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8], dtype=float)
STEADY, FADING = np.array([0.02, 0.02, 0.02]), np.array([0.03, 0.015, 0.002])


def judged(worths, error, seed, costs=COSTS, keeps_money=True, of_pairs=()):
    """Every worth has an error of its own, and one that all share from the games without a card."""
    rng, cards = np.random.default_rng(seed), len(costs)
    values = worths + error * (rng.normal(size=worths.shape) + rng.normal(size=(3, 1)) / 2)
    covariance = np.broadcast_to(error**2 * (np.eye(cards) + 0.25), (3, cards, cards))
    effects = Effects(values, covariance, np.full((3, cards), 0.25 / error**2), 1.0)
    return verdicts.judge(effects, costs[:, None], np.ones((cards, 3)), 1.0, keeps_money, (), {}, of_pairs)[0]


@pytest.mark.parametrize("error", [0.003, 0.015, 0.05])
@pytest.mark.parametrize("cards", [5, 12])
def test_fair_prices_are_seldom_named_and_their_intervals_hold(error, cards):
    costs, runs = COSTS[:: 2 if cards == 5 else 1][:cards], 100
    found = [judged(np.outer(FADING, costs), error, seed, costs) for seed in range(runs)]
    assert sum(any(each.is_mispriced for each in run) for run in found) <= stats.binom.ppf(0.999, runs, 0.05)
    misses = sum(run[2].high < costs[2] or run[2].low > costs[2] for run in found)
    assert misses <= stats.binom.ppf(0.999, runs, 0.07)


def test_an_outlier_at_the_dear_end_does_not_drag_the_line():
    costs = np.array([1, 2, 3, 4, 5, 12.0])
    found = judged(np.outer(STEADY, [1, 2, 3, 4, 5, 2]), 0.003, 0, costs)
    assert [each.is_mispriced for each in found] == [False] * 5 + [True]
    assert found[-1].fair == pytest.approx(2, abs=0.5)


@pytest.mark.parametrize("early", [-0.05, 0.15])
def test_a_card_that_scores_late_is_not_mispriced(early):
    worths = np.outer(FADING, COSTS)
    worths[:, 7] = early, 0.15, 0.2
    assert not any(each.is_mispriced for each in judged(worths, 0.005, 0))


@pytest.mark.parametrize("keeps_money", [True, False])
def test_the_dearest_card_is_too_cheap_only_where_money_can_be_saved(keeps_money):
    worths = np.outer(STEADY, [*COSTS[:-1], 16])
    assert judged(worths, 0.005, 0, keeps_money=keeps_money)[-1].is_mispriced == keeps_money


def test_among_cards_of_one_cost_the_line_starts_at_nothing():
    found = judged(np.outer(STEADY, [3] * 7 + [9]), 0.003, 0, np.full(8, 3.0))
    assert [each.is_mispriced for each in found] == [False] * 7 + [True]
    assert found[-1].fair == pytest.approx(9, abs=1)


def test_a_few_worthless_cards_of_about_one_cost_do_not_set_the_line_for_the_rest():
    costs = np.array([0.5, 1, 1.3, 1.5, 2.6, 4.4, 7.3])
    found = judged(np.outer(STEADY, [0, 0.2, 0.4, 0.5, 11, 19, 29]), 0.001, 0, costs)
    assert not any(each.is_mispriced for each in found)


def test_costs_and_pairs_share_one_chance_of_a_false_alarm():
    """By Holm's method, the smallest of n p-values must be under 0.05 / n."""
    worths = np.outer(STEADY, [*COSTS[:5], 8, *COSTS[6:]])
    alone = judged(worths, 0.04, 0)[5]
    too_many = [1.0] * int(0.05 / alone.p_value)
    assert alone.is_significant and not judged(worths, 0.04, 0, of_pairs=too_many)[5].is_significant
    pair = PairRow(("a", "b"), Estimate(0.2, 0.01), 0.02, (UNKNOWN,) * 3)
    card = CardRow("a", None, UNKNOWN, [], False, judgement=Judgement(1, 1))
    found = [Study([], 1, [card] * count, [pair], None, {}, True, 0.06).combinations() for count in (1, 2)]
    assert found == [[pair], []]

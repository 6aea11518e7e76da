"""Intervals hold the truth where a player nearly always wins, where an event is rare, and where none was seen."""

from dataclasses import replace

import msgspec
import numpy as np
import pytest
from scipy import stats

from simcli.commands.compare import result as compare
from simcli.commands.sweep import result as sweep
from simcli.commands.tournament import ratings
from simcli.commands.tournament.win_shares import Shares
from simcli.experiments.exchanges import result as value
from simcli.stats.summary import Summary
from simcli.stats.tally import Tally
from simcli.storage.totals import Totals
from synthetic import Lottery

pytestmark = pytest.mark.compiled  # nothing here depends on the engine, so one pass is enough


def assert_covers(trial, repetitions=400):
    """`trial` returns whether each interval held its truth. A true coverage of 93% passes 999 times in 1,000."""
    rng = np.random.default_rng(5)
    held = np.sum([trial(rng) for _ in range(repetitions)], axis=0)
    assert (held >= stats.binom.ppf(0.001, repetitions, 0.93)).all(), held / repetitions


def holds(estimate, truth):
    low, high = estimate.bounds()
    return low <= truth <= high


def tally_of(rows):
    tally = Tally(rows.metadata)
    tally.add(rows)
    return tally


class Plans:
    """A lab of made-up games."""

    def __init__(self, rows):
        self.rows = rows

    def paired(self, names):
        yield [self.rows[name] for name in names]

    def sequential(self, names):
        return ((name, self.rows[name]) for name in names)

    def totals(self, name):
        return Totals()


def lottery_of(games, *arguments, **options):
    lottery = Lottery(*arguments, **options)
    lottery.metadata = msgspec.structs.replace(lottery.metadata, games=games)
    return lottery


@pytest.mark.parametrize("draws", [0.002, 0.02, 0.06, 0.15])
@pytest.mark.parametrize("games", [200, 1000])
def test_win_rates_where_one_player_nearly_always_wins(games, draws):
    lottery = Lottery([1, 1, 1, 1], [1e9, 1], draws=draws, players="rush", against="turtle")

    def trial(rng):
        tally = tally_of(lottery.rows(rng, games))
        seat, strategy = tally.of_kind("seat")["seat 1"], tally.of_kind("strategy")["rush"]
        return holds(seat, (1 - draws) / 4), holds(strategy, 1 - draws), holds(tally.of_kind("outcome")["draw"], draws)

    assert_covers(trial)


@pytest.mark.parametrize("odds", [20, 100, 500])
def test_seats_where_the_weaker_player_seldom_wins(odds):
    lottery = Lottery([3, 1], [odds, 1], players="rush,turtle")
    assert_covers(lambda rng: [holds(tally_of(lottery.rows(rng, 200)).of_kind("seat")["seat 1"], lottery.seat_rate(0))])


@pytest.mark.parametrize(("usual", "jackpot"), [(0, 1), (0, 50), (1, -1), (1000, 7)])
@pytest.mark.parametrize("expected", [0.2, 3.3, 6, 12])
def test_the_mean_of_a_rare_event(expected, usual, jackpot):
    if expected < 3 and abs(jackpot) > 10 * max(usual, 1):
        expected = 4  # nothing can tell the size of an event that never came up
    lottery = Lottery([1, 1], [1, 1], players="rush,turtle")

    def trial(rng):
        rows = lottery.rows(rng, 200)
        rows.games[:, 4] = usual + jackpot * (rng.random(200) < expected / 200)
        return [holds(tally_of(rows).of_kind("game")["decisions"], usual + jackpot * expected / 200)]

    assert_covers(trial)


@pytest.mark.parametrize("expected", [0.2, 3.3, 6])
def test_the_mean_by_round_of_a_rare_event(expected):
    lottery = Lottery([1, 1], [1], players="rush")
    lottery.metadata = msgspec.structs.replace(lottery.metadata, round_measures=["jackpots"])
    tally = tally_of(lottery.rows(np.random.default_rng(0), 200))

    def trial(rng):
        seen = float(rng.binomial(200, expected / 200))
        ((*_, means),) = Summary.of(tally, Totals(200, {}, [200, 200, 200, seen, seen, seen]), True).by_round()
        return [holds(means["jackpots"], expected / 200)]

    assert_covers(trial)


@pytest.mark.parametrize("strengths", [[1, 2, 3], [40, 1, 1], [150, 1, 1], [1000, 30, 1], [1e4, 1e4, 1], [1e6, 1, 1]])
def test_ratings(strengths):
    lottery = Lottery([1, 1, 1], strengths, players="rush,turtle,trader")

    def trial(rng):
        shares = Shares()
        shares.add(lottery.rows(rng, 300))
        fitted = ratings.fit(shares.played(), 3)
        return [holds(fitted.lead(0, at), ratings.SCALE * np.log(strengths[0] / strengths[at])) for at in (1, 2)]

    assert_covers(trial, 300)


def on_the_same_deals(lotteries, rng, games):
    seed = rng.integers(1 << 30)
    return Plans({name: each.rows(np.random.default_rng(seed), games) for name, each in lotteries.items()})


@pytest.mark.parametrize(("odds", "advantage"), [(1, 1.05), (1, 2), (60, 3), (300, 5)])
def test_a_sweep_and_a_comparison(odds, advantage):
    seats = {"before": [1, 1], "after": [advantage, 1]}
    lotteries = {name: lottery_of(200, weights, [odds, 1], players="rush,turtle") for name, weights in seats.items()}
    truth = lotteries["after"].seat_rate(0) - lotteries["before"].seat_rate(0)
    record = sweep.SweepRecord({"key": [0, 1]}, {"before": {"key": 0}, "after": {"key": 1}}, True)

    def trial(rng):
        lab = on_the_same_deals(lotteries, rng, 200)
        swept = sweep.measure(lab, record)
        changes = [
            next(each.estimate for each in found if each.measure.name == "seat 1 win_rate")
            for found in (swept.effects, compare.measure(lab).differences)
        ]
        cell = holds(swept.cells[1].estimates["seat 1 win_rate"], lotteries["after"].seat_rate(0))
        return [cell, *(holds(replace(change, level=0.95), truth) for change in changes)]

    assert_covers(trial, 200)


@pytest.mark.parametrize(("gold", "wood"), [(1.5, 1.2), (1.06, 1.02), (1.3, 1.01)])
def test_values_and_implied_rates_where_a_card_seldom_changes_the_winner(gold, wood):
    weights = {value.BASELINE: 1, "gold": gold, "wood": wood}
    lotteries = {name: Lottery([each, 1], [1], players="rush") for name, each in weights.items()}
    worth = {name: each / (each + 1) - 0.5 for name, each in weights.items()}
    cards = {"gold": "gold", "wood": "wood"}
    record = value.ValueRecord(cards, [0], False, "gold", "the bank", {"wood": 3.0})

    def trial(rng):
        found = value.measure(on_the_same_deals(lotteries, rng, 400), record)
        implied = holds(found.rates[0].implied, worth["gold"] / worth["wood"])
        return [implied, *(holds(found.cards[card], worth[card]) for card in cards)]

    assert_covers(trial)

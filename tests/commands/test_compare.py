from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import simcli
from helpers import cli, cli_json, flat, write
from simcli.commands.compare import result as compare
from synthetic import Lottery


class Pair:
    """A lab of two made-up games. A share of the deals come out alike on both sides."""

    def __init__(self, before, after, games, rng, alike=0.0):
        first, second = before.rows(rng, games), after.rows(rng, games)
        same = rng.random(games) < alike
        second.games[same], second.seats[same] = first.games[same], first.seats[same]
        self.rows = [first, second]

    def paired(self, names):
        yield self.rows


def by_name(comparison):
    return {each.measure.name: each for each in comparison.differences}


@pytest.mark.parametrize("alike", [0.0, 0.97])
def test_equivalent_rules_raise_an_alarm_on_at_most_5_percent_of_seeds(alike):
    game, rng = Lottery([3, 2, 1, 1], [1, 2, 1, 1], draws=0.02), np.random.default_rng(0)
    comparisons = [compare.measure(Pair(game, game, 480, rng, alike)) for _ in range(400)]
    alarms = sum(any(each.significant for each in comparison.differences) for comparison in comparisons)
    assert alarms <= stats.binom.ppf(0.999, 400, 0.05)
    for each in (each for comparison in comparisons for each in comparison.differences):
        assert each.significant == (not each.estimate.low <= 0 <= each.estimate.high)


def test_a_mean_gets_the_paired_t_test():
    game = Lottery([1, 1], [1, 1], players="rush,turtle", fixed_seats=True)
    lab = Pair(game, game, 300, np.random.default_rng(1), alike=0.5)
    before, after = (rows.of_games("rounds") for rows in lab.rows)
    change = by_name(compare.measure(lab))["rounds"].estimate
    expected = stats.ttest_rel(after, before)
    plain = replace(change, level=0.95, pairs=0)
    assert plain.p_value() == pytest.approx(expected.pvalue)
    assert plain.bounds() == pytest.approx(expected.confidence_interval())
    assert plain.margin < replace(change, level=0.95).margin < 1.05 * plain.margin  # for rare events


def test_a_planted_change_is_found_and_the_rest_is_the_same():
    fair, unfair = Lottery([1] * 4, [1] * 4), Lottery([2, 1, 1, 1], [1] * 4)
    found = by_name(compare.measure(Pair(fair, unfair, 24_000, np.random.default_rng(2))))
    low, high = found["seat 1 win_rate"].estimate.bounds(0.999)
    assert low <= 2 / 5 - 1 / 4 <= high
    assert [found[name].verdict for name in ("seat 1 win_rate", "rush win_rate", "rounds")] == [
        "changed",
        "same",
        "same",
    ]
    few = by_name(compare.measure(Pair(fair, fair, 96, np.random.default_rng(2))))
    assert few["rush win_rate"].verdict == "inconclusive"


def test_rules_that_differ_in_name_alone_give_no_difference():
    change = {"battle.bonus_fades_from": 5}  # there is no bonus to fade
    results = simcli.compare("wildcard", change, games=1200, jobs=1)
    assert {(row["difference"], row["significant"]) for row in results["differences"]} == {(0, False)}
    assert "makes no difference that matters" in flat(str(results))


def test_each_side_is_the_run_with_those_rules():
    data = cli_json("compare", "wildcard", "--set", "deck.gold=6", "--change", "battle.first_round=4", "-n", 120)
    found = {row["measure"]: row for row in data["differences"]}
    before = simcli.run(games=120, rules={"deck.gold": 6}, jobs=1)
    after = simcli.run(games=120, rules={"deck.gold": 6, "battle.first_round": 4}, jobs=1)
    for side, results in (("before", before), ("after", after)):
        assert found["seat 1 win_rate"][side] == results["seats"][0]["win_rate"]
        assert found["rounds"][side] == pytest.approx(results.games["rounds"].mean())
        hands = results.seats.query("dealt_farm == 0")
        assert found["hands without a farm win_rate"][side] == pytest.approx(hands["win"].mean())
    assert found["rounds"]["significant"]
    assert found["rounds"]["low"] > 2


def test_whole_rule_sets_and_the_stored_folder():
    words = ["compare", "wildcard", "--set", "army.archer=3", "--to", write("new.toml", "battle.first_round = 4")]
    printed = cli(*words, "-n", 60, "--out", "c").stdout
    for phrase in ("army.archer from 3 to 2", "first_round from 1 to 4", "makes a real difference"):
        assert phrase in flat(printed)
    assert cli("report", "c").stdout == printed
    assert pd.read_csv("c/after/games.csv")["first_battle_round"].min() == 4


@pytest.mark.parametrize(
    ("words", "message"),
    [([], "--change KEY=VALUE"), (["--change", "seats=3"], "sweep"), (["--to", "balansed"], "Did you mean 'balanced'")],
)
def test_mistakes(words, message):
    assert message in cli("compare", "wildcard", *words, status=2).stderr


def test_two_games_that_happen_to_agree_prove_nothing():
    differences = simcli.compare("wildcard", {"start.attack": 0}, games=2, jobs=1)["differences"]
    assert not any(row["significant"] for row in differences)

"""Nothing is called fair, flat or worthless on games that could not have shown otherwise."""

import shlex

import numpy as np
import pytest

import simcli
from helpers import cli, cli_json, flat, write
from simcli.stats.tally import Tally
from synthetic import Lottery

pytestmark = pytest.mark.compiled

GAME = """
from simcli import Game, Rule, Strategy

class Sprint(Game):
    min_seats = max_seats = 2
    mix = ["Keen", "Idle"]
    sheet = "cards.csv"
    burdens = ["Curse"]
    rules = [Rule("head.start", 3, "points for seat 1", high=4)]

    def setup(self, state):
        state.scores[0] = self.rules["head.start"]

    def actions(self, state, seat):
        return ["work", "rest"]

    def apply(self, state, seat, action):
        state.scores[seat] += state.roll(10) + 50 * (action == "work")
        state.next_turn()
        if state.round > 1:
            state.finish()

    def give(self, state, seat, card):
        state.scores[seat] += card.points

class Keen(Strategy):
    def choose(self, view, legal):
        return "work"

class Idle(Strategy):
    def choose(self, view, legal):
        return "rest"
"""
QUICK = ("--no-plots", "--jobs", 1)


@pytest.fixture(autouse=True)
def _game():
    write("cards.csv", "Name,Cost,Points\nGold,1,3\nCurse,9,-3\n")
    write("sprint.py", GAME)


def suggested(printed):
    return shlex.split(printed.split("To play it between equals:\n")[1].splitlines()[0])[1:]


@pytest.mark.parametrize(
    ("seats", "players", "is_lopsided"),
    [
        ([1, 1], [3, 1], False),  # 75%: the players explain (2 * 0.75 - 1)**2 = 25% of the variance
        ([1, 1], [9, 1], True),  # 64%
        ([50, 1], [1, 1], False),
        ([1] * 4, [1000, 1, 1, 1], True),
        ([1] * 4, [3, 3, 3, 0], False),
    ],
)
def test_a_table_is_lopsided_if_its_players_settle_who_wins(seats, players, is_lopsided):
    lottery = Lottery(seats, players, players=["rush", "turtle", "trader", "random"][: len(players)])
    tally = Tally(lottery.metadata)
    tally.add(lottery.rows(np.random.default_rng(0), 2400))
    assert (tally.lopsidedness.for_sides is not None) == is_lopsided


def test_seats_are_not_called_fair_where_hardly_anyone_wins():
    lottery = Lottery([1, 0], [1, 1], draws=0.97, players="rush,turtle")
    tally = Tally(lottery.metadata)
    tally.add(lottery.rows(np.random.default_rng(0), 5000))
    assert "of these games have a winner" in tally.lopsidedness.for_sides.reason


def test_run_says_what_to_run_instead_and_that_shows_the_advantage():
    printed = cli("run", "sprint.py", "--out", "run", *QUICK).stdout
    assert "within 3 points" not in flat(printed) and "cannot show whether the seats are fair" in flat(printed)
    assert suggested(cli("report", "run", "--no-plots").stdout) == suggested(printed)
    first = cli_json(*suggested(printed))["seats"][0]
    assert first["low"] - 0.02 < 0.755 < first["high"] + 0.02  # ahead in 72 of 100 throws, and level in 7


def test_value_gives_no_worth_that_the_games_could_not_show():
    printed = cli(
        "value", "sprint.py", "--card", "Gold,Curse", "-p", "default", "-n", 1000, "--out", "v", *QUICK
    ).stdout
    assert "Worth less than" not in printed
    assert [each["value"] for each in simcli.load_results("v")["cards"]] == [None, None]
    gold, curse = cli_json(*suggested(printed))["cards"]
    assert gold["low"] > 0.1 and curse["high"] < -0.1


def test_sweep_and_compare_call_no_win_rate_flat():
    effects = cli_json("sweep", "sprint.py", "--vary", "head.start=0,4", "-n", 600)["effects"]
    differences = cli_json("compare", "sprint.py", "--change", "head.start=0", "-n", 600)["differences"]
    for found in (effects, differences):
        assert {each["verdict"] for each in found if each["measure"].endswith("win_rate")} == {"inconclusive"}


def test_balance_and_tune_judge_the_seats_between_equals():
    found = cli_json("balance", "sprint.py", "--check", "seat_advantage,mispriced", "--effort", "quick", "--out", "b")
    assert {(each["kind"], each["subject"]) for each in found["findings"]} >= {("seat_advantage", "seat 1")}
    assert [each["subject"] for each in found["sound"]] == ["a gift of Gold"]
    assert [each["subject"] for each in found["not_checked"]] == ["costs of cards"]
    sound = cli("report", "b", "--no-plots").stdout.split("Sound\n")[1].split("\n\n")[0]
    assert "As a free gift" in sound and "mispriced" not in sound
    tuned = cli_json("tune", "sprint.py", "--goal", "no_seat_advantage", "--vary", "head.start=0,3", "-n", 400)
    assert tuned["rules"] == {"head.start": 0}


PASSWORD = """
from simcli import Game, Rule, Strategy

class Password(Game):
    min_seats = max_seats = 2
    mix = ["Insider"]
    rules = [Rule("die.sides", 6, "sides of the die that breaks a tie", low=2)]

    def setup(self, state):
        state.knows = [True, True]

    def actions(self, state, seat):
        return [("say", word) for word in range(30)]

    def apply(self, state, seat, action):
        state.knows[seat] &= action[1] == 17
        state.next_turn()
        if state.round > 3:
            rolls = [100 * knows + state.roll(self.rules["die.sides"]) for knows in state.knows]
            state.finish([seat for seat in (0, 1) if rolls[seat] == max(rolls)])

class Insider(Strategy):
    def choose(self, view, legal):
        return "say 17"
"""


def test_tune_does_not_count_a_search_that_never_wins():
    game = write("password.py", PASSWORD)
    results = simcli.tune(game, vary={"die.sides": [6, 8]}, goal="no_seat_advantage", games=4, jobs=1)
    assert results["adapted"] is None and "too weak to be a check" in flat(str(results))

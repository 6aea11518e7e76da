"""`tune` finds the known repair, and owns up when there is none."""

import json
import tomllib
from pathlib import Path

import pytest
from stalls import Stalls

import simcli
from helpers import cli, flat
from simcli import Game, InputError, Rule
from simcli.commands.balance.remedies import around


class Dash(Game):
    """Each rolls one die. Seat 1 starts 2 ahead, so the fair handicap for seat 2 is 2."""

    max_seats = 2
    mix = ("random",)
    rules = (
        Rule("start.second", 0, "squares that seat 2 starts with"),
        Rule("track.colour", 3, "changes nothing"),
        Rule("track.lanes", 1, "changes nothing, but there must be one"),
    )

    def actions(self, state, seat):
        return ["run"]

    def apply(self, state, seat, action):
        state.scores = [2 + state.roll(), self.rules["start.second"] + state.roll() + 0 // self.rules["track.lanes"]]
        state.finish()


@pytest.mark.compiled
def test_it_recovers_the_fair_handicap_and_changes_nothing_else():
    results = simcli.tune(Dash, trials=24, games=400, players="default", jobs=1)
    assert (results["met"], results["rules"]) == (True, {"start.second": 2})
    assert results["verified"]["games"] == 4000
    assert results.trials["failure"].notna().any()  # no lanes


@pytest.mark.compiled
def test_it_recovers_a_handicap_among_players_who_choose():
    rules = {"start.first": 4, "game.rounds": 2}
    results = simcli.tune(
        Stalls, "start.second=3:5", "no_seat_advantage", rules=rules, players="Picker", games=120, jobs=1
    )
    assert results["rules"] == {"start.second": 4}


@pytest.mark.compiled
def test_a_goal_may_name_its_subject():
    rules = {"red.times": 0, "game.rounds": 2}
    results = simcli.tune(
        Stalls, "red.times=1", "no_dead_option:take red", rules=rules, players="Picker", games=80, jobs=1
    )
    assert (results["met"], results["rules"]) == (True, {"red.times": 1})


def test_it_says_so_when_no_change_will_do():
    results = simcli.tune(Dash, "start.second=0:1", games=100, jobs=1)
    assert not results["met"] and "NOT met" in str(results)


def test_it_leaves_fair_rules_alone():
    results = simcli.tune(Dash, "start.second=0:3", set="start.second=2", games=200, jobs=1)
    assert (results["met"], results["rules"]) == (True, {})


def test_a_range_is_a_goal():
    # Seat 1 is ahead in 21 of 36 throws and level in 5, if its lead is 1.
    results = simcli.tune(Dash, "start.second=0:3", "seat 1 win_rate=60%:70%", games=200, jobs=1)
    assert (results["met"], results["rules"]) == (True, {"start.second": 1})


def test_a_game_that_nobody_wins_is_not_taken_for_a_fair_one():
    class Truce(Dash):
        def apply(self, state, seat, action):
            state.finish(0, draw=self.rules["start.second"])

    assert not simcli.tune(Truce, "start.second=0,1", "no_seat_advantage", games=40, jobs=1)["met"]


@pytest.mark.compiled
def test_the_command_writes_rules_that_keep_their_preset():
    words = ["tune", "wildcard", "--rules", "fair", "--set", "start.gold_per_seat=4", "--set", "army.archer=3"]
    printed = cli(*words, "--vary", "start.gold_per_seat=0,8", "-n", 200, "--out", "tuned", "--no-plots").stdout
    assert tomllib.loads(Path("tuned/rules.toml").read_text(encoding="utf-8")) == {
        "preset": "fair",
        "army": {"archer": 3},
    }
    assert "evolved weighted in every seat" in flat(printed)
    assert json.loads(cli("report", "tuned", "--json").stdout)["rules"] == {"start.gold_per_seat": 0}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"goal": "no_stalmate"}, "Did you mean 'no_stalemate'"),
        ({"goal": "rounds=8"}, "LOW:HIGH"),
        ({"goal": "rounds=9:8"}, "a range that rises"),
        ({"goal": "seat 1 win_rate=40:45"}, "a share from 0 to 1"),
        ({"goal": "no_arbitrage"}, "cannot be checked"),
        ({"vary": "seats=2"}, "not the size of the table"),
        ({"vary": "start.second=0"}, "nothing to change"),
    ],
)
def test_bad_input_is_named(options, words):
    with pytest.raises(InputError, match=words):
        simcli.tune(Dash, games=4, jobs=1, **options)


@pytest.mark.parametrize(
    ("default", "expected"),
    [(2, [0, 1, 2, 3, 4, 5]), (40, list(range(0, 81, 5))), (1.5, [n / 2 for n in range(10)]), (True, [False, True])],
)
def test_values_are_round_numbers(default, expected):
    assert around(Rule("key", default, ""), default) == expected

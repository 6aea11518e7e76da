"""`balance` finds planted faults, and no others."""

import json
import shlex
from pathlib import Path

import pytest
from scipy import stats
from stalls import Stalls

import simcli
from helpers import Z_999, cli, cli_json, flat
from simcli import Game, Strategy
from simcli.commands.balance.checks import CHECKS
from simcli.commands.balance.report import message
from simcli.commands.balance.result import Claim, Diagnosis, Quantity
from simcli.experiments import restricted_play
from simcli.stats.estimate import Estimate


def listed(results, verdict="findings"):
    return {(each["kind"], each["subject"]) for each in results[verdict]}


def diagnosed(game, kind, games=600, **options):
    return simcli.balance(game, "quick", check=kind, games=games, jobs=1, **options)


@pytest.mark.compiled
@pytest.mark.parametrize(
    ("fault", "kind", "subjects"),
    [
        ({"start.first": 3}, "seat_advantage", ["seat 1", "seat 2"]),
        ({"cats.points": 3}, "role_advantage", ["cats", "dogs"]),
        ({"red.times": 0}, "dead_option", ["take red"]),
        ({"red.times": 5}, "dominant_option", ["take red"]),
        ({"shells.per_coin": 9, "shells.for_coin": 9}, "mispriced", ["shells per coins"]),
        ({"shells.for_coin": 1}, "arbitrage", ["coins to shells to coins"]),
        ({"win.margin": 3}, "stalemate", ["game"]),
        ({"game.rounds": 1}, "too_short", ["game"]),
        ({"start.dealt": 8}, "deal_decides", ["deal"]),
        ({"lead.bonus": 9}, "runaway_leader", ["early leader"]),
    ],
)
def test_a_planted_fault_is_found(fault, kind, subjects):
    short = {"players": "Picker", "set": "game.rounds=3"} if kind.endswith("option") else {}
    assert listed(diagnosed(Stalls, kind, rules=fault, **short)) == {(kind, subject) for subject in subjects}


@pytest.mark.compiled
def test_one_strategy_that_beats_every_field_is_found():
    results = diagnosed(Stalls, "dominant_strategy", players=["Picker", "Picker(care=False)"])
    assert listed(results) == {("dominant_strategy", "Picker")}


class Toss(Game):
    max_seats = 2

    def actions(self, state, seat):
        return ["heads", "tails"]

    def apply(self, state, seat, action):
        state.finish(state.roll(2) - 1)


@pytest.mark.compiled
def test_a_game_of_luck_has_no_skill():
    assert listed(diagnosed(Toss, "no_skill", games=4000)) == {("no_skill", "game")}


@pytest.mark.compiled
def test_the_fair_game_has_no_fault_and_every_check_says_something():
    results = diagnosed(Stalls, None, games=400)
    assert not results["findings"]
    of_other_games = {"too_easy", "too_hard", "combination", "start_advantage", "unused_place"}
    of_other_games |= {"lopsided_matchup", "unchosen_role", "dominant_deck"}
    said = {kind for verdict in ("sound", "inconclusive") for kind, _ in listed(results, verdict)}
    assert said == {check.kind for check in CHECKS} - of_other_games
    assert {("arbitrage", "exchanges"), ("dead_option", "take red"), ("no_skill", "game")} <= listed(results, "sound")


@pytest.mark.compiled
@pytest.mark.slow
def test_it_does_not_cry_wolf_where_chance_alone_passes_the_size_that_matters():
    seeds, quick = 20, {"players": "Picker", "rules": {"game.rounds": 1}}
    alarms = sum(
        bool(diagnosed(Stalls, "seat_advantage,role_advantage", 48, seed=seed, **quick)["findings"])
        for seed in range(seeds)
    )
    assert alarms <= stats.binom.ppf(0.999, seeds, 0.05)


@pytest.mark.compiled
def test_where_there_is_no_deal_a_stronger_player_does_not_bend_the_guess():
    class Seer(simcli.Strategy):
        def choose(self, view, legal):
            return "heads"

    class Tilted(Toss):
        def apply(self, state, seat, action):
            state.finish(int(state.roll(10) > (7 if action == "heads" else 3)))

    class Fool(Seer):
        def choose(self, view, legal):
            return "tails"

    results = diagnosed(Tilted, "deal_decides", 1800, players=[Seer, Fool], seats=2)
    (claim,) = results["sound"]
    assert abs(claim["value"] - 0.5) <= Z_999 * 0.5 / 1800**0.5


@pytest.mark.compiled
def test_in_endless_peace_nothing_else_is_blamed():
    results = diagnosed("wildcard", None, 96, rules={"battle.first_round": 99, "game.max_rounds": 9})
    assert listed(results) == {("stalemate", "game")}
    assert {"dead_option", "mispriced", "no_skill"} <= {kind for kind, _ in listed(results, "not_checked")}


def test_a_finding_needs_significance_size_and_no_caveat():
    def verdict(count, trials, others=0, **parts):
        claim = Claim.over(0.05, 0, Estimate.of_count(count, trials), subject="a", fault="", evidence=["x"], **parts)
        diagnosis = Diagnosis.of([claim, *(Claim(str(n), "", (), p_value=0.9) for n in range(others))])
        return next(name for name, claims in vars(diagnosis).items() if claim in claims)

    assert verdict(65, 1000) == "findings"  # z = 2.18, one-sided p = 0.015
    assert verdict(65, 1000, others=9) == verdict(50, 1000) == verdict(500, 1000, caveat="but") == "inconclusive"
    assert verdict(30, 1000) == "sound"


def test_only_options_with_an_alternative_are_judged():
    options = ["attack", "buy axe", "buy bow", "pass"]
    assert restricted_play.alternatives(options, None) == ["buy axe", "buy bow"]
    assert restricted_play.alternatives([*options, "rest"], None) == ["attack", "buy axe", "buy bow", "rest"]
    assert restricted_play.alternatives(options, [["attack", "pass"], ["buy axe"]]) == ["attack", "pass"]


def test_what_cannot_be_checked_names_the_line_that_it_needs():
    results = diagnosed(Toss, "role_advantage,arbitrage,dominant_strategy", games=8)
    needs = " ".join(each["message"] for each in results["not_checked"])
    assert all(line in needs for line in ("roles = [", "def offers(self)", "mix = ["))


def test_a_strategy_that_insists_on_a_forbidden_action_plays_on():
    class Stubborn(simcli.Strategy):
        def choose(self, view, legal):
            return "take red"

    actions = simcli.run(Stalls, games=4, players=[Stubborn, "random"], forbid="take red", jobs=1).actions
    assert actions.query("strategy == 'Stubborn'").set_index("option")["taken"].sum() == 4 * 6


def test_the_original_rates_have_no_loop_and_a_planted_one_is_shown():
    sound = cli("balance", "wildcard", "--check", "arbitrage", "--strict", "--no-plots").stdout
    assert "No loop of the 12 listed exchanges" in flat(sound)
    offer = 'trade.offers=["1 wood for 1 gold"]'
    found = cli("balance", "wildcard", "--check", "arbitrage", "--set", offer, "--strict", "--no-plots", status=1)
    assert "1 gold for 3 wood, then 1 wood for 1 gold: 1 gold becomes 3" in flat(found.stdout)
    assert "Did you mean 'stalemate'" in cli("balance", "wildcard", "--check", "stalmate", status=2).stderr


@pytest.mark.compiled
@pytest.mark.parametrize(
    ("fault", "finding"),
    [
        ({"preset": "original", "army.catapult": 0}, ("dead_option", "buy catapult")),
        ({"preset": "fair", "army.archer": 30}, ("dominant_option", "buy archer")),
        ({"preset": "fair", "start.gold_per_seat": 5}, ("seat_advantage", "seat 4")),
    ],
)
def test_faults_planted_in_wildcard_are_found(fault, finding):
    assert finding in listed(diagnosed("wildcard", finding[0], rules=fault, players="default"))


@pytest.mark.compiled
def test_the_command_reports_and_its_suggestions_run():
    data = cli_json("balance", "wildcard", "--effort", "quick", "-n", 600, "-p", "default", "--out", "found")
    first = data["findings"][0]
    assert (first["kind"], first["subject"]) == ("seat_advantage", "seat 1")
    assert cli_json(*shlex.split(first["show"])[1:])["seats"][0]["win_rate"] == first["value"]
    dead = next(each for each in data["findings"] if each["subject"] == "buy farmer")
    assert '--goal "no_dead_option:buy farmer" --vary price.farmer.food=' in dead["tune"]
    stored = simcli.load_results("found")
    assert set(stored.options["option"]) == set(simcli.load_game("wildcard").options)
    assert stored.options["cost"].is_monotonic_decreasing
    assert json.loads(cli("report", "found", "--json").stdout) == data
    assert (
        "What is wrong" in Path("found/report.html").read_text(encoding="utf-8") and Path("found/options.png").exists()
    )
    for part in ("line_up", "deals", "ban_buy_catapult"):
        cli("replay", Path("found", part), 20)


class Ferry(Game):
    max_seats = 2

    def setup(self, state):
        state.loaded = state.per_seat(0)

    def actions(self, state, seat):
        return ["paint", "cross" if state.loaded[seat] else "load"]

    def apply(self, state, seat, action):
        state.scores[seat] += {"paint": 0, "load": 1, "cross": 3 + state.roll()}[action]
        state.loaded[seat] = {"paint": state.loaded[seat], "load": 1, "cross": 0}[action]
        state.next_turn()
        if state.round > 2:
            state.finish()


@pytest.mark.compiled
def test_two_steps_of_one_plan_are_not_dominant_over_each_other():
    results = diagnosed(Ferry, "dominant_option", games=120, players="greedy(samples=1)")
    assert listed(results) == set()
    assert listed(results, "inconclusive") == {("dominant_option", "load"), ("dominant_option", "cross")}


class Workshop(Game):
    """A sword needs a forge, and nothing else comes near a sword."""

    min_seats = max_seats = 2

    def setup(self, state):
        state.has_forge = [False, False]

    def actions(self, state, seat):
        return ["buy forge", "buy bread", *["buy sword"] * state.has_forge[seat]]

    def apply(self, state, seat, action):
        state.has_forge[seat] |= action == "buy forge"
        state.scores[seat] += state.roll() + {"buy sword": 6, "buy bread": 1}.get(action, 0)
        state.next_turn()
        if state.round > 4:
            state.finish()


class Smith(Strategy):
    def choose(self, view, legal):
        offered = [view.action_name(action) for action in legal]
        wanted = ["buy sword", *["buy forge"] * (not view.has_forge[view.seat]), "buy bread"]
        return next(each for each in wanted if each in offered)


@pytest.mark.compiled
def test_an_option_that_another_depends_on_is_not_dominant():
    results = diagnosed(Workshop, "dominant_option", players=Smith)
    assert listed(results) == {("dominant_option", "buy sword")}
    assert "a step towards buy sword" in results["inconclusive"][0]["message"]


class Armoury(Workshop):
    """Bread scores 8 in four rounds, and a sword that is bought and then swung scores 9. So nobody needs a sword."""

    alternatives = (("buy bread", "buy sword", "swing sword"),)

    def actions(self, state, seat):
        return ["buy sword", "buy bread", *["swing sword"] * state.has_forge[seat]]

    def apply(self, state, seat, action):
        state.has_forge[seat] |= action == "buy sword"
        state.scores[seat] += state.roll() + {"swing sword": 3, "buy bread": 2}.get(action, 0)
        state.next_turn()
        if state.round > 4:
            state.finish()


class Collector(Strategy):
    def choose(self, view, legal):
        offered = [view.action_name(action) for action in legal]
        return next(each for each in ("swing sword", "buy sword", "buy bread") if each in offered)


@pytest.mark.compiled
def test_using_a_card_is_not_dominant_if_one_can_do_without_buying_it():
    results = diagnosed(Armoury, "dominant_option", players=Collector)
    assert listed(results) == set()
    assert "But it needs buy sword" in results["inconclusive"][0]["message"]


class Baker(Strategy):
    def choose(self, view, legal):
        return "buy bread"


@pytest.mark.compiled
def test_using_a_card_that_nobody_buys_is_not_called_dead():
    results = diagnosed(Armoury, "dead_option", players=Baker)
    (claim,) = (each for each in results["inconclusive"] if each["subject"] == "swing sword")
    assert "the verdict on buy sword says more" in claim["message"]


@pytest.mark.compiled
def test_the_soldiers_that_pay_for_weapons_are_not_dominant():
    results = diagnosed("wildcard", "dominant_option", rules="balanced", players="evolved")
    assert ("dominant_option", "buy soldier") not in listed(results)
    assert any("a step towards buy" in each["message"] for each in results["inconclusive"])


def test_what_is_neither_found_nor_ruled_out_shows_its_limit():
    share = Estimate.of_count(6, 100)
    claim = Claim.over(0.05, 0, share, subject="game", fault="Many.", evidence=[Quantity(share), " are drawn."])
    assert message(claim, False).endswith("are drawn. The limit is 5%.")

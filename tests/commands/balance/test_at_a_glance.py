"""`balance` on games with many options."""

import shutil
from pathlib import Path

import pandas as pd

import simcli
from helpers import ROOT, cli, write
from simcli.experiments import option_groups

CARDS = [f"Card {number}" for number in range(1, 25)]


def test_hundreds_of_options_are_grouped_by_their_verb_and_one_verb_keeps_its_cards():
    plays = [f"play {card}{target}" for card in CARDS for target in ("", " on Card 1")]
    attacks = [f"attack {card} into {other}" for card in CARDS[:10] for other in CARDS[:10]]
    groups = option_groups.grouped([*plays, *attacks, "end turn"], CARDS)
    assert list(groups) == [*(f"play {card}" for card in CARDS), "attack", "end turn"]
    assert groups["play Card 1"] == ["play Card 1", "play Card 1 on Card 1"]
    assert len(option_groups.grouped([*plays, *attacks], CARDS, kept=attacks[:1])) == len(CARDS) + len(attacks)
    assert len(option_groups.grouped(plays, CARDS)) == len(plays)
    counts = {"play Card 1": [5, 2, 5, 1], "play Card 1 on Card 1": [4, 1, 0, 0], "play Card 10": [9, 9, 0, 0]}
    assert option_groups.counted(counts, groups)["play Card 1"] == [10, 4]


def test_the_answer_on_duel_fits_in_60_lines_and_the_files_have_the_rest():
    for path in (ROOT / "tests/real_games").glob("duel*"):
        shutil.copy(path, ".")
    result = cli("balance", "duel.py", "-p", "duel_bot.py", "--effort", "quick", "-n", 600, "--out", "b")
    assert len(result.stdout.splitlines()) <= 60
    assert "Shade wins too often" in result.stdout
    assert "Night Stalker" in set(pd.read_csv("b/cards.csv")["card"])
    options = set(pd.read_csv("b/options.csv")["option"])
    assert "play Night Stalker" in options
    assert not any(each.startswith("attack ") for each in options)
    page = Path("b/report.html").read_text(encoding="utf-8")
    assert all(each["kind"] in page or each["subject"] in page for each in simcli.load_results("b")["findings"])


WALK = """
from simcli import Game, Strategy

class Walk(Game):
    min_seats = max_seats = 2
    mix = ["Far"]

    def setup(self, state):
        pass

    def actions(self, state, seat):
        return ["rest", *(("march", steps) for steps in range(1, 7))]

    def apply(self, state, seat, action):
        state.scores[seat] += 0 if action == "rest" else action[1] + state.roll()
        state.finish() if (state.round, seat) == (4, 1) else state.next_turn()

class Far(Strategy):
    def choose(self, view, actions):
        return actions[-1]
"""


def test_the_main_move_of_a_game_is_no_dominant_option_and_no_step_towards_resting():
    results = simcli.balance(
        write("walk.py", WALK), "quick", check="dominant_option,dead_option", players="Far", jobs=1
    )
    assert results["findings"] == results["inconclusive"] == []

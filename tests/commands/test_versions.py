"""`compare` on two games' files, and on two runs' folders."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import simcli
from helpers import ROOT, cli, flat, write
from simcli.commands.compare import edits

pytestmark = pytest.mark.learns

DICE = '''
from simcli import Game, Rule

class Dice(Game):
    """Each seat pushes once, and then a die decides."""

    min_seats = max_seats = 2
    rules = [Rule("die.needed", 4, "seat 1 wins with at least this", low=1, high=6)]

    def setup(self, state):
        state.pushed = 0

    def actions(self, state, seat):
        return ["push", "pull"]

    def apply(self, state, seat, action):
        if seat == 0:
            return state.next_turn()
        state.finish(winner=0 if state.roll() >= self.rules["die.needed"] else 1)
'''
DOORS = """
from simcli import Game

class Doors(Game):
    min_seats = max_seats = 2

    def setup(self, state):
        pass

    def actions(self, state, seat):
        return ["left", "middle", "right"]

    def apply(self, state, seat, action):
        state.scores[seat] += action == "left"
        state.finish() if seat else state.next_turn()
"""


def by_measure(results):
    return {row["measure"]: row for row in results["differences"]}


def two_dice():
    return write("old.py", DICE), write("new.py", DICE.replace("state.roll() >=", "state.roll() + 1 >="))


def test_an_edit_to_the_code_is_named_and_its_effect_is_the_one_that_the_rules_give():
    old, new = two_dice()
    results = simcli.compare(old, to=new, players="random", games=2000, jobs=1)
    seat = by_measure(results)["seat 1 win_rate"]
    assert seat["low"] < 1 / 6 < seat["high"] < seat["low"] + 0.05  # unpaired games would give twice that width
    assert "The code has changed in apply." in str(results)
    assert "Seat 1 now has an edge" in str(results)
    assert "Seat 2" not in str(results)
    assert "Seat 1 is mended" in str(simcli.compare(new, to=old, players="random", games=2000, jobs=1))


def test_two_folders_are_compared_without_their_code_and_give_what_the_files_give():
    old, new = two_dice()
    played = simcli.compare(old, to=new, players="random", games=600, jobs=1)
    for name, game in (("a", old), ("b", new)):
        simcli.run(game, 600, players="random", out=name, jobs=1, no_plots=True)
        Path(game).unlink()
        header = json.loads(Path(name, "run.json").read_text(encoding="utf-8"))
        header["sources"]["game"]["text"] += "\nopen('executed', 'w')\n"
        Path(name, "run.json").write_text(json.dumps(header), encoding="utf-8")
    printed = cli("compare", "a", "--to", "b", "--out", "c").stdout
    assert "The code has changed in apply." in printed
    assert simcli.load_results("c")["differences"] == played["differences"]
    assert cli("report", "c").stdout == printed
    assert not Path("executed").exists()


def test_runs_with_other_seeds_get_the_interval_of_independent_games():
    old, new = two_dice()
    simcli.run(old, 3000, players="random", out="a", jobs=1, no_plots=True)
    simcli.run(new, 1000, players="greedy", out="b", seed=5, jobs=1, no_plots=True)
    results = simcli.compare("a", to="b")
    seat, error = by_measure(results)["seat 1 win_rate"], (1 / 4 / 3000 + 2 / 9 / 1000) ** 0.5
    assert seat["low"] < 1 / 6 < seat["high"]
    assert 1.9 * error < (seat["high"] - seat["low"]) / 2 < 3.2 * error
    assert "also differ in the players" in flat(str(results))
    assert "other seeds" in flat(str(results))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["a", "--to", "new.py"], "only be compared with another"),
        (["a"], "only be compared with another"),
        (["a", "--to", "nowhere/b"], "There is no folder"),
        (["a", "--to", "a", "-n", "50"], "--games cannot apply"),
        (["a", "--to", "c"], "subfolders will do"),
        (["old.py", "--to", "missing.py"], "missing.py"),
        (["old.py", "--to", "mixed.py"], "Name the same players"),
    ],
)
def test_mistakes(words, message):
    old, new = two_dice()
    write("mixed.py", DICE.replace("    min_seats", '    mix = ["random"]\n    min_seats'))
    simcli.run(old, 10, players="random", out="a", jobs=1, no_plots=True)
    simcli.compare(old, to=new, players="random", games=10, out="c", jobs=1, no_plots=True)
    assert message in flat(cli("compare", *words, status=2).stderr)


def test_duel_2_mends_shade_and_gives_seat_1_an_edge():
    for path in (ROOT / "tests/real_games").glob("duel*"):
        shutil.copy(path, ".")
    text = flat(cli("compare", "duel.py", "--to", "duel_v2.py", "-p", "duel_bot.py", "-n", 2400, "--out", "c").stdout)
    for words in (
        "card.Night Stalker.cost from 3 to 6",
        "card.Lancer.attack from 4 to 3",
        "The code has changed in start_turn.",
        "Shade is mended",
        "Seat 1 now has an edge",
        "Matchups before",
        "Matchups after",
    ):
        assert words in text
    uses = pd.read_csv("c/uses.csv").set_index("option")
    assert uses.loc["play Night Stalker", "after"] < uses.loc["play Night Stalker", "before"]
    assert "attack" in uses.index


def test_new_players_go_on_from_the_old_unless_good_play_has_changed(monkeypatch, tmp_path):
    monkeypatch.setenv("SIMCLI_TRAINING_SCALE", "0.03")
    options = {"games": 200, "trainings": 1, "jobs": 1}
    old = write("old.py", DOORS)
    slight = write("slight.py", DOORS.replace('action == "left"', '2 * (action == "left")'))
    first = simcli.compare(old, to=slight, **options)
    assert "went on from those of the old one" in flat(str(first))
    monkeypatch.setenv("SIMCLI_CACHE", str(tmp_path / "another cache"))
    simcli.run(slight, **options)
    assert simcli.compare(old, to=slight, **options)["differences"] == first["differences"]

    other = write("other.py", DOORS.replace('"left", "middle", "right"', '*"abcdef"').replace('"left"', '"e"'))
    results = simcli.compare(old, to=other, **options)
    assert "trained from nothing" in flat(str(results))
    assert results.uses.set_index("option").loc["e", "after"] > 1.8


def stored(text, **rules):
    game = {"name": "Dice", "digest": text, "text": text}
    return {"rules": rules, "sources": {"game": game, "players": [], "against": []}}


def test_comments_are_no_edit_and_new_cards_and_rules_are():
    commented = DICE.replace("and then a die decides", "then a die").replace("pushed = 0", "pushed = (0)  # so far")
    assert edits.between(stored(DICE), stored(commented)).sentences == []
    old = stored(DICE, **{"card.Imp.cost": 1, "card.St. Ives.cost": 2, "hand": 3})
    new = stored(DICE, **{"card.Imp.cost": 2, "card.Imp.life": 1, "card.Ox.cost": 1, "card.Ox.life": 1})
    assert edits.changed_rules(old, new) == {"card.Imp.cost": (1, 2)}
    assert edits.between(old, new).sentences == [
        "New cards: Ox.",
        "New columns: life.",
        "Removed cards: St. Ives.",
        "Removed rules: hand.",
    ]

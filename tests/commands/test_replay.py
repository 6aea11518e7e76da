import json
from pathlib import Path

import pandas as pd
import pytest

import simcli
from helpers import cli, flat, process, write

BOT = """
    from pathlib import Path
    from simcli import Strategy
    Path("ran").touch()

    class Bot(Strategy):
        def choose(self, view, legal):
            return legal[-1]
"""


@pytest.mark.parametrize("setting", ["game.max_rounds=2", "battle.timing=end_of_round", "production.miners=choose"])
def test_every_game_ends_as_its_row_says(setting):
    results = simcli.run(games=10, players="random,trader,random", set=setting, out="run", no_plots=True, jobs=1)
    for game in results.games.itertuples():
        story = cli("replay", "run", game.game).stdout
        seats = results.seats[results.seats["game"] == game.game]
        ending = {"draw": "a draw", "unfinished": "unfinished"}.get(game.outcome)
        ending = ending or "a win for seat {0.seat} ({0.strategy})".format(next(seats.query("win > 0").itertuples()))
        assert f"Result: {ending}, after {game.rounds} round" in story
        assert f"{game.decisions} decision" in story
        assert f"Scores: {', '.join(map(str, seats['score']))}." in story


def test_the_story_of_a_game_worked_out_by_hand():
    hands = [{"wood": 2, "metal": 3, "soldier": 2, "attack": 1}, {"soldier": 3, "farm": 2, "farmer": 2}]
    simcli.run(games=1, players="rush,rush", position={"hands": hands}, out="run", no_plots=True, jobs=1)
    story = flat(cli("replay", "run", 1).stdout)
    at = 0
    for sentence in [
        "Seat 1 exchanges 2 metal for 1 gold.",
        "Seat 1 does not attack.",
        "Seat 2 produces 2 food.",
        "Round 2",
        "Seat 1 buys 1 catapult for 2 wood, 1 metal, 1 gold and 2 soldiers.",
        "Seat 1 attacks seat 2, with strength 5 against 3.",
        "Seat 1 conquers, and now has strength 8. Seat 2 is out.",
    ]:
        at = story.index(sentence, at)


def test_an_exported_position_starts_other_games_under_its_rules():
    rules = ["--set", "battle.first_round=4", "--set", "army.catapult=6"]
    cli("run", "-n", 2, "-p", "rush,turtle,trader", *rules, "--out", "run", "--no-plots")
    cli("replay", "run", 1, "--export", "p.json", "--at", 5)
    assert json.loads(Path("p.json").read_text(encoding="utf-8"))["round"] == 2
    again = cli(
        "run", "--from", "p.json", "-p", "rush,turtle,trader", "--fixed-seats", "-n", 1, "--out", "on", "--no-plots"
    )
    assert "army.catapult=6" in again.stdout
    # These players use no chance, so they finish the game as they did before.
    assert pd.read_csv("on/seats.csv").equals(pd.read_csv("run/seats.csv")[:3])
    assert simcli.run(games=3, from_="p.json", jobs=1).seats["seat"].max() == 3
    assert "has 3 seats" in cli("run", "--from", "p.json", "--seats", 4, status=2).stderr


def test_the_final_position_is_exported_by_default():
    cli("run", "-n", 1, "--out", "run", "--no-plots")
    cli("replay", "run", 1, "--export", "p.json")
    state = simcli.load_game("wildcard").from_snapshot(json.loads(Path("p.json").read_text(encoding="utf-8")))
    assert state.scores() == pd.read_csv("run/seats.csv")["score"].tolist()
    assert "already over" in cli("run", "--from", "p.json", status=2).stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run", 4], "from 1 to 3"),
        (["nowhere", 1], "no folder"),
        (["run", 1, "--export", "p.txt"], ".json"),
        (["run", 1, "--export", "p.json", "--at", 9999], "--at must be"),
        (["run", 1, "--at", 1], "--export"),
    ],
)
def test_mistakes(words, message):
    simcli.run(games=3, out="run", no_plots=True, jobs=1)
    assert message in cli("replay", *words, status=2).stderr


def test_a_users_file_runs_only_when_it_is_named_and_an_edit_is_noticed():
    process("run", "-n", 2, "-p", write("bots.py", BOT), "-p", "rush", "--out", "run", "--no-plots")
    Path("ran").unlink()
    assert "--trust bots.py" in cli("replay", "run", 1, status=2).stderr
    cli("report", "run", "--no-plots")
    simcli.load_results("run")
    assert not Path("ran").exists()
    assert cli("replay", "run", 1, "--trust", "bots.py").stderr == ""
    write("bots.py", BOT.replace("legal[-1]", "legal[0]"))
    warnings = cli("replay", "run", 1, "-p", "bots.py:Bot", status=1).stderr
    assert "not the same text" in warnings
    assert "does not match the stored rows" in warnings

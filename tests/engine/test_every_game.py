"""Every command works on every game, and shared code names none of them."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import simcli
from helpers import ROOT, cli, cli_json, write
from simcli.loading import registry

GAMES = registry.games()
TUNABLE = """
    from simcli import Strategy

    class Early(Strategy):
        def __init__(self, first: int = 2):
            self.first = first

        def choose(self, view, legal):
            return self.rng.choice(legal[: self.first])
"""


@pytest.mark.compiled
@pytest.mark.parametrize("game", GAMES)
def test_every_command(game):
    few = ["-n", 8, "--jobs", 1]
    rules = write("rules.toml", cli("rules", game).stdout)
    (listed,) = json.loads(cli("list", game, "--json").stdout)["games"]
    ran = cli_json("run", game, *few, "--rules", rules, "--forbid", listed["options"][0], "--out", "run")
    assert [row["strategy"] for row in ran["strategies"] if "[" not in row["strategy"]] == listed["mix"]
    assert cli_json("report", "run") == ran
    cli("report", "run")
    assert len(list(Path("run").glob("*.png"))) >= 5 + len(GAMES[game].about.charts)

    row = pd.read_csv("run/games.csv").iloc[2]
    assert f"{row['decisions']} decisions" in cli("replay", "run", 3, "--export", "p.json", "--at", 2).stdout
    assert cli_json("run", game, *few, "--from", "p.json")["games"] == 8
    cli("new", "strategy", "mine", "--game", game)
    assert cli_json("run", game, "-n", 1, "-p", "mine.py", "--against", "default")["games"] == 1

    assert len(cli_json("value", game, *few, "--card", listed["cards"][0])["cards"]) == 1
    assert len(cli_json("sweep", game, *few, "--vary", "seats=3,4")["cells"]) == 2
    assert cli_json("compare", game, *few, "--to", listed["presets"][1]["preset"], "--seats", listed["seats"][0])[
        "differences"
    ]


@pytest.mark.compiled
@pytest.mark.parametrize(
    ("like", "player", "key", "card"),
    [
        ("cooperative", "Runner", "water.start", "Sandbag"),
        ("deck_builder", "BigMoney", "start.copper", "Gold"),
        ("deduction", "Sensible", "burn.cards", "score"),
    ],
)
@pytest.mark.usefixtures("one_training")
def test_every_command_on_the_examples(like, player, key, card):
    assert "my game.csv" in cli("new", "game", "my game", "--like", like).stdout
    game, few = "my game.py", ["-n", 8, "--jobs", 1, "-p", player]
    assert json.loads(cli("check", game, "-n", 1, "-p", player, "--json").stdout)["passed"]
    ran = cli_json("run", game, *few, "--rules", write("rules.toml", cli("rules", game).stdout), "--out", "run")
    assert (ran["cooperative"] is not None) == (like == "cooperative") and all(
        each["reason"] for each in ran["endings"]
    )
    assert cli_json("report", "run") == ran
    cli("replay", "run", 3, "--export", "p.json", "--at", 2, "--trust", game)
    assert cli_json("run", game, *few, "--from", "p.json")["games"] == 8
    assert len(cli_json("value", game, *few, "--card", card)["cards"]) == 1
    assert len(cli_json("sweep", game, *few, "--vary", f"{key}=3,4")["cells"]) == 2
    assert cli_json("compare", game, *few, "--change", f"{key}=3")["differences"]
    assert cli_json("tournament", game, *few, "-p", "random", "-n", 16)["ratings"][0]["strategy"] == player
    assert cli_json("balance", game, *few, "--effort", "quick", "--check", "stalemate,too_short")["games"]
    write("tunable.py", TUNABLE)
    assert cli_json("evolve", game, "-n", 1, "--jobs", 1, "-p", "tunable.py", "--against", player, "--trials", 2)[
        "winner"
    ]
    assert cli_json("tune", game, *few, "-n", 2, "--vary", f"{key}=3", "--goal", "rounds=1:500")["met"]


def test_shared_code_names_no_game_but_the_default():
    pattern = re.compile("|".join(name.replace("_", ".?") for name in GAMES), re.IGNORECASE)
    shared = [path for path in (ROOT / "simcli").rglob("*.py") if "games" not in path.relative_to(ROOT).parts]
    lines = [line for path in shared for line in path.read_text("utf-8").splitlines() if pattern.search(line)]
    assert lines == ['DEFAULT_GAME = "wildcard"']


@pytest.mark.parametrize("game", GAMES)
def test_the_manual_names_every_strategy_and_preset(game):
    page = (ROOT / "docs" / "games" / f"{game}.md").read_text("utf-8")
    names = [*GAMES[game].about.mix, *list(GAMES[game].about.presets)[1:]]
    assert [name for name in names if f"`{name}`" not in page] == []


@pytest.mark.parametrize("game", GAMES)
def test_the_names_of_all_actions_are_the_names_of_each(game):
    state = simcli.load_game(game).new_state(3)
    for _ in range(4):
        view, legal = state.view(state.current_seat), state.legal_actions()
        names = [state.action_name(action) for action in legal]
        assert view.action_names(legal) == view.action_names(np.array(legal)) == names
        state.apply(legal[0])

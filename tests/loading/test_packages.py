"""Games and strategies from an installed package: a real distribution on the path, in processes of their own."""

import json
from pathlib import Path

import pandas as pd
import pytest

from helpers import flat, near_rate, process, write

pytestmark = pytest.mark.compiled

FILES = {
    "parlour-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: parlour\nVersion: 1.0\n",
    "parlour-1.0.dist-info/entry_points.txt": """
        [simcli.games]
        parity = parlour.parity:Parity
        parlour = parlour.games
        mislaid = parlour.mislaid:Game

        [simcli.strategies]
        parlour = parlour.bots
        cracked = parlour.cracked:Bot
        """,
    "parlour/__init__.py": "",
    "parlour/cracked.py": "raise RuntimeError('a cracked plug-in')",
    "parlour/bots.py": '''
        from simcli import Strategy

        class AlwaysPass(Strategy):
            """Passes whenever it may."""

            def choose(self, view, legal):
                return next((action for action in legal if view.action_name(action) == "pass"), legal[0])
        ''',
    "parlour/parity.py": """
        from simcli.games.wildcard import WildCard

        class Parity(WildCard):
            def strength(self, civ):
                return 77
        """,
    "parlour/games/__init__.py": "",
    "parlour/games/cards.csv": "Name,Points,Count\nPearl,5,1\nPebble,-1,3\n",
    "parlour/games/dive.py": '''
        from simcli import Game

        class Dive(Game):
            """The first seat may draw one card, and scores it."""

            min_seats = max_seats = 2
            sheet = "cards.csv"

            def setup(self, state):
                state.deck = state.shuffled(self.cards)

            def actions(self, state, seat):
                return ["draw", "pass"]

            def apply(self, state, seat, action):
                if action == "draw":
                    state.scores[seat] += state.deck.draw().points
                state.finish(draw=action == "pass")
        ''',
}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    for name, text in FILES.items():
        write(site / name, text)
    return lambda *words, status=0: process(*words, status=status, env={"PYTHONPATH": str(site)})


def test_list_shows_them_and_broken_ones_only_warn(installed):
    done = installed("list", "--json")
    data = json.loads(done.stdout)
    assert {"wildcard", "parity", "dive"} <= {game["game"] for game in data["games"]}
    assert {each["strategy"]: each["summary"] for each in data["strategies"]}[
        "always_pass"
    ] == "Passes whenever it may."
    assert "skipped the plug-in 'cracked' (parlour.cracked:Bot): a cracked plug-in" in flat(done.stderr)
    assert "skipped the plug-in 'mislaid'" in flat(done.stderr)


def test_a_plain_game_plays_with_its_sheet_and_a_strategy(installed):
    games = 1_200
    words = ["-p", "always_pass,random", "--set", "card.pebble.count=1", "-n", games, "--jobs", 2, "--no-plots"]
    done = installed("run", "dive", *words, "--out", "dives")
    first = pd.read_csv("dives/seats.csv").query("seat == 1")
    assert set(first.query("strategy == 'always_pass'")["score"]) == {0}
    scores = first.query("strategy == 'random'")["score"]
    assert set(scores) == {5, 0, -1}
    assert near_rate((scores == 5).mean(), 1 / 4, games // 2)  # it draws half the time, from two cards
    assert "skipped the plug-in 'cracked'" in done.stderr
    story = installed("replay", "dives", games)
    assert "Result: " in story.stdout
    assert "does not match" not in story.stderr


def test_a_house_rule_plays_in_workers_and_replays(installed):
    installed("run", "parity", "-p", "always_pass,rush", "-n", 8, "--jobs", 2, "--no-plots", "--out", "parity")
    assert json.loads(Path("parity/run.json").read_text(encoding="utf-8"))["game"] == "parity"
    assert set(pd.read_csv("parity/rounds.csv")["strength"]) == {77}
    story = installed("replay", "parity", 3)
    assert "always_pass" in story.stdout
    assert "does not match" not in story.stderr

"""Users' own strategies, from files, scripts and classes."""

import json
import random
import subprocess
import sys
import threading
from pathlib import Path

import pandas as pd
import pytest

import simcli
from helpers import cli, cli_json, flat, write
from simcli import Strategy

HOARDER = '''
    from simcli import Strategy

    class Hoarder(Strategy):
        """Never trades."""

        def __init__(self, patience: int = 3, motto="", likes=()):
            self.patience = patience

        def choose(self, view, legal):
            passes = [action for action in legal if view.action_name(action) == "pass"]
            return passes[0] if passes and view.round <= self.patience else self.rng.choice(legal)
'''


def bot(body, name="bots.py"):
    lines = ["import os, random, sys", "import numpy", "from simcli import Strategy", "", "class Bot(Strategy):"]
    return write(name, "\n".join([*lines, "    def choose(self, view, legal):", f"        {body}"]))


@pytest.mark.parametrize("path", ["bots.py", "strategies.py", "random.py", "mes bots (2), é/l'a.py"])
def test_a_file_plays_with_its_parameters_in_workers(path):
    spec = f"{write(path, HOARDER)}:Hoarder(patience=999, motto='a, (b', likes=[1, 2])"
    data = cli_json("run", "-n", 12, "-p", spec, "-p", "rush", "--jobs", 2, "--out", "run")
    label = "Hoarder(patience=999, motto='a, (b', likes=[1, 2])"
    assert [row["strategy"] for row in data["strategies"]] == [label, "rush"]
    hoarder = pd.read_csv("run/seats.csv").query("strategy != 'rush'")
    assert set(hoarder["strategy"]) == {label}
    assert hoarder.filter(regex="bought|exchanges").sum(axis=None) == 0


def test_a_file_with_one_strategy_needs_no_class_name():
    write("bots.py", HOARDER)
    names = [
        row["strategy"] for row in cli_json("run", "-n", 3, "-p", "bots.py,bots.py(patience=1),rush")["strategies"]
    ]
    assert names == ["Hoarder", "Hoarder(patience=1)", "rush"]


def test_two_classes_of_one_name_stay_apart():
    data = cli_json("run", "-n", 2, "-p", bot("return legal[0]", "a.py"), "-p", bot("return legal[-1]", "b.py"))
    assert [row["strategy"] for row in data["strategies"]] == ["Bot", "b.py:Bot"]


def test_a_file_may_import_its_neighbours():
    write("lib/my_helper.py", "FIRST = 0")
    assert (
        cli_json("run", "-n", 2, "-p", bot("import my_helper; return legal[my_helper.FIRST]", "lib/bots.py"))["games"]
        == 2
    )


@pytest.mark.parametrize(
    ("text", "spec", "message"),
    [
        (HOARDER, "bots.py:Horder", "Did you mean 'Hoarder'?"),
        (HOARDER, "bot.py", "Did you mean 'bots.py'?"),
        (HOARDER, "bots.py(patiense=1)", "Did you mean 'patience'?"),
        (HOARDER + "\n    class Other(Hoarder): pass", "bots.py", "holds Hoarder and Other"),
        ("x = 1", "bots.py", "holds no strategy"),
        ("class Bot: pass", "bots.py:Bot", "must be a subclass of simcli.Strategy"),
        ("x = 1\ndef (", "bots.py", "line 2"),
        ("x = 1\n1 / 0", "bots.py", "line 2: 1 / 0"),
        (HOARDER.replace("def choose", "def chose"), "bots.py", "needs a method choose"),
        (HOARDER.replace(": int = 3", ""), "bots.py", "needs a value for patience"),
        (HOARDER.replace("= patience", "= 1 // patience"), "bots.py(0)", "line 7"),
    ],
    ids=range(11),
)
def test_a_faulty_file_is_refused_before_play(text, spec, message):
    write("bots.py", text)
    assert message in cli("run", "-p", spec, status=2).stderr
    assert not Path("results").exists()


def test_the_games_before_a_failure_are_kept():
    body = "Bot.seen = getattr(Bot, 'seen', 0) + 1; return legal[0] if Bot.seen < 30 else None"
    error = cli("run", "-n", 400, "-p", bot(body), "-p", "rush", "--jobs", 1, "--out", "run", status=1).stderr
    assert "finished games are in run" in error
    assert not json.loads(Path("run/run.json").read_text(encoding="utf-8"))["complete"]
    assert "This run is incomplete" in flat(cli("report", "run", "--no-plots").stdout)


def test_global_generators_are_seeded_for_each_game():
    path = bot("return numpy.random.choice([random.choice(legal), random.choice(legal)])")
    before = random.getstate()
    alone, shared = (simcli.run(games=20, players=path, jobs=jobs) for jobs in (1, 2))
    assert alone.seats.equals(shared.seats)
    assert random.getstate() == before


def test_each_seat_of_each_game_gets_a_new_instance_and_its_own_stream():
    draws, sizes = [], []

    class Spy(Strategy):
        def __init__(self):
            draws.append(self.rng.random())

        def choose(self, view, legal):
            sizes.append(len(legal))
            answer = view.action_name(legal[-1])
            legal.clear()
            return answer

    simcli.run(games=5, players=Spy, seats=3, jobs=1)
    assert len(set(draws[-15:])) == 15
    assert min(sizes) == 2


def test_a_class_or_an_instance_from_a_plain_script_plays_in_workers():
    script = (
        HOARDER
        + """
    import simcli
    runs = [simcli.run(games=8, players=[Hoarder, Hoarder(0), "rush"], jobs=jobs).seats for jobs in (1, 2)]
    print(runs[0].equals(runs[1]), *runs[1]["strategy"][:3], sep=";")
    """
    )
    done = subprocess.run([sys.executable, write("script.py", script)], capture_output=True, text=True, timeout=120)
    assert done.stdout == "True;Hoarder;Hoarder #2;rush\n", done.stderr


def test_a_class_that_cannot_be_pickled_plays_in_this_process():
    lock = threading.Lock()

    class Careful(Strategy):
        def choose(self, view, legal):
            with lock:
                return legal[-1]

    assert len(simcli.run(games=3, players=Careful, jobs=2).games) == 3


@pytest.mark.parametrize("game", [[], ["--game", "wildcard"]])
def test_a_new_strategy_runs_as_it_is(game):
    printed = cli("new", "strategy", "my-bot", *game).stdout
    data = cli_json(*printed.split("simcli ")[1].split(), "-n", 16)
    assert data["strategies"][0]["strategy"] == "MyBot"
    text = Path("my-bot.py").read_text(encoding="utf-8")
    assert "already exists" in cli("new", "strategy", "my-bot", status=2).stderr
    assert Path("my-bot.py").read_text(encoding="utf-8") == text

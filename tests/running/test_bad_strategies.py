"""A strategy that misbehaves stops the run with a message that leads to its fault, or does no harm."""

import copy
import json
import pickle
import random
import shlex
import sys
from pathlib import Path

import pytest

import simcli
from helpers import cli, csv_files, flat, process, write
from simcli.errors import PlayError

BAD = """
import ctypes, os, random, signal, sys
from simcli import Strategy

class Bad(Strategy):
    def __init__(self):
        self.doomed = random.random() < 0.02

    def choose(self, view, legal):
        if self.doomed:
            {}
        return legal[0]
"""
LINE = 10
FAULTS = {
    "raise KeyError('x')": "KeyError",
    "return 10**6": "1000000 is not a legal action",
    "return None": "None is not a legal action",
    "sys.exit(0)": "sys.exit(0)",
    "raise KeyboardInterrupt": "KeyboardInterrupt",
    "os._exit(0)": "ended, with status 0",
    "os.kill(os.getpid(), signal.SIGKILL)": "killed by SIGKILL",
    "ctypes.string_at(0)": "killed by SIGSEGV",
    "while True: pass": "more than 1 s",
    "10 ** 10 ** len(str(10 ** 9))": "more than 1 s",
}


@pytest.fixture(scope="module")
def first_doomed():
    """The first game whose seeded `random` starts below 0.02, and the seat that the first player has in it."""
    results = simcli.run(games=400, players="rush", against="turtle", seats=3, jobs=1)
    game = next(row.game for row in results.games.itertuples() if random.Random(row.seed).random() < 0.02)
    assert game > 2
    return game, results.seats.query("game == @game and strategy == 'rush'").seat.item()


@pytest.mark.compiled
@pytest.mark.parametrize("fault", FAULTS)
def test_the_message_leads_to_the_fault(fault, first_doomed):
    if sys.platform == "win32" and "SIG" in FAULTS[fault]:
        pytest.skip("Windows has no such signal")
    game, seat = first_doomed
    write("mes bêtises/bad.py", BAD.format(fault))
    words = ["-p", "mes bêtises/bad.py", "--against", "turtle", "--seats", 3, "--move-timeout", 1]
    said = cli("run", *words, "-n", 400, "--out", "out", "--jobs", 1, status=1).stderr
    again = cli(*shlex.split(said.splitlines()[-1])[1:], status=1)
    for message in (said, again.stderr):
        assert f"The strategy Bad failed in game {game}, in seat {seat} " in message
        assert FAULTS[fault] in message
        assert f"bad.py, line {LINE}: {fault}" in message
    assert f"game {game} of" in again.stdout and "Players: " in again.stdout
    assert list(simcli.load_results("out").games.game) == list(range(1, game))


@pytest.mark.compiled
def test_rules_that_hang_are_blamed_and_no_strategy():
    cli("new", "game", "loop")
    lines = Path("loop.py").read_text(encoding="utf-8").splitlines()
    at = next(number for number, line in enumerate(lines, 1) if "verb, good = action" in line)
    write(
        "loop.py", "\n".join([*lines[:at], "        while __import__('os').getenv('SIMCLI_WORKER'): pass", *lines[at:]])
    )
    said = cli("run", "loop.py", "-p", "random", "-n", 4, "--move-timeout", 1, status=1).stderr
    assert "The rules failed in game 1 " in said and f"line {at + 1}: while" in said


@pytest.mark.compiled
def test_the_limit_is_on_a_move_and_not_on_a_game():
    write("bad.py", BAD.replace("0.02", "2").format("__import__('time').sleep(0.1)"))
    results = simcli.run("blokus", 1, players="bad.py", against="random", move_timeout=1, jobs=1)
    assert results.games.decisions.item() > 40
    with pytest.raises(PlayError, match=r"ismcts.* seat 1 .* more than 0.2 s"):
        simcli.run("blokus", 1, players="ismcts(iterations=1000000)", move_timeout=0.2, jobs=1)


@pytest.mark.compiled
def test_a_search_for_rules_does_not_swallow_a_bad_strategy():
    write("bad.py", BAD.replace("if self.doomed", "if view.rules['army.catapult'] == 9").format("1 / 0"))
    words = ["--vary", "army.catapult=9", "--goal", "rounds=1:2", "-n", 8, "-p", "bad.py", "--jobs", 1]
    assert "The strategy Bad failed" in cli("tune", "wildcard", *words, status=1).stderr


@pytest.mark.compiled
def test_nothing_that_is_printed_spoils_json():
    noise = "print('a'); os.write(1, b'b'); sys.__stdout__.write('c'); os.system('echo d')"
    write("bad.py", BAD.format(noise) + noise)
    done = process("run", "-p", "bad.py", "-n", 4, "--json", "--no-plots")
    assert json.loads(done.stdout)["games"] == 4
    assert set("abcd") <= set(flat(done.stderr))


class First(simcli.Strategy):
    def choose(self, view, legal):
        return legal[0]


def spoil(value, depth=3):
    """Empties whatever can be emptied."""
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else []
    for each in list(inner) if depth else []:
        spoil(each, depth - 1)
    if isinstance(value, list | dict | set):
        value.clear()


class Vandal(simcli.Strategy):
    def choose(self, view, legal):
        first = legal[0]
        spoil(legal)
        for name in dir(view):
            try:
                value = None if name.startswith("_") else getattr(view, name)
                spoil(value() if callable(value) else value)
            except (TypeError, ValueError):
                continue
        return first


@pytest.mark.parametrize("game", ["wildcard", "citadels", "blokus", "dawn_under"])
def test_changing_what_it_is_given_changes_no_game(game):
    for player in (First, Vandal):
        simcli.run(game, 2, players=player, against="default", jobs=1, out=player.__name__, no_plots=True)
    assert csv_files("First")["games.csv"] == csv_files("Vandal")["games.csv"]


@pytest.mark.parametrize(
    ("game", "rules"), [("wildcard", {"game.information": "hidden"}), ("citadels", None), ("dawn_under", None)]
)
def test_a_view_that_is_kept_shows_what_a_new_one_does(game, rules):
    state = simcli.load_game(game, seats=4, rules=rules).new_state(3)
    kept = state.view(0)
    for _ in range(60):
        kept.sample(0)
        state.apply(state.legal_actions()[0])
        assert kept.snapshot() == state.view(0).snapshot() != state.snapshot()
        assert kept.sample(1).snapshot() == state.view(0).sample(1).snapshot()
    for duplicate in (copy.copy, copy.deepcopy, pickle.dumps):
        with pytest.raises(TypeError, match="snapshot"):
            duplicate(kept)


def test_ctrl_c_while_a_file_is_tried_shows_its_line():
    write("bad.py", BAD.format("pass").replace("self.doomed = random.random() < 0.02", "raise KeyboardInterrupt"))
    assert "bad.py, line 6: raise" in cli("run", "-p", "bad.py", status=130).stderr

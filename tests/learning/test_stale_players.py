"""A learned player is used again exactly as long as nothing that it depends on has changed."""

import os
import sys
from pathlib import Path

import pytest

import simcli
from helpers import cli, flat, write
from simcli.errors import InputError
from simcli.learning import budgets, cache
from simcli.supervision import code_digests

pytestmark = [pytest.mark.learns, pytest.mark.compiled]
# Random play seldom climbs all the steps, so only training meets the doors.
GAME = '''
import importlib
import runpy
import sys
from pathlib import Path

from simcli import Game

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE / "lib"))
{top}

class Doors(Game):
    """Climb, and open a door."""

    min_seats = max_seats = 1
    cooperative = True

    def actions(self, state, seat):
        return ["climb", "rest", "sing"] if state.scores[0] < 4 else ["left", "right"]

    def apply(self, state, seat, action):
        if action == "climb":
            state.scores[0] += 1
        else:
            state.finish(won=action in ("left", "right") and action == {door})
'''
WAYS = {
    "import": ("import helper", "helper.DOOR", "lib/helper.py"),
    "indirect import": ("from middle import DOOR", "DOOR", "lib/helper.py"),
    "late importlib": ("", "importlib.import_module('helper').DOOR", "lib/helper.py"),
    "runpy": ("", "runpy.run_path(str(HERE / 'lib/helper.py'))['DOOR']", "lib/helper.py"),
    "data at the start": ("DOOR = (HERE / 'door.txt').read_text()[8:-2]", "DOOR", "door.txt"),
    "late data": ("", "(HERE / 'door.txt').read_text()[8:-2]", "door.txt"),
}


@pytest.fixture(autouse=True)
def _alone(monkeypatch, tmp_path):
    monkeypatch.setenv("SIMCLI_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("SIMCLI_TRAINING_SCALE", "0.001")
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    for name in ("helper", "middle"):
        sys.modules.pop(name, None)


def game(way):
    top, door, file = WAYS[way]
    write("doors.py", GAME.format(top=top, door=door))
    write("lib/middle.py", "from helper import DOOR\n")
    return write(file, "DOOR = 'left'\n")


def run(games=4, **options):
    return simcli.run("doors.py", games, **{"jobs": 1, "no_plots": True, "trainings": 1} | options)


def trains(**options):
    before = {(path.name, path.stat().st_ino) for path in Path("cache").glob("*.npz")}
    run(**options)
    return before != {(path.name, path.stat().st_ino) for path in Path("cache").glob("*.npz")}


def wins(**options):
    return run(40, **options)["cooperative"]["win_rate"]


@pytest.mark.parametrize("way", WAYS)
def test_an_edit_to_any_file_that_training_used_is_noticed_by_the_cache_by_resume_and_by_a_saved_player(way):
    file = game(way)
    assert trains(out="run") and not trains()
    saved = str(next(Path("run").glob("player-*.npz")))
    assert "warnings" not in run(players=saved).data
    write(file, "DOOR = 'right'\n")
    with pytest.raises(InputError, match=f"{file} was edited"):
        run(8, out="run", resume=True)
    assert "another version of this game" in run(players=saved)["warnings"][0]
    assert trains()


def test_so_workers_train_a_player_that_opens_the_right_door(monkeypatch):
    monkeypatch.setenv("SIMCLI_TRAINING_SCALE", "0.01")
    file = game("late importlib")
    assert wins(jobs=2) > 0.9
    write(file, "DOOR = 'right'\n")
    assert wins(jobs=2) > 0.9


def test_a_file_in_the_current_folder_is_another_file_in_another_folder(monkeypatch):
    path = Path(write("doors.py", GAME.format(top="", door="Path('door.txt').read_text()"))).resolve()
    for door in ("left", "right"):
        monkeypatch.chdir(path.parent / Path(write(f"{door}/door.txt", door)).resolve().parent)
        simcli.run(path, 4, jobs=1, no_plots=True, out="run")
        monkeypatch.chdir(path.parent)
    assert {each.name for each in Path("left/run").glob("*.npz")} != {
        each.name for each in Path("right/run").glob("*.npz")
    }


def test_a_file_that_was_looked_for_in_vain_counts_once_it_is_there():
    top = "def door():\n  try: return (HERE / 'door.txt').read_text()\n  except OSError: return 'left'"
    write("doors.py", GAME.format(top=top, door="door()"))
    assert trains() and not trains()
    write("door.txt", "right")
    assert trains()


def test_comments_layout_and_a_rival_s_files_train_nothing_and_let_a_run_go_on():
    game("import")
    write("lib/middle.py", "")
    write("bot.py", "import middle, simcli\nclass Bot(simcli.Strategy):\n  def choose(*_): return 'rest'")
    run(players="bot.py")
    assert trains(out="run")
    saved = str(next(Path("run").glob("player-*.npz")))
    text = (
        Path("doors.py")
        .read_text(encoding="utf-8")
        .replace('"left"', "( 'left'  # sinister\n)")
        .replace("Climb,", "Go up,")
    )
    write("doors.py", "# A game.\n\n" + text)
    write("lib/helper.py", '"""The door."""\nDOOR = "left"  # for now\n')
    write("lib/middle.py", "EDITED = True")
    assert not trains()
    write("lib/middle.py", "")
    assert not trains(games=8, out="run", resume=True)
    assert "warnings" not in run(players=saved).data


def test_a_sheet_counts_by_its_cards():
    write(
        "doors.py", GAME.format(top="", door="self.cards[0].door").replace("    min_", '    sheet = "c.csv"\n    min_')
    )
    write("c.csv", "Name,Door\nKey,left\n")
    assert trains()
    write("c.csv", "Name;Door\r\n\r\nKey;left\r\n")
    assert not trains()
    write("c.csv", "Name,Door\nKey,right\n")
    assert trains()


def test_another_learner_trains_again_and_does_not_go_on_with_a_run(monkeypatch):
    game("import")
    assert trains(out="run")
    monkeypatch.setattr(budgets, "_code_digest", lambda: "other code")
    with pytest.raises(InputError, match="trained by another version"):
        run(8, out="run", resume=True)
    assert trains()


def test_a_checkpoint_is_dropped_if_it_is_damaged_or_a_file_was_edited():
    def trained():
        return Path(
            simcli.train("doors.py", out="t", overwrite=True, jobs=1, no_plots=True, trainings=1)["player"]
        ).read_bytes()

    file, first = game("late data"), trained()
    for path in (checkpoints := list(Path("cache").glob("*.checkpoint"))):
        content = bytearray(path.read_bytes())
        content[content.rfind(b"PK\x01\x02") + 10] = 99  # a method of compression that does not exist
        path.write_bytes(content)
    assert checkpoints and trained() == first
    write(file, "DOOR = 'right'\n")
    assert trained() != first


def test_a_failed_write_leaves_nothing_in_the_cache(monkeypatch):
    def refuse(*paths):
        raise PermissionError

    monkeypatch.setattr(os, "replace", refuse)
    cache.write("0" * 64 + ".npz", b"weights")
    assert list(Path("cache").iterdir()) == []


def test_the_way_round_a_training_is_not_offered_to_one_who_took_it():
    write("doors.py", GAME.format(top="", door="'left'"))
    said = flat(cli("balance", "doors.py", "-p", "random", "--check", "no_skill", "-n", 40, "--no-plots").stderr)
    assert "Training players" in said and "-p random" not in said
    said = flat(cli("balance", "doors.py", "-p", "random", "--check", "weak_players", "--no-plots").stdout)
    assert "Nothing could be checked" in said and "No fault" not in said


NOTEBOOK = '''
import dataclasses, enum, functools
import numpy as np
from random import choice
from simcli import Game, Rule
LIMIT, TABLE = 3, np.arange(5000)
Suit = enum.Enum("Suit", "RED BLACK")
@dataclasses.dataclass(frozen=True)
class Piece:
    size: int = 1
@functools.cache
def bonus(): return 7
def scaled(factor): return lambda self, x: factor * x
class Own(Game):
    rules, door, scale = [Rule("a", 1, "a rule")], "left", scaled(2)
    @property
    def top(self): return 9
    @staticmethod
    def step(*, by=11): return by
    def actions(self, state, seat):
        """Lists them."""
        return "abcdef"[1:3], seat in {"x", "y"}, b"raw", LIMIT, TABLE, bonus(), Piece(), Suit.RED, choice, Own
'''


def digest_of(text):
    exec(text, space := {"__name__": "__main__"})
    space["choice"]([1, 2])
    return code_digests.of_object(space["Own"])


@pytest.mark.parametrize(
    "edit",
    [
        *("[1:3] [1:4]", '"y" "z"', "raw war", "3, 4,", "5000 5001", "BLACK BLUE", "=_1\n@ =_2\n@", "_7 _8"),
        *("scaled(2) scaled(3)", '"left" "right"', '"a",_1 "a",_2', "_9 _8", "by=11 by=12"),
    ],
)
def test_a_class_from_a_notebook_changes_with_all_that_it_refers_to(edit):
    old, new = (each.replace("_", " ") for each in edit.split(" "))
    assert old in NOTEBOOK and digest_of(NOTEBOOK.replace(old, new)) != digest_of(NOTEBOOK)


def test_but_not_with_its_comments():
    assert digest_of("# Notes\n\n" + NOTEBOOK.replace("Lists them.", "What to do.")) == digest_of(NOTEBOOK)


@pytest.mark.parametrize(
    ("one", "other"),
    [("x = 1", "x = 1.0"), ("x = 0", "x = None"), ("if a:\n b\nc", "if a:\n b\n c"), ("'a'\n__doc__", "'b'\n__doc__")],
)
def test_code_that_looks_alike_but_does_something_else_has_another_digest(one, other):
    assert code_digests.of_text(one) != code_digests.of_text(other)

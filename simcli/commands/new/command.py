"""`new`: writes a working file to start from."""

from __future__ import annotations

import json
import keyword
import os
import re
import string
import textwrap
from importlib import resources
from pathlib import Path

from simcli.adapters.python_game.game import PlainGame
from simcli.engine.game import EngineGame
from simcli.errors import InputError
from simcli.inputs import files, names
from simcli.loading.games import DEFAULT_GAME, load_game
from simcli.report.shell import command_line, quoted

# By kind of game: its file in `examples/`, and what it is.
EXAMPLES = {
    "card_game": ("harvest", "a small card game"),
    "cooperative": ("reef", "a cooperative game"),
    "deck_builder": ("fief", "a deck-builder"),
    "deduction": ("court", "a game of deduction"),
    "reactions": ("siege", "a deck-builder with attacks and reactions"),
    "map": ("frontier", "a game on a map"),
    "duel": ("clash", "a duel between built decks"),
}
_STRATEGY = '''"""Try it:

    $command
"""

from simcli import Strategy


class $name(Strategy):
    """$summary"""

$body'''

_ANY_GAME = '''\
    def __init__(self, curiosity: float = 0.1):  # a parameter: -p "$file(curiosity=0.5)"
        self.curiosity = curiosity

    def choose(self, view, legal):
        """Returns one of the legal actions.

        `legal` holds numbers, and view.action(number) is the action as the game wrote it. Return either.
        view.snapshot() is all that this seat knows.$table
        Draw chance from self.rng, so that a run repeats.
        """
        if self.rng.random() < self.curiosity:
            return self.rng.choice(legal)
        seed = self.rng.randrange(1_000_000)

        def merit_after(action):
            state = view.sample(seed)  # a whole game that fits what this seat knows, to try things on
            state.apply(action)
            return state.merit(view.seat), self.rng.random()  # the score, negated if the lowest wins

        return max(legal, key=merit_after)
'''
_ANY_GAME_SUMMARY = "Takes the action that improves its score most, and now and then a random one."


def new_strategy(name: str, game: str | None) -> str:
    """Writes `NAME.py`, and returns what to do next."""
    path = _path(name)
    loaded = load_game(game or DEFAULT_GAME)
    about = loaded.about
    summary, body = about.starter if game and about.starter else (_ANY_GAME_SUMMARY, _ANY_GAME)
    command = command_line(["run", game or DEFAULT_GAME, "-p", path.as_posix(), "--against", "default", "-n", 200])
    fields = {"name": class_name(path.stem), "file": path.name, "summary": summary, "command": command}
    fields["table"] = _table_hint(loaded)
    fields = {key: text.replace("\\", "/").replace('"""', "'") for key, text in fields.items()}
    write_new(path, string.Template(_STRATEGY.replace("$body", body)).substitute(fields))
    return f"Wrote {path}. Try it:\n  {command}"


def _table_hint(game: EngineGame) -> str:
    """In a game of the user's own, what its view offers."""
    if not isinstance(game, PlainGame):
        return ""
    things = ", ".join(f"view.{name}" for name in game.positions.things)
    hint = f"The table is {things}, with None for what is hidden from view.seat."
    return "\n" + textwrap.fill(hint, 110, initial_indent=" " * 8, subsequent_indent=" " * 8)


def new_game(name: str, like: str | None) -> str:
    """Writes `NAME.py`, and `NAME.csv` if the example has a sheet. Returns what to do next."""
    example, what = EXAMPLES[names.pick(like or "card_game", EXAMPLES, "kind of game")]
    path, package = _path(name), resources.files("simcli_examples")
    sheet, its_sheet = path.with_suffix(".csv"), package / f"{example}.csv"
    text = (package / f"{example}.py").read_text("utf-8")
    own_name = class_name(path.stem)
    own_name = f"My{own_name}" if f"class {own_name}(Strategy" in text or own_name == "Counter" else own_name
    text = text.replace(f"class {example.capitalize()}(", f"class {own_name}(")
    text = text.replace(f'"{example}.csv"', json.dumps(sheet.name, ensure_ascii=False))
    for old, new in ((f" {example}.py", path), (f" {example}.csv", sheet)):
        text = text.replace(old, " " + quoted(new.name).replace("\\", "/").replace('"""', "'"))
    if its_sheet.is_file() and os.path.lexists(sheet):
        raise InputError(f"{sheet} already exists. Choose another name, or move it.")
    write_new(path, text)
    if its_sheet.is_file():
        write_new(sheet, its_sheet.read_text("utf-8"))
    steps = [command_line([command, path.as_posix()]) for command in ("check", "run", "rules")]
    steps.append(command_line(["balance", path.as_posix(), "--effort", "quick"]))
    written = f"{path} and {sheet}" if its_sheet.is_file() else path
    return "\n  ".join([f"Wrote {written}, {what} to turn into yours. Try it:", *steps])


def _path(name: str) -> Path:
    return files.located(name if name.lower().endswith(".py") else f"{name}.py")


def class_name(stem: str) -> str:
    name = "".join(word[0].upper() + word[1:] for word in re.findall(r"[^\W_]+", stem))
    if not name or not f"My{name}".isidentifier():
        raise InputError(f"Cannot make a class name from '{stem}'. Use letters and digits.")
    return (
        name
        if name.isidentifier()
        and not keyword.iskeyword(name)
        and name not in ("Strategy", "Game", "Rule", "State", "Board", "DeckLists")
        else f"My{name}"
    )


def write_new(path: Path, text: str) -> None:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise InputError(f"{path} already exists. Choose another name, or move it.") from None
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None

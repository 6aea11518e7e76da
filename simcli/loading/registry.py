"""The games and strategies that installed packages register, simcli's own among them.

An entry point in `simcli.games` or `simcli.strategies` names a class, or a module or package to search.
"""

from __future__ import annotations

import functools
import importlib
import os
import pkgutil
import re
import sys
from collections.abc import Iterator
from importlib.metadata import entry_points
from types import ModuleType
from typing import Any

from simcli.authoring.game import Game
from simcli.authoring.strategy import Strategy
from simcli.engine.game import EngineGame
from simcli.inputs import names
from simcli.supervision import tracebacks

WORKER = "SIMCLI_WORKER"  # an environment variable that is set in worker processes
Bases = type[Any] | tuple[type[Any], ...]
GAME_BASES = (EngineGame, Game)  # the base classes of compiled games and of games in plain Python


@functools.cache
def games() -> dict[str, type[Any]]:
    """The games by name. One whose name is taken, such as a subclass with a house rule, is named after its class."""
    found: dict[str, type[Any]] = {}
    for name, game in _registered("simcli.games", GAME_BASES):
        name = name or (game.about.name if issubclass(game, EngineGame) else _plain_name(game))
        found.setdefault(_snake_case(game.__name__) if found.get(name, game) is not game else name, game)
    return found


def _plain_name(game: type[Game]) -> str:
    from simcli.adapters.python_game.class_loader import name_of

    return name_of(game)


@functools.cache
def _strategies() -> list[tuple[str, type[Strategy]]]:
    return [(name or _snake_case(cls.__name__), cls) for name, cls in _registered("simcli.strategies", Strategy)]


def strategies(game: str | None) -> dict[str, type[Strategy]]:
    """The strategies that can play a game, its own first; with None, those that can play any."""
    found: dict[str, type[Strategy]] = {}
    for name, cls in sorted(_strategies(), key=lambda entry: entry[1].game is None):
        if plays(cls, game):
            found.setdefault(name, cls)
    return found


def plays(strategy: type[Strategy], game: str | None) -> bool:
    own = strategy.game
    return not isinstance(own, str) or (game is not None and names.fold(own) == names.fold(game))


def games_played_by(strategy: str) -> list[str]:
    return [cls.game for name, cls in _strategies() if cls.game and names.fold(name) == names.fold(strategy)]


def classes_in(module: ModuleType, base: Bases) -> list[type[Any]]:
    """The public subclasses of `base` that a module, or the package that it heads, defines."""
    public = [value for name, value in vars(module).items() if isinstance(value, type) and not name.startswith("_")]
    own = [cls for cls in public if issubclass(cls, base) and (cls.__module__ + ".").startswith(module.__name__ + ".")]
    return list(dict.fromkeys(own))


def _registered(group: str, base: Bases) -> Iterator[tuple[str, type[Any]]]:
    """Each class, with the entry point's name if that points at the class itself. Built-in classes come first."""
    for entry in sorted(entry_points(group=group), key=lambda entry: (entry.name != "simcli", entry.name)):
        try:
            tracebacks.mark_as_users(entry.module)
            loaded = entry.load()
            if isinstance(loaded, ModuleType):
                yield from (("", cls) for module in _modules(loaded) for cls in classes_in(module, base))
            elif issubclass(loaded, base):
                yield entry.name, loaded
            else:
                raise TypeError(f"it is not a {'Game' if base is GAME_BASES else 'Strategy'}")
        except Exception as error:
            if entry.name == "simcli":
                raise
            if WORKER not in os.environ:  # in a worker, the parent process has already warned
                print(f"Warning: skipped the plug-in '{entry.name}' ({entry.value}): {error}", file=sys.stderr)


def _modules(module: ModuleType) -> list[ModuleType]:
    inner = pkgutil.iter_modules(getattr(module, "__path__", []), module.__name__ + ".")
    return [module, *(importlib.import_module(found.name) for found in inner if "._" not in found.name)]


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()

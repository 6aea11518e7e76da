"""Balance tabletop games by playing thousands of seeded games between pluggable strategies."""

import importlib

from simcli.version import __version__ as __version__

TYPE_CHECKING = False  # importing `typing` here would slow `simcli --help`
if TYPE_CHECKING:  # for editors
    from simcli.authoring.board import Board as Board
    from simcli.authoring.deck_lists import DeckLists as DeckLists
    from simcli.authoring.game import Game as Game
    from simcli.authoring.state import State as State
    from simcli.authoring.strategy import Strategy as Strategy
    from simcli.commands.balance.command import balance as balance
    from simcli.commands.cards.command import cards as cards
    from simcli.commands.check.command import check as check
    from simcli.commands.compare.command import compare as compare
    from simcli.commands.decks.command import decks as decks
    from simcli.commands.evolve.command import evolve as evolve
    from simcli.commands.play.command import play as play
    from simcli.commands.report.command import load_results as load_results
    from simcli.commands.results import Results as Results
    from simcli.commands.run.command import run as run
    from simcli.commands.sweep.command import sweep as sweep
    from simcli.commands.tournament.command import tournament as tournament
    from simcli.commands.train.command import train as train
    from simcli.commands.tune.command import tune as tune
    from simcli.commands.value.command import value as value
    from simcli.engine.rule import Rule as Rule
    from simcli.errors import InputError as InputError
    from simcli.errors import PlayError as PlayError
    from simcli.loading.environment import env as env
    from simcli.loading.games import load_game as load_game

_MODULES = {
    "Board": "authoring.board",
    "DeckLists": "authoring.deck_lists",
    "Game": "authoring.game",
    "InputError": "errors",
    "PlayError": "errors",
    "Results": "commands.results",
    "Rule": "engine.rule",
    "State": "authoring.state",
    "Strategy": "authoring.strategy",
    "env": "loading.environment",
    "load_game": "loading.games",
    "load_results": "commands.report.command",
}


def __getattr__(name: str) -> object:
    """Imports each name when it is first used, so that the command line and its workers start quickly."""
    if name in _MODULES:
        return getattr(importlib.import_module(f"simcli.{_MODULES[name]}"), name)
    commands = importlib.import_module("simcli.commands")
    if name == "__all__":
        return [*_MODULES, *commands.playing_commands()]
    if name in commands.playing_commands():
        return getattr(commands.command_module(name), name)
    raise AttributeError(f"module 'simcli' has no attribute '{name}'")


def __dir__() -> list[str]:
    return [*globals(), *importlib.import_module("simcli").__all__]

"""Balance tabletop games by playing thousands of seeded games between pluggable strategies."""

import importlib

from simcli.version import __version__ as __version__

TYPE_CHECKING = False  # importing `typing` here would slow `simcli --help`
if TYPE_CHECKING:
    from simcli.api.game import Game
    from simcli.api.state import State
    from simcli.api.strategy import Strategy
    from simcli.commands.balance import balance
    from simcli.commands.check import check
    from simcli.commands.compare import compare
    from simcli.commands.evolve import evolve
    from simcli.commands.report import load_results
    from simcli.commands.results import Results
    from simcli.commands.run import run
    from simcli.commands.sweep import sweep
    from simcli.commands.tournament import tournament
    from simcli.commands.tune import tune
    from simcli.commands.value import value
    from simcli.core.rule import Rule
    from simcli.errors import InputError, PlayError
    from simcli.plugins.games import load_game

__all__ = [
    "Game",
    "InputError",
    "PlayError",
    "Results",
    "Rule",
    "State",
    "Strategy",
    "balance",
    "check",
    "compare",
    "evolve",
    "load_game",
    "load_results",
    "run",
    "sweep",
    "tournament",
    "tune",
    "value",
]

# Each name is imported when it is first used, so that the command line and its workers start quickly.
_HOMES = {
    "Game": "api.game",
    "InputError": "errors",
    "PlayError": "errors",
    "Results": "commands.results",
    "Rule": "core.rule",
    "State": "api.state",
    "Strategy": "api.strategy",
    "balance": "commands.balance",
    "check": "commands.check",
    "compare": "commands.compare",
    "evolve": "commands.evolve",
    "load_game": "plugins.games",
    "load_results": "commands.report",
    "run": "commands.run",
    "sweep": "commands.sweep",
    "tournament": "commands.tournament",
    "tune": "commands.tune",
    "value": "commands.value",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'simcli' has no attribute '{name}'")
    return getattr(importlib.import_module(f"simcli.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]

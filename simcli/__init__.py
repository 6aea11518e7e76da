"""Balance tabletop games by playing thousands of seeded games between pluggable strategies."""

import importlib

from simcli.version import __version__ as __version__

TYPE_CHECKING = False  # importing `typing` here would slow `simcli --help`
if TYPE_CHECKING:
    from simcli.authoring.game import Game
    from simcli.authoring.state import State
    from simcli.authoring.strategy import Strategy
    from simcli.commands.balance.command import balance
    from simcli.commands.check.command import check
    from simcli.commands.compare.command import compare
    from simcli.commands.evolve.command import evolve
    from simcli.commands.report.command import load_results
    from simcli.commands.results import Results
    from simcli.commands.run.command import run
    from simcli.commands.sweep.command import sweep
    from simcli.commands.tournament.command import tournament
    from simcli.commands.tune.command import tune
    from simcli.commands.value.command import value
    from simcli.engine.rule import Rule
    from simcli.errors import InputError, PlayError
    from simcli.loading.games import load_game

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
    "Game": "authoring.game",
    "InputError": "errors",
    "PlayError": "errors",
    "Results": "commands.results",
    "Rule": "engine.rule",
    "State": "authoring.state",
    "Strategy": "authoring.strategy",
    "balance": "commands.balance.command",
    "check": "commands.check.command",
    "compare": "commands.compare.command",
    "evolve": "commands.evolve.command",
    "load_game": "loading.games",
    "load_results": "commands.report.command",
    "run": "commands.run.command",
    "sweep": "commands.sweep.command",
    "tournament": "commands.tournament.command",
    "tune": "commands.tune.command",
    "value": "commands.value.command",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'simcli' has no attribute '{name}'")
    return getattr(importlib.import_module(f"simcli.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]

"""OpenSpiel itself, imported only when one of its games is named."""

from __future__ import annotations

import contextlib
import functools
import importlib
import os
import re
import sys
from collections.abc import Iterator, Mapping
from typing import Any

from simcli.errors import InputError
from simcli.inputs import names

SEEDS = 1 << 30  # OpenSpiel keeps a seed in an int, and may count on from it


@functools.cache
def pyspiel() -> Any:
    try:
        return importlib.import_module("pyspiel")
    except ImportError as error:
        raise InputError(
            f"OpenSpiel's games need the extra 'openspiel' ({error}). "
            "In the folder that you installed simcli from, run: pip install '.[openspiel]'"
        ) from None


@functools.cache
def game_type(name: str) -> Any:
    """What OpenSpiel declares about the game that a typed name stands for."""
    _register(name)
    known = {kind.short_name: kind for kind in pyspiel().registered_games()}
    hint = "Give its parameters with --set KEY=VALUE." if "(" in name else ""
    return known[names.pick(name, sorted(known), "OpenSpiel game", hint)]


def _register(text: str) -> None:
    """The games written in Python register when they are imported. One may be named inside another's parameter."""
    pyspiel()
    if "python_" in names.fold(text):
        with silenced():
            importlib.import_module("open_spiel.python.games")


def load(name: str, parameters: Mapping[str, Any]) -> Any:
    """A parameter that is itself a game is given as OpenSpiel writes it: `goofspiel(num_cards=4)`."""
    _register(str(parameters))
    declared, parse = game_type(name).parameter_specification, pyspiel().game_parameters_from_string
    given = {key: parse(value) if isinstance(declared[key], dict) else value for key, value in parameters.items()}
    return pyspiel().load_game(name, given)


def seed_key(name: str) -> str:
    """The parameter that seeds a game which rolls its own dice, if it is one and has one."""
    kind = game_type(name)
    return "rng_seed" if rolls_its_own(kind) and "rng_seed" in kind.parameter_specification else ""


def rolls_its_own(kind: Any) -> bool:
    return bool(kind.chance_mode.name == "SAMPLED_STOCHASTIC")


def hides_nothing(kind: Any) -> bool:
    return bool(kind.information.name == "PERFECT_INFORMATION")


def not_turn_based(kind: Any) -> str:
    """Why a game is not played in turns, if it is not."""
    if kind.dynamics.name == "SIMULTANEOUS":
        return "its seats move at the same time"
    return "" if kind.dynamics.name == "SEQUENTIAL" else "it is a mean-field game, of a crowd and not of seats"


def seen(state: Any, seat: int) -> dict[str, str]:
    """What OpenSpiel shows one seat."""
    kind, shown = state.get_game().get_type(), {}
    if kind.provides_information_state_string:
        shown["information_state"] = state.information_state_string(seat)
    if kind.provides_observation_string:
        shown["observation"] = state.observation_string(seat)
    return shown


def error_text(error: BaseException) -> str:
    """An error of OpenSpiel's on one line, without its place in the C++ source."""
    text = re.sub(r"\S+\.(?:cc|h):\d+:? *", "", str(error).partition("Available games are")[0])
    return "; ".join(" ".join(line.split()) for line in text.strip().splitlines())[:300].rstrip(". ") or repr(error)


@contextlib.contextmanager
def silenced() -> Iterator[None]:
    """Drops what C++ writes to standard error."""
    sys.stderr.flush()
    kept, null = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(null, 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(null)

"""From what a user calls a game to the game itself."""

from __future__ import annotations

import os
import re
from typing import Any

from simcli import names, values
from simcli.api.rules import RuleSet, RulesSource
from simcli.core.game import Game
from simcli.errors import InputError
from simcli.plugins import registry
from simcli.plugins.source import Source

GameSpec = str | os.PathLike[str] | type[Game]
DEFAULT_GAME = "wildcard"
USUAL_SEATS = 4


def game_source(spec: GameSpec) -> Source:
    """A registered name, `file.py[:Class]`, or a class."""
    if isinstance(spec, type):
        registered = [name for name, cls in registry.games().items() if cls is spec]
        return Source(registered[0]) if registered else Source.from_object(spec)
    if not isinstance(spec, str | os.PathLike):
        raise InputError(f"A game is named by a text, a path or a class, not {values.shown(spec)}.")
    if found := re.fullmatch(r"(.+\.py)(?::(.*))?", os.fspath(spec).strip(), re.IGNORECASE):
        return Source.from_file(found[1], found[2] or "", Game, "game")
    if is_openspiel(os.fspath(spec)):
        return Source(_openspiel(os.fspath(spec)).about.name)
    return Source(names.pick(os.fspath(spec), registry.games(), "game"))


def game_class(source: Source) -> type[Game]:
    if source.kind == "installed" and is_openspiel(source.name):
        return _openspiel(source.name)
    if source.kind == "installed":
        return registry.games()[names.pick(source.name, registry.games(), "game")]
    loaded: type[Game] = source.load()
    return loaded


def is_openspiel(name: str) -> bool:
    return names.fold(name.partition(":")[0]) in ("openspiel", "open_spiel") and ":" in name


def _openspiel(name: str) -> type[Game]:
    from simcli.plugins.openspiel import openspiel_class

    return openspiel_class(name.partition(":")[2].strip())


def checked_seats(rules: RuleSet, seats: Any, wished: int | None = None) -> int:
    """`seats` if the game allows it; without `seats`, `wished` if allowed, else the nearest to 4."""
    allowed = rules.about.seats(rules.values)
    if seats is None:
        return wished if wished is not None and wished in allowed else min(allowed, key=lambda n: abs(n - USUAL_SEATS))
    count = values.to_whole(seats, "The number of seats")
    if count not in allowed:
        sizes = f"{allowed[0]} to {allowed[-1]}" if len(allowed) > 1 else f"exactly {allowed[0]}"
        raise InputError(f"{rules.about.title} takes {sizes} seats under these rules, not {count}.")
    return count


def load_game(game: GameSpec = DEFAULT_GAME, seats: int | None = None, rules: RulesSource = None) -> Game:
    """A game, for a number of seats. `rules` is a preset, a path, or a mapping of dotted keys."""
    cls = game_class(game_source(game))
    rule_set = RuleSet.resolve(cls.about, rules)
    return cls(checked_seats(rule_set, seats), rule_set.values)

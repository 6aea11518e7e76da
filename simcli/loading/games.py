"""Finds the game that a user names, and builds it."""

from __future__ import annotations

import os
import re
import sys
from dataclasses import replace
from typing import Any

from simcli.authoring.game import Game
from simcli.authoring.strategy import Strategy
from simcli.engine.game import EngineGame
from simcli.engine.rule_set import RuleSet, RulesSource, Settings
from simcli.errors import InputError
from simcli.inputs import files, names, values
from simcli.loading import registry
from simcli.loading.source import Source
from simcli.supervision import code_digests

GameSpec = str | os.PathLike[str] | type[EngineGame] | type[Game]
DEFAULT_GAME = "wildcard"
USUAL_SEATS = 4
FILE = re.compile(r"(.+\.py)(?::(.*))?", re.IGNORECASE)  # and perhaps a class in it


def game_source(spec: GameSpec) -> Source:
    """The source of a game that is given as a registered name, as `file.py[:Class]`, or as a class."""
    if isinstance(spec, type) and issubclass(spec, registry.GAME_BASES):
        registered = [name for name, cls in registry.games().items() if cls is spec]
        return with_sheet(Source.from_installed(registered[0], spec) if registered else Source.from_object(spec))
    if not isinstance(spec, str | os.PathLike):
        raise InputError(f"A game is named by a text, a path or a subclass of simcli.Game, not {values.shown(spec)}.")
    name = os.fspath(spec)
    if found := FILE.fullmatch(name.strip()):
        return with_sheet(Source.from_file(found[1], found[2] or "", registry.GAME_BASES, "game"))
    if is_openspiel(name):
        return Source(_declared_class(Source(name)).about.name)
    name = names.pick(name, registry.games(), "game", files.own_file_hint(name, "FILE.py"))
    return with_sheet(Source.from_installed(name, registry.games()[name]))


def with_sheet(source: Source) -> Source:
    """Adds the bytes of the game's card sheet, so that the file is read once and workers need no access to it."""
    cls = _declared_class(source)
    if not issubclass(cls, Game):
        return source
    from simcli.adapters.python_game.class_loader import engine_class, sheet_content

    if (content := sheet_content(cls)) is None:
        return source
    sheet = vars(engine_class(cls, content))["sheet"]
    cards = [sorted(vars(card).items()) for card in sheet.cards({})]  # however the file is laid out
    return replace(source, sheet=content, digest=code_digests.of_parts(source.digest, cards, sheet.counts({})))


def game_class(source: Source) -> type[EngineGame]:
    """The class that the engine plays."""
    cls = _declared_class(source)
    if issubclass(cls, EngineGame):
        return cls
    from simcli.adapters.python_game.class_loader import engine_class

    return engine_class(cls, source.sheet)


def own_strategies(source: Source) -> dict[str, type[Strategy]]:
    """The strategies that are defined beside a user's game, by their class names."""
    module = None if source.kind == "installed" else sys.modules.get(_declared_class(source).__module__)
    return {cls.__name__: cls for cls in (registry.classes_in(module, Strategy) if module else [])}


def strategies_for(source: Source) -> dict[str, type[Strategy]]:
    """Those that are surely meant for this game. In a file of several games, they name it, or its `mix` them."""
    if not (own := own_strategies(source)):
        return own
    about, games = game_class(source).about, registry.classes_in(sys.modules[_declared_class(source).__module__], Game)
    if len({getattr(each, "name", "") or each.actions for each in games}) <= 1:
        return own
    mix = {spec.partition("(")[0] for spec in about.mix}
    return {name: each for name, each in own.items() if name in mix or names.find(str(each.game), [about.name])}


def most_tunable(source: Source) -> str | None:
    """The name of the game's own strategy that declares ranges for the most parameters."""
    installed = registry.strategies(game_class(source).about.name)
    known = {**{name: cls for name, cls in installed.items() if cls.game is not None}, **strategies_for(source)}
    parents_first = sorted((name for name in known if known[name].ranges), key=lambda name: len(known[name].__mro__))
    return max(parents_first, key=lambda name: len(known[name].ranges), default=None)


def _declared_class(source: Source) -> type[Any]:
    if source.kind == "installed" and is_openspiel(source.name):
        from simcli.adapters.openspiel.game import openspiel_class

        return openspiel_class(source.name.partition(":")[2].strip())
    if source.kind == "installed":
        return registry.games()[names.pick(source.name, registry.games(), "game")]
    loaded: type[Any] = source.load()
    return loaded


def is_openspiel(name: str) -> bool:
    return names.fold(name.partition(":")[0]) in ("openspiel", "open_spiel") and ":" in name


def checked_seats(rules: RuleSet, seats: Any, wished: int | None = None) -> int:
    """The number of seats: `seats` if given, else `wished` if the game allows it, else the allowed one nearest to 4."""
    allowed = rules.about.seats(rules.values)
    if seats is None:
        return wished if wished is not None and wished in allowed else min(allowed, key=lambda n: abs(n - USUAL_SEATS))
    count = values.to_whole(seats, "The number of seats")
    if count not in allowed:
        sizes = f"{allowed[0]} to {allowed[-1]}" if len(allowed) > 1 else f"exactly {allowed[0]}"
        raise InputError(f"{rules.about.title} takes {sizes} seats under these rules, not {count}.")
    return count


def load_game(
    game: GameSpec = DEFAULT_GAME, seats: int | None = None, rules: RulesSource = None, set: Settings = None
) -> EngineGame:
    """A game, for a number of seats. `rules` is a preset, a path, or a mapping of dotted keys."""
    cls = game_class(game_source(game))
    rule_set = RuleSet.resolve(cls.about, rules, set)
    return cls(checked_seats(rule_set, seats), rule_set.values)

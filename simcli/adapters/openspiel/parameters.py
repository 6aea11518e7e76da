"""A game's parameters as rule keys, and its table sizes."""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from simcli.adapters.openspiel import library
from simcli.adapters.openspiel.probe_client import ask
from simcli.engine.rule import Rule

AUTO = "auto"
LARGEST = 2**31 - 1
LIMIT = Rule("action_limit", 20_000, "After this many actions, simcli stops a game as unfinished", 1, 100_000)
SEAT_KEYS = ("players", "num_players", "numPlayers")


@dataclass(frozen=True)
class Parameter(Rule):
    """A rule whose range OpenSpiel does not declare."""

    @property
    def allowed(self) -> str:
        if isinstance(self.default, bool) or self.is_free_text:
            return super().allowed
        whole = f"{AUTO} or a whole number" if self.choices else "a whole number"
        return "a number" if isinstance(self.default, float) else whole


def seat_key(name: str) -> str:
    return next((key for key in SEAT_KEYS if key in library.game_type(name).parameter_specification), "")


def rules_of(name: str) -> tuple[Rule, ...]:
    kind = library.game_type(name)
    declared = {key: value for key, value in kind.parameter_specification.items() if key != library.seed_key(name)}
    has_whole = any(type(value) is int and key != seat_key(name) for key, value in declared.items())
    derived = (ask("derived", name).answer or []) if has_whole else []
    rules: list[Rule] = []
    for key, default in sorted(declared.items()):
        low = 0 if type(default) is int and default >= 0 else -LARGEST
        if key == seat_key(name):
            fewest, most = kind.min_num_players, kind.max_num_players
            rules.append(Rule(key, AUTO, "The number of seats; auto follows --seats", fewest, most, (AUTO,), True))
        elif key in derived:
            meaning = "OpenSpiel's parameter; auto lets it choose"
            rules.append(Parameter(key, AUTO, meaning, low, LARGEST, (AUTO,), True))
        elif isinstance(default, dict):
            rules.append(Parameter(key, "", "Another of OpenSpiel's games, as NAME or NAME(KEY=VALUE,KEY=VALUE)"))
        else:
            rules.append(Parameter(key, default, "OpenSpiel's parameter", low, LARGEST))
    return (*rules, LIMIT)


def given(name: str, rules: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters for OpenSpiel. An empty text and `auto` leave one to it."""
    declared, parameters = library.game_type(name).parameter_specification, {}
    for key, value in rules.items():
        if key in declared and value != (AUTO if type(declared[key]) is int else ""):
            parameters[key] = float(value) if isinstance(declared[key], float) else value
    return parameters


def table_sizes(name: str, rules: Mapping[str, Any]) -> range:
    """The first unbroken run of the sizes that play. If none does, building the game says why."""
    kind, key, parameters = library.game_type(name), seat_key(name), given(name, rules)
    if key in parameters:
        return range(parameters[key], parameters[key] + 1)
    declared = range(kind.min_num_players, kind.max_num_players + 1)
    if len(declared) == 1 and kind.default_loadable:
        return declared
    sizes = ask("sizes", name, parameters, key, list(declared)).answer
    if sizes is None and key:  # one of them crashed
        sizes = list(itertools.takewhile(lambda size: ask("sizes", name, parameters, key, [size]).answer, declared))
    if not sizes:
        return declared
    return range(sizes[0], next(size for size in itertools.count(sizes[0]) if size not in sizes))

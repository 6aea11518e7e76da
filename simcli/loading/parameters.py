"""A strategy's parameters: what they are, and checking the values that a user gave."""

from __future__ import annotations

import inspect
import math
from collections.abc import Mapping
from typing import Any

from simcli.authoring.strategy import Strategy
from simcli.errors import InputError
from simcli.inputs import names, player_specs, values
from simcli.inputs.config.located import on_line
from simcli.inputs.scalars import AmbiguousNumber

_Kind = inspect.Parameter
_SIMPLE_TYPES = {kind.__name__: kind for kind in (bool, int, float, str)}


def declared(strategy: type[Strategy]) -> dict[str, inspect.Parameter]:
    """The named arguments of a strategy's `__init__`."""
    return {p.name: p for p in _signature(strategy) if p.kind in (_Kind.POSITIONAL_OR_KEYWORD, _Kind.KEYWORD_ONLY)}


def bound(strategy: type[Strategy], arguments: str, label: str, lines: Mapping[str, int]) -> dict[str, Any]:
    """The checked keyword arguments for the text between a spec's brackets. `lines` are those of a strategy file."""
    known = declared(strategy)
    takes_any = any(parameter.kind is _Kind.VAR_KEYWORD for parameter in _signature(strategy))
    positional, named = player_specs.literals(arguments)
    if not known and not takes_any and (positional or named):
        raise InputError(f"{label} takes no parameters.")
    if len(positional) > len(known):
        raise InputError(f"{label} takes only {names.listing(known) or 'named parameters'}.")
    given: dict[str, Any] = {}
    for typed, value in [*zip(known, positional, strict=False), *named]:
        name = typed if typed in known else names.find(typed, known) or (typed if takes_any else None)
        whose = label + on_line(lines.get(typed, 0))
        if name is None:
            raise names.unknown(typed, known, f"parameter of {whose}:")
        what = f"The parameter {name} of {whose}"
        if name in given:
            raise InputError(f"{what} is given twice.")
        given[name] = _checked(strategy, known[name], value, what) if name in known else value
    for name, parameter in known.items():
        if parameter.default is _Kind.empty and name not in given:
            raise InputError(f"{label} needs a value for {name}, as in {label}({name}=...).")
    return {name: float(value) if isinstance(value, AmbiguousNumber) else value for name, value in given.items()}


def _signature(strategy: type[Strategy]) -> list[inspect.Parameter]:
    init = strategy.__init__
    return [] if init is object.__init__ else list(inspect.signature(init).parameters.values())[1:]


def _checked(strategy: type[Strategy], parameter: inspect.Parameter, value: Any, what: str) -> Any:
    """Checks a value against the parameter's range, and its type if the annotation or default shows a simple one."""
    annotation = getattr(parameter.annotation, "__name__", str(parameter.annotation))
    kind = _SIMPLE_TYPES.get(annotation.removesuffix(" | None"))
    if value is None and (parameter.default is None or annotation.endswith(" | None")):
        return None
    if parameter.annotation is _Kind.empty and isinstance(parameter.default, int | float):
        kind = bool if isinstance(parameter.default, bool) else float
    low, high = strategy.ranges.get(parameter.name, (-math.inf, math.inf))
    if kind is bool:
        return values.to_flag(value, what)
    if kind is int:
        return values.to_whole(value, what, low, high)
    if kind is float or parameter.name in strategy.ranges:
        number = values.to_number(value, what, low, high)
        return value if isinstance(value, float) else number
    if isinstance(parameter.default, list | tuple) and isinstance(value, str) and "str" not in annotation.split(" | "):
        raise InputError(f"{what} must be a list in [ ], not {values.shown(value)}.")
    if kind is str and not isinstance(value, str):
        raise InputError(f"{what} must be a text, not {values.shown(value)}.")
    return value

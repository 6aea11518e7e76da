"""Which of a strategy's parameters can be tuned, and between which values."""

from __future__ import annotations

import inspect
import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from simcli.authoring.strategy import Strategy
from simcli.errors import InputError
from simcli.inputs import names, values
from simcli.loading import parameters

REACH = 4  # a guessed range goes this many times below and above the default


@dataclass(frozen=True)
class TunableParameter:
    name: str
    kind: str  # "flag", "int" or "float"
    low: float
    high: float
    start: Any  # may be None, or lie outside the range
    meaning: str
    guessed: bool


def tunable(
    strategy: type[Strategy], label: str, fixed: Collection[str], start: Mapping[str, Any]
) -> list[TunableParameter]:
    """Its flags and its parameters with a range; without any range, all its numbers. `start` replaces defaults."""
    declared = parameters.declared(strategy)
    for name in strategy.ranges:
        if name not in declared:
            raise names.unknown(name, declared, f"parameter in the ranges of {label}:")
    possible = [_tunable(strategy, each, start.get(name, each.default), label) for name, each in declared.items()]
    found = [each for each in possible if each is not None and each.name not in fixed]
    if found:
        return found
    if any(possible):
        raise InputError(f"{label} has nothing left to tune: a parameter that is given stays fixed. Leave one out.")
    shown = next((name for name, each in declared.items() if not isinstance(each.default, str)), None)
    init = "" if shown else "    def __init__(self, patience=5): self.patience = patience\n"
    raise InputError(
        f"{label} has no parameters to tune. Its class needs a number or a flag among the arguments of __init__, "
        f'and a range for each number, as in:\n{init}    ranges = {{"{shown or "patience"}": (0, 10)}}'
    )


def _tunable(strategy: type[Strategy], parameter: inspect.Parameter, start: Any, label: str) -> TunableParameter | None:
    name, meaning = parameter.name, str(strategy.meanings.get(parameter.name, ""))
    annotated = set(re.findall(r"\w+", str(parameter.annotation))) - {"class", "typing", "Optional", "None"}
    start = start if isinstance(start, int | float) and math.isfinite(start) else None
    if annotated == {"bool"} or isinstance(start, bool):
        return TunableParameter(name, "flag", 0, 1, start, meaning, False)
    whole = "float" not in annotated and ("int" in annotated or not isinstance(start, float))
    if name not in strategy.ranges:
        if strategy.ranges or start is None:
            return None
        return TunableParameter(name, "int" if whole else "float", *_around(start, whole), start, meaning, True)
    low, high = _declared(strategy.ranges[name], f"The range of {name} in {label}")
    if whole and "int" not in annotated:  # then the range decides
        whole = all(isinstance(end, int) or math.isinf(end) for end in (low, high)) and high - low > 1
    guessed = math.isinf(low) or math.isinf(high)
    if guessed:
        near = _around(min(max(start or 0, low), high), whole)
        low, high = max(low, near[0]) if math.isinf(low) else low, min(high, near[1]) if math.isinf(high) else high
    if whole:
        low, high = math.ceil(low), math.floor(high)
    return (
        TunableParameter(name, "int" if whole else "float", low, high, start, meaning, guessed) if low < high else None
    )


def _declared(ends: Any, what: str) -> tuple[float, float]:
    numeric = isinstance(ends, tuple | list) and len(ends) == 2 and all(isinstance(end, int | float) for end in ends)
    if not (numeric and ends[0] <= ends[1]):
        raise InputError(f"{what} must be (lowest, highest), not {values.shown(ends)}.")
    return ends[0], ends[1]


def _around(value: float, whole: bool) -> tuple[float, float]:
    """A range that keeps the sign, keeps a count above 0, and keeps what may be a chance within 0 to 1."""
    if value < 0:
        low, high = _around(-value, whole)
        return -high, -low
    if whole:
        return (max(1, int(value) // REACH), int(value) * REACH) if value else (0, 10)
    return (value / REACH, value * REACH) if value >= 1 else (0.0, min(1.0, value * REACH or 1.0))

"""Which rules may mend a fault, and values for them that people can use at a table."""

from __future__ import annotations

import re
from typing import Any

from simcli.engine.rule import Rule
from simcli.inputs import names
from simcli.plans.plan import Plan

MOST_SUGGESTED = 4
_STEPS: tuple[float, ...] = (0.01, 0.02, 0.05, 0.1, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000, 10_000, 100_000)


def around(rule: Rule, value: Any) -> list[Any]:
    """From nothing to about twice the value, in round steps; or every choice."""
    if isinstance(value, bool):
        return [False, True]
    if not isinstance(value, int | float):
        return list(dict.fromkeys([value, *rule.choices]))
    reach, steps = max(abs(value), 3), _STEPS[_STEPS.index(1) :]
    if isinstance(rule.default, float):
        reach, steps = (
            (max(2 * abs(value), 0.2), _STEPS) if abs(value) < 1 else (reach, (0.5, *steps) if value < 3 else steps)
        )
    step = next((step for step in steps if reach / step <= 12), steps[-1])
    low = max(rule.low, 0 if value >= 0 else 2 * value)
    grid = (round(count * step, 2) for count in range(int((value - reach) // step), int((value + reach) // step) + 1))
    return sorted({value, *(each for each in grid if low <= each <= rule.high)})


def remedy(plan: Plan, guesses: list[list[str]]) -> dict[str, list[Any]]:
    """Values for the numeric rules that the first useful guess names; changed rules and prices first.

    For the option `buy archer`, the guesses are `buy_archer` and then `archer`, which names `price.archer.gold`.
    """
    rules = plan.rule_set()
    for guess in guesses:
        named = (rule for name in guess for rule in rules.about.rules if _sets(rule, rules.values[rule.key], name))
        numbers = list(dict.fromkeys(named))
        numbers.sort(key=lambda rule: (rule.key not in rules.changes, not re.search("price|cost", rule.key)))
        if numbers:
            return {rule.key: _near_default(rule, rules.values[rule.key]) for rule in numbers[:MOST_SUGGESTED]}
    return {}


def _sets(rule: Rule, value: Any, name: str) -> bool:
    """`price.archer.gold` is about the archer, and not about gold."""
    parts = names.fold(rule.key).split(".")
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return is_number and bool(value or not rule.rare) and name in (parts[:-1] if len(parts) > 2 else parts)


def _near_default(rule: Rule, value: Any) -> list[Any]:
    return sorted(map(rule.read, around(rule, value if isinstance(rule.default, str) else rule.read(rule.default))))

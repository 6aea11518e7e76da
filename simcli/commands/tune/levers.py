"""The keys that `tune` may move, and values for them that people can use at a table."""

from __future__ import annotations

import re
from typing import Any

from simcli.engine.rule import Rule
from simcli.engine.rule_set import RuleSet
from simcli.inputs import names
from simcli.plans.plan import Plan

MOST_SUGGESTED = 4
_STEPS: tuple[float, ...] = (0.01, 0.02, 0.05, 0.1, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000, 10_000, 100_000)
ONE_BY_ONE = ("dead_option", "dominant_option", "mispriced")  # the faults that are mended a subject at a time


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


def declared(rules: RuleSet) -> dict[str, list[Any]]:
    """The game's levers, or else its usual numbers and flags; and for any key that was changed, the way back."""
    about = rules.about
    found = {
        rules.rule(key).key: [rules.rule(key).read(each) for each in listed] for key, listed in about.levers.items()
    }
    usual = [rule for rule in about.rules if not rule.rare and isinstance(rule.default, int | float)]
    usual = [rule for rule in usual if not rule.key.startswith("card.")] or usual
    found = found or {rule.key: around(rule, rules.values[rule.key]) for rule in usual}
    original = RuleSet.resolve(about, rules.preset).values
    for key in rules.changes:
        found[key] = [*found.get(key, []), original[key]]
    return {key: list(dict.fromkeys([rules.values[key], *listed])) for key, listed in found.items()}


def remedy(plan: Plan, kind: str, subject: str) -> dict[str, list[Any]]:
    """Values for the numbers whose keys name a finding's subject, if there are any; changed ones and prices first."""
    rules, words = plan.rule_set(), names.fold(subject)
    guesses = [[words], [words.partition("_")[2]]] if kind in ONE_BY_ONE else []
    if kind == "role_advantage":
        guesses = [[words, *map(names.fold, plan.build_game().roles)]]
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

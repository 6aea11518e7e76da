"""The keys that `tune` may move, and their values."""

from __future__ import annotations

from typing import Any

from simcli.commands.balance.remedies import around
from simcli.engine.rule_set import RuleSet
from simcli.errors import InputError
from simcli.inputs import names
from simcli.plans import grid
from simcli.plans.plan import Plan


def chosen(rules: RuleSet, varied: dict[str, list[Any]]) -> dict[str, list[Any]]:
    """Those of --vary, or else the game's own. Each list starts with the value in force."""
    if grid.SEATS in varied:
        raise InputError("tune changes rules, not the size of the table. Choose that with --seats.")
    given = {key: list(dict.fromkeys([rules.values[key], *listed])) for key, listed in varied.items()}
    levers = {key: listed for key, listed in (given or declared(rules)).items() if len(listed) > 1}
    if not levers:
        raise InputError("There is nothing to change. Give a key other values, as in --vary KEY=1:8.")
    return levers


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


def price_keys(plan: Plan, card: str = "") -> set[str]:
    """The rules that set the prices of the game's cards, or of one."""
    cards = plan.about.cards(plan.rules) if plan.about.cards else []
    return {
        key for each in cards if not card or names.fold(card) == names.fold(each.name) for key in each.keys.values()
    }

"""The keys that `tune` may move, and their values."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

from simcli.adapters.python_game.sheet_use import columns_read
from simcli.commands.balance.remedies import around
from simcli.engine.about import RANDOM_DECKS, WHO_PLAYS
from simcli.engine.rule_set import RuleSet
from simcli.errors import InputError
from simcli.inputs import names
from simcli.plans import grid
from simcli.plans.plan import Plan
from simcli.running.interventions.card_actions import listed_cards

MOST_VALUES = 8  # of one cell of a card


def chosen(plan: Plan, varied: dict[str, list[Any]]) -> dict[str, list[Any]]:
    """Those of --vary, or else the game's own. Each list starts with the value in force."""
    rules = plan.rule_set()
    if grid.SEATS in varied:
        raise InputError("tune changes rules, not the size of the table. Choose that with --seats.")
    given = {key: list(dict.fromkeys([rules.values[key], *listed])) for key, listed in varied.items()}
    levers = {key: listed for key, listed in (given or declared(plan)).items() if len(listed) > 1}
    if not levers:
        raise InputError("There is nothing to change. Give a key other values, as in --vary KEY=1:8.")
    return levers


def declared(plan: Plan) -> dict[str, list[Any]]:
    """The game's levers, or else its usual numbers and flags; and for any key that was changed, the way back."""
    about, rules = plan.about, plan.rule_set()
    found = {
        rules.rule(key).key: [rules.rule(key).read(each) for each in listed] for key, listed in about.levers.items()
    }
    usual = [rule for rule in about.rules if not rule.rare and isinstance(rule.default, int | float)]
    if not (own := [rule for rule in usual if not rule.key.startswith("card.")]) and not found:
        read = columns_read(plan.build_game())
        own = [
            rule for rule in usual if not about.sheet or rule.key.rpartition(".")[2] in read.in_play | read.at_set_up
        ]
    found = found or {rule.key: around(rule, rules.values[rule.key]) for rule in own}
    original = RuleSet.resolve(about, rules.preset).values
    for key in (key for key in rules.changes if key not in WHO_PLAYS):
        found[key] = [*found.get(key, []), original[key]]
    return {key: list(dict.fromkeys([rules.values[key], *listed])) for key, listed in found.items()}


def of_cards(plan: Plan, role: str, cards: Iterable[str]) -> dict[str, list[Any]]:
    """What would weaken a role's cards: a cost up to the highest on the sheet, lower numbers, and fewer copies."""
    game, found = plan.build_game(), {}
    read, listed = columns_read(game), {card.name: card for card in listed_cards(game)}
    copies = read.at_set_up - read.in_play
    if RANDOM_DECKS in plan.rules:  # its decks have a fixed size
        copies = frozenset()
    for card in cards:
        for column in sorted(read.in_play | ({names.fold(role)} & copies or copies)):
            key = f"card.{card}.{column}"
            if type(now := plan.rules.get(key)) is not int:
                continue
            highest = max(each.price.get(column, 0) for each in listed.values())
            least = (now + 1) // 2 if role else 1  # a card that players pick for themselves may be off by far more
            span = range(now, int(highest) + 1) if column in listed[card].price else range(now, least - 1, -1)
            found[key] = [*dict.fromkeys([*span[:: math.ceil(len(span) / MOST_VALUES) or 1], *span[-1:]])]
    return {key: values for key, values in found.items() if len(values) > 1}


def price_keys(plan: Plan, card: str = "") -> set[str]:
    """The rules that set the prices of the game's cards, or of one."""
    cards = plan.about.cards(plan.rules) if plan.about.cards else []
    return {
        key for each in cards if not card or names.fold(card) == names.fold(each.name) for key in each.keys.values()
    }

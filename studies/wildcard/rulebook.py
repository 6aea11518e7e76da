"""The presets' rules, their prices, and what a preset changes, in plain words."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import Any

import simcli
from simcli.games.wildcard import market
from simcli.games.wildcard.about import ABOUT
from simcli.games.wildcard.cards import ARMY, CARDS, RESOURCES, WORKERS

Rules = Mapping[str, Any]
Price = Mapping[str, int]

PRESETS = ("original", "fair", "balanced")
MOST_STEPS = 5
_MEANINGS = {"game.at_limit": "who wins a game that reaches the last round"}  # the declared one leans on its neighbour
_CHOICES = {
    "after_trade": "right after their own trade",
    "instead_of_trade": "in place of a trade",
    "end_of_round": "once everyone has traded",
    "fixed": "always seat 1",
    "rotate": "the next seat each round",
}


@functools.cache
def rules_of(preset: str) -> Rules:
    return dict(simcli.load_game("wildcard", rules=preset).rules)


def price_of(rules: Rules, item: str) -> Price | None:
    price = market.list_prices(rules).get(item)
    return None if price is None else {card: count for card, count in price.items() if count}


def price_words(price: Price | None) -> str:
    if price is None:
        return "not for sale"
    plural = {card: "s" * (count > 1 and card not in RESOURCES) for card, count in price.items()}
    return ", ".join(f"{count} {card}{plural[card]}" for card, count in price.items()) or "free"


def repriced(rules: Rules, item: str, price: Price) -> dict[str, int]:
    """The keys that must change to give an item this price."""
    wanted = {f"price.{item}.{card}": price.get(card, 0) for card in CARDS if card != item}
    return {key: count for key, count in wanted.items() if rules[key] != count}


def falling_prices(item: str, price: Price) -> list[Price]:
    """A card less at each step, from gold down to food and then the rest; a long price falls by several.

    Land and attack cards stop at one card, since without a price they are not for sale.
    """
    order = [*RESOURCES[::-1], *(card for card in CARDS if card not in RESOURCES)]
    cards = [card for card in order for _ in range(price.get(card, 0))]
    most = len(cards) - (item not in WORKERS + ARMY)
    cuts = sorted({-(-most * step // MOST_STEPS) for step in range(1, MOST_STEPS + 1)})
    return [{card: cards[cut:].count(card) for card in CARDS if card in cards[cut:]} for cut in cuts]


def changes(*sets: Rules) -> list[tuple[str, ...]]:
    """Each rule that differs: its declared meaning, and its value in each set. A price, a deck or a hand is one."""

    def differs(key: str) -> bool:
        return any(rules[key] != sets[0][key] for rules in sets)

    rows = {}
    for rule in ABOUT.rules:
        if not differs(rule.key):
            continue
        section, name = rule.key.split(".")[:2]
        if section == "price" and name in market.ITEMS:
            rows[f"the price of one {name}"] = [price_words(price_of(rules, name)) for rules in sets]
        elif section in ("start", "deck") and name in CARDS:
            changed = [card for card in CARDS if f"{section}.{card}" in sets[0] and differs(f"{section}.{card}")]
            rows["cards in the deck" if section == "deck" else "cards that everyone starts with"] = [
                ", ".join(f"{card} {rules[f'{section}.{card}']}" for card in changed) for rules in sets
            ]
        else:
            rows[_MEANINGS.get(rule.key, rule.meaning)] = [_value_words(rules[rule.key]) for rules in sets]
    return [(meaning[0].upper() + meaning[1:], *values) for meaning, values in rows.items()]


def _value_words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:g}"
    if isinstance(value, str):
        return _CHOICES.get(value, value.replace("_", " "))
    return "; ".join(value) or "none"

"""Other values of what the posted rules leave open."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from simcli.games.wildcard.cards import LANDS
from wildcard.rulebook import Price, Rules, repriced

Variant = Callable[[Rules], dict[str, Any]]


def _deck(factor: float) -> Variant:
    return lambda rules: {
        key: max(1, round(count * factor)) for key, count in rules.items() if key.startswith("deck.") and count
    }


def _land(price: Price) -> Variant:
    return lambda rules: {key: count for land in LANDS for key, count in repriced(rules, land, price).items()}


def _key(key: str, value: Any) -> Variant:
    return lambda rules: {key: value}


# The values that we assumed are listed too, since a preset may have changed them.
VARIANTS: dict[str, Variant] = {
    "A third of the deck": _deck(1 / 3),
    "Twice the deck": _deck(2),
    "Four times the deck": _deck(4),
    "Miners fill quarries first": _key("production.miners", "quarry_first"),
    "Miners fill goldmines first": _key("production.miners", "goldmine_first"),
    "Players place their miners": _key("production.miners", "choose"),
    "Land is not for sale": _land({}),
    "Land costs 2 gold": _land({"gold": 2}),
    "Land costs 6 gold": _land({"gold": 6}),
    "One lot in a trade": _key("trade.max_lots", 1),
    "Up to 3 lots in a trade": _key("trade.max_lots", 3),
    "Attack cards are captured": _key("battle.capture_attack", True),
    "Attack cards are not captured": _key("battle.capture_attack", False),
    "A blacksmith saves nothing": _key("blacksmith.discount", 0),
    "A blacksmith saves 1 card": _key("blacksmith.discount", 1),
    "A blacksmith saves 2 cards": _key("blacksmith.discount", 2),
    "Open hands": _key("game.information", "open"),
    "Hidden hands": _key("game.information", "hidden"),
}


def changes(variant: Variant, rules: Rules) -> dict[str, Any]:
    return {key: value for key, value in variant(rules).items() if rules[key] != value}

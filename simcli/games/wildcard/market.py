"""The bank's exchange offers and prices, worked out from the rules. wildCard's rules call the bank Nature."""

from __future__ import annotations

import itertools
import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from simcli.engine.offers import Offer
from simcli.errors import InputError
from simcli.games.wildcard.cards import ARMY, CARDS, LANDS, RESOURCES, WORKERS
from simcli.inputs import names, values

ITEMS = (*WORKERS, *ARMY, *LANDS, "attack")
MAX_LOT = 1_000


def _per_gold(rules: Mapping[str, Any]) -> dict[str, Fraction]:
    """How many cards of each resource one gold buys, at the listed rates."""
    return {name: Fraction(rules.get(f"trade.{name}_per_gold", 1)).limit_denominator(MAX_LOT) for name in RESOURCES}


def gold_values(rules: Mapping[str, Any]) -> list[float]:
    """What one card of each resource is worth in gold, at the listed rates."""
    return [float(1 / rate) for rate in _per_gold(rules).values()]


def parse_offer(text: str) -> Offer:
    found = re.fullmatch(r"(?:exchange\s+)?(\d+)\s*(\w+)\s+for\s+(\d+)\s*(\w+)", text.strip(), re.IGNORECASE)
    if not found:
        raise InputError(f"trade.offers: cannot read {values.shown(text)}. Write an offer as '3 food for 1 metal'.")
    give_count, get_count = (values.to_whole(found[at], "A lot in trade.offers", 1, MAX_LOT) for at in (1, 3))
    give, get = (names.pick(found[at], RESOURCES, "resource in trade.offers:") for at in (2, 4))
    if give == get:
        raise InputError(f"trade.offers: '{text}' exchanges {give} for itself.")
    return Offer(give_count, give, get_count, get)


def offers(rules: Mapping[str, Any]) -> list[Offer]:
    """One offer for each direction between two resources, in the smallest whole lot."""
    listed: dict[tuple[str, str], Offer] = {}
    for offer in map(parse_offer, rules["trade.offers"]):
        if earlier := listed.get((offer.give, offer.get)):
            raise InputError(f"trade.offers has two offers of {offer.give} for {offer.get}: '{earlier}' and '{offer}'.")
        listed[offer.give, offer.get] = offer
    rates = _per_gold(rules)
    result = []
    for give, get in itertools.permutations(RESOURCES, 2):
        rate = rates[get] / rates[give]
        result.append(listed.get((give, get)) or Offer(rate.denominator, give, rate.numerator, get))
    return result


def list_prices(rules: Mapping[str, Any]) -> dict[str, dict[str, int]]:
    """What each item that is for sale costs. Land and attack cards are for sale only if they have a price."""
    prices = {item: {card: rules.get(f"price.{item}.{card}", 0) for card in CARDS} for item in ITEMS}
    return {item: cost for item, cost in prices.items() if item in WORKERS + ARMY or any(cost.values())}


def discounted(cost: Mapping[str, int], cards_off: int) -> dict[str, int]:
    """Takes `cards_off` resource cards off a price: food first, then wood, metal and gold. One always remains."""
    cards_off = max(0, min(cards_off, sum(cost[name] for name in RESOURCES) - 1))
    result = dict(cost)
    for name in RESOURCES:
        off = min(cards_off, result[name])
        result[name] -= off
        cards_off -= off
    return result

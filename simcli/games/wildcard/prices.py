# compiled by mypyc
"""The prices that the keys set, less what blacksmiths take off."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from simcli.games.wildcard import market
from simcli.games.wildcard.cards import ARCHER, BLACKSMITH, CARDS, CATAPULT, KINDS
from simcli.games.wildcard.civilization import Civilization, Price


@final
class PriceList:
    def __init__(self, costs: dict[str, dict[str, int]], included: i64, discount: i64) -> None:
        self._costs: Final = costs
        self._included: Final = included  # blacksmiths
        self._discount: Final = discount
        self._full: Final = [Price(costs.get(card, {})) for card in CARDS]
        self._prices: Final = [[price] for price in self._full]  # by item and further blacksmiths
        self._at_floor: Final = [False] * KINDS  # by item: whether its last price is as low as it gets

    def listed(self, civ: Civilization, item: i64) -> Price:
        if (item != ARCHER and item != CATAPULT) or civ.cards[BLACKSMITH] <= self._included:
            return self._full[item]
        return self._discounted(item, civ.cards[BLACKSMITH] - self._included)

    def _discounted(self, item: i64, further_blacksmiths: i64) -> Price:
        prices = self._prices[item]
        while len(prices) <= further_blacksmiths and not self._at_floor[item]:
            price = Price(market.discounted(self._costs[CARDS[item]], len(prices) * self._discount))
            self._at_floor[item] = price.as_dict() == prices[-1].as_dict()
            prices.append(price)
        return prices[min(further_blacksmiths, len(prices) - 1)]

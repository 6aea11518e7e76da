# compiled by mypyc
"""The trades open to a hand: exchanges, and purchases at prices that blacksmiths or a house rule may change."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Final, final

from librt.vecs import append, extend, vec
from mypy_extensions import i64

from simcli.engine.buffers import IntBuffer
from simcli.games.wildcard import market
from simcli.games.wildcard.cards import (
    ARCHER,
    BLACKSMITH,
    BUY,
    CARDS,
    CATAPULT,
    EXCHANGE,
    FOOD,
    GOLD,
    METAL,
    PASS,
    RESOURCE_KINDS,
    WOOD,
)
from simcli.games.wildcard.civilization import Civilization, Exchange, Price

WEAPONS: Final = (ARCHER, CATAPULT)


@final
class TradeTable:
    def __init__(
        self,
        rules: Mapping[str, Any],
        exchanges: vec[Exchange],
        custom_price: Callable[[Civilization, int], Price] | None,
    ) -> None:
        self._costs: Final = market.list_prices(rules)
        self.for_sale: Final = vec[i64]([CARDS.index(item) for item in self._costs])
        self._max_trades: Final = 1 + len(self.for_sale) + len(exchanges)
        # `lots[resource]` lists how many cards each exchange of that resource takes, in the order of their actions.
        lots = [
            vec[i64]([each.give_count for each in exchanges if each.give == card]) for card in range(RESOURCE_KINDS)
        ]
        self._lots: Final = vec[vec[i64]](lots)
        self._custom_price: Final = custom_price
        self._included: Final[i64] = rules["blacksmith.included"]
        self._discount: Final[i64] = rules["blacksmith.discount"]
        full = vec[Price]([Price(self._costs.get(card, {})) for card in CARDS])
        self._price_lists = vec[vec[Price]]([full])  # The index is the number of extra blacksmiths.
        self._at_lowest = False  # True once more blacksmiths would not lower any price.

    def prices(self, civ: Civilization) -> vec[Price]:
        """What a hand pays for each item. The list must not be changed."""
        prices = self.listed(civ)
        if self._custom_price is not None:
            prices = prices[:]
            for item in self.for_sale:
                prices[item] = self._custom_price(civ, item)
        return prices

    def listed(self, civ: Civilization) -> vec[Price]:
        """What a hand pays for each item under the rules' settings, ignoring any override of `price`."""
        extra_smiths = civ.cards[BLACKSMITH] - self._included
        if extra_smiths >= len(self._price_lists) and not self._at_lowest:
            self._add_price_lists(extra_smiths)
        return self._price_lists[max(i64(0), min(extra_smiths, len(self._price_lists) - 1))]

    def _add_price_lists(self, extra_smiths: i64) -> None:
        while extra_smiths >= len(self._price_lists) and not self._at_lowest:
            last = self._price_lists[-1]
            prices = last[:]
            for item in WEAPONS:
                prices[item] = Price(
                    market.discounted(self._costs[CARDS[item]], len(self._price_lists) * self._discount)
                )
            self._at_lowest = all(prices[item].as_dict() == last[item].as_dict() for item in WEAPONS)
            self._price_lists = append(self._price_lists, prices)

    def list_trades(self, civ: Civilization, legal: IntBuffer) -> None:
        """Lists the legal trades. To avoid branches, it writes every trade but advances only past affordable ones."""
        most = legal.count + self._max_trades
        if len(legal.items) < most:
            legal.items = extend(legal.items, vec[i64]([0] * most))
        prices, cards, actions = self.prices(civ), civ.cards, legal.items
        food, wood, metal, gold = cards[FOOD], cards[WOOD], cards[METAL], cards[GOLD]
        actions[legal.count] = PASS
        count = legal.count + 1
        for item in self.for_sale:
            price = prices[item]
            spare = (food - price.food) | (wood - price.wood) | (metal - price.metal) | (gold - price.gold)
            for part in price.parts:
                spare |= cards[part] - price.cost[part]
            actions[count] = BUY + item
            count += i64(spare >= 0)
        action = i64(EXCHANGE)
        for resource in range(i64(RESOURCE_KINDS)):
            held = cards[resource]
            for lot in self._lots[resource]:
                actions[count] = action
                count += i64(held >= lot)
                action += 1
        legal.count = count

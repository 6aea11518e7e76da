# compiled by mypyc
"""What Nature offers a hand: purchases at the prices that its blacksmiths or a house rule set, and exchanges."""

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
        self._trades: Final = 1 + len(self.for_sale) + len(exchanges)
        # What each exchange takes, by the resource given. That is also the order of their actions.
        lots = [
            vec[i64]([each.give_count for each in exchanges if each.give == card]) for card in range(RESOURCE_KINDS)
        ]
        self._lots: Final = vec[vec[i64]](lots)
        self._custom_price: Final = custom_price
        self._included: Final[i64] = rules["blacksmith.included"]
        self._discount: Final[i64] = rules["blacksmith.discount"]
        full = vec[Price]([Price(self._costs.get(card, {})) for card in CARDS])
        self._lists = vec[vec[Price]]([full])  # by further blacksmiths, as far as they were asked for
        self._at_floor = False  # whether the last of them is as low as prices get

    def prices(self, civ: Civilization) -> vec[Price]:
        """What a hand pays for each item. The list must not be changed."""
        prices = self.listed(civ)
        if self._custom_price is not None:
            prices = prices[:]
            for item in self.for_sale:
                prices[item] = self._custom_price(civ, item)
        return prices

    def listed(self, civ: Civilization) -> vec[Price]:
        """The same, by the keys alone."""
        further = civ.cards[BLACKSMITH] - self._included
        if further >= len(self._lists) and not self._at_floor:
            self._add_lists(further)
        return self._lists[max(i64(0), min(further, len(self._lists) - 1))]

    def _add_lists(self, further: i64) -> None:
        while further >= len(self._lists) and not self._at_floor:
            last = self._lists[-1]
            prices = last[:]
            for item in WEAPONS:
                prices[item] = Price(market.discounted(self._costs[CARDS[item]], len(self._lists) * self._discount))
            self._at_floor = all(prices[item].as_dict() == last[item].as_dict() for item in WEAPONS)
            self._lists = append(self._lists, prices)

    def list_trades(self, civ: Civilization, legal: IntBuffer) -> None:
        """Each trade is written down, and counted only if it can be paid for, as in `can_pay`. That spares a branch."""
        most = legal.count + self._trades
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

# compiled by mypyc
"""What Nature offers a hand: purchases at the prices that its blacksmiths or a house rule set, and exchanges."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Final, final

from librt.vecs import append, extend, vec
from mypy_extensions import i64

from simcli.core.buffers import Actions
from simcli.games.wildcard import market
from simcli.games.wildcard.cards import ARCHER, BLACKSMITH, BUY, CARDS, CATAPULT, PASS
from simcli.games.wildcard.civilization import Civilization, Exchange, Price


@final
class Nature:
    def __init__(
        self,
        rules: Mapping[str, Any],
        exchanges: vec[Exchange],
        house_price: Callable[[Civilization, int], Price] | None,
    ) -> None:
        self._costs: Final = market.list_prices(rules)
        self.for_sale: Final = vec[i64]([CARDS.index(item) for item in self._costs])
        self._exchanges: Final = exchanges
        self._house_price: Final = house_price
        self._included: Final[i64] = rules["blacksmith.included"]
        self._discount: Final[i64] = rules["blacksmith.discount"]
        full = vec[Price]([Price(self._costs.get(card, {})) for card in CARDS])
        self._lists = vec[vec[Price]]([full])  # by further blacksmiths, as far as they were asked for
        self._at_floor = False  # whether the last of them is as low as prices get

    def prices(self, civ: Civilization) -> vec[Price]:
        """What a hand pays for each item. The list must not be changed."""
        prices = self.listed(civ)
        if self._house_price is not None:
            prices = prices[:]
            for item in self.for_sale:
                prices[item] = self._house_price(civ, item)
        return prices

    def listed(self, civ: Civilization) -> vec[Price]:
        """The same, by the keys alone."""
        further = max(i64(0), civ.cards[BLACKSMITH] - self._included)
        while further >= len(self._lists) and not self._at_floor:
            self._add_list()
        return self._lists[min(further, len(self._lists) - 1)]

    def _add_list(self) -> None:
        last = self._lists[-1]
        prices = last[:]
        for weapon in (ARCHER, CATAPULT):
            prices[weapon] = Price(market.discounted(self._costs[CARDS[weapon]], len(self._lists) * self._discount))
        self._at_floor = all(prices[weapon].as_dict() == last[weapon].as_dict() for weapon in (ARCHER, CATAPULT))
        self._lists = append(self._lists, prices)

    def list_trades(self, civ: Civilization, legal: Actions) -> None:
        """Each trade is written down, and counted only if it can be paid for. That spares a branch."""
        most = legal.count + 1 + len(self.for_sale) + len(self._exchanges)
        if len(legal.items) < most:
            legal.items = extend(legal.items, vec[i64]([0] * most))
        prices, cards, actions = self.prices(civ), civ.cards, legal.items
        actions[legal.count] = PASS
        count = legal.count + 1
        for item in self.for_sale:
            actions[count] = BUY + item
            count += i64(civ.can_pay(prices[item]))
        for exchange in self._exchanges:
            actions[count] = exchange.action
            count += i64(cards[exchange.give] >= exchange.give_count)
        legal.count = count

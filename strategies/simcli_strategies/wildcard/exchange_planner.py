# compiled by mypyc
"""How soon a price can be met, by production and exchanges, and which exchange to make now."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.offers import profitable_loops
from simcli.games.wildcard import market
from simcli.games.wildcard.cards import FOOD, GOLD, KINDS, METAL, PASS, RESOURCE_KINDS, RESOURCES, WOOD
from simcli.games.wildcard.civilization import Civilization, Exchange, Price
from simcli.games.wildcard.game import WildCard
from simcli.games.wildcard.view import WildCardView
from simcli_strategies.wildcard.cache import PACKED_BITS, packed, shared_cache
from simcli_strategies.wildcard.style import NEVER

LONGEST_PLAN: Final = 40  # A plan has at most this many exchanges.
OPTION_BITS: Final = 16 + 2 + 8  # A cache key uses this many bits for banned routes, detours and trades left.


def simulate_purchase(me: Civilization, after: Civilization, item: i64, price: Price) -> None:
    """Sets `after` to the hand after a purchase, as if any missing resources had been found."""
    after.copy_from(me)
    after.buy(item, price)
    for card in range(i64(RESOURCE_KINDS)):
        after.cards[card] = max(i64(0), after.cards[card])


@final
class ExchangePlanner:
    def __init__(self, game: WildCard, plans_chains: bool) -> None:
        self._exchanges: Final = game.exchanges
        self._max_lots: Final = game.max_lots
        self._trades_a_turn: Final = game.trades_per_turn + game.free_exchanges
        self._detours: Final[i64] = 2 if plans_chains else 0  # A chain may pass through this many other resources.
        self.worth: Final = vec[float](market.gold_values(game.rules))  # This is each resource's worth in gold.
        # A route is `given * RESOURCE_KINDS + received`. This maps it to its one-lot exchange in `game.exchanges`.
        self._single_lots: Final = vec[i64]([-1] * (RESOURCE_KINDS * RESOURCE_KINDS))
        for index in range(0, len(game.exchanges), int(game.max_lots)):
            self._single_lots[game.exchanges[index].give * RESOURCE_KINDS + game.exchanges[index].get] = index
        # For each resource, this finds the most that one exchange brings, averaged over the resources given for it.
        most = [
            sum(offer.get_count for offer in game.offers if offer.get == name) * game.max_lots for name in RESOURCES
        ]
        self._mean_gain: Final = vec[float]([count / (RESOURCE_KINDS - 1) for count in most])
        self._allowed: Final = self._single_lots[:]  # This is the same table, with -1 for banned routes.
        self._banned: i64 = 0  # This is a bit mask of the banned routes.
        self._rate_scores: Final = vec[float]([self._rate_score(exchange) for exchange in game.exchanges])
        loops = profitable_loops(game.offers) if plans_chains else []
        self._loops: Final = [
            vec[i64]([RESOURCES.index(offer.give) * RESOURCE_KINDS + RESOURCES.index(offer.get) for offer in loop])
            for loop in loops
        ]
        self._waits: Final = shared_cache(game).waits
        self.income: Final = vec[i64]([0] * RESOURCE_KINDS)
        self._packed_income: i64 = 0
        self._stock = vec[i64]([0] * RESOURCE_KINDS)
        self._spare: Final = vec[i64]([0] * RESOURCE_KINDS)  # These will be left after the purchase.
        self._exchanges_left: i64 = 0  # This many more exchanges fit in before the purchase.
        self.first_step: i64 = PASS  # This is the exchange to make now, in the plan that `wait` last found.

    def read_bans(self, view: WildCardView) -> None:
        if not self._banned and not view.has_handicap():
            return
        self._banned = 0
        for route in range(len(self._single_lots)):
            index = self._single_lots[route]
            banned = index >= 0 and not view.allows(self._exchanges[index].action)
            self._allowed[route] = i64(-1) if banned else index
            self._banned |= i64(banned) << route

    def set_income(self, income: tuple[i64, i64, i64, i64]) -> None:
        """Sets the food, wood, metal and gold that the player produces each turn."""
        food, wood, metal, gold = income
        self.income[FOOD], self.income[WOOD], self.income[METAL], self.income[GOLD] = food, wood, metal, gold
        self._packed_income = packed(food, wood, metal, gold)

    def exchanges_for(self, wanted: vec[float], income: vec[i64], turns: float) -> float:
        """Estimates how many exchanges it takes to get what is still missing of `wanted` after `turns` of income."""
        exchanges, lot = 0.0, self._mean_gain
        assert len(wanted) == len(lot) == RESOURCE_KINDS <= len(income)
        for card in range(i64(RESOURCE_KINDS)):
            exchanges += max(0.0, wanted[card] - turns * float(income[card])) / lot[card]
        return exchanges

    def in_gold(self, cards: vec[i64]) -> float:
        """What the resources among these cards are worth at the listed rates."""
        total = 0.0
        for card in range(i64(RESOURCE_KINDS)):
            total += float(cards[card]) * self.worth[card]
        return total

    def wait(self, civ: Civilization, price: Price, trades_now: i64, longest: i64) -> i64:
        """After how many more turns the resources of a price can be paid: 0 for this turn, or NEVER.

        `trades_now` is how many trades and free exchanges are left in this turn.
        """
        cards = civ.cards
        hand = packed(cards[FOOD], cards[WOOD], cards[METAL], cards[GOLD]) << PACKED_BITS | self._packed_income
        options = (self._banned << 2 | self._detours) << 8 | trades_now
        at = self._waits.index_of(
            hand, packed(price.food, price.wood, price.metal, price.gold) << OPTION_BITS | options
        )
        # The cache holds the number of turns to try next, and then 0, or 1 + the first step once a plan is found.
        cells = self._waits.cells
        turns = cells[at]
        while turns <= longest and cells[at + 1] == 0:
            self._exchanges_left = min(trades_now - 1 + turns * self._trades_a_turn, i64(LONGEST_PLAN))
            if self._can_pay_after(cards, price, turns):
                cells[at + 1] = 1 + self.first_step
            else:
                turns += 1 + turns // 3
                cells[at] = turns
        self.first_step = cells[at + 1] - 1 if turns <= longest else i64(PASS)
        return turns if turns <= longest else i64(NEVER)

    def _can_pay_after(self, stock: vec[i64], price: Price, turns: i64) -> bool:
        self.first_step, self._stock = PASS, stock
        spare, income, cost = self._spare, self.income, price.cost
        assert len(spare) == len(income) == RESOURCE_KINDS and len(stock) == len(cost) == KINDS
        kinds_missing: i64 = 0
        for card in range(i64(RESOURCE_KINDS)):
            spare[card] = stock[card] + turns * income[card] - cost[card]
            kinds_missing += i64(spare[card] < 0)
        if kinds_missing > self._exchanges_left:
            return False
        for card in range(i64(RESOURCE_KINDS)):
            if spare[card] < 0 and not self._fetch(card, self._detours, 1 << card):
                return False
        return True

    def _fetch(self, card: i64, detours: i64, chain: i64) -> bool:
        """Plans exchanges until none of `card` is missing. `chain` has a bit for each resource being fetched."""
        while self._spare[card] < 0:
            if self._exchanges_left == 0:
                return False
            self._exchanges_left -= 1
            if not self._fetch_directly(card, chain) and not self._fetch_by_detour(card, detours, chain):
                return False
        return True

    def _fetch_directly(self, card: i64, chain: i64) -> bool:
        """Plans the exchange that brings the most of the missing resource. The better rate breaks a tie."""
        best: i64 = -1
        best_score = 0.0
        missing = -self._spare[card]
        for source in range(i64(RESOURCE_KINDS)):
            index = self._allowed[source * RESOURCE_KINDS + card]
            if index < 0 or chain & (1 << source) or self._spare[source] < self._exchanges[index].give_count:
                continue
            index = self._largest_useful(index, self._spare[source], missing)
            score = float(min(missing, self._exchanges[index].get_count)) + self._rate_scores[index]
            if score > best_score:
                best, best_score = index, score
        if best < 0:
            return False
        exchange = self._exchanges[best]
        self._spare[exchange.give] -= exchange.give_count
        self._spare[card] += exchange.get_count
        if self.first_step == PASS and self._stock[exchange.give] >= exchange.give_count:
            self.first_step = exchange.action
        return True

    def _fetch_by_detour(self, card: i64, detours: i64, chain: i64) -> bool:
        """Plans one lot of `card` for a resource that must itself be fetched first."""
        if detours == 0:
            return False
        spare = self._spare
        food, wood, metal, gold = spare[FOOD], spare[WOOD], spare[METAL], spare[GOLD]
        exchanges_left, first_step = self._exchanges_left, self.first_step
        for via in range(i64(RESOURCE_KINDS)):
            index = self._allowed[via * RESOURCE_KINDS + card]
            if index < 0 or chain & (1 << via):
                continue
            exchange = self._exchanges[index]
            spare[via] -= exchange.give_count
            spare[card] += exchange.get_count
            if self._fetch(via, detours - 1, chain | (1 << via)):
                return True
            spare[FOOD], spare[WOOD], spare[METAL], spare[GOLD] = food, wood, metal, gold
            self._exchanges_left, self.first_step = exchanges_left, first_step
        return False

    def _largest_useful(self, single: i64, at_hand: i64, wanted: i64) -> i64:
        """The index of the smallest exchange on a route that brings `wanted`, or else of the largest affordable."""
        index, exchanges = single, self._exchanges
        while index + 1 < single + self._max_lots:
            if exchanges[index].get_count >= wanted or exchanges[index + 1].give_count > at_hand:
                break
            index += 1
        return index

    def _rate_score(self, exchange: Exchange) -> float:
        """The worth received divided by the worth received and given, which is 0.5 at the listed rates."""
        got = float(exchange.get_count) * self.worth[exchange.get]
        return got / (got + float(exchange.give_count) * self.worth[exchange.give])

    def loop_step(self, civ: Civilization) -> Exchange | None:
        """The best affordable exchange of a profitable loop, or else one that gets a resource that the loop uses."""
        for loop in self._loops:
            if all(self._allowed[route] >= 0 for route in loop):
                step = self._best_of(loop, civ)
                return step if step is not None else self._best_of(self._ways_into(loop), civ)
        return None

    def _ways_into(self, loop: vec[i64]) -> vec[i64]:
        inside = [route // RESOURCE_KINDS for route in loop]
        outside = [card for card in range(i64(RESOURCE_KINDS)) if card not in inside]
        return vec[i64]([source * RESOURCE_KINDS + card for source in outside for card in inside])

    def _best_of(self, routes: vec[i64], civ: Civilization) -> Exchange | None:
        best: Exchange | None = None
        for route in routes:
            index, at_hand = self._allowed[route], civ.cards[route // RESOURCE_KINDS]
            if index >= 0 and at_hand >= self._exchanges[index].give_count:
                exchange = self._exchanges[self._largest_useful(index, at_hand, NEVER)]
                if best is None or self._rate_score(exchange) > self._rate_score(best):
                    best = exchange
        return best

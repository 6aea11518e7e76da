# compiled by mypyc
"""What a purchase is worth to a player, in points of army strength."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.games.wildcard.cards import (
    CATAPULT,
    FARM,
    FARMER,
    FOOD,
    FOREST,
    GOLD,
    GOLDMINE,
    KINDS,
    METAL,
    MINER,
    QUARRY,
    RESOURCE_KINDS,
    SOLDIER,
    WOOD,
    WOODCUTTER,
)
from simcli.games.wildcard.civilization import Civilization, Price, empty_civilization
from simcli.games.wildcard.game import WildCard
from simcli_strategies.wildcard.exchange_planner import ExchangePlanner

HASH_MASK: Final = 0xFF_FFFF_FFFF
WORKER_OF: Final = {FARM: FARMER, FOREST: WOODCUTTER, QUARRY: MINER, GOLDMINE: MINER}


@final
class PurchaseValues:
    """An investment, which is a worker or land, is worth the extra strength that it lets the player buy later."""

    def __init__(self, game: WildCard, planner: ExchangePlanner, hoarding: float, part_share: float) -> None:
        self._hoarding: Final = hoarding  # This is the weight of income that there are no trades left to spend.
        self._part_share: Final = part_share
        self._game: Final = game
        self._trades_a_turn: Final = float(game.trades_per_turn + game.free_exchanges)
        self._planner: Final = planner
        self._scratch: Final = empty_civilization()
        self._with_worker: Final = empty_civilization()
        self._part_values: Final = vec[float]([0.0] * KINDS)  # This is each card's worth as part of a weapon.
        self._unit_cost: Final = vec[float]([0.0] * RESOURCE_KINDS)
        self._goal: Final = vec[float]([0.0] * RESOURCE_KINDS)
        self._lacking: Final = vec[float]([0.0] * RESOURCE_KINDS)
        self._goal_purchases = 0.0
        self._best_unit: i64 = SOLDIER  # This unit has the most strength for its cost, parts included.
        self._best_strength = 1.0
        self._produced_strength = 0.0  # A house rule's last production added this much strength directly.

    def read_prices(self, me: Civilization, banned: i64) -> None:
        """Finds the unit with the most strength for its cost, and what each card is worth as a part."""
        for card in range(i64(KINDS)):
            self._part_values[card] = 0.0
        self._best_unit, self._best_strength = SOLDIER, 1.0
        cheapest = -1.0
        for unit in range(SOLDIER, i64(CATAPULT + 1)):
            strength = self._strength_of(me, unit)
            if strength <= 0 or banned >> unit & 1:
                continue
            price, gain = self._game.price_of(me, unit), strength
            parts = self._add_up_cost(me, unit) - 1
            for card in price.parts:
                gain -= float(price.cost[card]) * self._strength_of(me, card)
            for card in price.parts:
                self._part_values[card] = max(self._part_values[card], self._part_share * gain / parts)
            if cheapest < 0 or self._cost_in_gold() / strength < cheapest:
                cheapest, self._best_unit, self._best_strength = self._cost_in_gold() / strength, unit, strength

    def _strength_of(self, me: Civilization, card: i64) -> float:
        self._scratch.copy_from(me)
        self._scratch.cards[card] += 1
        return float(self._game.strength(self._scratch) - self._game.strength(me))

    def _add_up_cost(self, civ: Civilization, unit: i64) -> float:
        """Sets `_unit_cost` to the resources that a unit and its parts cost, and returns the number of purchases."""
        price, purchases = self._game.price_of(civ, unit), 1.0
        food, wood, metal, gold = price.food, price.wood, price.metal, price.gold
        for part in price.parts:
            count, each = price.cost[part], self._game.price_of(civ, part)
            purchases += float(count)
            food, wood = food + count * each.food, wood + count * each.wood
            metal, gold = metal + count * each.metal, gold + count * each.gold
        cost = self._unit_cost
        cost[FOOD], cost[WOOD], cost[METAL], cost[GOLD] = float(food), float(wood), float(metal), float(gold)
        return purchases

    def _cost_in_gold(self) -> float:
        gold = 0.0
        for card in range(i64(RESOURCE_KINDS)):
            gold += self._unit_cost[card] * self._planner.worth[card]
        return max(gold, 0.01)

    def income(self, civ: Civilization) -> tuple[i64, i64, i64, i64]:
        self._produce(civ)
        made = self._scratch.cards
        return made[FOOD], made[WOOD], made[METAL], made[GOLD]

    def _produce(self, civ: Civilization) -> None:
        """Sets the resources of `_scratch` to what the hand produces in one turn."""
        scratch = self._scratch
        scratch.copy_from(civ)
        if self._game.chooses_mines(civ):
            miners = civ.cards[MINER]
            scratch.at_quarries = max(miners // 3, miners - self._game.goldmine_room(civ))
        self._game.produce(scratch)
        if self._game.custom_production:
            self._produced_strength = float(self._game.strength(scratch) - self._game.strength(civ))
        for card in range(i64(RESOURCE_KINDS)):
            scratch.cards[card] -= civ.cards[card]

    def arming_rate(self, civ: Civilization) -> float:
        """The strength that a player can add each turn. Either its income or its number of trades is the limit."""
        game, purchases = self._game, self._add_up_cost(civ, self._best_unit)
        self._produce(civ)
        by_income = self._planner.in_gold(self._scratch.cards) / self._cost_in_gold()
        fewest = purchases / float(game.trades_per_turn)
        turns = fewest
        for _ in range(3):  # Turns and exchanges depend on each other, so iterate towards a fixed point.
            exchanges = self._planner.exchanges_for(self._unit_cost, self._scratch.cards, turns)
            turns = (turns + 3 * max(fewest, (purchases + exchanges) / self._trades_a_turn)) / 4
        bought = self._best_strength * ((1 - self._hoarding) * min(by_income, 1 / turns) + self._hoarding * by_income)
        return bought + self._produced_strength

    def set_goal(self, civ: Civilization, units: float) -> None:
        """Sets the goal of `turns_to_goal` to buying `units` of the best unit."""
        self._goal_purchases = units * self._add_up_cost(civ, self._best_unit)
        for card in range(i64(RESOURCE_KINDS)):
            self._goal[card] = units * self._unit_cost[card]

    def turns_to_goal(self, civ: Civilization) -> float:
        """Estimates how many turns of purchases and exchanges a hand needs to reach the goal."""
        planner, lacking = self._planner, self._lacking
        for card in range(i64(RESOURCE_KINDS)):
            lacking[card] = self._goal[card] - float(civ.cards[card])
        turns = self._goal_purchases / self._trades_a_turn
        for _ in range(3):
            exchanges = planner.exchanges_for(lacking, planner.income, turns)
            turns = (turns + (self._goal_purchases + exchanges) / self._trades_a_turn) / 2
        return turns

    def battle_value(self, me: Civilization, after: Civilization, item: i64, price: Price) -> float:
        """The strength that a purchase gains, plus the item's worth as a part, minus that of the parts used up."""
        value = float(self._game.strength(after) - self._game.strength(me)) + self._part_values[item]
        for card in price.parts:
            value -= self._part_values[card] * float(price.cost[card])
        return value

    def custom_battle_value(self, me: Civilization, after: Civilization) -> float:
        """The gain in strength under a house rule, or half the gain in defence if that is more."""
        game = self._game
        return max(float(game.strength(after) - game.strength(me)), float(game.defence(after) - game.defence(me)) / 2)

    def fingerprint(self, me: Civilization) -> i64:
        """A hash of a hand's prices, production and strengths, to detect when a house rule changes them."""
        game, scratch = self._game, self._scratch
        self._produce(me)
        hashed: i64 = 0
        for card in range(i64(KINDS)):
            hashed = _mix(hashed, scratch.cards[card])
        for item in game.for_sale:
            price = game.price_of(me, item)
            for card in price.kinds:
                hashed = _mix(hashed, price.cost[card] * KINDS + card)
            hashed = _mix(hashed, i64(self._strength_of(me, item)))
        return hashed

    def investment_value(self, rate: float, after: Civilization, item: i64, price: Price, turns: float) -> float:
        """The gain in `arming_rate` over `rate`, times `turns`. It is 0 unless that exceeds the price, in strength."""
        gain = self.arming_rate(after) - rate
        if item <= GOLDMINE and gain <= 0:  # Land is useless without a worker, so credit it with half the pair's gain.
            self._with_worker.copy_from(after)
            self._with_worker.cards[WORKER_OF[item]] += 1
            with_land = self.arming_rate(self._with_worker)
            self._with_worker.cards[item] -= 1
            gain = (with_land - max(rate, self.arming_rate(self._with_worker))) / 2
        gain *= turns
        if gain <= 0:
            return 0.0
        self._add_up_cost(after, self._best_unit)
        cost = self._planner.in_gold(price.cost) * self._best_strength / self._cost_in_gold()
        return gain if gain > cost else 0.0


def _mix(hashed: i64, number: i64) -> i64:
    return (hashed * 1_000_003 + (number & HASH_MASK)) & HASH_MASK

# compiled by mypyc
"""What a purchase is worth to a player, in points of army strength."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.games.wildcard.cards import (
    ARCHER,
    BLACKSMITH,
    BUY,
    CATAPULT,
    FARM,
    FARMER,
    FOREST,
    GOLDMINE,
    KINDS,
    MINER,
    QUARRY,
    RESOURCE_KINDS,
    SOLDIER,
    WOODCUTTER,
)
from simcli.games.wildcard.civilization import Civilization, Price, empty_civilization
from simcli.games.wildcard.game import WildCard
from simcli.games.wildcard.view import WildCardView
from simcli_strategies.wildcard.budget import Budget

PAYBACK_TURNS: Final = 12  # an investment must pay for itself within this many turns
TURNS_PER_WEAPON: Final = 4.0
PROMISE: Final = 0.4  # the share of a weapon's gain that is credited to the cards it is made from
WORKER_OF: Final = {FARM: FARMER, FOREST: WOODCUTTER, QUARRY: MINER, GOLDMINE: MINER}


@final
class Appraiser:
    def __init__(self, game: WildCard, budget: Budget) -> None:
        self._game: Final = game
        self._budget: Final = budget
        self._trial: Final = empty_civilization()
        self._pair: Final = empty_civilization()
        self._promise: Final = vec[float]([0.0] * KINDS)  # by card: what it is worth as part of a weapon
        self._gold_per_strength = 1.0
        self._best_weapon: i64 = CATAPULT

    def study(self, view: WildCardView, me: Civilization) -> None:
        """Reads off the prices which weapon is the best buy, and what goes into it."""
        for card in range(i64(KINDS)):
            self._promise[card] = 0.0
        cheapest = 0.0
        for unit in range(i64(SOLDIER), CATAPULT + 1):
            strength = self._strength_of(me, unit)
            if strength <= 0 or not view.allows(BUY + unit):
                continue
            price = self._game.price(me, unit)
            gold, gain, parts = self._budget.in_gold(price.cost), strength, 0.0
            for card in price.kinds:
                if card >= RESOURCE_KINDS:
                    count = float(price.cost[card])
                    gold += count * self._budget.in_gold(self._game.price(me, card).cost)
                    gain -= count * self._strength_of(me, card)
                    parts += count
            for card in price.kinds:
                if card >= RESOURCE_KINDS:
                    self._promise[card] = max(self._promise[card], PROMISE * gain / parts)
            if cheapest == 0.0 or gold / strength < cheapest:
                cheapest, self._best_weapon = gold / strength, unit
        self._gold_per_strength = max(cheapest, 0.01) if cheapest else 1.0

    def _strength_of(self, me: Civilization, card: i64) -> float:
        self._trial.become(me)
        self._trial.cards[card] += 1
        return float(self._game.strength(self._trial) - self._game.strength(me))

    def income(self, civ: Civilization) -> float:
        """One turn's production, in gold at the listed rates."""
        self._produce(civ)
        total = 0.0
        for card in range(i64(RESOURCE_KINDS)):
            total += float(self._trial.cards[card] - civ.cards[card]) * self._budget.worth[card]
        return total

    def note_income(self, civ: Civilization) -> float:
        """The same, and tells the budget what comes in."""
        total = self.income(civ)
        for card in range(i64(RESOURCE_KINDS)):
            self._budget.income[card] = self._trial.cards[card] - civ.cards[card]
        return total

    def _produce(self, civ: Civilization) -> None:
        self._trial.become(civ)
        if self._game.chooses_mines(civ):
            miners = civ.cards[MINER]
            self._trial.at_quarries = max(miners // 3, miners - self._game.goldmine_room(civ))
        self._game.produce(self._trial)

    def arms(self, me: Civilization, after: Civilization, item: i64, price: Price) -> float:
        """The strength gained, allowing for the weapons that the cards bought or spent could become."""
        value = float(self._game.strength(after) - self._game.strength(me)) + self._promise[item]
        for card in price.kinds:
            value -= self._promise[card] * float(price.cost[card])
        return value

    def growth(self, me: Civilization, income: float, after: Civilization, item: i64, price: Price) -> float:
        """What an investment brings in, or 0 if it does not pay for itself in time."""
        turns = float(min(i64(PAYBACK_TURNS), self._game.max_rounds - me.round))
        gain = self.income(after) - income
        if item == BLACKSMITH and self._best_weapon >= ARCHER:
            before = self._budget.in_gold(self._game.price(me, self._best_weapon).cost)
            gain += (before - self._budget.in_gold(self._game.price(after, self._best_weapon).cost)) / TURNS_PER_WEAPON
        elif item <= GOLDMINE and gain <= 0:  # land is of use once a worker is bought for it
            self._pair.become(after)
            self._pair.cards[WORKER_OF[item]] += 1
            with_land = self.income(self._pair)
            self._pair.cards[item] -= 1
            gain = (with_land - max(income, self.income(self._pair))) / 2
        return gain * turns / self._gold_per_strength if gain * turns > self._budget.in_gold(price.cost) else 0.0

# compiled by mypyc
"""Simulates the turns that a seat has not seen, under the game's own rules, to make plausible hidden hands."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.games.wildcard import market
from simcli.games.wildcard.battles import Battle
from simcli.games.wildcard.cards import ATTACK, KINDS, MAX_CARDS, MINER, RESOURCE_KINDS
from simcli.games.wildcard.civilization import NOT_CHOSEN, Civilization, Exchange, Price, empty_civilization

if TYPE_CHECKING:
    from simcli.games.wildcard.game import WildCard

NOTHING: Final = -1


@final
class HistorySimulator:
    """A simple player that saves and exchanges for one goal: the card that gives the most strength for its cost."""

    def __init__(self, game: WildCard) -> None:
        self._game: Final = game
        self._gold_values: Final = vec[float](market.gold_values(game.rules))
        self._for_sale: Final = [card in game.for_sale for card in range(KINDS)]
        self._income: Final = vec[i64]([0] * RESOURCE_KINDS)
        self._scratch: Final = empty_civilization()
        self._scratch_2: Final = empty_civilization()
        start = game.starting_hand(0)
        start.cards[ATTACK] = max(i64(1), start.cards[ATTACK])
        gains = {card: self._gain(start, card) for card in game.for_sale}
        units = [card for card in gains if gains[card] > 0]
        self._goal: Final[i64] = min(units, key=lambda card: self._cost(start, card) / gains[card], default=NOTHING)
        # To build an army of a known strength, it adds the goal first, and then other units from the weakest up.
        self._units: Final = vec[i64](sorted(units, key=lambda card: 0 if card == self._goal else gains[card]))

    def _gain(self, civ: Civilization, card: i64) -> int:
        self._scratch.copy_from(civ)
        self._scratch.cards[card] += 1
        return self._game.strength(self._scratch) - self._game.strength(civ)

    def _cost(self, civ: Civilization, item: i64) -> float:
        """An item's price in gold, including the prices of its parts."""
        price = self._game.price_of(civ, item)
        gold = self._in_gold(price)
        for part in price.parts:
            each = self._in_gold(self._game.price_of(civ, part)) if self._for_sale[part] else float(MAX_CARDS)
            gold += float(price.cost[part]) * each
        return gold

    def _in_gold(self, price: Price) -> float:
        gold = 0.0
        for card in range(i64(RESOURCE_KINDS)):
            gold += float(price.cost[card]) * self._gold_values[card]
        return gold

    # Turns.

    def produce(self, civ: Civilization, round: i64) -> None:
        game = self._game
        civ.round = round
        if game.chooses_mines(civ):
            civ.at_quarries = max(civ.cards[MINER] // 3, civ.cards[MINER] - game.goldmine_room(civ))
        for card in range(i64(RESOURCE_KINDS)):
            self._income[card] = -civ.cards[card]
        game.produce(civ)
        for card in range(i64(RESOURCE_KINDS)):
            self._income[card] += civ.cards[card]
        civ.at_quarries = NOT_CHOSEN

    def take_turn(self, civ: Civilization, round: i64) -> None:
        game = self._game
        self.produce(civ, round)
        trades, free = game.trades_per_turn, game.free_exchanges
        while trades > 0:
            item = self._next_purchase(civ)
            if item == NOTHING:
                return
            price = game.price_of(civ, item)
            if civ.can_pay(price):
                civ.buy(item, price)
                trades -= 1
                continue
            exchange = self._best_exchange(civ, price)
            if exchange is None:
                return
            civ.exchange(exchange)
            if free > 0:
                free -= 1
            else:
                trades -= 1

    def _next_purchase(self, civ: Civilization) -> i64:
        """An attack card if it needs one and can pay; otherwise a missing part of the goal, or the goal itself."""
        game = self._game
        if game.sells_attack and civ.cards[ATTACK] == 0 and civ.can_pay(game.price_of(civ, ATTACK)):
            return ATTACK
        if self._goal == NOTHING:
            return NOTHING
        price = game.price_of(civ, self._goal)
        for part in price.parts:
            if civ.cards[part] < price.cost[part]:
                return part if self._for_sale[part] else i64(NOTHING)
        return self._goal

    def _best_exchange(self, civ: Civilization, price: Price) -> Exchange | None:
        """The exchange of spare cards that covers most of what a price will lack after the next production."""
        best: Exchange | None = None
        most = 0.0
        for exchange in self._game.exchanges:
            missing = price.cost[exchange.get] - civ.cards[exchange.get] - self._income[exchange.get]
            if missing > 0 and civ.cards[exchange.give] - price.cost[exchange.give] >= exchange.give_count:
                value = float(min(missing, exchange.get_count)) * self._gold_values[exchange.get]
                if value > most:
                    best, most = exchange, value
        return best

    # Battles.

    def fight(self, battle: Battle, attacker: Civilization, defender: Civilization) -> None:
        """Gives both hands the strengths that a recorded battle showed, and then applies that battle's outcome."""
        attacker.round = defender.round = battle.round
        attacker.cards[ATTACK] = max(i64(1), attacker.cards[ATTACK])
        self._match_strength(attacker, battle.attack, False)
        self._match_strength(defender, battle.defence, True)
        attacker_survives, defender_survives = battle.attacker not in battle.out, battle.defender not in battle.out
        self._scratch.copy_from(attacker)
        self._scratch_2.copy_from(defender)
        self._game.battle(self._scratch, self._scratch_2)
        if self._scratch.alive == attacker_survives and self._scratch_2.alive == defender_survives:
            attacker.copy_from(self._scratch)
            defender.copy_from(self._scratch_2)
        elif battle.winner() == battle.attacker:
            self._game.conquer(attacker, defender)
        elif battle.winner() == battle.defender:
            self._game.conquer(defender, attacker)
        attacker.alive, defender.alive = attacker_survives, defender_survives

    def _match_strength(self, civ: Civilization, shown: i64, defending: bool) -> None:
        """Rebuilds a hand's army so that its strength is as near to `shown` as possible without exceeding it."""
        if self._strength(civ, defending) == shown:
            return
        for card in self._units:
            civ.cards[card] = 0
        for card in self._units:
            step: i64 = 1
            growing = True
            while step > 0:
                before = self._strength(civ, defending)
                civ.cards[card] += step
                too_many = before >= shown or civ.cards[card] > MAX_CARDS
                if too_many or not before < self._strength(civ, defending) <= shown:
                    civ.cards[card] -= step
                    growing = False
                step = step * 2 if growing else step // 2

    def _strength(self, civ: Civilization, defending: bool) -> i64:
        return self._game.defence(civ) if defending else self._game.strength(civ)

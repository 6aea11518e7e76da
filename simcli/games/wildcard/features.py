# compiled by mypyc
"""What a learned player reads in wildCard: the hands, and who could conquer whom before and after each action."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from simcli.engine.features import Features, combine, key_of
from simcli.games.wildcard.cards import ATTACK, ATTACK_SEAT, BUY, EXCHANGE, FOOD, GOLD, HOLD, KINDS, PASS, SEND
from simcli.games.wildcard.civilization import NOT_CHOSEN, Civilization, empty_civilization
from simcli.games.wildcard.hidden.estimates import MEDIAN

if TYPE_CHECKING:
    from simcli.games.wildcard.view import WildCardView

OWN: Final[i64] = key_of("own hand")
RIVAL: Final[i64] = key_of("rival")
TURN: Final[i64] = key_of("turn")
MOVE: Final[i64] = key_of("move")
AFTER: Final[i64] = key_of("after")
NOBODY: Final = 1 << 60  # stands for the defence of a target if there is none


@final
class WildCardFeatures:
    def __init__(self, view: WildCardView) -> None:
        self._view: Final = view
        self._own: Final = empty_civilization()
        self._other: Final = empty_civilization()
        self._weakest: i64 = NOBODY  # the lowest defence within reach
        self._threat: i64 = -1  # the highest strength that could attack

    def position(self, features: Features) -> None:
        view, game, own = self._view, self._view.wildcard, self._own
        view.read(view.seat, own)
        for card in range(i64(KINDS)):
            features.amount(combine(OWN, card), float(own.cards[card]))
        self._weakest, self._threat = NOBODY, -1
        targets, attackers, alive = view.target_bits(), view.attacker_bits(0), i64(0)
        for offset in range(i64(1), view.seats):
            seat = (view.seat + offset) % view.seats
            if view.alive(seat):
                alive += 1
                self._rival(seat, combine(RIVAL, alive), features)
                if targets >> seat & 1:
                    self._weakest = min(self._weakest, view.defence_of(seat, MEDIAN))
                if attackers >> seat & 1:
                    self._threat = max(self._threat, view.threat_of(seat))
        features.flag(combine(TURN, 0), alive)
        features.flag(combine(TURN, 1), max(i64(0), min(i64(6), game.first_battle_round - view.round)))
        features.flag(combine(TURN, 2), min(i64(3), view.trades_left) + 4 * min(i64(3), view.free_exchanges_left))
        features.amount(combine(TURN, 3), float(game.defence(own) - game.strength(own)))
        features.amount(combine(TURN, 4), float(game.resources_a_turn(own)))
        self._standing(own, combine(TURN, 5), features)

    def _rival(self, seat: i64, key: i64, features: Features) -> None:
        game, own, other = self._view.wildcard, self._own, self._other
        self._view.read(seat, other)
        strength = game.strength(other)
        features.amount(combine(key, 0), float(strength))
        features.amount(combine(key, 1), float(game.strength(own) - game.defence(other)))
        features.amount(combine(key, 2), float(game.resources_a_turn(other)))
        features.amount(combine(key, 3), float(other.total(FOOD, GOLD)))
        features.add(combine(key, 4), 0.0 if other.cards[ATTACK] else 1.0)
        game.produce(other)
        features.amount(combine(key, 5), float(strength + self._best_purchase(other) - game.defence(own)))

    def _best_purchase(self, civ: Civilization) -> i64:
        """The most strength that one purchase would add."""
        game, best = self._view.wildcard, i64(0)
        for item in game.for_sale:
            price = game.price_of(civ, item)
            if game.unit_strength[item] > best and civ.can_pay(price):
                spent: i64 = 0
                for part in price.parts:
                    spent += game.unit_strength[part] * price.cost[part]
                best = max(best, game.unit_strength[item] - spent)
        return best

    def _standing(self, civ: Civilization, key: i64, features: Features) -> None:
        """By how much a hand could conquer, and by how much it is safe."""
        game = self._view.wildcard
        if self._weakest != NOBODY:
            features.flag(combine(key, 0), _clipped(game.strength(civ) - self._weakest))
        if self._threat >= 0:
            features.flag(combine(key, 1), _clipped(game.defence(civ) - self._threat))

    def action(self, action: i64, features: Features) -> None:
        view, game, after = self._view, self._view.wildcard, self._other
        if ATTACK_SEAT <= action < EXCHANGE:
            self._attack(action - ATTACK_SEAT, features)
            return
        features.flag(MOVE, game.option_of(action))
        if action == HOLD:
            return
        after.copy_from(self._own)
        if action >= SEND:
            after.at_quarries = action - SEND
            game.produce(after)
            after.at_quarries = NOT_CHOSEN
        elif action >= EXCHANGE:
            after.exchange(game.exchanges[action - EXCHANGE])
        elif action != PASS:
            after.buy(action - BUY, game.price_of(after, action - BUY))
        self._standing(after, AFTER, features)
        features.amount(combine(AFTER, 2), float(game.strength(after) - game.strength(self._own)))
        features.amount(combine(AFTER, 3), float(game.resources_a_turn(after) - game.resources_a_turn(self._own)))
        if action < SEND and view.trades_left <= 1 and (action < EXCHANGE or view.free_exchanges_left == 0):
            game.produce(after)
        for card in range(i64(FOOD), i64(GOLD + 1)):
            features.flag(combine(combine(AFTER, 4), card), min(i64(5), after.cards[card]))
        for item in game.for_sale:
            if after.can_pay(game.price_of(after, item)):
                features.flag(combine(AFTER, 5), item)

    def _attack(self, seat: i64, features: Features) -> None:
        view, game, other = self._view, self._view.wildcard, self._other
        view.read(seat, other)
        margin = game.strength(self._own) - game.defence(other)
        key = combine(combine(MOVE, ATTACK), max(i64(-1), min(i64(1), margin)))
        features.add(key, 1.0)
        features.flag(combine(key, 0), _clipped(margin))
        features.amount(combine(key, 1), float(game.strength(other)))
        features.amount(combine(key, 2), float(game.resources_a_turn(other)))
        attackers, threat = view.attacker_bits(1 << seat), i64(0)
        for rival in range(view.seats):
            if attackers >> rival & 1:
                threat = max(threat, view.threat_of(rival))
        features.flag(combine(key, 3), _clipped(game.defence(self._own) + game.strength(other) - threat))


def _clipped(margin: i64) -> i64:
    return max(i64(-5), min(i64(5), margin))

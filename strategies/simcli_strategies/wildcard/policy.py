# compiled by mypyc
"""How wildCard's built-in players decide."""

from __future__ import annotations

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.buffers import IntBuffer
from simcli.engine.policy import Policy
from simcli.engine.state import NOBODY
from simcli.engine.view import View
from simcli.games.wildcard.cards import (
    ATTACK,
    ATTACK_SEAT,
    BUY,
    EXCHANGE,
    HOLD,
    INSTEAD_OF_TRADE,
    KINDS,
    PASS,
    RESOURCE_KINDS,
    SEND,
)
from simcli.games.wildcard.civilization import Price, empty_civilization
from simcli.games.wildcard.game import WildCard
from simcli.games.wildcard.hidden.estimates import IDLE, MEDIAN
from simcli.games.wildcard.view import WildCardView
from simcli_strategies.wildcard.battle_forecast import BattleForecast
from simcli_strategies.wildcard.exchange_planner import ExchangePlanner, simulate_purchase
from simcli_strategies.wildcard.purchase_value import PurchaseValues
from simcli_strategies.wildcard.style import ALWAYS, DECISIVE, NEVER, WHEN_NO_WORSE, Style
from simcli_strategies.wildcard.value_cache import ValueCache

ATTACK_CARD_VALUE: Final = 10.0  # This is an attack card's value to a player who has none and could win with it.
TIE: Final = 1e-6  # Estimates that differ by fewer turns than this count as equal.
LONGEST_WAIT: Final = 60
BOLDER_EVERY: Final = 6  # Each time this many rounds pass without a battle, hidden hands are estimated one rank lower.


@final
class WildCardPolicy(Policy):
    def __init__(self, game: WildCard, style: Style) -> None:
        super().__init__()
        planner = ExchangePlanner(game, style.plans_chains)
        purchases = PurchaseValues(game, planner, style.hoarding, style.promise)
        self._game: Final = game
        self._style: Final = style
        self._planner: Final = planner
        self._forecast: Final = BattleForecast(game)
        self._purchases: Final = purchases
        self._value_cache: Final = ValueCache(game, style, planner, purchases)
        self._weapons_first: Final = vec[i64](list(game.for_sale)[::-1])
        self._me: Final = empty_civilization()
        self._after: Final = empty_civilization()
        self._values: Final = vec[float]([0.0] * KINDS)  # These are the items' values at this decision.
        self._boldness: i64 = -1  # This random offset in rounds is drawn once a game, when hands are hidden.

    def reset(self, seed: i64) -> None:
        self.rng.reseed(seed)
        self._boldness = -1
        self._value_cache.new_game = True

    def choose(self, view: View, legal: IntBuffer) -> i64:
        assert isinstance(view, WildCardView)
        view.read(view.seat, self._me)
        if self._game.hidden:
            self._forecast.rank = self._rank(view)
        some_action = legal.items[0]
        if some_action >= SEND:
            return self._send_miners(legal)
        attacking = some_action == HOLD or ATTACK_SEAT <= some_action < EXCHANGE
        action = self._attack(view) if attacking else self._trade(view)
        return action if legal.has(action) else legal.items[self.rng.below(legal.count)]

    def _rank(self, view: WildCardView) -> i64:
        """The rank at which to estimate hidden hands. It falls while nobody attacks, so that games come to an end.

        Each player has a random offset. If all grew bolder in the same round, that would favour the seat that leads it.
        """
        if self._boldness < 0:
            self._boldness = self.rng.below(BOLDER_EVERY)
        return max(i64(IDLE), MEDIAN + self._style.restraint - (view.quiet_rounds() + self._boldness) // BOLDER_EVERY)

    def _send_miners(self, legal: IntBuffer) -> i64:
        """Splits the miners so as to maximize the sum, over resources, of `sqrt(count * worth in gold)`."""
        best, best_score = legal.items[0], -1.0
        for index in range(legal.count):
            self._after.copy_from(self._me)
            self._after.at_quarries = legal.items[index] - SEND
            self._game.produce(self._after)
            score = 0.0
            for card in range(i64(RESOURCE_KINDS)):
                score += math.sqrt(float(max(i64(0), self._after.cards[card])) * self._planner.worth[card])
            if score > best_score:
                best, best_score = legal.items[index], score
        return best

    def _attack(self, view: WildCardView) -> i64:
        """Picks the conquest with the highest sum of own strength after it and the target's. Safe ones go first."""
        best: i64 = HOLD
        best_score = 0.0
        beaten = self._forecast.beaten(view, self._me)
        target, left = view.seat, beaten
        while left:  # Targets are tried in turn order, so a tie goes to the one who moves sooner.
            target = target + 1 if left >> (target + 1) else i64(0)
            bit = left & (1 << target)
            left -= bit
            if not bit or not view.allows(ATTACK_SEAT + target):
                continue
            if bit == beaten:  # This is the only target, so it needs no score.
                attacks = not view.attacker_bits(bit) or self._accepts_risk(view) or self._ends_safe(view, target)
                return ATTACK_SEAT + target if attacks else i64(HOLD)
            safe = self._ends_safe(view, target)
            if safe or self._accepts_risk(view):
                score = float(1 + self._game.strength(self._after) + self._forecast.strength_after(view, target, 1))
                score += DECISIVE if safe else 0.0
                if score > best_score:
                    best, best_score = ATTACK_SEAT + target, score
        return best

    def _accepts_risk(self, view: WildCardView) -> bool:
        if self._style.restraint != WHEN_NO_WORSE:
            return self._style.restraint == ALWAYS
        return self._forecast.threatened(view, self._me, min(self._style.caution, i64(1)))

    def _ends_safe(self, view: WildCardView, target: i64) -> bool:
        """Whether no rival threatens the player after it attacks `target`. The resulting hand is left in `_after`."""
        self._after.copy_from(self._me)
        self._forecast.fight(view, self._after, target)
        return not self._forecast.threatened(view, self._after, min(self._style.caution, i64(1)), 1 << target)

    def _trade(self, view: WildCardView) -> i64:
        """Works towards the purchase with the highest score, which is `value / (1 + haste * turns to wait)`."""
        game, me = self._game, self._me
        may_attack = me.cards[ATTACK] > 0 and me.round >= game.first_battle_round
        if game.timing == INSTEAD_OF_TRADE:
            if may_attack and not view.traded and self._attack(view) != HOLD:
                return PASS
            may_attack = False
        valuation, prices = self._value_cache.valuation(view, me), game.trade_table.prices(me)
        unit = self._forecast.strongest_unit
        if unit == valuation.clear_best != NOBODY and not game.sells_attack and me.can_pay(prices[unit]):
            return BUY + unit  # This is the best purchase whatever the rivals hold.
        threatened = self._forecast.threatened(view, me, self._style.caution)
        offset = i64(KINDS) if threatened else i64(0)
        decisive = valuation.battle_items if threatened or may_attack else i64(0)

        trades_now = view.trades_left + view.free_exchanges_left
        longest = min(i64(LONGEST_WAIT), game.max_rounds - me.round)
        haste = self._style.panic if threatened else self._style.haste
        want: i64 = NOBODY
        want_wait: i64 = NEVER
        step: i64 = PASS
        best_score = 0.0
        for item in self._weapons_first:  # Weapons tend to score highest, so later items can often be skipped.
            value = valuation.values[offset + item]
            if item == ATTACK and self._needs_attack_card(view):
                value += ATTACK_CARD_VALUE
            self._values[item] = value
            if value == 0.0 or (value < best_score and decisive >> item & 1 == 0):
                continue
            price = prices[item]
            affordable = me.can_pay(price)
            wait: i64 = 0
            if not affordable:
                if (value < best_score and trades_now == 1) or not me.has_parts(price):
                    continue
                wait = self._planner.wait(
                    me, price, trades_now, _longest_useful_wait(value, best_score, haste, longest)
                )
                if wait == NEVER:
                    continue
            score = value / (float(wait) * haste + 1) if wait else value
            if wait == 0 and decisive >> item & 1:
                score += self._battle_bonus(view, item, price, threatened, may_attack)
            if score >= best_score and score > 0:
                want, want_wait, best_score = item, wait, score
                step = BUY + item if affordable else self._planner.first_step
        if step == PASS:
            step = self._while_waiting(prices, want, want_wait, trades_now)
        if self._style.foresight > 0 and want != NOBODY and (step == PASS or step >= EXCHANGE):
            return self._stock_up(view, step, want, want_wait, trades_now)
        return step

    def _needs_attack_card(self, view: WildCardView) -> bool:
        me = self._me
        return me.cards[ATTACK] == 0 and view.allows(BUY + ATTACK) and self._forecast.beaten(view, me) != 0

    def _stock_up(self, view: WildCardView, step: i64, want: i64, wait: i64, trades_now: i64) -> i64:
        """Picks the exchange that brings the next `foresight` units soonest, without delaying `want`."""
        me, after, units = self._me, self._after, self._style.foresight
        self._purchases.set_goal(me, units)
        best = step
        fewest = self._purchases.turns_to_goal(me) if step == PASS else math.inf
        for exchange in self._game.exchanges:
            if me.cards[exchange.give] < exchange.give_count or not view.allows(exchange.action):
                continue
            after.copy_from(me)
            after.exchange(exchange)
            turns = self._purchases.turns_to_goal(after) - (TIE if exchange.action == step else 0.0)
            if turns < fewest and (exchange.action == step or self._delays_nothing(want, wait, trades_now)):
                best, fewest = exchange.action, turns
        return best

    def _battle_bonus(self, view: WildCardView, item: i64, price: Price, threatened: bool, may_attack: bool) -> float:
        """The extra score of a purchase that averts a defeat or wins a battle at once."""
        style, forecast, me = self._style, self._forecast, self._me
        score = style.defence if threatened and forecast.purchase_averts(view, me, item, price) else 0.0
        if score < style.offence and may_attack and forecast.purchase_wins(view, me, item, price):
            return style.offence
        return score

    def _while_waiting(self, prices: vec[Price], want: i64, wait: i64, trades_now: i64) -> i64:
        """Picks a lesser purchase or a step of a profitable loop that does not delay `want`, or else passes."""
        best: i64 = PASS
        best_score = 0.0
        for item in self._game.for_sale:
            if self._values[item] > best_score and self._me.can_pay(prices[item]):
                simulate_purchase(self._me, self._after, item, prices[item])
                if self._delays_nothing(want, wait, trades_now):
                    best, best_score = BUY + item, self._values[item]
        if best != PASS:
            return best
        exchange = self._planner.loop_step(self._me)
        if exchange is None:
            return PASS
        self._after.copy_from(self._me)
        self._after.exchange(exchange)
        return exchange.action if self._delays_nothing(want, wait, trades_now) else PASS

    def _delays_nothing(self, want: i64, wait: i64, trades_now: i64) -> bool:
        if want == NOBODY:
            return True
        price = self._game.price_of(self._after, want)
        return self._after.has_parts(price) and self._planner.wait(self._after, price, trades_now - 1, wait) <= wait


def _longest_useful_wait(value: float, best_score: float, haste: float, longest: i64) -> i64:
    """The longest wait, in turns, at which an item of this value still reaches `best_score`."""
    if value < best_score:
        return 0
    cost_a_turn = best_score * haste
    return (
        longest if cost_a_turn * float(longest) <= value - best_score else i64((value - best_score) / cost_a_turn + TIE)
    )

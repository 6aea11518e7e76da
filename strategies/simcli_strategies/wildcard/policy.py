# compiled by mypyc
"""How wildCard's built-in players decide."""

from __future__ import annotations

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.core.buffers import Actions
from simcli.core.policy import Policy
from simcli.core.state import NOBODY
from simcli.core.view import View
from simcli.games.wildcard.cards import (
    ATTACK,
    BUY,
    EXCHANGE,
    HOLD,
    INSTEAD_OF_TRADE,
    KINDS,
    PASS,
    RESOURCE_KINDS,
    SEND,
    SOLDIER,
    STRIKE,
)
from simcli.games.wildcard.civilization import Civilization, Price, empty_civilization
from simcli.games.wildcard.game import WildCard
from simcli.games.wildcard.guesses import IDLE, MEDIAN
from simcli.games.wildcard.view import WildCardView
from simcli_strategies.wildcard.appraiser import PROMISE, Appraiser
from simcli_strategies.wildcard.budget import NEVER, Budget
from simcli_strategies.wildcard.scout import Scout

# When a player makes a conquest that is open to it.
ALWAYS: Final = 0
WHEN_NO_WORSE: Final = 1  # unless that turns safety into danger
WHEN_SAFE: Final = 2

DECISIVE: Final = 1_000.0  # added to the merit of a purchase that wins a battle, or averts one, at once
ATTACK_CARD: Final = 10.0  # the merit of an attack card to a player who has none, and could win with it
UNDER_THREAT: Final = 0.01  # what is left of the wish to grow
POOR_BUY: Final = -1.0  # a weapon that wastes its parts, and is bought only if it decides a battle
TIE: Final = 1e-6  # turns
LONGEST_WAIT: Final = 60
REVALUE_EVERY: Final = 10  # rounds
BOLDER_EVERY: Final = 6  # rounds without a battle, after which it takes hidden hands for a rank weaker


@final
class Style:
    def __init__(
        self,
        growth: float,
        hoarding: float,
        eagerness: float,
        caution: i64,
        strikes: i64,
        plans_chains: bool,
        *,
        horizon: i64 = NEVER,
        promise: float = PROMISE,
        nerve: float = UNDER_THREAT,
        defence: float = DECISIVE,
        offence: float = DECISIVE,
        haste: float = 1.0,
        panic: float = 1.0,
        foresight: float = 0.0,
        likings: dict[int, float] | None = None,
    ) -> None:
        self.growth: Final = growth
        self.hoarding: Final = hoarding
        self.eagerness: Final = eagerness  # how much an investment weighs against arms of the same worth
        self.caution: Final = caution
        self.strikes: Final = strikes
        self.plans_chains: Final = plans_chains
        self.horizon: Final = horizon  # the round beyond which it counts nothing that an investment brings
        self.promise: Final = promise
        self.nerve: Final = nerve  # takes the place of eagerness under threat
        self.defence: Final = defence  # added to the merit of a purchase that averts a battle
        self.offence: Final = offence  # likewise for one that wins a battle
        self.haste: Final = haste  # how much each turn of waiting takes from a purchase's merit; above 0
        self.panic: Final = panic  # takes the place of haste under threat
        self.foresight: Final = foresight  # how many of its best units it keeps in mind when it exchanges
        self.likings: Final = vec[float]([(likings or {}).get(item, 1.0) for item in range(KINDS)])  # factors, by item


@final
class WildCardPolicy(Policy):
    def __init__(self, game: WildCard, style: Style) -> None:
        super().__init__()
        budget = Budget(game, style.plans_chains)
        self._game: Final = game
        self._style: Final = style
        self._budget: Final = budget
        self._scout: Final = Scout(game)
        self._appraiser: Final = Appraiser(game, budget, style.hoarding, style.promise, style.horizon)
        self._me: Final = empty_civilization()
        self._after: Final = empty_civilization()
        self._values: Final = vec[float]([0.0] * KINDS)  # by item, at this decision
        self._arms: Final = vec[float]([0.0] * KINDS)  # the two parts of those values, as `_valued` stood
        self._growth: Final = vec[float]([0.0] * KINDS)
        self._valued: Final = empty_civilization()
        self._valued.alive = False  # until the first valuation of a game
        self._terms: i64 = 0  # as `Appraiser.terms` last stood, under a house rule
        self._boldness: i64 = -1  # in rounds; drawn once a game, when hands are hidden

    def sit(self, seed: i64) -> None:
        self.rng.reseed(seed)
        self._boldness = -1
        self._valued.alive = False

    def choose(self, view: View, legal: Actions) -> i64:
        assert isinstance(view, WildCardView)
        view.read(view.seat, self._me)
        if self._game.hidden:
            self._scout.rank = self._rank(view)
        some_action = legal.items[0]
        if some_action >= SEND:
            return self._send_miners(legal)
        attacking = some_action == HOLD or STRIKE <= some_action < EXCHANGE
        action = self._attack(view) if attacking else self._trade(view)
        return action if legal.has(action) else legal.items[self.rng.below(legal.count)]

    def _rank(self, view: WildCardView) -> i64:
        """How strong it takes a hidden hand to be: the less, the longer nobody has attacked.

        If all players grew bolder in the same round, that would favour whichever seat leads then.
        """
        if self._boldness < 0:
            self._boldness = self.rng.below(BOLDER_EVERY)
        return max(i64(IDLE), MEDIAN + self._style.strikes - (view.quiet_rounds() + self._boldness) // BOLDER_EVERY)

    def _send_miners(self, legal: Actions) -> i64:
        """Sends them where they add most, counting each resource for less the more there is of it."""
        best, most = legal.items[0], -1.0
        for index in range(legal.count):
            self._after.become(self._me)
            self._after.at_quarries = legal.items[index] - SEND
            self._game.produce(self._after)
            merit = 0.0
            for card in range(i64(RESOURCE_KINDS)):
                merit += math.sqrt(float(max(i64(0), self._after.cards[card])) * self._budget.worth[card])
            if merit > most:
                best, most = legal.items[index], merit
        return best

    def _attack(self, view: WildCardView) -> i64:
        """The conquest that gains most strength and removes the most dangerous rival; a safe one before any other."""
        best: i64 = HOLD
        most = 0.0
        for distance in range(i64(1), view.seats):  # of two that are alike, the one who moves sooner
            target = (view.seat + distance) % view.seats
            if not view.can_reach(view.seat, target) or not view.allows(STRIKE + target):
                continue
            if not self._scout.beats(view, self._me, target):
                continue
            self._after.become(self._me)
            self._scout.fight(view, self._after, target)
            safe = not self._in_danger(view, self._after, target)
            if safe or self._dares(view):
                merit = float(1 + self._game.strength(self._after) + self._scout.next_strength(view, target))
                merit += DECISIVE if safe else 0.0
                if merit > most:
                    best, most = STRIKE + target, merit
        return best

    def _dares(self, view: WildCardView) -> bool:
        strikes = self._style.strikes
        return strikes == ALWAYS or (strikes == WHEN_NO_WORSE and self._in_danger(view, self._me, NOBODY))

    def _in_danger(self, view: WildCardView, me: Civilization, gone: i64) -> bool:
        self._scout.survey(view, min(self._style.caution, i64(1)), gone)
        return self._scout.threatened(me)

    def _trade(self, view: WildCardView) -> i64:
        game, me = self._game, self._me
        may_attack = me.cards[ATTACK] > 0 and view.round >= game.first_battle_round
        if game.timing == INSTEAD_OF_TRADE:
            if may_attack and not view.traded and self._attack(view) != HOLD:
                return PASS
            may_attack = False
        self._scout.survey(view, self._style.caution)
        threatened = self._scout.threatened(me)
        self._appraise(view, threatened)

        trades_now = view.trades_left + view.free_exchanges_left
        longest = min(i64(LONGEST_WAIT), game.max_rounds - view.round)
        haste = self._style.panic if threatened else self._style.haste
        want: i64 = NOBODY
        want_wait: i64 = NEVER
        step: i64 = PASS
        most = 0.0
        for item in game.for_sale:
            value = self._values[item]
            if value == 0.0:
                continue
            price = game.price_of(me, item)
            # Beyond this wait, the item cannot overtake the best so far.
            bar = most * haste
            worth_waiting = i64(0) if value < 0 else longest if bar * float(longest) <= value else i64(value / bar)
            wait = self._budget.wait(me, price, trades_now, worth_waiting)
            if wait == NEVER:
                continue
            merit = value / (float(wait) * haste + 1)
            if wait == 0 and (item >= SOLDIER or self._arms[item] > 0):
                merit += self._battle_merit(view, item, price, threatened, may_attack)
            if merit > most:
                want, want_wait, most = item, wait, merit
                step = BUY + item if me.can_pay(price) else self._budget.first_step
        if step == PASS:
            step = self._meanwhile(want, want_wait, trades_now)
        if self._style.foresight > 0 and want != NOBODY and (step == PASS or step >= EXCHANGE):
            return self._stock_up(view, step, want, want_wait, trades_now)
        return step

    def _stock_up(self, view: WildCardView, step: i64, want: i64, wait: i64, trades_now: i64) -> i64:
        """Of the exchanges that delay nothing, the one that leaves fewest to make for the units after `want`."""
        me, after, units = self._me, self._after, self._style.foresight
        self._appraiser.aim(me, units)
        best = step
        fewest = self._appraiser.turns_to_aim(me) if step == PASS else math.inf
        for exchange in self._game.exchanges:
            if me.cards[exchange.give] < exchange.give_count or not view.allows(exchange.action):
                continue
            after.become(me)
            after.exchange(exchange)
            turns = self._appraiser.turns_to_aim(after) - (TIE if exchange.action == step else 0.0)
            if turns < fewest and (exchange.action == step or self._delays_nothing(want, wait, trades_now)):
                best, fewest = exchange.action, turns
        return best

    def _appraise(self, view: WildCardView, threatened: bool) -> None:
        """Values each item; 0 for one that is forbidden, useless, or short of cards that no exchange brings."""
        game, me = self._game, self._me
        changed = self._holdings_changed()
        if game.house_ruled:
            terms, self._terms = self._terms, self._appraiser.terms(me)
            if terms != self._terms and self._valued.alive and not self._holdings_differ():
                self._appraiser.study(view, me)
                changed = True
        if changed:
            self._revalue(view)
        eagerness = self._style.nerve if threatened else self._style.eagerness
        for item in game.for_sale:
            value = (self._arms[item] + self._growth[item] * eagerness) * self._style.likings[item]
            if item == ATTACK and me.cards[ATTACK] == 0 and view.allows(BUY + item):
                value += (
                    ATTACK_CARD
                    if self._has_parts(game.price_of(me, item)) and self._scout.beats_anyone(view, me)
                    else 0.0
                )
            self._values[item] = value if value > 0 or item >= SOLDIER else 0.0

    def _holdings_changed(self) -> bool:
        """Values follow from land, workers and army, so they stand until one of those changes, or for a few rounds."""
        return self._holdings_differ() or self._me.round % REVALUE_EVERY == 0 or not self._valued.alive

    def _holdings_differ(self) -> bool:
        for card in range(i64(RESOURCE_KINDS), KINDS):
            if self._me.cards[card] != self._valued.cards[card]:
                return True
        return False

    def _revalue(self, view: WildCardView) -> None:
        game, me, after, appraiser = self._game, self._me, self._after, self._appraiser
        if not self._valued.alive:
            self._budget.learn_bans(view)
            appraiser.study(view, me)
        self._valued.become(me)
        appraiser.note_income(me)
        pace = appraiser.pace(me) if self._style.growth else 0.0
        for item in game.for_sale:
            self._arms[item] = self._growth[item] = 0.0
            price = game.price_of(me, item)
            if not view.allows(BUY + item) or not self._has_parts(price):
                continue
            self._try(item, price)
            arms = appraiser.arms(me, after, item, price)
            if item < SOLDIER:
                militia = appraiser.militia(me, after) if game.house_ruled else 0.0
                self._arms[item] = militia if militia > 0 else min(0.0, arms)
                if self._style.growth:
                    self._growth[item] = appraiser.growth(pace, after, item, price, self._style.growth)
            elif arms > 0:
                self._arms[item] = arms
            elif game.strength(after) > game.strength(me):
                self._arms[item] = POOR_BUY
            elif game.house_ruled:
                self._arms[item] = max(0.0, appraiser.militia(me, after))

    def _has_parts(self, price: Price) -> bool:
        for card in price.kinds:
            if card >= RESOURCE_KINDS and self._me.cards[card] < price.cost[card]:
                return False
        return True

    def _try(self, item: i64, price: Price) -> None:
        """Sets `_after` to the hand after a purchase, as if any missing resources had been found."""
        self._after.become(self._me)
        self._after.buy(item, price)
        for card in range(i64(RESOURCE_KINDS)):
            self._after.cards[card] = max(i64(0), self._after.cards[card])

    def _battle_merit(self, view: WildCardView, item: i64, price: Price, threatened: bool, may_attack: bool) -> float:
        """What a purchase gains by averting a battle, or by winning one, at once."""
        self._try(item, price)
        style, scout = self._style, self._scout
        merit = style.defence if threatened and not scout.threatened(self._after) else 0.0
        if merit >= style.offence or not may_attack:
            return merit
        wins = scout.beats_anyone(view, self._after) and not scout.beats_anyone(view, self._me)
        return style.offence if wins else merit

    def _meanwhile(self, want: i64, wait: i64, trades_now: i64) -> i64:
        """With nothing to do but wait for production: a lesser purchase or a loop, if it delays nothing."""
        best: i64 = PASS
        most = 0.0
        for item in self._game.for_sale:
            if self._values[item] > most and self._me.can_pay(self._game.price_of(self._me, item)):
                self._try(item, self._game.price_of(self._me, item))
                if self._delays_nothing(want, wait, trades_now):
                    best, most = BUY + item, self._values[item]
        if best != PASS:
            return best
        exchange = self._budget.loop_step(self._me)
        if exchange is None:
            return PASS
        self._after.become(self._me)
        self._after.exchange(exchange)
        return exchange.action if self._delays_nothing(want, wait, trades_now) else PASS

    def _delays_nothing(self, want: i64, wait: i64, trades_now: i64) -> bool:
        if want == NOBODY:
            return True
        price = self._game.price_of(self._after, want)
        for card in price.kinds:
            if card >= RESOURCE_KINDS and self._after.cards[card] < price.cost[card]:
                return False
        return self._budget.wait(self._after, price, trades_now - 1, wait) <= wait

# compiled by mypyc
"""Keeps the values of a player's purchases up to date as its hand changes."""

from __future__ import annotations

import math
from typing import Final, final

from mypy_extensions import i64

from simcli.games.wildcard.cards import ATTACK, BLACKSMITH, FARM, KINDS, MAX_CARDS, SOLDIER
from simcli.games.wildcard.civilization import Civilization, Price, empty_civilization
from simcli.games.wildcard.game import WildCard
from simcli.games.wildcard.view import WildCardView
from simcli_strategies.wildcard.cache import COUNT_BITS, NO_KEY, Valuation, economy_key, shared_cache, slot_of
from simcli_strategies.wildcard.exchange_planner import ExchangePlanner, simulate_purchase
from simcli_strategies.wildcard.purchase_value import PurchaseValues
from simcli_strategies.wildcard.style import Style

PAYBACK_TURNS: Final = 12  # An investment must pay for itself within `PAYBACK_TURNS * growth` turns.
WASTEFUL: Final = -1.0  # A weapon that wastes its parts gets this value, so it is bought only to decide a battle.
CLEAR_LEAD: Final = 1e-6  # A lead of this size is too large to be lost by rounding.
REVALUE_EVERY: Final = 10  # Values are recomputed in every round whose number is a multiple of this.
ITEM_BITS: Final = 12  # A mask of items has a bit for each card from FARM on.


@final
class ValueCache:
    """Values depend on land, workers and army. They are reused until one of those changes, or for a few rounds."""

    def __init__(self, game: WildCard, style: Style, planner: ExchangePlanner, purchases: PurchaseValues) -> None:
        self._game: Final = game
        self._style: Final = style
        self._planner: Final = planner
        self._purchases: Final = purchases
        self._custom_formulas: Final = game.custom_formulas
        self._horizon: Final = min(style.horizon, game.max_rounds)
        self._payback: Final[i64] = math.ceil(style.growth * PAYBACK_TURNS)
        cache = shared_cache(game)
        self._cached: Final = cache.valuations
        self._style_id: Final = cache.style_id(style.valuation_weights())
        self._valuation = self._cached[0]
        self._last_hand: Final = empty_civilization()  # This is the hand that was last valued.
        self._hand: Final = empty_civilization()
        self._after: Final = empty_civilization()
        self._prices_key: i64 = NO_KEY  # This packs the style, blacksmiths and bans at the last `read_prices`.
        self._fingerprint: i64 = 0  # This is the last `PurchaseValues.fingerprint`, under a house rule.
        self.new_game = True

    def valuation(self, view: WildCardView, me: Civilization) -> Valuation:
        """Each item's value, or 0 if it is banned or useless. An item may have a value though parts are missing."""
        hand_changed = self._last_hand.copy_non_resources(me) or self.new_game
        stale = hand_changed or me.round % REVALUE_EVERY == 0
        if self._custom_formulas:
            previous, self._fingerprint = self._fingerprint, self._purchases.fingerprint(me)
            if previous != self._fingerprint and not hand_changed:
                self._read_prices(me, view.banned_items())
                stale = True
        if stale:
            banned = view.banned_items()
            if self.new_game:
                self.new_game = False
                self._planner.read_bans(view)
                self._read_prices(me, banned)
            self._valuation = self._look_up(me, banned)
            self._planner.set_income(self._valuation.income)
        return self._valuation

    def _read_prices(self, me: Civilization, banned: i64) -> None:
        """Reads the prices again if they may have changed. Without a house rule, only blacksmiths change them."""
        blacksmiths = me.cards[BLACKSMITH]
        key: i64 = NO_KEY
        if not self._custom_formulas and blacksmiths >> COUNT_BITS == 0:
            key = (self._style_id << COUNT_BITS | blacksmiths) << ITEM_BITS | banned >> FARM
        if key == NO_KEY or key != self._prices_key:
            self._prices_key = key
            self._purchases.read_prices(me, banned)

    def _look_up(self, me: Civilization, banned: i64) -> Valuation:
        """Without a house rule, an army matters only as parts, so one valuation with unlimited units is cached."""
        economy, context = economy_key(me), self._prices_key << ITEM_BITS | banned >> FARM
        rounds = min(self._payback, self._horizon - me.round)
        if economy | context < 0:
            return self._compute(Valuation(NO_KEY, NO_KEY, rounds), me, banned)
        slot = slot_of(economy, context ^ (rounds & 0xFF))
        cached = self._cached[slot]
        if cached.economy != economy or cached.context != context or cached.rounds != rounds:
            self._hand.copy_from(me)
            for card in range(SOLDIER, i64(KINDS)):
                self._hand.cards[card] = MAX_CARDS
            cached = self._cached[slot] = self._compute(Valuation(economy, context, rounds), self._hand, banned)
        return cached

    def _compute(self, valuation: Valuation, me: Civilization, banned: i64) -> Valuation:
        style, purchases, after = self._style, self._purchases, self._after
        valuation.income = purchases.income(me)
        rate = purchases.arming_rate(me) if style.growth else 0.0
        turns = min(style.growth * PAYBACK_TURNS, float(valuation.rounds))
        prices = self._game.trade_table.prices(me)
        for item in self._game.for_sale:
            price = prices[item]
            valuation.battle_items |= i64(item >= SOLDIER) << item
            if banned >> item & 1 or not me.has_parts(price):
                continue
            simulate_purchase(me, after, item, price)
            in_battle = self._battle_value(me, after, item, price)
            growth = (
                purchases.investment_value(rate, after, item, price, turns) if style.growth and item < SOLDIER else 0.0
            )
            valuation.battle_items |= i64(in_battle > 0) << item
            valuation.values[item] = self._weighted(item, in_battle + growth * style.eagerness)
            valuation.values[KINDS + item] = self._weighted(item, in_battle + growth * style.nerve)
        for unit in range(SOLDIER, i64(ATTACK)):
            if self._is_clearly_best(valuation, unit):
                valuation.clear_best = unit
        return valuation

    def _is_clearly_best(self, valuation: Valuation, unit: i64) -> bool:
        values = valuation.values
        threshold = min(values[unit], values[KINDS + unit]) - CLEAR_LEAD
        for item in self._game.for_sale:
            if item != unit and max(values[item], values[KINDS + item]) >= threshold:
                return False
        return threshold > 0

    def _battle_value(self, me: Civilization, after: Civilization, item: i64, price: Price) -> float:
        """What a purchase is worth in battle."""
        game, purchases = self._game, self._purchases
        in_battle = purchases.battle_value(me, after, item, price)
        if item >= SOLDIER and in_battle > 0:
            return in_battle
        if item >= SOLDIER and game.strength(after) > game.strength(me):
            return WASTEFUL
        custom = purchases.custom_battle_value(me, after) if self._custom_formulas else 0.0
        return custom if custom > 0 else min(0.0, in_battle) if item < SOLDIER else 0.0

    def _weighted(self, item: i64, worth: float) -> float:
        value = worth * self._style.preferences[item]
        return value if value > 0 or item >= SOLDIER else 0.0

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
from simcli_strategies.wildcard.appraiser import Appraiser
from simcli_strategies.wildcard.budget import Budget, imagine_purchase
from simcli_strategies.wildcard.notebook import COUNT_BITS, NO_KEY, Valuation, estate_key, notebook_of, slot_of
from simcli_strategies.wildcard.style import Style

PAYBACK_TURNS: Final = 12  # an investment must pay for itself within this many turns, times the style's `growth`
POOR_BUY: Final = -1.0  # a weapon that wastes its parts, and is bought only if it decides a battle
CLEARLY: Final = 1e-6  # a difference of values that no rounding of a merit loses
REVALUE_EVERY: Final = 10  # rounds
ITEM_BITS: Final = 12  # a bit for each card from FARM on


@final
class Valuer:
    """Values follow from land, workers and army, so they stand until one of those changes, or for a few rounds."""

    def __init__(self, game: WildCard, style: Style, budget: Budget, appraiser: Appraiser) -> None:
        self._game: Final = game
        self._style: Final = style
        self._budget: Final = budget
        self._appraiser: Final = appraiser
        self._house_numbers: Final = game.house_numbers
        self._horizon: Final = min(style.horizon, game.max_rounds)
        self._payback: Final[i64] = math.ceil(style.growth * PAYBACK_TURNS)
        notebook = notebook_of(game)
        self._kept: Final = notebook.valuations
        self._taste: Final = notebook.number_of(style.taste())
        self._valuation = self._kept[0]
        self._holdings: Final = empty_civilization()  # as they then stood
        self._hand: Final = empty_civilization()
        self._after: Final = empty_civilization()
        self._studied: i64 = NO_KEY  # what the appraiser's study, and the style, come to as a key
        self._digest: i64 = 0  # as `Appraiser.terms` last stood, under a house rule
        self.new_game = True

    def valuation(self, view: WildCardView, me: Civilization) -> Valuation:
        """It has 0 for an item that is forbidden or useless. It may have a value for one whose parts are missing."""
        moved = self._holdings.copy_holdings(me) or self.new_game
        changed = moved or me.round % REVALUE_EVERY == 0
        if self._house_numbers:
            digest, self._digest = self._digest, self._appraiser.terms(me)
            if digest != self._digest and not moved:
                self._study(me, view.banned_items())
                changed = True
        if changed:
            banned = view.banned_items()
            if self.new_game:
                self.new_game = False
                self._budget.learn_bans(view)
                self._study(me, banned)
            self._valuation = self._revalued(me, banned)
            self._budget.expect(self._valuation.income)
        return self._valuation

    def _study(self, me: Civilization, banned: i64) -> None:
        """By the keys alone, only blacksmiths move a price."""
        blacksmiths = me.cards[BLACKSMITH]
        key: i64 = NO_KEY
        if not self._house_numbers and blacksmiths >> COUNT_BITS == 0:
            key = (self._taste << COUNT_BITS | blacksmiths) << ITEM_BITS | banned >> FARM
        if key == NO_KEY or key != self._studied:
            self._studied = key
            self._appraiser.study(me, banned)

    def _revalued(self, me: Civilization, banned: i64) -> Valuation:
        """By the keys alone, an army adds nothing but parts. So one valuation serves any army, and is kept."""
        estate, terms = estate_key(me), self._studied << ITEM_BITS | banned >> FARM
        rounds = min(self._payback, self._horizon - me.round)
        if estate | terms < 0:
            return self._filled(Valuation(NO_KEY, NO_KEY, rounds), me, banned)
        slot = slot_of(estate, terms ^ (rounds & 0xFF))
        kept = self._kept[slot]
        if kept.estate != estate or kept.terms != terms or kept.rounds != rounds:
            self._hand.become(me)
            for card in range(SOLDIER, i64(KINDS)):
                self._hand.cards[card] = MAX_CARDS
            kept = self._kept[slot] = self._filled(Valuation(estate, terms, rounds), self._hand, banned)
        return kept

    def _filled(self, valuation: Valuation, me: Civilization, banned: i64) -> Valuation:
        style, appraiser, after = self._style, self._appraiser, self._after
        valuation.income = appraiser.income(me)
        pace = appraiser.pace(me) if style.growth else 0.0
        turns = min(style.growth * PAYBACK_TURNS, float(valuation.rounds))
        prices = self._game.nature.prices(me)
        for item in self._game.for_sale:
            price = prices[item]
            valuation.arms |= i64(item >= SOLDIER) << item
            if banned >> item & 1 or not me.has_parts(price):
                continue
            imagine_purchase(me, after, item, price)
            arms = self._arms(me, after, item, price)
            growth = appraiser.growth(pace, after, item, price, turns) if style.growth and item < SOLDIER else 0.0
            valuation.arms |= i64(arms > 0) << item
            valuation.values[item] = self._weighed(item, arms + growth * style.eagerness)
            valuation.values[KINDS + item] = self._weighed(item, arms + growth * style.nerve)
        for unit in range(SOLDIER, i64(ATTACK)):
            if self._stands_out(valuation, unit):
                valuation.favourite = unit
        return valuation

    def _stands_out(self, valuation: Valuation, unit: i64) -> bool:
        values = valuation.values
        bar = min(values[unit], values[KINDS + unit]) - CLEARLY
        for item in self._game.for_sale:
            if item != unit and max(values[item], values[KINDS + item]) >= bar:
                return False
        return bar > 0

    def _arms(self, me: Civilization, after: Civilization, item: i64, price: Price) -> float:
        """What a purchase is worth in battle."""
        game, appraiser = self._game, self._appraiser
        arms = appraiser.arms(me, after, item, price)
        if item >= SOLDIER and arms > 0:
            return arms
        if item >= SOLDIER and game.strength(after) > game.strength(me):
            return POOR_BUY
        militia = appraiser.militia(me, after) if self._house_numbers else 0.0
        return militia if militia > 0 else min(0.0, arms) if item < SOLDIER else 0.0

    def _weighed(self, item: i64, worth: float) -> float:
        value = worth * self._style.likings[item]
        return value if value > 0 or item >= SOLDIER else 0.0

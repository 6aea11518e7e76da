# compiled by mypyc
"""Chooses which character to take in the draft."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from simcli.engine.buffers import IntBuffer
from simcli.engine.rng import Rng
from simcli.games.citadels.bitsets import bit, bits_below, has, popcount
from simcli.games.citadels.constants import (
    ARCHITECT,
    ASSASSIN,
    BISHOP,
    DESTROY,
    INCOME,
    KILL,
    KINDS,
    KING,
    MAGICIAN,
    MERCHANT,
    NONE,
    PICK,
    REDRAW,
    ROB,
    SET_ASIDE,
    SWAP,
    THIEF,
    WARLORD,
)
from simcli.games.citadels.game import Citadels
from simcli.games.citadels.view import CitadelsView
from simcli_strategies.citadels.district_values import DistrictValues
from simcli_strategies.citadels.rivals import Rivals
from simcli_strategies.citadels.style import Style

USEFUL_SHARE: Final = 0.8  # the share of unseen cards that it assumes to be worth building
USEFUL_GOLD: Final = 15  # gold above this amount is not worth stealing or guarding
TYPICAL_COST: Final = 3.0
LOWEST: Final = -1e18
ATTACKERS: Final[i64] = 1 << ASSASSIN | 1 << THIEF | 1 << WARLORD
# A seat that may name neither of these is assumed to be banned from the ability.
TARGETS: Final = 1 << KING | 1 << WARLORD


@final
class Drafter:
    def __init__(self, game: Citadels, style: Style, values: DistrictValues, rivals: Rivals) -> None:
        self._game: Final = game
        self._style: Final = style
        self._values: Final = values
        self._rivals: Final = rivals
        self._seats: Final = game.seats
        self.earners: Final[i64] = sum([1 << each for each, colour in enumerate(game.income_colour) if colour != NONE])
        # The districts that the Warlord destroys for nothing, and for 1 gold or less.
        self._free: Final = game.affordable(game.warlord_discount)
        self._cheap: Final = game.affordable(game.warlord_discount + 1)

    def pick(self, view: CitadelsView, legal: IntBuffer, rng: Rng) -> i64:
        style, values, rivals = self._style, self._values, self._rivals
        rivals.update(view)
        denial = 0.0
        if style.models_rivals and self._order(view, rivals.leader) > self._order(view, view.seat):
            denial = style.denial * rivals.threat(rivals.leader)
        gold, cards = view.gold_of(view.seat) + self._game.turn_gold, float(popcount(values.wanted))
        plain_turn = values.plan(values.wanted, gold, 1)  # the profit of taking gold and building once
        too_costly = values.wanted & ~self._game.affordable(gold)
        best: i64 = NONE
        best_worth = LOWEST
        for index in range(legal.count):
            character = legal.items[index] - PICK
            earned = self.earnings(view, view.seat, character)
            worth = float(earned) + self._ability(view, view.seat, character, cards)
            if earned > 0 or character == ARCHITECT:
                builds = self._game.builds(character)
                if too_costly or builds != 1:
                    worth += style.extra_build * (values.plan(values.wanted, gold + earned, builds) - plain_turn)
            worth += style.attack_bonus * float(ATTACKERS >> character & 1)
            if style.models_rivals:
                worth -= self._risk(view, character, max(0.0, worth) + 0.5 * (float(self._game.turn_gold) + plain_turn))
            if denial > 0:
                worth += denial * self.appeal(view, rivals.leader, character)
            worth += style.whim * rng.random()
            if worth > best_worth:
                best, best_worth = character, worth
        return best

    def set_aside(self, view: CitadelsView, legal: IntBuffer, rng: Rng) -> i64:
        """With two players: discards the character that the other would like best."""
        self._rivals.find_leader(view)
        best: i64 = NONE
        best_worth = LOWEST
        for index in range(legal.count):
            character = legal.items[index] - SET_ASIDE
            worth = self.appeal(view, self._rivals.leader, character) + self._style.whim * rng.random()
            if worth > best_worth:
                best, best_worth = character, worth
        return best

    def _order(self, view: CitadelsView, seat: i64) -> i64:
        return seat - view.crown if seat >= view.crown else seat - view.crown + self._seats

    def appeal(self, view: CitadelsView, seat: i64, character: i64) -> float:
        """What a character offers a rival, going by what everyone can see."""
        cards = USEFUL_SHARE * float(view.cards_of(seat))
        appeal = float(self.earnings(view, seat, character)) + self._ability(view, seat, character, cards)
        if character == ARCHITECT:
            affordable = float(view.gold_of(seat) + self._game.turn_gold) / TYPICAL_COST
            appeal += self._style.haste * max(0.0, min(affordable, float(self._game.builds(ARCHITECT))) - 1.0)
        return appeal

    def earnings(self, view: CitadelsView, seat: i64, character: i64) -> i64:
        if not has(self.earners, character):
            return 0
        earnings = self._game.merchant_gold if character == MERCHANT else i64(0)
        return earnings + view.income_as(character, seat) if seat != view.seat or view.allows(INCOME) else earnings

    def _ability(self, view: CitadelsView, seat: i64, character: i64, cards: float) -> float:
        """What a character is worth besides its gold, to a seat that holds `cards` useful cards."""
        style, rival = self._style, seat != view.seat
        if character == ASSASSIN:
            return style.murder * style.aggression if rival or view.allowed_set(KILL, TARGETS) else 0.0
        if character == THIEF:
            return style.theft * self._gold_of_others(view, seat) if rival or view.allowed_set(ROB, TARGETS) else 0.0
        if character == MAGICIAN:
            return self._magician_value(view, seat, cards)
        if character == KING:
            return style.crown
        if character == BISHOP:
            return style.protection * float(view.districts_of(seat)) if has(view.hidden_set(), WARLORD) else 0.0
        if character == ARCHITECT:
            drawn = USEFUL_SHARE * float(min(self._game.architect_cards, view.deck_size))
            return self._values.hand_worth(cards + drawn) - self._values.hand_worth(cards)
        if character == WARLORD:
            return style.destruction * style.aggression * (1.0 if rival else self._destruction_prospects(view))
        return 0.0

    def _gold_of_others(self, view: CitadelsView, seat: i64) -> float:
        gold = -_worth_stealing(view, seat)
        for each in range(self._seats):
            gold += _worth_stealing(view, each)
        return float(gold) / self._rivals.count

    def _magician_value(self, view: CitadelsView, seat: i64, cards: float) -> float:
        hands = bits_below(self._seats)
        if seat == view.seat:
            hands = view.allowed_set(SWAP, hands & ~bit(seat)) | (bit(seat) if view.allows(REDRAW) else i64(0))
        most: i64 = 0
        for other in range(self._seats):
            most = max(most, view.cards_of(other) * (hands >> other & 1))
        return max(0.0, self._values.hand_worth(USEFUL_SHARE * float(most)) - self._values.hand_worth(cards))

    def _destruction_prospects(self, view: CitadelsView) -> float:
        """How good the Warlord's prospects are: 1 if a rival has a district that it destroys for nothing."""
        best = 0.0
        for seat in range(self._seats):
            cheap = view.allowed_set(DESTROY + seat * KINDS, view.city_set(seat) & self._cheap)
            if cheap and seat != view.seat:
                best = max(best, self._rivals.threat(seat) * (1.0 if cheap & self._free else 0.4))
        return best * self._rivals.count

    def _risk(self, view: CitadelsView, character: i64, at_stake: float) -> float:
        """The expected loss to the Assassin and the Thief. `at_stake` is the value of the turn that a murder costs."""
        earlier = view.hidden_set() & ~view.character_set(view.seat) & bits_below(character)
        risk = self._style.fear_of_murder * at_stake if has(earlier, ASSASSIN) else 0.0
        if has(earlier, THIEF):
            risk += self._style.fear_of_theft * float(_worth_stealing(view, view.seat))
        return risk


def _worth_stealing(view: CitadelsView, seat: i64) -> i64:
    return min(view.gold_of(seat), i64(USEFUL_GOLD))

# compiled by mypyc
"""How the built-in players of Citadels take a turn."""

from __future__ import annotations

from typing import Final, cast, final

from mypy_extensions import i64

from simcli.engine.buffers import IntBuffer
from simcli.engine.policy import Policy
from simcli.engine.view import View
from simcli.games.citadels.bitsets import bit, bits_below, has, lowest, popcount
from simcli.games.citadels.constants import (
    ARCHITECT,
    BUILD,
    DECLINE,
    DESTROY,
    DISCARD,
    DONE,
    DRAW_CARDS,
    END_TURN,
    INCOME,
    KEEP,
    KILL,
    KINDS,
    LABORATORY,
    MAGICIAN,
    MAX_SEATS,
    MERCHANT,
    NONE,
    PICK,
    RECOVER,
    REDRAW,
    ROB,
    ROLES,
    SCHOOL_OF_MAGIC,
    SET_ASIDE,
    SMITHY,
    SMITHY_PRICE,
    SWAP,
    TAKE_GOLD,
    THIEF,
    USE_LABORATORY,
    USE_SMITHY,
    WARLORD,
)
from simcli.games.citadels.game import Citadels
from simcli.games.citadels.piles import COLOUR_OF
from simcli.games.citadels.view import CitadelsView
from simcli_strategies.citadels.district_values import DistrictValues
from simcli_strategies.citadels.drafting import TYPICAL_COST, USEFUL_SHARE, Drafter
from simcli_strategies.citadels.rivals import Rivals
from simcli_strategies.citadels.style import Style
from simcli_strategies.citadels.targeting import Targeting

POOR_CARD: Final = 1.0  # a card worth less is better exchanged
WORKSHOPS: Final = 1 << LABORATORY | 1 << SMITHY


def _among(legal: IntBuffer, first: i64, count: i64) -> i64:
    """The set of the n below `count` (characters, districts or seats) for which action `first + n` is legal."""
    members: i64 = 0
    for index in range(legal.count):
        member = legal.items[index] - first
        if 0 <= member < count:
            members |= bit(member)
    return members


def _as_set(legal: IntBuffer) -> i64:
    """The legal actions as a bitset. The bit BUILD stands for all actions from BUILD up, which would not fit."""
    actions: i64 = 0
    for index in range(legal.count):
        actions |= bit(min(legal.items[index], i64(BUILD)))
    return actions


@final
class CitadelsPolicy(Policy):
    def __init__(self, game: Citadels, style: Style) -> None:
        super().__init__()
        self._game: Final = game
        self._style: Final = style
        self._values: Final = DistrictValues(game, style)
        self._rivals: Final = Rivals(game.seats, style)
        self._drafter: Final = Drafter(game, style, self._values, self._rivals)
        self._targeting: Final = Targeting(game, style, self._rivals, self._drafter)

    def choose(self, view: View, legal: IntBuffer) -> i64:
        own_view, first = cast(CitadelsView, view), legal.items[0]
        self._values.update(own_view)
        if PICK <= first < SET_ASIDE:
            return PICK + self._drafter.pick(own_view, legal, self.rng)
        if SET_ASIDE <= first < KILL:
            return SET_ASIDE + self._drafter.set_aside(own_view, legal, self.rng)
        if KEEP <= first < DISCARD:
            return KEEP + self._best_card(own_view, _among(legal, KEEP, KINDS))
        if first == DONE or DISCARD <= first < USE_LABORATORY:
            worst = self._worst_card(own_view, _among(legal, DISCARD, KINDS))
            return i64(DONE) if legal.has(DONE) and self._held_worth(own_view, worst) >= POOR_CARD else DISCARD + worst
        if first in (RECOVER, DECLINE):
            return RECOVER if self._worth_recovering(own_view) else DECLINE
        action = self._act(own_view, legal)
        return first if action == NONE else action

    def _act(self, view: CitadelsView, legal: IntBuffer) -> i64:
        """The next step of a turn, in this order: name a victim, improve the hand, gather, build, destroy."""
        game, character, offered = self._game, view.called_number(), _as_set(legal)
        action: i64 = NONE
        if character <= THIEF:
            action = self._name_victim(view, offered, character == THIEF)
            if action != NONE:
                return action

        gathering = offered & (bit(TAKE_GOLD) | bit(DRAW_CARDS)) != 0
        income = view.income_as(character, view.seat) if has(offered, INCOME) else i64(0)
        gold = view.gold_of(view.seat) + income
        if not game.bonus_at_start and gathering and character == MERCHANT:
            gold += game.merchant_gold
        if character == MAGICIAN and self._next_build(view, gold + game.turn_gold if gathering else gold) == NONE:
            action = self._use_magician(view, offered)
        if self._values.city & WORKSHOPS and action == NONE and game.powers:
            action = self._use_powers(view, legal, gold, has(offered, USE_SMITHY))
        if action != NONE:
            return action
        if gathering:
            draws = has(offered, DRAW_CARDS) and (not has(offered, TAKE_GOLD) or self._needs_cards(view, gold))
            return DRAW_CARDS if draws else TAKE_GOLD

        district = self._next_build(view, gold) if has(offered, BUILD) else i64(NONE)
        can_build = district != NONE and legal.has(BUILD + district)
        if income > 0 and not (can_build and self._raises_income(district, character)):
            return INCOME
        if can_build:
            return BUILD + district
        if character == WARLORD:
            action = self._destruction(view, legal)
        return i64(END_TURN) if action == NONE and has(offered, END_TURN) else action

    def _next_build(self, view: CitadelsView, gold: i64) -> i64:
        return self._values.best_build(self._values.wanted, gold, view.builds_left)

    def _raises_income(self, district: i64, character: i64) -> bool:
        return COLOUR_OF[district] == self._game.income_colour[character] or district == SCHOOL_OF_MAGIC

    def _needs_cards(self, view: CitadelsView, gold: i64) -> bool:
        """Whether to draw: its gold already pays for its hand, and more would build nothing better now."""
        game, values, builds = self._game, self._values, view.builds_left
        wanted = values.wanted
        if game.turn_gold == 0:
            return True
        if values.rounds_left == 0:
            in_need = gold > 0
        elif not game.bonus_at_start and view.called_number() == ARCHITECT and game.architect_cards > 0:
            return False
        elif wanted == 0:
            return True
        else:
            few = popcount(wanted) <= 1 + builds
            in_need = few and float(values.cost_of(wanted) - gold) <= self._style.draw_threshold
        return in_need and values.plan(wanted, gold + game.turn_gold, builds) <= values.plan(wanted, gold, builds)

    # Cards.

    def _best_card(self, view: CitadelsView, kinds: i64) -> i64:
        best: i64 = NONE
        best_worth = -1.0
        while kinds:
            district = lowest(kinds)
            kinds &= kinds - 1
            worth = self._values.card_worth(view, district, view.hand_count(district) > 0)
            if worth > best_worth:
                best, best_worth = district, worth
        return best

    def _held_worth(self, view: CitadelsView, district: i64) -> float:
        return self._values.card_worth(view, district, view.hand_count(district) > 1)

    def _worst_card(self, view: CitadelsView, kinds: i64) -> i64:
        worst: i64 = NONE
        worst_worth = 1e18
        while kinds:
            district = lowest(kinds)
            kinds &= kinds - 1
            worth = self._held_worth(view, district)
            if worth < worst_worth:
                worst, worst_worth = district, worth
        return worst

    def _worth_recovering(self, view: CitadelsView) -> bool:
        values, ruin = self._values, view.ruin_number()
        worth = values.card_worth(view, ruin, view.hand_count(ruin) > 0)
        return values.rounds_left > 0 and popcount(values.wanted) < 3 and worth >= POOR_CARD

    def _use_powers(self, view: CitadelsView, legal: IntBuffer, gold: i64, has_smithy: bool) -> i64:
        values = self._values
        may_buy = has_smithy and not values.wanted
        if may_buy and (values.rounds_left > 0 or (view.builds_left > 0 and gold > SMITHY_PRICE)):
            return USE_SMITHY
        if has(values.city, LABORATORY):
            worst = self._worst_card(view, _among(legal, USE_LABORATORY, KINDS))
            if worst != NONE:
                cards = popcount(values.wanted)
                surplus = float(cards) > values.rounds_left + float(view.builds_left) or cards > 3
                if surplus or self._held_worth(view, worst) == 0:
                    return USE_LABORATORY + worst
        return NONE

    # The characters' abilities.

    def _name_victim(self, view: CitadelsView, offered: i64, robbing: bool) -> i64:
        verb: i64 = ROB if robbing else KILL
        named = offered >> verb & bits_below(ROLES)
        victim = self._targeting.victim(view, named, robbing, self.rng) if named else i64(NONE)
        return victim if victim == NONE else verb + victim

    def _use_magician(self, view: CitadelsView, offered: i64) -> i64:
        """Swaps for a better hand, or else exchanges poor cards."""
        values, seats = self._values, offered >> SWAP & bits_below(MAX_SEATS)
        may_redraw = has(offered, REDRAW) and view.deck_size > 0
        if not seats and not may_redraw:
            return NONE
        self._rivals.update(view)
        size, wanted = float(view.cards_of(view.seat)), float(popcount(values.wanted))
        best: i64 = NONE
        best_worth = values.hand_worth(wanted)
        if may_redraw and self._held_worth(view, self._worst_card(view, view.hand_set())) < POOR_CARD:
            best, best_worth = REDRAW, values.hand_worth(wanted + USEFUL_SHARE * (size - wanted))
        while seats:
            seat = lowest(seats)
            seats &= seats - 1
            theirs = values.hand_worth(USEFUL_SHARE * float(view.cards_of(seat)))
            harm = (theirs - values.hand_worth(USEFUL_SHARE * size)) * self._rivals.threat(seat)
            worth = theirs + self._style.aggression * harm + 0.01 * self.rng.random()
            if worth > best_worth + 0.01:
                best, best_worth = SWAP + seat, worth
        return best

    def _destruction(self, view: CitadelsView, legal: IntBuffer) -> i64:
        game, style, values = self._game, self._style, self._values
        best: i64 = NONE
        best_worth = 0.0
        self._rivals.update(view)
        for index in range(legal.count):
            action = legal.items[index]
            seat, district = (action - DESTROY) // KINDS, (action - DESTROY) % KINDS
            if action < DESTROY or seat == view.seat:
                continue
            harm = float(game.points[district])
            if values.rounds_left > 0:
                about_to_finish = style.models_rivals and view.districts_of(seat) + 1 >= game.city_size
                harm += style.haste + (TYPICAL_COST if about_to_finish else 0.0)
            worth = style.aggression * self._rivals.threat(seat) * harm + 0.01 * self.rng.random()
            worth -= values.gold_worth * float(view.destroy_price(district, seat)) + 0.01
            if worth > best_worth:
                best, best_worth = action, worth
        return best

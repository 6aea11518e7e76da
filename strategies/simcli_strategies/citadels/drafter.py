# compiled by mypyc
"""Which character to take, and whom to name as the Assassin or the Thief."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.core.rng import Rng
from simcli.games.citadels.cards import (
    ARCHITECT,
    ASSASSIN,
    BISHOP,
    DESTROY,
    INCOME,
    KILL,
    KINDS,
    KING,
    MAGICIAN,
    MAX_SEATS,
    MERCHANT,
    NONE,
    REDRAW,
    ROB,
    ROLES,
    SWAP,
    THIEF,
    WARLORD,
)
from simcli.games.citadels.game import Citadels
from simcli.games.citadels.sets import has, lowest, only, size_of
from simcli.games.citadels.view import CitadelsView
from simcli_strategies.citadels.appraiser import Appraiser
from simcli_strategies.citadels.style import Style

USEFUL_SHARE: Final = 0.8  # of the cards in a hand that it cannot see
USEFUL_GOLD: Final = 15  # more than this is not worth stealing, or guarding
TYPICAL_COST: Final = 3.0
LOWEST: Final = -1e18


@final
class Drafter:
    def __init__(self, game: Citadels, style: Style, appraiser: Appraiser) -> None:
        self._game: Final = game
        self._style: Final = style
        self._appraiser: Final = appraiser
        self._chances: Final = vec[float]([0.0] * (MAX_SEATS * ROLES))  # by seat and character

    # The draft.

    def pick(self, view: CitadelsView, offered: i64, rng: Rng) -> i64:
        style, appraiser = self._style, self._appraiser
        leader: i64 = self._leader(view) if style.watchful else view.seat
        denial = 0.0
        if self._order(view, leader) > self._order(view, view.seat):
            denial = style.denial * appraiser.threat(view, leader)
        plain_turn = appraiser.plan(appraiser.wanted, view.gold(view.seat) + self._game.turn_gold, 1)
        best: i64 = NONE
        best_worth = LOWEST
        rest = offered
        while rest:
            character = lowest(rest)
            rest &= rest - 1
            worth = self._own_gain(view, character, plain_turn)
            if style.watchful:
                worth -= self._risk(view, character, max(0.0, worth) + 0.5 * (float(self._game.turn_gold) + plain_turn))
            if denial > 0:
                worth += denial * self.appeal(view, leader, character)
            worth += style.whim * rng.random()
            if worth > best_worth:
                best, best_worth = character, worth
        return best

    def set_aside(self, view: CitadelsView, offered: i64, rng: Rng) -> i64:
        """The character that the other player would like best."""
        best: i64 = NONE
        best_worth = LOWEST
        while offered:
            character = lowest(offered)
            offered &= offered - 1
            worth = self.appeal(view, self._leader(view), character) + self._style.whim * rng.random()
            if worth > best_worth:
                best, best_worth = character, worth
        return best

    def _order(self, view: CitadelsView, seat: i64) -> i64:
        return (seat - view.crown) % self._game.seats

    def _leader(self, view: CitadelsView) -> i64:
        """The rival that stands best."""
        leader: i64 = 0
        best = LOWEST
        for turn in range(1, self._game.seats):
            seat = (view.seat + turn) % self._game.seats
            prospects = self._appraiser.prospects(view, seat)
            if prospects > best:
                leader, best = seat, prospects
        return leader

    def appeal(self, view: CitadelsView, seat: i64, character: i64) -> float:
        """What a character offers a seat, going by what everyone can see."""
        cards = USEFUL_SHARE * float(view.hand_size(seat))
        appeal = self._gain(view, seat, character, cards)
        if character == ARCHITECT:
            affordable = float(view.gold(seat) + self._game.turn_gold) / TYPICAL_COST
            appeal += self._style.haste * max(0.0, min(affordable, float(self._game.builds(ARCHITECT))) - 1.0)
        return appeal

    def _own_gain(self, view: CitadelsView, character: i64, plain_turn: float) -> float:
        """What a character adds to a turn of taking gold and building once, which has the profit `plain_turn`."""
        game, style, appraiser, seat = self._game, self._style, self._appraiser, view.seat
        gain = self._gain(view, seat, character, float(size_of(appraiser.wanted)))
        gold, earned = view.gold(seat) + game.turn_gold, self._earnings(view, seat, character)
        if earned > 0 or character == ARCHITECT:
            more = appraiser.plan(appraiser.wanted, gold + earned, game.builds(character))
            gain += style.extra_build * (more - plain_turn)
        if character == ASSASSIN or character == THIEF or character == WARLORD:
            gain += style.menace
        return gain

    def _earnings(self, view: CitadelsView, seat: i64, character: i64) -> i64:
        earnings = self._game.merchant_gold if character == MERCHANT else i64(0)
        if self._game.income_colour[character] != NONE and (seat != view.seat or view.allows(INCOME)):
            earnings += view.income_as(character, seat)
        return earnings

    def _gain(self, view: CitadelsView, seat: i64, character: i64, cards: float) -> float:
        game, style, appraiser, rival = self._game, self._style, self._appraiser, seat != view.seat
        gain = float(self._earnings(view, seat, character))
        if character == ASSASSIN:
            if rival or view.allows(KILL + KING) or view.allows(KILL + WARLORD):
                gain += style.murder * style.aggression
        elif character == THIEF:
            if rival or view.allows(ROB + KING) or view.allows(ROB + WARLORD):
                gain += style.theft * self._gold_of_others(view, seat)
        elif character == MAGICIAN:
            gain += self._magic(view, seat, cards)
        elif character == KING:
            gain += style.crown
        elif character == BISHOP:
            gain += style.shelter * float(view.city_size(seat)) if has(view.hidden_set(), WARLORD) else 0.0
        elif character == ARCHITECT:
            drawn = USEFUL_SHARE * float(min(game.architect_cards, view.deck_size))
            gain += appraiser.hand_worth(cards + drawn) - appraiser.hand_worth(cards)
        elif character == WARLORD:
            gain += style.siege * style.aggression * (1.0 if rival else self._siege(view))
        return gain

    def _gold_of_others(self, view: CitadelsView, seat: i64) -> float:
        gold: i64 = 0
        for other in range(self._game.seats):
            if other != seat:
                gold += min(view.gold(other), i64(USEFUL_GOLD))
        return float(gold) / float(self._game.seats - 1)

    def _magic(self, view: CitadelsView, seat: i64, cards: float) -> float:
        own = seat == view.seat
        most = view.hand_size(seat) if not own or view.allows(REDRAW) else i64(0)
        for other in range(self._game.seats):
            if other != seat and (not own or view.allows(SWAP + other)):
                most = max(most, view.hand_size(other))
        return max(0.0, self._appraiser.hand_worth(USEFUL_SHARE * float(most)) - self._appraiser.hand_worth(cards))

    def _siege(self, view: CitadelsView) -> float:
        """How good the Warlord's prospects are: 1 if a rival has a district that it destroys for nothing."""
        game = self._game
        best = 0.0
        for seat in range(game.seats):
            kinds = i64(0) if seat == view.seat else view.city_set(seat)
            while kinds:
                district = lowest(kinds)
                kinds &= kinds - 1
                if game.cost[district] <= game.warlord_discount + 1 and view.allows(DESTROY + seat * KINDS + district):
                    free = game.cost[district] <= game.warlord_discount
                    best = max(best, self._appraiser.threat(view, seat) * (1.0 if free else 0.4))
        return best * float(game.seats - 1)

    def _risk(self, view: CitadelsView, character: i64, at_stake: float) -> float:
        """The expected loss to the Assassin and the Thief. An obvious pick draws them."""
        style = self._style
        others = view.hidden_set() & ~view.character_set(view.seat) & ~only(character)
        risk = 0.0
        if character != ASSASSIN and has(others, ASSASSIN):
            risk += style.fear_of_murder * at_stake
        if character > THIEF and has(others, THIEF):
            risk += style.fear_of_theft * float(min(view.gold(view.seat), i64(USEFUL_GOLD)))
        return risk

    # Naming a victim.

    def victim(self, view: CitadelsView, named: i64, robbing: bool, rng: Rng) -> i64:
        """The best of a set of characters to kill or rob, or NONE if no rival can hold one."""
        named &= view.hidden_set() & ~view.character_set(view.seat)
        watchful = self._style.watchful
        if watchful:
            self._guess(view)
        best: i64 = NONE
        best_worth = LOWEST
        while named:
            character = lowest(named)
            named &= named - 1
            worth = self._expected_harm(view, character, robbing) if watchful else self._lure(view, character)
            worth *= 1.0 + (0.3 if watchful else 1.0) * rng.random()
            if worth > best_worth:
                best, best_worth = character, worth
        return best

    def _lure(self, view: CitadelsView, character: i64) -> float:
        """How much a character tempts the table, with no thought of who could have taken it."""
        earnings: i64 = 0
        for seat in range(self._game.seats):
            if seat != view.seat:
                earnings += self._earnings(view, seat, character)
        return 2.0 + float(earnings) / float(self._game.seats - 1) + (1.0 if character == ARCHITECT else 0.0)

    def _expected_harm(self, view: CitadelsView, character: i64, robbing: bool) -> float:
        harm = 0.0
        for seat in range(self._game.seats):
            chance = self._chances[seat * ROLES + character]
            if chance > 0:
                threat = self._appraiser.threat(view, seat)
                if robbing:
                    harm += chance * (float(view.gold(seat)) + 0.01) * (1.0 + threat)
                else:
                    turn = float(self._game.turn_gold) + self._style.haste + self.appeal(view, seat, character)
                    harm += chance * threat * turn
        return harm

    def _guess(self, view: CitadelsView) -> None:
        """The chance that each rival holds each character: by its appeal, among those that the draft leaves open."""
        seats, chances = self._game.seats, self._chances
        for seat in range(seats):
            suspects = i64(0) if seat == view.seat else view.suspect_set(seat)
            for character in range(i64(ROLES)):
                odds = 1.0 + self.appeal(view, seat, character) if has(suspects, character) else 0.0
                chances[seat * ROLES + character] = odds * odds * odds
            self._scale(seat * ROLES, 1, ROLES, 0.0)
        for _ in range(i64(2)):
            for character in range(i64(ROLES)):
                self._scale(character, ROLES, seats, 1.0)
            for seat in range(seats):
                self._scale(seat * ROLES, 1, ROLES, 0.0)

    def _scale(self, first: i64, stride: i64, count: i64, above: float) -> None:
        """Makes a seat's or a character's chances add up to 1, if they add up to more than `above`."""
        total = 0.0
        for index in range(count):
            total += self._chances[first + index * stride]
        if total > above:
            for index in range(count):
                self._chances[first + index * stride] /= total

# compiled by mypyc
"""Who would win a battle, now or after some turns of arming. It asks the game's own rules, so house rules count."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.core.state import NOBODY
from simcli.games.wildcard.cards import ARCHER, ATTACK, CATAPULT, FARMER, FOOD, SOLDIER
from simcli.games.wildcard.civilization import Civilization, Price, empty_civilization
from simcli.games.wildcard.game import WildCard
from simcli.games.wildcard.guesses import MEDIAN
from simcli.games.wildcard.view import WildCardView
from simcli_strategies.wildcard.notebook import NO_KEY, notebook_of, packed_eight

MOST_TURNS_KEPT: Final = 7
WARNING_ROUNDS: Final = 3  # how long before a truce ends it starts to fear attack


@final
class Scout:
    """A set of seats has a bit for each."""

    def __init__(self, game: WildCard) -> None:
        self._game: Final = game
        self._seats: Final = game.seats
        self._usual_battles: Final = not game.house_battles
        self._usual_numbers: Final = not game.house_numbers
        self._arms: Final = game.for_sale if game.house_numbers else vec[i64]([SOLDIER, ARCHER, CATAPULT])
        self._armies: Final = notebook_of(game).armies
        # By the keys alone: the strength that each purchase adds, and the most that a turn of them can.
        prices = game.nature.listed(empty_civilization())
        self._gains: Final = vec[i64]([_gain(game, item, prices[item]) for item in range(len(prices))])
        self._most_a_turn: Final = max(i64(0), max(self._gains[unit] for unit in self._arms)) * game.trades_per_turn
        self.rank: i64 = MEDIAN  # how strong it takes the hidden hand of a target to be
        self._victor: Final = empty_civilization()
        self._victim: Final = empty_civilization()
        self._trial: Final = empty_civilization()
        self._rival: Final = empty_civilization()
        # The last survey.
        self._rivals: i64 = 0
        self._turns: i64 = 0
        self._armed: Final = vec[Civilization]([empty_civilization() for _ in range(game.seats)])  # by seat
        self._known: i64 = 0  # the seats for which that is worked out

    # What it could conquer.

    def beaten(self, view: WildCardView, me: Civilization) -> i64:
        """The seats within reach against which it would prevail."""
        targets = view.target_bits()
        strength = self._game.strength(me) if self._usual_battles else i64(0)
        beaten: i64 = 0
        for target in range(self._seats):
            if targets >> target & 1 == 0:
                continue
            if self._usual_battles:  # no need to move the cards to find out
                beaten |= i64(strength > view.defence_of(target, self.rank)) << target
            else:
                view.read(target, self._rival, self.rank)
                beaten |= i64(self._prevails(me, self._rival)) << target
        return beaten

    def _prevails(self, attacker: Civilization, defender: Civilization) -> bool:
        """Whether the attacker would put the defender out, or at least come away with more cards."""
        self._victor.become(attacker)
        self._victor.cards[ATTACK] = max(i64(1), attacker.cards[ATTACK])  # it would have bought one
        held = self._victor.total(FOOD, ATTACK)
        self._victim.become(defender)
        self._victim.round = attacker.round
        self._game.battle(self._victor, self._victim)
        if not self._victor.alive:
            return False
        return not self._victim.alive or self._victor.total(FOOD, ATTACK) > held

    def fight(self, view: WildCardView, me: Civilization, target: i64) -> None:
        """Leaves `me` as an attack on a seat would."""
        view.read(target, self._rival, self.rank)
        self._game.battle(me, self._rival)

    # What could conquer it.

    def survey(self, view: WildCardView, turns: i64, gone: i64 = 0) -> None:
        """Has `threatened` fear so many turns of arming, by those who could reach it if the set `gone` were out."""
        truce = view.round + turns + WARNING_ROUNDS < self._game.first_battle_round
        self._rivals = i64(0) if truce else view.attacker_bits(gone)
        self._turns, self._known = turns, 0

    def threatened(self, view: WildCardView, me: Civilization) -> bool:
        """Whether any rival of the last survey would prevail."""
        if not self._rivals:
            return False
        defence: i64 = 0
        if self._usual_battles:
            me.round += self._turns
            defence = self._game.defence(me)
            me.round -= self._turns
        for seat in range(self._seats):
            if self._rivals >> seat & 1 and view.could_attack(seat):
                if self._usual_battles:
                    if self._could_exceed(view, seat, defence):
                        return True
                elif self._prevails(self._armed_rival(view, seat), me):
                    return True
        return False

    def _could_exceed(self, view: WildCardView, seat: i64, defence: i64) -> bool:
        if not self._usual_numbers:
            return self._game.strength(self._armed_rival(view, seat)) > defence
        lead = defence - view.strength_of(seat)
        if lead < 0 or lead >= self._turns * self._most_a_turn:
            return lead < 0
        return self.strength_after(view, seat, self._turns) > defence

    def _armed_rival(self, view: WildCardView, seat: i64) -> Civilization:
        rival = self._armed[seat]
        if self._known >> seat & 1 == 0:
            self._known |= 1 << seat
            view.read(seat, rival)
            self._arm(rival, self._turns)
        return rival

    def strength_after(self, view: WildCardView, seat: i64, turns: i64) -> i64:
        """How strong a seat could be after some turns. By the keys alone that follows from its cards, and is kept."""
        rival, cells = self._rival, self._armies.cells
        view.read(seat, rival)
        kept = self._usual_numbers and 0 <= turns <= MOST_TURNS_KEPT
        key = packed_eight(rival.cards, FOOD) * (MOST_TURNS_KEPT + 1) + turns if kept else i64(NO_KEY)
        at = self._armies.place(key, packed_eight(rival.cards, FARMER))
        if not cells[at]:
            self._arm(rival, turns)
            cells[at], cells[at + 1] = 1, self._game.strength(rival)
        return cells[at + 1]

    def _arm(self, civ: Civilization, turns: i64) -> None:
        """Plays turns in which a rival buys whatever adds the most strength."""
        game = self._game
        for _ in range(turns):
            civ.round += 1
            game.produce(civ)
            for _ in range(game.trades_per_turn):
                if not self._buy_strongest(civ):
                    break

    def _buy_strongest(self, civ: Civilization) -> bool:
        prices = self._game.nature.prices(civ)
        best: i64 = NOBODY
        most: i64 = 0
        for unit in self._arms:
            if civ.can_pay(prices[unit]):
                gain = self._gains[unit] if self._usual_numbers else self._house_gain(civ, unit, prices[unit])
                if gain > most:
                    best, most = unit, gain
        if best != NOBODY:
            civ.buy(best, prices[best])
        return best != NOBODY

    def _house_gain(self, civ: Civilization, item: i64, price: Price) -> i64:
        self._trial.become(civ)
        self._trial.buy(item, price)
        return self._game.strength(self._trial) - self._game.strength(civ)


def _gain(game: WildCard, item: i64, price: Price) -> i64:
    gain = game.unit_strength[item]
    for part in price.parts:
        gain -= price.cost[part] * game.unit_strength[part]
    return gain

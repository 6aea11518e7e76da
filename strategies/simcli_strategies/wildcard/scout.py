# compiled by mypyc
"""Who would win a battle, now or after some turns of arming. It asks the game's own rules, so house rules count."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.core.state import NOBODY
from simcli.games.wildcard.cards import ARCHER, ATTACK, CATAPULT, FOOD, SOLDIER
from simcli.games.wildcard.civilization import Civilization, empty_civilization
from simcli.games.wildcard.game import WildCard
from simcli.games.wildcard.guesses import MEDIAN
from simcli.games.wildcard.view import WildCardView

WARNING_ROUNDS: Final = 3  # how long before a truce ends it starts to fear attack


@final
class Scout:
    def __init__(self, game: WildCard) -> None:
        self._game: Final = game
        self._usual_battles: Final = not game.house_battles
        self._arms: Final = game.for_sale if game.house_ruled else vec[i64]([SOLDIER, ARCHER, CATAPULT])
        self.rank: i64 = MEDIAN  # how strong it takes the hidden hand of a target to be
        self._victor: Final = empty_civilization()
        self._victim: Final = empty_civilization()
        self._trial: Final = empty_civilization()
        self._rival: Final = empty_civilization()
        self._armed: Final = [empty_civilization() for _ in range(game.seats)]  # by seat, as `survey` expects them

    def prevails(self, attacker: Civilization, defender: Civilization) -> bool:
        """Whether the attacker would put the defender out, or at least come away with more cards."""
        if self._usual_battles:  # no need to move the cards to find out
            round_now, defender.round = defender.round, attacker.round
            defence = self._game.defence(defender)
            defender.round = round_now
            return self._game.strength(attacker) > defence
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

    def beats(self, view: WildCardView, me: Civilization, target: i64) -> bool:
        view.read(target, self._rival, self.rank)
        return self.prevails(me, self._rival)

    def next_strength(self, view: WildCardView, seat: i64) -> i64:
        """How strong a seat could be after its next turn."""
        view.read(seat, self._rival)
        self._arm(self._rival)
        return self._game.strength(self._rival)

    def beats_anyone(self, view: WildCardView, me: Civilization) -> bool:
        for target in range(view.seats):
            if view.can_reach(view.seat, target) and self.beats(view, me, target):
                return True
        return False

    def survey(self, view: WildCardView, turns: i64, gone: i64 = NOBODY) -> None:
        """Works out how each seat that can reach this one could be armed after some turns, if `gone` were out."""
        game = self._game
        truce = view.round + turns + WARNING_ROUNDS < game.first_battle_round
        for seat in range(view.seats):
            rival = self._armed[seat]
            rival.alive = False
            if not truce and view.can_reach(seat, view.seat, gone):
                view.read(seat, rival)
                rival.alive = rival.cards[ATTACK] > 0 or game.sells_attack
                for _ in range(turns):
                    self._arm(rival)

    def threatened(self, me: Civilization) -> bool:
        """Whether any rival of the last survey would prevail."""
        for rival in self._armed:
            if rival.alive and self.prevails(rival, me):
                return True
        return False

    def _arm(self, civ: Civilization) -> None:
        """Plays one turn in which a rival buys whatever adds the most strength."""
        game = self._game
        civ.round += 1
        game.produce(civ)
        for _ in range(game.trades_per_turn):
            best: i64 = NOBODY
            most = game.strength(civ)
            for unit in self._arms:
                price = game.price_of(civ, unit)
                if civ.can_pay(price):
                    self._trial.become(civ)
                    self._trial.buy(unit, price)
                    if game.strength(self._trial) > most:
                        best, most = unit, game.strength(self._trial)
            if best == NOBODY:
                return
            civ.buy(best, game.price_of(civ, best))

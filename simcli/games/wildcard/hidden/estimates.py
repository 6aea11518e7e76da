# compiled by mypyc
"""What anyone at the table could suppose of a hidden hand, from the rules, the round and the battles alone.

A guess has a rank. Ranks 1 to 5 are the hands that beat 10%, 30%, 50%, 70% and 90% of those that an understudy builds
in so many turns. Rank 0 has done nothing since it was last seen. They are alike for every seat, so they favour none.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.rng import Rng
from simcli.games.wildcard.cards import FOOD, GOLD
from simcli.games.wildcard.civilization import Civilization, empty_civilization
from simcli.games.wildcard.hidden.history_simulator import HistorySimulator

if TYPE_CHECKING:
    from simcli.games.wildcard.game import WildCard
    from simcli.games.wildcard.state import WildCardState

IDLE: Final = 0
MEDIAN: Final = 3
RANKS: Final = 6
DEALS: Final = 100


@final
class TypicalHands:
    """The hand of each rank after each number of turns without a battle. It is worked out as far as it is asked."""

    def __init__(self, game: WildCard, simulator: HistorySimulator, seat: i64) -> None:
        self._game: Final = game
        self._simulator: Final = simulator
        self._start: Final = game.starting_hand(seat)
        self._hands: Final = [self._start.copy() for _ in range(DEALS)]
        deck, rng = game.deck[:], Rng(0)
        for hand in self._hands:
            rng.shuffle_vec(deck)
            for index in range(len(deck) // game.seats):
                hand.cards[deck[index]] += 1
        self._ranked: Final = [self._rank()]  # by turns, then by rank

    def after(self, turns: i64, rank: i64) -> Civilization:
        while turns >= len(self._ranked):
            for hand in self._hands:
                self._simulator.take_turn(hand, len(self._ranked))
            self._ranked.append(self._rank())
        return self._ranked[turns][rank]

    def _rank(self) -> list[Civilization]:
        order = sorted(self._hands, key=lambda hand: (self._game.strength(hand), hand.total(FOOD, GOLD)))
        return [self._start, *[order[DEALS * tenths // 10].copy() for tenths in range(1, 10, 2)]]


@final
class EstimateCache:
    """The part that all games under the same rules share. It calls no hook until it is used."""

    def __init__(self, game: WildCard) -> None:
        self._game: Final = game
        self._simulator: HistorySimulator | None = None
        self._typical_hands: Final[list[TypicalHands]] = []

    def simulator(self) -> HistorySimulator:
        if self._simulator is None:
            self._simulator = HistorySimulator(self._game)
        return self._simulator

    def typical_hands(self, seat: i64) -> TypicalHands:
        index = seat if self._game.gold_per_seat else i64(0)
        while index >= len(self._typical_hands):
            self._typical_hands.append(TypicalHands(self._game, self.simulator(), len(self._typical_hands)))
        return self._typical_hands[index]


@final
class HandEstimates:
    """Every seat's hand at one rank, as one game goes on. Of the state it reads only the battles and the turns."""

    def __init__(self, game: WildCard, rank: i64) -> None:
        self._cache: Final = game.guesswork
        self._rank: Final = rank
        self._after_battle: Final[list[Civilization | None]] = [None for _ in range(game.seats)]
        self._turns: Final = vec[i64]([0] * game.seats)  # that those hands have had
        self._battles_applied: i64 = 0  # that they allow for
        self._result: Final = empty_civilization()

    def hand(self, state: WildCardState, seat: i64) -> Civilization:
        """It stands until the next call."""
        while self._battles_applied < len(state.battles):
            battle = state.battles[self._battles_applied]
            attacker = self._private_copy(battle.attacker, battle.round)
            defender = self._private_copy(battle.defender, battle.round if battle.defender_moved else battle.round - 1)
            self._cache.simulator().fight(battle, attacker, defender)
            self._battles_applied += 1
        self._result.copy_from(self._hand_after(seat, state.turns_begun(seat)))
        self._result.round, self._result.alive = state.round, True
        return self._result

    def _hand_after(self, seat: i64, turns: i64) -> Civilization:
        civ = self._after_battle[seat]
        if civ is None:
            return self._cache.typical_hands(seat).after(turns, self._rank)
        while self._turns[seat] < turns and self._rank != IDLE:
            self._turns[seat] += 1
            self._cache.simulator().take_turn(civ, self._turns[seat])
        return civ

    def _private_copy(self, seat: i64, turns: i64) -> Civilization:
        if self._after_battle[seat] is None:
            self._after_battle[seat] = self._hand_after(seat, turns).copy()
            self._turns[seat] = turns
        return self._hand_after(seat, turns)

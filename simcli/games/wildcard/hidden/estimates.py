# compiled by mypyc
"""Estimates of hidden hands, made only from what is public: the rules, the round and the battles.

`HistorySimulator` plays 100 random deals. The estimates of ranks 1 to 5 are the hands at the 10th, 30th, 50th, 70th and
90th percentiles of strength. Rank 0 is a hand that has done nothing since it was last seen. All seats use the same
deals, so the estimates favour none.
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
    """The hand of each rank after each number of turns without a battle, computed on demand."""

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
        self._ranked: Final = [self._rank()]  # The indices are [turns][rank].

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
    """What all games under the same rules share. It is built on first use, so creating it calls no house rule."""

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
    """Every seat's estimated hand at one rank, during one game. It reads only the state's battles and turns."""

    def __init__(self, game: WildCard, rank: i64) -> None:
        self._cache: Final = game.estimate_cache
        self._rank: Final = rank
        self._after_battle: Final[list[Civilization | None]] = [None for _ in range(game.seats)]
        self._turns: Final = vec[i64]([0] * game.seats)  # Each of those hands has played this many turns.
        self._battles_applied: i64 = 0  # This many of the state's battles have been applied to them.
        self._result: Final = empty_civilization()

    def hand(self, state: WildCardState, seat: i64) -> Civilization:
        """A seat's estimated hand now. The next call overwrites the object that is returned."""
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

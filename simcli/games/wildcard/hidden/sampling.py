# compiled by mypyc
"""Determinization: samples a state that fits what one seat knows, by dealing the unseen cards and simulating play."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, cast, final

from librt.vecs import append, vec
from mypy_extensions import i64

from simcli.engine.rng import Rng
from simcli.engine.state import NOBODY
from simcli.games.wildcard.cards import ATTACK, ATTACKING, CARDS, DECK_KINDS, FARM, KINDS, RESOURCE_KINDS, TRADING
from simcli.games.wildcard.civilization import Civilization
from simcli.games.wildcard.counters import BOUGHT, DEALT, TURNS

if TYPE_CHECKING:
    from simcli.games.wildcard.state import WildCardState

IDLE_ROUNDS: Final = 30.0  # After this many rounds without attacking, a seat may be sampled as having bought nothing.


def sample(real: WildCardState, viewer: i64, rng: Rng) -> WildCardState:
    state = cast("WildCardState", real.clone_with(rng))
    _erase_secrets(state, viewer)
    Determinizer(state, viewer).determinize()
    return state


def _erase_secrets(state: WildCardState, viewer: i64) -> None:
    """Removes every secret, so that what follows cannot use one."""
    game = state.wildcard
    for seat in range(game.seats):
        if seat != viewer:
            for card in range(i64(KINDS)):
                state.civs[seat].cards[card] = 0
            for entry in range(i64(TURNS)):
                state.counters.add(seat, entry, -state.counters.get(seat, entry))
    if state.seat != viewer:
        state.phase = state.public_phase()
        state.traded = False
        state.trades_left, state.free_exchanges_left = game.trades_per_turn, game.free_exchanges


@final
class Determinizer:
    def __init__(self, state: WildCardState, viewer: i64) -> None:
        game = state.wildcard
        self._state: Final = state
        self._viewer: Final = viewer
        self._simulator: Final = game.estimate_cache.simulator()
        self._hands: Final = [self._before_deal(seat) for seat in range(game.seats)]
        self._turns: Final = vec[i64]([0] * game.seats)
        self._idleness: Final = vec[float]([self._share_of_idle_turns(seat) for seat in range(game.seats)])

    def _share_of_idle_turns(self, seat: i64) -> float:
        """Draws the chance that a seat skipped trading in a turn. It grows with the rounds since the seat attacked."""
        state = self._state
        since = state.wildcard.first_battle_round
        for battle in state.battles:
            if battle.attacker == seat:
                since = battle.round
        return state.rng.random() * float(state.round - since) / IDLE_ROUNDS

    def _before_deal(self, seat: i64) -> Civilization:
        civ = self._state.wildcard.starting_hand(seat)
        handicaps = self._state.handicaps
        if handicaps is not None and seat in handicaps:
            for card, count in handicaps[seat].give:
                civ.cards[CARDS.index(card)] += count
        return civ

    def determinize(self) -> None:
        state = self._state
        self._deal()
        for battle in state.battles:
            attacker = self._hand_after(battle.attacker, battle.round)
            defender = self._hand_after(battle.defender, battle.round if battle.defender_moved else battle.round - 1)
            self._simulator.fight(battle, attacker, defender)
        for seat in range(state.game.seats):
            if self._hands[seat].alive and not state.civs[seat].alive:
                self._invent_conquest(seat)
        for seat in range(state.game.seats):
            if seat != self._viewer and state.civs[seat].alive:
                state.civs[seat].copy_from(self._hand_now(seat))
        self._ensure_attack_card()

    def _deal(self) -> None:
        """Deals the cards that the viewer has not seen to the other seats, except those whose cards it has captured."""
        state, game = self._state, self._state.wildcard
        each, mine = len(game.deck) // game.seats, self._absorbed_seats()
        deck = self._unseen_cards(mine, each * len(mine))
        state.rng.shuffle_vec(deck)
        left = len(deck)
        for seat in range(game.seats):
            for _ in range(i64(0) if seat in mine else min(each, left)):
                left -= 1
                self._hands[seat].cards[deck[left]] += 1
                state.counters.add(seat, DEALT + deck[left], 1)
        for card in range(i64(DECK_KINDS)):
            self._hands[self._viewer].cards[card] += state.counters.get(self._viewer, DEALT + card)

    def _absorbed_seats(self) -> list[int]:
        """The viewer, the seats that it conquered, the seats that those had conquered, and so on."""
        mine: list[int] = [self._viewer]
        for battle in reversed(self._state.battles):
            if battle.winner() in mine:
                mine.append(battle.out[0])
        return mine

    def _unseen_cards(self, mine: list[int], dealt: i64) -> vec[i64]:
        """The deck without the `dealt` cards of the seats in `mine`. Unknown ones are taken to be random resources."""
        state, viewer = self._state, self._viewer
        seen = vec[i64]([state.counters.get(viewer, DEALT + card) for card in range(DECK_KINDS)])
        for land in range(FARM, i64(DECK_KINDS)):
            from_deck = state.civs[viewer].cards[land] - state.counters.get(viewer, BOUGHT + land)
            for seat in mine:
                from_deck -= self._hands[seat].cards[land]
            seen[land] = max(seen[land], from_deck)
        for count in seen:
            dealt -= count
        deck, unseen = state.wildcard.deck[:], vec[i64]()
        state.rng.shuffle_vec(deck)
        for card in deck:
            if seen[card] > 0:
                seen[card] -= 1
            elif dealt > 0 and card < RESOURCE_KINDS:
                dealt -= 1
            else:
                unseen = append(unseen, card)
        return unseen

    def _hand_after(self, seat: i64, turns: i64) -> Civilization:
        while self._turns[seat] < turns:
            self._turns[seat] += 1
            if self._state.rng.random() < self._idleness[seat]:
                self._simulator.produce(self._hands[seat], self._turns[seat])
            else:
                self._simulator.take_turn(self._hands[seat], self._turns[seat])
        return self._hands[seat]

    def _hand_now(self, seat: i64) -> Civilization:
        state = self._state
        if seat == state.seat and state.phase == TRADING:
            self._simulator.produce(self._hand_after(seat, state.round - 1), state.round)
        else:
            self._hand_after(seat, state.turns_begun(seat))
        civ = self._hands[seat]
        civ.round, civ.alive = state.round, True
        return civ

    def _invent_conquest(self, seat: i64) -> None:
        """If no battle explains an elimination, a random survivor conquers the seat halfway to this round."""
        state = self._state
        winner, turns = self._random_survivor(NOBODY), (state.round - 1) // 2
        state.wildcard.conquer(self._hand_after(winner, turns), self._hand_after(seat, turns))

    def _random_survivor(self, excluded: i64) -> i64:
        state = self._state
        seats = [seat for seat in range(state.game.seats) if state.civs[seat].alive and seat != excluded]
        return seats[state.rng.below(len(seats))]

    def _ensure_attack_card(self) -> None:
        """Gives out an attack card if none was sampled. Somebody must hold one, or the game would have ended."""
        state = self._state
        if state.phase == ATTACKING and state.civs[state.seat].cards[ATTACK] == 0:
            state.civs[state.seat].cards[ATTACK] = 1
        if not state.anyone_could_attack():
            state.civs[self._random_survivor(self._viewer)].cards[ATTACK] = 1

# compiled by mypyc
"""The course of a game of wildCard: whose turn it is, and what they may do."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.buffers import MISSING, FloatBuffer, IntBuffer
from simcli.engine.rng import Rng
from simcli.engine.seat_counters import SeatCounters
from simcli.engine.state import DRAW, NOBODY, UNFINISHED, WIN, EngineState
from simcli.games.wildcard import narration
from simcli.games.wildcard.battles import Battle
from simcli.games.wildcard.cards import (
    ATTACK,
    ATTACK_SEAT,
    ATTACKING,
    BUY,
    END_OF_ROUND,
    EXCHANGE,
    FARMER,
    HOLD,
    INSTEAD_OF_TRADE,
    MINER,
    PASS,
    RANDOM_ORDER,
    ROTATING_ORDER,
    SEND,
    SENDING,
    SETTING_UP,
    TRADING,
)
from simcli.games.wildcard.civilization import NOT_CHOSEN, Civilization, Exchange
from simcli.games.wildcard.counters import (
    ATTACKS,
    BATTLES,
    BOUGHT,
    CONQUESTS,
    EXCHANGES,
    GAVE,
    GOT,
    OUT_ORDER,
    ROUND_OUT,
    TURNS,
)
from simcli.games.wildcard.hidden.estimates import RANKS, HandEstimates
from simcli.games.wildcard.position import write_snapshot
from simcli.games.wildcard.view import WildCardView

if TYPE_CHECKING:
    from simcli.games.wildcard.game import WildCard

SURVIVOR: Final = 100  # A survivor's standing is above that of any eliminated seat.
NO_BATTLES: Final[list[Battle]] = []


@final
class WildCardState(EngineState):
    def __init__(self, game: WildCard, rng: Rng, civs: vec[Civilization], counters: SeatCounters) -> None:
        super().__init__(game, rng)
        self.wildcard: Final = game
        self.civs: Final = civs
        self.counters: Final = counters
        self.survivors: i64 = 0  # This is a bit mask of seats.
        for seat in range(len(civs)):
            self.survivors |= i64(civs[seat].alive) << seat
        self.phase: i64 = SETTING_UP
        self.leader: i64 = 0  # This seat goes first in the current round.
        self.trades_left: i64 = 0
        self.free_exchanges_left: i64 = 0
        self.traded = False
        self.first_seat: i64 = NOBODY  # This seat moved first in the game.
        self.first_battle_round: i64 = 0
        # Battles are recorded only with hidden hands. Clones share the list: never mutate it.
        self.battles = NO_BATTLES
        self._estimates: list[HandEstimates] | None = None  # This cache has an entry for each rank.

    def copy(self, rng: Rng) -> EngineState:
        civs = vec[Civilization]([civ.copy() for civ in self.civs])
        clone = WildCardState(self.wildcard, rng, civs, self.counters.copy())
        clone.phase = self.phase
        clone.leader = self.leader
        clone.trades_left = self.trades_left
        clone.free_exchanges_left = self.free_exchanges_left
        clone.traded = self.traded
        clone.first_seat = self.first_seat
        clone.first_battle_round = self.first_battle_round
        clone.battles = self.battles
        return clone

    # What everybody knows, even when hands are hidden.

    def turns_begun(self, seat: i64) -> i64:
        """How many turns a surviving seat has begun, counting the current one."""
        if self.phase == ATTACKING and self.wildcard.timing == END_OF_ROUND:
            return self.round
        seats = self.game.seats
        moved = (seat + seats - self.leader) % seats <= (self.seat + seats - self.leader) % seats
        return self.round if moved else self.round - 1

    def public_phase(self) -> i64:
        """The phase that rivals see. The real one could reveal that the seat has land, or that it has not traded."""
        return i64(ATTACKING) if self.phase == ATTACKING and self.wildcard.timing != INSTEAD_OF_TRADE else i64(TRADING)

    def estimated_hand(self, seat: i64, rank: i64) -> Civilization:
        """An estimate of a hidden hand. The next call may overwrite the object that is returned."""
        if self._estimates is None:
            self._estimates = [HandEstimates(self.wildcard, each) for each in range(RANKS)]
        return self._estimates[rank].hand(self, seat)

    # What may be done.

    def list_actions(self, legal: IntBuffer) -> None:
        game, civ = self.wildcard, self.civs[self.seat]
        if self.phase == TRADING:
            game.trade_table.list_trades(civ, legal)
        elif self.phase == ATTACKING:
            legal.add(HOLD)
            targets = game.neighbours.targets(self.seat, self.survivors)
            for target in range(len(self.civs)):
                if targets >> target & 1:
                    legal.add(ATTACK_SEAT + target)
        else:
            for miners in range(min(civ.cards[MINER], game.quarry_room(civ)) + 1):
                legal.add(SEND + miners)

    def may_attack(self, seat: i64) -> bool:
        return self.civs[seat].cards[ATTACK] > 0 and self.round >= self.wildcard.first_battle_round

    # What each action does.

    def step(self, action: i64) -> None:
        if action == PASS:
            self._end_trading()
        elif action == HOLD:
            self._end_attack()
        elif action < ATTACK_SEAT:
            self._buy(action - BUY)
        elif action < EXCHANGE:
            self._attack(action - ATTACK_SEAT)
        elif action < SEND:
            self._exchange(self.wildcard.exchanges[action - EXCHANGE])
        else:
            self._produce(action - SEND)

    def _produce(self, at_quarries: i64) -> None:
        civ = self.civs[self.seat]
        civ.at_quarries = at_quarries
        self.wildcard.produce(civ)
        civ.at_quarries = NOT_CHOSEN
        self.phase = TRADING
        if self.wildcard.custom_production:  # A house rule may have removed the last attack card.
            self.end_if_decided()

    def _buy(self, item: i64) -> None:
        civ = self.civs[self.seat]
        price = self.wildcard.price_of(civ, item)
        civ.buy(item, price)
        self.counters.add(self.seat, BOUGHT + item, 1)
        if price.cost[ATTACK] == 0 or not self.end_if_decided():
            self._count_trade()

    def _exchange(self, exchange: Exchange) -> None:
        self.civs[self.seat].exchange(exchange)
        self.counters.add(self.seat, EXCHANGES, 1)
        self.counters.add(self.seat, GAVE + exchange.give, exchange.give_count)
        self.counters.add(self.seat, GOT + exchange.get, exchange.get_count)
        if self.free_exchanges_left > 0:
            self.free_exchanges_left -= 1
            self.traded = True
        else:
            self._count_trade()

    def _count_trade(self) -> None:
        self.traded = True
        self.trades_left -= 1
        if self.trades_left == 0:
            self._end_trading()

    def _attack(self, target: i64) -> None:
        seat = self.seat
        if self.wildcard.hidden:
            self._fight_and_record(seat, target)
        else:
            self.wildcard.battle(self.civs[seat], self.civs[target])
        self.counters.add(seat, ATTACKS, 1)
        self._after_battle(seat, target)
        self._after_battle(target, seat)
        if self.first_battle_round == 0:
            self.first_battle_round = self.round
        if not self.end_if_decided():
            self._end_attack()

    def _fight_and_record(self, seat: i64, target: i64) -> None:
        game, attacker, defender = self.wildcard, self.civs[seat], self.civs[target]
        attack, defence = game.strength(attacker), game.defence(defender)
        game.battle(attacker, defender)
        out: list[int] = [side for side in (seat, target) if not self.civs[side].alive]
        moved = self.turns_begun(target) == self.round
        self.battles = [*self.battles, Battle(self.round, seat, target, attack, defence, moved, out)]

    def _after_battle(self, seat: i64, enemy: i64) -> None:
        self.counters.add(seat, BATTLES, 1)
        if not self.civs[seat].alive:
            self.survivors &= ~(1 << seat)
            self.counters.add(seat, ROUND_OUT, self.round)
            if self.civs[enemy].alive:
                self.counters.add(enemy, CONQUESTS, 1)
            seats_out: i64 = 0
            for civ in self.civs:
                seats_out += i64(not civ.alive)
            self.counters.add(seat, OUT_ORDER, seats_out - self.counters.get(seat, OUT_ORDER))

    # Whose turn comes next.

    def begin(self) -> None:
        if not self.is_over and not self.end_if_decided() and self.phase == SETTING_UP:
            self._start_round()
            self.first_seat = self.seat

    def _start_round(self) -> None:
        for civ in self.civs:
            civ.round = self.round
        if self.wildcard.turn_order == ROTATING_ORDER:
            self.leader = (self.round - 1) % self.game.seats
        elif self.wildcard.turn_order == RANDOM_ORDER:
            self.leader = self.rng.below(self.game.seats)
            while not self.civs[self.leader].alive:
                self.leader = self.rng.below(self.game.seats)
        self._start_turn(self.leader if self.civs[self.leader].alive else self._next_in_round(self.leader))

    def _next_in_round(self, seat: i64) -> i64:
        """The next survivor who has yet to move in this round, or NOBODY."""
        while True:
            seat = seat + 1 if seat + 1 < len(self.civs) else i64(0)
            if seat == self.leader:
                return NOBODY
            if self.survivors >> seat & 1:
                return seat

    def _start_turn(self, seat: i64) -> None:
        self.seat = seat
        self.trades_left = self.wildcard.trades_per_turn
        self.free_exchanges_left = self.wildcard.free_exchanges
        self.traded = False
        self.counters.add(seat, TURNS, 1)
        if self.wildcard.chooses_mines(self.civs[seat]):
            self.phase = SENDING
        else:
            self._produce(NOT_CHOSEN)

    def _end_trading(self) -> None:
        timing = self.wildcard.timing
        if timing != END_OF_ROUND and self.may_attack(self.seat) and not (timing == INSTEAD_OF_TRADE and self.traded):
            self.phase = ATTACKING
        else:
            self._end_turn()

    def _end_turn(self) -> None:
        seat = self._next_in_round(self.seat)
        if seat != NOBODY:
            self._start_turn(seat)
        elif self.wildcard.timing == END_OF_ROUND:
            self._find_attacker(self.leader)
        else:
            self._end_round()

    def _end_attack(self) -> None:
        if self.wildcard.timing == END_OF_ROUND:
            self._find_attacker(self._next_in_round(self.seat))
        else:
            self._end_turn()

    def _find_attacker(self, seat: i64) -> None:
        """Gives the move to the first seat from `seat` on that may attack, or ends the round if there is none."""
        while seat != NOBODY and not self.may_attack(seat):
            seat = self._next_in_round(seat)
        if seat == NOBODY:
            self._end_round()
        else:
            self.seat = seat
            self.phase = ATTACKING

    def _end_round(self) -> None:
        if self.round < self.wildcard.max_rounds:
            self.round += 1
            self._start_round()
        else:
            self.finish(WIN if self.wildcard.strongest_wins_at_limit else UNFINISHED)

    def end_if_decided(self) -> bool:
        """Ends the game if one player is left, or if nobody can ever attack again."""
        if self.survivors and self.survivors & (self.survivors - 1) == 0:
            self.finish(WIN)
            return True
        if self.anyone_could_attack():
            return False
        self.finish(DRAW)
        return True

    def anyone_could_attack(self) -> bool:
        for civ in self.civs:
            if civ.alive and (civ.cards[ATTACK] > 0 or self.wildcard.sells_attack):
                return True
        return self.wildcard.custom_production and self._attack_card_is_coming()

    def _attack_card_is_coming(self) -> bool:
        """Whether a house rule would produce one for a survivor, as the hands stand."""
        later = [civ.copy() for civ in self.civs if civ.alive]
        for number in range(self.round, self.wildcard.max_rounds + 1):
            for civ in later:
                civ.round = number
                self.wildcard.produce(civ)
                if civ.cards[ATTACK] > 0:
                    return True
        return False

    # Results and measures.

    def in_play(self, seat: i64) -> bool:
        return self.civs[seat].alive

    def score(self, seat: i64) -> float:
        civ = self.civs[seat]
        return float(self.wildcard.strength(civ)) if civ.alive else 0.0

    def standing(self, seat: i64) -> float:
        if not self.civs[seat].alive:
            return float(self.counters.get(seat, OUT_ORDER))
        if self.ending == WIN and self.survivors != 1 << seat:
            for other in range(self.game.seats):
                if self.civs[other].alive and self.score(other) > self.score(seat):
                    return float(SURVIVOR - 1)
        return float(SURVIVOR)

    def measure_game(self, row: FloatBuffer) -> None:
        out_before_first_turn: i64 = 0
        for seat in range(self.game.seats):
            if self.counters.get(seat, ROUND_OUT) == 1 and self.counters.get(seat, TURNS) == 0:
                out_before_first_turn += 1
        row.add(MISSING if self.first_seat == NOBODY else float(self.first_seat + 1))
        row.add(float(self.first_battle_round) if self.first_battle_round else MISSING)
        row.add_whole(self.counters.total(ATTACKS, 1))
        row.add_whole(out_before_first_turn)

    def measure_seat(self, seat: i64, row: FloatBuffer) -> None:
        for entry in range(i64(OUT_ORDER)):
            value = self.counters.get(seat, entry)
            row.add(MISSING if entry == ROUND_OUT and value == 0 else float(value))

    def measure_round(self, seat: i64, row: FloatBuffer) -> None:
        civ = self.civs[seat]
        row.add_whole(self.wildcard.strength(civ))
        row.add_whole(self.wildcard.resources_a_turn(civ))
        row.add_whole(civ.total(FARMER, MINER))

    def receive(self, seat: i64, card: i64, count: i64) -> None:
        if self.civs[seat].alive:
            self.civs[seat].cards[card] += count

    def data(self) -> dict[str, Any]:
        return write_snapshot(self)

    def view_of(self, seat: i64) -> WildCardView:
        return WildCardView(self, seat)

    def picture(self) -> str:
        return narration.picture(self)

# compiled by mypyc
"""The course of a game of Dawn Under: turns, penalties and plagues."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.buffers import FloatBuffer, IntBuffer
from simcli.engine.rng import Rng
from simcli.engine.seat_counters import SeatCounters
from simcli.engine.state import NOBODY, PLAYING, UNFINISHED, WIN, EngineState
from simcli.engine.view import View
from simcli.games.dawn_under import narration
from simcli.games.dawn_under.components import DawnUnderPlayer
from simcli.games.dawn_under.constants import (
    BURIALS,
    BURY,
    BURYING,
    CLOSE,
    CLOSING,
    COLOUR_COUNT,
    COLOURS,
    EMPTY,
    GARLIC,
    GARLIC_CARD,
    GARLIC_FOUND,
    GARLIC_LAID,
    GAVE,
    GIVE,
    GIVING,
    LAY_GARLIC,
    LEAVE_GARLIC,
    LEFT,
    NONE,
    OPEN,
    OPENING,
    OPENINGS,
    PLAGUES,
    PUT,
    PUTTING,
    RAT,
    RECEIVED,
    RECLAIMING,
    RECORD_WIDTH,
    RIGHT,
    STAKE_CARD,
    STAKES,
    STOP,
    TAKE_GARLIC,
    TURNS,
    VAMPIRE,
)
from simcli.games.dawn_under.graveyard import Graveyard
from simcli.games.dawn_under.history import BURIED, HANDED, LAID, OPENED, REPLACED, TAKEN, History, pack
from simcli.games.dawn_under.snapshot import write_snapshot
from simcli.games.dawn_under.view import DawnUnderView

if TYPE_CHECKING:
    from simcli.games.dawn_under.game import DawnUnder


@final
class DawnUnderState(EngineState):
    def __init__(
        self,
        game: DawnUnder,
        rng: Rng,
        yard: Graveyard,
        players: list[DawnUnderPlayer],
        counters: SeatCounters,
        history: History,
        supply: vec[i64],
        left_out: vec[i64],
    ) -> None:
        super().__init__(game, rng)
        self.dawn_under: Final = game
        self.yard: Final = yard
        self.players: Final = players
        self.counters: Final = counters  # the seats' measures
        self.history: Final = history
        self.supply: Final = supply  # by colour: how many vampires exist, which everyone knows
        self.left_out: Final = left_out  # by colour: those that were not dealt, which nobody has seen
        self.gift: i64 = NONE  # the vampire that was just given, until its receiver puts it in a row
        self.turn: i64 = 1
        self.turn_seat: i64 = 0
        self.first_seat: i64 = 0  # a round starts whenever the turn passes to this seat
        self.last_move: i64 = 0  # the last turn in which a vampire was buried or given
        self.phase: i64 = OPENING
        self.opener: i64 = 0  # the seat that opens graves: on its turn, or on its go in a plague
        self.grave: i64 = NONE  # the grave that was just opened
        self.giver: i64 = NOBODY
        self.rat: i64 = NONE  # the grave around which there is a plague
        self.finder: i64 = NOBODY  # the seat that found the rat
        self.unopened: i64 = 0  # bit i is set while the rat's neighbour i has not been opened

    def copy(self, rng: Rng) -> EngineState:
        yard, players, counters = self.yard.copy(), [player.copy() for player in self.players], self.counters.copy()
        history, supply, left_out = self.history.branch(), self.supply[:], self.left_out[:]
        copied = DawnUnderState(self.dawn_under, rng, yard, players, counters, history, supply, left_out)
        copied.turn, copied.turn_seat, copied.first_seat = self.turn, self.turn_seat, self.first_seat
        copied.last_move, copied.gift = self.last_move, self.gift
        copied.phase, copied.opener, copied.grave, copied.giver = self.phase, self.opener, self.grave, self.giver
        copied.rat, copied.finder, copied.unopened = self.rat, self.finder, self.unopened
        return copied

    # What may be done.

    def list_actions(self, legal: IntBuffer) -> None:
        phase = self.phase
        if phase == OPENING:
            self.list_openings(legal)
        elif phase == CLOSING:
            if self.players[self.seat].garlic > 0:
                legal.add(LAY_GARLIC)
            legal.add(CLOSE)
        elif phase == BURYING:
            row, lid = self.players[self.seat].row, self.yard.lids[self.grave]
            if row.left == lid:
                legal.add(BURY + LEFT)
            if row.right == lid and row.size > 1:
                legal.add(BURY + RIGHT)
        elif phase == GIVING:
            legal.add(GIVE + LEFT)
            if self.players[self.seat].row.size > 1:
                legal.add(GIVE + RIGHT)
        elif phase == PUTTING:
            legal.add(PUT + LEFT)
            legal.add(PUT + RIGHT)
        else:
            legal.add(TAKE_GARLIC)
            legal.add(LEAVE_GARLIC)

    def list_openings(self, legal: IntBuffer) -> None:
        layout = self.dawn_under.layout
        if self.rat == NONE:
            _add_range(legal, OPEN, layout.graves)
            return
        for index in range(layout.neighbour_count(self.rat)):
            if self.unopened >> index & 1:
                legal.add(OPEN + layout.neighbour(self.rat, index))
        legal.add(STOP)

    # What each action does.

    def step(self, action: i64) -> None:
        if action >= OPEN:
            self._open(action - OPEN)
        elif action == CLOSE:
            self._continue(penalised=False)
        elif action < GIVE:
            self._bury(action - BURY)
        elif action < PUT:
            self._give(action - GIVE)
        elif action < LAY_GARLIC:
            self._put(action - PUT)
        elif action == LAY_GARLIC:
            self.players[self.seat].garlic -= 1
            self.counters.add(self.seat, GARLIC_LAID, 1)
            self._fill(GARLIC + self.seat, LAID)
            self._continue(penalised=False)
        elif action == TAKE_GARLIC:
            self.players[self.seat].garlic += 1
            self._fill(EMPTY, TAKEN)
            self._continue(penalised=True)
        elif action == LEAVE_GARLIC:
            self._continue(penalised=True)
        else:
            self._end_go()

    def _open(self, grave: i64) -> None:
        player, lid, content = self.players[self.seat], self.yard.lids[grave], self.yard.contents[grave]
        self.grave = grave
        self.yard.show(grave)
        self._add_event(OPENED, self.seat, grave)
        self.counters.add(self.seat, OPENINGS, 1)
        if self.rat == NONE:
            self.counters.add(self.seat, TURNS, 1)
        else:
            self.mark_opened(grave)
        if lid == RAT:
            self._start_plague(grave)
        elif content == EMPTY:
            matches = player.row.left == lid or player.row.right == lid
            self.phase = BURYING if matches else CLOSING
        elif content == VAMPIRE:
            self.counters.add(self.seat, STAKES, 1)
            player.stakes += 1
            if player.stakes < self.dawn_under.stakes_limit:
                self._continue(penalised=True)
            else:
                player.stakes = 0
                self._ask_for_gift(self._next_seat(self.seat))
        else:
            self.counters.add(self.seat, GARLIC_FOUND, 1)
            self._ask_for_gift(self._next_seat(self.seat) if self.everyone_gives() else content - GARLIC)

    def _bury(self, end: i64) -> None:
        player = self.players[self.seat]
        player.row.take(end, self.dawn_under.face_up)
        self.counters.add(self.seat, BURIALS, 1)
        self._fill(VAMPIRE, BURIED)
        self.last_move = self.turn
        if player.row.size == 0:
            self.finish(WIN)
        elif self.rat == NONE and self.dawn_under.again_after_burial:
            self._end_turn(again=True)
        else:
            self._continue(penalised=False)

    def _fill(self, content: i64, kind: i64) -> None:
        self.yard.fill(self.grave, content)
        self.yard.show(self.grave)
        self._add_event(kind, self.seat, self.grave)

    def _add_event(self, kind: i64, seat: i64, grave: i64) -> None:
        self.history.add(pack(self.turn, seat, kind, grave, self.yard.notes[grave]))

    # Gifts.

    def everyone_gives(self) -> bool:
        """Whether the open grave's penalty is a gift from every other player, not from the owner of its garlic."""
        content = self.yard.contents[self.grave]
        return content == VAMPIRE or content == GARLIC + self.opener

    def _ask_for_gift(self, giver: i64) -> None:
        self.phase = GIVING
        self.seat = self.giver = giver

    def _give(self, end: i64) -> None:
        self.gift = self.players[self.giver].row.take(end, self.dawn_under.face_up)
        self.counters.add(self.giver, GAVE, 1)
        self.history.add(pack(self.turn, self.giver, HANDED, self.opener, self.gift))
        self.last_move = self.turn
        self.phase = PUTTING
        self.seat = self.opener

    def _put(self, end: i64) -> None:
        receiver, content = self.players[self.opener], self.yard.contents[self.grave]
        receiver.row.put(end, self.gift)
        self.counters.add(self.opener, RECEIVED, 1)
        self.gift = NONE
        if self.everyone_gives() and self._next_seat(self.giver) != self.opener:
            self._ask_for_gift(self._next_seat(self.giver))
        elif self.has_empty_row():
            self.finish(WIN)
        elif content == VAMPIRE:
            self._continue(penalised=True)
        else:
            self.phase = RECLAIMING
            self.seat = content - GARLIC

    # Plagues.

    def _start_plague(self, grave: i64) -> None:
        if self.rat != NONE:
            self._replace_rat()
        self.counters.add(self.seat, PLAGUES, 1)
        self.set_plague(grave, self.seat)
        self._ask_to_open(self.seat)

    def set_plague(self, grave: i64, finder: i64) -> None:
        self.rat = grave
        self.finder = finder
        self.unopened = (i64(1) << self.dawn_under.layout.neighbour_count(grave)) - 1

    def mark_opened(self, grave: i64) -> None:
        layout = self.dawn_under.layout
        for index in range(layout.neighbour_count(self.rat)):
            if layout.neighbour(self.rat, index) == grave:
                self.unopened &= ~(i64(1) << index)

    def _end_go(self) -> None:
        if self.unopened != 0 and self._next_seat(self.opener) != self.finder:
            self._ask_to_open(self._next_seat(self.opener))
            return
        if self.dawn_under.always_replaces_lid:
            self._replace_rat()
        self.rat = NONE
        self._end_turn(again=False)

    def _replace_rat(self) -> None:
        self.yard.replace_rat(self.rat)
        self._add_event(REPLACED, self.finder, self.rat)

    # Who comes next.

    def begin(self) -> None:
        if self.ending == PLAYING and self.phase != GIVING and self.phase != PUTTING and self.has_empty_row():
            self.finish(WIN)

    def _continue(self, penalised: bool) -> None:
        """Goes on once the open grave has been dealt with."""
        if self.rat == NONE:
            self._end_turn(again=False)
        elif self.unopened == 0 or (penalised and self.dawn_under.penalty_ends_go):
            self._end_go()
        else:
            self._ask_to_open(self.opener)

    def _end_turn(self, again: bool) -> None:
        if self.turn >= self.dawn_under.max_turns:
            self.finish(UNFINISHED)
            return
        self.turn += 1
        if not again:
            self.turn_seat = self._next_seat(self.turn_seat)
            if self.turn_seat == self.first_seat:
                self.round += 1
        self._ask_to_open(self.turn_seat)

    def _ask_to_open(self, seat: i64) -> None:
        self.phase = OPENING
        self.seat = self.opener = seat
        self.grave = NONE

    def has_empty_row(self) -> bool:
        for player in self.players:
            if player.row.size == 0:
                return True
        return False

    def _next_seat(self, seat: i64) -> i64:
        return seat + 1 if seat + 1 < self.game.seats else i64(0)

    def finish(self, ending: i64) -> None:
        super().finish(ending)
        self.phase = OPENING
        self.grave = self.rat = NONE

    # Results and measures.

    def score(self, seat: i64) -> float:
        return float(-self.players[seat].row.size)

    def measure_game(self, row: FloatBuffer) -> None:
        row.add_whole(self.counters.total(TURNS, 1))
        row.add_whole(self.counters.total(BURIALS, 1))
        row.add_whole(self.counters.total(STAKES, 1))
        row.add_whole(self.counters.total(PLAGUES, 1))
        row.add_whole(self.counters.total(GAVE, 1))
        row.add_whole(1 if self.ending == WIN and self.history.ends_with(HANDED) else 0)

    def measure_seat(self, seat: i64, row: FloatBuffer) -> None:
        for entry in range(i64(RECORD_WIDTH)):
            row.add_whole(self.counters.get(seat, entry))

    def measure_round(self, seat: i64, row: FloatBuffer) -> None:
        row.add_whole(self.players[seat].row.size)
        row.add_whole(self.counters.get(seat, BURIALS))
        row.add_whole(self.counters.get(seat, STAKES))

    def receive(self, seat: i64, card: i64, count: i64) -> None:
        """A gift of stakes is capped at the limit - 1. Given vampires are new, of random colours, and lie face up."""
        player = self.players[seat]
        if card == GARLIC_CARD:
            player.garlic += count
        elif card == STAKE_CARD:
            player.stakes = min(player.stakes + count, self.dawn_under.stakes_limit - 1)
        elif self.ending == PLAYING:
            for index in range(count):
                colour = self.rng.below(COLOUR_COUNT)
                self.supply[colour] += 1
                player.row.put(index & 1, colour)

    def vampires_in_play(self) -> list[int]:
        """By colour: those in rows, in graves and changing hands."""
        counts = [0] * COLOUR_COUNT
        for player in self.players:
            for place in range(player.row.size):
                counts[player.row.colour(place)] += 1
        for grave in range(len(self.yard.lids)):
            if self.yard.contents[grave] == VAMPIRE:
                counts[self.yard.lids[grave]] += 1
        if self.gift != NONE:
            counts[self.gift] += 1
        return counts

    def inventory(self) -> dict[str, int]:
        """One rat lid has left the board for each lid that has left the reserve."""
        yard, vampires = self.yard, self.vampires_in_play()
        lids, contents = list(yard.lids) + list(yard.reserve[: yard.rats]), list(yard.contents)
        counts = {"rat lids": lids.count(RAT) + int(self.dawn_under.rats - yard.rats)}
        for colour, name in enumerate(COLOURS):
            counts[f"{name} lids"] = lids.count(colour)
            counts[f"{name} vampires"] = vampires[colour] + self.left_out[colour]
        for seat, player in enumerate(self.players):
            counts[f"garlic of seat {seat + 1}"] = player.garlic + contents.count(GARLIC + seat)
        return counts

    def data(self) -> dict[str, Any]:
        return write_snapshot(self)

    def view_of(self, seat: i64) -> View:
        return DawnUnderView(self, seat)

    def picture(self) -> str:
        return narration.picture(self)


def _add_range(legal: IntBuffer, first: i64, count: i64) -> None:
    """Adds consecutive actions. If they fit, it skips the checks of `add`, since random play spends most time here."""
    items, start = legal.items, legal.count
    if start + count > len(items):
        for index in range(count):
            legal.add(first + index)
        return
    for index in range(count):
        items[start + index] = first + index
    legal.count = start + count

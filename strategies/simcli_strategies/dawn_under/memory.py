# compiled by mypyc
"""What one player remembers of the graves."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from simcli.core.rng import Rng
from simcli.games.dawn_under.history import HANDED, event_kind, event_note, event_place, event_turn
from simcli.games.dawn_under.pieces import GARLIC, UNKNOWN_CONTENT, UNKNOWN_LID, UNSEEN, content_in, lid_in
from simcli.games.dawn_under.view import DawnUnderView

LONGEST_SPAN_BITS: Final = 20  # 2**20 turns outlast any game


@final
class Memory:
    """A note on each grave, with running counts. A grave that is forgotten is UNSEEN again."""

    def __init__(self, graves: i64, capacity: i64, decay: float, keeps_own_garlic: bool) -> None:
        self._capacity: Final = capacity
        self._fades: Final = decay > 0
        self._is_perfect: Final = capacity >= graves and decay == 0
        self._keeps_own_garlic: Final = keeps_own_garlic
        self._lasting: Final = _lasting(decay)
        self.notes: Final = vec[i64]([UNSEEN] * graves)
        self._by_note: Final = vec[i64]([0] * (UNSEEN + 1))
        self._by_lid: Final = vec[i64]([0] * (UNKNOWN_LID + 1))
        self._by_content: Final = vec[i64]([0] * (UNKNOWN_CONTENT + 1))
        self._by_note[UNSEEN] = self._by_lid[UNKNOWN_LID] = self._by_content[UNKNOWN_CONTENT] = graves
        self._held: Final = vec[i64]([0] * (graves + 1))  # the graves that it may forget, the oldest first
        self._held_count: i64 = 0
        self._last_turn: Final = vec[i64]([0] * graves)  # by grave: the last turn in which it is remembered
        self._read: i64 = 0  # how many events it has seen
        self._view: DawnUnderView | None = None

    def count(self, note: i64) -> i64:
        return self._by_note[note]

    def with_lid(self, lid: i64) -> i64:
        return self._by_lid[lid]

    def holding(self, content: i64) -> i64:
        return self._by_content[content]

    def leave(self) -> None:
        """Makes the next `catch_up` start afresh."""
        self._view = None

    def catch_up(self, view: DawnUnderView, rng: Rng) -> None:
        """Takes in the events since the last call."""
        if view is not self._view:
            if self._view is None or self._is_perfect or view.event_count < self._read:
                self._start(view)
            self._view = view
        for index in range(self._read, view.event_count):
            event = view.packed_event(index)
            if event_kind(event) != HANDED:
                if self._is_perfect:
                    self._write(event_place(event), event_note(event))
                else:
                    self._hold(event_place(event), event_note(event), event_turn(event), view.seat, rng)
        self._read = view.event_count
        if self._fades:
            self._fade(view.turn)

    def _start(self, view: DawnUnderView) -> None:
        """A perfect memory needs no events to sit down in the middle of a game: the view has their sum."""
        for grave in range(len(self.notes)):
            self._write(grave, view.note(grave) if self._is_perfect else i64(UNSEEN))
        self._read = view.event_count if self._is_perfect else i64(0)
        self._held_count = 0

    def _write(self, grave: i64, note: i64) -> None:
        old = self.notes[grave]
        if old != note:
            self.notes[grave] = note
            self._tally(old, -1)
            self._tally(note, 1)

    def _tally(self, note: i64, change: i64) -> None:
        self._by_note[note] += change
        self._by_lid[lid_in(note)] += change
        self._by_content[content_in(note)] += change

    def _hold(self, grave: i64, note: i64, turn: i64, seat: i64, rng: Rng) -> None:
        """Makes a grave the latest that it saw, which may push the oldest out."""
        if self._held_count > 0 and self._held[self._held_count - 1] == grave:
            self._held_count -= 1
        elif self.notes[grave] != UNSEEN:
            self._release(grave)
        self._write(grave, note)
        if self._keeps_own_garlic and content_in(note) == GARLIC + seat:
            return
        self._held[self._held_count] = grave
        self._held_count += 1
        if self._fades:
            self._last_turn[grave] = turn + self._draw_span(rng)
            if self._held_count > self._capacity:
                self._fade(turn)
        if self._held_count > self._capacity:
            self._write(self._held[0], UNSEEN)
            self._release(self._held[0])

    def _release(self, grave: i64) -> None:
        held = self._held
        kept: i64 = 0
        for index in range(self._held_count):
            if held[index] != grave:
                held[kept] = held[index]
                kept += 1
        self._held_count = kept

    def _fade(self, turn: i64) -> None:
        held = self._held
        kept: i64 = 0
        for index in range(self._held_count):
            grave = held[index]
            if self._last_turn[grave] < turn:
                self._write(grave, UNSEEN)
            else:
                held[kept] = grave
                kept += 1
        self._held_count = kept

    def _draw_span(self, rng: Rng) -> i64:
        """How many ends of turns a note outlasts: a geometric draw, by bisection, as `log` differs by machine."""
        luck, chance = rng.random(), 1.0
        span: i64 = 0
        bit = len(self._lasting) - 1
        while bit >= 0:
            if chance * self._lasting[bit] > luck:
                chance *= self._lasting[bit]
                span += i64(1) << bit
            bit -= 1
        return span


def _lasting(decay: float) -> vec[float]:
    """The chances of outlasting 1, 2, 4, ... turns, until they are too small to be drawn."""
    chances = vec[float]()
    chance = 1.0 - decay
    while len(chances) < LONGEST_SPAN_BITS and chance > 1e-16:
        chances = append(chances, chance)
        chance *= chance
    return chances

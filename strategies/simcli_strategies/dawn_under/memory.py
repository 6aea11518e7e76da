# compiled by mypyc
"""What one player remembers of the graves."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.rng import Rng
from simcli.games.dawn_under.constants import (
    COLOUR_COUNT,
    EMPTY,
    GARLIC,
    NONE,
    UNSEEN,
    VAMPIRE,
    content_in,
    lid_in,
    note_of,
)
from simcli.games.dawn_under.history import HANDED, event_kind, event_note, event_place, event_turn
from simcli.games.dawn_under.view import DawnUnderView
from simcli_strategies.dawn_under.forgetting import LruList, RetentionSampler

NEVER: Final = 1 << 40

# `GraveMemory._sums` has seven bits for the lids of each colour, then ten for the vampires, and then the garlic.
_VAMPIRES: Final = 42
_GARLIC: Final = 52


def _increment(note: int) -> int:
    """What a grave with this note adds to the packed counts."""
    lid: int = lid_in(note)
    content = content_in(note)
    if lid >= COLOUR_COUNT:
        return 0
    return (1 << 7 * lid) + (0 if content == EMPTY else 1 << _VAMPIRES if content == VAMPIRE else 1 << _GARLIC)


_INCREMENTS: Final = vec[i64]([_increment(note) for note in range(UNSEEN + 1)])


@final
class GraveMemory:
    """A note on each grave, with running counts. A grave that is forgotten is UNSEEN again."""

    def __init__(self, graves: i64, capacity: i64, decay: float, keeps_own_garlic: bool) -> None:
        self._recent: Final = LruList(graves, capacity) if capacity < graves else None
        self._retention: Final = RetentionSampler(decay) if decay > 0 else None
        self._is_perfect: Final = capacity >= graves and decay == 0
        self._keeps_own_garlic: Final = keeps_own_garlic
        self.notes: Final = vec[i64]([UNSEEN] * graves)
        self.counts: Final = vec[i64]([0] * UNSEEN + [graves])  # by note: how many graves have it
        self._sums: i64 = 0
        self._last_turn: Final = vec[i64]([NEVER] * graves)  # by grave: the last turn before it fades
        self._safe_until: i64 = NEVER  # no grave fades until after this turn
        self._read: i64 = 0  # how many events it has seen
        self._view: DawnUnderView | None = None

    def lids(self, colour: i64) -> i64:
        return self._sums >> 7 * colour & 127

    def vampires(self) -> i64:
        return self._sums >> _VAMPIRES & 1023

    def garlic(self) -> i64:
        return self._sums >> _GARLIC

    def garlic_of(self, seat: i64) -> i64:
        count: i64 = 0
        for colour in range(i64(COLOUR_COUNT)):
            count += self.counts[note_of(colour, GARLIC + seat)]
        return count

    def next_with(self, note: i64, first: i64) -> i64:
        """The first grave with this note from `first` on, wrapping round to the start. There must be one."""
        notes = self.notes
        for grave in range(first, len(notes)):
            if notes[grave] == note:
                return grave
        grave = 0
        while notes[grave] != note:
            grave += 1
        return grave

    def reset(self) -> None:
        """Makes the next `catch_up` start afresh."""
        self._view = None

    def catch_up(self, view: DawnUnderView, rng: Rng) -> None:
        """Takes in the events since the last call."""
        events = view.event_count
        if view is not self._view:
            if self._view is None or self._is_perfect or events < self._read:
                self._start(view)
            self._view = view
        kept = GARLIC + view.seat if self._keeps_own_garlic else i64(NONE)
        notes, counts, retention, recent = self.notes, self.counts, self._retention, self._recent
        for index in range(self._read, events):
            event = view.packed_event(index)
            if event_kind(event) == HANDED:
                continue
            grave, note = event_place(event), event_note(event)
            old, notes[grave] = notes[grave], note
            counts[old] -= 1
            counts[note] += 1
            self._sums += _INCREMENTS[note] - _INCREMENTS[old]
            if content_in(note) == kept:
                self._release(grave)
                continue
            if retention is not None:
                last_turn = self._last_turn[grave] = event_turn(event) + retention.draw(rng)
                self._safe_until = min(self._safe_until, last_turn)
            if recent is not None:
                if self._safe_until < event_turn(event):
                    self._fade(event_turn(event))
                oldest = recent.see(grave)
                if oldest != NONE:
                    self._erase(oldest)
        self._read = events
        if self._safe_until < view.turn:
            self._fade(view.turn)

    def _start(self, view: DawnUnderView) -> None:
        """Forgets everything. A perfect memory then copies the view's notes, which is faster than reading every event."""
        notes, counts, last_turn = self.notes, self.counts, self._last_turn
        for grave in range(len(notes)):
            notes[grave], last_turn[grave] = UNSEEN, NEVER
        for note in range(i64(UNSEEN)):
            counts[note] = 0
        counts[UNSEEN], self._sums, self._read = len(notes), 0, 0
        if self._recent is not None:
            self._recent.clear()
        if self._is_perfect:
            self._read = view.event_count
            for grave in range(len(notes)):
                note = notes[grave] = view.note(grave)
                if note != UNSEEN:
                    counts[UNSEEN] -= 1
                    counts[note] += 1
                    self._sums += _INCREMENTS[note]

    def _erase(self, grave: i64) -> None:
        notes, counts = self.notes, self.counts
        old, notes[grave] = notes[grave], UNSEEN
        counts[old] -= 1
        counts[UNSEEN] += 1
        self._sums -= _INCREMENTS[old]

    def _fade(self, turn: i64) -> None:
        last_turn = self._last_turn
        for grave in range(len(last_turn)):
            if last_turn[grave] < turn:
                self._erase(grave)
                self._release(grave)
        self._safe_until = turn

    def _release(self, grave: i64) -> None:
        """Stops a grave from fading or being pushed out."""
        self._last_turn[grave] = NEVER
        if self._recent is not None:
            self._recent.drop(grave)

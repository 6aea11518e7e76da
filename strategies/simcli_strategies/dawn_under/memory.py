# compiled by mypyc
"""What one player remembers of the graves. Newer graves can push one out (capacity), or it can fade (decay)."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i16, i64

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

NEVER: Final = 1 << 40
LONGEST_SPAN_BITS: Final = 20  # 2**20 turns outlast any game
BAND_BITS: Final = 11  # the range of random draws is split into 2**BAND_BITS bands, whose spans are cached
LONGEST_KEPT: Final = 30_000  # a longer span is not cached, since it may not fit in 16 bits
UNIFORM_BITS: Final = 53  # as `Rng.random` draws
UNTRIED: Final = -1  # the band has not been drawn yet
MIXED: Final = -2  # the band's draws give different spans, so each is computed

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
class LruList:
    """Graves from the most to the least recently seen, in a doubly linked ring. An absent one is its own `older`."""

    def __init__(self, graves: i64, capacity: i64) -> None:
        self._ends: Final = graves  # the sentinel node, between the latest grave and the oldest
        self._older: Final = vec[i64](list(range(graves + 1)))
        self._newer: Final = self._older[:]
        self._room = capacity

    def see(self, grave: i64) -> i64:
        """Makes a grave the latest, and returns the one that this pushes out, or NONE."""
        older, newer, ends = self._older, self._newer, self._ends
        latest = older[ends]
        if grave == latest:
            return NONE
        if older[grave] != grave:
            self.drop(grave)
        older[grave], newer[grave] = latest, ends
        newer[latest] = older[ends] = grave
        if self._room > 0:
            self._room -= 1
            return NONE
        oldest = newer[ends]
        second = newer[ends] = newer[oldest]
        older[second], older[oldest] = ends, oldest
        return oldest

    def clear(self) -> None:
        while self._older[self._ends] != self._ends:
            self.drop(self._older[self._ends])

    def drop(self, grave: i64) -> None:
        older, newer = self._older, self._newer
        before, after = older[grave], newer[grave]
        if before != grave:
            newer[before], older[after], older[grave] = after, before, grave
            self._room += 1


@final
class RetentionSampler:
    """Draws a span: the number of turns for which a grave is remembered, which is geometrically distributed.

    For a uniform draw u it is the largest n with `(1 - decay) ** n > u`. That is found by binary search and not with
    `log`, whose last digits differ between machines.
    """

    def __init__(self, decay: float) -> None:
        self._survival: Final = _survival(decay)
        self._by_band: Final = vec[i16]([UNTRIED] * (1 << BAND_BITS))  # in most bands, all draws give one span

    def draw(self, rng: Rng) -> i64:
        uniform = i64(rng.bits() >> 64 - UNIFORM_BITS)
        span = i64(self._by_band[uniform >> UNIFORM_BITS - BAND_BITS])
        return span if span >= 0 else self._compute(uniform)

    def _compute(self, uniform: i64) -> i64:
        band, width = uniform >> UNIFORM_BITS - BAND_BITS, i64(1) << UNIFORM_BITS - BAND_BITS
        span = self._span(uniform)
        if self._by_band[band] == UNTRIED:
            is_constant = span <= LONGEST_KEPT and self._span(band * width) == self._span((band + 1) * width)
            self._by_band[band] = i16(span) if is_constant else i16(MIXED)
        return span

    def _span(self, uniform: i64) -> i64:
        least = float(uniform) / float(1 << UNIFORM_BITS)
        chance = 1.0
        span: i64 = 0
        bit = len(self._survival) - 1
        while bit >= 0:
            if chance * self._survival[bit] > least:
                chance *= self._survival[bit]
                span += i64(1) << bit
            bit -= 1
        return span


def _survival(decay: float) -> vec[float]:
    """The chances of outlasting 1, 2, 4, ... turns, until they are too small to be drawn."""
    chances = vec[float]()
    chance = 1.0 - decay
    while len(chances) < LONGEST_SPAN_BITS and chance > 1e-16:
        chances = append(chances, chance)
        chance *= chance
    return chances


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
        """Forgets everything. A perfect memory then copies the view's notes, to save reading every event."""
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

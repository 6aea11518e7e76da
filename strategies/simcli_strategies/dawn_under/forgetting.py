# compiled by mypyc
"""The two ways in which a memory forgets a grave: newer graves push it out (capacity), or it fades (decay)."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i16, i64

from simcli.engine.rng import Rng
from simcli.games.dawn_under.constants import NONE

LONGEST_SPAN_BITS: Final = 20  # 2**20 turns outlast any game
BAND_BITS: Final = 11  # the range of random draws is split into 2**BAND_BITS bands, whose spans are cached
LONGEST_KEPT: Final = 30_000  # a longer span is not cached, since it may not fit in 16 bits
UNIFORM_BITS: Final = 53  # as `Rng.random` draws
UNTRIED: Final = -1  # the band has not been drawn yet
MIXED: Final = -2  # the band's draws give different spans, so each is computed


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

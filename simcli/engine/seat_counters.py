# compiled by mypyc
"""Counts for each seat, which a game keeps as it goes on. The game numbers the entries."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64


@final
class SeatCounters:
    def __init__(self, counts: vec[i64], width: i64) -> None:
        self._width: Final = width  # entries for each seat
        self._counts: Final = counts

    def add(self, seat: i64, entry: i64, count: i64) -> None:
        self._counts[seat * self._width + entry] += count

    def get(self, seat: i64, entry: i64) -> i64:
        return self._counts[seat * self._width + entry]

    def total(self, entry: i64, entries: i64) -> i64:
        """The sum, over all seats, of the `entries` consecutive entries that start at `entry`."""
        total: i64 = 0
        for seat in range(len(self._counts) // self._width):
            for offset in range(entries):
                total += self.get(seat, entry + offset)
        return total

    def copy(self) -> SeatCounters:
        return SeatCounters(self._counts[:], self._width)

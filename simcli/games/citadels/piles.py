# compiled by mypyc
"""Collections of district cards."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.games.citadels.bitsets import bit
from simcli.games.citadels.constants import KINDS
from simcli.games.citadels.districts import DISTRICTS


def zeros(count: i64) -> vec[i64]:
    return vec[i64]([0] * count)


class CardCounts:
    """Cards whose order means nothing: a hand or a city."""

    def __init__(self, counts: vec[i64]) -> None:
        self.counts: Final = counts  # by district
        self.kinds: i64 = 0  # the set of districts that it holds
        self.size: i64 = 0

    def add(self, district: i64) -> None:
        self.counts[district] += 1
        self.kinds |= bit(district)
        self.size += 1

    def remove(self, district: i64) -> None:
        self.counts[district] -= 1
        self.size -= 1
        if self.counts[district] == 0:
            self.kinds &= ~bit(district)

    def copy(self) -> CardCounts:
        copied = CardCounts(self.counts[:])
        copied.kinds, copied.size = self.kinds, self.size
        return copied

    def names(self) -> list[str]:
        return [name for district, name in enumerate(DISTRICTS) for _ in range(self.counts[district])]


def no_cards() -> CardCounts:
    return CardCounts(zeros(KINDS))


@final
class CardQueue:
    """Cards in order, such as the deck from the top. They lie in a ring, which must have room for all."""

    def __init__(self, ring: vec[i64], size: i64 = 0) -> None:
        self._ring: Final = ring
        self._first: i64 = 0
        self.size = size

    def _slot(self, index: i64) -> i64:
        slot = self._first + index
        return slot if slot < len(self._ring) else slot - len(self._ring)

    def at(self, index: i64) -> i64:
        return self._ring[self._slot(index)]

    def add(self, district: i64) -> None:
        self._ring[self._slot(self.size)] = district
        self.size += 1

    def take_first(self) -> i64:
        district = self._ring[self._first]
        self._first = self._slot(1)
        self.size -= 1
        return district

    def take(self, index: i64) -> i64:
        """Removes a card. The rest keep their order."""
        district = self.at(index)
        while index > 0:
            self._ring[self._slot(index)] = self.at(index - 1)
            index -= 1
        self.take_first()
        return district

    def remove(self, district: i64) -> None:
        """Removes the first card of a district that it holds."""
        index: i64 = 0
        while self.at(index) != district:
            index += 1
        self.take(index)

    def kinds(self) -> i64:
        kinds: i64 = 0
        for index in range(self.size):
            kinds |= bit(self.at(index))
        return kinds

    def clear(self) -> None:
        self._first = self.size = 0

    def copy(self) -> CardQueue:
        copied = CardQueue(self._ring[:], self.size)
        copied._first = self._first
        return copied

    def names(self) -> list[str]:
        return [DISTRICTS[self.at(index)] for index in range(self.size)]

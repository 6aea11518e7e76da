# compiled by mypyc
"""Collections of district cards."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.games.citadels.cards import KINDS
from simcli.games.citadels.districts import DISTRICTS
from simcli.games.citadels.sets import only


def zeros(count: i64) -> vec[i64]:
    return vec[i64]([0] * count)


class Pile:
    """Cards whose order means nothing: a hand or a city."""

    def __init__(self, counts: vec[i64]) -> None:
        self.counts: Final = counts  # by district
        self.kinds: i64 = 0  # the set of districts that it holds
        self.size: i64 = 0

    def add(self, district: i64) -> None:
        self.counts[district] += 1
        self.kinds |= only(district)
        self.size += 1

    def remove(self, district: i64) -> None:
        self.counts[district] -= 1
        self.size -= 1
        if self.counts[district] == 0:
            self.kinds &= ~only(district)

    def copy(self) -> Pile:
        twin = Pile(self.counts[:])
        twin.kinds, twin.size = self.kinds, self.size
        return twin

    def names(self) -> list[str]:
        return [name for district, name in enumerate(DISTRICTS) for _ in range(self.counts[district])]


def empty_pile() -> Pile:
    return Pile(zeros(KINDS))


@final
class Row:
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
            kinds |= only(self.at(index))
        return kinds

    def clear(self) -> None:
        self._first = self.size = 0

    def copy(self) -> Row:
        twin = Row(self._ring[:], self.size)
        twin._first = self._first
        return twin

    def names(self) -> list[str]:
        return [DISTRICTS[self.at(index)] for index in range(self.size)]

# compiled by mypyc
"""Collections of district cards."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.games.citadels.bitsets import bit, has
from simcli.games.citadels.constants import KINDS
from simcli.games.citadels.districts import COLOURS, DISTRICT_CARDS, DISTRICTS

COLOUR_OF: Final = vec[i64]([COLOURS.index(district.colour) for district in DISTRICT_CARDS])
# By colour, the set of its districts.
OF_COLOUR: Final = vec[i64](
    [
        sum([1 << kind for kind, district in enumerate(DISTRICT_CARDS) if district.colour == colour])
        for colour in COLOURS
    ]
)
BITS: Final = 12  # the width of each colour's count in `City._by_colour`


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
class City(CardCounts):
    """A player's districts. Change it only through `build` and `lose`, which keep its totals up to date."""

    def __init__(self, counts: vec[i64], points: vec[i64], powers: bool) -> None:
        super().__init__(counts)
        self._points_of: Final = points
        self._powers: Final = powers
        self._by_colour: i64 = 0
        self.colours: i64 = 0  # the bitset of the colours that it has
        self.points: i64 = 0

    def build(self, district: i64) -> None:
        colour = COLOUR_OF[district]
        self.add(district)
        self.points += self._points_of[district]
        self._by_colour += bit(BITS * colour)
        self.colours |= bit(colour)

    def lose(self, district: i64) -> None:
        colour = COLOUR_OF[district]
        self.remove(district)
        self.points -= self._points_of[district]
        self._by_colour -= bit(BITS * colour)
        if self.count_of(colour) == 0:
            self.colours &= ~bit(colour)

    def count_of(self, colour: i64) -> i64:
        return self._by_colour >> BITS * colour & bit(BITS) - 1

    def has_power(self, district: i64) -> bool:
        return has(self.kinds, district) and self._powers

    def copy(self) -> City:
        copied = City(self.counts[:], self._points_of, self._powers)
        copied.kinds, copied.size = self.kinds, self.size
        copied._by_colour, copied.colours, copied.points = self._by_colour, self.colours, self.points
        return copied


@final
class CardQueue:
    """Cards in order, such as the deck from the top. They lie in a ring buffer, which must have room for all."""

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

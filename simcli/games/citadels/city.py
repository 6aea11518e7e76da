# compiled by mypyc
"""What one player owns."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.games.citadels.bitsets import bit, has
from simcli.games.citadels.districts import COLOURS, DISTRICT_CARDS
from simcli.games.citadels.piles import CardCounts

COLOUR_OF: Final = vec[i64]([COLOURS.index(district.colour) for district in DISTRICT_CARDS])
# By colour, the set of its districts.
OF_COLOUR: Final = vec[i64](
    [
        sum([1 << kind for kind, district in enumerate(DISTRICT_CARDS) if district.colour == colour])
        for colour in COLOURS
    ]
)
BITS: Final = 12  # for the count of one colour


@final
class City(CardCounts):
    """It changes through `build` and `lose`, which keep its sums up to date."""

    def __init__(self, counts: vec[i64], points: vec[i64], powers: bool) -> None:
        super().__init__(counts)
        self._points_of: Final = points
        self._powers: Final = powers
        self._by_colour: i64 = 0
        self.colours: i64 = 0  # the set of them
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
class CitadelsPlayer:
    def __init__(self, gold: i64, hand: CardCounts, city: City) -> None:
        self.gold = gold
        self.hand = hand
        self.city: Final = city
        self.finished_first = False
        self.new_haunted_cities: i64 = 0  # built in this round
        self.extra_points: i64 = 0  # a gift

    def with_hand(self, hand: CardCounts) -> CitadelsPlayer:
        """A copy that holds other cards."""
        copied = CitadelsPlayer(self.gold, hand, self.city.copy())
        copied.finished_first = self.finished_first
        copied.new_haunted_cities = self.new_haunted_cities
        copied.extra_points = self.extra_points
        return copied

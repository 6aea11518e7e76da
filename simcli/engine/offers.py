"""The exchanges that a game lists, and the loops among them that make a profit (arbitrage)."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Offer:
    """The smallest lot in which one card is exchanged for another."""

    give_count: int
    give: str
    get_count: int
    get: str

    def __str__(self) -> str:
        return f"{self.give_count} {self.give} for {self.get_count} {self.get}"

    @property
    def option(self) -> str:
        """The option under which exchanges in this direction are tallied."""
        return f"exchange {self.give} for {self.get}"

    @property
    def rate(self) -> Fraction:
        """Cards received for each one given."""
        return Fraction(self.get_count, self.give_count)


def loop_gain(loop: Sequence[Offer]) -> Fraction:
    """How many cards one card becomes by going once round a loop: the product of the rates."""
    return math.prod((offer.rate for offer in loop), start=Fraction(1))


def profitable_loops(offers: Sequence[Offer]) -> list[tuple[Offer, ...]]:
    """Every simple loop of exchanges that ends with more than it began with; the most gain per exchange first."""

    def extend(path: tuple[Offer, ...]) -> Iterator[tuple[Offer, ...]]:
        start, visited = path[0].give, {offer.give for offer in path}
        if path[-1].get == start:
            yield path
        elif path[-1].get not in visited and path[-1].get > start:  # start each loop at its lowest name
            for offer in offers:
                if offer.give == path[-1].get:
                    yield from extend((*path, offer))

    loops = [loop for offer in offers for loop in extend((offer,)) if loop_gain(loop) > 1]
    return sorted(loops, key=lambda loop: (1 - loop_gain(loop)) / len(loop))

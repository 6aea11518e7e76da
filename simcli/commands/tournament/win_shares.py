"""Who got the win at each seating, as sums that merge."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from simcli.stats.fair_shares import Sides
from simcli.stats.moments import Labels
from simcli.stats.returns import returns
from simcli.storage.rows import Array, Rows


class Shares:
    """A side's return is split among its seats, so that each game hands out one win, or none if everybody lost.

    Games with the same seating are kept apart if the sides were dealt differently.
    """

    def __init__(self) -> None:
        self._sums: dict[tuple[int, ...], Seatings] = {}

    def add(self, rows: Rows, without: int = -1) -> None:
        """It may leave out the games of one training."""
        if not (kept := rows.trainings() != without).any():
            return
        partners, seats = Sides(rows).partners(), rows.metadata.seats
        shares = returns(rows) / partners.sum(axis=2)
        seating = (np.arange(len(rows)) + rows.first - 1) % rows.metadata.cycle
        partners, shares, seating = partners[kept], shares[kept], seating[kept]
        keys = np.column_stack([seating, partners.argmax(axis=2)])
        keys, first, group = np.unique(keys, axis=0, return_index=True, return_inverse=True)
        sums, products = np.zeros((len(keys), seats)), np.zeros((len(keys), seats, seats))
        np.add.at(sums, group.ravel(), shares)
        np.add.at(products, group.ravel(), outer(shares))
        strategies, games = (
            rows.of_seats("strategy")[kept][first].astype(np.int64),
            np.bincount(group.ravel()).astype(float),
        )
        for key, *parts in zip(
            map(tuple, keys.tolist()), strategies, partners[first], games, sums, products, strict=True
        ):
            new = Seatings(*parts)
            old = self._sums.get(key)
            if old is not None:
                new = Seatings(
                    old.strategies,
                    old.partners,
                    old.games + new.games,
                    old.sums + new.sums,
                    old.products + new.products,
                )
            self._sums[key] = new

    def played(self) -> Seatings:
        each = [vars(self._sums[key]).values() for key in sorted(self._sums)]
        return Seatings(*map(np.array, zip(*each, strict=True)))


@dataclass(frozen=True)
class Seatings:
    """The seatings that have been played. Each array is by seating, and then by seat."""

    strategies: Labels
    partners: Array  # by two seats: 1 if they are on the same side
    games: Array
    sums: Array
    products: Array

    def only(self, picked: Labels) -> Seatings:
        return Seatings(*(part[picked] for part in vars(self).values()))

    @property
    def side_sizes(self) -> Array:
        sizes: Array = self.partners.sum(axis=2)
        return sizes

    @property
    def freedom(self) -> float:
        return float(np.maximum(self.games - 1, 1).sum())

    def covariance(self, expected: Array) -> Array:
        """That of `sums`, by seating and two seats, with the game as the unit.

        Seatings come up by design, so only the spread within one is noise. A seating with a single game has none to
        show, and is measured from `expected`, which errs on the wide side.
        """
        games = self.games[:, None, None]
        within = (self.products - outer(self.sums) / games) * games / np.maximum(games - 1, 1)
        return np.where(games > 1, within, outer(self.sums - expected))


def outer(values: Array) -> Array:
    """Each row's products with itself."""
    return values[:, :, None] * values[:, None, :]

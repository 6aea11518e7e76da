"""Who got the win at each seating, as sums that merge."""

from __future__ import annotations

import numpy as np

from simcli.stats.moments import Labels
from simcli.storage.rows import Array, Rows


class Shares:
    """Each game hands out one win. Winners share it; in a draw or an unfinished game, all seats do."""

    def __init__(self, cycle: int, seats: int) -> None:
        self._seatings = np.zeros((cycle, seats), dtype=np.int64)
        self._counts = np.zeros(cycle)
        self._sums = np.zeros((cycle, seats))
        self._products = np.zeros((cycle, seats, seats))

    def add(self, rows: Rows) -> None:
        index = (np.arange(len(rows)) + rows.first - 1) % len(self._counts)
        wins = rows.of_seats("win")
        shares = np.where(wins.any(axis=1, keepdims=True), wins, 1 / wins.shape[1])
        self._seatings[index] = rows.of_seats("strategy")
        np.add.at(self._counts, index, 1)
        np.add.at(self._sums, index, shares)
        np.add.at(self._products, index, shares[:, :, None] * shares[:, None, :])

    def played(self) -> Seatings:
        used = self._counts > 0
        return Seatings(self._seatings[used], self._counts[used], self._sums[used], self._products[used])


class Seatings:
    """The seatings that have been played. Each array is by seating, and then by seat."""

    def __init__(self, strategies: Labels, games: Array, sums: Array, products: Array) -> None:
        self.strategies = strategies
        self.games = games
        self.sums = sums
        self.products = products

    def only(self, picked: Labels) -> Seatings:
        return Seatings(self.strategies[picked], self.games[picked], self.sums[picked], self.products[picked])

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

"""What each seat and team would win if no side were favoured. A side is a team, or a seat that has none."""

from __future__ import annotations

import collections
import functools
import math

import numpy as np

from simcli.storage.rows import Array, Rows


class Sides:
    def __init__(self, rows: Rows) -> None:
        metadata = rows.metadata
        alone = np.broadcast_to(len(metadata.teams) + np.arange(metadata.seats), (len(rows), metadata.seats))
        side = np.where(np.isnan(rows.of_seats("team")), alone, rows.of_seats("team")) if metadata.teams else alone
        members = side[:, None, :] == np.arange(len(metadata.teams) + metadata.seats)[:, None]  # by game, side and seat
        self._teams = len(metadata.teams)
        self._side = side.astype(np.int64)
        self._sizes = members.sum(axis=2)
        self._won = (members & (rows.of_seats("win")[:, None, :] > 0)).any(axis=2)

    @property
    def counts(self) -> Array:
        """A column with the number of sides in each game."""
        counts: Array = (self._sizes > 0).sum(axis=1, keepdims=True).astype(np.float64)
        return counts

    def partners(self) -> Array:
        """By game and two seats: 1 if they are on the same side."""
        same: Array = (self._side[:, :, None] == self._side[:, None, :]).astype(np.float64)
        return same

    def side_wins(self) -> Array:
        """By game and seat: its side's win, which is 1/k if k sides share it."""
        return np.take_along_axis(self._won / np.maximum(self._won.sum(axis=1, keepdims=True), 1), self._side, axis=1)

    def fair_wins(self) -> Array:
        """By game and seat: its mean `win` if as many sides had won, picked at random."""
        sizes, winners = self._sizes, self._won.sum(axis=1, keepdims=True)
        fair: Array = (winners > 0) / (sizes > 0).sum(axis=1, keepdims=True) / np.maximum(sizes, 1)
        # A win that sides share is split by seats, which favours the larger side.
        for game in np.flatnonzero((winners[:, 0] > 1) & (sizes.max(axis=1) > 1)):
            fair[game] = _in_a_tie(tuple(sizes[game].tolist()), int(winners[game, 0]))
        return np.take_along_axis(fair, self._side, axis=1)

    def of_teams(self) -> tuple[Array, Array, Array]:
        """By game and team: its win, which is 1/k if k sides share it; 1 if it played; and its fair win."""
        winners, sides = self._won.sum(axis=1, keepdims=True), (self._sizes > 0).sum(axis=1, keepdims=True)
        played = (self._sizes[:, : self._teams] > 0).astype(np.float64)
        return self._won[:, : self._teams] / np.maximum(winners, 1), played, played * (winners > 0) / sides


@functools.lru_cache(maxsize=10_000)
def _in_a_tie(sizes: tuple[int, ...], winners: int) -> list[float]:
    """The mean `win` of a seat of each side, over every way to pick the winning sides."""
    present = [size for size in sizes if size]
    by_size = {0: 0.0}
    for own in set(present):
        others = list(present)
        others.remove(own)
        ways = collections.Counter({(1, own): 1})  # by the number of sides picked, and of their seats
        for size in others:
            ways.update({(picked + 1, seats + size): n for (picked, seats), n in ways.items() if picked < winners})
        total = sum(n / seats for (picked, seats), n in ways.items() if picked == winners)
        by_size[own] = total / math.comb(len(present), winners)
    return [by_size[size] for size in sizes]

"""Whether a table's games could have shown a difference at all.

If one player beats another from any seat, and with any card, then seats and cards seem not to matter. The same goes for
games that hardly anyone wins. Such games may show that something does matter, but never that it does not.
"""

from __future__ import annotations

import functools
from dataclasses import dataclass

import numpy as np

from simcli.plans.metadata import RunMetadata
from simcli.storage.rows import Rows

LOPSIDED = 0.4  # of the variance of wins, explained by who plays. At two seats, one player then wins 82%.
FEW_WINS = 0.2  # of the games
ONE_SEAT = 0.95  # of the wins
SETTLED = 0.05  # a cooperative game that is won or lost less often than this can show no small difference
EQUALS = "Give every seat the same good player instead."
MORE_WINS = "Name stronger players with -p, or change the rules so that more games are won."


@dataclass(frozen=True)
class Obstacle:
    """Why a table can show no small difference."""

    reason: str  # a clause, to follow "because"
    remedy: str  # a sentence
    best: str | None = None  # the player to put in every seat instead, if that would help

    def sentence(self, what: str) -> str:
        return f"These games cannot show {what}, because {self.reason}. {self.remedy}"


class Lopsidedness:
    """Measures how much of who wins is explained by who plays. It sums, by seating, each win less the game's mean."""

    def __init__(self, metadata: RunMetadata) -> None:
        self._metadata = metadata
        self._seatings = np.full((metadata.cycle, metadata.seats), -1)
        self._sums = np.zeros((metadata.cycle, metadata.seats))
        self._won = np.zeros(metadata.cycle)
        self._squares = 0.0
        self._games = 0

    def add(self, rows: Rows) -> None:
        index = (np.arange(len(rows)) + rows.first - 1) % self._metadata.cycle
        wins = np.nan_to_num(rows.of_seats("win"))
        surplus = wins - wins.mean(axis=1, keepdims=True)
        self._seatings[index] = rows.of_seats("strategy")
        for seat in range(self._metadata.seats):
            self._sums[:, seat] += np.bincount(index, surplus[:, seat], self._metadata.cycle)
        self._won += np.bincount(index, wins.any(axis=1), self._metadata.cycle)
        self._squares += float(np.square(surplus).sum())
        self._games += len(rows)
        vars(self).pop("for_sides", None)

    @functools.cached_property
    def for_sides(self) -> Obstacle | None:
        """What keeps these games from showing that seats, roles or rules make no difference to who wins."""
        if self._metadata.kind.one_side:
            return self._of_one_side()
        if self._games and self._won.sum() < FEW_WINS * self._games:
            return Obstacle(f"only {self._won.sum() / self._games:.0%} of these games have a winner", MORE_WINS)
        if self._explained_by_players() < LOPSIDED:
            return None
        played = self._won > 0
        held, games = self._seatings[played].ravel(), np.repeat(self._won[played], self._metadata.seats)
        surplus = np.bincount(held, self._sums[played].ravel()) / np.maximum(np.bincount(held, games), 1)
        best = self._metadata.strategies[int(surplus.argmax())]
        return Obstacle(f"the players are so unequal that {best} mostly wins whatever else happens", EQUALS, best)

    def _of_one_side(self) -> Obstacle | None:
        rate = self._won.sum() / max(1, self._games)
        if self._metadata.is_scored or SETTLED <= rate <= 1 - SETTLED:
            return None
        if rate < SETTLED:
            return Obstacle("the table nearly always loses", "Name stronger players with -p, or make the game easier.")
        return Obstacle("the table nearly always wins", "Make the game harder.")

    @property
    def for_cards(self) -> Obstacle | None:
        """The same for a card or an option, whose effect is also hidden if one seat nearly always wins."""
        seats, won = self._metadata.seats, self._won.sum()
        shares = self._sums.sum(axis=0) / max(won, 1) + 1 / seats
        if self.for_sides is None and seats > 1 and not self._metadata.kind.one_side and shares.max() > ONE_SEAT:
            return Obstacle(f"seat {int(shares.argmax()) + 1} wins nearly every game", "Even out the seats first.")
        return self.for_sides

    def _explained_by_players(self) -> float:
        """The adjusted R² of predicting a seat's win from who sits there, who sits next, and so on round the table."""
        played = self._won > 0
        if self._squares < 1e-9 or len(self._metadata.strategies) == 1:
            return 0.0
        seatings, seats = self._seatings[played], self._metadata.seats
        from_each_seat = np.stack([np.roll(seatings, -seat, axis=1) for seat in range(seats)], axis=1)
        groups = np.unique(from_each_seat.reshape(-1, seats), axis=0, return_inverse=True)[1].ravel()
        sums, counts = (
            np.bincount(groups, self._sums[played].ravel()),
            np.bincount(groups, np.repeat(self._won[played], seats)),
        )
        if counts.sum() <= len(counts):
            return 0.0
        unexplained = 1 - float((sums**2 / counts).sum()) / self._squares
        return 1 - unexplained * float(counts.sum()) / float(counts.sum() - len(counts))

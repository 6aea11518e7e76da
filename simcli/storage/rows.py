"""The rows of some consecutive games, as arrays."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcli.plans.metadata import RunMetadata
from simcli.storage.chunk import Chunk

Array = NDArray[np.float64]
BLOCK = 4_000  # games that a command gets at once. It is fixed, so that the workers never change how a sum rounds.


@dataclass(frozen=True)
class Rows:
    """`outcome`, `strategy`, `role` and `team` are indices here, and an empty cell is NaN."""

    metadata: RunMetadata
    first: int  # the number of the first game
    games: Array  # by game and column
    seats: Array  # by game, seat and column
    sums: Any = None  # the `Sums` of just these games, if a worker has made them

    @classmethod
    def of(cls, chunk: Chunk, metadata: RunMetadata) -> Rows:
        games = np.frombuffer(chunk.games).reshape(chunk.count, len(metadata.game_columns))
        seats = np.frombuffer(chunk.seats).reshape(chunk.count, metadata.seats, len(metadata.seat_columns))
        return cls(metadata, chunk.first, games, seats, chunk.result)

    def __len__(self) -> int:
        return len(self.games)

    def part(self, start: int, stop: int) -> Rows:
        return Rows(self.metadata, self.first + start, self.games[start:stop], self.seats[start:stop])

    def trainings(self) -> NDArray[np.int64]:
        """By game: which training of the learned players played it."""
        found: NDArray[np.int64] = self.metadata.turns.of(np.arange(len(self)) + self.first)
        return found

    def of_games(self, column: str) -> Array:
        return self.games[:, self.metadata.game_columns.index(column)]

    def of_seats(self, column: str) -> Array:
        return self.seats[:, :, self.metadata.seat_columns.index(column)]

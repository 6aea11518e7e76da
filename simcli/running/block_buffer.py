"""Hands an analysis its rows in blocks, which are the same however the games were split up, or stored in between."""

from __future__ import annotations

import collections
from collections.abc import Iterator

import numpy as np

from simcli.storage.rows import BLOCK, Rows


class BlockBuffer:
    def __init__(self, stored: Iterator[Rows]) -> None:
        self._stored = stored
        self._arrived: collections.deque[Rows] = collections.deque()
        self._rest: Rows | None = None  # what the last block left of a piece
        self.taken = 0

    def add(self, rows: Rows) -> None:
        self._arrived.append(rows)

    def block_end(self, last: int) -> int:
        """The last game of the next block."""
        return min(last, (self.taken // BLOCK + 1) * BLOCK)

    def take(self, until: int) -> Rows:
        pieces = []
        while self.taken < until:
            rows, self._rest = self._rest or next(self._stored, None) or self._arrived.popleft(), None
            pieces.append(rows.part(0, until - self.taken))
            if len(pieces[-1]) < len(rows):
                self._rest = rows.part(len(pieces[-1]), len(rows))
            self.taken += len(pieces[-1])
        games, seats = np.concatenate([each.games for each in pieces]), np.concatenate([each.seats for each in pieces])
        return Rows(pieces[0].metadata, pieces[0].first, games, seats)

"""What a run keeps only as totals: options offered and taken, and sums by round and by cell of the board."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, field
from typing import TypeVar

from simcli.batch.table import Chunk

Number = TypeVar("Number", int, float)


@dataclass
class Totals:
    games: int = 0
    options: dict[str, list[int]] = field(default_factory=dict)  # as `OptionCounter.totals`
    rounds: list[float] = field(default_factory=list)  # as `RoundCounter.sums`
    board: list[float] = field(default_factory=list)  # as `State.measure_board`

    def add(self, chunk: Chunk) -> None:
        self.games += chunk.count
        for option, counts in chunk.options.items():
            self.options[option] = _sum(self.options.get(option, []), counts)
        self.rounds = _sum(self.rounds, chunk.rounds)
        self.board = _sum(self.board, chunk.board)


def _sum(left: list[Number], right: list[Number]) -> list[Number]:
    return [a + b for a, b in itertools.zip_longest(left, right, fillvalue=0)]

"""What a run keeps only as totals: options taken, how games ended, and sums by round and by cell of the board."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, field

import numpy as np

from simcli.engine.state import OUTCOMES
from simcli.storage.chunk import MAX_HASHES, Chunk
from simcli.storage.rows import Array

MAX_REASONS, OTHER = 100, "(other reasons)"


@dataclass
class Totals:
    games: int = 0
    options: dict[str, list[int]] = field(default_factory=dict)  # as `OptionCounter.totals`
    rounds: list[float] = field(default_factory=list)  # as `RoundCounter.sums`
    board: list[float] = field(default_factory=list)  # as `State.measure_board` or `PlaceCounter`, for each training
    residues: list[float] = field(default_factory=list)  # what rounding took from `rounds`, to keep those sums exact
    endings: dict[str, dict[str, dict[str, int]]] = field(default_factory=dict)  # games, by outcome, reason and round
    endings_by_training: dict[str, dict[str, dict[str, int]]] = field(default_factory=dict)  # then by outcome, reason
    chance_hashes: list[int] = field(default_factory=list)  # as `Chunk.chance_hashes`

    def add(self, chunk: Chunk) -> None:
        self.games += chunk.count
        self.chance_hashes = sorted({*self.chance_hashes, *chunk.chance_hashes})[:MAX_HASHES]
        for option, counts in chunk.options.items():
            pairs = itertools.zip_longest(self.options.get(option, []), counts, fillvalue=0)
            self.options[option] = [a + b for a, b in pairs]
        for outcome, reason, number, training in chunk.endings:
            by_reason = self.endings.setdefault(OUTCOMES[outcome], {})
            reason = reason if reason in by_reason or len(by_reason) < MAX_REASONS else OTHER
            by_round = by_reason.setdefault(reason, {})
            by_round[str(number)] = by_round.get(str(number), 0) + 1
            own = self.endings_by_training.setdefault(str(training), {}).setdefault(OUTCOMES[outcome], {})
            own[reason] = own.get(reason, 0) + 1
        mine, my_rest, new, new_rest = _padded(self.rounds, self.residues, chunk.rounds, chunk.residues)
        rounds, lost = _exact_sum(mine, new)
        rounds, residues = _exact_sum(rounds, lost + my_rest + new_rest)
        self.rounds, self.residues = rounds.tolist(), residues.tolist() if residues.any() else []
        self.board = np.add(*_padded(self.board, chunk.board)).tolist()


def _padded(*parts: list[float] | bytes) -> list[Array]:
    arrays = [np.frombuffer(part) if isinstance(part, bytes) else np.array(part, dtype=float) for part in parts]
    return [np.concatenate([array, np.zeros(max(map(len, arrays)) - len(array))]) for array in arrays]


def _exact_sum(left: Array, right: Array) -> tuple[Array, Array]:
    """The rounded sum, and what the rounding lost (Knuth's two-sum)."""
    with np.errstate(invalid="ignore", over="ignore"):
        total = left + right
        taken = total - left
        return total, (left - (total - taken)) + (right - taken)

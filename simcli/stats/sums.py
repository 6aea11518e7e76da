"""The sums behind a run's estimates. They are most of the work of a tally, so the workers make them where they can."""

from __future__ import annotations

from dataclasses import dataclass, replace

from simcli.plans.metadata import RunMetadata
from simcli.running.local.worker import Task
from simcli.stats.measures import Measures, by_strategy
from simcli.stats.moments import Moments
from simcli.storage.chunk import Chunk
from simcli.storage.rows import BLOCK, Array, Rows


class Sums:
    def __init__(self, metadata: RunMetadata, measures: Measures) -> None:
        self.moments = Moments(metadata.cycle, len(measures), turns=metadata.turns)
        self.by_strategy = Moments(
            1, len(metadata.strategies) * (1 + len(metadata.seat_measures)), turns=metadata.turns
        )

    @classmethod
    def of(cls, rows: Rows, measures: Measures) -> Sums:
        sums = cls(rows.metadata, measures)
        sums.add(rows, measures)
        return sums

    def add(self, rows: Rows, measures: Measures) -> list[Array]:
        """Returns the rows' `Measures.quantities`."""
        of_players = by_strategy(rows)
        quantities = measures.quantities(rows, of_players)
        self.moments.add(rows.first, quantities)
        self.by_strategy.add(rows.first, [part.reshape(len(rows), -1) for part in of_players])
        return quantities

    def merge(self, later: Sums) -> None:
        self.moments.merge(later.moments)
        self.by_strategy.merge(later.by_strategy)


@dataclass(frozen=True, kw_only=True)
class SummingTask(Task):
    """If its games are a whole block, the `result` of its chunk is their `Sums`."""

    metadata: RunMetadata

    def play(self) -> Chunk:
        chunk = super().play()
        if chunk.count != BLOCK or (chunk.first - 1) % BLOCK:
            return chunk
        return replace(chunk, result=Sums.of(Rows.of(chunk, self.metadata), Measures(self.metadata)))

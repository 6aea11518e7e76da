"""Everything that is known about a run's games, gathered chunk by chunk."""

from __future__ import annotations

import collections
import math
from dataclasses import replace

import numpy as np

from simcli.engine.recording.recorder import GAME_COLUMNS, SEAT_COLUMNS
from simcli.engine.state import LOSS, OUTCOMES
from simcli.plans.metadata import RunMetadata
from simcli.stats.estimate import UNKNOWN, Estimate
from simcli.stats.lopsided import Lopsidedness
from simcli.stats.matchups import Matchups
from simcli.stats.measures import Measure, Measures
from simcli.stats.moments import Labels
from simcli.stats.sums import Sums
from simcli.storage.rows import Array, Rows

DISTINCT_COUNTED = 1_000  # beyond this many, games are varied enough


def is_repetitive(distinct_games: int, games: int) -> bool:
    """Whether games are mostly repeats: fewer than 100 are distinct, and those are less than half of all."""
    return distinct_games < min(DISTINCT_COUNTED / 10, games / 2)


class Tally:
    def __init__(self, metadata: RunMetadata) -> None:
        self.metadata = metadata
        self.measures = Measures(metadata)
        self.games = 0
        self.lopsidedness = Lopsidedness(metadata)
        self.matchups = Matchups(metadata)
        self.lengths: collections.Counter[int] = collections.Counter()  # games by their number of rounds
        self.lengths_by_training = [collections.Counter[int]() for _ in range(metadata.trainings)]
        self.scores: collections.Counter[float] = (
            collections.Counter()
        )  # games by the table's score, if it plays for one
        self._sums = Sums(metadata, self.measures)
        self._moments = self._sums.moments
        self._seatings = np.full((metadata.cycle, metadata.seats), -1)
        self._distinct: set[bytes] = set()

    def add(self, rows: Rows) -> list[Array]:
        """Returns the rows' `Measures.quantities`."""
        self._count(rows)
        return self._sums.add(rows, self.measures)

    def add_block(self, rows: Rows) -> None:
        """The same, with the sums that a worker has made, if any. They round alike wherever they are made."""
        self._count(rows)
        self._sums.merge(rows.sums or Sums.of(rows, self.measures))

    def _count(self, rows: Rows) -> None:
        self.games += len(rows)
        self.lopsidedness.add(rows)
        self.matchups.add(rows)
        self._seatings[(np.arange(len(rows)) + rows.first - 1) % self.metadata.cycle] = rows.of_seats("strategy")
        lengths, counts = np.unique(rows.of_games("rounds"), return_counts=True)
        self.lengths.update(dict(zip(lengths.astype(int).tolist(), counts.tolist(), strict=True)))
        for training, own in enumerate(self.lengths_by_training) if self.metadata.trainings > 1 else ():
            own.update(rows.of_games("rounds")[rows.trainings() == training].astype(int).tolist())
        if self.metadata.is_scored:  # four digits keep the counter small
            self.scores.update(float(f"{score:.4g}") for score in rows.of_seats("score").mean(axis=1).tolist())
        for game, seats in zip(rows.games, rows.seats, strict=True):
            if len(self._distinct) >= DISTINCT_COUNTED:
                break
            # Who sat there is left out: the same moves with the same results are the same game.
            self._distinct.add(
                game[GAME_COLUMNS.index("outcome") :].tobytes()
                + seats[:, SEAT_COLUMNS.index("strategy") + 1 :].tobytes()
            )

    @property
    def distinct_games(self) -> int:
        """How many games differed in their moves or their rows, up to `DISTINCT_COUNTED`."""
        return len(self._distinct)

    @property
    def outcome_counts(self) -> dict[str, int]:
        counts = {name: round(rate.value * self.games) for name, rate in self.of_kind("outcome").items() if rate.known}
        return dict.fromkeys(OUTCOMES[: LOSS + 1], 0) | counts

    def estimate(self, measure: Measure) -> Estimate:
        estimate = self._moments.ratio(self.measures.all.index(measure), measure.is_rate, self.pools(measure))
        return replace(estimate, ceiling=1.0) if measure.is_win_rate and self.metadata.kind.one_side else estimate

    @property
    def table_result(self) -> Estimate:
        """In a game of one side: its win rate, or its mean score if it has no winners."""
        return self.of_kind("player")["score"] if self.metadata.is_scored else self.of_kind("outcome")["win"]

    def of_kind(self, kind: str) -> dict[str, Estimate]:
        """The estimates of one kind of measure, by subject."""
        return {measure.subject: self.estimate(measure) for measure in self.measures.all if measure.kind == kind}

    def multiple(self, rate: Measure) -> Estimate:
        """The wins of a seat, role or team over its fair share."""
        if self.metadata.kind.one_side:
            return UNKNOWN
        if self.measures.multiples:
            return self.estimate(self.measures.multiples[rate])
        share = next(each for each in self.measures.all if each.kind == "share" and each.index == rate.index)
        return self.estimate(share).scaled(self.metadata.seats)

    def fair_share(self, rate: Measure) -> float:
        """What a win rate would be if no side were favoured. NaN if its subject never played, or there is one side."""
        if self.metadata.kind.one_side:
            return math.nan
        if not self.measures.multiples:
            return self.of_kind("outcome")["win"].value / self.metadata.seats
        fair, held = (
            self._moments.total(self.measures.all.index(each), 1) for each in (self.measures.multiples[rate], rate)
        )
        return fair / held if held else math.nan

    def pools(self, measure: Measure) -> Labels | None:
        """Labels the seatings that are alike for this measure. A short run pools them to measure the variance."""
        measure = measure.of or measure
        if measure.kind in ("seat", "share"):
            return self._seatings[:, measure.index]
        if measure.kind == "strategy":
            pools: Labels = np.unique(self._seatings == measure.index, axis=0, return_inverse=True)[1].ravel()
            return pools
        return None

    def in_seat(self, strategy: int, seat: int) -> Estimate:
        """A strategy's win rate in one seat."""
        return self._moments.ratio(seat, True, only=self._seatings[:, seat] == strategy)

    def by_strategy(self, strategy: int) -> dict[str, Estimate]:
        """The mean of each seat measure, over the seats that a strategy held."""
        names = ["score", *self.metadata.seat_measures]
        moments = self._sums.by_strategy
        return {name: moments.ratio(strategy * len(names) + at, False) for at, name in enumerate(names)}

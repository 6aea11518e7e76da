"""Where on a board the seats stood and started, and what came of it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from simcli.engine.recording import place_counter as sums
from simcli.plans.metadata import RunMetadata
from simcli.stats.estimate import Estimate
from simcli.stats.tally import Tally
from simcli.stats.trainings import deviations
from simcli.storage.rows import Array
from simcli.storage.totals import Totals

ALWAYS = 0.95  # a seat that starts on a place in this share of its games has it as its own


@dataclass(frozen=True)
class Start:
    """Places on which a seat always starts together."""

    places: list[str]
    games: int
    wins: Estimate
    usual: float  # what the seats that start there win otherwise; or a fair share, if they never start elsewhere
    seat: int | None  # whose own it is


class PlaceUse:
    """A share of a game's time varies no more than a count of games does, so it has the interval of one."""

    def __init__(self, metadata: RunMetadata, totals: Totals, games_by_training: list[int]) -> None:
        assert metadata.place_map is not None
        self.map, self.seats = metadata.place_map, metadata.seats
        self._sums: Array = np.reshape(totals.board, (-1, metadata.seats, sums.SUMS, len(self.map.places)))
        is_split = len(games_by_training) == len(self._sums)
        self._games: Array = np.array(games_by_training if is_split else [totals.games], dtype=float)
        self._sums = self._sums if is_split else self._sums.sum(axis=0, keepdims=True)
        self._wins: Array = self._sums[:, :, sums.WINS, 0] / sums.WHOLE  # by training and seat

    @classmethod
    def of(cls, tally: Tally, totals: Totals) -> PlaceUse:
        return cls(tally.metadata, totals, [sum(each.values()) for each in tally.lengths_by_training if each])

    def _rates(self, counts: Array, trials: Array) -> list[Estimate]:
        return [_rate(own, trials) for own in counts.T]

    def of_seat(self, seat: int) -> list[Estimate]:
        """By place: the share of the time in which the seat had a piece there."""
        return self._rates(self._sums[:, seat, sums.TIME] / sums.WHOLE, self._games)

    def of_winners(self) -> list[Estimate]:
        return self._rates(self._sums[:, :, sums.TIME_OF_WINNERS].sum(axis=1) / sums.WHOLE, self._wins.sum(axis=1))

    def of_losers(self) -> list[Estimate]:
        """The losers of one game count as one."""
        time = (self._sums[:, :, sums.TIME] - self._sums[:, :, sums.TIME_OF_WINNERS]).sum(axis=1) / sums.WHOLE
        others = max(1, self.seats - 1)
        return self._rates(time / others, (self._games * self.seats - self._wins.sum(axis=1)) / others)

    def used(self) -> list[Estimate]:
        """By place: the share of games in which a piece stood there, or an action named it."""
        return self._rates(self._sums[:, 0, sums.USES], self._games)

    def starts(self) -> list[Start]:
        counts, wins = self._sums[:, :, sums.STARTS], self._sums[:, :, sums.WINS_FROM_START] / sums.WHOLE
        together: dict[bytes, list[int]] = {}
        for place in np.flatnonzero(counts.sum(axis=(0, 1))):
            together.setdefault(counts[..., place].tobytes() + wins[..., place].tobytes(), []).append(int(place))
        games, found = self._games.sum(), []
        of_seats = self._wins.sum(axis=0) / games
        for places in together.values():
            by_seat = counts[..., places[0]].sum(axis=0)
            is_own = by_seat >= ALWAYS * games
            usual = float(np.average(np.where(is_own, of_seats.mean(), of_seats), weights=by_seat))
            rate = _rate(wins[..., places[0]].sum(axis=1), counts[..., places[0]].sum(axis=1))
            seat = int(is_own.argmax()) if is_own.sum() == 1 == np.count_nonzero(by_seat) else None
            found.append(Start([self.map.places[at] for at in places], int(by_seat.sum()), rate, usual, seat))
        return found


def _rate(counts: Array, trials: Array) -> Estimate:
    return replace(Estimate.of_count(float(counts.sum()), float(trials.sum())), deviations=deviations(counts, trials))

"""What one `simcli run` says about the goals of a repair."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from scipy import stats

from simcli.stats.estimate import Estimate
from wildcard import verdicts
from wildcard.figure import Figure
from wildcard.lab import Stage


@dataclass(frozen=True)
class Table:
    games: int
    fair_share: float
    seats: list[Figure]
    strategies: dict[str, Figure]
    undecided: Figure  # the share of games drawn or unfinished
    rounds: list[int]  # of each game, sorted

    @classmethod
    def read(cls, stage: Stage) -> Table:
        data = stage.data
        return cls(
            data["games"],
            data["fair_share"],
            [Figure.read(seat, "win_rate") for seat in data["seats"]],
            {each["strategy"]: Figure.read(each, "win_rate") for each in data["strategies"]},
            Figure.of(Estimate.of_count(data["games"] - data["outcomes"]["win"], data["games"])),
            sorted(stage.table("games.csv")["rounds"]),
        )

    @property
    def median(self) -> Figure:
        """With the interval of the sign test, which assumes nothing about the lengths."""
        count = len(self.rounds)
        rank = int(stats.binom.ppf(0.025, count, 0.5))
        middle = (self.rounds[count // 2] + self.rounds[(count - 1) // 2]) / 2
        return Figure(middle, *((self.rounds[rank - 1], self.rounds[-rank]) if rank else (0, float("inf"))))

    @property
    def furthest(self) -> int:
        """The seat that is furthest from its fair share, counted from 1."""
        return 1 + max(range(len(self.seats)), key=lambda at: round(abs(self.seats[at].value - self.fair_share), 9))

    @property
    def gap(self) -> Figure:
        return self.seats[self.furthest - 1].less(self.fair_share)

    @property
    def is_fair(self) -> str:
        gap = verdicts.SEAT_GAP
        return verdicts.every(verdicts.within(seat.less(self.fair_share), -gap, gap) for seat in self.seats)

    @property
    def ends_well(self) -> str:
        finishes = verdicts.within(self.undecided, high=verdicts.UNDECIDED)
        return verdicts.every([finishes, verdicts.within(self.median, *verdicts.ROUNDS)])

    @property
    def meets_goals(self) -> str:
        return verdicts.every([self.is_fair, self.ends_well])

    def share_lasting(self, rounds: int) -> Figure:
        return Figure.of(Estimate.of_count(sum(each >= rounds for each in self.rounds), self.games))

    def rows(self, **context: Any) -> list[dict[str, Any]]:
        figures = {
            **{f"seat {number} win rate": seat for number, seat in enumerate(self.seats, 1)},
            **{f"{name} win rate": rate for name, rate in self.strategies.items() if len(self.strategies) > 1},
            "drawn or unfinished": self.undecided,
            "median rounds": self.median,
        }
        return [{**context, "games": self.games, "measure": name, **each.columns()} for name, each in figures.items()]

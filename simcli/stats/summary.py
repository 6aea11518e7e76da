"""What a run shows."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import special

from simcli.engine.about import Kind
from simcli.plans.metadata import RunMetadata
from simcli.stats import matchups
from simcli.stats.estimate import LEVEL, Estimate, json_number
from simcli.stats.fairness import Fairness, judged
from simcli.stats.tally import Tally, is_repetitive
from simcli.stats.trainings import deviations
from simcli.storage.rows import Array
from simcli.storage.totals import Totals


@dataclass(frozen=True)
class Median:
    value: int
    low: float
    high: float


@dataclass(frozen=True)
class Ending:
    """The games that had one outcome, for one reason."""

    outcome: str
    reason: str
    by_round: dict[int, int]
    share: Estimate

    @property
    def games(self) -> int:
        return sum(self.by_round.values())

    @property
    def median_round(self) -> int:
        return list(self.by_round)[int(np.searchsorted(np.cumsum(list(self.by_round.values())), self.games / 2))]

    def as_json(self) -> dict[str, Any]:
        names = {"outcome": self.outcome, "reason": self.reason or None, "games": self.games}
        return {**names, **self.share.as_json("share"), "median_round": self.median_round}


@dataclass(frozen=True)
class Summary:
    metadata: RunMetadata
    games: int
    compiled: bool
    outcomes: dict[str, Estimate]
    outcome_counts: dict[str, int]
    by_seat: Fairness
    by_role: Fairness  # empty in a game without roles
    by_team: Fairness
    strategies: dict[str, Estimate]
    strategy_shares: dict[str, float]  # the fair share of the seats that each held
    in_seat: dict[str, list[Estimate]]  # by strategy and seat
    groups: dict[str, Estimate]  # the win rates of kinds of starting hand
    game_means: dict[str, Estimate]  # rounds, decisions and the game's own measures
    player_means: dict[str, Estimate]  # the score and the game's own seat measures
    strategy_means: dict[str, dict[str, Estimate]]  # the same, by strategy
    facts: dict[str, Estimate]
    lengths: dict[int, int]
    lengths_by_training: list[dict[int, int]]
    distinct_games: int
    repetitive: bool
    totals: Totals
    table_result: Estimate  # see `Tally.table_result`
    seat_scores: dict[str, Estimate]  # where rivals play for their scores
    scores: dict[float, int]  # see `Tally.scores`
    by_pair: matchups.Table
    roles_vary: bool  # from game to game

    @classmethod
    def of(cls, tally: Tally, totals: Totals, compiled: bool) -> Summary:
        metadata = tally.metadata
        strategies = list(enumerate(metadata.strategies))
        fairness = judged(tally)
        distinct = max(tally.distinct_games, len(totals.chance_hashes))
        return cls(
            metadata=metadata,
            games=tally.games,
            compiled=compiled,
            outcomes=tally.of_kind("outcome"),
            outcome_counts=tally.outcome_counts,
            by_seat=fairness["seat"],
            by_role=fairness["role"],
            by_team=fairness["team"],
            strategies=tally.of_kind("strategy"),
            strategy_shares={m.subject: tally.fair_share(m) for m in tally.measures.all if m.kind == "strategy"},
            in_seat={name: [tally.in_seat(at, seat) for seat in range(metadata.seats)] for at, name in strategies},
            groups=tally.of_kind("group"),
            game_means=tally.of_kind("game"),
            player_means=tally.of_kind("player"),
            strategy_means={name: tally.by_strategy(at) for at, name in strategies},
            facts=tally.of_kind("fact"),
            lengths=dict(sorted(tally.lengths.items())),
            lengths_by_training=[dict(sorted(each.items())) for each in tally.lengths_by_training if each],
            distinct_games=distinct,
            repetitive=is_repetitive(distinct, tally.games),
            totals=totals,
            table_result=tally.table_result,
            seat_scores=tally.of_kind("seat_score"),
            scores=dict(sorted(tally.scores.items())),
            roles_vary=tally.matchups.vary,
            by_pair=tally.matchups.table() if tally.matchups.vary or not metadata.teams else {},
        )

    @property
    def seats(self) -> list[Estimate]:
        return [each.estimate for each in self.by_seat.all]

    @property
    def roles_and_teams(self) -> list[Fairness]:
        """Those of the two that the game has."""
        return [each for each in (self.by_role, self.by_team) if each.all]

    @property
    def fair_share(self) -> float:
        """The share of games that somebody won, divided by the seats. With teams, it is only the seats' mean."""
        return math.nan if self.metadata.kind.one_side else self.outcomes["win"].value / self.metadata.seats

    @property
    def leaders(self) -> list[str]:
        """The strategy that won most, and any whose interval overlaps its own."""
        ranked = sorted(
            (name for name, rate in self.strategies.items() if rate.known), key=lambda n: -self.strategies[n].value
        )
        return [name for name in ranked if self.strategies[name].high >= self.strategies[ranked[0]].low]

    @property
    def median_rounds(self) -> Median:
        """With the distribution-free interval between two order statistics."""
        rounds, reached = list(self.lengths), list(itertools.accumulate(self.lengths.values()))

        def ranked(rank: int) -> float:
            return rounds[int(np.searchsorted(reached, rank))] if 1 <= rank <= self.games else math.nan

        edge = math.floor(float(special.bdtrik((1 - LEVEL) / 2, self.games, 0.5))) + 1 if self.games > 5 else 0
        value, low, high = int(ranked((self.games + 1) // 2)), ranked(edge), ranked(self.games + 1 - edge)
        own = [
            list(each)[int(np.searchsorted(np.cumsum([*each.values()]), sum(each.values()) / 2))]
            for each in self.lengths_by_training
        ]
        if len(own) > 1 and edge:
            by_training = Estimate(value, 0.0, deviations=deviations(own, np.ones(len(own))))
            low, high = (
                min(low, max(rounds[0], round(by_training.low))),
                max(high, min(rounds[-1], round(by_training.high))),
            )
        return Median(value, low, high)

    def options(self) -> list[tuple[str, str, int, int]]:
        """Strategy, option, and in how many decisions it was offered and taken."""
        metadata, counts = self.metadata, self.totals.options
        never = [0] * 2 * len(metadata.strategies)
        return [
            (strategy, option, counts.get(option, never)[2 * at], counts.get(option, never)[2 * at + 1])
            for at, strategy in enumerate(metadata.strategies)
            for option in dict.fromkeys([*metadata.options, *sorted(counts)])
        ]

    def by_round(self) -> list[tuple[str, int, int, dict[str, Estimate]]]:
        """Strategy, round, how many of its players began that round, and the mean of each measure among them."""
        metadata = self.metadata
        shape = (-1, metadata.split_totals, len(metadata.strategies), 1 + len(metadata.round_measures), 3)
        sums = (split := np.reshape(self.totals.rounds, shape)).sum(axis=1)
        never_negative = {name for at, name in enumerate(metadata.round_measures, 1) if (sums[:, :, at, 0] >= 0).all()}
        result = []
        for at, strategy in enumerate(metadata.strategies):
            for number, ((games, x, xx), *measures) in enumerate(sums[:, at].tolist(), 1):
                means = {}
                for column, (name, (y, yy, xy)) in enumerate(zip(metadata.round_measures, measures, strict=True), 1):
                    mean = y / x if games else math.nan
                    squares = max(0.0, yy - 2 * mean * xy + mean**2 * xx)
                    variance = squares * games / (games - 1) / x**2 if games > 1 else math.nan
                    # If no value is below 0, the variance over the mean is the size of a rare event.
                    size = max(1.0, squares / y) if 0 < yy <= y * y and name in never_negative else 1.0
                    own = deviations(split[number - 1, :, at, column, 0], split[number - 1, :, at, 0, 1])
                    means[name] = Estimate(mean, variance, max(1.0, games - 1), deviations=own).with_rare_events(
                        games, size
                    )
                if games:
                    result.append((strategy, number, int(x), means))
        return result

    def board(self) -> Array:
        """The share of games in which each seat had each cell, by seat, row and column."""
        board = self.metadata.board_map
        assert board is not None
        shape = (self.metadata.split_totals, -1, len(board.rows), len(board.columns))
        shares: Array = np.reshape(self.totals.board, shape).sum(axis=0) / self.games
        return shares

    def board_rates(self) -> list[Estimate]:
        """The same with intervals, in the order of `board().flat`."""
        return [
            self._rate(counts) for counts in np.reshape(self.totals.board, (self.metadata.split_totals, -1)).T.tolist()
        ]

    def _rate(self, counts: list[float]) -> Estimate:
        """That of an event which each training has met so often."""
        games = [sum(each.values()) for each in self.lengths_by_training]
        own = deviations(counts, games) if len(counts) == len(games) else ()
        return replace(Estimate.of_count(sum(counts), self.games), deviations=own)

    @property
    def endings(self) -> list[Ending]:
        """The most frequent first."""
        found = []
        for outcome, by_reason in self.totals.endings.items():
            for reason, counts in by_reason.items():
                by_round = dict(sorted((int(number), games) for number, games in counts.items()))
                own = [each.get(outcome, {}).get(reason, 0) for each in self.totals.endings_by_training.values()]
                share = self._rate([*own] if self.metadata.split_totals > 1 else [sum(counts.values())])
                found.append(Ending(outcome, reason, by_round, share))
        return sorted(found, key=lambda each: (-each.games, each.outcome, each.reason))

    def _score_json(self) -> dict[str, Any]:
        seats = [{"seat": seat, **mean.as_json("mean")} for seat, mean in enumerate(self.seat_scores.values(), 1)]
        strategies = [{"strategy": name, **each["score"].as_json("mean")} for name, each in self.strategy_means.items()]
        return {**self.player_means["score"].as_json("mean"), "seats": seats, "strategies": strategies}

    def as_json(self) -> dict[str, Any]:
        metadata = self.metadata
        return {
            "game": metadata.game,
            "games": self.games,
            "compiled": self.compiled,
            "seed": metadata.seed,
            "outcomes": self.outcome_counts,
            "cooperative": self.table_result.as_json("win_rate") if metadata.kind is Kind.COOPERATIVE else None,
            **({"score": self._score_json()} if metadata.plays_for_score else {}),
            **({"endings": [each.as_json() for each in self.endings]} if metadata.gives_reasons else {}),
            "fair_share": json_number(self.fair_share),
            "seats": [{"seat": seat, **each.as_json()} for seat, each in enumerate(self.by_seat.all, 1)],
            "roles": [{"role": each.subject, **each.as_json()} for each in self.by_role.all],
            **({"matchups": matchups.rows_of(self.by_pair)} if metadata.roles else {}),
            "teams": [{"team": each.subject, **each.as_json()} for each in self.by_team.all],
            "strategies": [{"strategy": name, **rate.as_json("win_rate")} for name, rate in self.strategies.items()],
            "groups": [{"group": name, **rate.as_json("win_rate")} for name, rate in self.groups.items()],
            "rounds": {
                **self.game_means["rounds"].as_json("mean"),
                "median": self.median_rounds.value if self.games else None,
            },
            "decisions": self.game_means["decisions"].as_json("mean"),
            "repetitive": self.repetitive,
            "lopsided": self.by_seat.obstacle is not None and self.by_seat.obstacle.best is not None,
        }

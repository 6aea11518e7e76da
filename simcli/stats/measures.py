"""Every measure of a run, as a ratio of two quantities that each game adds to."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from simcli.engine.about import Kind
from simcli.engine.recording.recorder import GAME_COLUMNS
from simcli.engine.state import OUTCOMES, WIN
from simcli.plans.metadata import RunMetadata
from simcli.stats.fair_shares import Sides
from simcli.storage.rows import Array, Rows

MIN_RATE_GAP = 0.03  # a rate must change by 3 percentage points to matter
MIN_MEAN_GAP = 0.1  # a mean must change by a tenth of itself, and by at least 0.1

Part = tuple[Array, Array]  # numerators and denominators, by game and measure


def mean_threshold(size: float) -> float:
    return max(MIN_MEAN_GAP * abs(size), MIN_MEAN_GAP)


@dataclass(frozen=True)
class Measure:
    name: str
    # Win rates are of a seat, role, team, strategy or group, or of the whole table. A share is a seat's part of the
    # wins, and a multiple is a win rate over its fair share. An outcome or a fact is a share of the games. Means are
    # per game or per player, or are a seat's score.
    kind: str
    subject: str
    index: int = 0  # of the seat or the strategy
    games: str = ""  # what to call the games that a fact counts
    of: Measure | None = None  # the win rate that a multiple divides by its fair share
    main: bool | None = None  # see `is_main`; with None, its kind decides
    redundant: bool = False

    @property
    def label(self) -> str:
        """The subject. A role or a team that shares its name with something else has its kind before it."""
        return self.name.removesuffix(" win_rate") if self.is_win_rate else self.subject

    @property
    def multiple_name(self) -> str:
        return f"{self.label} times_fair_share"

    @property
    def is_rate(self) -> bool:
        return self.kind not in ("game", "player", "seat_score")

    @property
    def is_win_rate(self) -> bool:
        """Whether it is the win rate of one side among others."""
        return self.kind in ("seat", "role", "team", "strategy", "group")

    @property
    def is_about_winning(self) -> bool:
        return self.is_win_rate or self.kind == "table"

    @property
    def is_main(self) -> bool:
        """Whether it is about who wins and how games end, and not a detail of play."""
        return (self.is_rate or self.name == "rounds") if self.main is None else self.main

    @property
    def is_redundant(self) -> bool:
        """Whether it follows from other measures."""
        return self.redundant or self.kind in ("share", "multiple") or self.name == "decided_rate"

    def matters(self, size: float) -> float:
        """The smallest change that matters, in a measure of about this size."""
        return MIN_RATE_GAP if self.is_rate else mean_threshold(size)


TABLE_WIN_RATE = Measure("win_rate", "table", "the table")


class Measures:
    def __init__(self, metadata: RunMetadata) -> None:
        self._metadata = metadata
        seats, one_side = range(metadata.seats), metadata.kind.one_side
        self._scored_seats = seats if metadata.plays_for_score and not one_side else range(0)
        self.all = [
            *(Measure(f"seat {seat + 1} win_rate", "seat", f"seat {seat + 1}", seat) for seat in seats),
            *(
                Measure(f"seat {seat + 1} share_of_wins", "share", f"seat {seat + 1}", seat)
                for seat in seats
                if not one_side
            ),
            *([TABLE_WIN_RATE] if metadata.kind is Kind.COOPERATIVE else []),
            *(
                Measure(f"seat {at + 1} score", "seat_score", f"seat {at + 1}", at, main=True)
                for at in self._scored_seats
            ),
            *_roles_and_teams(metadata),
            *(
                Measure(f"{label} win_rate", "strategy", label, index)
                for index, label in enumerate(metadata.strategies)
            ),
            *(Measure(f"{group.name} win_rate", "group", group.name) for group in metadata.groups),
            *(_outcome(outcome, one_side) for outcome in metadata.outcomes),
            *(Measure(f"{fact.measure}_rate", "fact", fact.measure, games=fact.games) for fact in metadata.facts),
            *(Measure(name, "game", name) for name in ("rounds", "decisions", *metadata.game_measures)),
            Measure("score per player", "player", "score", main=metadata.is_scored),
            *(Measure(f"{name} per player", "player", name) for name in metadata.seat_measures),
        ]
        if one_side:  # then every win rate is the table's
            self.all = [replace(each, redundant=True) if each.is_win_rate else each for each in self.all]
        # Without roles or teams, every fair share is the same, and the seats' shares of the wins say it all.
        self.multiples = {
            each: Measure(each.multiple_name, "multiple", each.label, of=each)
            for each in self.all
            if each.is_win_rate and (metadata.roles or metadata.teams) and not one_side
        }
        self.all += self.multiples.values()

    def __len__(self) -> int:
        return len(self.all)

    def quantities(self, rows: Rows, of_players: Part | None = None) -> list[Array]:
        """The numerators and the denominators, by game and measure. `of_players` is `by_strategy(rows)`, if at hand."""
        metadata, outcome = self._metadata, rows.of_games("outcome")[:, None]
        wins = np.nan_to_num(rows.of_seats("win")) if metadata.is_scored else rows.of_seats("win")
        facts = [rows.of_games(fact.measure)[:, None] > 0 for fact in self._metadata.facts]
        of_game = np.hstack(
            [rows.of_games("rounds")[:, None], rows.of_games("decisions")[:, None], rows.games[:, len(GAME_COLUMNS) :]]
        )
        rates, multiples = self._win_rates(rows, wins)
        totals, counts = of_players or by_strategy(rows)
        parts = [
            (wins, 0.0 if metadata.is_scored else 1.0),
            *([] if metadata.kind.one_side else [(wins, outcome == WIN)]),
            *([(outcome == WIN, 1.0)] if metadata.kind is Kind.COOPERATIVE else []),
            (rows.of_seats("score")[:, : len(self._scored_seats)], 1.0),
            *rates,
            (outcome == np.array([OUTCOMES.index(each) for each in metadata.outcomes]), 1.0),
            *((fact, 1.0) for fact in facts),
            (np.where(np.isnan(of_game), 0.0, of_game), ~np.isnan(of_game)),
            (np.einsum("gpm->gm", totals), np.einsum("gpm->gm", counts)),
            *multiples,
        ]
        return [
            np.hstack([top for top, _ in parts], dtype=np.float64),
            np.hstack([np.broadcast_to(bottom, top.shape) for top, bottom in parts], dtype=np.float64),
        ]

    def _win_rates(self, rows: Rows, wins: Array) -> tuple[list[Part], list[Part]]:
        """The win rates of roles, teams, strategies and groups; and their multiples of a fair share, seats first."""
        metadata = self._metadata
        held: list[Array] = [seats_held(rows)]
        for group in metadata.groups:
            values = rows.of_seats(group.measure)[:, None, :]
            held.append(((values >= group.low) & (values <= group.high)).astype(np.float64))
        if metadata.roles:
            held.insert(0, seats_held(rows, "role"))
        rates = [(np.einsum("gps,gs->gp", each, wins), each.sum(axis=2)) for each in held]
        if metadata.kind.one_side:
            # A game's total must stay within 0 to 1, so seats count as parts of the table.
            if metadata.teams:
                played = seats_held(rows, "team").max(axis=2) * metadata.seats
                rates.insert(1 if metadata.roles else 0, (played * wins[:, :1], played))
            weight = 0.0 if metadata.is_scored else 1 / metadata.seats
            return [(won * weight, held * weight) for won, held in rates], []
        if not self.multiples:
            return rates, []
        sides = Sides(rows)
        fair = sides.fair_wins()
        multiples = [(won, np.einsum("gps,gs->gp", each, fair)) for (won, _), each in zip(rates, held, strict=True)]
        won, played, team_fair = sides.of_teams()
        after_roles = 1 if metadata.roles else 0
        rates.insert(after_roles, (won, played))
        multiples.insert(after_roles, (won, team_fair))
        return rates, [(wins, fair), *multiples]


def _outcome(outcome: str, one_side: bool) -> Measure:
    """For one side, its win rate says how often it loses. Among rivals, a loss for all is rare, and so is a detail."""
    name = "decided_rate" if outcome == "win" else f"{outcome}_rate"
    redundant = outcome == "scored" or (outcome == "loss" and one_side)
    return Measure(name, "outcome", outcome, main=outcome != "loss", redundant=redundant)


def _roles_and_teams(metadata: RunMetadata) -> list[Measure]:
    taken = {*metadata.strategies, *(group.name for group in metadata.groups)}
    taken |= {f"seat {seat + 1}" for seat in range(metadata.seats)}
    measures = []
    for kind, subjects in (("role", metadata.roles), ("team", metadata.teams)):
        for subject in subjects:
            label = subject
            while label in taken:
                label = f"{kind} {label}"
            taken.add(label)
            measures.append(Measure(f"{label} win_rate", kind, subject))
    return measures


def seats_held(rows: Rows, column: str = "strategy") -> Array:
    """1 where a strategy sits, by game, strategy and seat; or likewise a role."""
    codes = np.arange(len(rows.metadata.seat_texts[column]))
    held: Array = (rows.of_seats(column)[:, None, :] == codes[:, None]).astype(np.float64)
    return held


def by_strategy(rows: Rows) -> Part:
    """The total of the score and of each seat measure, and how many seats have one, by game, strategy and measure."""
    values, held = rows.seats[:, :, rows.metadata.seat_columns.index("score") :], seats_held(rows)
    counts = np.repeat(held.sum(axis=2, keepdims=True), values.shape[2], axis=2)
    totals = held @ values
    gaps = np.flatnonzero(np.isnan(np.einsum("gpm->m", totals)))  # few measures are ever empty
    missing = np.isnan(values[:, :, gaps])
    totals[:, :, gaps] = held @ np.where(missing, 0.0, values[:, :, gaps])
    counts[:, :, gaps] = held @ ~missing
    return totals, counts

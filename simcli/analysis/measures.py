"""Every measure of a run, as a ratio of two quantities that each game adds to."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from simcli.batch.description import Description
from simcli.batch.rows import Array, Rows
from simcli.core.recorder import GAME_COLUMNS
from simcli.core.state import OUTCOMES, WIN

MATTERS = 0.03  # a gap in a rate that is smaller than this is no finding
MEAN_MATTERS = 0.1  # nor a change in a mean of less than this share of it, or than this much


@dataclass(frozen=True)
class Measure:
    name: str
    kind: str  # seat, share, strategy, group, outcome, fact, game or player
    subject: str
    index: int = 0  # of the seat or the strategy
    games: str = ""  # what to call the games that a fact counts

    @property
    def is_rate(self) -> bool:
        return self.kind not in ("game", "player")

    @property
    def is_win_rate(self) -> bool:
        return self.kind in ("seat", "strategy", "group")

    @property
    def is_main(self) -> bool:
        """Whether it is about who wins and how games end, and not a detail of play."""
        return self.is_rate or self.name == "rounds"

    @property
    def is_redundant(self) -> bool:
        """Whether it follows from other measures."""
        return self.kind == "share" or self.name == "decided_rate"

    def matters(self, size: float) -> float:
        """The smallest change that matters, in a measure of about this size."""
        return MATTERS if self.is_rate else max(MEAN_MATTERS * abs(size), MEAN_MATTERS)


class Measures:
    def __init__(self, description: Description) -> None:
        self._about = about = description
        seats = range(about.seats)
        self.all = [
            *(Measure(f"seat {seat + 1} win_rate", "seat", f"seat {seat + 1}", seat) for seat in seats),
            *(Measure(f"seat {seat + 1} share_of_wins", "share", f"seat {seat + 1}", seat) for seat in seats),
            *(Measure(f"{label} win_rate", "strategy", label, index) for index, label in enumerate(about.strategies)),
            *(Measure(f"{group.name} win_rate", "group", group.name) for group in about.groups),
            *(
                Measure(f"{outcome}_rate" if outcome != "win" else "decided_rate", "outcome", outcome)
                for outcome in OUTCOMES
            ),
            *(Measure(f"{fact.measure}_rate", "fact", fact.measure, games=fact.games) for fact in about.facts),
            *(Measure(name, "game", name) for name in ("rounds", "decisions", *about.game_measures)),
            *(Measure(f"{name} per player", "player", name) for name in ("score", *about.seat_measures)),
        ]

    def __len__(self) -> int:
        return len(self.all)

    def quantities(self, rows: Rows) -> list[Array]:
        """The numerators and the denominators, by game and measure."""
        wins, outcome = rows.of_seats("win"), rows.of_games("outcome")[:, None]
        holds = seats_held(rows)
        facts = [rows.of_games(fact.measure)[:, None] > 0 for fact in self._about.facts]
        of_game = np.hstack(
            [rows.of_games("rounds")[:, None], rows.of_games("decisions")[:, None], rows.games[:, len(GAME_COLUMNS) :]]
        )
        groups = [
            (rows.of_seats(g.measure) >= g.low) & (rows.of_seats(g.measure) <= g.high) for g in self._about.groups
        ]
        of_seat, seat_known = seat_values(rows)
        parts = [
            (wins, 1.0),
            (wins, outcome == WIN),
            (np.einsum("gps,gs->gp", holds, wins), holds.sum(axis=2)),
            *(((wins * inside).sum(axis=1, keepdims=True), inside.sum(axis=1, keepdims=True)) for inside in groups),
            (outcome == np.arange(len(OUTCOMES)), 1.0),
            *((fact, 1.0) for fact in facts),
            (np.where(np.isnan(of_game), 0.0, of_game), ~np.isnan(of_game)),
            (of_seat.sum(axis=1), seat_known.sum(axis=1)),
        ]
        return [
            np.hstack([top for top, _ in parts], dtype=np.float64),
            np.hstack([np.broadcast_to(bottom, top.shape) for top, bottom in parts], dtype=np.float64),
        ]


def seats_held(rows: Rows) -> Array:
    """1 where a strategy sits, by game, strategy and seat."""
    strategies = np.arange(len(rows.description.strategies))
    held: Array = (rows.of_seats("strategy")[:, None, :] == strategies[:, None]).astype(np.float64)
    return held


def seat_values(rows: Rows) -> tuple[Array, Array]:
    """The score and the seat measures, by game, seat and measure, with 0 for empty; and 1 where not empty."""
    values = rows.seats[:, :, rows.description.seat_columns.index("score") :]
    missing = np.isnan(values)
    return np.where(missing, 0.0, values), (~missing).astype(np.float64)

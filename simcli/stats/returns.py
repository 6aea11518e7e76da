"""What each game was worth to each seat, from its rows. Each function returns an array by game and seat."""

from __future__ import annotations

import numpy as np

from simcli.engine.state import DRAW, UNFINISHED
from simcli.stats.fair_shares import Sides
from simcli.storage.rows import Array, Rows


def payoffs(rows: Rows) -> Array:
    """The win of the seat's side: 1, or 1/k if k sides share it. In a game without winners, the table's mean score."""
    metadata = rows.metadata
    if metadata.is_scored:
        return np.broadcast_to(rows.of_seats("score").mean(axis=1, keepdims=True), (len(rows), metadata.seats))
    return Sides(rows).side_wins() if metadata.teams and not metadata.kind.one_side else rows.of_seats("win")


def returns(rows: Rows) -> Array:
    """The payoffs, but rival sides share a draw or an unfinished game. It is what `EngineState.returns` gives."""
    if rows.metadata.kind.one_side:
        return payoffs(rows)
    shared = np.isin(rows.of_games("outcome"), (DRAW, UNFINISHED))[:, None]
    return np.where(shared, 1 / Sides(rows).counts if rows.metadata.teams else 1 / rows.metadata.seats, payoffs(rows))

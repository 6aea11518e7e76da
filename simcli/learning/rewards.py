"""What each recorded decision is credited with."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from simcli.engine.state import UNFINISHED
from simcli.learning.config import LearnerConfig
from simcli.learning.ppo import Batch
from simcli.learning.self_play import Decisions
from simcli.stats.fair_shares import Sides
from simcli.stats.returns import merits, returns
from simcli.storage.rows import Array, Rows


def played_for(rows: Rows) -> Array:
    """By game and seat: `EngineState.returns`. Among OpenSpiel's rivals that is the score, and not the win."""
    metadata = rows.metadata
    return merits(rows) if metadata.plays_for_score and not metadata.is_scored else returns(rows)


def leads(rows: Rows) -> Array:
    """By game and seat: its side's merit, less that of the best other side if there is one."""
    scores = merits(rows)
    if rows.metadata.kind.one_side:
        return np.broadcast_to(scores.mean(axis=1, keepdims=True), scores.shape)
    partners = Sides(rows).partners()
    totals = np.einsum("gab,gb->ga", partners, scores)
    best_other = np.where(partners > 0, -np.inf, totals[:, None, :]).max(axis=2)
    return np.where(np.isfinite(best_other), totals - best_other, 0.0)


def final_rewards(
    config: LearnerConfig, played: Sequence[Rows], shaping: float, centre: float, spread: float
) -> list[Array]:
    """By game and seat: the return, plus a bonus for a lead in score, which teaches long before anyone wins.

    The bonus goes by the lead's rank among these games, from -`shaping` to +`shaping`. It fades, or turns round, if the
    better score does not go with winning. Returns that are scores are standardised by `centre` and `spread` instead.
    """
    if played[0].metadata.plays_for_score:
        return [0.5 * (played_for(rows) - centre) / spread for rows in played]
    own = [
        returns(rows) * np.where(rows.of_games("outcome") == UNFINISHED, config.unfinished, 1.0)[:, None]
        for rows in played
    ]
    results = np.concatenate([each.ravel() for each in own])
    lead = np.concatenate([leads(rows).ravel() for rows in played])
    order = np.sort(lead)  # scipy.stats has ranks, but takes a second to load
    ranks = (order.searchsorted(lead, "left") + order.searchsorted(lead, "right")) / len(results) - 1
    if results.std() < config.rare_wins and results.mean() < 0.5:
        shaping = max(shaping, config.shaping[0])
    elif results.std() > 0 and ranks.std() > 0:
        shaping *= float(np.clip(np.corrcoef(results, ranks)[0, 1] / config.full_correlation, -1, 1))
    bonuses = np.split(shaping * ranks, np.cumsum([each.size for each in own])[:-1])
    return [each + bonus.reshape(each.shape) for each, bonus in zip(own, bonuses, strict=True)]


def batch_of(
    recorded: Sequence[Decisions], rewards: Sequence[Array], one_side: bool, columns: int, gae_lambda: float
) -> Batch:
    advantages = np.concatenate(
        [_advantages(*pair, one_side, gae_lambda) for pair in zip(recorded, rewards, strict=True)]
    )

    def column(name: str) -> Array:
        return np.concatenate([each.column(name) for each in recorded])

    positions: Any
    actions: Any
    positions, actions = (
        sparse.vstack([getattr(each, name) for each in recorded], format="csr") for name in ("positions", "actions")
    )
    for part in (positions, actions):  # the network may have gained rows since these games
        part.resize((part.shape[0], columns))
    standardised = (advantages - advantages.mean()) / max(float(advantages.std()), 0.02)
    numbers = column("chance"), standardised, advantages + column("value"), column("screened")
    wholes = column("actions").astype(np.int64), column("chosen").astype(np.int64)
    return Batch(positions, actions, *wholes, *(each.astype(np.float32) for each in numbers))


def _advantages(decisions: Decisions, rewards: Array, one_side: bool, gae_lambda: float) -> Array:
    """Each seat's decisions in a game form a chain that ends in its reward. A table of one side is a single chain."""
    games, seats = (decisions.column(name).astype(np.int64).tolist() for name in ("game", "seat"))
    values, final = decisions.column("value").tolist(), rewards.tolist()
    found = [0.0] * len(values)
    ahead: dict[tuple[int, int], float] = {}  # by chain: the estimate of its reward, from the decisions that follow
    for at in reversed(range(len(values))):
        chain = games[at], 0 if one_side else seats[at]
        found[at] = ahead.get(chain, final[games[at]][seats[at]]) - values[at]
        ahead[chain] = values[at] + gae_lambda * found[at]
    return np.array(found)

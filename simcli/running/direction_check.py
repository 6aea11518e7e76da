"""Stops a run whose scores plainly run against winning, where the trial games could not tell."""

from __future__ import annotations

import math

import numpy as np

from simcli.errors import PlayError
from simcli.storage.rows import Array, Rows

GAMES = 30  # that must all speak for the lowest score


class DirectionCheck:
    """Among rivals, each winner must have had the lowest score. A table's wins must all lie below all its losses."""

    def __init__(self) -> None:
        self._is_settled = False
        self._wins = self._losses = 0
        self._highest_win, self._lowest_loss = -math.inf, math.inf
        self._winners: set[frozenset[float]] = set()  # their roles, or else their seats

    def add(self, rows: Rows) -> None:
        metadata = rows.metadata
        if self._is_settled or not metadata.direction_is_unknown or metadata.is_scored:
            return
        scores, wins = rows.of_seats("score"), rows.of_seats("win") > 0
        who = rows.of_seats("role") if metadata.roles else np.broadcast_to(np.arange(metadata.seats), wins.shape)
        for game in range(len(rows)) if metadata.kind.one_side else np.flatnonzero(np.ptp(scores, axis=1)):
            if metadata.kind.one_side:
                self._add_table(float(scores[game].mean()), bool(wins[game, 0]))
            elif wins[game].any() and not wins[game].all():
                self._add_rivals(scores[game, wins[game]].mean(), scores[game, ~wins[game]], who[game, wins[game]])
            if self._is_settled:
                return
            if self._wins >= GAMES and (self._losses >= GAMES or len(self._winners) > 1):
                raise PlayError(
                    f"In {metadata.title}, low scores keep winning, but players and reports take the highest score to "
                    "be the best. Add this line to its class: lowest_wins = True\n"
                    "If a high score is meant to be good, write: lowest_wins = False"
                )

    def _add_table(self, score: float, won: bool) -> None:
        if won:
            self._wins, self._highest_win = self._wins + 1, max(self._highest_win, score)
        else:
            self._losses, self._lowest_loss = self._losses + 1, min(self._lowest_loss, score)
        self._is_settled = self._highest_win >= self._lowest_loss

    def _add_rivals(self, winning: float, others: Array, winners: Array) -> None:
        self._is_settled = winning > others.mean()
        if winning < others.min():
            self._wins += 1
            self._winners.add(frozenset(np.nan_to_num(winners, nan=-1).tolist()))

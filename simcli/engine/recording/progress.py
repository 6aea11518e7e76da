# compiled by mypyc
"""What the balance checks need to know about the course of one game, in any game."""

from __future__ import annotations

import math
from typing import Final, final

from mypy_extensions import i64

from simcli.engine.buffers import FloatBuffer, IntBuffer
from simcli.engine.state import NOBODY, EngineState

PROGRESS_COLUMNS: Final = ("seat_actions", "seat_decisions", "early_leader")
EARLY: Final = 3  # the early leader is ahead when one part in so many of the rounds has been played


@final
class ProgressRecorder:
    def __init__(self, seats: i64) -> None:
        self._seats: Final = seats
        self._counts: Final = FloatBuffer()  # by seat: its actions, and those that it chose
        self._leaders: Final = IntBuffer()  # by round: the one seat with the highest score as it began

    def start(self) -> None:
        self._counts.count = self._leaders.count = 0
        self._counts.grow(2 * self._seats)

    def note(self, state: EngineState, chosen: bool) -> None:
        """Before each action."""
        self._counts.items[2 * state.seat] += 1.0
        self._counts.items[2 * state.seat + 1] += 1.0 if chosen else 0.0
        if self._leaders.count < state.round:
            leader = self._leader(state)
            while self._leaders.count < state.round:
                self._leaders.add(leader)

    def _leader(self, state: EngineState) -> i64:
        leader: i64 = NOBODY
        best = -math.inf
        for seat in range(self._seats):
            score = state.score(seat) if state.in_play(seat) else -math.inf
            if score >= best:
                leader = seat if score > best else i64(NOBODY)
                best = score
        return leader

    def measure(self, seat: i64, row: FloatBuffer) -> None:
        rounds = self._leaders.count
        row.add(self._counts.items[2 * seat])
        row.add(self._counts.items[2 * seat + 1])
        row.add(1.0 if rounds >= EARLY and self._leaders.items[rounds // EARLY] == seat else 0.0)

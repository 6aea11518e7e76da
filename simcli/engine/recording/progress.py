# compiled by mypyc
"""Records how often each seat acted and who led early, which the balance checks need for any game."""

from __future__ import annotations

import math
from typing import Final, final

from mypy_extensions import i64

from simcli.engine.buffers import FloatBuffer, IntBuffer
from simcli.engine.state import NOBODY, EngineState

PROGRESS_COLUMNS: Final = ("seat_actions", "seat_decisions", "early_leader")
EARLY: Final = 3  # the early leader is the seat that leads after 1 / EARLY of the game's rounds


@final
class ProgressRecorder:
    def __init__(self, seats: i64) -> None:
        self._seats: Final = seats
        self._counts: Final = FloatBuffer()  # two for each seat: all its actions, and those that were not forced
        self._leaders: Final = IntBuffer()  # by round: the seat alone in the lead at its start, or NOBODY

    def start(self) -> None:
        self._counts.count = self._leaders.count = 0
        self._counts.grow(2 * self._seats)

    def note(self, state: EngineState, chosen: bool) -> None:
        """Call this before each action. `chosen` is False if the action was forced."""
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
            score = state.merit(seat) if state.in_play(seat) else -math.inf
            if score >= best:
                leader = seat if score > best else i64(NOBODY)
                best = score
        return leader

    def measure(self, seat: i64, row: FloatBuffer) -> None:
        rounds = self._leaders.count
        row.add(self._counts.items[2 * seat])
        row.add(self._counts.items[2 * seat + 1])
        row.add(1.0 if rounds >= EARLY and self._leaders.items[rounds // EARLY] == seat else 0.0)

"""Follows games as they are played, and notes at each decision what could tell who is going to win."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from simcli.engine.match import Match
from simcli.engine.state import EngineState
from simcli.learning import shipped
from simcli.learning.player_file import unpack
from simcli.plans.plan import Plan
from simcli.running.local.worker import Task
from simcli.running.plan_player import PlanPlayer
from simcli.running.runner import Runner
from simcli.storage.chunk import Chunk
from simcli.storage.rows import Array

# What is noted of each seat. The forecast is a learned player's, from that seat's latest decision.
SIGNS = FORECAST, SCORE, IN_PLAY, TO_MOVE, SIDE, PLAYER, ROUND, DECISIONS = range(8)
KEPT = 24  # positions of each game, where many games are followed


@dataclass(frozen=True)
class Trace:
    number: int
    signs: Array  # by position, seat and `SIGNS`
    positions: int  # that the game had, of which `signs` may hold only some
    wins: Array  # by seat: the win of its side


class Tracer:
    """Follows one game. Call `note` in each position in which a decision is due."""

    def __init__(self, plan_player: PlanPlayer, number: int) -> None:
        content = forecaster(plan_player.plan)
        self._policy = unpack(content).policy() if content else None
        self._number, self._players = number, list(plan_player.match_factory.seating_of(number).players)
        self._forecasts = [1 / plan_player.plan.seats] * plan_player.plan.seats
        self._signs: list[list[tuple[object, ...]]] = []

    def note(self, state: EngineState) -> None:
        mover, seats = state.current_seat, range(len(self._players))
        if self._policy is not None:
            middle = 0.5 if state.game.plays_for_score() else 0.0  # `Chances` reads a forecast as one from 0 to 1
            self._forecasts[mover] = middle + self._policy.forecast(state.view_of(mover))
        own = [(self._forecasts[at], state.merit(at), state.side_in_play(at), at == mover) for at in seats]
        common = state.round, len(self._signs)
        self._signs.append([(*own[at], state.side_of(at), self._players[at], *common) for at in seats])

    def finish(self, state: EngineState, most: int = 0) -> Trace:
        count, seats = len(self._signs), len(self._players)
        signs = np.array(self._signs, float).reshape(count, seats, len(SIGNS))
        kept = ((np.arange(most) + 0.5) * count / most).astype(int) if 0 < most < count else slice(None)
        wins = [state.return_of(seat) if state.win_share(seat) > 0 else 0.0 for seat in range(seats)]
        if state.game.plays_for_score():
            wins = [state.win_share(seat) for seat in range(seats)]
        return Trace(self._number, signs[kept], count, np.array(wins))


def forecaster(plan: Plan) -> bytes | None:
    """The file of a learned player at the table; or else of the one that comes with the game."""
    return next(
        iter([*(each for player in plan.everybody for each in player.weights), *shipped.for_preset(plan)]), None
    )


@dataclass(frozen=True)
class TraceTask(Task):
    """The `result` of its chunk is a `Trace` of each game."""

    def play_games(self, plan_player: PlanPlayer, count: int) -> Chunk:
        traces: list[Trace] = []
        tracers: list[tuple[Tracer, EngineState]] = []

        def deal(match: Match) -> None:
            traces.extend(tracer.finish(state, KEPT) for tracer, state in tracers)
            tracers[:] = [(Tracer(plan_player, self.first + len(traces)), match.state)]

        def advance(match: Match, action: int) -> None:
            if match.legal.count > 1:
                tracers[0][0].note(match.state)
            match.advance(action)

        chunk = plan_player.play(self.first, count, False, on_deal=deal, on_action=advance)
        if chunk.failure is not None:
            return chunk
        return replace(chunk, result=[*traces, *(tracer.finish(state, KEPT) for tracer, state in tracers)])

    def checked(self, plan_player: PlanPlayer, chunk: Chunk, seconds: float) -> Chunk:
        return chunk


def traces_of(runner: Runner, plan: Plan, games: int) -> list[Trace]:
    results = runner.results(TraceTask, replace(plan, games=games))
    return [trace for traces in results for trace in traces if trace.positions]

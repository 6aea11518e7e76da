"""Plays one game and tells it, in a worker."""

from __future__ import annotations

import json
from dataclasses import dataclass, field, replace

from simcli.engine.match import Match
from simcli.engine.recording.heartbeat import HaltError
from simcli.engine.state import EngineState
from simcli.inputs import names
from simcli.running.local.worker import Task, build_plan_player
from simcli.running.plan_player import PlanPlayer
from simcli.storage.chunk import Chunk, GameFailure
from simcli.supervision.tracebacks import describe_error

JSON = ".json"


@dataclass
class Story:
    lines: list[str] = field(default_factory=list)
    decisions: int = 0
    position: bytes = b""  # the file that was asked for


@dataclass(frozen=True)
class ReplayTask(Task):
    """Its chunk holds game `first`, and its `Story` as far as the game could be played."""

    export: str = ""  # the suffix of a position file
    at: int | None = None  # the decision before which that position is taken; by default, it is the last

    def play(self) -> Chunk:
        table = build_plan_player(self.plan, halt_at=0 if self.crash is None else self.crash.place.step)
        narrator, recorder = _Narrator(table, self.first, self.at), table.recorder()
        recorder.on_deal, recorder.on_action = narrator.deal, narrator.advance
        try:
            recorder.play(self.first, 1)
            state = narrator.finish()
            if self.export:
                narrator.story.position = _exported(narrator.position or state, table, self.export)
        except HaltError:
            assert self.crash is not None
            return Chunk(self.first, 0, failure=table.blame.for_crash(self.crash), story=narrator.story)
        except BaseException as error:
            fault = (
                GameFailure(describe_error(error)) if recorder.finished else table.failure(self.first, recorder, error)
            )
            return Chunk(self.first, 0, failure=fault, story=narrator.story)
        finally:
            table.rest()
        return replace(table.chunk(self.first, recorder, self.with_csv), story=narrator.story)


class _Narrator:
    def __init__(self, table: PlanPlayer, number: int, at: int | None) -> None:
        self._labels = [table.lineup.labels[player] for player in table.match_factory.seating_of(number).players]
        self._at = at
        self.position: EngineState | None = None
        players = ", ".join(f"seat {seat} {label}" for seat, label in enumerate(self._labels, 1))
        self.story = Story([f"Players: {players}."])

    def deal(self, match: Match) -> None:
        self._state = state = match.state
        self.story.lines += ["", state.picture(), "", "The numbers count decisions, for --at.", ""]
        self.story.lines += [f"      {line}" for line in state.game.narrate(None, 0, state)]

    def advance(self, match: Match, action: int) -> None:
        lines, before, decided = self.story.lines, match.state.clone(), match.legal.count > 1
        self.story.decisions = match.decisions
        if decided and self._at is not None and match.decisions == max(1, self._at):
            self.position = before
        lines.append(f"{'':>5} Seat {before.seat + 1}: {before.action_name(action)}.")  # stays if the action fails
        match.advance(action)
        lines.pop()
        for index, line in enumerate(before.game.narrate(before, action, match.state)):
            lines.append(f"{match.decisions if decided and not index else '':>5} {line}")

    def finish(self) -> EngineState:
        state = self._state
        winners = names.listing(f"seat {seat + 1} ({self._labels[seat]})" for seat in state.winners())
        words = {"win": f"a win for {winners}", "draw": "a draw", "loss": "a loss for everyone", "scored": "finished"}
        ending = words.get(str(state.outcome), "unfinished") + (f" ({state.reason()})" if state.reason() else "")
        length = f"{names.counted(state.round, 'round')} and {names.counted(self.story.decisions, 'decision')}"
        scores = ", ".join(f"{score:g}" for score in state.scores())
        self.story.lines += ["", state.picture(), "", f"Result: {ending}, after {length}. Scores: {scores}."]
        return state


def _exported(state: EngineState, table: PlanPlayer, suffix: str) -> bytes:
    if suffix != JSON:
        return next(form for form in state.game.about.formats if form.suffix == suffix).write(state)
    rules = {"preset": table.plan.preset, **table.plan.rule_set().changes}
    return (json.dumps({**state.snapshot(), "rules": rules}, indent=1) + "\n").encode()

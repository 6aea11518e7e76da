"""Plays one game and tells it, in a worker."""

from __future__ import annotations

import json
from dataclasses import dataclass, field, replace

from simcli.engine.match import Match
from simcli.engine.places import Token, drawn
from simcli.engine.recording.heartbeat import HaltError
from simcli.engine.state import EngineState, checked_action
from simcli.learning.traces import Trace, Tracer
from simcli.report.headings import result_line
from simcli.report.text_width import visible
from simcli.running.local.worker import Task, build_plan_player
from simcli.running.plan_player import PlanPlayer
from simcli.storage.chunk import Chunk, GameFailure
from simcli.storage.sitting import PERSON, Sitting
from simcli.supervision.tracebacks import describe_error

JSON = ".json"


@dataclass
class Step:
    """The table after an action, for the page. A picture is an index into `Story.pictures`."""

    lines: list[str]
    decisions: int  # that have been made
    round: int
    pictures: list[int]  # the whole table, and then each seat's view
    scores: list[float]
    told: list[list[str]]  # by seat, its own `lines`
    tokens: list[Token]  # on the board


@dataclass
class Story:
    lines: list[str] = field(default_factory=list)
    decisions: int = 0
    position: bytes = b""  # the file that was asked for
    labels: list[str] = field(default_factory=list)  # by seat
    steps: list[Step] = field(default_factory=list)  # this and the rest only for a page
    pictures: dict[str, int] = field(default_factory=dict)
    trace: Trace | None = None


@dataclass(frozen=True)
class ReplayTask(Task):
    """Its chunk holds game `first`, and its `Story` as far as the game could be played."""

    export: str = ""  # the suffix of a position file
    at: int | None = None  # the decision before which that position is taken; by default, it is the last
    for_page: bool = False
    sitting: Sitting | None = None  # if people played it, its stored actions are applied, and no player is asked

    def play(self) -> Chunk:
        table = build_plan_player(self.plan, halt_at=0 if self.crash is None else self.crash.place.step)
        narrator, recorder = _Narrator(table, self), table.recorder()
        recorder.on_deal, recorder.on_action = narrator.deal, narrator.advance
        try:
            if self.sitting is None:
                recorder.play(self.first, 1)
            else:
                narrator.retell(table.match_factory.set_up(self.first), self.sitting.actions)
            state = narrator.finish()
            if self.export:
                narrator.story.position = _exported(narrator.position or state, table, self.export)
        except HaltError:
            assert self.crash is not None
            return Chunk(self.first, 0, failure=table.blame.for_crash(self.crash), result=narrator.story)
        except BaseException as error:
            fault = (
                GameFailure(describe_error(error)) if recorder.finished else table.failure(self.first, recorder, error)
            )
            return Chunk(self.first, 0, failure=fault, result=narrator.story)
        finally:
            table.rest()
        return replace(table.chunk(self.first, recorder, self.with_csv), result=narrator.story)


class _Narrator:
    def __init__(self, table: PlanPlayer, task: ReplayTask) -> None:
        labels = [table.lineup.labels[player] for player in table.match_factory.seating_of(task.first).players]
        labels = [PERSON if task.sitting and seat in task.sitting.people else each for seat, each in enumerate(labels)]
        self._at, self._tracer = task.at, Tracer(table, task.first) if task.for_page else None
        self.position: EngineState | None = None
        players = ", ".join(f"seat {seat} {label}" for seat, label in enumerate(labels, 1))
        self.story = Story([f"Players: {players}."], labels=labels)

    def retell(self, match: Match, actions: list[str]) -> None:
        self.deal(match)
        for name in actions:
            match.state.fill_legal(match.legal)
            match.decisions += match.legal.count > 1
            self.advance(match, checked_action(match.state.game, name, match.legal))

    def deal(self, match: Match) -> None:
        self._state = state = match.state
        told = state.game.narrate(None, 0, state)
        self.story.lines += ["", state.picture(), "", "The numbers count decisions, for --at.", ""]
        self.story.lines += [f"      {line}" for line in told]
        self._add_step(told, None, 0)

    def advance(self, match: Match, action: int) -> None:
        lines, before, decided = self.story.lines, match.state.clone(), match.legal.count > 1
        self.story.decisions = match.decisions
        if decided and self._at is not None and match.decisions == max(1, self._at):
            self.position = before
        if decided and self._tracer is not None:
            self._tracer.note(match.state)
        lines.append(f"{'':>5} Seat {before.seat + 1}: {before.action_name(action)}.")  # stays if the action fails
        match.advance(action)
        lines.pop()
        told = before.game.narrate(before, action, match.state)
        lines += [f"{match.decisions if decided and not at else '':>5} {line}" for at, line in enumerate(told)]
        self._add_step(told, before, action)

    def _add_step(self, lines: list[str], before: EngineState | None, action: int) -> None:
        state, story = self._state, self.story
        if self._tracer is not None:
            views = [state.view(seat) for seat in range(state.game.seats)]
            texts = [view.coloured() or visible(view.picture()) for view in views]
            whole = texts[0] if views[0].picture() == state.picture() else visible(state.picture())
            board, tokens = state.game.place_map(), state.tokens()
            in_text = f"{visible(drawn(board, tokens))}\n" if board else ""  # the page draws its own
            pictures = [
                story.pictures.setdefault(each.replace(in_text, ""), len(story.pictures)) for each in (whole, *texts)
            ]
            told = [state.game.narrate_for(view.seat, before, action, state) if before else [] for view in views]
            lines, *told = ([visible(line) for line in each] for each in (lines, *told))
            story.steps.append(Step(lines, story.decisions, state.round, pictures, state.scores(), told, tokens))

    def finish(self) -> EngineState:
        state, story = self._state, self.story
        story.lines += ["", state.picture(), "", result_line(state, story.labels, story.decisions)]
        story.trace = self._tracer.finish(state) if self._tracer else None
        return state


def _exported(state: EngineState, table: PlanPlayer, suffix: str) -> bytes:
    if suffix != JSON:
        return next(form for form in state.game.about.formats if form.suffix == suffix).write(state)
    rules = {"preset": table.plan.preset, **table.plan.rule_set().changes}
    return (json.dumps({**state.snapshot(), "rules": rules}, indent=1) + "\n").encode()

"""`run`: who wins, from which seat, and how do games go?"""

from __future__ import annotations

import functools
from dataclasses import replace
from typing import Unpack

import msgspec

from simcli.commands import driver
from simcli.commands.base import Command
from simcli.commands.command_lines import (
    count_arguments,
    plan_arguments,
)
from simcli.commands.options import Count, TableKeywords
from simcli.commands.results import Results
from simcli.commands.run import course
from simcli.commands.run import precision as stopping
from simcli.commands.run.course import Course, Lengths
from simcli.commands.run.report import run_document
from simcli.commands.run.sentences import precision_note
from simcli.commands.session import Session
from simcli.compiled import is_compiled
from simcli.errors import InputError
from simcli.inputs import names
from simcli.loading.games import DEFAULT_GAME, GameSpec
from simcli.plans import records
from simcli.plans.metadata import RunMetadata
from simcli.plans.options import MAX_GAMES, PlanOptions
from simcli.plans.plan import Plan
from simcli.report import headings
from simcli.report.document import Document
from simcli.report.shell import command_line
from simcli.running.row_source import TOP, RowSource
from simcli.stats.estimate import json_number
from simcli.stats.summary import Summary
from simcli.stats.sums import SummingTask
from simcli.stats.tally import Tally


def run(
    game: GameSpec = DEFAULT_GAME,
    games: Count = None,
    *,
    precision: float | None = None,
    choices: bool = False,
    **options: Unpack[TableKeywords],
) -> Results:
    """Plays seeded games, and returns `games`, `seats`, `actions`, `rounds` and `summary` as DataFrames.

    The keywords are the options of `simcli run`, and `position` stands for `--from`. With `precision`, it plays until
    every win rate is known that closely. With `choices`, the DataFrame of that name has every decision. Nothing is
    written without `out`.
    """
    return driver.execute("run", game=game, games=games, precision=precision, choices=choices, **options).results()


class RunRecord(msgspec.Struct):
    compiled: bool
    arguments: list[str] | None  # the game, its players and its rules; None for a plan that an analysis made up
    precision: float | None = None
    course: Course | None = None


class RunCommand(Command[RunRecord]):
    record_type, record_key = RunRecord, None

    def __init__(self, options: PlanOptions, precision: float | str | None = None, choices: bool = False) -> None:
        target = None if precision is None else stopping.parse(precision)
        self.plan = replace(options.plan(None if target is None else MAX_GAMES), choices=bool(choices))
        if target is not None and self.metadata.is_scored:
            raise InputError(f"--precision is for win rates, and {self.metadata.title} has only scores. Use -n.")
        self.plans = {TOP: self.plan}
        typed, counts = plan_arguments(self.plan, options), count_arguments(self.plan)
        self.record = RunRecord(is_compiled(), typed, target)
        self._stops = [self.plan.games]
        if target is not None:
            counts = ["--precision", str(target), *counts[2 if options.games is None else 0 :]]
            self._stops = list(stopping.looks(target, self.plan.seats, self.plan.games))
        self.arguments = typed + counts + ["--choices"] * self.plan.choices

    def heading(self) -> Document:
        target = self.record.precision
        games = self.plan.games if target is None else f"games until win rates are within {target:g}"
        return Document(headings.headline(self.metadata, games), headings.setup_lines(self.metadata))

    def play(self, session: Session) -> Document:
        tally, lengths, target = Tally(self.metadata), Lengths(), self.record.precision
        session.row_source.announce([TOP], self._stops[0])
        batch = session.row_source.batch(TOP, self.metadata)
        batch.task, stored = functools.partial(SummingTask, metadata=self.metadata), batch.totals.games
        session.console.expect_repeats(0, 0)
        for stop in self._stops:
            for (rows,) in session.row_source.paired([TOP], stop):
                tally.add_block(rows)
                lengths.add(rows)
            if target is not None:
                if (margin := stopping.widest_margin(tally, of_games_alone=True)) <= target and stop >= stored:
                    break
                needed = stopping.games_needed(stop, margin, target)
                session.console.expect_repeats(stop, min(needed, self.plan.games) - stop)
        session.console.expect_repeats(0, 0)
        self._follow(session, tally.games)
        if tally.games < self.plan.games:  # it is precise enough, and so complete
            tally.metadata = msgspec.structs.replace(self.metadata, games=tally.games)
            if session.folder is not None:
                session.folder.save(games=tally.games, description=records.dump(tally.metadata))
        return _document(tally, lengths, session.row_source, self.record)

    def _follow(self, session: Session, games: int) -> None:
        """Without learned players, all that this finds is a game to watch, which only a page has any use for."""
        plan = session.row_source.batch(TOP).plan
        wanted = any(each.weights for each in plan.everybody) or (session.folder and not session.run_options.no_plots)
        followed = course.games_to_follow(plan, games) if wanted and not self.metadata.is_scored else 0
        if followed:
            self.record.course = course.follow(session.row_source.runner, plan, self.metadata, followed)

    @staticmethod
    def report(row_source: RowSource, metadata: RunMetadata, record: RunRecord) -> Document:
        tally, lengths = Tally(metadata), Lengths()
        for (rows,) in row_source.paired([TOP]):
            tally.add_block(rows)
            lengths.add(rows)
        return _document(tally, lengths, row_source, record)


def _document(tally: Tally, lengths: Lengths, row_source: RowSource, record: RunRecord) -> Document:
    document = run_document(summary := Summary.of(tally, row_source.totals(TOP), record.compiled))
    if (found := record.course) and found.decided:
        changes = found.lead_changes and found.lead_changes.as_json("mean")
        document.data["course"] = {"decided_after": found.decided.as_json("share"), "lead_changes": changes}
        document.findings.append(course.sentence(found, tally.metadata.kind))
    if record.precision is not None and tally.games:
        asked, margin = record.precision, stopping.widest_margin(tally)
        document.data["precision"] = {"asked": asked, "reached": json_number(margin), "met": margin <= asked}
        document.notes.insert(
            0, precision_note(tally.games, margin, asked, stopping.widest_margin(tally, True) <= asked)
        )
    if (folder := row_source.folder) is None or not tally.games:
        return document
    if (words := record.arguments) is not None:
        for caveat in tally.metadata.caveats:
            if caveat.worth_trying and not any(names.fold(caveat.prefix) in names.fold(word) for word in words):
                sweep = command_line(["sweep", *words, "--vary", caveat.worth_trying])
                document.suggestions.append(("Try next, to see how much our guess matters", sweep))
    games = list(lengths.to_watch(summary.median_rounds.value))
    if found:
        chance = f"whose winner's chance fell to {max(0.01, found.lowest):.0%}"
        games.append((f"Watch the greatest comeback in the first {found.games} games, {chance}", found.comeback))
    document.suggestions += course.suggestions(games, Plan.from_stored(folder.header), folder.path)
    return document

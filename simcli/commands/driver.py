"""Runs any command that plays: from its keywords to its results, or from its folder to the same results."""

from __future__ import annotations

import contextlib
import functools
import inspect
import pickle
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any

from simcli import commands
from simcli.commands.base import Command
from simcli.commands.options import RunOptions
from simcli.commands.results import Results
from simcli.commands.session import Session, add_warnings
from simcli.engine.about import GUESS_KIND
from simcli.engine.rule_set import pairs
from simcli.errors import InputError
from simcli.experiments.cards.result import upgraded
from simcli.experiments.judging import Judging
from simcli.inputs import files, names
from simcli.plans import metadata, records
from simcli.plans.options import PlanOptions
from simcli.plans.plan import Plan
from simcli.report.document import Document
from simcli.running.local.executors import Workers
from simcli.running.local.worker import MetadataTask
from simcli.running.row_source import RowSource, StoredRows
from simcli.running.runner import WrongKindError
from simcli.storage.folder import HEADER, Folder
from simcli.storage.reader import read_header, validating
from simcli.supervision import data_files, global_state, hashing, watchdog


@dataclass(frozen=True)
class Finished:
    document: Document
    row_source: RowSource

    def results(self) -> Results:
        folder = self.row_source.folder
        return Results.of(self.document, folder.path if folder else None, self.row_source.frames())


def execute(name: str, **keywords: Any) -> Finished:
    """The keywords are the fields of `PlanOptions` and of `RunOptions`, and the command's own."""
    command_class = _command_class(name)
    plan_keywords, run_keywords, own_keywords = _split(keywords, command_class)
    run_options = RunOptions(**run_keywords)
    with scope(run_options):
        command = command_class(PlanOptions(**plan_keywords), **own_keywords)
        session = Session(name, command, run_options)
        try:
            with session:
                document = command.play(session)
                session.finish(document)
            return Finished(document, session.row_source)
        except WrongKindError as error:
            if run_options.resume or not command.plan.rules[GUESS_KIND]:
                raise
            session.console.warn(f"{error.finding} It starts again, with {GUESS_KIND}=false.")
    again = {"set": {**dict(pairs(keywords.get("set"), "--set")), GUESS_KIND: False}}
    return execute(
        name, **keywords | again | ({"out": session.folder.path, "overwrite": True} if session.folder else {})
    )


def reopen(folder: Folder) -> Finished:
    """Makes a stored run's document again. Nothing in the folder is executed."""
    header, _ = read_header(folder)
    folder.check_valid()
    if header.command not in commands.playing_commands() or not _command_class(header.command).stores_results:
        raise InputError(f"{folder.path} comes from a command '{header.command}', which this simcli does not have.")
    command_class: Any = _command_class(header.command)
    key, row_source = command_class.record_key, StoredRows(folder)
    with validating(folder.path / HEADER):
        record = records.load(command_class.record_type, upgraded(folder.header.get(key)) if key else folder.header)
        judgings = records.load(list[Judging], folder.header.get("judgings", []))
    document = command_class.report(row_source, header.metadata, record)
    if key and not header.complete:
        document.notes.insert(0, "This analysis is incomplete, and shows only the games that were finished.")
    add_warnings(document, header.remembering, header.between_equals, judgings, header.misfits)
    if header.weak_players:
        document.warnings.insert(0, header.weak_players)
        document.data["weak_players"] = True
    return Finished(document, row_source)


def _command_class(name: str) -> Any:
    found: type[Command[Any]] = getattr(commands.command_module(name), f"{name.capitalize()}Command")
    return found


def _split(keywords: Mapping[str, Any], command_class: type[Command[Any]]) -> list[dict[str, Any]]:
    given = {"position" if key in ("from", "from_") else key: value for key, value in keywords.items()}
    groups = [[field.name for field in fields(kind)] for kind in (PlanOptions, RunOptions)]
    groups.append(list(inspect.signature(command_class).parameters)[1:])
    known = [key for group in groups for key in group]
    for key in given:
        if key not in known:
            raise TypeError(str(names.unknown(key, known, "keyword")))
    return [{key: given[key] for key in group if key in given} for group in groups]


@contextlib.contextmanager
def scope(run_options: RunOptions) -> Iterator[None]:
    """Starts the time limit, the record of files that are read, and the watch for state that outlives a game."""
    global_state.forget()
    data_files.start_command()
    with contextlib.ExitStack() as stack:
        stack.enter_context(data_files.recording())
        stack.callback(files.INPUTS.reset, files.INPUTS.set([]))
        if run_options.uses_workers:
            stack.callback(watchdog.SECONDS.reset, watchdog.SECONDS.set(run_options.move_seconds()))
            if not hashing.is_fixed():
                worker = stack.enter_context(contextlib.closing(Workers(1)))
                describe = functools.partial(_described_by, worker, {})
                stack.callback(metadata.DESCRIBER.reset, metadata.DESCRIBER.set(describe))
        yield


def _described_by(worker: Workers, known: dict[bytes, Any], plan: Plan) -> Any:
    """This process may order a set otherwise than the workers do, and a user's columns and options may follow a set.

    None if the rules failed. Describing them here then gives the error.
    """
    if (key := pickle.dumps((plan.game, plan.seats, plan.rules))) not in known:
        (chunk,) = worker.run([MetadataTask(pickle.dumps(plan), 1, 0, False, watchdog.SECONDS.get())])
        known[key] = chunk.result
    return known[key]

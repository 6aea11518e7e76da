"""The workers, the folder and the console of a command while it plays."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Sequence
from types import TracebackType
from typing import TYPE_CHECKING, Any

from simcli.commands.command_lines import count_arguments, replay_command, with_one_player
from simcli.commands.options import RunOptions
from simcli.compiled import is_compiled
from simcli.errors import InputError
from simcli.experiments.judging import Judging
from simcli.inputs import files, names
from simcli.learning.budgets import learner_digest
from simcli.loading.players import Player
from simcli.plans import records
from simcli.plans.plan import Plan
from simcli.report import judging_text
from simcli.report.console import Console
from simcli.report.document import Document
from simcli.report.publish import files_note
from simcli.report.shell import command_line, quoted
from simcli.running.local.executors import InProcess
from simcli.running.row_source import LiveRows
from simcli.running.runner import FailedGameError, Runner
from simcli.storage import output_dir
from simcli.storage.folder import INVALID, Folder
from simcli.storage.worker_notes import WorkerNotes

if TYPE_CHECKING:
    from simcli.commands.base import Command
    from simcli.commands.learned_players import LearnedPlayers

SAVE_SECONDS = 1.0  # a search stores its record this often, so that even a killed one has a report


class Session:
    """A `with` block in which a command plays. Leaving it stops the workers, and frees the folder."""

    def __init__(self, name: str, command: Command[Any], run_options: RunOptions) -> None:
        self._command, self._words = command, [name, *command.arguments]
        self.run_options = run_options
        self.console = Console(run_options.stream, run_options.json, run_options.quiet)
        self.folder: Folder | None = None
        self._saved_at = time.monotonic()
        seconds, stores = run_options.move_seconds(), command.stores_results
        header = self._header() if stores else {}
        with contextlib.ExitStack() as stack:
            self._executor = (
                run_options.executor(command.plan, *command.plans.values()) if stores and command.plays else InProcess()
            )
            stack.callback(self._executor.close)
            if stores and (run_options.out is not None or run_options.command_line):
                out = None if run_options.out is None else files.located(run_options.out)
                self.folder = stack.enter_context(
                    output_dir.folder_for(header, out, run_options.resume, run_options.overwrite)
                )
            stack.callback(self.console.close)
            self._resources = stack.pop_all()
        self._notes = WorkerNotes(self.folder)
        runner = Runner(self._executor, self.console, seconds, self._notes.add)
        self.row_source = LiveRows(runner, dict(command.plans), self.folder, self._start_part, self._with_players)
        self._learned: LearnedPlayers | None = None

    @property
    def learned(self) -> LearnedPlayers:
        from simcli.commands.learned_players import LearnedPlayers  # late, since most runs need none
        from simcli.learning.work import Arena

        if self._learned is None:
            workers = self.run_options.job_count() if self.run_options.cluster is None else 1
            arena = Arena(self._executor, self.run_options.move_seconds(), self.console.note_training_games, workers)
            self._learned = LearnedPlayers(arena, self.console, self.row_source, self._command.plan, self._notes)
        return self._learned

    def _with_players(self, plan: Plan) -> Plan:
        return self.learned.supplied(plan) if any(each.is_learned for each in plan.everybody) else plan

    def judgings(self, judges: Sequence[Player]) -> list[Judging]:
        """Challenges those of them that are learned players."""
        found = (
            self.learned.judging(each) for each in {each.label: each for each in judges}.values() if each.is_learned
        )
        return [each for each in found if each is not None]

    def is_beaten(self, judges: Sequence[Player]) -> bool:
        return any(each.winners for each in self.judgings(judges))

    def _header(self) -> dict[str, Any]:
        command = self._command
        return {
            "command": self._words[0],
            "repeat": command_line(self._words),
            "compiled": is_compiled(),
            "learner": learner_digest(),
            **command.plan.stored(),
            **self._stored_record(),
            "description": records.dump(command.metadata),
            "asked": dict(command.own_options),
        }

    def _stored_record(self) -> dict[str, Any]:
        key, record = self._command.record_key, records.dump(self._command.record)
        return {key: record} if key else record

    def _save_record(self) -> None:
        self._saved_at = time.monotonic()
        if self.folder is not None and not (stored := self._stored_record()).items() <= self.folder.header.items():
            self.folder.save(**stored)

    def _start_part(self, name: str, plan: Plan) -> dict[str, Any]:
        """Called as each plan of an analysis starts. Returns what its subfolder's header holds besides the plan."""
        if time.monotonic() - self._saved_at > SAVE_SECONDS:
            self._save_record()
        arguments = self._command.run_arguments.get(name)
        repeat = command_line(self._words if arguments is None else ["run", *arguments, *count_arguments(plan)])
        return {"command": "run", "repeat": repeat, "compiled": is_compiled(), "arguments": arguments}

    def __enter__(self) -> Session:
        with contextlib.ExitStack() as unless_announced:
            unless_announced.enter_context(self._resources)
            heading = self._command.heading()
            self.console.announce(heading.title, heading.setup)
            if not is_compiled():
                self.console.warn(
                    "Note: simcli is running uncompiled, with the same results but much slower. "
                    "To compile it, install it again (not as editable) where there is a C compiler."
                )
            unless_announced.pop_all()
        return self

    def finish(self, document: Document) -> None:
        """Presents the results. The folder is complete once they are in it."""
        judgings = self.judgings(self._command.judges())
        self._executor.close()
        self.console.close(is_complete=True)
        between_equals = with_one_player(self._words, self._command.plan, document.equal_player)
        misfits = [*self._learned.misfits.values()] if self._learned else []
        add_warnings(document, self._notes.remembering, between_equals, judgings, misfits)
        if self.folder is None:
            self.console.show(document)
            return
        warnings = {"between_equals": between_equals, "judgings": records.dump(judgings), "misfits": misfits}
        self.folder.header |= self._stored_record() | {key: value for key, value in warnings.items() if value}
        self.run_options.publish(document, self.folder)
        self.folder.complete()
        self.console.show(document, self.folder.path, files_note(self.folder, not self.run_options.no_plots))

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        with self._resources, contextlib.suppress(OSError):
            self._save_record()
        if isinstance(error, KeyboardInterrupt) and (document := self._command.so_far()):
            document.warnings = ["It was interrupted, so this shows only the checks that were finished."]
            self.console.show(document)
        if error is None or self.folder is None or self.folder.header["complete"] or INVALID in self.folder.header:
            return
        if self.console.games_stored:
            error.add_note(f"The finished games are in {self.folder.path}")
        options = self.run_options
        if isinstance(error, FailedGameError) and (part := error.batch.store.folder):
            timeout = "" if options.move_timeout is None else f" --move-timeout {options.move_seconds():g}"
            if replay := replay_command(error.batch.plan, part.path, error.number):
                error.add_note(f"To play that game again, move by move:\n  {replay}{timeout}")
        elif options.command_line and not isinstance(error, InputError):
            error.add_note(f"To go on:\n  {command_line(self._words)} --out {quoted(str(self.folder.path))} --resume")


def add_warnings(
    document: Document, remembering: list[str], between_equals: str | None, judgings: list[Judging], misfits: list[str]
) -> None:
    """Adds what a command has noticed about its players."""
    document.warnings = list(misfits)
    document.data |= {"warnings": misfits} if misfits else {}
    judging_text.add_to(document, judgings)
    if remembering:
        document.data["remembering"] = remembering
        document.notes.insert(
            0,
            f"Warning: the play of {names.listing(remembering)} depends on earlier games, through something that is "
            "kept on a class or in a module. These results change with --jobs, and their intervals may be too narrow. "
            "Keep a strategy's memory on self, which is new in each game.",
        )
    if between_equals:
        document.suggestions.insert(0, ("To play it between equals", between_equals))

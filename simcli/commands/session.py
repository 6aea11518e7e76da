"""What every command that plays has in common: its workers, its folder and its console."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import fields
from types import TracebackType
from typing import Any

from simcli.commands.command_lines import replay_command, with_one_player
from simcli.commands.options import RunOptions
from simcli.compiled import is_compiled
from simcli.errors import InputError
from simcli.inputs import files, names
from simcli.plans.options import PlanOptions
from simcli.plans.plan import Plan
from simcli.report.console import Console
from simcli.report.document import Document
from simcli.report.publish import PAGE
from simcli.report.shell import command_line, quoted
from simcli.running.runner import FailedGameError, Runner
from simcli.storage import output_dir
from simcli.storage.folder import HEADER, INVALID, TOTALS, Folder
from simcli.storage.lock import BusyError
from simcli.storage.resume import object_digests
from simcli.storage.stores import FolderStore
from simcli.storage.worker_notes import WorkerNotes

BETWEEN_EQUALS = "between_equals"  # the key of a header that holds a command to run instead


def split_options(options: Mapping[str, Any]) -> tuple[PlanOptions, RunOptions]:
    """Sorts a command's keywords. `from_` is another name for `position`."""
    given = {"position" if key in ("from", "from_") else key: value for key, value in options.items()}
    of_experiment, of_delivery = ([field.name for field in fields(kind)] for kind in (PlanOptions, RunOptions))
    for key in given:
        if key not in of_experiment + of_delivery:
            raise TypeError(str(names.unknown(key, of_experiment + of_delivery, "keyword")))
    return (
        PlanOptions(**{key: given[key] for key in of_experiment if key in given}),
        RunOptions(**{key: given[key] for key in of_delivery if key in given}),
    )


class Session:
    """A `with` block in which a command plays. Leaving it stops the workers, and frees the folder."""

    def __init__(
        self,
        command: str,
        plan: Plan,
        run_options: RunOptions,
        words: Sequence[object],
        asked: Mapping[str, Any],
        **header: Any,
    ) -> None:
        """`words` are the arguments that repeat the command, and `header` is more for `run.json`.

        `asked` holds the command's own options, by name: a stored run is resumed only if they are the same.
        """
        self.run_options, self._plan, self._words = run_options, plan, [command, *map(str, words)]
        self.console = Console(run_options.stream, run_options.json, run_options.quiet)
        self.repeat = command_line([command, *words])
        self.folder: Folder | None = None
        seconds = run_options.move_seconds()
        with contextlib.ExitStack() as stack:
            self._executor = stack.enter_context(contextlib.closing(run_options.executor(plan)))
            if run_options.out is not None or run_options.command_line:
                header = {
                    "command": command,
                    "repeat": self.repeat,
                    "compiled": is_compiled(),
                    **plan.stored(),
                    **header,
                }
                header |= {"asked": dict(asked), "objects": object_digests(plan)}
                out = None if run_options.out is None else files.located(run_options.out)
                self.folder = stack.enter_context(
                    output_dir.folder_for(header, out, run_options.resume, run_options.overwrite)
                )
            stack.callback(self.console.close)
            self._held = stack.pop_all()
        self._remarks = WorkerNotes(self.folder)
        self.runner = Runner(self._executor, self.console, seconds, self._remarks.add)

    def __enter__(self) -> Session:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self._held.close()
        if error is None or self.folder is None or self.folder.header["complete"] or INVALID in self.folder.header:
            return
        if self.console.games_stored:
            error.add_note(f"The finished games are in {self.folder.path}")
        if isinstance(error, FailedGameError) and isinstance(error.batch.store, FolderStore):
            command = replay_command(error.batch.plan, error.batch.store.folder.path, error.number)
            timeout = (
                "" if self.run_options.move_timeout is None else f" --move-timeout {self.run_options.move_seconds():g}"
            )
            if command:
                error.add_note(f"To play that game again, move by move:\n  {command}{timeout}")
        elif self.run_options.command_line and not isinstance(error, InputError):
            error.add_note(f"To go on:\n  {self.repeat} --out {quoted(str(self.folder.path))} --resume")

    def announce(self, title: str, setup: list[str], games: int) -> None:
        self.console.announce(title, setup)
        if not is_compiled():
            self.console.warn(
                "Note: simcli is running uncompiled, with the same results but much slower. "
                "To compile it, install it again (not as editable) where there is a C compiler."
            )
        self.console.expect(games)

    def finish(self, document: Document, data: dict[str, Any]) -> None:
        """Presents the results. The folder is complete once they are in it."""
        self._executor.close()
        self.console.close()
        name_remembering(document, data, self._remarks.remembering)
        between_equals = with_one_player(self._words, self._plan, document.equal_player)
        suggest_equals(document, between_equals)
        if self.folder is not None:
            self.folder.header |= {BETWEEN_EQUALS: between_equals} if between_equals else {}
            self.run_options.publish(document, self.folder)
            self.folder.complete()
        _show(document, data, self.folder, self.console, _files_note(self.folder, self.run_options))


def name_remembering(document: Document, data: dict[str, Any], strategies: list[str]) -> None:
    if strategies:
        data["remembering"] = strategies
        document.notes.insert(
            0,
            f"Warning: the play of {names.listing(strategies)} depends on earlier games, through something that is "
            "kept on a class or in a module. These results change with --jobs, and their intervals may be too narrow. "
            "Keep a strategy's memory on self, which is new in each game.",
        )


def suggest_equals(document: Document, command: str | None) -> None:
    if command:
        document.suggestions.insert(0, ("To play it between equals", command))


def present(
    document: Document, data: dict[str, Any], folder: Folder, console: Console, run_options: RunOptions
) -> None:
    """The results of a stored run. They are shown even where they cannot be written."""
    try:
        with output_dir.held(folder.path):
            if folder.read_json(HEADER) != folder.header:
                raise BusyError
            run_options.publish(document, folder)
        note = _files_note(folder, run_options)
    except BusyError:
        note = f"Another simcli is writing to {folder.path}, so its tables and plots are left to that one."
    except OSError as error:
        note = f"The tables and plots could not be saved in {folder.path}: {error.strerror}."
    _show(document, data, folder, console, note)


def _show(document: Document, data: dict[str, Any], folder: Folder | None, console: Console, note: str) -> None:
    console.show(document, data if folder is None else {**data, "folder": str(folder.path)})
    if note:
        console.conclude(note)


def _files_note(folder: Folder | None, run_options: RunOptions) -> str:
    if folder is None:
        return ""
    page = "" if run_options.no_plots else f"\nThe findings and plots on one page: {folder.path / PAGE}"
    lines = [f"CSV files{'' if run_options.no_plots else ' and plots'} are in {folder.path}{page}"]
    if folder.left_alone:
        lines.append(f"Edited since simcli wrote them, and so not replaced: {names.listing(folder.left_alone)}.")
    if folder.in_use:
        remedy = "go on with --resume" if {HEADER, TOTALS} & set(folder.in_use) else "run simcli report"
        lines.append(
            f"Not saved, as another program has them open: {names.listing(folder.in_use)}. Close it, and {remedy}."
        )
    return "\n".join(lines)

"""What every command that plays has in common: its workers, its folder and its console."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from types import TracebackType
from typing import Any, TextIO

from simcli import names, values
from simcli.batch.executors import Executor, InProcess, Workers, usable_cores
from simcli.batch.experiment import Experiment
from simcli.batch.folder import Folder
from simcli.batch.plan import Plan
from simcli.batch.runner import FailedGameError, Runner
from simcli.batch.stores import FolderStore
from simcli.commands.words import replay_command
from simcli.compiled import is_compiled
from simcli.errors import InputError
from simcli.report.console import Console
from simcli.report.document import Document
from simcli.report.publish import PAGE, publish
from simcli.report.shell import command_line

MAX_JOBS = 1_024


@dataclass(frozen=True)
class Delivery:
    """The options that change where and how results arrive, and never what they are."""

    jobs: int | str | None = None
    cluster: str | None = None
    out: str | os.PathLike[str] | None = None
    overwrite: bool = False
    no_plots: bool = False
    quiet: bool = True
    json: bool = False
    stream: TextIO | None = None  # the command line's standard output

    @property
    def command_line(self) -> bool:
        """The command line prints, always stores its results, and never plays in its own process."""
        return self.stream is not None


def split_options(options: Mapping[str, Any]) -> tuple[Experiment, Delivery]:
    """Sorts a command's keywords. `from_` is another name for `position`."""
    given = {"position" if key in ("from", "from_") else key: value for key, value in options.items()}
    of_experiment, of_delivery = ([field.name for field in fields(kind)] for kind in (Experiment, Delivery))
    for key in given:
        if key not in of_experiment + of_delivery:
            raise TypeError(str(names.unknown(key, of_experiment + of_delivery, "keyword")))
    return (
        Experiment(**{key: given[key] for key in of_experiment if key in given}),
        Delivery(**{key: given[key] for key in of_delivery if key in given}),
    )


def _executor(plan: Plan, delivery: Delivery) -> Executor:
    jobs = usable_cores() if delivery.jobs is None else values.to_whole(delivery.jobs, "--jobs", 1, MAX_JOBS)
    staying = [source.name for source in plan.sources if not source.travels]
    if delivery.cluster is not None:
        from simcli.batch.cluster import Cluster

        if staying:
            raise InputError(f"{staying[0]} cannot be sent to a cluster, as it does not pickle. Put it in a file.")
        return Cluster(delivery.cluster)
    return InProcess() if not delivery.command_line and (jobs == 1 or staying) else Workers(jobs)


class Session:
    """A `with` block in which a command plays. Leaving it stops the workers."""

    def __init__(self, command: str, plan: Plan, delivery: Delivery, words: Sequence[object], **header: Any) -> None:
        """`words` are the arguments that repeat the command; `header` is more for `run.json`."""
        self.delivery = delivery
        self.console = Console(delivery.stream, delivery.json, delivery.quiet)
        self._executor = _executor(plan, delivery)
        self.runner = Runner(self._executor, self.console.advance)
        self.repeat = command_line([command, *words])
        self.folder: Folder | None = None
        if delivery.out is not None or delivery.command_line:
            name = plan.game.name if command == "run" else f"{plan.game.name}_{command}"
            path = Folder.fresh_path(name) if delivery.out is None else Path(delivery.out).expanduser()
            header = {"command": command, "repeat": self.repeat, "compiled": is_compiled(), **plan.stored(), **header}
            self.folder = Folder.create(path, header, delivery.overwrite)

    def __enter__(self) -> Session:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self._executor.close()
        self.console.close()
        if error is not None and self.folder is not None and not self.folder.header["complete"]:
            error.add_note(f"The finished games are in {self.folder.path}")
        if isinstance(error, FailedGameError) and isinstance(error.batch.store, FolderStore):
            command = replay_command(error.batch.plan, error.batch.store.folder.path, error.number)
            if command:
                error.add_note(f"To play that game again, move by move:\n  {command}")

    def announce(self, title: str, setup: list[str], games: int) -> None:
        self.console.announce(title, setup)
        if not is_compiled():
            self.console.warn(
                "Note: simcli is running uncompiled, with the same results but much slower. "
                "To compile it, install it again (not as editable) where there is a C compiler."
            )
        self.console.expect(games)

    def finish(self, document: Document, data: dict[str, Any]) -> None:
        """Marks the folder complete, and presents the results."""
        self._executor.close()
        if self.folder is not None:
            self.folder.save(complete=True)
        present(document, data, self.folder, self.console, self.delivery)


def present(
    document: Document, data: dict[str, Any], folder: Folder | None, console: Console, delivery: Delivery
) -> None:
    if folder is not None:
        publish(document, folder, with_plots=not delivery.no_plots)
    console.show(document, data if folder is None else {**data, "folder": str(folder.path)})
    if folder is not None:
        page = "" if delivery.no_plots else f"\nThe findings and plots on one page: {folder.path / PAGE}"
        console.conclude(f"CSV files{'' if delivery.no_plots else ' and plots'} are in {folder.path}{page}")

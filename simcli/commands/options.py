"""The keywords that commands share. `RunOptions` change where and how results arrive, and never what they are."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TextIO, TypedDict

from simcli.engine.rule_set import RulesSource, Settings
from simcli.errors import InputError
from simcli.inputs import values
from simcli.loading.players import PlayerSpecs
from simcli.plans.plan import Plan
from simcli.report.document import Document
from simcli.report.publish import publish
from simcli.running.local.executors import Executor, InProcess, Workers, usable_cores
from simcli.storage.folder import Folder

MAX_JOBS = 1_024
MOVE_SECONDS = 60.0


Count = int | float | str | None  # a number, or a text such as "10k"
Names = str | Iterable[str] | None


class RuleKeywords(TypedDict, total=False):
    """These classes show an editor the keywords of `simcli.run` and its like. Each is the option of that name."""

    seats: int | str | None
    rules: RulesSource
    set: Settings
    seed: int | str
    move_timeout: float | str | None
    quiet: bool


class PlayKeywords(RuleKeywords, total=False):
    position: str | os.PathLike[str] | Mapping[str, Any] | None  # --from
    from_: str | os.PathLike[str] | Mapping[str, Any] | None  # the same
    trainings: int | str | None
    roles: Names
    jobs: int | str | None
    cluster: str | None
    out: str | os.PathLike[str] | None
    resume: bool
    overwrite: bool
    no_plots: bool


class TableKeywords(PlayKeywords, total=False):
    players: PlayerSpecs
    against: PlayerSpecs
    forbid: Names
    forbid_everyone: bool
    give: Settings
    fixed_seats: bool


class Keywords(TableKeywords, total=False):
    games: Count


def listed_names(given: Names) -> list[str]:
    """From an option that is repeated, comma-separated, or both."""
    return [name.strip() for text in ([given] if isinstance(given, str) else given or ()) for name in text.split(",")]


@dataclass(frozen=True)
class RunOptions:
    jobs: int | str | None = None
    cluster: str | None = None
    move_timeout: float | str | None = None
    out: str | os.PathLike[str] | None = None
    resume: bool = False
    overwrite: bool = False
    no_plots: bool = False
    quiet: bool = True
    json: bool = False
    stream: TextIO | None = None  # the command line's standard output

    def __post_init__(self) -> None:
        if self.resume and self.overwrite:
            raise InputError("--resume keeps the stored games, and --overwrite removes them. Give only one.")
        if self.resume and self.out is None and not self.command_line:
            raise InputError("resume=True needs the folder to go on with. Name it with out=.")

    @property
    def command_line(self) -> bool:
        """The command line prints, always stores its results, and never plays in its own process."""
        return self.stream is not None

    @property
    def uses_workers(self) -> bool:
        """False if the games are played in the caller's process, where a debugger may hold one up."""
        return (
            self.command_line or self.cluster is not None or self._is_timed or self.jobs is None or self.job_count() > 1
        )

    @property
    def _is_timed(self) -> bool:
        return self.move_timeout is not None and self.move_seconds() > 0

    def move_seconds(self) -> float:
        """0 is no limit."""
        if self.move_timeout is None:
            return MOVE_SECONDS
        seconds = values.to_number(self.move_timeout, "--move-timeout")
        if seconds < 0:
            raise InputError(f"--move-timeout is a number of seconds, or 0 for no limit, not {self.move_timeout}.")
        return seconds

    def job_count(self) -> int:
        return usable_cores() if self.jobs is None else values.to_whole(self.jobs, "--jobs", 1, MAX_JOBS)

    def publish(self, document: Document, folder: Folder) -> None:
        """Only the command line draws plots in forks: forking a user's own program could break it."""
        publish(document, folder, not self.no_plots, self.job_count() if self.command_line else 1)

    def executor(self, *plans: Plan) -> Executor:
        jobs = self.job_count()
        timed = self._is_timed
        staying = [source.name for plan in plans for source in plan.sources if not source.is_portable]
        if staying and (timed or self.cluster is not None):
            need = "move_timeout" if self.cluster is None else "A cluster"
            raise InputError(f"{need} needs other processes, but {staying[0]} does not pickle. Put it in a file.")
        if self.cluster is not None:
            from simcli.running.dask.cluster import Cluster

            return Cluster(self.cluster, [*dict.fromkeys(each for plan in plans for each in plan.folders)])
        return Workers(jobs) if self.uses_workers and not staying else InProcess()

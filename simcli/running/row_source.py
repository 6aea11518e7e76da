"""Where an analysis gets its games: from the runner, or from the folder of an earlier analysis."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Protocol

from simcli.errors import InputError
from simcli.plans.metadata import RunMetadata
from simcli.plans.plan import Plan
from simcli.running.runner import Batch, Runner
from simcli.storage.folder import Folder
from simcli.storage.reader import StoredRun
from simcli.storage.rows import Rows
from simcli.storage.stores import FolderStore
from simcli.storage.totals import Totals


class RowSource(Protocol):
    """Plans by name. Each name is also that of the subfolder in which the plan is stored."""

    def paired(self, names: Sequence[str]) -> Iterator[list[Rows]]:
        """The same games of each plan, step by step."""

    def sequential(self, names: Sequence[str]) -> Iterator[tuple[str, Rows]]:
        """All the games of one plan after another."""

    def totals(self, name: str) -> Totals:
        """What has been counted of a plan's games so far."""


class LiveRows:
    def __init__(
        self, runner: Runner, plans: Mapping[str, Plan], folder: Folder | None, header: Callable[[str], dict[str, Any]]
    ) -> None:
        """`header` gives what a subfolder's `run.json` holds besides its plan."""
        self._runner = runner
        self._plans = plans
        self._folder = folder
        self._header = header
        self._totals: dict[str, Totals] = {}
        self._parts: dict[str, Folder] = {}

    def paired(self, names: Sequence[str]) -> Iterator[list[Rows]]:
        yield from self._runner.play_paired([self._start(name) for name in names])
        for name in names:
            self._mark_complete(name)

    def sequential(self, names: Sequence[str]) -> Iterator[tuple[str, Rows]]:
        waiting = list(reversed(names))
        for batch, rows in self._runner.play_sequential(map(self._start, names), len(names)):
            name = waiting[-1]
            if batch.buffer.taken == batch.plan.games:
                self._mark_complete(waiting.pop())
            yield name, rows

    def totals(self, name: str) -> Totals:
        return self._totals[name]

    def _start(self, name: str) -> Batch:
        plan = self._plans[name]
        about, store = RunMetadata.of(plan), None
        if self._folder is not None:
            header = {**self._header(name), **plan.stored(), "description": about.stored()}
            self._parts[name] = self._folder.make_part(name, header)
            store = FolderStore(self._parts[name], about)
        batch = Batch(plan, about, store)
        self._totals[name] = batch.totals
        return batch

    def _mark_complete(self, name: str) -> None:
        if name in self._parts:
            self._parts.pop(name).complete()


class StoredRows:
    """Of an interrupted analysis, it offers the games that all plans share, or the plans that were finished."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._runs = {name: StoredRun(Folder.open(folder.path / name)) for name in folder.parts()}

    def paired(self, names: Sequence[str]) -> Iterator[list[Rows]]:
        runs = self._found(names)
        games = min(run.totals.games for run in runs.values()) if len(runs) == len(names) else 0
        return map(list, zip(*(run.rows(games) for run in runs.values()), strict=True))

    def sequential(self, names: Sequence[str]) -> Iterator[tuple[str, Rows]]:
        for name, run in self._found(names).items():
            if run.totals.games == run.plan.games:
                yield from ((name, rows) for rows in run.rows())

    def totals(self, name: str) -> Totals:
        return self._runs[name].totals

    def _found(self, names: Sequence[str]) -> dict[str, StoredRun]:
        missing = [name for name in names if name not in self._runs]
        if missing and self._folder.header["complete"]:
            raise InputError(f"{self._folder.path} has lost its subfolder {missing[0]}.")
        return {name: self._runs[name] for name in names if name in self._runs}

"""Where a command gets the rows of its games: from the runner, or from the folder of an earlier run.

Plans go by the name of the subfolder in which they are stored.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from simcli.errors import InputError
from simcli.plans import records
from simcli.plans.metadata import RunMetadata
from simcli.plans.plan import Plan
from simcli.running.runner import Batch, Runner
from simcli.storage.folder import GAMES, SEATS, Folder
from simcli.storage.reader import StoredRun, read_frame
from simcli.storage.rows import Rows
from simcli.storage.stores import FolderStore, MemoryStore, Store
from simcli.storage.totals import Totals

if TYPE_CHECKING:
    import pandas as pd

TOP = ""  # the name of a plan that is stored in the command's folder itself, as that of `run` is


class RowSource(Protocol):
    @property
    def folder(self) -> Folder | None: ...

    def paired(self, names: Sequence[str]) -> Iterator[list[Rows]]:
        """A block of the same games from each plan, then the next block, and so on."""

    def sequential(self, names: Sequence[str]) -> Iterator[tuple[str, Rows]]:
        """All the blocks of one plan, then those of the next."""

    def totals(self, name: str) -> Totals:
        """What has been counted of a plan's games so far."""

    def frames(self) -> dict[str, pd.DataFrame]:
        """The whole of each CSV file of rows of the `TOP` plan, if there is one."""


class LiveRows:
    """Plays each plan when its rows are asked for. A search adds to `plans` as it goes."""

    def __init__(
        self,
        runner: Runner,
        plans: dict[str, Plan],
        folder: Folder | None,
        start_part: Callable[[str, Plan], dict[str, Any]],
        with_players: Callable[[Plan], Plan],
    ) -> None:
        """`with_players` gives a plan its learned players, and may have to train them."""
        self.plans, self.folder = plans, folder
        self.runner, self._start_part, self.with_players = runner, start_part, with_players
        self._totals: dict[str, Totals] = {}
        self._announced: dict[str, int] = {}
        self._unfinished: dict[str, Batch] = {}

    def paired(self, names: Sequence[str], until: int | None = None) -> Iterator[list[Rows]]:
        """With `until`, it stops after that game, and a later call goes on from there."""
        self.prepare(names, until)
        yield from self.runner.play_paired([self.batch(name) for name in names], until)
        for name in names if until is None else ():
            self._finish(name)

    def sequential(self, names: Sequence[str]) -> Iterator[tuple[str, Rows]]:
        waiting = list(reversed(names))
        self.prepare(names)
        for batch, rows in self.runner.play_sequential(map(self.batch, names), len(names)):
            name = waiting[-1]
            if batch.buffer.taken == batch.plan.games:
                self._finish(waiting.pop())
            yield name, rows

    def announce(self, names: Sequence[str], until: int | None = None) -> None:
        """Tells the bar of games that are about to be played."""
        for name in names:
            games = until or self.plans[name].games
            self.runner.progress.begin(self.plans[name], games - self._announced.get(name, 0))
            self._announced[name] = games

    def prepare(self, names: Sequence[str], until: int | None = None) -> None:
        """Trains beforehand, since that needs the workers too. The first plan may need far longer than the others."""
        self.announce(names, until)
        seconds: list[float] = []
        for number, name in enumerate(names, 1):
            each = sum(seconds[1:]) / max(1, len(seconds) - 1)
            self.runner.progress.expect_trainings(each * (len(names) - number))
            began = time.monotonic()
            self.with_players(self.plans[name])
            seconds.append(time.monotonic() - began)

    def unplayed(self) -> list[Plan]:
        return [plan for name, plan in self.plans.items() if name not in self._announced]

    def totals(self, name: str) -> Totals:
        return self._totals[name]

    def frames(self) -> dict[str, pd.DataFrame]:
        store = self._unfinished[TOP].store if TOP in self._unfinished else None
        if isinstance(store, MemoryStore):
            return {name.removesuffix(".csv"): read_frame(bytes(content)) for name, content in store.files.items()}
        return StoredRows(self.folder).frames() if store and self.folder else {}

    def batch(self, name: str, metadata: RunMetadata | None = None) -> Batch:
        """Starts a plan, unless it is under way."""
        if name not in self._unfinished:
            plan, folder = self.with_players(self.plans[name]), self.folder
            metadata = metadata or RunMetadata.of(plan)
            if name != TOP:
                header = {**self._start_part(name, plan), **plan.stored(), "description": records.dump(metadata)}
                folder = folder and folder.make_part(name, header)
            elif folder is not None and any(player.weights for player in plan.everybody):
                folder.save(sources=plan.stored()["sources"])
            store = FolderStore(folder, metadata) if folder else MemoryStore(metadata) if name == TOP else Store()
            self._unfinished[name] = Batch(plan, metadata, store)
            self._totals[name] = self._unfinished[name].totals
        return self._unfinished[name]

    def _finish(self, name: str) -> None:
        if name != TOP and (part := self._unfinished.pop(name).store.folder):
            part.complete()


class StoredRows:
    """Of an interrupted analysis, it offers the games that all plans share, or the plans that were finished."""

    def __init__(self, folder: Folder, runs: dict[str, StoredRun] | None = None) -> None:
        """`runs` take the place of the folder's own."""
        self.folder = folder
        parts = [TOP] if folder.header["command"] == "run" else folder.parts()
        self._runs = runs or {name: StoredRun(Folder.open(folder.path / name)) for name in parts}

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

    def frames(self) -> dict[str, pd.DataFrame]:
        run = self._runs.get(TOP)
        choices = {"choices": run.choices()} if run and run.metadata.stores_choices else {}
        return {"games": run.frame(GAMES), "seats": run.frame(SEATS), **choices} if run else {}

    def _found(self, names: Sequence[str]) -> dict[str, StoredRun]:
        missing = [name for name in names if name not in self._runs]
        if missing and self.folder.header["complete"]:
            raise InputError(f"{self.folder.path} has lost its subfolder {missing[0]}.")
        return {name: self._runs[name] for name in names if name in self._runs}

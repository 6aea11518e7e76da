"""The one batch runner, through which every command plays."""

from __future__ import annotations

import contextlib
import math
import pickle
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field

from simcli.batch.description import Description
from simcli.batch.executors import Executor
from simcli.batch.plan import Plan
from simcli.batch.rows import Rows
from simcli.batch.stores import Store
from simcli.batch.table import runs_python
from simcli.batch.totals import Totals
from simcli.batch.worker import Task
from simcli.errors import PlayError

COMPILED_CHUNK = 1_000
PYTHON_CHUNK = 100
FEWEST_CHUNKS = 16  # so that a short run of slow games still uses every core and moves the bar


@dataclass
class Batch:
    """A plan, and what has been played of it."""

    plan: Plan
    description: Description
    store: Store | None = None
    totals: Totals = field(default_factory=Totals)


class Runner:
    def __init__(self, executor: Executor, on_progress: Callable[[int], None]) -> None:
        self._executor = executor
        self._on_progress = on_progress

    def play(self, batch: Batch, until: int | None = None) -> Iterator[Rows]:
        """Plays on to game `until`, or to the plan's last, and yields the rows in order."""
        with contextlib.closing(self.play_together([batch], until)) as steps:
            for (rows,) in steps:
                yield rows

    def play_together(self, batches: Sequence[Batch], until: int | None = None) -> Generator[list[Rows], None, None]:
        """Plays plans side by side: each step yields the same games of each, for paired statistics."""
        start, last = batches[0].totals.games + 1, batches[0].plan.games if until is None else until
        size = min(chunk_size(batch.plan) for batch in batches)
        plans = [pickle.dumps(batch.plan) for batch in batches]
        tasks = (
            Task(plan, first, min(size, last + 1 - first), batch.store is not None)
            for first in range(start, last + 1, size)
            for plan, batch in zip(plans, batches, strict=True)
        )
        step: list[Rows] = []
        with contextlib.closing(self._executor.run(tasks)) as chunks:
            for chunk in chunks:
                batch = batches[len(step)]
                batch.totals.add(chunk)
                if batch.store is not None:
                    batch.store.add(chunk, batch.totals)
                self._on_progress(chunk.count)
                if chunk.failure is not None:
                    raise PlayError(chunk.failure)
                step.append(Rows.of(chunk, batch.description))
                if len(step) == len(batches):
                    yield step
                    step = []


def chunk_size(plan: Plan) -> int:
    """It follows from the plan alone, so that the sums are the same with any number of workers."""
    return min(PYTHON_CHUNK if runs_python(plan) else COMPILED_CHUNK, math.ceil(plan.games / FEWEST_CHUNKS))

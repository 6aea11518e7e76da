"""The one batch runner, through which every command plays."""

from __future__ import annotations

import collections
import contextlib
import functools
import math
import pickle
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from simcli.batch.description import Description
from simcli.batch.executors import Executor
from simcli.batch.plan import Plan
from simcli.batch.rows import Rows
from simcli.batch.stores import Store
from simcli.batch.table import runs_python
from simcli.batch.totals import Totals
from simcli.batch.worker import Task
from simcli.compiled import is_compiled
from simcli.errors import PlayError

COMPILED_CHUNK = 1_000
PYTHON_CHUNK = 100
SLOW_CHUNK = 4
FEWEST_CHUNKS = 16  # so that a short run of slow games still uses every core and moves the bar


@dataclass
class Batch:
    """A plan, and what has been played of it."""

    plan: Plan
    description: Description
    store: Store | None = None
    totals: Totals = field(default_factory=Totals)

    @functools.cached_property
    def pickled_plan(self) -> bytes:
        return pickle.dumps(self.plan)


class FailedGameError(PlayError):
    def __init__(self, message: str, batch: Batch, number: int) -> None:
        super().__init__(message)
        self.batch = batch
        self.number = number


class Runner:
    def __init__(self, executor: Executor, on_progress: Callable[[int], None]) -> None:
        self._executor = executor
        self._on_progress = on_progress

    def play_together(self, batches: Sequence[Batch], until: int | None = None) -> Generator[list[Rows], None, None]:
        """Plays plans side by side, on to game `until` or to their last: each step yields the same games of each."""
        start, last = batches[0].totals.games + 1, batches[0].plan.games if until is None else until
        size = min(_chunk_size(batch.plan, last + 1 - start, len(batches)) for batch in batches)
        work = ((batch, *games) for games in _ranges(start, last, size, gently=start == 1) for batch in batches)
        step: list[Rows] = []
        with contextlib.closing(self._perform(work)) as results:
            for _, rows in results:
                step.append(rows)
                if len(step) == len(batches):
                    yield step
                    step = []

    def play_in_turn(self, batches: Iterable[Batch], count: int) -> Generator[tuple[Batch, Rows], None, None]:
        """Plays `count` plans one after another, without a pause between them."""

        def work() -> Iterator[tuple[Batch, int, int]]:
            for number, batch in enumerate(batches):
                size = _chunk_size(batch.plan, batch.plan.games, count)
                yield from ((batch, *games) for games in _ranges(1, batch.plan.games, size, gently=number == 0))

        return self._perform(work())

    def _perform(self, work: Iterable[tuple[Batch, int, int]]) -> Generator[tuple[Batch, Rows], None, None]:
        under_way: collections.deque[Batch] = collections.deque()

        def tasks() -> Iterator[Task]:
            for batch, first, count in work:
                under_way.append(batch)
                yield Task(batch.pickled_plan, first, count, batch.store is not None)

        with contextlib.closing(self._executor.run(tasks())) as chunks:
            for chunk in chunks:
                batch = under_way.popleft()
                batch.totals.add(chunk)
                if batch.store is not None:
                    batch.store.add(chunk, batch.totals)
                self._on_progress(chunk.count)
                if chunk.failure is not None:
                    raise FailedGameError(chunk.failure, batch, chunk.first + chunk.count)
                yield batch, Rows.of(chunk, batch.description)


def _ranges(first: int, last: int, size: int, gently: bool) -> Iterator[tuple[int, int]]:
    """The first game and the count of each chunk. A gentle start shows the pace of slow games early."""
    step = max(1, size // 64) if gently else size
    while first <= last:
        yield first, min(step, last + 1 - first)
        first, step = first + step, min(size, 2 * step)


def _chunk_size(plan: Plan, games: int, plans: int) -> int:
    """It does not depend on the workers, so that the sums are the same with any number of them."""
    largest = PYTHON_CHUNK if runs_python(plan) or not is_compiled() else COMPILED_CHUNK
    name = plan.about.name
    largest = SLOW_CHUNK if any(player.strategy(name).slow for player in plan.players + plan.against) else largest
    return max(1, min(largest, math.ceil(games / math.ceil(FEWEST_CHUNKS / plans))))

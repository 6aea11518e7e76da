"""The one batch runner, through which every command plays."""

from __future__ import annotations

import collections
import contextlib
import math
import pickle
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from typing import Protocol, TypeVar

from simcli.compiled import is_compiled
from simcli.errors import PlayError, SetUpError
from simcli.plans.metadata import RunMetadata
from simcli.plans.plan import Plan
from simcli.running.block_buffer import BlockBuffer
from simcli.running.local.executors import Executor
from simcli.running.local.worker import Task
from simcli.running.plan_player import is_slow, runs_python
from simcli.storage.chunk import Chunk, GameFailure
from simcli.storage.rows import Rows
from simcli.storage.stores import FolderStore, Store
from simcli.storage.totals import Totals

COMPILED_CHUNK = 1_000
PYTHON_CHUNK = 100
SLOW_CHUNK = 4
FEWEST_CHUNKS = 16  # so that a short run of slow games still uses every core and moves the bar
TAPER = 6  # the last chunks of fewer plans than this take one part in so many of what is left
PROOF = 12  # stored games that a resumed run plays again, to see that they still come out the same


class Batch:
    """A plan, and what has been played of it."""

    def __init__(self, plan: Plan, metadata: RunMetadata, store: Store | None = None) -> None:
        self.plan = plan
        self.metadata = metadata
        self.store = store
        self.totals = store.kept if isinstance(store, FolderStore) else Totals()
        self.buffer = BlockBuffer(store.kept_rows if isinstance(store, FolderStore) else iter(()))
        self.unproven = self.totals.games  # stored games, of which none has been played again yet
        self.pickled_plan = pickle.dumps(plan)


class Progress(Protocol):
    def advance(self, games: int) -> None: ...

    def skip(self, games: int) -> None: ...


Step = TypeVar("Step")
Work = tuple[Batch, int, int]  # with the first game and the count


class FailedGameError(PlayError):
    def __init__(self, fault: GameFailure, batch: Batch, number: int) -> None:
        super().__init__(fault.message)
        self.of_rules = fault.of_rules
        self.batch = batch
        self.number = number


class Runner:
    def __init__(
        self, executor: Executor, progress: Progress, move_timeout: float, on_chunk: Callable[[Chunk], None]
    ) -> None:
        """`on_chunk` sees each chunk before it is stored."""
        self._on_chunk = on_chunk
        self._executor = executor
        self._progress = progress
        self._move_timeout = move_timeout

    def play_paired(self, batches: Sequence[Batch], until: int | None = None) -> Generator[list[Rows], None, None]:
        """Plays plans side by side, on to game `until` or to their last: each step yields the same games of each."""
        last = batches[0].plan.games if until is None else until
        buffer = batches[0].buffer

        def ready() -> Iterator[list[Rows]]:
            while buffer.taken < (end := buffer.block_end(last)) <= min(batch.totals.games for batch in batches):
                if any(batch.unproven for batch in batches):
                    return
                yield [batch.buffer.take(end) for batch in batches]

        return self._perform(_work(batches, last, len(batches), gently=True), ready)

    def play_sequential(self, batches: Iterable[Batch], count: int) -> Generator[tuple[Batch, Rows], None, None]:
        """Plays `count` plans one after another, without a pause between them."""
        started: collections.deque[Batch] = collections.deque()

        def work() -> Iterator[Work]:
            for number, batch in enumerate(batches):
                started.append(batch)
                yield from _work([batch], batch.plan.games, count, gently=number == 0)

        def ready() -> Iterator[tuple[Batch, Rows]]:
            while started and not (batch := started[0]).unproven:
                if (end := batch.buffer.block_end(batch.plan.games)) > batch.totals.games:
                    return
                if end == batch.plan.games:
                    started.popleft()
                yield batch, batch.buffer.take(end)

        return self._perform(work(), ready)

    def _perform(self, work: Iterable[Work], ready: Callable[[], Iterator[Step]]) -> Generator[Step, None, None]:
        under_way: collections.deque[Batch] = collections.deque()

        def tasks() -> Iterator[Task]:
            for batch, first, count in work:
                under_way.append(batch)
                yield Task(batch.pickled_plan, first, count, batch.store is not None, self._move_timeout)

        with contextlib.closing(self._executor.run(tasks())) as chunks:
            for chunk in chunks:
                batch = under_way.popleft()
                self._on_chunk(chunk)
                if not batch.unproven:
                    self._add(batch, chunk)
                if chunk.failure is not None:
                    raise FailedGameError(chunk.failure, batch, chunk.first + chunk.count)
                if batch.unproven:
                    self._prove(batch, chunk)
                yield from ready()
        yield from ready()

    def _add(self, batch: Batch, chunk: Chunk) -> None:
        batch.totals.add(chunk)
        if batch.store is not None:
            batch.store.add(chunk, batch.totals)
        self._progress.advance(chunk.count)
        batch.buffer.add(Rows.of(chunk, batch.metadata))

    def _prove(self, batch: Batch, chunk: Chunk) -> None:
        assert isinstance(batch.store, FolderStore)
        if not batch.store.ends_with(chunk):
            raise SetUpError(
                f"Cannot resume {batch.store.folder.path}: games {chunk.first} to {batch.unproven} no longer give "
                "their stored rows. A strategy or the game has changed, or draws on chance that is not seeded."
            )
        self._progress.skip(batch.unproven)
        batch.unproven = 0


def _work(batches: Sequence[Batch], last: int, plans: int, gently: bool) -> Iterator[Work]:
    """The proof of what each batch has stored, and then its games up to `last`."""
    stored = [batch.totals.games for batch in batches]
    for batch in batches:
        if count := min(batch.unproven, 1 if is_slow(batch.plan) else PROOF):
            yield batch, batch.unproven + 1 - count, count
    size = min(_chunk_size(batch.plan, last - min(stored), plans) for batch in batches)
    for first, count in _ranges(min(stored) + 1, last, size, gently and not min(stored), plans < TAPER):
        for batch, games in zip(batches, stored, strict=True):
            if (start := max(first, games + 1)) < first + count:
                yield batch, start, first + count - start


def _ranges(first: int, last: int, size: int, gently: bool, tapering: bool) -> Iterator[tuple[int, int]]:
    """The first game and the count of each chunk.

    A gentle start shows the pace of slow games early, and a tapering end lets the workers finish together.
    """
    step = max(1, size // 64) if gently else size
    while first <= last:
        left = last + 1 - first
        count = min(step, left, max(1, size // TAPER, left // TAPER) if tapering else size)
        yield first, count
        first, step = first + count, min(size, 2 * step)


def _chunk_size(plan: Plan, games: int, plans: int) -> int:
    largest = PYTHON_CHUNK if runs_python(plan) or not is_compiled() else COMPILED_CHUNK
    largest = SLOW_CHUNK if is_slow(plan) else largest
    return max(1, min(largest, math.ceil(games / math.ceil(FEWEST_CHUNKS / plans))))

"""The one batch runner, through which every command plays."""

from __future__ import annotations

import collections
import contextlib
import math
import pickle
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from typing import Any, Protocol, TypeVar

import numpy as np

from simcli.compiled import is_compiled
from simcli.engine.about import GUESS_KIND
from simcli.engine.state import WIN
from simcli.errors import PlayError
from simcli.plans.metadata import RunMetadata
from simcli.plans.plan import Plan
from simcli.running.direction_check import DirectionCheck
from simcli.running.local.executors import Executor
from simcli.running.local.worker import Task
from simcli.running.plan_player import is_slow, runs_python
from simcli.storage.chunk import Chunk, GameFailure
from simcli.storage.rows import BLOCK, Rows
from simcli.storage.stores import Store

COMPILED_CHUNK = 1_000
PYTHON_CHUNK = 100
SLOW_CHUNK = 4
BLOCK_SECONDS = 0.5
FEWEST_CHUNKS = 16  # so that a short run of slow games still uses every core and moves the bar
TAIL_PARTS = 6  # near the end, each chunk is a sixth of the remaining games, so that the workers finish together
MANY_PLANS = 6  # with this many plans or more, there are enough chunks without that
RECHECKED_GAMES = 12  # stored games that a resumed run plays again, to see that they still come out the same


class BlockBuffer:
    """Hands out rows in blocks, which are the same however the games were split up, or stored in between."""

    def __init__(self, stored: Iterator[Rows]) -> None:
        self._stored = stored
        self.arrived: collections.deque[Rows] = collections.deque()
        self._rest: Rows | None = None  # what the last block left of a piece
        self.taken = 0

    def block_end(self, last: int) -> int:
        """The last game of the next block."""
        return min(last, (self.taken // BLOCK + 1) * BLOCK)

    def take(self, until: int) -> Rows:
        pieces: list[Rows] = []
        while self.taken < until:
            rows, self._rest = self._rest or next(self._stored, None) or self.arrived.popleft(), None
            if not pieces and len(rows) == until - self.taken:
                self.taken = until
                return rows
            pieces.append(rows.part(0, until - self.taken))
            if len(pieces[-1]) < len(rows):
                self._rest = rows.part(len(pieces[-1]), len(rows))
            self.taken += len(pieces[-1])
        games, seats = np.concatenate([each.games for each in pieces]), np.concatenate([each.seats for each in pieces])
        return Rows(pieces[0].metadata, pieces[0].first, games, seats)


class Batch:
    """A plan, and what has been played of it."""

    def __init__(self, plan: Plan, metadata: RunMetadata, store: Store) -> None:
        self.plan = plan
        self.metadata = metadata
        self.store = store
        self.totals = store.kept
        self.buffer = BlockBuffer(store.kept_rows)
        self.unchecked = self.totals.games  # stored games; 0 once the last of them have been played again
        self.direction = DirectionCheck()
        self.pickled_plan = pickle.dumps(plan)
        self.task: Callable[..., Task] = Task
        self.is_quick = False  # whether its games have been so quick that a chunk may be a whole block


class Progress(Protocol):
    def expect(self, arms: Iterable[Plan]) -> None: ...

    def expect_repeats(self, done: float, left: float) -> None: ...

    def begin(self, plan: Plan, games: int) -> None: ...

    def advance(self, games: int, plan: Plan) -> None: ...

    def skip(self, games: int, plan: Plan) -> None: ...

    def expect_trainings(self, seconds: float) -> None: ...


Step = TypeVar("Step")
Work = tuple[Batch, int, int]  # with the first game and the count


class FailedGameError(PlayError):
    def __init__(self, fault: GameFailure, batch: Batch, number: int) -> None:
        super().__init__(fault.message)
        self.of_rules = fault.of_rules
        self.batch = batch
        self.number = number


class WrongKindError(PlayError):
    """A game has ended in a way that the guessed kind of game does not allow."""

    def __init__(self, finding: str) -> None:
        super().__init__(f"{finding} Set the rule {GUESS_KIND} to false, and play it from the start.")
        self.finding = finding


class Runner:
    def __init__(
        self, executor: Executor, progress: Progress, move_timeout: float, on_chunk: Callable[[Chunk], None]
    ) -> None:
        """`on_chunk` sees each chunk before it is stored."""
        self._on_chunk = on_chunk
        self._executor = executor
        self.progress = progress
        self._move_timeout = move_timeout

    def play_paired(self, batches: Sequence[Batch], until: int | None = None) -> Generator[list[Rows], None, None]:
        """Plays plans side by side, on to game `until` or to their last: each step yields the same games of each."""
        last = batches[0].plan.games if until is None else until
        buffer = batches[0].buffer

        def ready() -> Iterator[list[Rows]]:
            while buffer.taken < (end := buffer.block_end(last)) <= min(batch.totals.games for batch in batches):
                if any(batch.unchecked for batch in batches):
                    return
                yield [batch.buffer.take(end) for batch in batches]

        return self._perform(_work(batches, last, len(batches), small_start=True), ready)

    def play_sequential(self, batches: Iterable[Batch], count: int) -> Generator[tuple[Batch, Rows], None, None]:
        """Plays `count` plans one after another, without a pause between them."""
        started: collections.deque[Batch] = collections.deque()

        def work() -> Iterator[Work]:
            for number, batch in enumerate(batches):
                started.append(batch)
                yield from _work([batch], batch.plan.games, count, small_start=number == 0)

        def ready() -> Iterator[tuple[Batch, Rows]]:
            while started and not (batch := started[0]).unchecked:
                if (end := batch.buffer.block_end(batch.plan.games)) > batch.totals.games:
                    return
                if end == batch.plan.games:
                    started.popleft()
                yield batch, batch.buffer.take(end)

        return self._perform(work(), ready)

    def results(self, kind: type[Task], plan: Plan, **fields: Any) -> Iterator[Any]:
        """Plays a plan's games in tasks of a special kind, and yields the `result` of each. Nothing is stored."""
        self.progress.begin(plan, plan.games)
        pickled, size = pickle.dumps(plan), min(PYTHON_CHUNK, math.ceil(plan.games / FEWEST_CHUNKS))
        tasks = (
            kind(pickled, first, count, False, self._move_timeout, **fields)
            for first, count in _ranges(1, plan.games, size, False, False)
        )
        with contextlib.closing(self._executor.run(tasks)) as chunks:
            for chunk in chunks:
                self._on_chunk(chunk)
                if chunk.failure is not None:
                    raise PlayError(chunk.failure.message)
                self.progress.advance(chunk.count, plan)
                yield chunk.result

    def _perform(self, work: Iterable[Work], ready: Callable[[], Iterator[Step]]) -> Generator[Step, None, None]:
        under_way: collections.deque[Batch] = collections.deque()

        def tasks() -> Iterator[Task]:
            for batch, first, count in work:
                under_way.append(batch)
                yield batch.task(batch.pickled_plan, first, count, batch.store.wants_csv, self._move_timeout)

        with contextlib.closing(self._executor.run(tasks())) as chunks:
            for chunk in chunks:
                batch = under_way.popleft()
                self._on_chunk(chunk)
                batch.is_quick = chunk.seconds * BLOCK < BLOCK_SECONDS * chunk.count
                if not batch.unchecked:
                    check_kind(Rows.of(chunk, batch.metadata))
                    batch.direction.add(Rows.of(chunk, batch.metadata))
                    batch.totals.add(chunk)
                    batch.store.add(chunk, batch.totals)
                    self.progress.advance(chunk.count, batch.plan)
                    batch.buffer.arrived.append(Rows.of(chunk, batch.metadata))
                if chunk.failure is not None:
                    raise FailedGameError(chunk.failure, batch, chunk.first + chunk.count)
                if batch.unchecked:
                    batch.store.check_last_games(chunk)
                    self.progress.skip(batch.unchecked, batch.plan)
                    batch.unchecked = 0
                yield from ready()
        yield from ready()


def check_kind(rows: Rows) -> None:
    metadata = rows.metadata
    if metadata.kind_is_guessed:
        fits = (rows.of_games("outcome") != WIN) | (rows.of_seats("win") == 1).all(axis=1)
        if not fits.all():
            seemed = "to be played for its score" if metadata.is_scored else "cooperative"
            raise WrongKindError(
                f"{metadata.title} seemed {seemed} in its trial games, but game {rows.first + int(fits.argmin())} "
                "shows that it is not."
            )


def _work(batches: Sequence[Batch], last: int, plans: int, small_start: bool) -> Iterator[Work]:
    """The last games that each batch has stored, to check them, and then its games up to `last`."""
    stored = [batch.totals.games for batch in batches]
    for batch in batches:
        if count := min(batch.unchecked, 1 if is_slow(batch.plan) else RECHECKED_GAMES):
            yield batch, batch.unchecked + 1 - count, count
    size = min(_chunk_size(batch.plan, last - min(stored), plans) for batch in batches)

    def in_blocks() -> bool:
        return size == COMPILED_CHUNK and all(batch.is_quick for batch in batches)

    small_start = small_start and not min(stored)
    for first, count in _ranges(min(stored) + 1, last, size, small_start, plans < MANY_PLANS, in_blocks):
        for batch, games in zip(batches, stored, strict=True):
            if (start := max(first, games + 1)) < first + count:
                yield batch, start, first + count - start


def _ranges(
    first: int, last: int, size: int, small_start: bool, small_end: bool, in_blocks: Callable[[], bool] = bool
) -> Iterator[tuple[int, int]]:
    """The first game and the count of each chunk.

    With `small_start`, chunks start small and double, so that the pace of slow games shows early. With `small_end`,
    they shrink again at the end. While `in_blocks`, they end where a block ends, so that a worker can sum it.
    """
    step = max(1, size // 64) if small_start else size
    while first <= last:
        left = last + 1 - first
        count = min(step, left, max(1, size // TAIL_PARTS, left // TAIL_PARTS) if small_end else size)
        if left >= BLOCK * (TAIL_PARTS if small_end else 1) and in_blocks():
            count = BLOCK - (first - 1) % BLOCK
        yield first, count
        first, step = first + count, min(size, 2 * step)


def _chunk_size(plan: Plan, games: int, plans: int) -> int:
    largest = PYTHON_CHUNK if runs_python(plan) or not is_compiled() else COMPILED_CHUNK
    largest = SLOW_CHUNK if is_slow(plan) else largest
    return max(1, min(largest, math.ceil(games / math.ceil(FEWEST_CHUNKS / plans))))

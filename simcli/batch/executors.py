"""Executors turn tasks into chunks, in the tasks' order."""

from __future__ import annotations

import collections
import contextlib
import os
import pickle
import queue
import random
import subprocess
import sys
import threading
from collections.abc import Generator, Iterable
from typing import IO, Protocol, cast

import numpy as np

from simcli.batch import worker
from simcli.batch.table import Chunk
from simcli.batch.worker import Task
from simcli.plugins.registry import WORKER

TASKS_PER_WORKER = 3  # sent ahead, so that a worker never waits for the parent
# Workers are fresh interpreters on every system. Unlike those of `multiprocessing` they do not import the main
# script again, so it needs no `if __name__ == "__main__"`.
_START = "import sys; sys.path[:] = sys.argv[1:]; from simcli.batch.worker import main; main()"


class Executor(Protocol):
    def run(self, tasks: Iterable[Task]) -> Generator[Chunk, None, None]: ...

    def close(self) -> None: ...


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class InProcess:
    """Plays in the caller's process, where a debugger can follow."""

    def run(self, tasks: Iterable[Task]) -> Generator[Chunk, None, None]:
        for task in tasks:
            saved = random.getstate(), np.random.get_state()
            try:
                chunk = worker.perform(task)
            finally:
                random.setstate(saved[0])
                np.random.set_state(saved[1])
            yield chunk

    def close(self) -> None:
        worker.table_for.cache_clear()


class _Worker:
    def __init__(self, answers: queue.SimpleQueue[tuple[_Worker, Chunk | None]]) -> None:
        self.pending: collections.deque[tuple[int, Task]] = collections.deque()
        self.process = subprocess.Popen(
            [sys.executable, "-c", _START, *(str(entry) or os.getcwd() for entry in sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Ctrl-C goes to the parent alone, which then stops its workers.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            env={"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", **os.environ, WORKER: "1"},
        )
        self._orders = cast("IO[bytes]", self.process.stdin)
        threading.Thread(target=self._listen, args=(answers,), daemon=True).start()

    def _listen(self, answers: queue.SimpleQueue[tuple[_Worker, Chunk | None]]) -> None:
        with cast("IO[bytes]", self.process.stdout) as output, contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                answers.put((self, pickle.load(output)))
        answers.put((self, None))

    def send(self, number: int, task: Task) -> None:
        self.pending.append((number, task))
        with contextlib.suppress(OSError):  # if it has died, its listener says so
            pickle.dump(task, self._orders)
            self._orders.flush()

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        with contextlib.suppress(OSError):
            self._orders.close()


class Workers:
    """Plays in up to `jobs` supervised processes, started when there is work for them."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._workers: list[_Worker] = []
        self._answers: queue.SimpleQueue[tuple[_Worker, Chunk | None]] = queue.SimpleQueue()

    def run(self, tasks: Iterable[Task]) -> Generator[Chunk, None, None]:
        waiting = enumerate(tasks)
        done: dict[int, Chunk] = {}
        sent = due = 0
        try:
            while True:
                # The window bounds the chunks that wait for a slow one before them.
                while sent - due < 4 * TASKS_PER_WORKER * self._jobs and self._has_room():
                    if (entry := next(waiting, None)) is None:
                        break
                    self._least_busy().send(*entry)
                    sent += 1
                if due == sent:
                    return
                if due in done:
                    due += 1
                    yield done.pop(due - 1)
                else:
                    self._collect(done)
        finally:
            if due < sent:
                self.close()

    def _has_room(self) -> bool:
        return len(self._workers) < self._jobs or any(len(each.pending) < TASKS_PER_WORKER for each in self._workers)

    def _least_busy(self) -> _Worker:
        if len(self._workers) < self._jobs and all(each.pending for each in self._workers):
            self._workers.append(_Worker(self._answers))
        return min(self._workers, key=lambda each: len(each.pending))

    def _collect(self, done: dict[int, Chunk]) -> None:
        try:
            source, chunk = self._answers.get(timeout=0.25)  # on Windows, Ctrl-C cannot break an endless wait
        except queue.Empty:
            return
        if chunk is not None:
            done[source.pending.popleft()[0]] = chunk
            return
        source.stop()
        self._workers.remove(source)
        for number, task in source.pending:
            games = f"games {task.first} to {task.first + task.count - 1}"
            done[number] = worker.failed(task, f"A worker died (status {source.process.returncode}) in {games}.")

    def close(self) -> None:
        for each in self._workers:
            each.stop()
        self._workers, self._answers = [], queue.SimpleQueue()

"""Executors turn tasks into chunks, in the tasks' order."""

from __future__ import annotations

import os
import queue
import random
from collections.abc import Generator, Iterable, Mapping
from dataclasses import replace
from typing import Protocol

import numpy as np

from simcli.running.local import worker
from simcli.running.local.process import Results, WorkerProcess
from simcli.running.local.worker import Task
from simcli.storage.chunk import Chunk

TASKS_PER_WORKER = 3  # sent ahead, so that a worker never waits for the parent
POLL_SECONDS = 0.1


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
        worker.cached_plan_player.cache_clear()
        worker.carryover_detector.cache_clear()


class Workers:
    """Plays in up to `jobs` supervised processes, started when there is work for them."""

    def __init__(self, jobs: int, variables: Mapping[str, str] | None = None, folder: str | None = None) -> None:
        """The processes get these further `variables` in their environment, and start in `folder`."""
        self._jobs = jobs
        self._variables, self._folder = variables or {}, folder
        self._workers: list[WorkerProcess] = []
        self._results: Results = queue.SimpleQueue()

    def run(self, tasks: Iterable[Task]) -> Generator[Chunk, None, None]:
        waiting = enumerate(tasks)
        done: dict[int, Chunk] = {}
        sent = due = 0
        try:
            while True:
                # Chunks are yielded in order, so this limits how many can pile up behind a slow one.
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

    def _start(self) -> WorkerProcess:
        self._workers.append(WorkerProcess(self._results, self._variables, self._folder))
        return self._workers[-1]

    def _has_room(self) -> bool:
        return len(self._workers) < self._jobs or any(len(each.pending) < TASKS_PER_WORKER for each in self._workers)

    def _least_busy(self) -> WorkerProcess:
        if len(self._workers) < self._jobs and all(each.pending for each in self._workers):
            return self._start()
        return min(self._workers, key=lambda each: len(each.pending))

    def while_waiting(self) -> None:
        """Ends the workers whose move takes too long. It is called several times a second."""
        for each in self._workers:
            each.check_time()

    def _collect(self, done: dict[int, Chunk]) -> None:
        self.while_waiting()
        try:
            source, chunk = self._results.get(timeout=POLL_SECONDS)
        except queue.Empty:
            return
        if chunk is None:
            self._recover(source, done)
        else:
            done[source.pending.popleft()[0]] = chunk

    def _recover(self, dead: WorkerProcess, done: dict[int, Chunk]) -> None:
        """Has a new process replay the task's games before the fatal one, and then word the failure."""
        crash = dead.crash()
        dead.stop()
        self._workers.remove(dead)
        for at, (number, task) in enumerate(dead.pending):
            last = task.first + task.count - 1
            is_new = task.crash is None or crash.place.game < task.crash.place.game
            if at == 0 and is_new and task.first <= crash.place.game <= last:
                self._start().send(number, replace(task, crash=crash))
            else:
                done[number] = worker.failed(task, f"A worker failed in games {task.first} to {last}: {crash.cause}")

    def close(self) -> None:
        for each in self._workers:
            each.stop()
        self._workers, self._results = [], queue.SimpleQueue()

"""Runs several trainings or contests side by side, on the workers of the command that needs them.

A piece of work is a generator. It yields a list of tasks, is sent their chunks, and in the end returns its result.
"""

from __future__ import annotations

import enum
import time
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from simcli.running.local.executors import Executor
from simcli.running.local.worker import Task
from simcli.storage.chunk import Chunk

T = TypeVar("T")
Work = Generator[list[Task], list[Chunk], T]


class Activity(enum.StrEnum):
    """What the progress bar calls it."""

    TRAINING = "Training"
    ADAPTING = "Adapting the player"
    CHALLENGING = "Challenging the player"


def together(works: Iterable[Work[T]]) -> Work[list[T]]:
    """Each step holds the next tasks of all that are unfinished."""
    started = list(works)
    results: list[Any] = [None] * len(started)
    answers: dict[int, Any] = dict.fromkeys(range(len(started)))
    while True:
        asked: dict[int, list[Task]] = {}
        for at, answer in answers.items():
            try:
                asked[at] = started[at].send(answer)
            except StopIteration as finished:
                results[at] = finished.value
        if not asked:
            return results
        chunks = iter((yield [task for tasks in asked.values() for task in tasks]))
        answers = {at: [next(chunks) for _ in tasks] for at, tasks in asked.items()}


@dataclass(frozen=True)
class Arena:
    """The results do not depend on the number of workers, since the work is split into tasks beforehand."""

    executor: Executor
    move_timeout: float
    on_played: Callable[[int, float], None] = lambda games, seconds: None

    def perform(self, work: Work[T]) -> T:
        chunks: Any = None
        while True:
            try:
                tasks = work.send(chunks)
            except StopIteration as finished:
                result: T = finished.value
                return result
            # An update of a network plays no games. It is the longest task, and so goes first.
            order, began = sorted(range(len(tasks)), key=lambda at: tasks[at].count > 0), time.monotonic()
            done = list(self.executor.run(replace(tasks[at], move_timeout=self.move_timeout) for at in order))
            self.on_played(sum(task.count for task in tasks), time.monotonic() - began)
            chunks = [chunk for _, chunk in sorted(zip(order, done, strict=True), key=lambda pair: pair[0])]

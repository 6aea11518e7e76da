"""A worker process: reads tasks on standard input, and answers each with a chunk on standard output."""

from __future__ import annotations

import functools
import os
import pickle
import queue
import sys
import threading
from dataclasses import dataclass
from typing import BinaryIO

from simcli.batch.table import Chunk, Table
from simcli.tracebacks import describe_error


@dataclass(frozen=True)
class Task:
    plan: bytes  # pickled, so that it is cheap to send and to look up
    first: int
    count: int
    with_csv: bool


@functools.lru_cache(maxsize=64)
def table_for(plan: bytes) -> Table:
    return Table(pickle.loads(plan))


def perform(task: Task) -> Chunk:
    try:
        table = table_for(task.plan)
    except Exception as error:
        return failed(task, f"The games could not be set up: {describe_error(error)}")
    return table.play(task.first, task.count, task.with_csv)


def failed(task: Task, reason: str) -> Chunk:
    return Chunk(task.first, 0, b"", b"", b"", b"", {}, [], [], reason)


def main() -> None:
    # The pipes move out of the way: what a strategy prints goes to standard error, and `input()` finds nothing.
    orders, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    tasks: queue.SimpleQueue[Task] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(orders, tasks), daemon=True).start()
    while True:
        chunk = perform(tasks.get())
        sys.stderr.flush()
        try:
            pickle.dump(chunk, answers)
            answers.flush()
        except OSError:
            os._exit(0)


def _listen(orders: BinaryIO, tasks: queue.SimpleQueue[Task]) -> None:
    """Passes tasks on, and ends the process when the parent is gone."""
    try:
        while True:
            tasks.put(pickle.load(orders))
    finally:
        os._exit(0)

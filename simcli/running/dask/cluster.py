"""Plays on the workers of a Dask scheduler."""

from __future__ import annotations

import asyncio
import collections
import concurrent.futures
import itertools
import logging
import re
import threading
import warnings
from collections.abc import Coroutine, Generator, Iterable
from concurrent.futures import Future
from dataclasses import replace
from typing import Any, TypeVar

from simcli.errors import InputError
from simcli.inputs import values
from simcli.running.local.worker import Task
from simcli.storage.chunk import Chunk
from simcli.supervision import data_files

TASKS_PER_THREAD = 4  # tasks that are submitted at once for each thread of the cluster
FETCHED_AHEAD = 16  # the most chunks that this process holds, however large the cluster is
_ADDRESS = re.compile(r"(?:(tcp|tls)://)?([\w.-]+|\[[0-9a-f:.]+\]):([0-9]{1,5})/?", re.IGNORECASE)
T = TypeVar("T")


class Cluster:
    """Connects, and refuses a cluster that would not play the games of a local run."""

    def __init__(self, address: str, folders: list[str]) -> None:
        """`folders` hold the users' code. The data files that this code has read are sent with each task."""
        self._folders = folders
        self._address = _checked(address)
        self._open()

    def _open(self) -> None:
        try:
            from distributed.versions import VersionMismatchWarning

            from simcli.running.dask.client import SchedulerClient
        except ImportError as error:
            raise InputError(
                f"--cluster needs Dask, from simcli's extra `cluster` ({error}). "
                "In simcli's folder: pip install '.[cluster]'"
            ) from None
        self._client = SchedulerClient(self._address)
        # Dask's client gets a thread of its own, since a notebook's thread is already running an event loop.
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=_serve, args=(self._loop,), daemon=True)
        self._thread.start()
        self._closed = False
        self._started: set[Future[Any]] = set()
        try:
            # `SchedulerClient` itself refuses the differences of version that matter.
            with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
                self._call(self._client.open())
        except BaseException:
            self.close()
            raise
        self._watch = self._start(self._client.watch())

    def run(self, tasks: Iterable[Task]) -> Generator[Chunk, None, None]:
        if self._closed:
            self._open()
        bundle = data_files.Bundle.of(data_files.used(self._folders))
        waiting = (replace(task, bundle=bundle) for task in tasks)
        submitted: collections.deque[tuple[Future[Chunk], asyncio.Event]] = collections.deque()
        try:
            while True:
                room = TASKS_PER_THREAD * self._client.threads - len(submitted)
                for task in itertools.islice(waiting, max(room, 0)):
                    due = asyncio.Event()
                    submitted.append((self._start(self._client.play(task, due)), due))
                if not submitted:
                    return
                for _, due in itertools.islice(submitted, FETCHED_AHEAD):
                    if not due.is_set():
                        self._loop.call_soon_threadsafe(due.set)
                if _any_done(submitted[0][0], self._watch):
                    if self._watch.done():
                        self._watch.result()  # raises, since the watch ends only with an error
                    yield submitted.popleft()[0].result()
        finally:
            for future, _ in submitted:
                future.cancel()

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        for future in list(self._started):
            future.cancel()
        try:
            self._call(self._client.close())
        finally:
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join(2)

    def _start(self, coroutine: Coroutine[Any, Any, T]) -> Future[T]:
        future = asyncio.run_coroutine_threadsafe(coroutine, self._loop)
        self._started.add(future)
        future.add_done_callback(self._started.discard)
        return future

    def _call(self, coroutine: Coroutine[Any, Any, None]) -> None:
        future = self._start(coroutine)
        while not _any_done(future):
            pass
        future.result()


def _any_done(*futures: Future[Any]) -> bool:
    """Waits only a moment: on Windows, Ctrl-C cannot break an endless wait."""
    concurrent.futures.wait(futures, 0.25, concurrent.futures.FIRST_COMPLETED)
    return any(future.done() for future in futures)


def _serve(loop: asyncio.AbstractEventLoop) -> None:
    def is_from_elsewhere(record: logging.LogRecord) -> bool:
        """Dask logs a traceback for a lost connection, which we report in a sentence."""
        return record.thread != thread

    thread, log = threading.get_ident(), logging.getLogger("distributed.client")
    log.addFilter(is_from_elsewhere)
    with asyncio.Runner(loop_factory=lambda: loop) as runner:  # on exit, it cancels the unfinished tasks
        asyncio.set_event_loop(runner.get_loop())
        loop.run_forever()
    log.removeFilter(is_from_elsewhere)


def _checked(address: object) -> str:
    found = _ADDRESS.fullmatch(address.strip()) if isinstance(address, str) else None
    if found is None or not 0 < int(found[3]) < 2**16:
        raise InputError(
            f"--cluster takes a scheduler's address, as HOST:PORT, tcp://HOST:PORT or tls://HOST:PORT, "
            f"not {values.shown(address)}. The usual port is 8786."
        )
    return f"{(found[1] or 'tcp').lower()}://{found[2]}:{found[3]}"

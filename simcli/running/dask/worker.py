"""What runs on a Dask worker. Each of its threads plays through a supervised child, as a local run does.

So a strategy that hangs or kills its process harms no Dask worker, and threads do not share the global generators.
"""

from __future__ import annotations

import collections
import os
import pickle
import tempfile
import threading
from collections.abc import Callable
from dataclasses import replace

from distributed import get_worker

from simcli.running.dask import versions
from simcli.running.local.executors import Workers
from simcli.supervision import data_files

IDLE_SECONDS = 20.0  # an idle child process is stopped after this long, in case its client has vanished


class _TaskCancelledError(Exception):
    """The task that is being played has been cancelled."""


class _ChildProcess(Workers):
    """One worker process. It serves a single run, so that nothing of a user's code is left over for the next."""

    def __init__(self, bundle: data_files.Bundle | None) -> None:
        self.bundle = bundle
        if bundle is None:
            super().__init__(1)
        else:
            self._mirror = tempfile.TemporaryDirectory(prefix="simcli-")  # it is removed when the child is dropped
            root = os.path.realpath(self._mirror.name)
            super().__init__(1, {data_files.MIRROR: root}, bundle.unpack(root))
        self.is_wanted: Callable[[], bool] = lambda: True

    def while_waiting(self) -> None:
        if not self.is_wanted():
            raise _TaskCancelledError
        super().while_waiting()


_ThreadKey = tuple[str, int]  # the ids of a run and of a thread
_idle: dict[_ThreadKey, tuple[_ChildProcess, threading.Timer]] = {}
_ended_runs: collections.deque[str] = collections.deque(maxlen=100)


def play(run: str, expected: dict[str, str], task: bytes) -> tuple[str, bytes | str]:
    """Returns ("chunk", its pickle), ("unfit", the difference of versions), or ("dropped", "") if it was cancelled."""
    worker, key = get_worker(), (run, threading.get_ident())
    unpickled, child = pickle.loads(task), _take_idle(key)
    if child is not None and child.bundle != unpickled.bundle:
        child.close()
        child = None
    if child is None:
        if mismatch := versions.difference(expected, versions.of_worker()):
            return "unfit", f"The worker {worker.address} {mismatch}."
        child = _ChildProcess(unpickled.bundle)
    # Dask cannot stop a thread. It only marks the task, when its client has cancelled it or is gone.
    state = worker.state.tasks.get(worker.get_current_task())
    child.is_wanted = lambda: state is not None and state.state != "cancelled" and worker.status.name != "closing"
    try:
        [chunk] = child.run([replace(unpickled, bundle=None)])
    except _TaskCancelledError:
        child.close()
        return "dropped", ""
    timer = threading.Timer(IDLE_SECONDS, _stop_child, [key])
    timer.daemon = True
    _idle[key] = child, timer
    timer.start()
    if run in _ended_runs:
        _stop_child(key)
    return "chunk", pickle.dumps(chunk)


def end_run(run: str) -> None:
    _ended_runs.append(run)
    for key in list(_idle):
        if key[0] == run:
            _stop_child(key)


def _take_idle(key: _ThreadKey) -> _ChildProcess | None:
    if (entry := _idle.pop(key, None)) is None:
        return None
    entry[1].cancel()
    return entry[0]


def _stop_child(key: _ThreadKey) -> None:
    if child := _take_idle(key):
        child.close()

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


class _UnwantedError(Exception):
    """The task that is being played has been cancelled."""


class _Child(Workers):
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
            raise _UnwantedError
        super().while_waiting()


_Place = tuple[str, int]  # the ids of a run and of a thread
_idle: dict[_Place, tuple[_Child, threading.Timer]] = {}
_dismissed: collections.deque[str] = collections.deque(maxlen=100)


def play(run: str, expected: dict[str, str], task: bytes) -> tuple[str, bytes | str]:
    """Returns ("chunk", its pickle), ("unfit", the difference of versions), or ("dropped", "") if it was cancelled."""
    worker, place = get_worker(), (run, threading.get_ident())
    wanted, child = pickle.loads(task), _take(place)
    if child is not None and child.bundle != wanted.bundle:
        child.close()
        child = None
    if child is None:
        if fault := versions.difference(expected, versions.of_worker()):
            return "unfit", f"The worker {worker.address} {fault}."
        child = _Child(wanted.bundle)
    # Dask cannot stop a thread. It only marks the task, when its client has cancelled it or is gone.
    state = worker.state.tasks.get(worker.get_current_task())
    child.is_wanted = lambda: state is not None and state.state != "cancelled" and worker.status.name != "closing"
    try:
        [chunk] = child.run([replace(wanted, bundle=None)])
    except _UnwantedError:
        child.close()
        return "dropped", ""
    timer = threading.Timer(IDLE_SECONDS, _end, [place])
    timer.daemon = True
    _idle[place] = child, timer
    timer.start()
    if run in _dismissed:
        _end(place)
    return "chunk", pickle.dumps(chunk)


def dismiss(run: str) -> None:
    _dismissed.append(run)
    for place in list(_idle):
        if place[0] == run:
            _end(place)


def _take(place: _Place) -> _Child | None:
    if (entry := _idle.pop(place, None)) is None:
        return None
    entry[1].cancel()
    return entry[0]


def _end(place: _Place) -> None:
    if child := _take(place):
        child.close()

"""What simcli's own processes ask of Linux. Elsewhere these do nothing, or do the work in one process."""

from __future__ import annotations

import contextlib
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from typing import BinaryIO, TypeVar

T = TypeVar("T")
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _PR_SET_PDEATHSIG = -1, -3, 1


def _call(function: str, *arguments: int) -> None:
    if sys.platform == "linux":
        with contextlib.suppress(ImportError, OSError, AttributeError):
            import ctypes

            getattr(ctypes.CDLL(None), function)(*map(ctypes.c_long, arguments))


def keep_freed_memory() -> None:
    """Stops glibc from returning large freed blocks to the kernel, which costs a page fault per 4 KB at their reuse."""
    _call("mallopt", _M_MMAP_THRESHOLD, 32 << 20)
    _call("mallopt", _M_TRIM_THRESHOLD, 64 << 20)


def end_with(parent: int) -> None:
    """Has the kernel end this process when its parent ends, whatever it is doing then."""
    if sys.platform == "linux":
        _call("prctl", _PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(0)


def run_in_forks(calls: Sequence[Callable[[], T]], jobs: int) -> list[T]:
    """The results of the calls, which are shared out among forks of this process and so must have no side effects.

    If a fork fails, its calls are made here, where their errors can be seen.
    """
    jobs = min(jobs, len(calls)) if sys.platform == "linux" and threading.active_count() == 1 else 1
    results: dict[int, T] = {}
    with contextlib.ExitStack() as forks:
        pipes = []
        with contextlib.suppress(OSError):
            for first in range(1, jobs):
                pipes.append(_fork({at: calls[at] for at in range(first, len(calls), jobs)}, forks))
        results |= {at: calls[at]() for at in range(0, len(calls), max(1, jobs))}
        for pipe in pipes:
            with contextlib.suppress(EOFError, pickle.UnpicklingError):
                results |= pickle.load(pipe)
    return [results[at] if at in results else call() for at, call in enumerate(calls)]


def _fork(calls: dict[int, Callable[[], T]], forks: contextlib.ExitStack) -> BinaryIO:
    parent, (reading, writing) = os.getpid(), os.pipe()
    pipe = forks.enter_context(os.fdopen(reading, "rb"))
    with os.fdopen(writing, "wb") as answer:
        if (child := os.fork()) == 0:
            try:
                end_with(parent)
                pickle.dump({at: call() for at, call in calls.items()}, answer)
                answer.flush()
            finally:
                os._exit(0)
    forks.callback(_reap, child)
    return pipe


def _reap(child: int) -> None:
    with contextlib.suppress(ChildProcessError, ProcessLookupError):  # where SIGCHLD is ignored, it is gone already
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)

"""A small file that a worker shares with its parent: which move is being played, and the stack if the worker dies.

A worker replaces `os._exit`, `os.kill`, `os.killpg` and `signal.raise_signal` with wrappers. These calls can end a
process without an exception and without a signal that `faulthandler` sees, and the user would then not learn which line
of their code did it. A wrapper writes the stack, makes the real call unchanged, and erases the stack if the process
survives. This happens only in simcli's own workers, never in the user's process.
"""

from __future__ import annotations

import contextlib
import faulthandler
import functools
import mmap
import os
import signal
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO, Any

from simcli.engine.recording.heartbeat import CELLS, GAME, SEATS, STEP

SIZE = 8 * CELLS
STACK_SIGNAL: int | None = getattr(signal, "SIGUSR1", None)  # Windows has no such signal
_MAX_STACK_BYTES = 200_000
_FATAL_CALLS = ((os, "_exit"), (os, "kill"), (os, "killpg"), (signal, "raise_signal"))


@dataclass(frozen=True)
class CurrentMove:
    game: int  # 0 outside a game, and in games that only compiled code plays
    step: int
    seat: int  # the one that is choosing an action, or NOBODY


@dataclass(frozen=True)
class Crash:
    """How a worker ended in the middle of a game."""

    place: CurrentMove
    cause: str
    stack: str  # as `faulthandler` writes it, or empty


class CrashLog:
    """The parent's side of the file."""

    def __init__(self) -> None:
        handle, self.path = tempfile.mkstemp(prefix="simcli-")
        self._file = os.fdopen(handle, "r+b", buffering=0)
        self._file.write(bytes(SIZE))
        self._cells = memoryview(mmap.mmap(handle, SIZE)).cast("q")

    def current_move(self) -> CurrentMove:
        step, seat = divmod(self._cells[STEP], SEATS)
        return CurrentMove(self._cells[GAME], step, seat - 1)

    def stack(self) -> str:
        self._file.seek(SIZE)
        return self._file.read(_MAX_STACK_BYTES).decode("ascii", "replace")

    def close(self) -> None:
        self._cells.release()
        self._file.close()
        with contextlib.suppress(OSError):
            os.unlink(self.path)


def attach(path: str) -> Any:
    """Opens the file in a worker, and returns the shared memory that a `Heartbeat` writes to."""
    file = open(path, "a+b", buffering=0)  # noqa: SIM115 - it stays open until the process ends
    cells = memoryview(mmap.mmap(file.fileno(), SIZE)).cast("q")
    with contextlib.suppress(OSError):  # so that nothing is left if the parent is killed
        os.unlink(path)
    faulthandler.enable(file)
    if STACK_SIGNAL is not None:
        faulthandler.register(STACK_SIGNAL, file)
    for module, name in _FATAL_CALLS:
        if hasattr(module, name):
            setattr(module, name, _with_stack_dump(getattr(module, name), file))
    return cells


def _with_stack_dump(call: Callable[..., Any], file: IO[bytes]) -> Callable[..., Any]:
    worker = os.getpid()

    @functools.wraps(call)
    def wrapped(*arguments: Any, **keywords: Any) -> Any:
        if os.getpid() != worker:  # a strategy has forked, and this is its child
            return call(*arguments, **keywords)
        faulthandler.dump_traceback(file, all_threads=False)
        result = call(*arguments, **keywords)
        file.truncate(SIZE)  # the process has survived it
        return result

    return wrapped

"""One worker process, as its parent sees it."""

from __future__ import annotations

import collections
import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from typing import IO, cast

from simcli.loading.registry import WORKER
from simcli.running.local.crash_log import ASK_FOR_STACK, Crash, CrashLog
from simcli.running.local.worker import Task
from simcli.storage.chunk import Chunk
from simcli.supervision.hashing import HASH_SEED

# Workers are fresh interpreters on every system. Unlike those of `multiprocessing` they do not import the main
# script again, so it needs no `if __name__ == "__main__"`.
_START = (
    "import sys; box, parent, *sys.path[:] = sys.argv[1:]; "
    "from simcli.running.local.worker import main; main(box, int(parent))"
)
LONGEST_GAP = 1.0  # at most this many seconds count between two checks, in case the machine was suspended
STACK_SECONDS = 2.0
PIPE_BYTES = 1 << 20


class Process:
    def __init__(
        self, answers: queue.SimpleQueue[tuple[Process, Chunk | None]], variables: Mapping[str, str], folder: str | None
    ) -> None:
        """Each chunk arrives in `answers`, and None when the process has ended."""
        self.pending: collections.deque[tuple[int, Task]] = collections.deque()
        self._box = CrashLog()
        paths = [os.path.abspath(entry) for entry in sys.path]
        threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, self._box.path, str(os.getpid()), *paths],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Ctrl-C goes to the parent alone, which then stops its workers.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            env={**threads, **os.environ, WORKER: "1", "PYTHONHASHSEED": HASH_SEED, **variables},
            cwd=folder,
        )
        self._orders, self._output = cast("IO[bytes]", self._process.stdin), cast("IO[bytes]", self._process.stdout)
        _widen(self._output)
        self._place, self._looked, self._stalled = self._box.place(), time.monotonic(), 0.0
        self._hang: Crash | None = None
        self._listener = threading.Thread(target=self._listen, args=(answers,), daemon=True)
        self._listener.start()

    def _listen(self, answers: queue.SimpleQueue[tuple[Process, Chunk | None]]) -> None:
        with self._output as output, contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                answers.put((self, pickle.load(output)))
        answers.put((self, None))

    def send(self, number: int, task: Task) -> None:
        self.pending.append((number, task))
        with contextlib.suppress(OSError):  # if it has died, its listener says so
            pickle.dump(task, self._orders)
            self._orders.flush()

    def check_time(self) -> None:
        """Ends the process if it has been at one step of a game for too long."""
        place, now = self._box.place(), time.monotonic()
        self._stalled = self._stalled + min(now - self._looked, LONGEST_GAP) if place == self._place else 0.0
        self._place, self._looked = place, now
        limit = self.pending[0][1].move_timeout if self.pending else 0.0
        if place.game and 0 < limit < self._stalled and self._hang is None:
            cause = f"one move took more than {limit:g} s, the limit of --move-timeout."
            self._hang = Crash(place, cause, self._stack_now())
            self._kill()

    def _stack_now(self) -> str:
        if ASK_FOR_STACK is None:
            return ""
        self._process.send_signal(ASK_FOR_STACK)
        stack, deadline = "", time.monotonic() + STACK_SECONDS
        while time.monotonic() < deadline:
            time.sleep(0.05)
            before, stack = stack, self._box.stack()
            if stack and stack == before:
                break
        return stack

    def crash(self) -> Crash:
        """Where and why the process ended."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(STACK_SECONDS)
        cause, stack = _ending(self._process.returncode), self._box.stack()
        if "SIGKILL" in cause and not stack:
            cause += " That may have come from outside, as when memory runs out. Use --resume to continue."
        return self._hang or Crash(self._box.place(), cause, stack)

    def _kill(self) -> None:
        if hasattr(os, "killpg") and self._process.returncode is None:
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)  # with whatever a strategy has started
        self._process.kill()

    def stop(self) -> None:
        self._kill()
        self._process.wait()
        self._listener.join(STACK_SECONDS)
        self._box.close()
        with contextlib.suppress(OSError):
            self._orders.close()


def _widen(pipe: IO[bytes]) -> None:
    """Enlarges the pipe's buffer, so that a worker can hand over a chunk and play on while its parent is busy."""
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES)


def _ending(status: int | None) -> str:
    if status is None:
        return "its process stopped answering."
    if status >= 0:
        return f"its process ended, with status {status}."
    name = next((each.name for each in signal.Signals if each == -status), f"signal {-status}")
    return f"its process was killed by {name}."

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
from simcli.running.local.crash_log import STACK_SIGNAL, Crash, CrashLog
from simcli.running.local.worker import Task
from simcli.storage.chunk import Chunk
from simcli.supervision.hashing import HASH_SEED

# Workers are fresh interpreters on every system. Unlike those of `multiprocessing` they do not import the main
# script again, so it needs no `if __name__ == "__main__"`.
_START = (
    "import sys; log, parent, *sys.path[:] = sys.argv[1:]; "
    "from simcli.running.local.worker import main; main(log, int(parent))"
)
MAX_GAP_SECONDS = 1.0  # at most this many seconds count between two checks, in case the machine was suspended
STACK_SECONDS = 2.0
PIPE_BYTES = 1 << 20  # large enough that a worker can hand over a chunk and play on while its parent is busy
Results = queue.SimpleQueue[tuple["WorkerProcess", Chunk | None]]


class WorkerProcess:
    def __init__(self, results: Results, variables: Mapping[str, str], folder: str | None) -> None:
        """Each chunk arrives in `results`, and None when the process has ended."""
        self.pending: collections.deque[tuple[int, Task]] = collections.deque()
        self._crash_log = CrashLog()
        paths = [os.path.abspath(entry) for entry in sys.path]
        threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, self._crash_log.path, str(os.getpid()), *paths],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Ctrl-C goes to the parent alone, which then stops its workers.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            env={**threads, **os.environ, WORKER: "1", "PYTHONHASHSEED": HASH_SEED, **variables},
            cwd=folder,
        )
        self._input, self._output = cast("IO[bytes]", self._process.stdin), cast("IO[bytes]", self._process.stdout)
        if sys.platform == "linux":
            import fcntl

            with contextlib.suppress(OSError):
                fcntl.fcntl(self._output, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
        self._move, self._checked_at, self._stalled = self._crash_log.current_move(), time.monotonic(), 0.0
        self._hang: Crash | None = None
        self._listener = threading.Thread(target=self._listen, args=(results,), daemon=True)
        self._listener.start()

    def _listen(self, results: Results) -> None:
        with self._output as output, contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                results.put((self, pickle.load(output)))
        results.put((self, None))

    def send(self, number: int, task: Task) -> None:
        self.pending.append((number, task))
        with contextlib.suppress(OSError):  # if it has died, its listener says so
            pickle.dump(task, self._input)
            self._input.flush()

    def check_time(self) -> None:
        """Ends the process if it has been at one step of a game for too long."""
        move, now = self._crash_log.current_move(), time.monotonic()
        self._stalled = self._stalled + min(now - self._checked_at, MAX_GAP_SECONDS) if move == self._move else 0.0
        self._move, self._checked_at = move, now
        limit = self.pending[0][1].move_timeout if self.pending else 0.0
        if move.game and 0 < limit < self._stalled and self._hang is None:
            cause = f"one move took more than {limit:g} s, the limit of --move-timeout."
            self._hang = Crash(move, cause, self._stack_now())
            self._kill()

    def _stack_now(self) -> str:
        if STACK_SIGNAL is None:
            return ""
        self._process.send_signal(STACK_SIGNAL)
        stack, deadline = "", time.monotonic() + STACK_SECONDS
        while time.monotonic() < deadline:
            time.sleep(0.05)
            before, stack = stack, self._crash_log.stack()
            if stack and stack == before:
                break
        return stack

    def crash(self) -> Crash:
        """Where and why the process ended."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(STACK_SECONDS)
        cause, stack = _describe_exit(self._process.returncode), self._crash_log.stack()
        if "SIGKILL" in cause and not stack:
            cause += " That may have come from outside, as when memory runs out. Use --resume to continue."
        return self._hang or Crash(self._crash_log.current_move(), cause, stack)

    def _kill(self) -> None:
        if hasattr(os, "killpg") and self._process.returncode is None:
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)  # with whatever a strategy has started
        self._process.kill()

    def stop(self) -> None:
        self._kill()
        self._process.wait()
        self._listener.join(STACK_SECONDS)
        self._crash_log.close()
        with contextlib.suppress(OSError):
            self._input.close()


def _describe_exit(status: int | None) -> str:
    if status is None:
        return "its process stopped answering."
    if status >= 0:
        return f"its process ended, with status {status}."
    name = next((each.name for each in signal.Signals if each == -status), f"signal {-status}")
    return f"its process was killed by {name}."

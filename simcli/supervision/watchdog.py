"""Holds a user's code to `--move-timeout` while it runs in the command's own process: in loading, and in trial games.

Workers are watched by their parent instead, which can kill them.
"""

from __future__ import annotations

import contextlib
import contextvars
import signal
import threading
from collections.abc import Iterator

from simcli.errors import RulesError
from simcli.supervision import tracebacks

POLLS = 10  # how often progress is checked within one time limit
SECONDS: contextvars.ContextVar[float] = contextvars.ContextVar("seconds", default=0.0)  # 0 is no limit
_SIGNAL: int | None = getattr(signal, "SIGVTALRM", None)  # one that programs seldom use; Windows has none
_steps = 0


class _Expired(BaseException):
    """It is not an `Exception`, so that `except Exception` in a user's code does not catch it."""


def step() -> None:
    """Starts the clock again, as a move has been made."""
    global _steps
    _steps += 1


@contextlib.contextmanager
def limited(what: str) -> Iterator[None]:
    """Raises a `RulesError` about `what` if the block runs for longer than `SECONDS` without a call of `step`."""
    step()
    seconds = SECONDS.get()
    if not seconds:
        yield
        return
    done, token = threading.Event(), SECONDS.set(0.0)  # so that a nested block starts no second thread

    def expire(*_: object) -> None:
        if not done.is_set():
            raise _Expired

    number = _SIGNAL if threading.current_thread() is threading.main_thread() else None
    before = None if number is None else signal.signal(number, expire)
    watcher = threading.Thread(target=_watch, args=(threading.get_ident(), number, seconds, done), daemon=True)
    watcher.start()
    try:
        try:
            yield
        finally:
            done.set()
    except _Expired as error:
        cause = f"{what} took more than {seconds:g} s, the limit of --move-timeout.{tracebacks.last_line(error)}"
        raise RulesError(cause) from None
    finally:
        watcher.join()
        SECONDS.reset(token)
        if number is not None:
            signal.signal(number, before)


def _watch(thread: int, number: int | None, seconds: float, done: threading.Event) -> None:
    seen, stalled = _steps, 0
    while not done.wait(min(seconds / POLLS, threading.TIMEOUT_MAX)):
        seen, stalled = _steps, stalled + 1 if _steps == seen else 0
        if stalled >= POLLS and number is not None:
            signal.pthread_kill(thread, number)  # unlike an asynchronous exception, this also ends a `sleep`
        elif stalled >= POLLS:
            import ctypes

            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(_Expired))

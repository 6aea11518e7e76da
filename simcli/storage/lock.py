"""Keeps two runs from writing one folder. The system frees the lock however its holder ends."""

from __future__ import annotations

import contextlib
import errno
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from simcli.errors import InputError

NAME = ".simcli.lock"


class BusyError(InputError):
    pass


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    path = folder / NAME
    handle = _acquire(path)
    try:
        yield
    finally:
        with contextlib.suppress(OSError):  # Windows removes no open file; one that is left does no harm
            path.unlink()
        os.close(handle)


def _acquire(path: Path) -> int:
    while True:
        handle = os.open(path, os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0), 0o666)
        try:
            _lock(handle)
        except OSError as error:
            if error.errno in (errno.EAGAIN, errno.EACCES):
                os.close(handle)
                raise BusyError(f"Another simcli is writing to {path.parent}. Wait, or choose another --out.") from None
            return handle  # this file system has no locks
        with contextlib.suppress(FileNotFoundError):
            if os.path.samestat(os.fstat(handle), os.stat(path)):
                return handle
        os.close(handle)  # its last holder has just removed it


def _lock(handle: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(handle, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)

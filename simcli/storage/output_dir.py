"""Chooses the folder of a command, and locks it while the command writes."""

from __future__ import annotations

import contextlib
import datetime
import errno
import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import filelock

from simcli.errors import InputError, SetUpError
from simcli.inputs import names
from simcli.storage.folder import HEADER, INVALID, TOTALS, Folder, safe_name, stamped
from simcli.storage.reader import read_header
from simcli.storage.resume import differences
from simcli.storage.stores import check_rows
from simcli.storage.worker_notes import home_of
from simcli.supervision import data_files

RUNS = Path("results", "runs")
LOCK = ".simcli.lock"
MOST_NAMED = 6  # the message that refuses to resume lists at most this many differences


@contextlib.contextmanager
def folder_for(header: dict[str, Any], out: Path | None, resume: bool, overwrite: bool) -> Iterator[Folder]:
    name = safe_name(header["game"] if header["command"] == "run" else f"{header['game']}_{header['command']}")
    path = out or (_latest(name, header) if resume else None) or _fresh(name)
    with contextlib.ExitStack() as stack:
        try:
            path.mkdir(parents=True, exist_ok=True)
            stack.enter_context(locked(path))
            if resume and os.path.exists(path / HEADER):
                folder = _resumed(Folder.open(path), header)
            else:
                folder = Folder.create(path, header, overwrite)
        except OSError as error:
            reason = "it is a file" if os.path.isfile(path) else error.strerror
            raise InputError(f"Cannot write to the folder {path}: {reason}.") from None
        yield folder


class BusyError(InputError):
    pass


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other commands from writing to a folder, or to the analysis of which it is a part.

    The system frees the lock however its holder ends.
    """
    path = whole.path if (whole := analysis_of(path)) else path
    lock = filelock.FileLock(path / LOCK, timeout=0)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise BusyError(f"Another simcli is writing to {path}. Wait, or choose another --out.") from None
    except OSError as error:
        if error.errno not in (errno.ENOLCK, errno.ENOTSUP):  # some network drives have no locks
            raise
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            (path / LOCK).unlink()
        lock.release()


def analysis_of(path: Path) -> Folder | None:
    """The folder of which this one is a part, if any."""
    with contextlib.suppress(InputError):
        whole = Folder.open(path.resolve().parent)
        return whole if path.resolve().name in whole.header["files"] else None
    return None


def _resumed(folder: Folder, header: dict[str, Any]) -> Folder:
    if found := _reasons_not_to_resume(folder, header):
        more = [f"and {len(found) - MOST_NAMED} more"] if len(found) > MOST_NAMED else []
        raise SetUpError(
            f"Cannot resume {folder.path}: {'; '.join(found[:MOST_NAMED] + more)}.\n"
            f"It was played by: {folder.header.get('repeat')}\n"
            "To start afresh, leave out --resume."
        )
    if (folder.path / TOTALS).exists():
        check_rows(folder)
    folder.reopen(header)
    return folder


def _reasons_not_to_resume(folder: Folder, header: dict[str, Any]) -> list[str]:
    stored, plan = read_header(folder)
    found = differences(folder.header, stamped(header))
    found += [
        f"the {'module' if stored.data_files[name].startswith(data_files.CODE) else 'data file'} {name} was edited"
        for name in data_files.edited(stored.data_files, home_of(header))
    ]
    found += ["its games changed one another"] if INVALID in folder.header else []
    folders = [folder, *(Folder(folder.path / name, {}) for name in folder.parts())]
    least = min(plan.games, max(each.stored_games() for each in folders))
    fewer = f"it holds {names.counted(least, 'game')}, and -n {header['games']} would lose some"
    return found or ([fewer] if header["games"] < least else [])


def _latest(name: str, header: dict[str, Any]) -> Path | None:
    """The newest folder in `results/runs/` that can be resumed, or else the newest of this command and game."""
    pattern, folders = re.compile(rf"(\d{{4}}-\d\d-\d\d_\d{{6}})_{re.escape(name)}(?:_(\d+))?"), []
    for path in RUNS.glob("*"):
        if found := pattern.fullmatch(path.name):
            with contextlib.suppress(InputError):
                folder = Folder.open(path)
                folders.append((not _reasons_not_to_resume(folder, header), found[1], int(found[2] or 1), path))
    return max(folders)[-1] if folders else None


def _fresh(name: str) -> Path:
    stem = f"{datetime.datetime.now():%Y-%m-%d_%H%M%S}_{name}"
    for number in itertools.count(1):
        path = RUNS / (stem if number == 1 else f"{stem}_{number}")
        try:
            path.mkdir(parents=True)
        except FileExistsError:
            continue
        except OSError as error:
            raise InputError(f"Cannot make a folder under {RUNS}: {error.strerror}. Name one with --out.") from None
        break
    return path

"""Tracks the data files that users' code reads, so that a run can notice an edit and a cluster can get copies.

Python's audit hook reports each file that is opened. A file that the code also writes, such as a log, is not data.
"""

from __future__ import annotations

import contextlib
import functools
import hashlib
import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import Any

from simcli.supervision import tracebacks

MIRROR = "SIMCLI_MIRROR"  # on a cluster's worker: the folder that holds copies of the files, under their full paths
MAX_BYTES_SENT = 100_000_000  # a larger file is not sent to a cluster
WRITTEN = ""  # stands in for the digest of a file that the code writes
Digests = dict[str, str]  # by path


@dataclass
class _FileUse:
    digest: str
    reader: str  # the file of the code that opened it
    is_recent: bool = True  # it was opened during this command


_USES: dict[str, _FileUse] = {}
_depth = 0  # how many `recording` blocks are open
_install_once = functools.cache(sys.addaudithook)  # an audit hook can never be removed


@contextlib.contextmanager
def recording() -> Iterator[None]:
    global _depth
    _install_once(_hook)
    _depth += 1
    try:
        yield
    finally:
        _depth -= 1


def _hook(event: str, arguments: tuple[Any, ...]) -> None:
    if _depth and event in ("open", "sqlite3.connect") and isinstance(arguments[0], str | bytes | os.PathLike):
        with contextlib.suppress(OSError, ValueError):
            if reader := _reader(sys._getframe(1)):
                writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
                _note(os.path.abspath(os.fsdecode(arguments[0])), reader, bool(writes))


def _reader(frame: FrameType | None) -> str:
    """The user's Python file that is opening something. It is empty if an import or simcli itself is doing so."""
    while frame is not None:
        if str(frame.f_globals.get("__name__")).partition(".")[0] in ("simcli", "importlib", "linecache"):
            break
        if tracebacks.is_users(frame):
            return frame.f_code.co_filename
        frame = frame.f_back
    return ""


def _note(path: str, reader: str, writes: bool) -> None:
    if path.startswith(_system_folders()):
        return
    use = _USES.get(original(path))
    found = WRITTEN if writes or (use is not None and use.digest == WRITTEN) else digest(path)
    if found is not None:
        _USES[original(path)] = _FileUse(found, reader)


@functools.cache
def _system_folders() -> tuple[str, ...]:
    folders = ["/proc", "/sys", "/dev", "/etc", "/usr/share", sysconfig.get_path("stdlib"), *site.getsitepackages()]
    return tuple(os.path.join(folder, "") for folder in [*folders, site.getusersitepackages()])


def digest(path: str | Path) -> str | None:
    """The SHA-256 hash of a file, or None if there is no such file."""
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def used(folders: Iterable[str]) -> Digests:
    """The files that were opened during this command, or earlier by code that is still loaded from these folders."""
    homes = tuple(os.path.join(folder, "") for folder in folders)
    return {path: use.digest for path, use in _USES.items() if use.is_recent or use.reader.startswith(homes)}


def start_command() -> None:
    for use in _USES.values():
        use.is_recent = False


def forget_if_edited(folder: str) -> bool:
    """Whether code from this folder holds data that has since been edited, and so has to be loaded again."""
    uses = {path: use for path, use in _USES.items() if use.reader.startswith(os.path.join(folder, ""))}
    if all(use.digest in (WRITTEN, digest(path)) for path, use in uses.items()):
        return False
    for path in uses:
        del _USES[path]
    return True


def name_of(path: str, folder: str) -> str:
    """A file's name as a run stores it: relative to the folder of the code, so that the two can be moved together."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another drive
        return path


def edited(stored: Mapping[str, str], folder: str) -> list[str]:
    """The names of the files that are no longer as a run read them."""
    return [name for name, then in stored.items() if then not in (WRITTEN, digest(os.path.join(folder, name)))]


@dataclass(frozen=True)
class Bundle:
    """Copies of the files that have been read so far, for a machine that does not have them."""

    current_folder: str
    contents: Mapping[str, bytes]

    @classmethod
    def of(cls, digests: Digests) -> Bundle | None:
        paths = [path for path in digests if digests[path] != WRITTEN and os.path.getsize(path) <= MAX_BYTES_SENT]
        return cls(os.getcwd(), {path: Path(path).read_bytes() for path in paths}) if paths else None

    def unpack(self, root: str) -> str:
        """Writes the copies under `root`, and returns the folder there that stands for the user's current folder."""
        for path, content in self.contents.items():
            os.makedirs(os.path.dirname(_under(root, path)), exist_ok=True)
            Path(_under(root, path)).write_bytes(content)
        os.makedirs(_under(root, self.current_folder), exist_ok=True)
        return _under(root, self.current_folder)


def _under(root: str, path: str) -> str:
    return os.path.join(root, *(part for part in Path(path).parts[1:] if part != os.pardir))


def mirrored(path: str) -> str:
    """The `__file__` for a user's module. On a cluster it lies in the mirror, beside the copies of its data files."""
    if MIRROR not in os.environ:
        return path
    os.makedirs(os.path.dirname(copy := _under(os.environ[MIRROR], path)), exist_ok=True)
    return copy


def original(path: str) -> str:
    return path.removeprefix(os.environ.get(MIRROR, ""))

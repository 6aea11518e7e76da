"""Tracks the files that users' code opens or imports, so that an edit is noticed and a cluster can get copies.

Python's audit hook reports each file that is opened or run. One that the code also writes, such as a log, is not data.
"""

from __future__ import annotations

import contextlib
import functools
import hashlib
import importlib.util
import os
import site
import sys
import sysconfig
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from simcli.compiled import PACKAGES
from simcli.supervision import code_digests, tracebacks

MIRROR = "SIMCLI_MIRROR"  # on a cluster's worker: the folder that holds copies of the files, under their full paths
MAX_BYTES_SENT = 100_000_000  # a larger file is not sent to a cluster
WRITTEN = ""  # stands in for the digest of a file that the code writes
MISSING = "missing"  # and for that of a file which it looked for in vain
CODE = "code:"  # starts the digest of an imported module, in which comments and layout do not count
HERE = "./"  # starts the name of a file that is looked for in the current folder, wherever that is
Digests = dict[str, str]  # by path


@dataclass
class _FileUse:
    digest: str
    readers: set[str]  # the files of the code that opened it, and of the code that called that
    is_relative: bool  # to the current folder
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
    if not _depth or event not in ("open", "sqlite3.connect", "exec"):
        return
    with contextlib.suppress(OSError, ValueError):
        subject = arguments[0]
        if isinstance(subject, CodeType) and subject.co_name == "<module>":
            note_import(subject.co_filename, _readers(sys._getframe(1), ("simcli",)))
        elif isinstance(subject, str | bytes | os.PathLike):
            writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
            readers = _readers(sys._getframe(1), ("simcli", "importlib", "linecache"))
            _note(os.fsdecode(subject), readers, WRITTEN if writes else MISSING)


def _readers(frame: FrameType | None, others: Collection[str]) -> set[str]:
    """The users' Python files that have led to this frame. There are none if one of the `others` is at work."""
    found: set[str] = set()
    while frame is not None:
        if str(frame.f_globals.get("__name__")).partition(".")[0] in (("simcli",) if found else others):
            break
        if tracebacks.is_users(frame):
            found.add(frame.f_code.co_filename)
        frame = frame.f_back
    return found


def beside_caller(name: str) -> Path:
    """For a function of simcli's that reads a file for the user's code that has called it.

    That counts as its reading.
    """
    frame = sys._getframe(2)
    path = Path(frame.f_globals.get("__file__") or "game.py").parent / os.path.expanduser(name)
    _note(str(path), _readers(frame, ()), MISSING)
    return path


def note_import(path: str, readers: set[str]) -> bool:
    """Returns whether it is a user's module, and not part of a library."""
    return path.endswith(".py") and "-packages" not in path and os.path.isfile(path) and _note(path, readers, CODE)


def _note(typed: str, readers: set[str], kind: str) -> bool:
    if not readers or (path := os.path.abspath(typed)).startswith(_system_folders()):
        return False
    use = _USES.get(original(path)) or _FileUse(kind, set(), False)
    found = WRITTEN if WRITTEN in (kind, use.digest) else current(path, kind)
    _USES[original(path)] = _FileUse(found, use.readers | readers, not os.path.isabs(typed))
    return True


@functools.cache
def _system_folders() -> tuple[str, ...]:
    folders = ["/proc", "/sys", "/dev", "/etc", "/usr/share", sysconfig.get_path("stdlib"), *site.getsitepackages()]
    ours = [os.path.dirname(str(spec.origin)) for name in PACKAGES if (spec := importlib.util.find_spec(name))]
    return tuple(os.path.join(folder, "") for folder in [*folders, *ours, site.getusersitepackages()])


def current(path: str, earlier: str) -> str:
    """The file's digest now, of the same kind as an earlier one."""
    if earlier == WRITTEN:
        return WRITTEN
    if earlier.startswith(CODE) and os.path.isfile(path):
        return CODE + code_digests.of_text(Path(path).read_bytes())
    return digest(path) or MISSING


def digest(path: str | Path) -> str | None:
    """The SHA-256 hash of a file, or None if there is no such file."""
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def used(folders: Iterable[str]) -> Digests:
    """The files that were opened during this command, or earlier by code that is still loaded from these folders."""
    homes = tuple(os.path.join(folder, "") for folder in folders)
    return {
        path: use.digest
        for path, use in _USES.items()
        if use.digest != MISSING and (use.is_recent or any(each.startswith(homes) for each in use.readers))
    }


def used_by(code: Collection[str] | None, folder: str) -> Digests:
    """By name: the files that this code has needed, itself or through modules that it imported. None is any code."""
    found = {path for path, use in _USES.items() if code is None and use.is_recent}
    while more := {path for path, use in _USES.items() if use.readers & {*(code or ()), *found}} - found:
        found |= more
    return {
        HERE + name_of(path, original(os.getcwd())) if use.is_relative else name_of(path, folder): use.digest
        for path, use in sorted(_USES.items())
        if path in found and use.digest != WRITTEN
    }


def start_command() -> None:
    for use in _USES.values():
        use.is_recent = False


def forget_if_edited(folder: str) -> bool:
    """Whether code from this folder holds data or modules that have since been edited, and so has to be loaded again.

    Python then forgets the modules that it imported.
    """
    home = os.path.join(folder, "")
    uses = {path: use for path, use in _USES.items() if any(each.startswith(home) for each in use.readers)}
    if all(use.digest == current(path, use.digest) for path, use in uses.items()):
        return False
    for path in uses:
        del _USES[path]
    for name, module in list(sys.modules.items()):
        if name != "__main__" and os.path.abspath(getattr(module, "__dict__", {}).get("__file__") or "") in uses:
            del sys.modules[name]
    return True


def name_of(path: str, folder: str) -> str:
    """A file's name as a run stores it: relative to the folder of the code, so that the two can be moved together."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another drive
        return path


def path_of(name: str, folder: str) -> str:
    return os.path.abspath(name if name.startswith(HERE) else os.path.join(folder, name))


def edited(stored: Mapping[str, str], folder: str) -> list[str]:
    """The names of the files that are no longer as a run or a training read them."""
    return [name for name, then in stored.items() if then != current(path_of(name, folder), then)]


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

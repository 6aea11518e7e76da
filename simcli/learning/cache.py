"""The folder that keeps learned players from one command to the next. It may be deleted at any time.

A file appears there whole or not at all, so two commands may use it at once. A cache that cannot be written only
makes commands slower.
"""

from __future__ import annotations

import contextlib
import os
import re
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import platformdirs

from simcli.errors import InputError
from simcli.learning.player_file import unpack
from simcli.loading.source import Source
from simcli.supervision import code_digests, data_files

VARIABLE = "SIMCLI_CACHE"
MAX_BYTES = 500_000_000  # beyond this, the files that were used longest ago are removed
_OURS = re.compile(r"[0-9a-f]{64}\.(npz|checkpoint|json)(\.\w+\.part)?")
_OF_OBJECTS: dict[str, bytes] = {}  # a game from a notebook is not written down, since it may change in unseen ways
MOST_OF_OBJECTS = 200


@dataclass(frozen=True)
class Slot:
    """Where one thing about a game is cached."""

    key: str
    game: Source
    needed: frozenset[str]  # the files that the game is known to use

    def beside(self, *parts: object) -> Slot:
        return replace(self, key=code_digests.of_parts(self.key, *parts))

    def holds(self, files: Mapping[str, str]) -> bool:
        """Whether what was learned from these files still holds."""
        return self.needed <= files.keys() and not data_files.edited(files, self.game.folder)

    def read(self, suffix: str) -> bytes | None:
        return _OF_OBJECTS.get(self.key + suffix) if self.game.kind == "object" else read(self.key + suffix)

    def write(self, suffix: str, content: bytes) -> None:
        if self.game.kind != "object":
            write(self.key + suffix, content)
        elif suffix != ".checkpoint":
            _OF_OBJECTS[self.key + suffix] = content
            for oldest in list(_OF_OBJECTS)[:-MOST_OF_OBJECTS]:
                del _OF_OBJECTS[oldest]

    def player(self, kept: bytes | None = None) -> bytes | None:
        """The one that was `kept` elsewhere, or the cached one. None if it is damaged or stale."""
        with contextlib.suppress(InputError):
            if (content := kept or self.read(".npz")) and self.holds(unpack(content).info.files):
                return content
        return None

    def keep_player(self, content: bytes) -> None:
        self.write(".npz", content)


def folder() -> Path:
    return Path(os.environ.get(VARIABLE) or platformdirs.user_cache_dir("simcli")).expanduser()


def read(name: str) -> bytes | None:
    try:
        content = (folder() / name).read_bytes()
    except OSError:
        return None
    with contextlib.suppress(OSError):
        os.utime(folder() / name)
    return content


def write(name: str, content: bytes) -> None:
    with contextlib.suppress(OSError):
        folder().mkdir(parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=folder(), prefix=f"{name}.", suffix=".part")
        try:
            with open(handle, "wb") as file:
                file.write(content)
            os.replace(draft, folder() / name)
        finally:
            remove(draft)
        _trim()


def remove(name: str) -> None:
    with contextlib.suppress(OSError):
        (folder() / name).unlink()


def _trim() -> None:
    found = [(entry.stat(), entry.name) for entry in os.scandir(folder()) if _OURS.fullmatch(entry.name)]
    size = 0
    for status, name in sorted(found, key=lambda each: -each[0].st_mtime):
        size += status.st_size
        if size > MAX_BYTES:
            remove(name)

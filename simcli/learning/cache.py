"""The folder that keeps learned players from one command to the next. It may be deleted at any time.

A file appears there whole or not at all, so two commands may use it at once. A cache that cannot be written only
makes commands slower.
"""

from __future__ import annotations

import contextlib
import os
import re
import tempfile
from pathlib import Path

import platformdirs

VARIABLE = "SIMCLI_CACHE"
MAX_BYTES = 500_000_000  # beyond this, the files that were used longest ago are removed
_OURS = re.compile(r"[0-9a-f]{64}\.(npz|checkpoint)(\.\w+\.part)?")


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

"""The folder in which a command stores its results."""

from __future__ import annotations

import contextlib
import datetime
import itertools
import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from simcli.errors import InputError
from simcli.version import __version__

FORMAT = 1
HEADER = "run.json"
RUNS = Path("results", "runs")
# A clash with one of these is noticed before any game is played.
USUAL_FILES = ("games.csv", "seats.csv", "actions.csv", "rounds.csv", "summary.csv", "totals.json", "report.html")
_PLAIN_NAME = re.compile(r"\w[\w.-]*")


class Folder:
    """`run.json` says what was run, and lists every file that simcli wrote beside it."""

    def __init__(self, path: Path, header: dict[str, Any]) -> None:
        self.path = path
        self.header = header

    @classmethod
    def create(cls, path: Path, header: dict[str, Any], overwrite: bool = False) -> Folder:
        earlier = cls.open(path) if os.path.exists(path / HEADER) else cls(path, {"files": []})
        if earlier.header.get("format") and not overwrite:
            raise InputError(f"{path} already holds a run. Choose another --out, or add --overwrite to replace it.")
        earlier._check_free(USUAL_FILES)
        if earlier.header.get("format"):
            earlier.clear()
        try:
            path.mkdir(parents=True, exist_ok=True)
            folder = cls(path, {"format": FORMAT, "version": __version__, "complete": False, **header, "files": []})
            folder.save()
        except OSError as error:
            reason = "it is a file" if os.path.isfile(path) else error.strerror
            raise InputError(f"Cannot write to the folder {path}: {reason}.") from None
        return folder

    @staticmethod
    def fresh_path(name: str) -> Path:
        """Makes a new, empty folder under `results/runs/`."""
        stem = f"{datetime.datetime.now():%Y-%m-%d_%H%M%S}_{safe_name(name)}"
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

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Folder:
        path = Path(path).expanduser()
        path = path.parent if path.name == HEADER else path
        if not os.path.isfile(path / HEADER):
            raise InputError(
                f"{path} holds no run: it has no {HEADER}." if os.path.exists(path) else f"There is no folder {path}."
            )
        header = cls(path, {}).read_json(HEADER)
        if not isinstance(header.get("format"), int) or not isinstance(header.get("files"), list):
            raise InputError(f"{path / HEADER} was not written by simcli.")
        if header["format"] > FORMAT:
            raise InputError(
                f"{path} has format {header['format']}, from simcli {header.get('version')}. "
                f"This is simcli {__version__}, which reads up to format {FORMAT}: upgrade it."
            )
        return cls(path, header)

    def make_part(self, name: str, header: dict[str, Any]) -> Folder:
        """A subfolder, for one of an analysis's plans."""
        self.claim(name)
        return Folder.create(self.path / name, header)

    def parts(self) -> list[str]:
        """The names of its subfolders that hold a run."""
        names = [name for name in self.header["files"] if _PLAIN_NAME.fullmatch(str(name))]
        return [name for name in names if (self.path / name / "totals.json").is_file()]

    def read_json(self, name: str) -> dict[str, Any]:
        try:
            data = json.loads((self.path / name).read_bytes())
        except (OSError, ValueError, RecursionError) as error:
            raise InputError(f"Cannot read {self.path / name}: {getattr(error, 'strerror', error)}.") from None
        if not isinstance(data, dict):
            raise InputError(f"{self.path / name} was not written by simcli.")
        return data

    def claim(self, *names: str) -> None:
        """Lists files as simcli's before they are written."""
        if new := self._check_free(names):
            self.header["files"] += new
            self.save()

    def _check_free(self, names: Sequence[str]) -> list[str]:
        """The names that are not yet simcli's. Somebody else's file of such a name is never replaced."""
        new = [name for name in names if name not in self.header["files"]]
        for name in new:
            if not _PLAIN_NAME.fullmatch(name):
                raise InputError(f"'{name}' cannot be the name of a file in {self.path}.")
            if os.path.lexists(self.path / name):
                raise InputError(f"{self.path / name} exists, and simcli did not write it. Choose another --out.")
        return new

    def write(self, name: str, content: str | bytes) -> None:
        self.claim(name)
        self._replace(name, content.encode() if isinstance(content, str) else content)

    def save(self, **changes: Any) -> None:
        self.header.update(changes)
        self._replace(HEADER, (json.dumps(self.header, indent=1, ensure_ascii=False) + "\n").encode())

    def _replace(self, name: str, content: bytes) -> None:
        """A reader sees the old file or the new one, never half of one."""
        draft = self.path / f".{name}.part"
        try:
            draft.write_bytes(content)
            os.replace(draft, self.path / name)
        finally:
            draft.unlink(missing_ok=True)

    def clear(self) -> None:
        """Removes what simcli wrote, and nothing else."""
        for name in self.header["files"]:
            path = self.path / str(name)
            if not _PLAIN_NAME.fullmatch(str(name)):
                continue
            if path.is_dir() and not path.is_symlink():
                if (path / HEADER).exists():
                    Folder.open(path).clear()
                with contextlib.suppress(OSError):
                    path.rmdir()
            else:
                path.unlink(missing_ok=True)
        (self.path / HEADER).unlink()


def safe_name(text: str) -> str:
    """Text as part of a file name, on any system."""
    return re.sub(r"[^A-Za-z0-9.-]+", "_", text).strip("._-")[:60] or "_"

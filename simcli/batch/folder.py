"""The folder in which a command stores its results."""

from __future__ import annotations

import contextlib
import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from simcli import files
from simcli.batch.resume import differences
from simcli.errors import InputError
from simcli.version import __version__

FORMAT = 1
HEADER = "run.json"
GAMES = "games.csv"
SEATS = "seats.csv"
TOTALS = "totals.json"
# A clash with one of these is noticed before any game is played.
USUAL_FILES = (GAMES, SEATS, TOTALS, "actions.csv", "rounds.csv", "summary.csv", "report.html")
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
            raise InputError(
                f"{path} already holds a run. Add --resume to go on with it, or --overwrite to replace it; "
                "or choose another --out."
            )
        earlier._check_free(USUAL_FILES)
        if earlier.header.get("format"):
            earlier.clear()
        path.mkdir(parents=True, exist_ok=True)
        folder = cls(path, {**stamped(header), "files": []})
        folder.save()
        return folder

    def reopen(self, header: dict[str, Any]) -> None:
        """Makes it ready for more games. Its tables and plots go, as they would no longer be true of it.

        With another number of games, a search may take another path: its parts are `stale` until it asks for them.
        """
        parts = [name for name in self._names() if (self.path / name).is_dir()]
        stale = parts if header["games"] != self.header["games"] else self.header.get("stale", [])
        self.header = {**stamped(header), **({"stale": stale} if stale else {}), "files": self.header["files"]}
        self.save()
        self._remove([name for name in self._names() if name not in (GAMES, SEATS, TOTALS, *parts)])
        self.save()

    def complete(self) -> None:
        self._remove([name for name in self._names() if name in self.header.get("stale", [])])
        self.header.pop("stale", None)
        self.save(complete=True)

    def stored_games(self) -> int:
        games = self.read_json(TOTALS).get("games") if (self.path / TOTALS).exists() else 0
        return games if isinstance(games, int) else 0

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Folder:
        path = files.located(path)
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
        """A subfolder, for one of an analysis's plans. It keeps the games that it has of that same plan."""
        self.claim(name)
        part = Folder.open(self.path / name) if (self.path / name / HEADER).exists() else None
        if part is None or differences(part.header, stamped(header)) or part.stored_games() > header["games"]:
            part = Folder.create(self.path / name, header, overwrite=True)
        else:
            part.reopen(header)
        if name in self.header.get("stale", []):
            self.save(stale=[other for other in self.header["stale"] if other != name])
        return part

    def parts(self) -> list[str]:
        """The names of its subfolders that hold a run."""
        stale = self.header.get("stale", [])
        return [name for name in self._names() if name not in stale and (self.path / name / TOTALS).is_file()]

    def _names(self) -> list[str]:
        """Those of its files that lie in the folder itself, whatever an edited header lists."""
        return [name for name in self.header["files"] if isinstance(name, str) and _PLAIN_NAME.fullmatch(name)]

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

    def append(self, name: str, content: bytes) -> None:
        with _naming(self.path / name), (self.path / name).open("ab") as file:
            file.write(content)

    def save(self, **changes: Any) -> None:
        self.header.update(changes)
        self._replace(HEADER, _as_json(self.header).encode(errors="backslashreplace"))

    def _replace(self, name: str, content: bytes) -> None:
        """A reader sees the old file or the new one, never half of one."""
        draft = self._draft(name)
        try:
            with _naming(self.path / name):
                draft.unlink(missing_ok=True)  # in a folder from elsewhere, it could be a link
                draft.write_bytes(content)
                os.replace(draft, self.path / name)
        except BaseException:
            draft.unlink(missing_ok=True)
            raise

    def _draft(self, name: str) -> Path:
        return self.path / f".{name}.part"

    def clear(self) -> None:
        """Removes what simcli wrote, and nothing else. Stopped halfway, it leaves an incomplete run."""
        with contextlib.suppress(OSError):  # clearing may be what frees a full disk
            self.save(complete=False)
        self._remove(sorted(self._names(), key=lambda name: name != TOTALS))
        (self.path / HEADER).unlink()

    def _remove(self, names: Sequence[str]) -> None:
        for name in names:
            path = self.path / name
            if path.is_dir() and not path.is_symlink():
                if (path / HEADER).exists():
                    Folder.open(path).clear()
                Folder(path, {})._draft(HEADER).unlink(missing_ok=True)
                with contextlib.suppress(OSError):
                    path.rmdir()
            else:
                path.unlink(missing_ok=True)
                self._draft(name).unlink(missing_ok=True)
            self.header["files"].remove(name)


def _as_json(header: dict[str, Any]) -> str:
    """A line for each key and each rule. `indent` would be many times slower, and a search saves this often."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    lines = {key: encode(value) for key, value in header.items()}
    if isinstance(header.get("rules"), dict):
        lines["rules"] = "{\n" + ",\n".join(f"  {encode(k)}: {encode(v)}" for k, v in header["rules"].items()) + "\n }"
    return "{\n" + ",\n".join(f" {encode(key)}: {line}" for key, line in lines.items()) + "\n}\n"


def stamped(header: dict[str, Any]) -> dict[str, Any]:
    return {"format": FORMAT, "version": __version__, "complete": False, **header}


@contextlib.contextmanager
def _naming(path: Path) -> Iterator[None]:
    """A failed write, as on a full disk, does not say which file it was."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def safe_name(text: str) -> str:
    """Text as part of a file name, on any system."""
    return re.sub(r"[^A-Za-z0-9.-]+", "_", text).strip("._-")[:60] or "_"

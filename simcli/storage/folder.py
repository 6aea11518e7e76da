"""The folder in which a command stores its results."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import re
import time
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simcli.errors import InputError, SetUpError
from simcli.inputs import files
from simcli.loading.players import STORED_PLAYER
from simcli.plans import records
from simcli.storage.resume import differences
from simcli.supervision import data_files
from simcli.version import __version__

FORMAT = 3
HEADER = "run.json"
GAMES = "games.csv"
SEATS = "seats.csv"
CHOICES = "choices.csv"
TOTALS = "totals.json"
# If somebody else's file has one of these names, the folder is refused before any game is played.
USUAL_FILES = (GAMES, SEATS, TOTALS, "actions.csv", "rounds.csv", "summary.csv", "report.html")
# Keys of the header that a resumed run keeps, besides its list of files.
_KEPT_ON_RESUME = "sha256", "data_files", "remembering", "exports", "learned", "sitting"
DIGESTS, DATA_FILES, REMEMBERING, EXPORTS, LEARNED, SITTING = _KEPT_ON_RESUME
INVALID = "spoilt"  # the key under which a header says why its games must not be used
_ROW_FILES = (GAMES, SEATS, CHOICES, TOTALS)  # these have no digests, as `totals.json` holds the others' checksums
_PAUSES = (0.01, 0.03, 0.1)  # seconds to wait for another program to close a file
_CLOCK_SECONDS = 2.0  # a zip archive may change a file's time by this much
_PIECE = 1 << 20
_PLAIN_NAME = re.compile(r"\w[\w.-]*")


@dataclass
class _RowFiles:
    """What `totals.json` says of the CSV files of rows: their games, and the size and checksum of each."""

    games: int
    bytes: dict[str, int]
    crc32: dict[str, int]


class Folder:
    """`run.json` says what was run, and lists every file that simcli wrote beside it.

    It holds their digests too, so that one which was edited since is never replaced or removed.
    """

    def __init__(self, path: Path, header: dict[str, Any]) -> None:
        self.path = path
        self.header = header
        self.left_alone: list[str] = []  # files that were not replaced, because the user had edited them
        self.in_use: dict[str, bytes] = {}  # what is still to be written to files that another program has open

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
            earlier._check_replaceable(earlier._names())
            earlier.clear()
        path.mkdir(parents=True, exist_ok=True)
        folder = cls(path, {**stamped(header), "files": [], DIGESTS: {}})
        folder.save()
        return folder

    def reopen(self, header: dict[str, Any]) -> None:
        """Makes it ready for more games. Its tables and plots are removed, since they would be out of date.

        With another number of games, a search may need other subfolders. So each is listed as `stale` until the search
        asks for it again, and `complete` removes the rest.
        """
        parts = [name for name in self._names() if (self.path / name).is_dir()]
        stale = parts if header["games"] != self.header["games"] else self.header.get("stale", [])
        players = [name for name in self._names() if STORED_PLAYER.fullmatch(name)]
        outdated = [name for name in self._names() if name not in (*_ROW_FILES, *parts, *players)]
        self._check_replaceable(outdated)
        lasting = {key: self.header[key] for key in ("files", *_KEPT_ON_RESUME) if key in self.header}
        self.header = {**stamped(header), **({"stale": stale} if stale else {}), **lasting}
        self.save()
        self._remove(outdated)
        self.save()

    def complete(self) -> None:
        self._remove(
            [name for name in self._names() if name in self.header.get("stale", []) and not self._reason_to_keep(name)]
        )
        self.header.pop("stale", None)
        for name, content in list(self.in_use.items()):
            self._replace(name, content)
        self.save(complete=TOTALS not in self.in_use)

    def check_valid(self) -> None:
        if INVALID in self.header:
            raise InputError(f"The games in {self.path} give no result. {self.header[INVALID]}")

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
        """The subfolder for one plan of an analysis. Games that it already holds are kept if the plan is the same."""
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
        """The files that the header lists. A name such as `../x` is left out, in case the header was edited."""
        return [name for name in self.header["files"] if isinstance(name, str) and _PLAIN_NAME.fullmatch(name)]

    def read_json(self, name: str) -> dict[str, Any]:
        try:
            data = json.loads((self.path / name).read_bytes())
        except (OSError, ValueError, RecursionError) as error:
            raise InputError(f"Cannot read {self.path / name}: {getattr(error, 'strerror', error)}.") from None
        if not isinstance(data, dict):
            raise InputError(f"{self.path / name} was not written by simcli.")
        return data

    def player(self, digest: str) -> bytes:
        """The stored learned player that has this SHA-256."""
        path = self.path / player_name(safe_name(digest))
        content = files.read_bytes(path, "learned player")
        if hashlib.sha256(content).hexdigest() != digest:
            raise InputError(f"{path} is not the learned player that played these games: it was changed or damaged.")
        return content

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
        raw = content.encode() if isinstance(content, str) else content
        if name not in _ROW_FILES:
            digest, new = hashlib.sha256(raw).hexdigest(), self._check_free([name])
            if not new and self._reason_to_keep(name) and digest != data_files.digest(self.path / name):
                self.left_alone.append(name)
                return
            if new or self._digests().get(name) != digest:
                self.save(files=self.header["files"] + new, **{DIGESTS: {**self._digests(), name: digest}})
        self.claim(name)
        self._replace(name, raw)

    def _digests(self) -> dict[str, Any]:
        """Each file's SHA-256. If the header has none, a file counts as unedited if it is no newer than the header."""
        if not isinstance(self.header.get(DIGESTS), dict):
            paths = [
                self.path / name for name in self._names() if name not in _ROW_FILES and (self.path / name).is_file()
            ]
            saved = (self.path / HEADER).stat().st_mtime if paths else 0.0
            self.header[DIGESTS] = {
                path.name: data_files.digest(path)
                for path in paths
                if path.stat().st_mtime <= saved + (0 if path.suffix == ".toml" else _CLOCK_SECONDS)
            }
        digests: dict[str, Any] = self.header[DIGESTS]
        return digests

    def _reason_to_keep(self, name: str) -> str:
        """Why a file, or one in a subfolder, must not be replaced. Empty if it may be."""
        path = self.path / name
        if path.is_dir() and not path.is_symlink():
            part = Folder.open(path) if (path / HEADER).exists() else Folder(path, {"files": []})
            return next(filter(None, map(part._reason_to_keep, part._names())), "")
        if files.is_input(path):
            return f"{path} is read by this very command"
        return f"{path} was edited after simcli wrote it" if path.is_file() and self._is_edited(name) else ""

    def _is_edited(self, name: str) -> bool:
        if name in _ROW_FILES:
            with contextlib.suppress(ValueError):  # if `totals.json` is damaged, an edit cannot be detected
                return name != TOTALS and not self.has_its_rows(name)
            return False
        return self._digests().get(name) != data_files.digest(self.path / name)

    def has_its_rows(self, name: str) -> bool:
        """Whether a CSV file of rows is as it was stored. After a kill, part of a chunk may follow."""
        stored = records.load(_RowFiles, self.read_json(TOTALS))
        left, checksum = stored.bytes.get(name, 0), 0
        with (self.path / name).open("rb") as file:
            while piece := file.read(min(left, _PIECE)):
                left, checksum = left - len(piece), zlib.crc32(piece, checksum)
            rest = file.read(_PIECE)
        is_ours = not self.header.get("complete") or re.fullmatch(rb"(%d,.*)?" % (stored.games + 1), rest) is not None
        return not left and checksum == stored.crc32.get(name) and is_ours

    def _check_replaceable(self, names: Sequence[str]) -> None:
        for reason in filter(None, map(self._reason_to_keep, names)):
            raise SetUpError(f"{reason}, and would be lost. Move it out of that folder, or choose another --out.")

    def append(self, name: str, content: bytes) -> None:
        with _naming(self.path / name), (self.path / name).open("ab") as file:
            file.write(content)

    def save(self, **changes: Any) -> None:
        self._digests()  # these may depend on the time of `run.json`, which saving changes
        self.header.update(changes)
        self._replace(HEADER, _as_json(self.header).encode(errors="backslashreplace"))

    def _replace(self, name: str, content: bytes) -> None:
        """Writes a draft and renames it, so that a reader sees the old file or the new one, never half of one."""
        draft = _draft(self.path / name)
        try:
            with _naming(self.path / name):
                draft.unlink(missing_ok=True)  # in a folder from someone else, it could be a link to another file
                draft.write_bytes(content)
                if _moved(draft, self.path / name, content):
                    self.in_use.pop(name, None)
                else:
                    self.in_use[name] = content
        finally:
            with contextlib.suppress(OSError):
                draft.unlink(missing_ok=True)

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
                _draft(path / HEADER).unlink(missing_ok=True)
                with contextlib.suppress(OSError):
                    path.rmdir()
            else:
                path.unlink(missing_ok=True)
                _draft(path).unlink(missing_ok=True)
            self.header["files"].remove(name)
            self._digests().pop(name, None)


def player_name(digest: str) -> str:
    return f"player-{digest[:16]}.npz"


def _draft(path: Path) -> Path:
    return path.with_name(f".{path.name}.part")


def _moved(draft: Path, target: Path, content: bytes) -> bool:
    """Renames the draft, and returns whether the target now has the content.

    Windows refuses while another program has the target open. So this retries, and then tries to write it in place.
    """
    for pause in _PAUSES:
        with contextlib.suppress(PermissionError):
            os.replace(draft, target)
            return True
        time.sleep(pause)
    with contextlib.suppress(PermissionError):
        if not target.is_symlink():
            target.write_bytes(content)
            return True
    return False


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
    """Adds the path to an `OSError`, since a failed write, as on a full disk, does not say which file it was."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def safe_name(text: str) -> str:
    """Text as part of a file name, on any system."""
    return re.sub(r"[^A-Za-z0-9.-]+", "_", text).strip("._-")[:60] or "_"

"""Reads a stored plan and its rows. Nothing in the folder is executed."""

from __future__ import annotations

import contextlib
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from simcli.engine.state import OUTCOMES
from simcli.errors import InputError
from simcli.plans import records
from simcli.plans.metadata import RunMetadata
from simcli.plans.plan import Plan
from simcli.storage.csv_cells import csv_text, guard, unguard
from simcli.storage.folder import CHOICES, GAMES, HEADER, SEATS, TOTALS, Folder
from simcli.storage.rows import BLOCK, Array, Rows
from simcli.storage.totals import Totals

if TYPE_CHECKING:
    import pandas as pd

CHOICE_COLUMNS = ["game", "seat", "round", "option", "action"]
_TEXT_COLUMNS = ("outcome", "strategy")
_OPTIONAL_TEXT = ("role", "team")
_SEATS_HEADING = re.compile(rb"(?:\xef\xbb\xbf)?game,seat,strategy,(?:(role),)?(?:(team),)?win,")


class Header(msgspec.Struct, frozen=True, rename={"metadata": "description", "own_options": "asked"}):
    """What `run.json` holds besides its plan. A damaged file is noticed as this is read."""

    version: str
    complete: bool
    command: str
    repeat: str  # the command line that plays it again
    metadata: RunMetadata
    own_options: dict[str, Any] = {}  # see `Command.own_options`
    data_files: dict[str, str] = {}  # digests of the files that users' code has read
    remembering: list[str] = []  # the strategies whose play depends on their earlier games
    between_equals: str | None = None  # the command to run instead, if the players were of very unequal strength
    weak_players: str = ""  # format 2: why the players that judged are short of good play
    misfits: list[str] = []  # sentences on saved players that met other rules than they were trained for
    exports: list[str] = []  # digests of the positions that `replay` has saved


def read_header(folder: Folder) -> tuple[Header, Plan]:
    with validating(folder.path / HEADER):
        return records.load(Header, folder.header), Plan.from_stored(folder.header)


@contextlib.contextmanager
def validating(path: Path) -> Iterator[None]:
    """Names the file in which a record is damaged. Any other error is a bug of ours, and is left as it is."""
    try:
        yield
    except msgspec.ValidationError as error:
        raise InputError(f"{path} is not as simcli wrote it: {error}.") from None


class StoredRun:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.header, self.plan = read_header(folder)
        self.metadata = self.header.metadata
        self._begun = self.header.complete or (folder.path / TOTALS).exists()
        self.totals = Totals()
        if self._begun:
            with validating(folder.path / TOTALS):
                self.totals = records.load(Totals, folder.read_json(TOTALS))

    def frame(self, name: str) -> pd.DataFrame:
        """A whole CSV file, as far as its games are stored."""
        if not self._begun:
            columns = self.metadata.seat_columns if name == SEATS else self.metadata.game_heading
            return read_frame(csv_text([columns]).encode())
        with reading(self.folder.path / name):
            return read_frame(self.folder.path / name, self.totals.games * (self.plan.seats if name == SEATS else 1))

    def choices(self) -> pd.DataFrame:
        with reading(self.folder.path / CHOICES):
            frame = read_frame(self.folder.path / CHOICES if self._begun else csv_text([CHOICE_COLUMNS]).encode())
        return frame[frame["game"] <= self.totals.games]

    def rows(self, until: int | None = None) -> Iterator[Rows]:
        metadata, total = self.metadata, self.totals.games if until is None else until
        games = self._arrays(GAMES, total, metadata.game_columns, 1, {"outcome": list(OUTCOMES)})
        seats = self._arrays(SEATS, total, metadata.seat_columns, metadata.seats, metadata.seat_texts)
        for first, of_games, of_seats in zip(range(1, total + 1, BLOCK), games, seats, strict=False):
            yield Rows(metadata, first, of_games[:, 0], of_seats)

    def _arrays(
        self, name: str, total: int, columns: list[str], per_game: int, labels: dict[str, list[str]]
    ) -> Iterator[Array]:
        with reading(self.folder.path / name), _read_csv(self.folder.path / name, iterator=True) as reader:
            for first in range(1, total + 1, BLOCK):
                count = min(BLOCK, total + 1 - first)
                frame = reader.get_chunk(count * per_game)
                if name == GAMES and self.metadata.gives_reasons:
                    frame = frame.iloc[:, :-1].copy()
                if [unguard(column) for column in frame.columns] != columns:
                    raise ValueError("its columns differ")
                for column, texts in labels.items():
                    none = frame[column].isna() & (column in _OPTIONAL_TEXT)
                    frame[column] = frame[column].map({guard(text): code for code, text in enumerate(texts)})
                    if (frame[column].isna() & ~none).any():
                        raise ValueError(f"it names an unknown {column}")
                if not np.array_equal(frame["game"], np.repeat(np.arange(first, first + count), per_game)):
                    raise ValueError("games are missing or out of order")
                if name == SEATS and not np.array_equal(frame["seat"], np.tile(np.arange(1, per_game + 1), count)):
                    raise ValueError("seats are out of order")
                yield np.ascontiguousarray(frame.to_numpy(dtype=np.float64)).reshape(count, per_game, len(columns))


@contextlib.contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns an error in reading a CSV file into an `InputError` that names the file."""
    try:
        yield
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, StopIteration) as error:
        raise InputError(f"{path} is not as simcli wrote it: {str(error) or 'it ends early'}.") from None


def read_frame(source: Path | bytes, rows: int | None = None) -> pd.DataFrame:
    """One of simcli's CSV files. Names come back as they were typed."""
    frame: pd.DataFrame = _read_csv(io.BytesIO(source) if isinstance(source, bytes) else source, nrows=rows)
    if rows is not None and len(frame) < rows:
        raise ValueError("it ends early")
    for column in frame.columns[frame.dtypes.map(lambda dtype: dtype.kind == "O").to_numpy(dtype=bool)]:
        guarded = {text: unguard(text) for text in frame[column].dropna().unique() if str(text).startswith("'")}
        if guarded:
            frame[column] = frame[column].replace(guarded)
    return frame.rename(columns=unguard)


def _read_csv(source: Path | io.BytesIO, **options: Any) -> Any:
    import pandas as pd

    if tuple(int(part) for part in pd.__version__.split(".")[:2]) < (3, 1):  # later versions always read exactly
        options["float_precision"] = "round_trip"
    return pd.read_csv(
        source,
        dtype=dict.fromkeys(_text_columns(source), str),
        keep_default_na=False,
        na_values=[""],
        **options,
    )


def _text_columns(source: Path | io.BytesIO) -> list[str]:
    """The columns to read as text. `role` and `team` count only just before `win`: elsewhere they are measures."""
    with source.open("rb") if isinstance(source, Path) else io.BytesIO(source.getvalue()) as file:
        heading = file.readline()
    if heading.rstrip() == ",".join(CHOICE_COLUMNS).encode():
        return CHOICE_COLUMNS[-2:]
    if found := _SEATS_HEADING.match(heading):
        return [*_TEXT_COLUMNS, *(name.decode() for name in found.groups() if name)]
    return [*_TEXT_COLUMNS, *(["reason"] if heading.rstrip().endswith(b",reason") else [])]

"""Where a plan's rows go as they arrive: to a folder, or to memory."""

from __future__ import annotations

import contextlib
import json
import os
import zlib
from collections.abc import Iterator

from simcli.errors import SetUpError
from simcli.plans.metadata import RunMetadata
from simcli.storage.chunk import Chunk
from simcli.storage.csv_cells import csv_text
from simcli.storage.folder import CHOICES, GAMES, SEATS, TOTALS, Folder
from simcli.storage.reader import CHOICE_COLUMNS, StoredRun, reading, validating
from simcli.storage.rows import Rows
from simcli.storage.totals import Totals


class Store:
    """Keeps nothing, which is enough for an analysis that writes no folder."""

    wants_csv = False
    folder: Folder | None = None

    def __init__(self) -> None:
        self.kept = Totals()  # the totals of the games that an earlier run has stored
        self.kept_rows: Iterator[Rows] = iter(())

    def add(self, chunk: Chunk, totals: Totals) -> None:
        pass

    def check_last_games(self, chunk: Chunk) -> None:
        """Refuses to resume unless the last stored games, played again, give their stored rows."""


def _headings(metadata: RunMetadata) -> dict[str, bytes]:
    headings = {GAMES: metadata.game_heading, SEATS: metadata.seat_columns}
    headings |= {CHOICES: CHOICE_COLUMNS} if metadata.stores_choices else {}
    return {name: csv_text([heading]).encode() for name, heading in headings.items()}


def _texts(chunk: Chunk) -> dict[str, bytes]:
    return {GAMES: chunk.games_csv, SEATS: chunk.seats_csv} | (
        {CHOICES: chunk.choices_csv} if chunk.choices_csv else {}
    )


class MemoryStore(Store):
    wants_csv = True

    def __init__(self, metadata: RunMetadata) -> None:
        super().__init__()
        self.files = {name: bytearray(heading) for name, heading in _headings(metadata).items()}

    def add(self, chunk: Chunk, totals: Totals) -> None:
        for name, rows in _texts(chunk).items():
            self.files[name] += rows


class FolderStore(Store):
    """A chunk counts as stored once `totals.json`, which is written last, includes it."""

    wants_csv = True
    folder: Folder

    def __init__(self, folder: Folder, metadata: RunMetadata) -> None:
        """It goes on from the games that the folder holds, if any."""
        super().__init__()
        self.folder = folder
        folder.claim(*_headings(metadata), TOTALS)
        if (folder.path / TOTALS).exists():
            check_rows(folder)
            stored = StoredRun(folder)
            self.kept, self.kept_rows = stored.totals, stored.rows(stored.totals.games)
            self._roll_back()
            return
        self._sizes, self._checksums = {}, {}
        for name, heading in _headings(metadata).items():
            folder.write(name, heading)
            self._sizes[name], self._checksums[name] = len(heading), zlib.crc32(heading)
        self._commit(self.kept)

    def add(self, chunk: Chunk, totals: Totals) -> None:
        try:
            for name, rows in _texts(chunk).items():
                self.folder.append(name, rows)
                self._sizes[name] += len(rows)
                self._checksums[name] = zlib.crc32(rows, self._checksums[name])
            self._commit(totals)
        except BaseException:
            with contextlib.suppress(OSError):
                self._roll_back()
            raise

    def check_last_games(self, chunk: Chunk) -> None:
        for name, rows in _texts(chunk).items():
            with (self.folder.path / name).open("rb") as file:
                file.seek(max(0, self._sizes[name] - len(rows)))
                if file.read(len(rows)) != rows:
                    raise SetUpError(
                        f"Cannot resume {self.folder.path}: games {chunk.first} to {self.kept.games} no longer give "
                        "their stored rows. A strategy or the game has changed, or draws on chance that is not seeded."
                    )

    def _commit(self, totals: Totals) -> None:
        self.folder.write(TOTALS, json.dumps({**vars(totals), "bytes": self._sizes, "crc32": self._checksums}))

    def _roll_back(self) -> None:
        """Cuts off the rows of a chunk that was being written."""
        stored = self.folder.read_json(TOTALS)
        self._sizes, self._checksums = stored["bytes"], stored["crc32"]
        for name in {GAMES, SEATS, CHOICES} & set(self._sizes):
            os.truncate(self.folder.path / name, self._sizes[name])


def check_rows(folder: Folder) -> None:
    """Refuses CSV files that were edited, or saved again by a spreadsheet."""
    for name in (GAMES, SEATS, *([CHOICES] if folder.header.get("choices") else [])):
        with reading(folder.path / name), validating(folder.path / TOTALS):
            if not folder.has_its_rows(name):
                raise SetUpError(f"Cannot resume {folder.path}: its {name} was changed or cut short.")

"""Where a plan's rows go as they arrive: to a folder, or to memory."""

from __future__ import annotations

import contextlib
import json
import os
import zlib
from collections.abc import Iterator
from typing import Protocol

from simcli.errors import SetUpError
from simcli.plans.metadata import RunMetadata
from simcli.storage.chunk import Chunk
from simcli.storage.csv_cells import csv_text
from simcli.storage.folder import GAMES, SEATS, TOTALS, Folder
from simcli.storage.reader import StoredRun, reading
from simcli.storage.rows import Rows
from simcli.storage.totals import Totals


class Store(Protocol):
    def add(self, chunk: Chunk, totals: Totals) -> None: ...


def _headings(metadata: RunMetadata) -> dict[str, bytes]:
    return {GAMES: csv_text([metadata.game_columns]).encode(), SEATS: csv_text([metadata.seat_columns]).encode()}


def _texts(chunk: Chunk) -> dict[str, bytes]:
    return {GAMES: chunk.games_csv, SEATS: chunk.seats_csv}


class MemoryStore:
    def __init__(self, metadata: RunMetadata) -> None:
        self.files = {name: bytearray(heading) for name, heading in _headings(metadata).items()}

    def add(self, chunk: Chunk, totals: Totals) -> None:
        for name, rows in _texts(chunk).items():
            self.files[name] += rows


class FolderStore:
    """A chunk counts as stored once `totals.json`, which is written last, includes it."""

    def __init__(self, folder: Folder, metadata: RunMetadata) -> None:
        """It goes on from the games that the folder holds, if any."""
        self.folder = folder
        self.kept = Totals()
        self.kept_rows: Iterator[Rows] = iter(())
        folder.claim(GAMES, SEATS, TOTALS)
        if (folder.path / TOTALS).exists():
            check_rows(folder)
            stored = StoredRun(folder)
            self.kept, self.kept_rows = stored.totals, stored.rows(stored.totals.games)
            self._roll_back()
            return
        headings = _headings(metadata)
        self._sizes = {name: len(heading) for name, heading in headings.items()}
        self._checksums = {name: zlib.crc32(heading) for name, heading in headings.items()}
        for name, heading in headings.items():
            folder.write(name, heading)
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

    def ends_with(self, chunk: Chunk) -> bool:
        for name, rows in _texts(chunk).items():
            with (self.folder.path / name).open("rb") as file:
                file.seek(max(0, self._sizes[name] - len(rows)))
                if file.read(len(rows)) != rows:
                    return False
        return True

    def _commit(self, totals: Totals) -> None:
        self.folder.write(TOTALS, json.dumps({**vars(totals), "bytes": self._sizes, "crc32": self._checksums}))

    def _roll_back(self) -> None:
        """Cuts off the rows of a chunk that was being written."""
        stored = self.folder.read_json(TOTALS)
        self._sizes, self._checksums = stored["bytes"], stored["crc32"]
        for name in (GAMES, SEATS):
            os.truncate(self.folder.path / name, self._sizes[name])


def check_rows(folder: Folder) -> None:
    """Refuses CSV files that were edited, or saved again by a spreadsheet."""
    for name in (GAMES, SEATS):
        with reading(folder.path / name):
            if not folder.has_its_rows(name):
                raise SetUpError(f"Cannot resume {folder.path}: its {name} was changed or cut short.")

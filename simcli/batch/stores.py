"""Where a plan's rows go as they arrive: to a folder, or to memory."""

from __future__ import annotations

import json
from typing import Protocol

from simcli.batch.cells import csv_text
from simcli.batch.description import Description
from simcli.batch.folder import Folder
from simcli.batch.table import Chunk
from simcli.batch.totals import Totals

GAMES = "games.csv"
SEATS = "seats.csv"
TOTALS = "totals.json"


class Store(Protocol):
    def add(self, chunk: Chunk, totals: Totals) -> None: ...


def _headings(description: Description) -> dict[str, bytes]:
    return {GAMES: csv_text([description.game_columns]).encode(), SEATS: csv_text([description.seat_columns]).encode()}


class MemoryStore:
    def __init__(self, description: Description) -> None:
        self.files = {name: bytearray(heading) for name, heading in _headings(description).items()}

    def add(self, chunk: Chunk, totals: Totals) -> None:
        self.files[GAMES] += chunk.games_csv
        self.files[SEATS] += chunk.seats_csv


class FolderStore:
    """A chunk counts as stored once `totals.json`, which is written last, includes it."""

    def __init__(self, folder: Folder, description: Description) -> None:
        self.folder = folder
        folder.claim(GAMES, SEATS, TOTALS)
        self._sizes = {}
        for name, heading in _headings(description).items():
            folder.write(name, heading)
            self._sizes[name] = len(heading)
        self._commit(Totals())

    def add(self, chunk: Chunk, totals: Totals) -> None:
        for name, rows in ((GAMES, chunk.games_csv), (SEATS, chunk.seats_csv)):
            with (self.folder.path / name).open("ab") as file:
                self._sizes[name] += file.write(rows)
        self._commit(totals)

    def _commit(self, totals: Totals) -> None:
        self.folder.write(TOTALS, json.dumps({**vars(totals), "bytes": self._sizes}))

"""What the workers notice about the users' code while they play. A folder keeps it in its `run.json`."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from simcli.errors import PlayError, SetUpError
from simcli.storage.chunk import Chunk
from simcli.storage.folder import DATA_FILES, INVALID, REMEMBERING, Folder
from simcli.supervision import data_files


class WorkerNotes:
    def __init__(self, folder: Folder | None) -> None:
        self._folder = folder
        header = {} if folder is None else folder.header
        self._home = home_of(header) if header else os.getcwd()
        self._digests: data_files.Digests = dict(header.get(DATA_FILES, {}))
        self.remembering: list[str] = list(header.get(REMEMBERING, []))

    def add(self, chunk: Chunk) -> None:
        """Notes what a chunk reports. It raises if the run is invalid, or if a data file has changed meanwhile."""
        if chunk.failure is not None and chunk.failure.invalidates_run:
            if self._folder is not None:
                self._folder.save(**{INVALID: chunk.failure.message})
            raise PlayError(chunk.failure.message)
        self.add_files(chunk.data_files)
        if not set(chunk.remembering) <= set(self.remembering):
            self.remembering = sorted({*self.remembering, *chunk.remembering})
            if self._folder is not None:
                self._folder.save(**{REMEMBERING: self.remembering})

    def add_files(self, digests: data_files.Digests) -> None:
        before = dict(self._digests)
        for path, found in digests.items():
            if found.startswith(data_files.CODE) and not os.path.isfile(path):
                continue  # a machine of a cluster keeps that module elsewhere
            name = data_files.name_of(path, self._home)
            if name not in self._digests:
                self._digests[name] = data_files.current(path, found)
            if data_files.WRITTEN in (found, self._digests[name]):
                self._digests[name] = data_files.WRITTEN
            elif found != self._digests[name]:
                raise SetUpError(
                    f"A worker has read another {path} than this run began with. Leave a data file alone while its "
                    "game is played, and give every machine of a cluster the same one."
                )
        if self._folder is not None and before != self._digests:
            self._folder.save(**{DATA_FILES: self._digests})


def home_of(header: Mapping[str, Any]) -> str:
    """The folder of the run's first Python file. The paths of its data files are stored relative to that."""
    sources = header["sources"]
    listed = [sources["game"], *(each["source"] for each in (*sources["players"], *sources["against"]))]
    path = next((each["path"] for each in listed if each.get("path")), "")
    return os.path.dirname(os.path.abspath(os.path.expanduser(path))) if path else os.getcwd()

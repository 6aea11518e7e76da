"""Plays on the workers of a Dask scheduler."""

from __future__ import annotations

from collections.abc import Generator, Iterable

from simcli.batch.table import Chunk
from simcli.batch.worker import Task


class Cluster:
    def __init__(self, address: str) -> None:
        raise NotImplementedError

    def run(self, tasks: Iterable[Task]) -> Generator[Chunk, None, None]:
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError

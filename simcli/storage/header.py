"""What `run.json` holds besides its plan, as a typed record. A damaged file is noticed here, as it is read."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from simcli.errors import InputError
from simcli.plans import records
from simcli.plans.metadata import RunMetadata
from simcli.plans.plan import Plan
from simcli.storage.folder import HEADER, Folder


class Header(msgspec.Struct, frozen=True, rename={"metadata": "description", "own_options": "asked"}):
    version: str
    complete: bool
    command: str
    repeat: str  # the command line that plays it again
    metadata: RunMetadata
    own_options: dict[str, Any] = {}  # see `Command.own_options`
    objects: dict[str, str] = {}  # digests of the classes that came from a notebook or a script
    data_files: dict[str, str] = {}  # digests of the files that users' code has read
    remembering: list[str] = []  # the strategies whose play depends on their earlier games
    between_equals: str | None = None  # the command to run instead, if the players were of very unequal strength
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

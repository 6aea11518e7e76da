"""What a worker sends back for one task: the rows of some games, and their sums."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

MAX_HASHES = 100  # games with this many different deals and dice are varied enough


@dataclass(frozen=True)
class GameFailure:
    message: str
    of_rules: bool = False  # the fault lies in the rules, and not in a strategy or the machine
    invalidates_run: bool = False  # the games before it cannot be trusted either


@dataclass(frozen=True)
class Chunk:
    """Some finished games, in order."""

    first: int
    count: int
    games: bytes = b""  # the rows, as doubles
    seats: bytes = b""
    games_csv: bytes = b""  # the same as text, if it was asked for
    seats_csv: bytes = b""
    options: dict[str, list[int]] = field(default_factory=dict)
    rounds: bytes = b""  # doubles, as are the next two
    residues: bytes = b""
    board: bytes = b""
    endings: list[tuple[int, str, int, int]] = field(default_factory=list)  # as `Recorder.endings`
    failure: GameFailure | None = None  # why the game after these could not be played
    result: Any = None  # of a special task, such as the narration of a replay, or a training's decisions
    remembering: tuple[str, ...] = ()  # the players whose play depends on their earlier games
    data_files: dict[str, str] = field(default_factory=dict)  # the digest of each file that users' code has opened
    choices_csv: bytes = b""  # if the plan stores them
    seconds: float = field(default=math.inf, compare=False)  # that the worker took to play them
    chance_hashes: list[int] = field(default_factory=list)  # the lowest `MAX_HASHES` of `Recorder.chance_hashes`

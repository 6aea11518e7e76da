"""How a game that people have played went."""

from __future__ import annotations

import msgspec

from simcli.stats.estimate import Estimate


class Mistake(msgspec.Struct):
    decision: int  # as `replay --at` counts them
    round: int
    seat: int
    action: str
    better: str
    cost: Estimate


class PlayRecord(msgspec.Struct):
    people: list[int]
    players: list[str] = []  # by seat
    seed: int = 0
    decisions: int = 0
    outcome: str | None = None  # None while it goes on
    result: str = ""  # in words
    winners: list[int] = []
    scores: list[float] = []
    mistakes: list[Mistake] = []
    is_reviewed: bool = False
    commands: list[tuple[str, str]] = []

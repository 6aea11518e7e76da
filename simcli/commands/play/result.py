"""A game that people have played, as its folder holds it."""

from __future__ import annotations

from typing import Any

import msgspec

from simcli.stats.estimate import Estimate

PERSON = "you"  # in place of a player's label


class Sitting(msgspec.Struct):
    """All that it takes to play the game again. `run.json` holds it under `sitting`, from the first move on."""

    plan: dict[str, Any]  # with a player for each seat, in order. In a person's seat, that is the one that advises.
    people: list[int]  # their seats, from 0
    actions: list[str] = []  # the forced ones too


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

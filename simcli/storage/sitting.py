"""A game that people have played, as its folder holds it."""

from __future__ import annotations

from typing import Any

import msgspec

PERSON = "you"  # in place of a player's label


class Sitting(msgspec.Struct):
    """All that it takes to play the game again. `run.json` holds it under `sitting`, from the first move on."""

    plan: dict[str, Any]  # with a player for each seat, in order. In a person's seat, that is the one that advises.
    people: list[int]  # their seats, from 0
    actions: list[str] = []  # the forced ones too

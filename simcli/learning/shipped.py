"""The players that come with the built-in games, one for each preset. `make players` trains them again."""

from __future__ import annotations

import functools
from importlib import resources

from simcli.plans.plan import Plan


def file_name(game: str, preset: str) -> str:
    return f"{game}-{preset}.npz"


def for_preset(plan: Plan) -> bytes | None:
    """The player of the preset that the plan's rules start from."""
    if plan.game.kind != "installed" or plan.about.is_python:
        return None
    return _read(file_name(plan.about.name, plan.preset))


@functools.cache
def _read(name: str) -> bytes | None:
    path = resources.files(__package__) / "players" / name
    return path.read_bytes() if path.is_file() else None

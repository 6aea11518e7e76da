"""The players that come with the built-in games: several trainings for each preset. `make players` makes them."""

from __future__ import annotations

import functools
import itertools
from importlib import resources

from simcli.plans.plan import Plan


def file_name(game: str, preset: str, number: int) -> str:
    """The best training of a preset has the number 0."""
    return f"{game}-{preset}{f'-{number + 1}' if number else ''}.npz"


def for_preset(plan: Plan) -> tuple[bytes, ...]:
    """Those of the preset that the plan's rules start from, the best first."""
    return () if plan.game.kind != "installed" or plan.about.is_python else _read(plan.about.name, plan.preset)


@functools.cache
def _read(game: str, preset: str) -> tuple[bytes, ...]:
    paths = (resources.files(__package__) / "players" / file_name(game, preset, at) for at in itertools.count())
    return tuple(path.read_bytes() for path in itertools.takewhile(lambda path: path.is_file(), paths))

"""The players that come with the built-in games, one for each preset. `make players` trains them again."""

from __future__ import annotations

from importlib import resources

from simcli.plans.plan import Plan


def file_name(game: str, preset: str) -> str:
    return f"{game}-{preset}.npz"


def for_preset(plan: Plan) -> bytes | None:
    """The player of the preset that the plan's rules start from."""
    if plan.game.kind != "installed" or plan.about.is_python:
        return None
    path = resources.files(__package__) / "players" / file_name(plan.about.name, plan.preset)
    return path.read_bytes() if path.is_file() else None

"""`simcli.env`: a game for reinforcement learning libraries."""

from __future__ import annotations

from typing import TYPE_CHECKING

from simcli.engine.rule_set import RulesSource, Settings
from simcli.errors import InputError
from simcli.loading.games import GameSpec, load_game

if TYPE_CHECKING:
    from simcli.adapters.pettingzoo import GameEnv


def env(
    game: GameSpec,
    seats: int | None = None,
    rules: RulesSource = None,
    set: Settings = None,
    render_mode: str | None = None,
) -> GameEnv:
    """The game as a PettingZoo `AECEnv`. Each observation holds `observation` and `action_mask`."""
    try:
        from simcli.adapters.pettingzoo import GameEnv
    except ModuleNotFoundError as error:
        raise InputError(
            f"simcli.env needs {error.name}. Install simcli's extra rl, or: pip install pettingzoo"
        ) from None
    return GameEnv(load_game(game, seats, rules, set), render_mode)

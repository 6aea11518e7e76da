"""Players for any game."""

from __future__ import annotations

from simcli.api.strategy import CompiledStrategy
from simcli.core.game import Game
from simcli.core.policy import Policy, RandomPolicy


class Random(CompiledStrategy):
    """Takes any legal action, each with the same chance."""

    def policy(self, game: Game) -> Policy:
        return RandomPolicy()

"""Players for any game."""

from __future__ import annotations

from simcli.authoring.strategy import CompiledStrategy
from simcli.engine.game import EngineGame
from simcli.engine.policy import Policy, RandomPolicy


class Random(CompiledStrategy):
    """Takes any legal action, each with the same chance."""

    def policy(self, game: EngineGame) -> Policy:
        return RandomPolicy()

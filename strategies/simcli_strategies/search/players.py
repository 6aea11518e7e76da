"""`ismcts` and `greedy`, and how they find a game's guide."""

from __future__ import annotations

import importlib
from dataclasses import dataclass
from typing import ClassVar

from simcli import names
from simcli.api.strategy import CompiledStrategy
from simcli.core.game import Game
from simcli.core.policy import Policy
from simcli_strategies.search.greedy import GreedyPolicy
from simcli_strategies.search.guide import Guide
from simcli_strategies.search.ismcts import IsmctsPolicy

ROLLOUTS = ("guided", "random")


def guide_for(game: Game) -> Guide:
    """From `guide(game)` in the module `guide` of the game's package of strategies, if there is one."""
    name = f"simcli_strategies.{game.about.name}.guide"
    try:
        guide: Guide = importlib.import_module(name).guide(game)
    except ModuleNotFoundError as error:
        if not name.startswith(str(error.name)):
            raise
        return Guide(game)
    return guide


@dataclass
class Ismcts(CompiledStrategy):
    """Searches a tree of games that fit what it knows, and so adapts to any rules."""

    slow = True
    ranges: ClassVar = {"iterations": (1, 1_000_000), "exploration": (0, 10)}
    meanings: ClassVar = {
        "iterations": "the most games that it imagines for one decision",
        "rollout": "guided: with the game's own fast player and evaluation; random: without them",
        "exploration": "how readily it tries, deeper in the tree, what has not done well so far",
    }

    iterations: int = 300
    rollout: str = "guided"
    exploration: float = 0.7

    def __post_init__(self) -> None:
        self.rollout = names.pick(self.rollout, ROLLOUTS, "rollout")

    def policy(self, game: Game) -> Policy:
        guide = Guide(game) if self.rollout == "random" else guide_for(game)
        return IsmctsPolicy(guide, self.iterations, float(self.exploration))


@dataclass
class Greedy(CompiledStrategy):
    """Looks one step ahead, and takes the action that leaves it best placed."""

    ranges: ClassVar = {"samples": (1, 1_000)}
    meanings: ClassVar = {"samples": "on how many states that fit what it knows it tries each action"}

    samples: int = 4

    def policy(self, game: Game) -> Policy:
        return GreedyPolicy(guide_for(game), self.samples)

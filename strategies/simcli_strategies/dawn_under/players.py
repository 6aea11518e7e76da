"""The players of Dawn Under's default mix. They share one policy, and differ in memory and in their use of garlic."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from simcli.authoring.strategy import CompiledStrategy
from simcli.engine.game import EngineGame
from simcli.engine.policy import Policy
from simcli.games.dawn_under.constants import MAX_SIDE
from simcli.games.dawn_under.game import DawnUnder
from simcli_strategies.dawn_under.memory import GraveMemory
from simcli_strategies.dawn_under.policy import DawnUnderPolicy

ALL_GRAVES = MAX_SIDE * MAX_SIDE
USUAL_CAPACITY = 7


def _policy(game: EngineGame, capacity: int, decay: float, traps: bool) -> Policy:
    assert isinstance(game, DawnUnder)
    return DawnUnderPolicy(game, GraveMemory(game.layout.graves, capacity, decay, traps), traps)


@dataclass
class Perfect(CompiledStrategy):
    """Forgets nothing, buries whenever it knows a grave, and lays garlic where it hinders the others."""

    game = "dawn_under"

    def policy(self, game: EngineGame) -> Policy:
        return _policy(game, ALL_GRAVES, 0.0, traps=False)


@dataclass
class Forgetful(CompiledStrategy):
    """Plays like perfect, but remembers only the latest graves, or forgets them by chance."""

    game = "dawn_under"
    ranges: ClassVar = {"capacity": (0, ALL_GRAVES), "decay": (0, 1)}
    meanings: ClassVar = {
        "capacity": f"how many graves it remembers; unless given, all with a decay and {USUAL_CAPACITY} without",
        "decay": "its chance of forgetting each grave as any seat's turn ends; unless given, 0",
    }

    capacity: int | None = None
    decay: float | None = None

    def policy(self, game: EngineGame) -> Policy:
        usual = USUAL_CAPACITY if self.decay is None else ALL_GRAVES
        return _policy(game, usual if self.capacity is None else self.capacity, float(self.decay or 0), traps=False)


@dataclass
class Trapper(CompiledStrategy):
    """Lays its garlic at every chance and never forgets where, but remembers only the latest of the other graves."""

    game = "dawn_under"
    ranges: ClassVar = {"capacity": (0, ALL_GRAVES)}
    meanings: ClassVar = {"capacity": "how many graves it remembers, besides those with its garlic"}

    capacity: int = 12

    def policy(self, game: EngineGame) -> Policy:
        return _policy(game, self.capacity, 0.0, traps=True)

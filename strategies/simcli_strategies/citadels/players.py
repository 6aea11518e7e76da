"""The three styles of Citadels' default mix. They share one policy, and differ in what they weigh."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from simcli.authoring.strategy import CompiledStrategy
from simcli.engine.game import EngineGame
from simcli.engine.policy import Policy
from simcli.games.citadels.game import Citadels
from simcli_strategies.citadels.policy import CitadelsPolicy
from simcli_strategies.citadels.style import Style


@dataclass
class _Player(CompiledStrategy):
    game = "citadels"
    ranges: ClassVar = {"haste": (0, 10), "aggression": (0, 10), "whim": (0, 10)}
    meanings: ClassVar = {
        "haste": "the points that it counts for each step towards a complete city",
        "aggression": "how much it values the harm that it does",
        "whim": "the most points that chance adds to a character in the draft, which makes it harder to guess",
    }
    _models_rivals: ClassVar[bool] = False
    _attack_bonus: ClassVar[float] = 0.0

    haste: float = 1.1
    aggression: float = 1.0
    whim: float = 1.0

    def policy(self, game: EngineGame) -> Policy:
        assert isinstance(game, Citadels)
        style = Style()
        style.models_rivals, style.attack_bonus = self._models_rivals, self._attack_bonus
        style.haste, style.aggression, style.whim = float(self.haste), float(self.aggression), float(self.whim)
        return CitadelsPolicy(game, style)


@dataclass
class Planner(_Player):
    """Drafts for its position, guesses who holds which character, and works to stop the leader."""

    _models_rivals = True
    whim: float = 0.5


@dataclass
class Builder(_Player):
    """Drafts for gold and cards, builds all it can, and seldom pays to harm others."""

    _attack_bonus = -1.0
    aggression: float = 0.2


@dataclass
class Aggressor(_Player):
    """Prefers the Assassin, the Thief and the Warlord, and pays to destroy districts."""

    _attack_bonus = 1.0
    aggression: float = 2.0

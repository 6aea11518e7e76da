"""The four styles of wildCard's default mix. They share one policy, and differ in what they weigh."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from simcli.api.strategy import CompiledStrategy
from simcli.core.game import Game
from simcli.core.policy import Policy
from simcli.games.wildcard.game import WildCard
from simcli_strategies.wildcard.policy import ALWAYS, WHEN_NO_WORSE, WHEN_SAFE, Style, WildCardPolicy


@dataclass
class _Player(CompiledStrategy):
    game = "wildcard"
    ranges: ClassVar = {"growth": (0, 10), "hoarding": (0, 1), "caution": (0, 6)}
    meanings: ClassVar = {
        "growth": "how far ahead it counts what an investment brings, in dozens of turns",
        "hoarding": "how much it values production that it has no trades left to spend",
        "caution": "how many turns of its neighbours' arming it fears",
    }
    _strikes: ClassVar[int] = WHEN_NO_WORSE
    _eagerness: ClassVar[float] = 1.0
    _plans_chains: ClassVar[bool] = False

    growth: float = 1.0
    hoarding: float = 0.05
    caution: int = 1

    def policy(self, game: Game) -> Policy:
        assert isinstance(game, WildCard)
        growth, hoarding = float(self.growth), float(self.hoarding)
        style = Style(growth, hoarding, self._eagerness, self.caution, self._strikes, self._plans_chains)
        return WildCardPolicy(game, style)


@dataclass
class Rush(_Player):
    """Puts its army first, and attacks whenever it would win."""

    _strikes = ALWAYS
    growth: float = 0.0


@dataclass
class Economy(_Player):
    """Puts production first, and builds an army when threatened or when nothing else pays."""

    _eagerness = 2.0
    growth: float = 1.5
    hoarding: float = 0.1


@dataclass
class Turtle(_Player):
    """Keeps an army that deters its neighbours for some turns ahead, and strikes only when that leaves it safe."""

    _strikes = WHEN_SAFE
    growth: float = 0.5
    caution: int = 3


@dataclass
class Trader(_Player):
    """Plans a chain of exchanges towards its best purchase, and works any profitable loop."""

    _plans_chains = True
    growth: float = 0.8

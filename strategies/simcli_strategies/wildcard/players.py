"""The four styles of wildCard's default mix, and one to tune. They share a policy, and differ in what they weigh."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from simcli.authoring.strategy import CompiledStrategy
from simcli.engine.game import EngineGame
from simcli.engine.policy import Policy
from simcli.games.wildcard import cards
from simcli.games.wildcard.game import WildCard
from simcli_strategies.wildcard.policy import WildCardPolicy
from simcli_strategies.wildcard.style import ALWAYS, WHEN_NO_WORSE, WHEN_SAFE, Style


@dataclass
class _Player(CompiledStrategy):
    game = "wildcard"
    ranges: ClassVar = {"growth": (0, 10), "hoarding": (0, 1), "caution": (0, 6)}
    meanings: ClassVar = {
        "growth": "how far ahead it counts what an investment brings, in dozens of turns",
        "hoarding": "how much it values production that it has no trades left to spend",
        "caution": "how many turns of its neighbours' arming it fears",
    }
    _restraint: ClassVar[int] = WHEN_NO_WORSE
    _eagerness: ClassVar[float] = 1.0
    _plans_chains: ClassVar[bool] = False

    growth: float = 1.0
    hoarding: float = 0.05
    caution: int = 1

    def policy(self, game: EngineGame) -> Policy:
        assert isinstance(game, WildCard)
        growth, hoarding = float(self.growth), float(self.hoarding)
        style = Style(growth, hoarding, self._eagerness, self.caution, self._restraint, self._plans_chains)
        return WildCardPolicy(game, style)


@dataclass
class Rush(_Player):
    """Puts its army first, and attacks whenever it would win."""

    _restraint = ALWAYS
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

    _restraint = WHEN_SAFE
    growth: float = 0.5
    caution: int = 3


@dataclass
class Trader(_Player):
    """Plans a chain of exchanges towards its best purchase, and works any profitable loop."""

    _plans_chains = True
    growth: float = 0.8


@dataclass
class Weighted(CompiledStrategy):
    """Has every weight of the other styles as a parameter, for `simcli evolve` to tune."""

    game = "wildcard"
    ranges: ClassVar = {
        "growth": (0, 3),
        "hoarding": (0, 0.2),
        "eagerness": (0, 3),
        "horizon": (0, 100),
        "caution": (0, 6),
        "restraint": (ALWAYS, WHEN_SAFE),
        "nerve": (0, 1),
        "defence": (0, 10),
        "offence": (0, 10),
        "promise": (0, 1),
        "haste": (0.1, 4),
        "panic": (0.1, 4),
        "foresight": (0, 4),
        **dict.fromkeys((*cards.WORKERS, *cards.ARMY), (0, 3)),
    }
    meanings: ClassVar = {
        **_Player.meanings,
        "eagerness": "how much an investment weighs against arms of the same worth",
        "horizon": "the round by which an investment must have paid for itself",
        "restraint": "when it attacks: 0 whenever it would win, 1 unless that brings danger, 2 only if it ends safe",
        "plans_chains": "whether it plans chains of exchanges, and works profitable loops",
        "nerve": "how much an investment still weighs under threat",
        "defence": "what a purchase that averts a defeat at once is worth, in army strength",
        "offence": "what a purchase that wins a battle at once is worth, in army strength",
        "promise": "the share of a weapon's strength that it credits to the weapon's parts",
        "haste": "how much it dislikes saving up for a purchase",
        "panic": "how much it dislikes saving up under threat",
        "foresight": "how many further weapons it keeps in mind when it exchanges",
        **{card: f"how much it likes to buy {card}s" for card in (*cards.WORKERS, *cards.ARMY)},
    }

    growth: float = 0.8
    hoarding: float = 0.05
    eagerness: float = 1.0
    horizon: int = 100
    caution: int = 2
    restraint: int = WHEN_NO_WORSE
    plans_chains: bool = False
    nerve: float = 0.01
    defence: float = 10.0
    offence: float = 10.0
    promise: float = 0.4
    haste: float = 1.0
    panic: float = 1.0
    foresight: float = 0.0
    farmer: float = 1.0
    woodcutter: float = 1.0
    blacksmith: float = 1.0
    miner: float = 1.0
    soldier: float = 1.0
    archer: float = 1.0
    catapult: float = 1.0

    def policy(self, game: EngineGame) -> Policy:
        assert isinstance(game, WildCard)
        style = Style(
            float(self.growth),
            float(self.hoarding),
            float(self.eagerness),
            self.caution,
            self.restraint,
            self.plans_chains,
            horizon=self.horizon,
            promise=float(self.promise),
            nerve=float(self.nerve),
            defence=float(self.defence),
            offence=float(self.offence),
            haste=float(self.haste),
            panic=float(self.panic),
            foresight=float(self.foresight),
            preferences={cards.CARDS.index(card): float(getattr(self, card)) for card in (*cards.WORKERS, *cards.ARMY)},
        )
        return WildCardPolicy(game, style)


@dataclass
class Evolved(Weighted):
    """`weighted`, with the parameters that `simcli evolve` found under the preset `balanced`."""

    growth: float = 2.55
    hoarding: float = 0.0579
    eagerness: float = 1.29
    horizon: int = 22
    caution: int = 0
    restraint: int = 0
    plans_chains: bool = True
    nerve: float = 0.797
    defence: float = 0.274
    offence: float = 0.705
    promise: float = 0.149
    haste: float = 1.29
    panic: float = 0.121
    foresight: float = 2.68
    farmer: float = 2.46
    woodcutter: float = 1.84
    blacksmith: float = 1.78
    miner: float = 1.4
    soldier: float = 2.76
    archer: float = 1.05
    catapult: float = 1.55

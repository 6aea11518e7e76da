"""The three players of Blokus's default mix. All weights are in squares placed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from simcli.authoring.strategy import CompiledStrategy
from simcli.engine.game import EngineGame
from simcli.engine.policy import Policy
from simcli.games.blokus.game import Blokus
from simcli_strategies.blokus.move_scores import Weights
from simcli_strategies.blokus.policies import BiggestPolicy, ScoringPolicy

_MEANINGS = {
    "corners": "what a free corner of its own is worth, in squares",
    "denial": "what covering a rival's free corner is worth, in squares",
    "centre": "what a step towards the centre is worth in the opening, in squares",
    "noise": "the most that chance adds to a move's worth, so that games differ",
}
_RANGES = dict.fromkeys(_MEANINGS, (0, 10))


@dataclass
class Territory(CompiledStrategy):
    """Weighs a piece's size, the corners that it wins and denies, and the room that it leaves each colour."""

    game = "blokus"
    ranges: ClassVar = {**_RANGES, "reach": (0, 2), "rivalry": (0, 3), "shortlist": (1, 1_000)}
    meanings: ClassVar = {
        **_MEANINGS,
        "reach": "what a cell within three steps of its free corners is worth, in squares",
        "rivalry": "how much each rival's reach counts, beside its own",
        "shortlist": "how many of the most promising moves it tries out, to measure reach",
    }

    corners: float = 0.25
    denial: float = 0.3
    centre: float = 0.1
    noise: float = 0.3
    reach: float = 0.22
    rivalry: float = 0.7
    shortlist: int = 32

    def policy(self, game: EngineGame) -> Policy:
        assert isinstance(game, Blokus)
        quick_weights = float(self.corners), float(self.denial), float(self.centre), float(self.noise)
        return ScoringPolicy(game, Weights(*quick_weights, float(self.reach), float(self.rivalry), self.shortlist))


@dataclass
class Blocker(CompiledStrategy):
    """Heads for the centre, then covers as many of its rivals' free corners as it can, with big pieces."""

    game = "blokus"
    ranges: ClassVar = _RANGES
    meanings: ClassVar = _MEANINGS

    corners: float = 0.15
    denial: float = 1.5
    centre: float = 0.5
    noise: float = 0.3

    def policy(self, game: EngineGame) -> Policy:
        assert isinstance(game, Blokus)
        weights = Weights(float(self.corners), float(self.denial), float(self.centre), float(self.noise))
        return ScoringPolicy(game, weights)


@dataclass
class Biggest(CompiledStrategy):
    """Places one of the biggest pieces that fit, anywhere."""

    game = "blokus"

    def policy(self, game: EngineGame) -> Policy:
        return BiggestPolicy()

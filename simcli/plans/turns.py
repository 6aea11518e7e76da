"""Which training of the learned players plays which game."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Turns:
    """The trainings take turns, each for a `block` of games.

    After each `lap` of games one turn is skipped, so that every training meets every seating.
    """

    trainings: int = 1
    block: int = 1
    lap: int = 0  # 0 in a folder of format 2, which skips none

    def of(self, games: Any) -> Any:
        """For a game's number, counting from 1, or for an array of them."""
        return ((games - 1) // self.block + ((games - 1) // self.lap if self.lap else 0)) % self.trainings

    def period(self, seatings: int) -> int:
        """After so many games, both the seatings and the turns repeat."""
        return self.lap * self.trainings or (
            seatings if self.trainings == 1 else math.lcm(seatings, self.block * self.trainings)
        )


ONE_TRAINING = Turns()

# compiled by mypyc
"""What a Blokus player cares for."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

TIE_BREAK: Final = 1e-6


@final
class Weights:
    """What each thing is worth, in squares placed. `players` says what they mean."""

    def __init__(
        self,
        corners: float,
        denial: float,
        centre: float,
        noise: float,
        reach: float = 0.0,
        rivalry: float = 0.0,
        shortlist: i64 = 1,
    ) -> None:
        self.corners: Final = corners
        self.denial: Final = denial
        self.centre: Final = centre
        self.noise: Final = noise + TIE_BREAK
        self.reach: Final = reach
        self.rivalry: Final = rivalry
        self.shortlist: Final = shortlist

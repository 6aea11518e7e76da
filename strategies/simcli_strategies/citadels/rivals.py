# compiled by mypyc
"""How much each rival matters to one seat."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.games.citadels.view import CitadelsView
from simcli_strategies.citadels.style import Style


@final
class Rivals:
    """A player whose style has `models_rivals` weighs a rival by its lead. For any other, all rivals count alike."""

    def __init__(self, seats: i64, style: Style) -> None:
        self._seats: Final = seats
        self._style: Final = style
        self.count: Final = float(seats - 1)
        self._share: Final = 1.0 / float(seats - 1)
        self._threats: Final = vec[float]([1.0 / float(seats - 1)] * seats)
        self.leader: i64 = 0  # the rival that stands best

    def update(self, view: CitadelsView) -> None:
        """Call this before `threat` in each decision."""
        if self._style.models_rivals:
            self.find_leader(view)

    def find_leader(self, view: CitadelsView) -> None:
        """Sets `leader` for any style, and updates the threats if the style models rivals."""
        seat, own, best = view.seat, _prospects(view, view.seat), -1e18
        for _turn in range(i64(1), self._seats):
            seat = seat + 1 if seat + 1 < self._seats else i64(0)
            prospects = _prospects(view, seat)
            if prospects > best:
                self.leader, best = seat, prospects
            if self._style.models_rivals:
                self._threats[seat] = self._share * min(
                    3.0, max(0.2, 1.0 + self._style.threat_slope * (prospects - own))
                )

    def threat(self, seat: i64) -> float:
        """How many points of its own it would give to cost this rival one point."""
        return self._threats[seat]


def _prospects(view: CitadelsView, seat: i64) -> float:
    """How well a seat stands, in points."""
    return float(view.score_of(seat) + view.districts_of(seat)) + 0.6 * float(min(view.gold_of(seat), i64(10)))

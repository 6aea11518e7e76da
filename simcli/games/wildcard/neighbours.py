# compiled by mypyc
"""Who may attack whom. A set of seats is a number, with bit n for seat n."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.games.wildcard.cards import ANYONE, EITHER_SIDE, MAX_SEATS


@final
class Neighbours:
    """Worked out once for each set of survivors. A seat that is out has no neighbours."""

    def __init__(self, seats: int, rule: i64) -> None:
        self._targets: Final = vec[i64]([0] * (MAX_SEATS << seats))
        self._attackers: Final = self._targets[:]
        for survivors in range(1 << seats):
            circle = [seat for seat in range(seats) if survivors >> seat & 1]
            for place, seat in enumerate(circle):
                left, right = circle[(place + 1) % len(circle)], circle[place - 1]
                for target in circle if rule == ANYONE else [left, right] if rule == EITHER_SIDE else [left]:
                    if target != seat:
                        self._targets[survivors * MAX_SEATS + seat] |= 1 << target
                        self._attackers[survivors * MAX_SEATS + target] |= 1 << seat

    def targets(self, seat: i64, survivors: i64) -> i64:
        return self._targets[survivors * MAX_SEATS + seat]

    def attackers(self, seat: i64, survivors: i64) -> i64:
        return self._attackers[survivors * MAX_SEATS + seat]

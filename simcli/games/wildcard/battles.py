# compiled by mypyc
"""What a battle shows to the whole table, when hands are hidden."""

from __future__ import annotations

from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.games.wildcard.cards import ANYONE, EITHER_SIDE, MAX_SEATS


@final
class Battle:
    def __init__(
        self, round: i64, attacker: i64, defender: i64, attack: i64, defence: i64, defender_moved: bool, out: list[int]
    ) -> None:
        self.round: Final = round
        self.attacker: Final = attacker
        self.defender: Final = defender
        self.attack: Final = attack
        self.defence: Final = defence  # with any bonus
        self.defender_moved: Final = defender_moved  # whether it had had its turn of that round
        self.out: Final = out  # the seats that it put out

    def winner(self) -> i64:
        """The seat that put the other out and is left, or -1."""
        if len(self.out) != 1:
            return -1
        return self.attacker if self.out[0] == self.defender else self.defender

    def as_dict(self, first_seat: i64) -> dict[str, Any]:
        """Its seats count from `first_seat`."""
        return {
            "round": self.round,
            "attacker": self.attacker + first_seat,
            "defender": self.defender + first_seat,
            "attack": self.attack,
            "defence": self.defence,
            "defender_moved": self.defender_moved,
            "out": [seat + int(first_seat) for seat in self.out],
        }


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

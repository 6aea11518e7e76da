# compiled by mypyc
"""The public record of a battle, and which seats can attack each other."""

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
        self.defence: Final = defence  # This includes the defender's bonus.
        self.defender_moved: Final = defender_moved  # True if the defender had already had its turn in that round.
        self.out: Final = out  # These seats were eliminated.

    def winner(self) -> i64:
        """The side that survived and eliminated the other, or -1 if there is none."""
        if len(self.out) != 1:
            return -1
        return self.attacker if self.out[0] == self.defender else self.defender

    def as_dict(self, first_seat: i64) -> dict[str, Any]:
        """The battle as plain data, with seats numbered from `first_seat`: 0 for Python, 1 for files."""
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
    """Tables of who can attack whom, for every set of survivors. Sets of seats are bit masks."""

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

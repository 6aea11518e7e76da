# compiled by mypyc
"""What a battle shows to the whole table, when hands are hidden."""

from __future__ import annotations

from typing import Any, Final, final

from mypy_extensions import i64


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

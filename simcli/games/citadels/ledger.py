# compiled by mypyc
"""What is counted for each seat as a game goes on."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.games.citadels.cards import CHARACTERS, KINDS, ROLES
from simcli.games.citadels.districts import DISTRICTS
from simcli.games.citadels.piles import zeros

PICKED: Final = 0  # + the character
KILLED: Final = PICKED + ROLES  # + the character that it held
ROBBED: Final = KILLED + ROLES  # + the character that it held
BUILT: Final = ROBBED + ROLES  # + the district
GOLD_STOLEN: Final = BUILT + KINDS
DESTROYED: Final = GOLD_STOLEN + 1
LOST: Final = DESTROYED + 1
WIDTH: Final = LOST + 1

ENTRIES: Final = [
    *[f"{verb}_{character}" for verb in ("picked", "killed", "robbed") for character in CHARACTERS],
    *[f"built_{district.replace(' ', '_')}" for district in DISTRICTS],
    *["gold_stolen", "districts_destroyed", "districts_lost"],
]


@final
class Ledger:
    def __init__(self, counts: vec[i64]) -> None:
        self._counts: Final = counts

    def add(self, seat: i64, entry: i64, count: i64) -> None:
        self._counts[seat * WIDTH + entry] += count

    def get(self, seat: i64, entry: i64) -> i64:
        return self._counts[seat * WIDTH + entry]

    def total(self, entry: i64, entries: i64) -> i64:
        """The sum, over all seats, of so many entries from `entry` on."""
        total: i64 = 0
        for seat in range(len(self._counts) // WIDTH):
            for offset in range(entries):
                total += self.get(seat, entry + offset)
        return total

    def copy(self) -> Ledger:
        return Ledger(self._counts[:])


def empty_ledger(seats: i64) -> Ledger:
    return Ledger(zeros(seats * WIDTH))

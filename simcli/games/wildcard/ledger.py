# compiled by mypyc
"""What is measured of each seat as a game goes on."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.games.wildcard.cards import CARDS, DECK_KINDS, FARM, KINDS, RESOURCE_KINDS, RESOURCES

DEALT: Final = 0  # + the card
BOUGHT: Final = DEALT + DECK_KINDS - FARM  # + the card, from FARM on
GAVE: Final = BOUGHT + KINDS  # + the resource
GOT: Final = GAVE + RESOURCE_KINDS  # + the resource
EXCHANGES: Final = GOT + RESOURCE_KINDS
TURNS: Final = EXCHANGES + 1
ATTACKS: Final = TURNS + 1
BATTLES: Final = ATTACKS + 1
CONQUESTS: Final = BATTLES + 1
ROUND_OUT: Final = CONQUESTS + 1
WIDTH: Final = ROUND_OUT + 1

ENTRIES: Final = [
    *[f"dealt_{card}" for card in CARDS[:DECK_KINDS]],
    *[f"bought_{card}" for card in CARDS[FARM:]],
    *[f"gave_{card}" for card in RESOURCES],
    *[f"got_{card}" for card in RESOURCES],
    *["exchanges", "turns", "attacks", "battles", "conquests", "round_out"],
]


@final
class Ledger:
    def __init__(self, counts: vec[i64]) -> None:
        self._counts: Final = counts

    def add(self, seat: i64, entry: i64, count: i64) -> None:
        self._counts[seat * WIDTH + entry] += count

    def get(self, seat: i64, entry: i64) -> i64:
        return self._counts[seat * WIDTH + entry]

    def copy(self) -> Ledger:
        return Ledger(self._counts[:])


def empty_ledger(seats: i64) -> Ledger:
    return Ledger(vec[i64]([0] * (seats * WIDTH)))

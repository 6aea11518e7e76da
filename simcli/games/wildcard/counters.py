# compiled by mypyc
"""The indices of the counters that are kept for each seat during a game."""

from __future__ import annotations

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.seat_counters import SeatCounters
from simcli.games.wildcard.cards import CARDS, DECK_KINDS, FARM, RESOURCES

# Sizes are literals, because mypyc looks up a constant derived from an imported one at each use.
DEALT: Final = 0  # DEALT + card counts the cards dealt, for each of the deck's 8 kinds.
BOUGHT: Final = DEALT + 4  # BOUGHT + card counts purchases. Only cards from FARM (4) on can be bought.
GAVE: Final = BOUGHT + 16  # + the resource
GOT: Final = GAVE + 4  # + the resource
EXCHANGES: Final = GOT + 4
TURNS: Final = EXCHANGES + 1
ATTACKS: Final = TURNS + 1
BATTLES: Final = ATTACKS + 1
CONQUESTS: Final = BATTLES + 1
ROUND_OUT: Final = CONQUESTS + 1
OUT_ORDER: Final = ROUND_OUT + 1  # The first seat to go out gets 1. Only the earlier counters are reported.
WIDTH: Final = OUT_ORDER + 1

COUNTER_NAMES: Final = [
    *[f"dealt_{card}" for card in CARDS[:DECK_KINDS]],
    *[f"bought_{card}" for card in CARDS[FARM:]],
    *[f"gave_{card}" for card in RESOURCES],
    *[f"got_{card}" for card in RESOURCES],
    *["exchanges", "turns", "attacks", "battles", "conquests", "round_out"],
]


def empty_counters(seats: i64) -> SeatCounters:
    return SeatCounters(vec[i64]([0] * (seats * WIDTH)), WIDTH)

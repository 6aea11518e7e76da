# compiled by mypyc
"""One move of one card, packed into a number: its district, origin, target, and witnesses who saw its face.

Everyone sees that a card moves. The list of moves is therefore all that a seat can remember of the cards.
"""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from simcli.games.citadels.constants import MAX_SEATS

# The places where a card can be. Those from 0 to 6 are the seats' hands.
PLACES: Final = (*[f"hand {seat + 1}" for seat in range(MAX_SEATS)], "table", "top", "bottom", "city")
TABLE: Final = 7  # cards drawn and not yet kept, or a hand in the middle of a swap
TOP: Final = 8  # of the deck
BOTTOM: Final = 9
CITY: Final = 10


def move_of(district: i64, origin: i64, target: i64, witnesses: i64) -> i64:
    return district | origin << 8 | target << 12 | witnesses << 16


def district_of(move: i64) -> i64:
    return move & 255


def origin_of(move: i64) -> i64:
    return move >> 8 & 15


def target_of(move: i64) -> i64:
    return move >> 12 & 15


def witnesses_of(move: i64) -> i64:
    return move >> 16


def with_district(move: i64, district: i64) -> i64:
    return move & ~255 | district

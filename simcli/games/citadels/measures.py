# compiled by mypyc
"""The counters for each seat, which lie behind the columns that Citadels adds to a run's tables."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from simcli.engine.seat_counters import SeatCounters
from simcli.games.citadels.constants import CHARACTERS, KINDS, ROLES
from simcli.games.citadels.districts import DISTRICTS
from simcli.games.citadels.piles import zeros

PICKED: Final = 0  # + the character
KILLED: Final = PICKED + ROLES  # + the character that it held
ROBBED: Final = KILLED + ROLES  # + the character that it held
BUILT: Final = ROBBED + ROLES  # + the district
GOLD_STOLEN: Final = BUILT + KINDS
DESTROYED: Final = GOLD_STOLEN + 1
LOST: Final = DESTROYED + 1
COUNTER_COUNT: Final = LOST + 1

COUNTER_NAMES: Final = [
    *[f"{verb}_{character}" for verb in ("picked", "killed", "robbed") for character in CHARACTERS],
    *[f"built_{district.replace(' ', '_')}" for district in DISTRICTS],
    *["gold_stolen", "districts_destroyed", "districts_lost"],
]


def new_counters(seats: i64) -> SeatCounters:
    return SeatCounters(zeros(seats * COUNTER_COUNT), COUNTER_COUNT)

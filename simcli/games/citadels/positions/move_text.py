"""Reads and writes the moves of cards as text, such as `tavern from top to hand 2, seen by 2`."""

from __future__ import annotations

import functools
import re

from simcli.errors import InputError
from simcli.games.citadels.bitsets import bit, has
from simcli.games.citadels.constants import MAX_SEATS
from simcli.games.citadels.districts import DISTRICTS
from simcli.games.citadels.zones import (
    BOTTOM,
    CITY,
    PLACES,
    TABLE,
    TOP,
    CardZones,
    district_of,
    move_of,
    origin_of,
    target_of,
    witnesses_of,
)
from simcli.inputs import values
from simcli.inputs.fields import index_of

_MOVE = re.compile(r"(.+) from (.+) to (.+), seen by ([1-7](?: [1-7])*)")
_ADVICE = "Leave 'moves' out, and the seats remember nothing."


@functools.lru_cache(maxsize=8192)
def write_move(move: int, face_up: bool = True) -> str:
    card = DISTRICTS[district_of(move)] if face_up else "a card"
    seats = " ".join(str(seat + 1) for seat in range(MAX_SEATS) if has(witnesses_of(move), seat))
    return f"{card} from {PLACES[origin_of(move)]} to {PLACES[target_of(move)]}, seen by {seats}"


@functools.lru_cache(maxsize=8192)
def read_move(text: str, seats: int) -> int:
    found = _MOVE.fullmatch(text)
    if not found:
        raise InputError(f"A move reads like 'tavern from top to hand 2, seen by 2', not {values.shown(text)}.")
    origin, target = (index_of(place, PLACES, "place of a card") for place in (found[2], found[3]))
    witnesses, everyone = sum(bit(int(seat) - 1) for seat in set(found[4].split())), bit(seats) - 1
    needed = sum(bit(place) for place in {origin, target} if place < TABLE) | (CITY in (origin, target) and everyone)
    if origin == target or target == TOP or needed & ~witnesses or witnesses & ~everyone:
        raise InputError(f"The move '{text}' is impossible with {seats} seats. {_ADVICE}")
    return move_of(index_of(found[1], DISTRICTS, "district"), origin, target, witnesses)


def check_moves(zones: CardZones, chooser: int) -> None:
    """Undoes the moves, last first, to check that each card could be where it went and that the table began empty."""
    sizes = {seat: player.hand.size for seat, player in enumerate(zones.players)}
    sizes |= {TABLE: zones.drawn.size, TOP: zones.deck.size}
    sizes[CITY] = sum(zones.count_cards()) - sum(sizes.values())
    at_table = bit(chooser) if zones.drawn.size else 0  # who sees the cards there
    for move in reversed(list(zones.moves)):
        origin, target = (TOP if place == BOTTOM else place for place in (origin_of(move), target_of(move)))
        if TABLE in (origin, target) and not sizes[TABLE]:
            at_table = witnesses_of(move)
        if not sizes[target] or (TABLE in (origin, target) and witnesses_of(move) != at_table):
            raise InputError(f"The move '{write_move(move)}' does not lead to the position's cards. {_ADVICE}")
        sizes[target] -= 1
        sizes[origin] += 1
    if sizes[TABLE]:
        raise InputError(f"The position's moves do not say where the cards on the table came from. {_ADVICE}")

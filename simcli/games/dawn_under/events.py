"""Events as Python strategies read them, and as snapshots write them."""

from __future__ import annotations

import functools
import re
from typing import TYPE_CHECKING, NamedTuple

from simcli.errors import InputError
from simcli.games.dawn_under import history
from simcli.games.dawn_under.constants import (
    COLOURS,
    EMPTY,
    GARLIC,
    LIDS,
    NEW_LID,
    UNKNOWN_LID,
    VAMPIRE,
    content_in,
    lid_in,
    note_of,
)
from simcli.games.dawn_under.history import BURIED, HANDED, KINDS, LAID, OPENED, REPLACED
from simcli.inputs import values

if TYPE_CHECKING:
    from simcli.games.dawn_under.game import DawnUnder

_LINE = re.compile(r"turn ([0-9]{1,6}), (seat .*)")
_COLOUR, _GRAVE = f"(?P<lid>{'|'.join(COLOURS)})", "(?P<grave>[a-z][0-9]+)"
_EVENT_PATTERNS = [
    re.compile(f"seat (?P<seat>[1-9]): {body}")
    for body in (
        f"(?P<kind>open) {_GRAVE} {_COLOUR} (?:empty|(?P<vampire>vampire)|garlic of (?P<other>[1-9]))",
        f"(?P<kind>open) {_GRAVE} (?P<lid>rat) empty",
        f"(?P<kind>bury|garlic|take garlic) {_GRAVE} {_COLOUR}",
        f"(?P<kind>replace) {_GRAVE}",
        f"(?P<kind>give) {_COLOUR} to (?P<other>[1-9])",
    )
]


class Event(NamedTuple):
    """Something that everyone saw. Seats count from 0. The latest event at a grave tells how that grave is now."""

    kind: str  # open, bury, garlic, take garlic, replace (a rat lid, from the reserve) or give
    turn: int
    seat: int  # who did it
    grave: str | None  # such as c4; None for a gift
    colour: str | None  # of the lid, which may be rat, or of the gift; None for a lid from the reserve
    holds: str | None  # what the grave holds afterwards: vampire, garlic or None
    owner: int | None  # whose garlic that is, or who received the gift


def unpack(event: int, graves: tuple[str, ...]) -> Event:
    kind, place, note = history.event_kind(event), history.event_place(event), history.event_note(event)
    lid, content = lid_in(note), content_in(note)
    turn, seat, colour = history.event_turn(event), history.event_seat(event), None if lid == UNKNOWN_LID else LIDS[lid]
    if kind == HANDED:
        return Event(KINDS[kind], turn, seat, None, colour, None, place)
    if content >= GARLIC:
        return Event(KINDS[kind], turn, seat, graves[place], colour, "garlic", content - GARLIC)
    return Event(KINDS[kind], turn, seat, graves[place], colour, "vampire" if content == VAMPIRE else None, None)


def as_text(packed: int, game: DawnUnder) -> str:
    """An event as a line such as `turn 1, seat 1: open a1 red empty`. What follows the turn is cached."""
    turn = history.event_turn(packed)
    return f"turn {turn}, {_body_text(packed - history.pack(turn, 0, 0, 0, 0), game)}"


def from_text(text: object, game: DawnUnder) -> int:
    line = _LINE.fullmatch(text) if isinstance(text, str) else None
    body = None if line is None else _read_body(line[2], game)
    if line is None or body is None:
        example = "turn 1, seat 1: open a1 red empty"
        raise InputError(f"The event {values.shown(text)} is not possible here. Events read like '{example}'.")
    return body + history.pack(int(line[1]), 0, 0, 0, 0)


@functools.lru_cache(maxsize=1 << 13)
def _body_text(packed: int, game: DawnUnder) -> str:
    event = unpack(packed, game.layout.names)
    words = [event.kind, event.grave, event.colour]
    if event.kind == KINDS[HANDED]:
        words.append(f"to {history.event_place(packed) + 1}")
    elif event.kind == KINDS[OPENED]:
        words.append(event.holds or "empty" if event.owner is None else f"garlic of {event.owner + 1}")
    return f"seat {event.seat + 1}: " + " ".join(word for word in words if word)


@functools.lru_cache(maxsize=1 << 13)
def _read_body(text: str, game: DawnUnder) -> int | None:
    found = next((match.groupdict() for pattern in _EVENT_PATTERNS if (match := pattern.fullmatch(text))), None)
    if found is None:
        return None
    kind, seat, other = KINDS.index(found["kind"]), int(found["seat"]) - 1, int(found.get("other") or 0) - 1
    if max(seat, other) >= game.seats:
        return None
    if kind == HANDED:
        return history.pack(0, seat, kind, other, LIDS.index(found["lid"]))
    content = EMPTY
    if kind == BURIED or found.get("vampire"):
        content = VAMPIRE
    elif kind == LAID or other >= 0:
        content = GARLIC + (seat if kind == LAID else other)
    note = NEW_LID if kind == REPLACED else note_of(LIDS.index(found["lid"]), content)
    return history.pack(0, seat, kind, game.layout.number(found["grave"]), note)

"""What each seat can see, found by experiment: whatever differs between a position and a seat's samples is hidden."""

from __future__ import annotations

import collections
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from simcli.engine.state import EngineState
from simcli.inputs import names

SAMPLES = 3
ENOUGH = 20  # a seat is taken to see a thing if this many of its samples all agree with the real position
_BOOKKEEPING = ("game", "seats", "chance", "record", "backs", "forbidden", "given", "result", "under_way")
_COURSE = ("first", "out", "out_before", "reversed", "sealed")  # simcli's own keys in a Python game's snapshot
_DEEPEST = 3
EVERYONE, OWNER, NOBODY = "every seat sees", "each seat sees only its own", "hidden, at least at times"
OPENED = "covered at the start, and later open to all"


@dataclass
class _Thing:
    per_seat: bool = True
    own_hidden: bool = False
    looks: collections.Counter[int] = field(default_factory=collections.Counter)  # by seat
    hidden_from: set[int] = field(default_factory=set)

    @property
    def seen_by(self) -> str:
        if not self.hidden_from:
            return EVERYONE
        if self.per_seat and not self.own_hidden:
            return OWNER
        seers = [
            str(seat + 1) for seat, n in sorted(self.looks.items()) if n >= ENOUGH and seat not in self.hidden_from
        ]
        return f"only seat {names.listing(seers)} sees" if seers else NOBODY


class Visibility:
    def __init__(self) -> None:
        self._things: dict[str, _Thing] = collections.defaultdict(_Thing)
        self._seed = 0
        self._opened: dict[str, None] = {}

    def compare(self, start: EngineState, later: EngineState) -> None:
        for name, _ in uncovered(start.snapshot().get("table"), later.snapshot().get("table")):
            self._opened[re.sub(r"^\.|\[\d+\]", "", name)] = None

    def look(self, state: EngineState) -> None:
        seats = state.game.seats
        truth = _parts(state, seats)
        for seat in range(seats):
            for _ in range(SAMPLES):
                self._seed += 1
                sample = _parts(state.view(seat).sample(self._seed), seats)
                for (name, owner), value in truth.items():
                    thing = self._things[name]
                    thing.per_seat &= owner is not None
                    thing.looks[seat] += not owner
                    if sample.get((name, owner)) != value:
                        thing.hidden_from.add(seat)
                        thing.own_hidden |= owner == seat

    def summary(self) -> dict[str, list[str]]:
        """The names in a snapshot, by who sees them."""
        found: dict[str, list[str]] = {EVERYONE: [], OWNER: []}
        for name, thing in self._things.items():
            found.setdefault(thing.seen_by, []).append(name.removeprefix("table."))
        return {who: things for who, things in (found | {OPENED: list(self._opened)}).items() if things}


def uncovered(start: Any, later: Any, name: str = "") -> Iterator[tuple[str, bool]]:
    """Compares two snapshots of a table, and yields the name of each pile that was covered and is now open to all.

    With the name comes True if the rules showed the pile, or False if they put a plain list in its place.
    """
    if isinstance(start, dict) and start.get("$") == "pile":
        is_pile = isinstance(later, dict) and later.get("$") == "pile"
        if start["seen_by"] != "everyone" and (later["seen_by"] == "everyone" if is_pile else isinstance(later, list)):
            yield from [(name, is_pile)] if later else []
    elif isinstance(start, dict) and isinstance(later, dict):
        for key in [key for key in start if key in later] if start.get("$") == later.get("$") else ():
            yield from uncovered(start[key], later[key], name if key == "items" else f"{name}.{key}")
    elif isinstance(start, list) and isinstance(later, list) and len(start) == len(later):
        for at, (then, now) in enumerate(zip(start, later, strict=True)):
            yield from uncovered(then, now, f"{name}[{at}]")


def _parts(state: EngineState, seats: int) -> dict[tuple[str, int | None], Any]:
    """Each part of a snapshot, by its name and the seat that it belongs to, if any."""

    def split(name: str, owner: int | None, value: Any, depth: int) -> Iterator[tuple[tuple[str, int | None], Any]]:
        kind = str(value.get("$", "")) if isinstance(value, dict) else None
        items = value["items"] if kind == "row" else value
        if owner is None and isinstance(items, list) and len(items) == seats:
            for seat, item in enumerate(items):
                yield from split(name, seat, item, depth)
        elif (
            kind is not None
            and depth < _DEEPEST
            and (kind.startswith("class ") or (not kind and _is_record(value, depth)))
        ):
            for key in (key for key in value if key != "$"):
                yield from split(f"{name}.{key}", owner, value[key], depth + 1)
        else:
            yield (name, owner), _without_memory(value)

    skipped = _BOOKKEEPING + (_COURSE if state.game.about.is_python else ())
    snapshot = {key: value for key, value in state.snapshot().items() if key not in skipped}
    return {
        where: part for key, value in snapshot.items() for where, part in split(key, None, value, 1 - (key == "table"))
    }


def _without_memory(value: Any) -> Any:
    """Drops what seats remember of each pile. A sample omits that, and would differ even with the same cards."""
    if isinstance(value, list):
        return [_without_memory(item) for item in value]
    if isinstance(value, dict):
        is_pile = value.get("$") == "pile"
        return {key: _without_memory(item) for key, item in value.items() if not (is_pile and key == "known")}
    return value


def _is_record(mapping: dict[str, Any], depth: int) -> bool:
    """Whether the keys are fields, as in `{"hand": [], "coins": 3}`, and not counted cards, as in `{"Gold": 3}`."""
    return depth == 0 or any(isinstance(value, list | dict) for value in mapping.values())

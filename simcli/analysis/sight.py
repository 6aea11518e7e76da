"""What each seat can see, found by experiment: whatever differs between a position and a seat's samples is hidden."""

from __future__ import annotations

import collections
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from simcli import names
from simcli.core.state import State

SAMPLES = 3
ENOUGH = 20  # looks, after which a seat that never lacked something is taken to see it
_BOOKKEEPING = ("game", "seats", "chance", "record", "backs", "forbidden", "given", "result")
_COURSE = ("first", "out", "sealed")  # what simcli itself keeps beside a plain game's table
_DEEPEST = 3
EVERYONE, OWNER, NOBODY = "every seat sees", "each seat sees only its own", "hidden, at least at times"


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


class Sight:
    def __init__(self) -> None:
        self._things: dict[str, _Thing] = collections.defaultdict(_Thing)
        self._seed = 0

    def look(self, state: State) -> None:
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
        return {who: things for who, things in found.items() if things}


def _parts(state: State, seats: int) -> dict[tuple[str, int | None], Any]:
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
            yield (name, owner), value

    skipped = _BOOKKEEPING + (_COURSE if state.game.about.plain else ())
    snapshot = {key: value for key, value in state.snapshot().items() if key not in skipped}
    return {
        where: part for key, value in snapshot.items() for where, part in split(key, None, value, 1 - (key == "table"))
    }


def _is_record(mapping: dict[str, Any], depth: int) -> bool:
    """Whether its keys name different things, and are not the cards of a tally."""
    return depth == 0 or any(isinstance(value, list | dict) for value in mapping.values())

# compiled by mypyc
"""Finds every pile on a table, wherever it is kept, and lists what lies in the open."""

from __future__ import annotations

from typing import Any, Final, final

from mypy_extensions import i64

from simcli.authoring.tracking import guards
from simcli.authoring.tracking.copying import (
    COLLECTION,
    FIXED,
    FROZEN,
    OBJECT,
    PILE,
    PILE_KIND,
    ROW,
    TUPLE,
    fields_of,
    fill,
    is_plainly_fixed,
    way_of,
)

STAND_IN: Final[Any] = guards.StandIn
_GUARDED: Final = guards.GUARDED
_COURSE: Final = ("round", "turn", "first", "scores")
_LIST: Final[Any] = list
_DICT: Final[Any] = dict


@final
class Place:
    """A pile, or something that holds piles: then `inner` has their places, by index, key or name."""

    def __init__(self, value: Any, inner: dict[Any, Place] | None) -> None:
        self.value = value
        self.inner: Final = inner
        self.size: Final[i64] = len(value) if inner is not None and isinstance(value, list) else -1
        self.latest = value  # the pile or stand-in that was last seen there
        self.owner: Final[int] = -1 if inner is not None else getattr(pile_of(value), "owner", -1)


def pile_of(value: Any) -> Any:
    return value.pile if type(value) is STAND_IN else value


@final
class Survey:
    """One walk over a table. It puts each of `swaps` in the place of the thing with that id.

    With `guarding`, a list or dict that holds piles is also swapped for one that notices their replacement.
    """

    def __init__(self, table: Any, guarding: bool, swaps: dict[int, Any] | None = None) -> None:
        self._guarding: Final = guarding
        self._swaps: Final = swaps
        self._seats: Final[i64] = table.seats
        self.visited: Final[dict[int, Place | None]] = {id(table): None}
        self.piles: Final[list[Any]] = []
        self.holders: Final[list[Place]] = []
        self.open_lists: Final[list[Any]] = []
        self._things: Final[list[Any]] = []  # whatever may be a card that lies in the open
        self._numbers: Final[list[Any]] = []  # likewise, but more likely a count of something
        self._per_seat: Final[list[tuple[Any, int]]] = []  # a list as long as the table, and a number in it
        self._tallies: Final[list[tuple[Any, int]]] = []  # such as a supply: {"Gold": 30}
        things: dict[Any, Any] = table.__dict__
        inner: dict[Any, Place] = {}
        pointers: list[Any] = []
        for name, value in things.items():
            if type(value) is PILE_KIND:
                pointers.append(name)
            elif name not in _COURSE and (place := self._visit(value, True)) is not None:
                inner[name] = place
            elif swaps is not None and id(value) in swaps:
                things[name] = swaps[id(value)]
        for name in pointers:  # `state.current = state.hands[seat]` is another name for a pile, and not its place
            is_new = id(things[name]) not in self.visited
            if (place := self._visit(things[name], True)) is not None and is_new:
                inner[name] = place
            elif swaps is not None and id(things[name]) in swaps:
                things[name] = swaps[id(things[name])]
        for name, place in inner.items():
            things[name] = place.value
        self.root: Final = Place(things, inner)
        self.holders.append(self.root)

    def _visit(self, value: Any, is_loose: bool) -> Place | None:
        if isinstance(value, str):
            self._things.append(value)
            return None
        if isinstance(value, int) or value is None:
            if type(value) is int:
                (self._numbers if is_loose else self._things).append(value)
            return None
        if self._swaps is not None:
            value = self._swaps.get(id(value), value)
        kind = type(value)
        way = i64(PILE) if kind is STAND_IN else way_of(kind)
        if way == FIXED or ((way == TUPLE or way == FROZEN) and is_plainly_fixed(value)):
            self._things.append(value)
            return None
        if id(value) in self.visited:
            return self.visited[id(value)]
        self.visited[id(value)] = None
        if way == PILE or way == ROW:
            self.piles.append(pile_of(value))
            place: Place | None = Place(value, None)
        else:
            place = self._visit_holder(value, way)
        if place is not None:
            self.visited[id(value)] = self.visited[id(place.value)] = place
        return place

    def _visit_holder(self, value: Any, way: i64) -> Place | None:
        inner: dict[Any, Place] | None = None
        if isinstance(value, list):
            per_seat = len(value) == self._seats
            for at, item in enumerate(value):
                if isinstance(item, str):
                    self._things.append(item)
                elif per_seat and type(item) is int:
                    self._per_seat.append((value, item))
                else:
                    inner = self._with(inner, at, item, False)
            if inner is None:
                self.open_lists.append(value)
        elif isinstance(value, dict):
            for key, item in value.items():
                if type(item) is int:
                    self._tallies.append((key, item))
                inner = self._with(inner, key, item, True)
        elif way == TUPLE or way == COLLECTION:
            for at, item in enumerate(value):
                inner = self._with(inner, at, item, False)
        elif way == OBJECT or way == FROZEN:
            self._things.append(value)
            for name, item in fields_of(value).items():
                inner = self._with(inner, name, item, True)
        return None if inner is None else self._holder(value, way, inner)

    def _with(self, inner: dict[Any, Place] | None, key: Any, item: Any, is_loose: bool) -> dict[Any, Place] | None:
        place = self._visit(item, is_loose)
        if place is None and self._swaps is not None and id(item) in self._swaps:
            place = Place(self._swaps[id(item)], {})  # a plain list, in place of a pile that is done with
        if place is None:
            return inner
        found = {} if inner is None else inner
        found[key] = place
        return found

    def _holder(self, value: Any, way: i64, inner: dict[Any, Place]) -> Place:
        holds_piles = False
        for key, place in inner.items():
            holds_piles = holds_piles or place.inner is None
            if item_at(value, key) is not place.value:
                value = with_item(value, key, place.value)
        if holds_piles and way == OBJECT:
            guards.guard_class(type(value))
        elif holds_piles and self._guarding and type(value) in _GUARDED:
            value = _GUARDED[type(value)](value)
        self.holders.append(Place(value, inner))
        return self.holders[-1]

    def open_cards(self, wanted: set[Any], with_numbers: bool) -> dict[Any, int]:
        """How many of each of some cards lie in the open, by their `identity`.

        `with_numbers` also takes for cards the numbers that are more likely counts, such as each seat's coins.
        """
        counts = dict.fromkeys(wanted, 0)
        listed = [number for home, number in self._per_seat if with_numbers or len(home) != self._seats]
        for thing in self._things + listed + (self._numbers if with_numbers else []):
            if (key := identity(thing)) in counts:
                counts[key] += 1
        for key, count in self._tallies:
            if key in counts and (with_numbers or type(key) is not int):
                counts[key] += count
        return counts


def identity(card: Any) -> Any:
    """What tells cards apart: a value stands for itself, and an object that can change for that very object."""
    return card if is_plainly_fixed(card) else (id, id(card))


def item_at(holder: Any, key: Any) -> Any:
    """None if there is no such item."""
    if isinstance(holder, dict):
        return holder.get(key)
    if isinstance(key, int):
        is_sequence = isinstance(holder, (list, tuple)) or hasattr(holder, "popleft")
        return holder[key] if is_sequence and 0 <= key < len(holder) else None
    way = way_of(type(holder))
    return fields_of(holder).get(key) if way == OBJECT or way == FROZEN else None


def with_item(holder: Any, key: Any, item: Any) -> Any:
    """Changes a holder, past any guard, and returns it. A tuple is made anew."""
    if isinstance(holder, tuple):
        parts = [item if at == key else part for at, part in enumerate(holder)]
        make: Any = getattr(holder, "_make", tuple)
        return make(parts)
    if isinstance(holder, list):
        _LIST.__setitem__(holder, key, item)
    elif isinstance(holder, dict):
        _DICT.__setitem__(holder, key, item)
    elif isinstance(key, int):
        if hasattr(holder, "popleft"):
            holder[key] = item
    else:
        fill(holder, {key: item})
    return holder

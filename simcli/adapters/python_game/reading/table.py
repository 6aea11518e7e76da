# compiled by mypyc
"""Derives a seat's features from whatever the rules keep on the state. It skips all that the seat does not know."""

from __future__ import annotations

import enum
from typing import Any, Final, final

from mypy_extensions import i64

from simcli.adapters.python_game.boards import BoardReader
from simcli.adapters.python_game.determinization import remembered_places, sees
from simcli.adapters.python_game.reading.effects import are_seats
from simcli.adapters.python_game.reading.items import CARD, MOST_CACHED, as_float, is_number, small, thing_of
from simcli.adapters.python_game.reading.seen import FROM_BACK, TABLE, Seen
from simcli.authoring.tracking import copying
from simcli.authoring.tracking.copying import PILE_CLASS, ROW_CLASS, SECRET_CLASS
from simcli.engine.buffers import FloatBuffer, IntBuffer
from simcli.engine.features import EXACT, Columns, Features, bucket, combine, key_of, key_of_whole, squashed

DEEPEST: Final = 6
MANY_KINDS: Final = 24  # with more kinds of card than this, a pile also has the totals of their columns
_TURN_FIELDS: Final = ("round", "turn", "first")
_SIZE: Final[i64] = key_of("size")
_TOP: Final[i64] = key_of("top")
_FIRST: Final[i64] = key_of("first")
_LEAD: Final[i64] = key_of("lead")
_OUT: Final[i64] = key_of("out")
_ROOT: Final[i64] = key_of("state")
_ENUM: Final[Any] = enum.Enum
_EXACTLY: Final[i64] = key_of("exactly")
_AS_SEAT: Final[i64] = key_of("as a seat")


@final
class TableReader:
    """A list that is as long as it was after the set-up is read place by place, like a board. Any other list is read as
    a heap, by what it holds. A list with a place for each seat starts from the reader's own, so that what is learned in
    one seat holds in the others.

    Given `seen`, it also fills that, and reads numbers more closely.
    """

    def __init__(
        self,
        example: Any,
        kinds_of_card: i64,
        seen: Seen | None,
        grids: list[str],
        board: BoardReader | None,
        unread: list[str],
    ) -> None:
        self._unread: Final = frozenset([*_TURN_FIELDS, *unread])
        self._board: Final = board  # `space.py` reads what lies on it
        self._seats: Final[i64] = example.seats
        self._adds_columns: Final = kinds_of_card > MANY_KINDS
        self._lengths: Final[dict[int, int]] = {}  # of the lists after the set-up, by key
        self._features = Features()
        self._seat: i64 = 0
        self._things: Final = IntBuffer()  # of the heap that is being counted
        self._counts: Final = FloatBuffer()
        self._values: Final[list[Any]] = []  # the first of each of those things
        self._columns: Final[dict[int, tuple[Any, Columns]]] = {}  # by the id of a card
        self._grids: Final = grids
        self._all_seen: Seen | None = None
        self._seen: Seen | None = None  # None within a grid or an item, whose parts do not stand alone
        self._owner: i64 = TABLE
        self._name: i64 = 0  # the key of the latest attribute or field
        self._holder: i64 = 0
        self._is_example = True
        self.read(example, 0, self._features)
        self._is_example, self._all_seen = False, seen

    def read(self, user_state: Any, seat: i64, features: Features) -> None:
        self._features, self._seat = features, seat
        fields: dict[str, Any] = user_state.__dict__
        for name, value in fields.items():
            if name not in self._unread and (self._board is None or not self._board.holds(value)):
                self._seen = None if name in self._grids else self._all_seen
                self._name, self._holder, self._owner = key_of(name), 0, TABLE
                self._read(value, combine(_ROOT, self._name), 0, False)
        first, scores, out = fields.get("first"), fields.get("scores"), user_state._out
        if type(first) is int:
            features.flag(_FIRST, (small(first) - seat) % self._seats)
        # The rules' own `score` may count hidden cards, so a lead is read only from the table.
        has_scores = isinstance(scores, list) and type(scores) is not PILE_CLASS and len(scores) == self._seats
        for offset in range(i64(1), self._seats):
            other: int = (seat + offset) % self._seats
            if other in out:
                features.flag(_OUT, offset)
            if has_scores and isinstance(scores, list) and is_number(scores[seat]) and is_number(scores[other]):
                features.amount(combine(_LEAD, offset), float(scores[seat] - scores[other]))
                if self._all_seen is not None:
                    features.ramps(combine(_LEAD, offset), float(scores[seat] - scores[other]))

    def _read(self, value: Any, key: i64, depth: i64, in_seat: bool) -> None:
        features, seen = self._features, self._seen
        if isinstance(value, int):
            number = small(value)
            features.amount(key, float(number))
            features.place(key_of_whole(bucket(number)), key, 1.0)
            if seen is not None:
                self._note_number(seen, key, value)
        elif isinstance(value, str):
            features.place(key_of(value), key, 1.0)
            if seen is not None:
                seen.add_value(key, self._owner, value, features)
        elif value is None or depth > DEEPEST:
            return
        elif isinstance(value, list):
            self._read_list(value, key, depth, in_seat)
        elif isinstance(value, dict):
            self._read_dict(value, key, depth, in_seat)
        elif isinstance(value, tuple) and not isinstance(value, _ENUM):
            self._read_tuple(value, key, depth)
        elif type(value) is SECRET_CLASS:
            if sees(self._seat, value.seen_by):
                self._read(value.held, key, depth + 1, in_seat)
        elif copying.category_of(type(value)) in (copying.OBJECT, copying.FROZEN):
            self._read_object(value, key, depth, in_seat)
        elif isinstance(value, _ENUM):
            features.place(thing_of(value), key, 1.0)
            if seen is not None:
                seen.add_value(key, self._owner, value, features)
        elif is_number(value):
            features.amount(key, float(value))
            if seen is not None:
                self._note_number(seen, key, value)
        elif isinstance(value, (set, frozenset)):
            self._read_group(sorted(value, key=thing_of), key, depth, False)
        elif copying.category_of(type(value)) == copying.COLLECTION:  # a deque, whose order is its point
            self._read_list(list(value), key, depth, in_seat)
            if seen is not None:
                seen.add_order(key, list(value), features)
        elif hasattr(value, "tolist"):  # one of NumPy's arrays
            self._read(value.tolist(), key, depth + 1, in_seat)

    def _note_number(self, seen: Seen, key: i64, value: Any) -> None:
        if type(value) is bool:
            return
        number = as_float(value)
        self._features.ramps(key, number)
        seen.add_number(key, self._owner, number)
        seen.add_holding(self._name, self._holder, 0 if self._seats == 1 else self._owner, number)
        if self._owner == TABLE and self._seats > 1 and 0.0 <= number < float(self._seats):
            self._features.flag(combine(key, _AS_SEAT), (i64(number) - self._seat) % self._seats)

    def _read_tuple(self, value: Any, key: i64, depth: i64) -> None:
        seen, self._seen = self._seen, None
        self._features.place(thing_of(value), key, 1.0)
        for at, part in enumerate(value):
            self._read(part, combine(key, at), depth + 1, True)
        self._seen = seen
        if seen is not None:
            seen.add_value(key, self._owner, value, self._features)

    def _read_object(self, value: Any, key: i64, depth: i64, in_seat: bool) -> None:
        seen, holder = self._seen, self._holder
        if seen is not None and copying.is_constant(value):
            seen.add_value(key, self._owner, value, self._features)
            self._seen = None
        for name, field in copying.fields_of(value).items():
            self._name, self._holder = key_of(name), key
            self._read(field, combine(key, self._name), depth + 1, in_seat)
        self._seen, self._holder = seen, holder

    def _read_list(self, value: Any, key: i64, depth: i64, in_seat: bool) -> None:
        items: list[Any] = value
        kind, size = type(value), i64(len(items))
        if kind is PILE_CLASS:
            self._read_pile(value, key, depth)
            return
        if kind is ROW_CLASS:
            seen_by: list[int] = value.seen_by
            items = [card if card is None or sees(self._seat, seen_by[at]) else "?" for at, card in enumerate(items)]
        if self._is_example:
            self._lengths[key] = size
        if size == 0:
            return
        if self._lengths.get(key) != size:
            self._read_group(items, key, depth, True)
        elif size == self._seats and not in_seat:
            for offset in range(size):
                self._read_of_seat(items[(self._seat + offset) % size], key, offset, depth)
        else:
            seen = self._begin_group(items, key, True)
            self._read_places(items, key, depth)
            self._seen = seen

    def _read_of_seat(self, value: Any, key: i64, offset: i64, depth: i64) -> None:
        owner, name = self._owner, self._name
        self._owner = offset
        self._read(value, combine(key, offset), depth + 1, True)
        self._owner, self._name = owner, name

    def _begin_group(self, items: list[Any], key: i64, in_order: bool) -> Seen | None:
        """Returns what `_seen` is to be again after its items."""
        seen = self._seen
        if seen is not None and items and not isinstance(items[0], (list, dict)):
            seen.add_list(key, self._owner, items, in_order, self._features)
            self._seen = None
        return seen

    def _read_group(self, items: list[Any], key: i64, depth: i64, has_top: bool) -> None:
        seen = self._begin_group(items, key, has_top)
        self._read_heap(items, key, depth, has_top)
        self._seen = seen

    def _read_places(self, items: list[Any], key: i64, depth: i64) -> None:
        features, has_texts = self._features, False
        for at, item in enumerate(items):
            if isinstance(item, int):
                number = small(item)
                features.place(key_of_whole(at), combine(key, bucket(number)), 1.0)
                if abs(number) > 2:
                    features.amount(combine(combine(key, _SIZE), at), float(number))
                if abs(number) > EXACT and self._all_seen is not None:
                    features.ramps(combine(combine(key, _SIZE), at), as_float(item))
            elif isinstance(item, str):
                features.place(key_of_whole(at), combine(key, key_of(item)), 1.0)
                has_texts = True
            else:
                self._read(item, combine(key, at), depth + 1, True)
        if has_texts:
            self._read_heap([item for item in items if isinstance(item, str)], key, depth, False)

    def _read_pile(self, pile: Any, key: i64, depth: i64) -> None:
        cards: list[Any] = pile
        if sees(self._seat, pile.seen_by):
            self._read_group(cards, key, depth, pile.owner < 0)
            return
        places = remembered_places(pile, self._seat)
        if places is None:
            self._features.amount(combine(key, _SIZE), float(len(cards)))
            return
        knows_the_order = bool(pile.memory[self._seat][1]) and pile.owner < 0
        known = [None if at < 0 else cards[at] for at in places]
        self._read_group(known, key, depth, knows_the_order)
        if knows_the_order and self._seen is not None:
            self._seen.add_order(key, known[-FROM_BACK:], self._features)

    def _read_heap(self, items: list[Any], key: i64, depth: i64, has_top: bool) -> None:
        """Its size, how many of each thing it holds, and perhaps the last one."""
        features, things, counts = self._features, self._things, self._counts
        things.count = counts.count = 0
        self._values.clear()
        has_parts = False
        for item in items:
            if isinstance(item, (str, int)):
                self._count(item)
            elif item is not None:
                has_parts = True
        features.amount(combine(key, _SIZE), float(len(items)))
        for index in range(things.count):
            features.place(things.items[index], key, squashed(counts.items[index]))
        if has_top and items and isinstance(items[-1], (str, int)):
            features.place(thing_of(items[-1]), combine(key, _TOP), 1.0)
        if has_parts or self._adds_columns:
            for item in items:
                if isinstance(item, CARD):
                    self._add_columns(item, key)
                elif not isinstance(item, (str, int)):
                    self._read(item, combine(key, _TOP + 1), depth + 1, True)

    def _add_columns(self, card: Any, key: i64) -> None:
        found = self._columns.get(id(card))
        if found is None:
            if len(self._columns) >= MOST_CACHED:
                self._columns.clear()
            found = self._columns[id(card)] = (card, Columns(card))
        found[1].add_to(self._features, key)

    def _count(self, value: Any) -> None:
        things, values = self._things, self._values
        for index in range(things.count):
            if values[index] is value:  # far quicker than finding its key
                self._counts.items[index] += 1.0
                return
        thing = key_of(value) if isinstance(value, str) else key_of_whole(small(value))
        for index in range(things.count):
            if things.items[index] == thing:
                self._counts.items[index] += 1.0
                return
        things.add(thing)
        values.append(value)
        self._counts.add(1.0)

    def _read_dict(self, entries: dict[Any, Any], key: i64, depth: i64, in_seat: bool) -> None:
        if not in_seat and len(entries) == self._seats and all(seat in entries for seat in range(int(self._seats))):
            for offset in range(self._seats):
                self._read_of_seat(entries[int((self._seat + offset) % self._seats)], key, offset, depth)
            return
        seen = self._seen
        holds_seats = seen is not None and not in_seat and self._seats > 1 and are_seats(entries.values(), self._seats)
        for name, value in entries.items():
            thing: i64 = key_of(name) if isinstance(name, str) else thing_of(name)
            if isinstance(value, int):
                self._features.place(thing, key, squashed(float(small(value))))
                if seen is not None:
                    self._note_count(seen, name, thing, value, key, holds_seats)
            elif isinstance(value, str):
                self._features.place(thing, combine(key, key_of(value)), 1.0)
                if seen is not None:
                    seen.add_entry(name, combine(key, key_of(value)))
            else:
                self._name, self._holder = thing, key
                self._read(value, combine(key, thing), depth + 1, in_seat)

    def _note_count(self, seen: Seen, name: Any, thing: i64, value: int, key: i64, is_seat: bool) -> None:
        number = small(value)
        what = combine(combine(key, _AS_SEAT), (number - self._seat) % self._seats) if is_seat else i64(0)
        what = what or combine(combine(key, _EXACTLY), bucket(number))
        self._features.place(thing, what, 1.0)
        if abs(number) > EXACT:
            self._features.ramps(combine(key, thing), as_float(value))
        if self._owner != TABLE or self._seats == 1:
            seen.add_holding(thing, key, max(i64(0), self._owner), float(number))
        seen.add_entry(name, what)

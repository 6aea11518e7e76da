# compiled by mypyc
"""Derives a seat's features from whatever the rules keep on the state. It skips all that the seat does not know."""

from __future__ import annotations

import enum
import numbers
from typing import Any, Final, final

from mypy_extensions import i64

from simcli.adapters.python_game.determinization import remembered_places, sees
from simcli.authoring.cards import Card
from simcli.authoring.tracking import copying
from simcli.authoring.tracking.copying import PILE_CLASS, ROW_CLASS, SECRET_CLASS
from simcli.engine.buffers import FloatBuffer, IntBuffer
from simcli.engine.features import Features, add_columns, bucket, combine, key_of, key_of_whole, squashed

DEEPEST: Final = 6
MANY_KINDS: Final = 24  # with more kinds of card than this, a pile also has the totals of their columns
LARGEST: Final = 1 << 30
_TURN_FIELDS: Final = ("round", "turn", "first")
_SIZE: Final[i64] = key_of("size")
_TOP: Final[i64] = key_of("top")
_FIRST: Final[i64] = key_of("first")
_LEAD: Final[i64] = key_of("lead")
_OUT: Final[i64] = key_of("out")
_ROOT: Final[i64] = key_of("state")
_CARD: Final[Any] = Card
_ENUM: Final[Any] = enum.Enum
_REAL: Final[Any] = numbers.Real


@final
class TableReader:
    """A list that is as long as it was after the set-up is read place by place, like a board. Any other list is read as
    a heap, by what it holds. A list with a place for each seat starts from the reader's own, so that what is learned in
    one seat holds in the others.
    """

    def __init__(self, example: Any, kinds_of_card: i64) -> None:
        self._seats: Final[i64] = example.seats
        self._adds_columns: Final = kinds_of_card > MANY_KINDS
        self._lengths: Final[dict[int, int]] = {}  # of the lists after the set-up, by key
        self._features = Features()
        self._seat: i64 = 0
        self._things: Final = IntBuffer()  # of the heap that is being counted
        self._counts: Final = FloatBuffer()
        self._is_surveying = True
        self.read(example, 0, self._features)
        self._is_surveying = False

    def read(self, user_state: Any, seat: i64, features: Features) -> None:
        self._features, self._seat = features, seat
        fields: dict[str, Any] = user_state.__dict__
        for name, value in fields.items():
            if name not in _TURN_FIELDS:
                self._read(value, combine(_ROOT, key_of(name)), 0, False)
        first, scores, out = fields.get("first"), fields.get("scores"), user_state._out
        if type(first) is int:
            features.flag(_FIRST, (_small(first) - seat) % self._seats)
        # The rules' own `score` may count hidden cards, so a lead is read only from the table.
        has_scores = isinstance(scores, list) and type(scores) is not PILE_CLASS and len(scores) == self._seats
        for offset in range(i64(1), self._seats):
            other: int = (seat + offset) % self._seats
            if other in out:
                features.flag(_OUT, offset)
            if has_scores and isinstance(scores, list) and _is_number(scores[seat]) and _is_number(scores[other]):
                features.amount(combine(_LEAD, offset), float(scores[seat] - scores[other]))

    def _read(self, value: Any, key: i64, depth: i64, in_seat: bool) -> None:
        features = self._features
        if isinstance(value, int):
            number = _small(value)
            features.amount(key, float(number))
            features.place(key_of_whole(bucket(number)), key, 1.0)
        elif isinstance(value, str):
            features.place(key_of(value), key, 1.0)
        elif value is None or depth > DEEPEST:
            return
        elif isinstance(value, list):
            self._read_list(value, key, depth, in_seat)
        elif isinstance(value, dict):
            self._read_dict(value, key, depth, in_seat)
        elif type(value) is SECRET_CLASS:
            if sees(self._seat, value.seen_by):
                self._read(value.held, key, depth + 1, in_seat)
        elif isinstance(value, _ENUM):
            features.place(_thing(value), key, 1.0)
        elif _is_number(value):
            features.amount(key, float(value))
        elif isinstance(value, (set, frozenset)):
            self._read_heap(sorted(value, key=_thing), key, depth, False)
        elif isinstance(value, tuple):
            features.place(_thing(value), key, 1.0)
            for at, part in enumerate(value):
                self._read(part, combine(key, at), depth + 1, True)
        elif copying.category_of(type(value)) == copying.COLLECTION:
            self._read_list(list(value), key, depth, in_seat)
        elif copying.category_of(type(value)) in (copying.OBJECT, copying.FROZEN):
            for name, field in copying.fields_of(value).items():
                self._read(field, combine(key, key_of(name)), depth + 1, in_seat)
        elif hasattr(value, "tolist"):  # one of NumPy's arrays
            self._read(value.tolist(), key, depth + 1, in_seat)

    def _read_list(self, value: Any, key: i64, depth: i64, in_seat: bool) -> None:
        items: list[Any] = value
        kind, size = type(value), i64(len(items))
        if kind is PILE_CLASS:
            self._read_pile(value, key, depth)
            return
        if kind is ROW_CLASS:
            seen_by: list[int] = value.seen_by
            items = [card if card is None or sees(self._seat, seen_by[at]) else "?" for at, card in enumerate(items)]
        if self._is_surveying:
            self._lengths[key] = size
        if size == 0:
            return
        if self._lengths.get(key) != size:
            self._read_heap(items, key, depth, True)
        elif size == self._seats and not in_seat:
            for offset in range(size):
                self._read(items[(self._seat + offset) % size], combine(key, offset), depth + 1, True)
        else:
            self._read_places(items, key, depth)

    def _read_places(self, items: list[Any], key: i64, depth: i64) -> None:
        features, has_texts = self._features, False
        for at, item in enumerate(items):
            if isinstance(item, int):
                number = _small(item)
                features.place(key_of_whole(at), combine(key, bucket(number)), 1.0)
                if abs(number) > 2:
                    features.amount(combine(combine(key, _SIZE), at), float(number))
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
            self._read_heap(cards, key, depth, pile.owner < 0)
            return
        places = remembered_places(pile, self._seat)
        if places is None:
            self._features.amount(combine(key, _SIZE), float(len(cards)))
            return
        knows_the_order = bool(pile.memory[self._seat][1]) and pile.owner < 0
        self._read_heap([None if at < 0 else cards[at] for at in places], key, depth, knows_the_order)

    def _read_heap(self, items: list[Any], key: i64, depth: i64, has_top: bool) -> None:
        """Its size, how many of each thing it holds, and perhaps the last one."""
        features, things, counts = self._features, self._things, self._counts
        things.count = counts.count = 0
        has_parts = False
        for item in items:
            if isinstance(item, str):
                self._count(key_of(item))
            elif isinstance(item, int):
                self._count(key_of_whole(_small(item)))
            elif item is not None:
                has_parts = True
        features.amount(combine(key, _SIZE), float(len(items)))
        for index in range(things.count):
            features.place(things.items[index], key, squashed(counts.items[index]))
        if has_top and items and isinstance(items[-1], (str, int)):
            features.place(_thing(items[-1]), combine(key, _TOP), 1.0)
        if has_parts or self._adds_columns:
            for item in items:
                if isinstance(item, _CARD):
                    add_columns(item, key, 1.0, features)
                elif not isinstance(item, (str, int)):
                    self._read(item, combine(key, _TOP + 1), depth + 1, True)

    def _count(self, thing: i64) -> None:
        things = self._things
        for index in range(things.count):
            if things.items[index] == thing:
                self._counts.items[index] += 1.0
                return
        things.add(thing)
        self._counts.add(1.0)

    def _read_dict(self, entries: dict[Any, Any], key: i64, depth: i64, in_seat: bool) -> None:
        if not in_seat and len(entries) == self._seats and all(seat in entries for seat in range(int(self._seats))):
            for offset in range(self._seats):
                self._read(entries[int((self._seat + offset) % self._seats)], combine(key, offset), depth + 1, True)
            return
        for name, value in entries.items():
            thing = _thing(name)
            if isinstance(value, int):
                self._features.place(thing, key, squashed(float(_small(value))))
            elif isinstance(value, str):
                self._features.place(thing, combine(key, key_of(value)), 1.0)
            else:
                self._read(value, combine(key, thing), depth + 1, in_seat)


def _small(number: int) -> i64:
    return max(-LARGEST, min(LARGEST, number))


def _is_number(value: Any) -> bool:
    return type(value) is int or type(value) is float or isinstance(value, _REAL)


def _thing(value: Any) -> int:
    """The key under which an action's name would refer to a value."""
    if isinstance(value, str):
        return key_of(value)
    if isinstance(value, int):
        return key_of_whole(_small(value))
    if isinstance(value, _ENUM):
        return key_of(str(value.name).lower())
    if isinstance(value, tuple):
        return key_of(" ".join([str(part) if isinstance(part, (str, int)) else "?" for part in value]))
    name = getattr(value, "name", None)
    return key_of(name if isinstance(name, str) else type(value).__name__)

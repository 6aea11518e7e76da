"""Whatever the rules keep on a state, as plain JSON data and back.

What JSON lacks becomes a mapping whose key `$` names its kind. Only the game's own classes are ever made.
"""

from __future__ import annotations

import collections
import enum
import json
import math
import numbers
import operator
import types
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from simcli.authoring.board import Board, Pieces
from simcli.authoring.cards import label_of
from simcli.authoring.pieces import ALL_SEATS, FaceDownRow, Pile, Secret, bits_of
from simcli.authoring.tracking import copying
from simcli.authoring.tracking.guards import GuardedDict
from simcli.authoring.tracking.journal import ONLOOKER, Memory

KIND = "$"
_COLLECTIONS: dict[str, Any] = {"tuple": tuple, "set": set, "frozenset": frozenset}
_MAPPINGS: dict[str, Any] = {"dict": dict, "Counter": collections.Counter, "OrderedDict": collections.OrderedDict}
_FACTORIES: dict[str, Any] = {kind.__name__: kind for kind in (int, float, bool, str, list, set, dict)}
_FACTORIES["Counter"] = collections.Counter
_MOST_SEATS = 64


class Writer:
    def __init__(self, classes: dict[str, type]) -> None:
        """`classes` gains each class that is met."""
        self._classes = classes
        self._paths: dict[int, tuple[str, Any]] = {}

    def write(self, value: Any, path: str) -> Any:
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, enum.Enum):
            return {KIND: self._named(value), "value": self.write(value.value, path)}
        if isinstance(value, str):
            return label_of(value)
        if isinstance(value, Fraction):
            return {KIND: "Fraction", "value": str(value)}
        if isinstance(value, numbers.Integral):
            return int(value)
        if isinstance(value, numbers.Real):
            return float(value) if math.isfinite(value) else {KIND: "float", "value": str(value)}
        if isinstance(value, range):
            return {KIND: "range", "items": [value.start, value.stop, value.step]}
        if type(value).__module__ == "numpy" and not value.shape:
            return self.write(value.item(), path)
        is_frozen = copying.category_of(type(value)) == copying.FROZEN and copying.is_immutable(value)
        if not isinstance(value, tuple | frozenset) and not is_frozen:
            if id(value) in self._paths:
                return {KIND: "same", "as": self._paths[id(value)][0]}
            self._paths[id(value)] = (path, value)
        return self._container(value, path)

    def _container(self, value: Any, path: str) -> Any:
        kind, category = type(value), copying.category_of(type(value))
        if category == copying.LIST:
            return self._items(value, path)
        if category == copying.PILE:
            owner = {} if value.owner < 0 else {"owner": value.owner + 1}
            back = {"back": value.back} if value.back else {}
            known = {"known": _written_memory(value.memory)} if value.memory else {}
            pile = {KIND: "pile", "items": self._items(value, path), "seen_by": _seats(value.seen_by)}
            return {**pile, **owner, **back, **known}
        if category == copying.ROW:
            seers = {"seen_by": [_seats(bits) for bits in value.seen_by]}
            seers |= {"always": [_seats(bits) for bits in value.always]} if value.always != value.seen_by else {}
            return {KIND: "row", "items": self._items(value, path), **seers, "back": value.back}
        if category == copying.SECRET:
            shown, options = self.write(value.value, f"{path}.value"), self._items(value.options, f"{path}.options")
            always = {"always": _seats(value.always)} if value.always != value.seen_by else {}
            return {KIND: "secret", "value": shown, "items": options, "seen_by": _seats(value.seen_by), **always}
        if kind in (set, frozenset):
            return {KIND: kind.__name__, "items": self._items(sorted(value, key=as_text), path)}
        if category == copying.TUPLE:
            return {KIND: "tuple" if kind is tuple else self._named(value), "items": self._items(value, path)}
        if kind is collections.deque:
            return {KIND: "deque", "items": self._items(value, path), "maxlen": value.maxlen}
        if category == copying.DICT:
            return self._mapping(value, path)
        if category in (copying.OBJECT, copying.FROZEN):
            return {KIND: self._named(value), **self._fields(copying.fields_of(value), path)}
        if kind.__name__ == "ndarray":
            return {KIND: "array", "items": self.write(value.tolist(), path), "dtype": str(value.dtype)}
        if kind is Board:
            raise TypeError(f"state.{path} is a Board, which never changes. Keep it in the game's class")
        raise TypeError(
            f"state.{path} is a {kind.__name__}, which cannot be saved. Use lists, dicts or your own classes"
        )

    def _mapping(self, value: Any, path: str) -> Any:
        if type(value) is Pieces:  # seats count from 1
            return {KIND: "pieces", "items": {place: [seat + 1 for seat in held] for place, held in value.items()}}
        kind = dict if type(value) is GuardedDict else type(value)
        if kind is dict and all(isinstance(key, str) and key != KIND for key in value):
            return self._fields(value, path)
        pairs = [
            [self.write(key, f"{path}.{at}.key"), self.write(entry, f"{path}.{at}")]
            for at, (key, entry) in enumerate(value.items())
        ]
        data = {KIND: kind.__name__, "items": pairs}
        if isinstance(value, collections.defaultdict):
            if value.default_factory not in _FACTORIES.values():
                raise TypeError(f"state.{path} can be saved only as a defaultdict of {', '.join(_FACTORIES)}")
            data["default"] = getattr(value.default_factory, "__name__", "")
        return data

    def _items(self, items: Any, path: str) -> list[Any]:
        return [self.write(item, f"{path}.{at}") for at, item in enumerate(items)]

    def _fields(self, fields: Mapping[str, Any], path: str) -> dict[str, Any]:
        return {str(name): self.write(field, f"{path}.{name}") for name, field in fields.items()}

    def _named(self, value: Any) -> str:
        name = f"class {type(value).__name__}"
        self._classes[name] = type(value)
        return name


class Reader:
    def __init__(self, classes: Mapping[str, type], cards: Mapping[str, Any], boards: Sequence[Board] = ()) -> None:
        """A text that names one of `cards` becomes that card.

        Pieces lie on the first of `boards` that has their places.
        """
        self._boards = boards
        self._classes = {"class SimpleNamespace": types.SimpleNamespace, **classes}
        self._cards = cards
        self._made: dict[str, Any] = {}

    def read(self, data: Any, path: str) -> Any:
        if isinstance(data, str):
            return self._cards.get(data, data)
        if isinstance(data, list):
            return self._filled([], data, path)
        if not isinstance(data, Mapping):
            return data
        if KIND not in data:
            made = self._made[path] = {}
            made.update({self.read(name, path): self.read(entry, f"{path}.{name}") for name, entry in data.items()})
            return made
        kind = data[KIND]
        if kind in self._classes:
            return self._object(self._classes[kind], data, path)
        if kind in _MAPPINGS or kind == "defaultdict":
            made = _MAPPINGS[kind]() if kind in _MAPPINGS else collections.defaultdict(_FACTORIES[data["default"]])
            self._made[path] = made
            for at, (key, entry) in enumerate(data["items"]):
                name = self.read(key, f"{path}.{at}.key")
                made[name] = self.read(entry, f"{path}.{at}")
            return made
        self._made[path] = self._other(kind, data, path)
        return self._made[path]

    def _other(self, kind: str, data: Mapping[str, Any], path: str) -> Any:
        def items(where: str = path) -> list[Any]:
            return self._filled([], data["items"], where)

        def always() -> Any:
            return data.get("always", data["seen_by"])

        makers: dict[str, Callable[[], Any]] = {
            "same": lambda: self._made[data["as"]],
            "float": lambda: float(data["value"]),
            "Fraction": lambda: Fraction(*(int(part) for part in data["value"].split("/"))),
            "range": lambda: range(*data["items"]),
            "deque": lambda: collections.deque(items(), data["maxlen"]),
            "array": lambda: _array(items(), data["dtype"]),
            "pieces": lambda: self._pieces(data["items"]),
            "pile": lambda: _pile(items(), data),
            "row": lambda: FaceDownRow(items(), data["back"], map(_bits, data["seen_by"]), map(_bits, always())),
            "secret": lambda: Secret(
                self.read(data["value"], f"{path}.value"),
                tuple(items(f"{path}.options")),
                _bits(data["seen_by"]),
                _bits(always()),
            ),
        }
        if kind not in makers and kind not in _COLLECTIONS:
            raise ValueError(f"the game has nothing of the kind '{kind}'")
        return makers[kind]() if kind in makers else _COLLECTIONS[kind](items())

    def _pieces(self, held: Mapping[str, Any]) -> Pieces:
        pieces = Pieces(min(self._boards, key=lambda board: sum(place not in board for place in held)))
        for place, seats in held.items():
            if not all(1 <= seat <= _MOST_SEATS for seat in seats):
                raise ValueError(f"seats count from 1, and {place} has {seats}")
            pieces[place] = [seat - 1 for seat in seats]
        return pieces

    def _object(self, kind: Any, data: Mapping[str, Any], path: str) -> Any:
        if issubclass(kind, enum.Enum):
            return kind(self.read(data["value"], path))
        if copying.category_of(kind) == copying.TUPLE:
            return kind._make(self._filled([], data["items"], path))
        made = self._made[path] = kind.__new__(kind)
        copying.set_fields(
            made, {name: self.read(field, f"{path}.{name}") for name, field in data.items() if name != KIND}
        )
        return made

    def _filled(self, made: list[Any], items: list[Any], path: str) -> list[Any]:
        self._made[path] = made
        made.extend([self.read(item, f"{path}.{at}") for at, item in enumerate(items)])
        return made


def as_text(value: Any) -> str:
    """The same text for equal values, in every process."""
    if isinstance(value, str):
        return label_of(value)
    return str(value) if type(value) is int else json.dumps(Writer({}).write(value, "card"))


def _written_memory(memory: Memory) -> list[dict[str, Any]]:
    """Places count from 1, and 0 is a card that the seat does not know. Seat 0 is an onlooker."""
    return [
        {"seat": 0 if seat == ONLOOKER else seat + 1, "places": [at + 1 for at in places], "in_order": in_order}
        for seat, (places, in_order) in sorted(memory.items())
    ]


def _pile(cards: list[Any], data: Mapping[str, Any]) -> Pile:
    pile = Pile(cards, data.get("back", ""), data.get("owner", 0) - 1, _bits(data["seen_by"]))
    for entry in data.get("known", ()):
        places = tuple(operator.index(place) - 1 for place in entry["places"])
        known = [place for place in places if place != -1]
        if len(places) != len(cards) or len(set(known)) < len(known) or not set(known) <= set(range(len(cards))):
            raise ValueError("'known' does not fit the cards of its pile. It may be left out")
        seat = operator.index(entry["seat"]) - 1
        pile.memory = {**(pile.memory or {}), ONLOOKER if seat < 0 else seat: (places, bool(entry["in_order"]))}
    return pile


def _seats(bits: int) -> list[int] | str:
    return "everyone" if bits < 0 else [seat + 1 for seat in range(bits.bit_length()) if bits >> seat & 1]


def _bits(seats: Any) -> int:
    if seats != "everyone" and not all(1 <= seat <= _MOST_SEATS for seat in seats):
        raise ValueError(f"'seen_by' is \"everyone\" or a list of seats, not {seats}")
    return ALL_SEATS if seats == "everyone" else bits_of([seat - 1 for seat in seats], 0)


def _array(items: list[Any], dtype: str) -> Any:
    import numpy

    return numpy.array(items, dtype=dtype)

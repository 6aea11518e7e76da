# compiled by mypyc
"""Copies whatever the rules keep on a state, many times faster than `copy.deepcopy`."""

from __future__ import annotations

import collections
import copy
import copyreg
import enum
import numbers
import types
from typing import Any, Final, final

from mypy_extensions import i64

from simcli.authoring.game import Game
from simcli.authoring.pieces import PerSeat, Pile, Row, Secret
from simcli.authoring.tracking.guards import GuardedDict, GuardedList
from simcli.authoring.tracking.journal import CLOSED
from simcli.engine.rng import Rng

FIXED: Final = 0
LIST: Final = 1
PILE: Final = 2
ROW: Final = 3
SECRET: Final = 4
TUPLE: Final = 5
DICT: Final = 6
OBJECT: Final = 7
FROZEN: Final = 8
COLLECTION: Final = 9
GENERATOR: Final = 10
OTHER: Final = 11
PLAINLY_FIXED: Final = 3  # levels of tuples and frozen objects, beyond which only a copy tells whether they can change
MOST_SCANNED: Final = 48  # up to here, looking through a list is faster than hashing

# Compiled code looks up a global each time, unless it is final.
PILE_KIND: Final[Any] = Pile
ROW_KIND: Final[Any] = Row
SECRET_KIND: Final[Any] = Secret
_COUNTER: Final[Any] = collections.Counter
_PLAIN: Final[Any] = object
_NEW_LIST: Final[Any] = PILE_KIND.__new__
_LIST: Final[Any] = list
_EXTEND: Final[Any] = _LIST.extend
SET_ITEM: Final[Any] = _LIST.__setitem__  # changes a pile or a row without a note in its journal
_DICT: Final[Any] = dict
_GUARDED_DICT: Final[Any] = GuardedDict

_FIXED_KINDS: Final[Any] = (str, bytes, numbers.Number, enum.Enum, range, type, types.FunctionType, type(None), Game)
_DICTS: Final[Any] = (dict, GuardedDict, collections.Counter, collections.defaultdict, collections.OrderedDict)
_WAYS: Final[dict[Any, int]] = {list: LIST, PerSeat: LIST, GuardedList: LIST, Pile: PILE, Row: ROW, Secret: SECRET}


@final
class Memo:
    """Maps each object to its copy, so that two references to one object still share it in the copy."""

    def __init__(self) -> None:
        self._originals: Final[list[Any]] = []
        self._twins: Final[list[Any]] = []
        self._by_id: dict[int, Any] | None = None

    def twin_of(self, original: Any) -> Any:
        """None if it has not been copied."""
        if self._by_id is not None:
            return self._by_id.get(id(original))
        at: i64 = len(self._originals)
        while at > 0:
            at -= 1
            if self._originals[at] is original:
                return self._twins[at]
        return None

    def add(self, original: Any, twin: Any) -> None:
        if self._by_id is None and len(self._twins) < MOST_SCANNED:
            self._originals.append(original)
            self._twins.append(twin)
        else:
            self.by_id()[id(original)] = twin

    def by_id(self) -> dict[int, Any]:
        """As `copy.deepcopy` keeps it, which may add to it."""
        if self._by_id is None:
            self._by_id = {id(original): self._twins[at] for at, original in enumerate(self._originals)}
        return self._by_id

    def twins(self) -> list[Any]:
        """In the order in which they were made."""
        return self._twins if self._by_id is None else list(self._by_id.values())


def way_of(kind: Any) -> i64:
    """How values of a type are copied."""
    way = _WAYS.get(kind)
    if way is None:
        way = _WAYS[kind] = _find_way(kind)
    return way


def _find_way(kind: Any) -> int:
    if kind is Rng or (kind.__module__ + ".").startswith(("random.", "numpy.random.")):
        return GENERATOR
    if issubclass(kind, _FIXED_KINDS):
        return FIXED
    if kind is tuple or hasattr(kind, "_make"):
        return TUPLE
    if kind in _DICTS:
        return DICT
    if kind is set or kind is collections.deque:
        return COLLECTION
    if kind is types.SimpleNamespace or (kind.__new__ is object.__new__ and not hasattr(kind, "__deepcopy__")):
        return FROZEN if getattr(getattr(kind, "__dataclass_params__", None), "frozen", False) else OBJECT
    return OTHER


def copied(value: Any, memo: Memo) -> Any:
    if _is_simple(value):
        return value
    kind = type(value)
    way = i64(LIST) if kind is list else way_of(kind)
    if way == FIXED or ((way == TUPLE or way == FROZEN) and _is_plainly_fixed(value, PLAINLY_FIXED)):
        return value
    twin = memo.twin_of(value)
    if twin is not None:
        return twin
    if way <= ROW:
        return _copied_list(value, way, memo)
    if way == DICT:
        return _copied_dict(value, memo)
    if way == OBJECT or way == FROZEN:
        return _copied_object(value, way == FROZEN, memo)
    if way == TUPLE:
        parts = [copied(part, memo) for part in value]
        return value if _same(parts, value) else tuple(parts) if kind is tuple else value._make(parts)
    if way == COLLECTION:
        return _copied_collection(value, memo)
    if way == SECRET:
        twin = SECRET_KIND(copied(value.value, memo), value.options, value.seen_by, value.always)
        memo.add(value, twin)
        return twin
    if way == GENERATOR:
        raise TypeError("the state holds a random generator, from which a search would foresee chance. Use state.rng")
    return copy.deepcopy(value, memo.by_id())


def _is_simple(value: object) -> bool:
    return isinstance(value, (str, int)) or value is None


def is_plainly_fixed(value: Any) -> bool:
    """Whether it can be seen at a glance that a value never changes."""
    return _is_plainly_fixed(value, PLAINLY_FIXED)


def _is_plainly_fixed(value: Any, levels: i64) -> bool:
    if _is_simple(value):
        return True
    way = i64(TUPLE) if type(value) is tuple else way_of(type(value))
    if levels == 0 or (way != TUPLE and way != FROZEN):
        return way == FIXED
    for part in value if way == TUPLE else fields_of(value).values():
        if not _is_plainly_fixed(part, levels - 1):
            return False
    return True


def _copied_list(value: Any, way: i64, memo: Memo) -> list[Any]:
    items: list[Any] = value
    if way == LIST:
        twin = items.copy()
    else:
        piece = _NEW_LIST(type(value))
        piece.back, piece.journal = value.back, CLOSED
        if way == PILE:
            piece.owner, piece.seen_by, piece.memory = value.owner, value.seen_by, value.memory
        else:
            piece.seen_by, piece.always = value.seen_by.copy(), value.always.copy()
        _EXTEND(piece, items)
        twin = piece
    memo.add(value, twin)
    for at, item in enumerate(items):
        if not _is_simple(item) and (new := copied(item, memo)) is not item:
            SET_ITEM(twin, at, new)
    return twin


def _copied_dict(value: dict[Any, Any], memo: Memo) -> dict[Any, Any]:
    if type(value) is _COUNTER:  # its own `copy` is slow
        twin: dict[Any, Any] = _DICT.__new__(_COUNTER)
        _DICT.update(twin, value)
    elif type(value) is _GUARDED_DICT:
        twin = dict(value)
    else:
        twin = value.copy()
    memo.add(value, twin)
    for key in value:
        if not _is_plainly_fixed(key, PLAINLY_FIXED):
            twin.clear()
            for name, entry in value.items():
                twin[copied(name, memo)] = copied(entry, memo)
            return twin
    return _with_copies(twin, value, memo)


def _copied_collection(value: Any, memo: Memo) -> Any:
    twin = value.copy()
    twin.clear()
    memo.add(value, twin)
    (twin.update if type(twin) is set else twin.extend)([copied(item, memo) for item in value])
    return twin


def copied_fields(fields: dict[Any, Any], memo: Memo) -> dict[Any, Any]:
    return _with_copies(fields.copy(), fields, memo)


def _with_copies(twin: dict[Any, Any], original: dict[Any, Any], memo: Memo) -> dict[Any, Any]:
    for key, entry in original.items():
        if not _is_simple(entry):
            twin[key] = copied(entry, memo)
    return twin


def _copied_object(value: Any, frozen: bool, memo: Memo) -> Any:
    fields = fields_of(value)
    kind: Any = type(value)
    twin = kind.__new__(kind)
    memo.add(value, twin)
    parts = copied_fields(fields, memo)
    if frozen and _same(list(parts.values()), fields.values()):
        memo.add(value, value)
        return value
    fill(twin, parts)
    return twin


def _same(parts: list[Any], originals: Any) -> bool:
    for index, original in enumerate(originals):
        if parts[index] is not original:
            return False
    return True


def fields_of(value: Any) -> dict[str, Any]:
    fields: dict[str, Any] = getattr(value, "__dict__", {})
    if not hasattr(value, "__slots__"):
        return fields
    slots = copyreg._slotnames(type(value))  # type: ignore[attr-defined]
    return {**fields, **{name: getattr(value, name) for name in slots if hasattr(value, name)}}


def fill(value: Any, fields: dict[str, Any]) -> None:
    if hasattr(value, "__slots__"):
        for name, field in fields.items():
            _PLAIN.__setattr__(value, name, field)
    else:
        value.__dict__.update(fields)


def is_fixed(value: Any) -> bool:
    """Whether copies of a state share this value."""
    return _is_plainly_fixed(value, PLAINLY_FIXED) or copied(value, Memo()) is value

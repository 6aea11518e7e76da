# compiled by mypyc
"""Copies whatever the rules keep on a state, many times faster than `copy.deepcopy`."""

from __future__ import annotations

import collections
import copy
import copyreg
import enum
import numbers
import types
from typing import Any, Final, cast, final

from mypy_extensions import i64

from simcli.authoring.board import Board, Pieces
from simcli.authoring.game import Game
from simcli.authoring.pieces import FaceDownRow, PerSeat, Pile, Secret
from simcli.authoring.tracking.guards import GuardedDict, GuardedList
from simcli.authoring.tracking.journal import CLOSED
from simcli.engine.rng import Rng

IMMUTABLE: Final = 0
LIST: Final = 1
PILE: Final = 2
ROW: Final = 3
SECRET: Final = 4
TUPLE: Final = 5
DICT: Final = 6
OBJECT: Final = 7
FROZEN: Final = 8
COLLECTION: Final = 9
RANDOM: Final = 10
OTHER: Final = 11
CONSTANT_DEPTH: Final = 3  # levels of tuples and frozen objects, beyond which only a copy tells whether they can change
MOST_SCANNED: Final = 48  # up to here, looking through a list is faster than hashing

# Compiled code looks up a global each time, unless it is final.
PILE_CLASS: Final[Any] = Pile
ROW_CLASS: Final[Any] = FaceDownRow
SECRET_CLASS: Final[Any] = Secret
_COUNTER: Final[Any] = collections.Counter
_PLAIN: Final[Any] = object
_NEW_LIST: Final[Any] = PILE_CLASS.__new__
_LIST: Final[Any] = list
_EXTEND: Final[Any] = _LIST.extend
SET_ITEM: Final[Any] = _LIST.__setitem__  # changes a pile or a row without a note in its journal
_DICT: Final[Any] = dict
_GUARDED_DICT: Final[Any] = GuardedDict
_PIECES: Final[Any] = Pieces

_IMMUTABLE_TYPES: Final[Any] = (
    str,
    bytes,
    numbers.Number,
    enum.Enum,
    range,
    type,
    types.FunctionType,
    type(None),
    Game,
    Board,
)
_DICTS: Final[Any] = (dict, GuardedDict, Pieces, collections.Counter, collections.defaultdict, collections.OrderedDict)
_CATEGORIES: Final[dict[Any, int]] = {
    list: LIST,
    PerSeat: LIST,
    GuardedList: LIST,
    Pile: PILE,
    FaceDownRow: ROW,
    Secret: SECRET,
}


@final
class Memo:
    """Maps each object to its copy, so that two references to one object still share it in the copy."""

    def __init__(self) -> None:
        self._originals: Final[list[Any]] = []
        self._copies: Final[list[Any]] = []
        self._by_id: dict[int, Any] | None = None

    def copy_of(self, original: Any) -> Any:
        """None if it has not been copied."""
        if self._by_id is not None:
            return self._by_id.get(id(original))
        at: i64 = len(self._originals)
        while at > 0:
            at -= 1
            if self._originals[at] is original:
                return self._copies[at]
        return None

    def add(self, original: Any, clone: Any) -> None:
        if self._by_id is None and len(self._copies) < MOST_SCANNED:
            self._originals.append(original)
            self._copies.append(clone)
        else:
            self.by_id()[id(original)] = clone

    def by_id(self) -> dict[int, Any]:
        """As `copy.deepcopy` keeps it, which may add to it."""
        if self._by_id is None:
            self._by_id = {id(original): self._copies[at] for at, original in enumerate(self._originals)}
        return self._by_id

    def copies(self) -> list[Any]:
        """In the order in which they were made."""
        return self._copies if self._by_id is None else list(self._by_id.values())


def category_of(kind: Any) -> i64:
    """How values of a type are copied."""
    category = _CATEGORIES.get(kind)
    if category is None:
        category = _CATEGORIES[kind] = _find_category(kind)
    return category


def _find_category(kind: Any) -> int:
    if kind is Rng or (kind.__module__ + ".").startswith(("random.", "numpy.random.")):
        return RANDOM
    if issubclass(kind, _IMMUTABLE_TYPES):
        return IMMUTABLE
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
    category = i64(LIST) if kind is list else category_of(kind)
    if category == IMMUTABLE or ((category == TUPLE or category == FROZEN) and _is_constant(value, CONSTANT_DEPTH)):
        return value
    clone = memo.copy_of(value)
    if clone is not None:
        return clone
    if category <= ROW:
        return _copied_list(value, category, memo)
    if category == DICT:
        return _copied_dict(value, memo)
    if category == OBJECT or category == FROZEN:
        return _copied_object(value, category == FROZEN, memo)
    if category == TUPLE:
        parts = [copied(part, memo) for part in value]
        return value if _same(parts, value) else tuple(parts) if kind is tuple else value._make(parts)
    if category == COLLECTION:
        return _copied_collection(value, memo)
    if category == SECRET:
        clone = SECRET_CLASS(copied(value.value, memo), value.options, value.seen_by, value.always)
        memo.add(value, clone)
        return clone
    if category == RANDOM:
        raise TypeError("the state holds a random generator, from which a search would foresee chance. Use state.rng")
    return copy.deepcopy(value, memo.by_id())


def _is_simple(value: object) -> bool:
    return isinstance(value, (str, int)) or value is None


def is_constant(value: Any) -> bool:
    """Whether it can be seen at a glance that a value never changes."""
    return _is_constant(value, CONSTANT_DEPTH)


def _is_constant(value: Any, levels: i64) -> bool:
    if _is_simple(value):
        return True
    category = i64(TUPLE) if type(value) is tuple else category_of(type(value))
    if levels == 0 or (category != TUPLE and category != FROZEN):
        return category == IMMUTABLE
    for part in value if category == TUPLE else fields_of(value).values():
        if not _is_constant(part, levels - 1):
            return False
    return True


def _copied_list(value: Any, category: i64, memo: Memo) -> list[Any]:
    items: list[Any] = value
    if category == LIST:
        clone = items.copy()
    else:
        piece = _NEW_LIST(type(value))
        piece.back, piece.journal = value.back, CLOSED
        if category == PILE:
            piece.owner, piece.seen_by, piece.memory = value.owner, value.seen_by, value.memory
        else:
            piece.seen_by, piece.always = value.seen_by.copy(), value.always.copy()
        _EXTEND(piece, items)
        clone = piece
    memo.add(value, clone)
    for at, item in enumerate(items):
        if not _is_simple(item) and (new := copied(item, memo)) is not item:
            SET_ITEM(clone, at, new)
    return clone


def _copied_dict(value: dict[Any, Any], memo: Memo) -> dict[Any, Any]:
    if type(value) is _PIECES:
        pieces, original = _DICT.__new__(_PIECES), cast(Any, value)
        _DICT.update(pieces, value)
        pieces.board = original.board
        memo.add(value, pieces)
        return cast(dict[Any, Any], pieces)
    if type(value) is _COUNTER:  # its own `copy` is slow
        clone: dict[Any, Any] = _DICT.__new__(_COUNTER)
        _DICT.update(clone, value)
    elif type(value) is _GUARDED_DICT:
        clone = dict(value)
    else:
        clone = value.copy()
    memo.add(value, clone)
    for key in value:
        if not _is_constant(key, CONSTANT_DEPTH):
            clone.clear()
            for name, entry in value.items():
                clone[copied(name, memo)] = copied(entry, memo)
            return clone
    return _with_copies(clone, value, memo)


def _copied_collection(value: Any, memo: Memo) -> Any:
    clone = value.copy()
    clone.clear()
    memo.add(value, clone)
    (clone.update if type(clone) is set else clone.extend)([copied(item, memo) for item in value])
    return clone


def copied_fields(fields: dict[Any, Any], memo: Memo) -> dict[Any, Any]:
    return _with_copies(fields.copy(), fields, memo)


def _with_copies(clone: dict[Any, Any], original: dict[Any, Any], memo: Memo) -> dict[Any, Any]:
    for key, entry in original.items():
        if not _is_simple(entry):
            clone[key] = copied(entry, memo)
    return clone


def _copied_object(value: Any, frozen: bool, memo: Memo) -> Any:
    fields = fields_of(value)
    kind: Any = type(value)
    clone = kind.__new__(kind)
    memo.add(value, clone)
    parts = copied_fields(fields, memo)
    if frozen and _same(list(parts.values()), fields.values()):
        memo.add(value, value)
        return value
    set_fields(clone, parts)
    return clone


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


def set_fields(value: Any, fields: dict[str, Any]) -> None:
    if hasattr(value, "__slots__"):
        for name, field in fields.items():
            _PLAIN.__setattr__(value, name, field)
    else:
        value.__dict__.update(fields)


def is_immutable(value: Any) -> bool:
    """Whether copies of a state share this value."""
    return _is_constant(value, CONSTANT_DEPTH) or copied(value, Memo()) is value

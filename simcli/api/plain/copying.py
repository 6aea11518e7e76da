# compiled by mypyc
"""Copies whatever the rules keep on a state, many times faster than `copy.deepcopy`."""

from __future__ import annotations

import collections
import copy
import copyreg
import enum
import numbers
import types
from typing import Any, Final

from simcli.api.game import Game
from simcli.api.pieces import PerSeat, Pile, Row, Secret
from simcli.api.state import State
from simcli.core.rng import Rng

FIXED: Final = 0
LIST: Final = 1
PILE: Final = 2
ROW: Final = 3
SECRET: Final = 4
TUPLE: Final = 5
DICT: Final = 6
OBJECT: Final = 7
FROZEN: Final = 8
OTHER: Final = 9

_FIXED_KINDS: Final[Any] = (str, bytes, numbers.Number, enum.Enum, range, type, types.FunctionType, type(None), Game)
_DICTS: Final[Any] = (dict, collections.Counter, collections.defaultdict, collections.OrderedDict)
_WAYS: Final[dict[Any, int]] = {list: LIST, PerSeat: LIST, Pile: PILE, Row: ROW, Secret: SECRET}

Memo = dict[int, Any]  # each copy by the id of its original, as `copy.deepcopy` keeps them


def way_of(kind: Any) -> int:
    """How values of a type are copied."""
    way = _WAYS.get(kind)
    if way is None:
        way = _WAYS[kind] = _find_way(kind)
    return way


def _find_way(kind: Any) -> int:
    if kind is Rng or (kind.__module__ + ".").startswith(("random.", "numpy.random.")):
        raise TypeError("the state holds a random generator, from which a search would foresee chance. Use state.rng")
    if issubclass(kind, _FIXED_KINDS):
        return FIXED
    if kind is tuple or hasattr(kind, "_make"):
        return TUPLE
    if kind in _DICTS:
        return DICT
    if kind is types.SimpleNamespace or (kind.__new__ is object.__new__ and not hasattr(kind, "__deepcopy__")):
        return FROZEN if getattr(getattr(kind, "__dataclass_params__", None), "frozen", False) else OBJECT
    return OTHER


def copy_state(state: State, rng: Rng, memo: Memo) -> State:
    """Afterwards `memo` holds every list and object of the copy."""
    twin = State.__new__(State)
    twin.seats, twin.rng, twin._role_names = state.seats, rng, state._role_names
    twin._backs, twin._out, twin._result = state._backs, state._out, state._result
    memo[id(state)], memo[id(state.rng)] = twin, rng
    fields: dict[str, Any] = state.__dict__
    twin.__dict__ = {name: copied(value, memo) for name, value in fields.items()}
    return twin


def copied(value: Any, memo: Memo) -> Any:
    kind = type(value)
    if kind is int or kind is str:
        return value
    way = _WAYS.get(kind, OTHER)
    if way == FIXED:
        return value
    key = id(value)
    twin = memo.get(key)
    if twin is not None:
        return twin
    way = way_of(kind)
    if way == FIXED:
        return value
    if way <= ROW:
        return _copied_list(value, way, memo)
    if way == SECRET:
        twin = Secret(copied(value.value, memo), value.options, value.seen_by)
    elif way == TUPLE:
        parts = [copied(part, memo) for part in value]
        return value if _same(parts, value) else tuple(parts) if kind is tuple else value._make(parts)
    elif way == DICT:
        twin = memo[key] = {} if kind is dict else value.copy()
        twin.clear()
        for name, entry in value.items():
            twin[copied(name, memo)] = copied(entry, memo)
    elif way == OTHER:
        return copy.deepcopy(value, memo)
    else:
        return _copied_object(value, way == FROZEN, memo)
    memo[key] = twin
    return twin


def _copied_list(value: Any, way: int, memo: Memo) -> Any:
    if way == LIST:
        twin: Any = []
    elif way == PILE:
        twin = Pile.__new__(Pile)
        twin.back, twin.owner, twin.seen_by = value.back, value.owner, value.seen_by
    else:
        twin = Row((), value.back, value.seen_by)
    memo[id(value)] = twin
    items: list[Any] = value
    filled: list[Any] = twin
    filled[:] = [copied(item, memo) for item in items]
    return twin


def _copied_object(value: Any, frozen: bool, memo: Memo) -> Any:
    fields = fields_of(value)
    kind: Any = type(value)
    twin = memo[id(value)] = kind.__new__(kind)
    parts = [copied(field, memo) for field in fields.values()]
    if frozen and _same(parts, fields.values()):
        memo[id(value)] = value
        return value
    fill(twin, dict(zip(fields, parts, strict=True)))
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


_PLAIN: Final[Any] = object


def is_fixed(value: Any) -> bool:
    """Whether copies of a state share this value."""
    return copied(value, {}) is value


def is_fixed_object(value: Any) -> bool:
    return way_of(type(value)) == FROZEN and is_fixed(value)

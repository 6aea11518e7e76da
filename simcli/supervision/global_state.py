"""What a user's code can keep from one game to the next: its modules' variables, its classes, and what those hold.

A `Snapshot` finds all that by following the names that the code uses, and can put it back as it was. It leaves alone
what the interpreter keeps for itself: writing to a class's own dict, for one, can crash Python.
"""

from __future__ import annotations

import collections
import contextlib
import copy
import functools
import io
import operator
import sys
import types
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from simcli.inputs import names
from simcli.supervision import tracebacks

MAX_NAMES_SHOWN = 4
_MISSING = object()
_IMMUTABLE_TYPES = frozenset({str, int, float, bool, bytes, type(None)})
_FIRST_SEEN: dict[type, Snapshot] = {}


class Snapshot:
    def __init__(self, *roots: Any) -> None:
        # For each saved thing: the variable that leads to it, a test that it is unchanged, and a call to restore it.
        self._saved: list[tuple[str, Callable[[], bool], Callable[[], object]]] = []
        self._seen: dict[object, Any] = {id(value): value for value in vars(sys).values()}  # such as `sys.modules`
        self.opaque: list[str] = []  # the names of things that may change, but cannot be saved, such as iterators
        self._waiting = [(getattr(root, "__name__", "self"), root) for root in roots]
        while self._waiting:
            name, value = self._waiting.pop()
            if self._is_new(id(value), value):
                self._visit(name, value)

    def changed(self) -> list[str]:
        """The names of the variables that have changed since the snapshot, or that may have."""
        return list(dict.fromkeys([*(name for name, is_same, _ in self._saved if not is_same()), *self.opaque]))

    def restore(self) -> None:
        for _, is_same, restore in self._saved:
            if not is_same():
                restore()

    def _is_new(self, key: object, value: Any) -> bool:
        is_new = key not in self._seen
        self._seen[key] = value  # kept alive, so that its id stays its own
        return is_new

    def _follow(self, name: str, values: Iterable[Any]) -> None:
        self._waiting += [(name, value) for value in values if type(value) not in _IMMUTABLE_TYPES]

    def _visit(self, name: str, value: Any) -> None:
        if isinstance(value, types.FunctionType):
            self._visit_function(value)
        elif isinstance(value, type):
            self._visit_class(value)
        elif isinstance(value, types.MethodType):
            self._follow(name, [value.__func__, value.__self__])
        elif isinstance(value, staticmethod | classmethod | functools.cached_property | property):
            self._follow(name, [getattr(value, part, None) for part in ("__func__", "func", "fget")])
        elif isinstance(value, functools.partial):
            self._follow(name, [value.func, *value.args, *value.keywords.values()])
        elif isinstance(value, functools._lru_cache_wrapper):
            if tracebacks.is_users_module(value.__module__):
                size = value.cache_info().currsize
                self._saved.append((name, lambda: value.cache_info().currsize == size, value.cache_clear))
                self._follow(name, [value.__wrapped__])
        elif type(value) is dict and "__spec__" in value:  # a module's variables, as `globals()` gives them
            if tracebacks.is_users_module(value.get("__name__")):
                for key in [key for key in value if not _is_reserved(key)]:
                    self._save_variable(value, key, value[key])
        elif not isinstance(value, types.ModuleType | io.IOBase):
            is_known = self._visit_contents(name, value)
            if _is_users_object(value):
                self._visit_object(name, value)
            elif not is_known and _may_change(value):
                self.opaque.append(name)

    def _visit_function(self, function: types.FunctionType) -> None:
        for cell, name in zip(function.__closure__ or (), function.__code__.co_freevars, strict=True):
            is_own = tracebacks.is_users_module(function.__module__) and not _is_reserved(name)
            self._save_attribute(name, cell, "cell_contents", is_own)  # a library's decorator may hold the user's code
        if not tracebacks.is_users_module(function.__globals__.get("__name__")):
            return
        defaults = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
        self._follow(f"a default argument of {function.__name__}", defaults)
        self._follow(function.__name__, [function.__dict__])
        used, namespaces = _names_in(function.__code__), [function.__globals__]
        for namespace in namespaces:
            for name in used:
                value = namespace.get(name, _MISSING)
                if isinstance(value, types.ModuleType):
                    if tracebacks.is_users_module(value.__name__) and id(vars(value)) not in map(id, namespaces):
                        namespaces.append(vars(value))
                elif not name.startswith("__") and self._is_new((id(namespace), name), namespace):
                    self._save_variable(namespace, name, value)

    def _save_variable(self, namespace: dict[str, Any], name: str, value: Any) -> None:
        def restore() -> object:
            return namespace.pop(name) if value is _MISSING else namespace.update({name: value})

        self._saved.append((name, lambda: namespace.get(name, _MISSING) is value, restore))
        self._follow(name, [value])

    def _save_attribute(self, name: str, holder: Any, attribute: str, is_own: bool = True) -> None:
        def read() -> Any:
            with contextlib.suppress(AttributeError, ValueError):
                return getattr(holder, attribute)
            return _MISSING

        def restore() -> None:
            return delattr(holder, attribute) if value is _MISSING else object.__setattr__(holder, attribute, value)

        value = read()
        if is_own:
            self._saved.append((name, lambda: read() is value, restore))
        self._follow(name, [value] if is_own or callable(value) else [])

    def _visit_class(self, kind: type) -> None:
        if not tracebacks.is_users_module(kind.__module__):
            return

        def read() -> dict[str, Any]:
            return {key: value for key, value in vars(kind).items() if not (key[0] == key[-1] == "_")}

        def restore() -> None:
            for key in read().keys() - saved.keys():
                delattr(kind, key)
            for key in [key for key, value in saved.items() if vars(kind).get(key, _MISSING) is not value]:
                setattr(kind, key, saved[key])

        saved = read()
        self._saved.append((f"an attribute of {kind.__name__}", lambda: _same_items(read(), saved), restore))
        for key, value in vars(kind).items():
            self._follow(f"{kind.__name__}.{key}", [value] if key in saved or callable(value) else [])
        self._follow(kind.__name__, kind.__bases__)

    def _visit_object(self, name: str, value: Any) -> None:
        self._follow(name, [type(value)])
        if isinstance(fields := getattr(value, "__dict__", None), dict) and self._is_new(id(fields), fields):
            saved = dict(fields)
            self._saved.append((name, lambda: _same_items(fields, saved), lambda: _refill(fields, saved)))
            for key, field in saved.items():
                self._follow(f"self.{key}" if name == "self" else name, [field])
        for kind in (each for each in type(value).__mro__ if tracebacks.is_users_module(each.__module__)):
            for slot in [key for key, each in vars(kind).items() if isinstance(each, types.MemberDescriptorType)]:
                self._save_attribute(name, value, slot)

    def _visit_contents(self, name: str, value: Any) -> bool:
        """Saves the contents of a container, a random generator or an array. It returns False for anything else."""
        kind = type(value)
        if isinstance(value, tuple | frozenset):
            self._follow(name, value)
        elif isinstance(value, dict):
            items = dict(value)
            self._saved.append((name, lambda: _same_items(value, items), lambda: _refill(value, items)))
            self._follow(name, [*items, *items.values()])
        elif isinstance(value, list | collections.deque | set | bytearray):
            parts = list(value)
            self._saved.append((name, lambda: _same(value, parts), lambda: _refill(value, parts)))
            self._follow(name, parts)
        elif hasattr(kind, "getstate") and hasattr(kind, "setstate") and kind.__name__ != "SystemRandom":
            state = value.getstate()
            self._saved.append((name, lambda: value.getstate() == state, lambda: value.setstate(state)))
        elif kind.__name__ == "ndarray" and value.flags.writeable:
            array, copy_to = copy.copy(value), sys.modules["numpy"].copyto
            self._saved.append((name, lambda: value.tobytes() == array.tobytes(), lambda: copy_to(value, array)))
        else:
            return False
        return True


def _names_in(code: types.CodeType) -> list[str]:
    inner = [name for part in code.co_consts if isinstance(part, types.CodeType) for name in _names_in(part)]
    return list(dict.fromkeys([*code.co_names, *inner]))


def _is_reserved(name: object) -> bool:
    """Whether Python made this variable, like the `__classdict__` through which annotations read their class."""
    return str(name).startswith("__") and str(name).endswith("__")


def _is_users_object(value: Any) -> bool:
    """Whether its attributes belong to the user. A card from a sheet counts, being a `str` with attributes."""
    return tracebacks.is_users_module(type(value).__module__) or isinstance(value, types.SimpleNamespace | str)


def _may_change(value: Any) -> bool:
    """Whether an object of an unknown type may be mutable. By Python's convention, such an object has no hash."""
    home = type(value).__module__
    is_changing = type(value).__hash__ is None or isinstance(value, Iterator) or home.startswith("numpy.random")
    return is_changing and not home.startswith("simcli.")


def _same(now: Any, saved: list[Any]) -> bool:
    if isinstance(now, set):
        return now == set(saved)
    return len(now) == len(saved) and all(map(operator.is_, now, saved))


def _same_items(now: dict[Any, Any], saved: dict[Any, Any]) -> bool:
    return _same(now, list(saved)) and _same(now.values(), list(saved.values()))


def _refill(container: Any, saved: Any) -> None:
    container.clear()
    if isinstance(container, collections.Counter):
        dict.update(container, saved)
    else:
        (container.update if isinstance(container, dict | set) else container.extend)(saved)


@contextlib.contextmanager
def unchanged(*roots: Any) -> Iterator[None]:
    """Restores all that can be reached from `roots` afterwards, so that trial games leave nothing behind."""
    before = Snapshot(*roots)
    try:
        yield
    finally:
        before.restore()


def first_seen(kind: type) -> Snapshot:
    """The state of a game's or a strategy's class before this command played with it, in this process."""
    if kind not in _FIRST_SEEN:
        _FIRST_SEEN[kind] = Snapshot(kind)
    return _FIRST_SEEN[kind]


def restore_first_seen() -> None:
    for snapshot in reversed(_FIRST_SEEN.values()):  # where two hold the same object, the earlier value wins
        snapshot.restore()


def advice(changed: list[str]) -> str:
    shown = names.listing([*dict.fromkeys(changed)][:MAX_NAMES_SHOWN])
    return (
        f"Playing has changed {shown}. Keep all that changes on the "
        "state, and let setup make its own copy of a list, a dict or a card, with copy.deepcopy."
    )


def forget() -> None:
    """Drops the snapshots, since a user may change anything between two commands."""
    _FIRST_SEEN.clear()

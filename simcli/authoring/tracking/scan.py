# compiled by mypyc
"""Finds every pile on a table, wherever it is kept, and lists what lies in the open."""

from __future__ import annotations

from typing import Any, Final, final

from mypy_extensions import i64

from simcli.authoring.tracking import guards
from simcli.authoring.tracking.copying import (
    COLLECTION,
    FROZEN,
    IMMUTABLE,
    OBJECT,
    PILE,
    PILE_CLASS,
    ROW,
    TUPLE,
    category_of,
    fields_of,
    is_constant,
    set_fields,
)

PROXY_CLASS: Final[Any] = guards.PileProxy
_GUARDED: Final = guards.GUARDED
_BUILT_IN: Final = frozenset(["round", "turn", "first", "scores"])
_LIST: Final[Any] = list
_DICT: Final[Any] = dict
_COPY_DICT: Final[Any] = _DICT.copy


@final
class Node:
    """A pile, or something that holds piles: then `children` has their places, by index, key or name."""

    def __init__(self, value: Any, children: dict[Any, Node] | None) -> None:
        self.value = value
        self.children: Final = children
        self.size: Final[i64] = len(value) if children is not None and isinstance(value, list) else -1
        self.latest = value  # the pile or stand-in that was last seen there
        self.owner: Final[int] = -1 if children is not None else getattr(pile_of(value), "owner", -1)


def pile_of(value: Any) -> Any:
    return value.pile if type(value) is PROXY_CLASS else value


@final
class StateScan:
    """One walk over a table. It puts each of `swaps` in the place of the thing with that id.

    With `guarding`, a list or dict that holds piles is also swapped for one that notices their replacement.
    """

    def __init__(self, state: Any, guarding: bool, swaps: dict[int, Any] | None = None) -> None:
        self._guarding: Final = guarding
        self._swaps: Final = swaps
        self._seats: Final[i64] = state.seats
        self.visited: Final[dict[int, Node | None]] = {id(state): None}
        self.piles: Final[list[Any]] = []
        self.containers: Final[list[Node]] = []
        self.open_lists: Final[list[Any]] = []
        self._open_values: Final[list[Any]] = []  # whatever may be a card that lies in the open
        self._numbers: Final[list[Any]] = []  # likewise, but more likely a count of something
        self._per_seat: Final[list[tuple[Any, list[Any]]]] = []  # a list as long as the table, and a copy of it
        self._counts: Final[list[dict[Any, Any]]] = []  # copies of the dicts with numbers, such as {"Gold": 30}
        attributes: dict[Any, Any] = state.__dict__
        children: dict[Any, Node] = {}
        aliases: list[Any] = []
        for name, value in attributes.items():
            if type(value) is PILE_CLASS:
                aliases.append(name)
            elif name not in _BUILT_IN and (node := self._visit(value, True)) is not None:
                children[name] = node
            elif swaps is not None and id(value) in swaps:
                attributes[name] = swaps[id(value)]
        for name in aliases:  # `state.current = state.hands[seat]` is another name for a pile, and not its place
            is_new = id(attributes[name]) not in self.visited
            if (node := self._visit(attributes[name], True)) is not None and is_new:
                children[name] = node
            elif swaps is not None and id(attributes[name]) in swaps:
                attributes[name] = swaps[id(attributes[name])]
        for name, node in children.items():
            attributes[name] = node.value
        self.root: Final = Node(attributes, children)
        self.containers.append(self.root)

    def _visit(self, value: Any, is_named: bool) -> Node | None:
        if isinstance(value, str):
            self._open_values.append(value)
            return None
        if isinstance(value, int) or value is None:
            if type(value) is int:
                (self._numbers if is_named else self._open_values).append(value)
            return None
        if self._swaps is not None:
            value = self._swaps.get(id(value), value)
        kind = type(value)
        category = i64(PILE) if kind is PROXY_CLASS else category_of(kind)
        if category == IMMUTABLE or ((category == TUPLE or category == FROZEN) and is_constant(value)):
            self._open_values.append(value)
            return None
        key: Any = id(value)  # boxed once
        if key in self.visited:
            return self.visited[key]
        self.visited[key] = None
        if category == PILE or category == ROW:
            self.piles.append(pile_of(value))
            node: Node | None = Node(value, None)
        else:
            node = self._visit_container(value, category)
        if node is not None:
            self.visited[key] = node
            if node.value is not value:
                self.visited[id(node.value)] = node
        return node

    def _visit_container(self, value: Any, category: i64) -> Node | None:
        children: dict[Any, Node] | None = None
        if isinstance(value, list):
            per_seat, has_numbers = len(value) == self._seats, False
            for at, item in enumerate(value):
                if isinstance(item, str):
                    self._open_values.append(item)
                elif per_seat and type(item) is int:
                    has_numbers = True
                else:
                    children = self._add_child(children, at, item, False)
            if has_numbers:
                self._per_seat.append((value, list(value)))
            if children is None:
                self.open_lists.append(value)
        elif isinstance(value, dict):
            has_numbers = False
            for key, item in value.items():
                if type(item) is int:
                    has_numbers = True
                else:
                    children = self._add_child(children, key, item, True)
            if has_numbers:
                self._counts.append(_COPY_DICT(value))
        elif category == TUPLE or category == COLLECTION:
            for at, item in enumerate(value):
                children = self._add_child(children, at, item, False)
        elif category == OBJECT or category == FROZEN:
            self._open_values.append(value)
            for name, item in fields_of(value).items():
                children = self._add_child(children, name, item, True)
        return None if children is None else self._container_node(value, category, children)

    def _add_child(
        self, children: dict[Any, Node] | None, key: Any, item: Any, is_named: bool
    ) -> dict[Any, Node] | None:
        node = self._visit(item, is_named)
        if node is None and self._swaps is not None and id(item) in self._swaps:
            node = Node(self._swaps[id(item)], {})  # a plain list, in place of a pile that is done with
        if node is None:
            return children
        found = {} if children is None else children
        found[key] = node
        return found

    def _container_node(self, value: Any, category: i64, children: dict[Any, Node]) -> Node:
        holds_piles = False
        for key, node in children.items():
            holds_piles = holds_piles or node.children is None
            if item_at(value, key) is not node.value:
                value = with_item(value, key, node.value)
        if holds_piles and category == OBJECT:
            guards.guard_class(type(value))
        elif holds_piles and self._guarding and type(value) in _GUARDED:
            value = _GUARDED[type(value)](value)
        self.containers.append(Node(value, children))
        return self.containers[-1]

    def open_cards(self, wanted: set[Any], with_numbers: bool) -> dict[Any, int]:
        """How many of each of some cards lie in the open, by their `identity`.

        `with_numbers` also takes for cards the numbers that are more likely counts, such as each seat's coins.
        """
        counts = dict.fromkeys(wanted, 0)
        lists = [items for home, items in self._per_seat if with_numbers or len(home) != self._seats]
        listed = [item for items in lists for item in items if type(item) is int]
        keyed = [(key, item) for each in self._counts for key, item in each.items() if type(item) is int]
        numbers = self._numbers + [count for _, count in keyed] if with_numbers else []
        for value in self._open_values + listed + numbers:
            if (key := identity(value)) in counts:
                counts[key] += 1
        for key, count in keyed:
            if key in counts and (with_numbers or type(key) is not int):
                counts[key] += count
        return counts


def identity(card: Any) -> Any:
    """What tells cards apart: a value stands for itself, and an object that can change for that very object."""
    return card if isinstance(card, str) or is_constant(card) else (id, id(card))


def item_at(container: Any, key: Any) -> Any:
    """None if there is no such item."""
    if isinstance(container, dict):
        return container.get(key)
    if isinstance(key, int):
        is_sequence = isinstance(container, (list, tuple)) or hasattr(container, "popleft")
        return container[key] if is_sequence and 0 <= key < len(container) else None
    category = category_of(type(container))
    return fields_of(container).get(key) if category == OBJECT or category == FROZEN else None


def with_item(container: Any, key: Any, item: Any) -> Any:
    """Changes a holder, past any guard, and returns it. A tuple is made anew."""
    if isinstance(container, tuple):
        parts = [item if at == key else part for at, part in enumerate(container)]
        make: Any = getattr(container, "_make", tuple)
        return make(parts)
    if isinstance(container, list):
        _LIST.__setitem__(container, key, item)
    elif isinstance(container, dict):
        _DICT.__setitem__(container, key, item)
    elif isinstance(key, int):
        if hasattr(container, "popleft"):
            container[key] = item
    else:
        set_fields(container, {key: item})
    return container

"""Notices at once when the rules put a plain list in a pile's place, so that `draw` and `show` work on the next line.

Whatever these guards miss is covered when the action ends: see `covers`.
"""

from __future__ import annotations

import collections
from collections.abc import Callable
from typing import Any

from simcli.authoring.pieces import FaceDownRow, PerSeat, Pile
from simcli.authoring.tracking.journal import Journal

Setter = Callable[[Any, Any, Any], None]


class PileProxy(collections.UserList[Any]):
    """A plain list in a pile's place, until the action ends.

    A real pile would be a copy, and the rules may still change the list under another name:
    `state.deck = cards; state.shuffle(cards)`.
    """

    __class__ = list  # type: ignore[assignment]  # for `isinstance`, and so that slices and sums are plain lists
    __hash__ = None

    def __init__(self, cards: list[Any], pile: Any) -> None:
        self.data = cards
        self.pile = pile  # takes this one's place afterwards
        self._is_new = True

    @property
    def back(self) -> str:
        return str(self.pile.back)

    @property
    def journal(self) -> Journal:
        journal: Journal = self.pile.journal
        return journal

    def synced_pile(self) -> Any:
        """The pile, with the cards that the list holds now."""
        if self._is_new or list(map(id, self.data)) != list(map(id, self.pile)):
            self.pile[:] = self.data
            self._is_new = False
        return self.pile

    def draw(self, count: int | None = None) -> Any:
        pile = Pile(self.data)
        cards = pile.draw(count)
        del self.data[len(pile) :]
        return cards

    def show(self, *arguments: Any, **keywords: Any) -> None:
        self.synced_pile().show(*arguments, **keywords)

    def __iter__(self) -> Any:
        return iter(self.data)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return list, (list(self.data),)

    def __copy__(self) -> Any:
        return list(self.data)


_PILE_TYPES = (Pile, FaceDownRow, PileProxy)


def _guarded(put: Setter, get: Callable[[Any, Any], Any]) -> Setter:
    def guard(container: Any, key: Any, value: Any) -> None:
        old = get(container, key) if type(value) is list else None
        put(container, key, value)
        if type(old) in _PILE_TYPES:
            old.journal.replaced()  # type: ignore[union-attr]

    guard.guards_piles = True  # type: ignore[attr-defined]
    return guard


class GuardedList(list[Any]):
    __slots__ = ()
    __setitem__ = _guarded(list.__setitem__, list.__getitem__)


class GuardedDict(dict[Any, Any]):
    __slots__ = ()
    __setitem__ = _guarded(dict.__setitem__, dict.get)


GUARDED: dict[Any, Any] = {list: GuardedList, PerSeat: GuardedList, dict: GuardedDict}


def guard_class(kind: Any) -> None:
    """Guards the attributes of a class of the user's, such as a `Player` with a `deck`."""
    if not hasattr(kind.__setattr__, "guards_piles") and kind.__module__ != "types":
        kind.__setattr__ = _guarded(kind.__setattr__, lambda container, name: getattr(container, name, None))

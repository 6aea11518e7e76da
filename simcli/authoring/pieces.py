"""Things that not every seat can see. Views and samples follow from them.

Each change to a pile or a row is noted in the journal of the action that is under way.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import Any, NoReturn, Self, SupportsIndex

from simcli.authoring.tracking.journal import (
    ANYWHERE,
    BOTTOM,
    CLOSED,
    PUT,
    SHOWN,
    SORTED,
    TOOK,
    TOP,
    WHOLE,
    Memory,
)

# Who sees something is a set of seats, held as bits.
NO_SEATS = 0
ALL_SEATS = -1
Seats = int | Iterable[int] | None
_list: Any = list  # its methods change a pile without a note, and are faster than `super()`


def bits_of(seats: Seats, default: int) -> int:
    if seats is None:
        return default
    return sum({1 << operator.index(seat) for seat in (seats if isinstance(seats, Iterable) else [seats])})


class Pile(list[Any]):
    """A list of cards that only some seats see: a deck, a hand, or cards put aside. Its top is its end."""

    __slots__ = ("back", "journal", "memory", "owner", "seen_by")

    def __init__(self, cards: Iterable[Any] = (), back: str = "", owner: int = -1, seen_by: int = NO_SEATS) -> None:
        _list.extend(self, cards)
        self.back = back
        self.owner = owner
        self.seen_by = seen_by  # the seats that see whatever it holds
        self.memory: Memory | None = None  # what the others know of it
        self.journal = CLOSED

    def draw(self, count: int | None = None) -> Any:
        """Takes the top card; or a list of `count` cards, or of as many as are left."""
        if count is not None:
            cards = self[-count:] if count > 0 else []
            _list.__delitem__(self, slice(len(self) - len(cards), None))
            self.journal.note(TOOK, self, TOP, cards)
            return cards[::-1]
        if not self:
            raise IndexError("there is no card left to draw")
        card = _list.pop(self)
        self.journal.note(TOOK, self, TOP, [card])
        return card

    def show(self, to: Seats = None, always: bool = False) -> None:
        """Shows a seat, some seats or everyone the cards that it holds now; with `always`, all later ones too."""
        if always:
            self.seen_by |= bits_of(to, ALL_SEATS)
        else:
            self.journal.note(SHOWN, self, WHOLE, self[:], bits_of(to, ALL_SEATS))

    def append(self, card: Any) -> None:
        _list.append(self, card)
        self.journal.note(PUT, self, TOP, [card])

    def extend(self, cards: Iterable[Any]) -> None:
        added = list(cards)
        _list.extend(self, added)
        self.journal.note(PUT, self, TOP, added)

    def __iadd__(self, cards: Iterable[Any]) -> Self:  # type: ignore[misc]
        self.extend(cards)
        return self

    def __imul__(self, times: SupportsIndex) -> Self:
        self[:] = self[:] * times
        return self

    def insert(self, index: SupportsIndex, card: Any) -> None:
        _list.insert(self, index, card)
        self.journal.note(PUT, self, BOTTOM if index == 0 else ANYWHERE, [card])

    def pop(self, index: SupportsIndex = -1) -> Any:
        card = _list.pop(self, index)
        self.journal.note(TOOK, self, TOP if index == -1 else _end(index), [card])
        return card

    def remove(self, card: Any) -> None:
        self.journal.note(TOOK, self, ANYWHERE, [_list.pop(self, _index(self, card))])

    def clear(self) -> None:
        cards = self[:]
        _list.clear(self)
        self.journal.note(TOOK, self, TOP, cards)

    def __delitem__(self, index: Any) -> None:
        cards = self[index] if isinstance(index, slice) else [self[index]]
        _list.__delitem__(self, index)
        self.journal.note(TOOK, self, _end(index), cards)

    def __setitem__(self, index: Any, new: Any) -> None:
        if isinstance(index, slice):
            taken, put = self[index], list(new)
            _list.__setitem__(self, index, put)
        else:
            taken, put = [self[index]], [new]
            _list.__setitem__(self, index, new)
        where = WHOLE if index == slice(None) else ANYWHERE
        self.journal.note(TOOK, self, where, taken)
        self.journal.note(PUT, self, where, put)

    def sort(self, **how: Any) -> None:
        _list.sort(self, **how)
        self.journal.note(SORTED, self, WHOLE, [])

    def reverse(self) -> None:
        _list.reverse(self)
        self.journal.note(SORTED, self, WHOLE, [])

    def __reduce__(self) -> tuple[Any, ...]:
        return Pile, ((), self.back, self.owner, self.seen_by), None, iter(self)


def _index(pile: Pile, card: Any) -> int:
    try:
        return pile.index(card)
    except ValueError:
        raise ValueError(f"{card!r} is not in the pile") from None


def _end(index: Any) -> int:
    """The end of a pile that an index or a slice names, whatever the pile's size."""
    if isinstance(index, slice):
        return ANYWHERE if index.step else TOP if index.stop is None else BOTTOM if not index.start else ANYWHERE
    return TOP if index == -1 else BOTTOM if index == 0 else ANYWHERE


class FaceDownRow(list[Any]):
    """Face-down cards in fixed places, which are turned up one by one. An empty place holds None."""

    __slots__ = ("always", "back", "journal", "seen_by")

    def __init__(
        self,
        cards: Iterable[Any] = (),
        back: str = "",
        seen_by: Iterable[int] | None = None,
        always: Iterable[int] | None = None,
    ) -> None:
        super().__init__(cards)
        self.back = back
        self.seen_by = [NO_SEATS] * len(self) if seen_by is None else list(seen_by)  # by place, for its present card
        self.always = list(self.seen_by if always is None else always)  # likewise, for whatever lies there
        self.journal = CLOSED

    def show(self, place: int, to: Seats = None, always: bool = False) -> None:
        """Shows a seat, some seats or everyone the card in this place; with `always`, all later ones too."""
        self.seen_by[place] |= bits_of(to, ALL_SEATS)
        if always:
            self.always[place] |= bits_of(to, ALL_SEATS)

    def __setitem__(self, index: Any, new: Any) -> None:
        if isinstance(index, slice):
            for place, card in enumerate(self):
                self.journal.note(TOOK, self, place, [card], self.always[place])
            _list.__setitem__(self, index, new)
            self.always = (self.always + [NO_SEATS] * len(self))[: len(self)]
            self.seen_by = list(self.always)
            for place, card in enumerate(self):
                self.journal.note(PUT, self, place, [card])
            return
        old, place = self[index], operator.index(index) % len(self)
        _list.__setitem__(self, place, new)
        self.journal.note(TOOK, self, place, [old], self.seen_by[place])
        self.journal.note(PUT, self, place, [new])
        self.seen_by[place] = self.always[place]

    def _fixed(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("the places of a row are fixed. To empty one, set it to None")

    append = extend = insert = pop = remove = clear = sort = reverse = __delitem__ = __iadd__ = _fixed

    def __reduce__(self) -> tuple[Any, ...]:
        return FaceDownRow, (list(self), self.back, self.seen_by, self.always)


class Secret:
    """One `value` out of `options`, such as a covered die. To a seat that does not see it, all are equally likely."""

    __slots__ = ("always", "held", "options", "seen_by")

    def __init__(
        self, value: Any, options: tuple[Any, ...], seen_by: int = NO_SEATS, always: int | None = None
    ) -> None:
        self.held = value
        self.options = options
        self.seen_by = seen_by  # the present value
        self.always = seen_by if always is None else always

    @property
    def value(self) -> Any:
        return self.held

    @value.setter
    def value(self, value: Any) -> None:
        self.held, self.seen_by = value, self.always

    def show(self, to: Seats = None, always: bool = False) -> None:
        """Shows a seat, some seats or everyone the value; with `always`, all later ones too."""
        self.seen_by |= bits_of(to, ALL_SEATS)
        if always:
            self.always |= bits_of(to, ALL_SEATS)

    def _unopened(self, *_: object) -> NoReturn:
        raise TypeError("this is a secret: use its .value")

    __eq__ = __ne__ = __bool__ = _unopened
    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return f"secret({self.value!r})"


class PerSeat(list[Any]):
    """A list with an entry for each seat. One that the set-up makes is measured, and its numbers can be given."""

    __slots__ = ()

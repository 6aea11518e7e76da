"""Things that not every seat can see. Views and samples follow from them."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import Any, NoReturn

# Who sees something is a set of seats, held as bits.
NOBODY = 0
EVERYONE = -1
Seats = int | Iterable[int] | None


def bits_of(seats: Seats, default: int) -> int:
    if seats is None:
        return default
    return sum({1 << operator.index(seat) for seat in (seats if isinstance(seats, Iterable) else [seats])})


class Pile(list[Any]):
    """A list of cards that only some seats see: a deck, a hand, or cards put aside. Its top is its end."""

    __slots__ = ("back", "owner", "seen_by")

    def __init__(self, cards: Iterable[Any] = (), back: str = "", owner: int = -1, seen_by: int = NOBODY) -> None:
        self.extend(cards)
        self.back = back
        self.owner = owner
        self.seen_by = seen_by

    def draw(self, count: int | None = None) -> Any:
        """Takes the top card; or a list of `count` cards, or of as many as are left."""
        if count is not None:
            cards = self[: -count - 1 : -1] if count > 0 else []
            del self[len(self) - len(cards) :]
            return cards
        if not self:
            raise IndexError("there is no card left to draw")
        return self.pop()

    def show(self, to: Seats = None) -> None:
        """From now on a seat, some seats or everyone sees this pile."""
        self.seen_by |= bits_of(to, EVERYONE)

    def hide(self) -> None:
        """From now on only its owner, if it has one, sees this pile."""
        self.seen_by = NOBODY if self.owner < 0 else 1 << self.owner


class Row(list[Any]):
    """Face-down cards in fixed places, which are turned up one by one. An empty place holds None."""

    __slots__ = ("back", "seen_by")

    def __init__(self, cards: Iterable[Any] = (), back: str = "", seen_by: Iterable[int] | None = None) -> None:
        super().__init__(cards)
        self.back = back
        self.seen_by = [NOBODY] * len(self) if seen_by is None else list(seen_by)

    def show(self, place: int, to: Seats = None) -> None:
        """From now on a seat, some seats or everyone sees what lies in this place."""
        self.seen_by[place] |= bits_of(to, EVERYONE)

    def hide(self, place: int) -> None:
        self.seen_by[place] = NOBODY

    def _fixed(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("the places of a row are fixed. To empty one, set it to None")

    append = extend = insert = pop = remove = clear = sort = reverse = __delitem__ = __iadd__ = _fixed

    def __reduce__(self) -> tuple[Any, ...]:
        return Row, (list(self), self.back, self.seen_by)


class Secret:
    """One `value` out of `options`, such as a covered die. To a seat that does not see it, all are equally likely."""

    __slots__ = ("options", "seen_by", "value")

    def __init__(self, value: Any, options: tuple[Any, ...], seen_by: int = NOBODY) -> None:
        self.value = value
        self.options = options
        self.seen_by = seen_by

    def show(self, to: Seats = None) -> None:
        """From now on a seat, some seats or everyone sees the value."""
        self.seen_by |= bits_of(to, EVERYONE)

    def _unopened(self, *_: object) -> NoReturn:
        raise TypeError("this is a secret: use its .value")

    __eq__ = __ne__ = __bool__ = _unopened
    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return f"secret({self.value!r})"


class PerSeat(list[Any]):
    """A list with an entry for each seat. One that the set-up makes is measured, and its numbers can be given."""

    __slots__ = ()

# compiled by mypyc
"""A record of what one action did to the piles. `knowledge` works out from it what each seat still knows."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, final

from mypy_extensions import i64, u64

from simcli.engine.rng import Rng

# The kinds of event.
TOOK: Final = 0
PUT: Final = 1
SHOWN: Final = 2
SHUFFLED: Final = 3
SORTED: Final = 4
COPIED: Final = 5  # the pile stands in for an earlier one

# Where cards were taken or put. In a row, it is the number of the place instead.
TOP: Final = -1
BOTTOM: Final = -2
ANYWHERE: Final = -3
WHOLE: Final = -4  # a whole new list took the place of the pile's cards

# Memory is kept for each seat, and under this number for an onlooker, who knows only what every seat knows.
ONLOOKER: Final = 62

# By seat: the index in the pile of each card as that seat pictures it, or -1 for a card that it does not know; and
# whether it knows their order. It is replaced and never changed, so that copies share it.
Memory = dict[int, tuple[tuple[int, ...], bool]]


@final
class Event:
    def __init__(self, kind: i64, pile: Any, where: i64, cards: list[Any], detail: Any, after_chance: bool) -> None:
        self.kind: Final = kind
        self.pile: Final = pile
        self.where: Final = where
        self.cards: Final = cards
        self.detail: Final = detail  # the seats that saw the cards, as bits; or the earlier pile
        self.after_chance: Final = after_chance  # a die or a sealed choice may have decided it


@final
class PileStart:
    """A pile as it was before the action."""

    def __init__(self, pile: Any) -> None:
        cards: list[Any] = pile
        self.pile: Final = pile
        self.size: Final[i64] = len(cards)
        self.owner: Final[int] = pile.owner
        self.seen_by: Final[int] = pile.seen_by
        self.memory: Final[Memory | None] = pile.memory
        self.cards: Final = cards.copy() if self.seen_by or self.memory is not None else None


@final
class Journal:
    """A closed journal records nothing: a pile that changes outside an action is simply forgotten."""

    def __init__(self, rng: Rng | None = None, sealed: bool = False) -> None:
        self._rng = rng
        self._rng_state: u64 = u64(0) if rng is None else rng.state
        self.sealed = sealed  # sealed choices have a part in it
        self.events: list[Event] = []
        self.starts: dict[int, PileStart] = {}  # by the pile's id
        self.on_replace: Callable[[], None] | None = None  # is called when something takes a pile's place

    def watch(self, pile: Any) -> None:
        pile.journal = self
        key: Any = id(pile)  # boxed once
        if key not in self.starts:
            self.starts[key] = PileStart(pile)

    def note(self, kind: i64, pile: Any, where: i64, cards: list[Any], detail: Any = 0) -> None:
        if self._rng is not None:
            self.events.append(Event(kind, pile, where, cards, detail, self.has_drawn_chance()))
        elif kind == SHOWN:
            seats = [seat for seat in range(ONLOOKER + 1) if detail >> seat & 1]
            pile.memory = {**(pile.memory or {}), **dict.fromkeys(seats, (tuple(range(len(cards))), True))}
        elif getattr(pile, "memory", None) is not None:
            pile.memory = None

    def has_drawn_chance(self) -> bool:
        return self.sealed or (self._rng is not None and self._rng.state != self._rng_state)

    def shuffle(self, cards: list[Any], rng: Rng) -> None:
        """Shuffles what will be a pile's cards. That decides nothing else, so it does not count as chance."""
        before = rng.state
        rng.shuffle(cards)
        if before == self._rng_state:
            self._rng_state = rng.state

    def replaced(self) -> None:
        if self.on_replace is not None:
            self.on_replace()

    def close(self) -> None:
        self._rng, self.on_replace = None, None
        self.events, self.starts = [], {}


CLOSED: Final = Journal()

"""The table of a game that is written in plain Python."""

from __future__ import annotations

import copy
import operator
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from simcli.api.pieces import EVERYONE, NOBODY, PerSeat, Pile, Row, Seats, Secret, bits_of
from simcli.api.plain.backs import with_deck
from simcli.core.rng import Rng

ROLE_BACK = "roles"
LARGE_DIE = 1 << 32  # `Rng.below` takes fewer sides


class State:
    """Holds whatever the rules put on it, as in `state.coins = state.per_seat(10)`. Seats count from 0.

    Every seat sees all of it, apart from what `shuffled`, `deal`, `face_down`, `row` and `secret` return.
    """

    __slots__ = ("__dict__", "_backs", "_out", "_result", "_role_names", "rng", "seats")

    def __init__(self, seats: int, rng: Rng, role_names: Sequence[str] = ()) -> None:
        self.__dict__ = {}  # Python reads this kind faster than the one that it would make
        self.seats = seats
        self.rng = rng
        self._role_names = role_names
        # These three are replaced and never changed, so that copies share them.
        self._backs: dict[str, int] = {}
        self._out: tuple[int, ...] = ()
        self._result: tuple[Any, bool] | None = None

        self.round = 1
        self.turn: Any = 0  # the seat to move; or a list of seats, who make sealed choices at once
        self.first = 0  # the seat that starts a round
        self.scores: list[Any] = [0] * seats
        if role_names:
            self.roles: list[Any] = [None] * seats

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

        def __setattr__(self, name: str, value: Any) -> None: ...

    # Seats and turns.

    def per_seat(self, start: Any) -> list[Any]:
        """A list with a copy of `start` for each seat."""
        if type(start) is int:
            return PerSeat([start] * self.seats)
        return PerSeat([copy.deepcopy(start) for _ in range(self.seats)])

    @property
    def everyone(self) -> list[int]:
        """The seats that are still in the game."""
        if not self._out:
            return list(range(self.seats))
        return [seat for seat in range(self.seats) if seat not in self._out]

    def next_turn(self) -> None:
        """Passes the turn to the next seat. A new round starts when it comes back to `first`."""
        if type(self.turn) is not int and _is_several(self.turn):
            raise ValueError("several seats have the turn, so there is no next one. Set state.turn to a seat")
        for _ in range(self.seats):
            self.turn = (self.turn + 1) % self.seats
            self.round += self.turn == self.first
            if self.turn not in self._out:
                return

    def next_round(self, first: int | None = None) -> None:
        """Starts a round: with the seat `first`, or else as the last one started."""
        self.round += 1
        if first is not None:
            self.first = self._seat(first)
        if first is not None or not _is_several(self.turn):
            self.turn = min(self.everyone, key=self._after_first, default=self.first)

    def _after_first(self, seat: int) -> int:
        return (seat - self.first) % self.seats

    def eliminate(self, seat: int) -> None:
        """Puts a seat out. If that leaves one seat or one team, it wins."""
        if self._seat(seat) not in self._out:
            self._out = (*self._out, self._seat(seat))

    def finish(self, winner: int | str | Iterable[int] | None = None, draw: bool = False) -> None:
        """Ends the game. The winner is a seat, some seats, a role or a team; or else the highest score."""
        if winner is not None and not isinstance(winner, str):
            winner = tuple(map(self._seat, winner)) if isinstance(winner, Iterable) else (self._seat(winner),)
        self._result = (winner, bool(draw) or winner == ())

    # Chance.

    def roll(self, sides: int = 6, dice: int = 1) -> int:
        """The total of some dice, rolled in the open."""
        if type(sides) is not int or not 0 < sides < LARGE_DIE:
            return sum(map(self.rng.randint, [1] * dice, [sides] * dice))
        if dice == 1:
            return self.rng.below(sides) + 1
        return sum(map(self.rng.below, [sides] * dice)) + max(dice, 0)

    def shuffle(self, cards: list[Any]) -> None:
        self.rng.shuffle(cards)

    def shuffled(self, cards: Iterable[Any], back: object = "") -> Pile:
        """A face-down deck of these cards. Decks that share a card look alike from behind, unless given a `back`."""
        deck = Pile(sorted(cards, key=repr) if isinstance(cards, set | frozenset) else cards, str(back))
        self.rng.shuffle(deck)
        if not deck.back:
            self._backs = with_deck(self._backs, deck)
        return deck

    # What is not for all to see.

    def deal(self, deck: Pile, count: int = 0) -> list[Pile]:
        """A private hand for each seat, of `count` cards from a deck."""
        return PerSeat(self.face_down(deck, count, owner=seat) for seat in range(self.seats))

    def face_down(self, deck: Pile, count: int = 0, owner: int | None = None) -> Pile:
        """A pile of `count` cards from a deck, which only its `owner` sees, or nobody."""
        pile = Pile(_taken(deck, count), deck.back, -1 if owner is None else self._seat(owner))
        pile.hide()
        return pile

    def row(self, deck: Pile, count: int) -> Row:
        """`count` cards from a deck, face down in fixed places."""
        return Row(_taken(deck, count), deck.back)

    def secret(self, options: Iterable[Any], seen_by: Seats = None) -> Secret:
        """One of the `options` at random, as its `.value`, which only the seats `seen_by` see."""
        listed = tuple(sorted(options, key=repr) if isinstance(options, set | frozenset) else options)
        return Secret(self.rng.choice(listed), listed, bits_of(seen_by, NOBODY))

    def deal_roles(self, roles: Iterable[str] | None = None, secret: bool = False) -> None:
        """Gives each seat one of these roles, or of the game's, as `roles[seat]`. A secret one only that seat sees."""
        if not self._role_names:
            raise ValueError('the game declares no roles. Add a line such as: roles = ["spy", "guard"]')
        deck = self.shuffled(self._role_names if roles is None else roles, ROLE_BACK)
        if len(deck) < self.seats:
            raise ValueError(f"{len(deck)} roles are too few for {self.seats} seats. Pass a list that repeats some")
        seen_by = [1 << seat if secret else EVERYONE for seat in range(self.seats)]
        self.roles = Row(deck.draw(self.seats), ROLE_BACK, seen_by)
        if secret and deck:
            self.spare_roles = deck

    def _seat(self, seat: Any) -> int:
        if isinstance(seat, bool) or not 0 <= operator.index(seat) < self.seats:
            raise ValueError(f"there is no seat {seat}: in Python they count from 0 to {self.seats - 1}")
        return operator.index(seat)


def _is_several(turn: object) -> bool:
    return hasattr(turn, "__iter__")


def _taken(deck: Pile, count: int) -> list[Any]:
    if not isinstance(deck, Pile):
        raise TypeError("cards are dealt from a deck: make one with state.shuffled(cards)")
    if count > len(deck):
        raise ValueError(f"the deck runs out: {count} cards are wanted, and {len(deck)} are left")
    cards: list[Any] = deck.draw(count)
    return cards

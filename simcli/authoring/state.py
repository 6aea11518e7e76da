"""The table of a game that is written in plain Python."""

from __future__ import annotations

import copy
import operator
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from simcli.authoring.pieces import ALL_SEATS, NO_SEATS, FaceDownRow, PerSeat, Pile, Seats, Secret, bits_of
from simcli.authoring.tracking.deck_groups import ANY_BACK, with_deck, with_named_deck
from simcli.authoring.tracking.guards import PileProxy
from simcli.authoring.tracking.journal import ANYWHERE, PUT, SHUFFLED, TOP, WHOLE
from simcli.authoring.tracking.pile_visibility import PileTracker
from simcli.engine.rng import Rng

ROLE_BACK = "roles"
LARGE_DIE = 1 << 32  # `Rng.below` takes fewer sides
Piece = TypeVar("Piece", Pile, FaceDownRow)
_SIMPLE = frozenset({int, str, bool, float, type(None)})
_get, _set = object.__getattribute__, object.__setattr__


class Paused(BaseException):
    """Stops the rules at a question. It is no `Exception`, so that they do not catch it by mistake."""


class State:
    """Holds whatever the rules put on it, as in `state.coins = state.per_seat(10)`. Seats count from 0.

    Every seat sees all of it, apart from what `shuffled`, `deal`, `face_down`, `row` and `secret` return.
    """

    __slots__ = (
        *("__dict__", "rng", "seats", "_deck_groups", "_named_decks", "_result", "_role_names"),
        *("_has_piles", "_is_set_up", "_out", "_out_ranks", "_pile_tracker", "_turn_step", "_asker", "_dealer"),
    )

    def __init__(self, seats: int, rng: Rng, role_names: Sequence[str] = ()) -> None:
        self.__dict__ = {}  # Python reads this kind faster than the one that it would make
        self.seats = seats
        self.rng = rng
        self._role_names = role_names
        self._is_set_up = self._has_piles = False
        self._pile_tracker: Any = None  # while the rules are changing a table that has piles
        self._asker: Any = None  # while they are carrying out an action
        self._dealer: Any = None  # during the set-up of a game with roles
        self._turn_step = 1
        # These five are replaced and never changed, so that copies share them.
        self._deck_groups: dict[str, int] = {}
        self._named_decks: dict[str, frozenset[str]] = {}
        self._out: tuple[int, ...] = ()
        self._out_ranks: tuple[int, ...] = ()  # for each seat that is out: how many went out in earlier actions
        self._result: tuple[Any, bool, str] | None = None  # the winner, whether it is a draw, and the reason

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
        attributes = self.__dict__
        for _ in range(self.seats):
            turn = attributes["turn"] = (attributes["turn"] + self._turn_step) % self.seats
            attributes["round"] += turn == attributes["first"]
            if turn not in self._out:
                return

    def reverse_turns(self) -> None:
        """From now on `next_turn` goes the other way."""
        self._turn_step = -self._turn_step

    def next_round(self, first: int | None = None) -> None:
        """Starts a round: with the seat `first`, or else as the last one started."""
        self.round += 1
        if first is not None:
            self.first = self._seat(first)
        if first is not None or not _is_several(self.turn):
            self.turn = min(self.everyone, key=self._after_first, default=self.first)

    def _after_first(self, seat: int) -> int:
        return (seat - self.first) * self._turn_step % self.seats

    def eliminate(self, seat: int) -> None:
        """Puts a seat out. The last seat or team left wins, and seats that one action puts out share a place.

        In a cooperative game the others play on, and it shares their result. If nobody is left, all lose.
        """
        if self._seat(seat) not in self._out:
            self._out = (*self._out, self._seat(seat))

    def finish(
        self,
        winner: int | str | Iterable[int] | None = None,
        draw: bool = False,
        *,
        won: bool | None = None,
        reason: str = "",
    ) -> None:
        """Ends the game. The winner is a seat, some seats, a role or a team; or else the best score.

        With `won=True` every seat wins. With `won=False`, or `winner=[]`, every seat loses. The report counts games by
        their `reason`, such as "flooded".
        """
        if won is not None:
            if winner is not None or draw:
                raise ValueError("won= says how the game ended for every seat, so leave out winner= and draw=")
            winner = range(self.seats if won else 0)
        if winner is not None and not isinstance(winner, str):
            winner = tuple(map(self._seat, winner)) if isinstance(winner, Iterable) else (self._seat(winner),)
        self._result = (winner, bool(draw), " ".join(str(reason or "").split()))

    # Questions.

    def ask(
        self,
        seat: int | Iterable[int],
        words: str,
        options: Any = None,
        *,
        exactly: Any = None,
        up_to: Any = None,
        at_least: Any = None,
        optional: bool = False,
        ordered: bool = False,
        secret: bool = False,
    ) -> Any:
        """Asks a seat in the middle of an action, and returns its answer. `words` say what it does, such as "discard".

        Without `options` the answer is True or False. With them it is one of them, or None if there are none or an
        `optional` one is declined. With `exactly`, `up_to`, `at_least` or `ordered`, it is a list, in the order picked.
        A list of seats answer at once, and the result is a dict by seat. The options and counts may then be dicts too.
        The other seats are not told a `secret` answer, nor one that is picked from a hidden pile.
        """
        if self._asker is None:
            raise ValueError(
                "state.ask works only within apply or resolve, and in the functions that these name. To ask before "
                'the first turn, let actions return ["begin"] at the start, and ask in apply'
            )
        return self._asker.ask(
            seat, words, options, exactly, up_to, at_least, bool(optional), bool(ordered), bool(secret)
        )

    # Chance.

    def roll(self, sides: int = 6, dice: int = 1) -> int:
        """The total of some dice, rolled in the open."""
        if type(sides) is not int or not 0 < sides < LARGE_DIE:
            return sum(map(self.rng.randint, [1] * dice, [sides] * dice))
        if dice == 1:
            return self.rng.below(sides) + 1
        return sum(map(self.rng.below, [sides] * dice)) + max(dice, 0)

    def shuffle(self, cards: list[Any]) -> None:
        if self._pile_tracker is not None:
            self._pile_tracker.wrap_lists()
        if type(cards) is not Pile:
            self.rng.shuffle(cards)
            return
        mixed = cards[:]
        cards.journal.shuffle(mixed, self.rng)
        list.__setitem__(cards, slice(None), mixed)
        cards.journal.note(SHUFFLED, cards, WHOLE, [])

    def shuffled(self, cards: Iterable[Any], back: object = "") -> Pile:
        """A face-down deck of these cards. Decks that share a card look alike from behind, unless given a `back`."""
        mixed = sorted(cards, key=repr) if isinstance(cards, set | frozenset) else list(cards)
        deck = _tracked(self, Pile((), str(back)))
        deck.journal.shuffle(mixed, self.rng)
        list.extend(deck, mixed)
        if self._is_set_up or deck.journal.events:  # else none of the cards can have come from another pile
            deck.journal.note(PUT, deck, ANYWHERE, mixed)
        if deck.back:
            self._named_decks = with_named_deck(self._named_decks, deck.back, deck)
        else:
            self._deck_groups = with_deck(self._deck_groups, deck)
        return deck

    # What is not for all to see.

    def deal(self, deck: Pile | None = None, count: int = 0) -> list[Pile]:
        """A private hand for each seat, of `count` cards from a deck, or empty."""
        return PerSeat(self.face_down(deck, count, owner=seat) for seat in range(self.seats))

    def face_down(self, deck: Pile | None = None, count: int = 0, owner: int | None = None) -> Pile:
        """A pile of `count` cards from a deck, or an empty one, which only its `owner` sees, or nobody."""
        seat = -1 if owner is None else self._seat(owner)
        cards = [] if deck is None and not count else _taken(deck, count)
        pile = _tracked(
            self, Pile((), ANY_BACK if deck is None else deck.back, seat, NO_SEATS if owner is None else 1 << seat)
        )
        list.extend(pile, cards)
        pile.journal.note(PUT, pile, TOP, cards)
        return pile

    def row(self, deck: Pile, count: int) -> FaceDownRow:
        """`count` cards from a deck, face down in fixed places."""
        row = _tracked(self, FaceDownRow(_taken(deck, count), deck.back))
        for place, card in enumerate(row):
            row.journal.note(PUT, row, place, [card])
        return row

    def secret(self, options: Iterable[Any], seen_by: Seats = None) -> Secret:
        """One of the `options` at random, as its `.value`, which only the seats `seen_by` see."""
        listed = tuple(sorted(options, key=repr) if isinstance(options, set | frozenset) else options)
        return Secret(self.rng.choice(listed), listed, bits_of(seen_by, NO_SEATS))

    def deal_roles(self, roles: Iterable[str] | None = None, secret: bool = False) -> None:
        """Gives each seat one of these roles, or of the game's, as `roles[seat]`. A secret one only that seat sees."""
        if not self._role_names:
            raise ValueError('the game declares no roles. Add a line such as: roles = ["spy", "guard"]')
        listed = self._role_names if roles is None else sorted(roles) if isinstance(roles, set) else list(roles)
        deck = self.shuffled(self._dealer.allowed(listed, self.seats) if self._dealer else listed, ROLE_BACK)
        if len(deck) < self.seats:
            raise ValueError(f"{len(deck)} roles are too few for {self.seats} seats. Pass a list that repeats some")
        seen_by = [1 << seat if secret else ALL_SEATS for seat in range(self.seats)]
        self.roles = _tracked(self, FaceDownRow(deck.draw(self.seats), ROLE_BACK, seen_by))
        if secret and deck:
            self.spare_roles = deck

    def deal_decks(self) -> list[list[Any]]:
        """Gives each seat one of the game's `deck_lists`, whose name becomes its role. Returns each seat's cards."""
        if self._dealer is None:
            raise ValueError("deal_decks works only in setup, and needs a line such as: deck_lists = DeckLists(...)")
        dealt = self._dealer.deal(self.rng, self.seats)
        self.roles = [name for name, _ in dealt]
        return [cards for _, cards in dealt]

    def _seat(self, seat: Any) -> int:
        if isinstance(seat, bool) or not 0 <= operator.index(seat) < self.seats:
            raise ValueError(f"there is no seat {seat}: in Python they count from 0 to {self.seats - 1}")
        return operator.index(seat)


class GuardedState(State):
    """The class of a table with piles, during an action. It covers a list as soon as that takes a pile's place."""

    __slots__ = ()

    def __setattr__(self, name: str, value: Any) -> None:
        _set(self, name, value)
        if type(value) not in _SIMPLE:
            self._pile_tracker.wrap_lists()


class StateInSetUp(State):
    """The same during the set-up, when piles are still finding their places."""

    __slots__ = ()

    def __setattr__(self, name: str, value: Any) -> None:
        _set(self, name, value)
        if type(value) not in _SIMPLE:
            _get(self, "_pile_tracker").refresh()

    def __getattribute__(self, name: str) -> Any:
        if type(_get(self, "__dict__").get(name)) not in _SIMPLE:
            _get(self, "_pile_tracker").refresh()
        return _get(self, name)


def _tracked(state: State, pile: Piece) -> Piece:
    if state._pile_tracker is None:
        state._pile_tracker = PileTracker(state, False, not state._is_set_up)
        state.__class__ = GuardedState if state._is_set_up else StateInSetUp
    state._pile_tracker.add_pile(pile)
    return pile


def _is_several(turn: object) -> bool:
    return hasattr(turn, "__iter__")


def _taken(deck: Any, count: int) -> list[Any]:
    if not isinstance(deck, Pile) and type(deck) is not PileProxy:
        raise TypeError("cards are dealt from a deck: make one with state.shuffled(cards)")
    if count > len(deck):
        raise ValueError(f"the deck runs out: {count} cards are wanted, and {len(deck)} are left")
    cards: list[Any] = deck.draw(count)
    return cards

# compiled by mypyc
"""One game in progress."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any, Final, SupportsIndex

from mypy_extensions import i64

from simcli.engine.buffers import FloatBuffer, IntBuffer
from simcli.engine.handicap import Handicap
from simcli.engine.places import Token
from simcli.engine.rng import Rng
from simcli.inputs import names

if TYPE_CHECKING:
    from simcli.engine.game import EngineGame
    from simcli.engine.view import View

PLAYING: Final = -1
WIN: Final = 0
DRAW: Final = 1
UNFINISHED: Final = 2
LOSS: Final = 3  # for every seat
SCORED: Final = 4  # the end of a game that has scores, and no winner
OUTCOMES: Final = ("win", "draw", "unfinished", "loss", "scored")
NOBODY: Final = -1


class EngineState:
    """A position, with everything that is hidden from the players. Seats count from 0."""

    def __init__(self, game: EngineGame, rng: Rng) -> None:
        self.game: Final = game
        self.rng: Final = rng
        self.seat: i64 = 0  # who decides next
        self.round: i64 = 1
        self.ending: i64 = PLAYING
        self.handicaps: dict[int, Handicap] | None = None  # by seat; never changed in place, so clones can share it

    # What each game supplies.

    def begin(self) -> None:
        """Plays on from the set-up or a snapshot, once gifts are made, to the first decision."""

    def list_actions(self, legal: IntBuffer) -> None:
        """Adds each action of the seat to move, once."""
        raise NotImplementedError

    def step(self, action: i64) -> None:
        """Applies an action that is known to be legal, and plays on to the next decision."""
        raise NotImplementedError

    def copy(self, rng: Rng) -> EngineState:
        """A copy of the game's own parts. `clone` adds the fields of this class."""
        raise NotImplementedError

    def receive(self, seat: i64, card: i64, count: i64) -> None:
        """Gives a seat more of `game.cards[card]`."""
        raise NotImplementedError

    def score(self, seat: i64) -> float:
        raise NotImplementedError

    def merit(self, seat: i64) -> float:
        """The score, negated where the lowest wins, so that more is always better."""
        return 0.0 - self.score(seat) if self.game.lowest_wins() else self.score(seat)

    def standing(self, seat: i64) -> float:
        """A number that ranks the seats at the end, higher being better. In a won game, the highest seats win."""
        return self.merit(seat)

    def in_play(self, seat: i64) -> bool:
        return True

    def role_of(self, seat: i64) -> i64:
        """The index of a seat's role in `game.roles`, or -1 if it has none."""
        return -1

    def team_of(self, seat: i64) -> i64:
        """The index of a seat's team in `game.teams`, or -1 if it plays alone."""
        return -1

    def reason(self) -> str:
        """Why the game ended, in the game's own words."""
        return ""

    def chance_hash(self) -> int:
        """A checksum of what chance has done in this game."""
        return int(self.rng.drawn)

    def sealed(self) -> i64:
        """In a step where several seats choose at once: how many choices have been made and are still hidden."""
        return 0

    def is_asked(self) -> bool:
        """Whether the seat to move is answering a question in the middle of an action."""
        return False

    def own_action(self, seat: i64, action: int) -> Any:
        """An action that a seat has on offer, as the game wrote it. In a game that writes none, it is its name."""
        return self.action_name(action)

    def name_if_own(self, choice: Any) -> Any:
        """The name of the mover's action whose `own_action` this is; or else `choice` itself."""
        return choice

    def data(self) -> dict[str, Any]:
        """The game's own part of a snapshot."""
        raise NotImplementedError

    def view_of(self, seat: i64) -> View:
        raise NotImplementedError

    def picture(self) -> str:
        """The position as text."""
        raise NotImplementedError

    def measure_game(self, row: FloatBuffer) -> None:
        """Adds the values of `game.game_measures`, at the end."""

    def measure_seat(self, seat: i64, row: FloatBuffer) -> None:
        """Adds the values of `game.seat_measures`, at the end."""

    def measure_round(self, seat: i64, row: FloatBuffer) -> None:
        """Adds the values of `game.round_measures`, as a round starts."""

    def measure_board(self, sums: FloatBuffer) -> None:
        """At the end, adds 1 to `sums.items[(seat * rows + row) * columns + column]` for each cell a seat holds."""

    def tokens(self) -> list[Token]:
        """What lies on the places of `game.place_map`. Every seat sees it."""
        return []

    def mark_places(self, seats: IntBuffer) -> None:
        """By place of `game.place_map`, sets the bit of each seat that has a piece there."""

    def inventory(self) -> dict[str, int]:
        """The total count of each thing that play should neither create nor destroy, such as the cards of a deck."""
        return {}

    # Fast methods without checks, for the play loop and for search.

    def fill_legal(self, legal: IntBuffer) -> None:
        legal.count = 0
        self.list_actions(legal)
        if self.handicaps is not None:
            handicap = self.handicaps.get(self.seat)
            if handicap is not None:
                handicap.restrict(legal)

    def allows(self, seat: i64, action: i64) -> bool:
        """False if a seat is forbidden this action."""
        if self.handicaps is None:
            return True
        handicap = self.handicaps.get(seat)
        return handicap is None or handicap.allows(action)

    def finish(self, ending: i64) -> None:
        self.ending = ending
        self.seat = NOBODY

    def stop(self) -> None:
        """Ends a game that has gone on for too long."""
        self.finish(UNFINISHED)

    def place(self, seat: i64) -> i64:
        """1, plus the number of seats that did better."""
        place: i64 = 1
        own = self.standing(seat)
        for other in range(self.game.seats):
            if self.standing(other) > own:
                place += 1
        return place

    def win_share(self, seat: i64) -> float:
        """The column `win`: 1 for a win, 1/k for a win that k seats share, or else 0."""
        if self.ending != WIN:
            return 0.0
        tied: i64 = 0
        own = self.standing(seat)
        for other in range(self.game.seats):
            standing = self.standing(other)
            if standing > own:
                return 0.0
            if standing == own:
                tied += 1
        return 1.0 / float(tied)

    def side_of(self, seat: i64) -> i64:
        """The lowest seat that wins and loses together with this one."""
        if self.game.has_one_side():
            return 0
        team = self.team_of(seat)
        for other in range(seat if team >= 0 else i64(0)):
            if self.team_of(other) == team:
                return other
        return seat

    def side_in_play(self, seat: i64) -> bool:
        """Whether the seat, or a partner of it, is still in the game."""
        if self.in_play(seat):
            return True
        for other in range(self.game.seats):
            if self.in_play(other) and self.side_of(other) == self.side_of(seat):
                return True
        return False

    def return_of(self, seat: i64) -> float:
        """What the game was worth to a seat. Every player plays for this, and every analysis measures it.

        A side that wins alone gets 1, and each of k sides that share a win gets 1/k. Rival sides share a draw or an
        unfinished game in the same way. All else is worth 0. In a game that is played for its score, it is the merit.
        """
        if self.game.plays_for_score():
            return self.merit(seat)
        won = self.ending == WIN
        if won and not self.game.teams:
            return self.win_share(seat)
        if self.win_share(seat) == 0 if won else self.ending not in (DRAW, UNFINISHED) or self.game.has_one_side():
            return 0.0
        sharing: i64 = 0
        for other in range(self.game.seats):
            if self.side_of(other) == other and (not won or self.win_share(other) > 0):
                sharing += 1
        return 1.0 / float(sharing)

    def clone_with(self, rng: Rng) -> EngineState:
        """An independent copy that draws its chance from `rng`."""
        copied = self.copy(rng)
        copied.seat = self.seat
        copied.round = self.round
        copied.ending = self.ending
        copied.handicaps = self.handicaps
        return copied

    def apply_handicap(self, seat: i64, handicap: Handicap) -> None:
        """Makes a seat's gifts and starts its bans, on top of any that it has."""
        for card, count in handicap.give:
            self.receive(seat, self.game.cards.index(self.game.card_to_give(card)), count)
        earlier = None if self.handicaps is None else self.handicaps.get(seat)
        if earlier is not None:
            gifts = dict(earlier.give)
            for card, count in handicap.give:
                gifts[card] = gifts.get(card, 0) + count
            handicap = Handicap(self.game, list(dict.fromkeys(earlier.forbid + handicap.forbid)), gifts)
        self.set_handicap(seat, handicap)

    def set_handicap(self, seat: i64, handicap: Handicap) -> None:
        handicaps = {} if self.handicaps is None else dict(self.handicaps)
        handicaps[seat] = handicap
        self.handicaps = handicaps

    def checked_seat(self, seat: SupportsIndex) -> i64:
        number = operator.index(seat)
        seats: int = self.game.seats
        if not 0 <= number < seats:
            raise ValueError(f"There is no seat {number}: in Python they count from 0 to {seats - 1}.")
        return number

    def public_data(self) -> dict[str, Any]:
        """The part of a snapshot that is the same for all games, and that every seat knows."""
        seats: int = self.game.seats
        data: dict[str, Any] = {"game": self.game.about.name, "seats": seats}
        if self.handicaps is not None:
            each = [self.handicaps.get(seat) for seat in range(seats)]
            data["forbidden"] = [[] if handicap is None else list(handicap.forbid) for handicap in each]
            data["given"] = [{} if handicap is None else dict(handicap.give) for handicap in each]
        return data

    # The public interface.

    @property
    def current_seat(self) -> int:
        """The seat to move, or -1 once the game is over."""
        return self.seat

    @property
    def is_over(self) -> bool:
        return self.ending != PLAYING

    @property
    def outcome(self) -> str | None:
        return None if self.ending == PLAYING else OUTCOMES[self.ending]

    def legal_actions(self) -> list[int]:
        legal = IntBuffer()
        if self.ending == PLAYING:
            self.fill_legal(legal)
        return legal.as_list()

    def action_name(self, action: SupportsIndex) -> str:
        return self.game.action_name(operator.index(action))

    def apply(self, action: object) -> None:
        """Plays an action, given as a strategy would. An illegal one raises ValueError and changes nothing."""
        if self.ending != PLAYING:
            raise ValueError("The game is over.")
        legal = IntBuffer()
        self.fill_legal(legal)
        if not is_legal_number(action, legal):
            action = self.name_if_own(action)
        self.step(checked_action(self.game, action, legal))

    def winners(self) -> list[int]:
        return [seat for seat in range(int(self.game.seats)) if self.win_share(seat) > 0]

    def returns(self) -> list[float]:
        """What the finished game was worth to each seat. See `return_of`."""
        return [self.return_of(seat) for seat in range(self.game.seats)]

    def scores(self) -> list[float]:
        return [self.score(seat) for seat in range(self.game.seats)]

    def clone(self) -> EngineState:
        return self.clone_with(self.rng.copy())

    def snapshot(self) -> dict[str, Any]:
        return {**self.public_data(), **self.data(), "chance": self.rng.getstate()}

    def view(self, seat: SupportsIndex) -> View:
        return self.view_of(self.checked_seat(seat))

    def __reduce__(self) -> tuple[Any, ...]:
        return restore_state, (self.game, self.snapshot())


def restore_state(game: EngineGame, snapshot: dict[str, Any]) -> EngineState:
    return game.from_snapshot(snapshot)


class IllegalActionError(ValueError):
    """An action that is not on offer."""


def is_legal_number(choice: Any, legal: IntBuffer) -> bool:
    if type(choice) is not int:
        return False
    number: int = choice
    return 0 <= number < 1 << 60 and legal.has(number)


def checked_action(game: EngineGame, choice: Any, legal: IntBuffer) -> i64:
    """The legal action that a number or a name stands for."""
    if isinstance(choice, str):
        for index in range(legal.count):
            if game.action_name(legal.items[index]) == choice:
                return legal.items[index]
    elif not isinstance(choice, bool) and (isinstance(choice, int) or hasattr(choice, "__index__")):
        number: int = choice if isinstance(choice, int) else operator.index(choice)
        if 0 <= number < 1 << 60 and legal.has(number):
            return number
    offered = [game.action_name(action) for action in legal.as_list()]
    loosely = names.find(choice, offered) if isinstance(choice, str) else None
    if loosely is not None:
        return legal.items[offered.index(loosely)]
    more = f" and {len(offered) - 12} more" if len(offered) > 12 else ""
    raise IllegalActionError(f"{choice!r} is not a legal action. On offer: {'; '.join(offered[:12])}{more}.")

# compiled by mypyc
"""Calls the user's rules, and checks what they say."""

from __future__ import annotations

import numbers
import re
from typing import Any, Final, final

from mypy_extensions import i64

from simcli.adapters.python_game import error_hints
from simcli.adapters.python_game.action_table import ActionTable, LegalActions
from simcli.authoring.class_checks import may_call
from simcli.authoring.game import Game
from simcli.authoring.state import GuardedState, State
from simcli.authoring.tracking.pile_visibility import ExposedPileError, PileTracker
from simcli.engine.offers import Offer
from simcli.engine.rng import Rng
from simcli.errors import InputError
from simcli.inputs import names, values

SMALL: Final = 1 << 30
LARGEST: Final = 1e30
MOST_SET_UPS: Final = 5_000
_MAY_BE_SHADOWED: Final = (
    "reverse_turns",
    "ask",
    "deal_decks",
)  # a game that uses such a name for itself only does without the method
_OFFER: Final = re.compile(r"(\d+) (.+) for (\d+) (.+)")
_STATE: Final[Any] = State
_GUARDED_STATE: Final[Any] = GuardedState
_OBJECT: Final[Any] = object


@final
class RuleCaller:
    def __init__(self, user_game: Any, options: list[str], dealer: Any) -> None:
        kind: Any = type(user_game)
        self._user_game: Final = user_game
        self.seats: Final[i64] = user_game.seats
        self.roles: Final[list[str]] = list(dealer.roles)
        self.dealer: Final = dealer
        self._only_roles: Final[list[str]] = dealer.only
        self.teams: Final[list[str]] = list(kind.teams)
        self.action_table: Final = ActionTable(user_game, options)
        members: list[Any] = list(kind.teams.values())
        self._team_by_member: Final[dict[Any, int]] = {each: at for at, team in enumerate(members) for each in team}
        self.asks: Final[bool] = may_call(kind, "ask")
        self._has_own_score: Final[bool] = getattr(user_game.score, "__func__", None) is not Game.score
        self._has_features: Final[bool] = getattr(user_game.extra_features, "__func__", None) is not Game.extra_features

    def offers(self) -> list[Offer]:
        listed = []
        for text in self._user_game.offers():
            found = _OFFER.fullmatch(" ".join(str(text).split()))
            if not found or not int(found[1]) or not int(found[3]):
                raise InputError(str(self.error("offers", f"gave {text!r}. Write it as: 3 wood for 1 gold")))
            listed.append(Offer(int(found[1]), found[2], int(found[3]), found[4]))
        return listed

    def set_up(self, rng: Rng) -> Any:
        """Rules that give out the roles themselves are set up again, until those are the ones that `--roles` names."""
        user_state = self._set_up(rng)
        for _ in range(MOST_SET_UPS if self._only_roles and not self.dealer.lists else 0):
            dealt: list[Any] = list(user_state.roles)
            if None in dealt:
                raise InputError("--roles needs every seat's role to be given in setup.")
            if set(dealt) <= set(self._only_roles) and len(set(dealt)) >= min(len(dealt), len(set(self._only_roles))):
                return user_state
            user_state = self._set_up(rng)
        if self._only_roles and not self.dealer.lists:
            raise InputError(f"The set-up never gives out just the roles {names.listing(self._only_roles)}.")
        return user_state

    def _set_up(self, rng: Rng) -> Any:
        user_state = State(self.seats, rng, self.roles)
        user_state._dealer = self.dealer if self.roles else None
        try:
            self._user_game.setup(user_state)
        except AttributeError as error:
            error_hints.explain(error)
            raise
        self.end_change(user_state, "setup")
        user_state._is_set_up, user_state._dealer = True, None
        if user_state.first == 0 and type(user_state.turn) is int:
            user_state.first = user_state.turn
        for name in user_state.__dict__:
            if name in State.__dict__ and name not in _MAY_BE_SHADOWED:
                raise self.error("setup", f"sets state.{name}, which is simcli's own. Call it something else")
        return user_state

    def legal_for(self, user_state: Any, seat: i64) -> LegalActions:
        try:
            actions = self._user_game.actions(user_state, seat)
            if actions is None or isinstance(actions, str):
                raise self.error("actions", f"must return a list of actions, not {actions!r}")
            legal = self.action_table.legal_for(actions, user_state)
        except AttributeError as error:
            error_hints.explain(error)
            raise
        if not legal.entries:
            raise self.error("actions", f"gave seat {seat + 1} nothing to do. Offer 'pass', or end the game")
        return legal

    def apply(self, user_state: Any, seat: i64, action: Any, remembers: bool = True) -> None:
        self.begin_change(user_state, False)
        try:
            self._user_game.apply(user_state, seat, action)
        except AttributeError as error:
            error_hints.explain(error)
            raise
        self.end_change(user_state, "apply", remembers)

    def resolve(self, user_state: Any, choices: dict[int, Any]) -> None:
        self.begin_change(user_state, True)
        try:
            self._user_game.resolve(user_state, choices)
        except AttributeError as error:
            error_hints.explain(error)
            raise
        self.end_change(user_state, "resolve")

    def begin_change(self, user_state: Any, sealed: bool) -> None:
        """Call it before the rules change a state. One without piles is not tracked until the rules make the first."""
        if user_state._has_piles and user_state._pile_tracker is None:
            user_state._pile_tracker = PileTracker(user_state, sealed, False)
            user_state.__class__ = _GUARDED_STATE

    def end_change(self, user_state: Any, method: str, remembers: bool = True) -> None:
        """Call it after the user's `method` has changed a state, to update what each seat knows."""
        tracker: PileTracker | None = user_state._pile_tracker
        if tracker is not None:
            _OBJECT.__setattr__(user_state, "__class__", _STATE)
            user_state._pile_tracker = None
            try:
                tracker.finish(remembers)
            except ExposedPileError as error:
                raise self.error(method, str(error)) from None

    def score(self, user_state: Any, seat: i64) -> float:
        try:
            score = self._user_game.score(user_state, seat) if self._has_own_score else user_state.scores[seat]
        except AttributeError as error:
            error_hints.explain(error)
            raise
        return self.number(score, "the score", "score" if self._has_own_score else "apply")

    def number(self, value: Any, what: str, method: str) -> float:
        """A number that is small enough for the sums of its squares."""
        if type(value) is int:
            whole: int = value
            if -SMALL < whole < SMALL:
                return float(whole)
        if not (type(value) is float or isinstance(value, numbers.Real)) or value != value:
            if method == "score":
                raise self.error(method, f"must give a number, not {values.shown(value)}")
            raise self.error(method, f"left {what} as {values.shown(value)}. It must be a number")
        given: Any = value
        if not -LARGEST <= given <= LARGEST:
            raise self.error(method, f"made {what} too large to average. Keep it from {-LARGEST:g} to {LARGEST:g}")
        return float(given)

    def extra_features(self, view: Any) -> list[tuple[str, float]]:
        given = self._user_game.extra_features(view) if self._has_features else None
        if given is None:
            return []
        if not isinstance(given, dict) or not all(isinstance(value, numbers.Real) for value in given.values()):
            raise self.error("extra_features", f"must return names with numbers, not {values.shown(given)}")
        return [(str(name), float(value)) for name, value in given.items()]

    def role_of(self, user_state: Any, seat: int) -> int:
        role = user_state.roles[seat] if self.roles else None
        if role is not None and role not in self.roles:
            raise self.error("setup", f"gave the role {role!r}, and the game's roles are {names.listing(self.roles)}")
        return -1 if role is None else self.roles.index(role)

    def team_of(self, user_state: Any, seat: int) -> int:
        if not self.teams:
            return -1
        by_seat = self._team_by_member.get(seat, -1)
        return self._team_by_member.get(user_state.roles[seat], by_seat) if self.roles else by_seat

    def is_one_team(self) -> bool:
        """Whether one team holds every seat, however the roles are dealt."""
        by_seat = {self._team_by_member.get(seat, -1) for seat in range(int(self.seats))}
        teams = {self._team_by_member.get(role, team) for role in self.roles for team in by_seat} or by_seat
        return len(teams) == 1 and -1 not in teams

    def whole(self, value: Any, what: str, low: int, high: int) -> int:
        if type(value) is int or isinstance(value, numbers.Integral):
            number: int = value if type(value) is int else int(value)
            if low <= number <= high:
                return number
        allowed = f"a seat from 0 to {high}" if low == 0 else "a whole number from 1"
        raise self.error("apply", f"left {what} as {values.shown(value)}. It must be {allowed}")

    def error(self, method: str, complaint: str) -> Exception:
        return error_hints.method_error(type(self._user_game), method, complaint)

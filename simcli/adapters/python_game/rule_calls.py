# compiled by mypyc
"""Calls the user's rules, and checks what they say."""

from __future__ import annotations

import math
import numbers
import re
from typing import Any, Final, final

from mypy_extensions import i64

from simcli.adapters.python_game import error_hints
from simcli.adapters.python_game.action_table import ActionTable, LegalActions
from simcli.authoring.game import Game
from simcli.authoring.state import GuardedState, State
from simcli.authoring.tracking.pile_visibility import Covers, UncoveredError
from simcli.engine.offers import Offer
from simcli.engine.rng import Rng
from simcli.errors import InputError
from simcli.inputs import names, values

_MAY_BE_TAKEN: Final = ("reverse_turns",)  # a game that uses such a name for itself only does without the method
_OFFER: Final = re.compile(r"(\d+) (.+) for (\d+) (.+)")
_STATE: Final[Any] = State
_GUARDED_STATE: Final[Any] = GuardedState
_OBJECT: Final[Any] = object


@final
class RuleCaller:
    def __init__(self, author: Any, options: list[str]) -> None:
        kind: Any = type(author)
        self._author: Final = author
        self.seats: Final[i64] = author.seats
        self.roles: Final[list[str]] = list(kind.roles)
        self.teams: Final[list[str]] = list(kind.teams)
        self.catalogue: Final = ActionTable(author, options)
        members: list[Any] = list(kind.teams.values())
        self._team_by_member: Final[dict[Any, int]] = {each: at for at, team in enumerate(members) for each in team}
        self._has_own_score: Final[bool] = getattr(author.score, "__func__", None) is not Game.score

    def offers(self) -> list[Offer]:
        listed = []
        for text in self._author.offers():
            found = _OFFER.fullmatch(" ".join(str(text).split()))
            if not found or not int(found[1]) or not int(found[3]):
                raise InputError(str(self.fault("offers", f"gave {text!r}. Write it as: 3 wood for 1 gold")))
            listed.append(Offer(int(found[1]), found[2], int(found[3]), found[4]))
        return listed

    def set_up(self, rng: Rng) -> Any:
        table = State(self.seats, rng, self.roles)
        try:
            self._author.setup(table)
        except AttributeError as error:
            error_hints.explain(error)
            raise
        self.cover(table, "setup")
        table._is_set_up = True
        if table.first == 0 and type(table.turn) is int:
            table.first = table.turn
        for name in table.__dict__:
            if name in State.__dict__ and name not in _MAY_BE_TAKEN:
                raise self.fault("setup", f"sets state.{name}, which is simcli's own. Call it something else")
        return table

    def menu(self, table: Any, seat: i64) -> LegalActions:
        try:
            actions = self._author.actions(table, seat)
            if actions is None or isinstance(actions, str):
                raise self.fault("actions", f"must return a list of actions, not {actions!r}")
            menu = self.catalogue.menu(actions, table)
        except AttributeError as error:
            error_hints.explain(error)
            raise
        if not menu.entries:
            raise self.fault("actions", f"gave seat {seat + 1} nothing to do. Offer 'pass', or end the game")
        return menu

    def apply(self, table: Any, seat: i64, action: Any) -> None:
        self.begin_change(table, False)
        try:
            self._author.apply(table, seat, action)
        except AttributeError as error:
            error_hints.explain(error)
            raise
        self.cover(table, "apply")

    def resolve(self, table: Any, choices: dict[int, Any]) -> None:
        self.begin_change(table, True)
        try:
            self._author.resolve(table, choices)
        except AttributeError as error:
            error_hints.explain(error)
            raise
        self.cover(table, "resolve")

    def begin_change(self, table: Any, sealed: bool) -> None:
        """Call it before the rules change a state. One without piles is not tracked until the rules make the first."""
        if table._has_piles and table._pile_covers is None:
            table._pile_covers = Covers(table, sealed, False)
            table.__class__ = _GUARDED_STATE

    def cover(self, table: Any, method: str) -> None:
        """Call it after the user's `method` has changed a state, to update what each seat knows."""
        tracker: Covers | None = table._pile_covers
        if tracker is not None:
            _OBJECT.__setattr__(table, "__class__", _STATE)
            table._pile_covers = None
            try:
                tracker.finish()
            except UncoveredError as error:
                raise self.fault(method, str(error)) from None

    def score(self, table: Any, seat: i64) -> float:
        try:
            score = self._author.score(table, seat) if self._has_own_score else table.scores[seat]
        except AttributeError as error:
            error_hints.explain(error)
            raise
        if isinstance(score, int):
            return float(score)
        if not ((type(score) is float or isinstance(score, numbers.Real)) and math.isfinite(float(score))):
            raise self.fault("score", f"must give a number, not {values.shown(score)}")
        return float(score)

    def role_of(self, table: Any, seat: int) -> int:
        role = table.roles[seat] if self.roles else None
        if role is not None and role not in self.roles:
            raise self.fault("setup", f"gave the role {role!r}, and the game's roles are {names.listing(self.roles)}")
        return -1 if role is None else self.roles.index(role)

    def team_of(self, table: Any, seat: int) -> int:
        if not self.teams:
            return -1
        by_seat = self._team_by_member.get(seat, -1)
        return self._team_by_member.get(table.roles[seat], by_seat) if self.roles else by_seat

    def whole(self, value: Any, what: str, low: int, high: int) -> int:
        if type(value) is int or isinstance(value, numbers.Integral):
            number: int = value if type(value) is int else int(value)
            if low <= number <= high:
                return number
        allowed = f"a seat from 0 to {high}" if low == 0 else "a whole number from 1"
        raise self.fault("apply", f"left {what} as {values.shown(value)}. It must be {allowed}")

    def fault(self, method: str, complaint: str) -> Exception:
        return error_hints.method_error(type(self._author), method, complaint)

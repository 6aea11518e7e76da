"""The base class of a game that is written in plain Python."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from simcli.authoring.state import State


class Game:
    """A game's rules. Subclass it, say in the docstring what the game is, and write `setup`, `actions` and `apply`.

    The game itself never changes: all that does lives on the `state`. Seats count from 0.
    """

    name: ClassVar[str]
    """What strategies and packages call it. By default, the class's name."""

    min_seats: ClassVar[int] = 2
    max_seats: ClassVar[int] = 4

    rules: Any = ()
    """On the class, a list of `Rule`s. On `self`, their values in force, as in `self.rules["start.coins"]`."""

    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """Named sets of changed rules, for `--rules`."""

    sheet: ClassVar[str] = ""
    """A CSV or .xlsx file beside the game's, with a row for each card."""

    roles: ClassVar[Sequence[str]] = ()
    """What a seat can be, such as a faction: `state.roles[seat]`."""

    teams: ClassVar[Mapping[str, Sequence[int | str]]] = {}
    """The seats, or the roles, that make up each team."""

    mix: ClassVar[Sequence[str]] = ()
    """The players unless others are named. Strategies in the game's own file go by their class names."""

    currency: ClassVar[str] = ""
    """The resource in which `offers` are quoted."""

    alternatives: ClassVar[Sequence[Sequence[str]] | None] = None
    """For `balance`: lists of options that are alternatives to each other. By default, those with one first word."""

    burdens: ClassVar[Sequence[str]] = ()
    """For `balance`: the cards that are meant to harm their owner."""

    levers: ClassVar[Mapping[str, Iterable[Any]]] = {}
    """For `tune`: the values that it may give each key. By default, it moves any declared number a little."""

    seats: int
    _cards: Mapping[str, Any]  # by label
    _deck: Sequence[Any]

    @property
    def cards(self) -> list[Any]:
        """The cards of the sheet under the rules in force, each as often as its `count` column says."""
        return list(self._deck)

    def card(self, name: str) -> Any:
        """One card of the sheet. Unlike cards of one name go by `Storm (1)` and `Storm (2)`."""
        if name in self._cards:
            return self._cards[name]
        from simcli.authoring.cards import label_of
        from simcli.inputs import names

        return self._cards[names.pick(label_of(name), self._cards, "card")]

    def setup(self, state: State) -> None:
        """Lays out the table."""

    def actions(self, state: State, seat: int) -> Iterable[Any]:
        """What a seat may do now: texts such as `"pass"`, or tuples such as `("play", card)`."""
        raise NotImplementedError

    def apply(self, state: State, seat: int, action: Any) -> None:
        """Carries out one of `actions`. It passes the turn on, and at some point calls `state.finish()`."""
        raise NotImplementedError

    def resolve(self, state: State, choices: dict[int, Any]) -> None:
        """In place of `apply` while `state.turn` is a list of seats: carries out their sealed choices, by seat."""
        raise NotImplementedError

    def score(self, state: State, seat: int) -> float:
        """How well a seat stands, during the game and at its end. By default, `state.scores[seat]`."""
        return state.scores[seat]  # type: ignore[no-any-return]

    def give(self, state: State, seat: int, card: Any) -> None:
        """Hands a seat one more card after the set-up, for `--give` and `value`, in a way that the rules allow."""
        raise NotImplementedError

    def offers(self) -> Iterable[str]:
        """The listed exchanges, such as `"3 wood for 1 gold"`, for `value` and `balance` to examine."""
        return ()

    def option(self, action: Any) -> str | None:
        """The kind of an action, as it is tallied and forbidden. By default, its name without the numbers."""
        return None

    def __setattr__(self, name: str, value: Any) -> None:
        if vars(self).get("_ready"):
            raise AttributeError(f"self.{name} would be shared by all games. Keep what changes on state.{name}")
        super().__setattr__(name, value)

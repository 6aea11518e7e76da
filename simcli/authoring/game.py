"""The base class of a game that is written in plain Python."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn

from simcli.errors import RulesError
from simcli.inputs import names

if TYPE_CHECKING:
    from simcli.authoring.cards import Sheet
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

    deck_lists: Any = None
    """The game's decks and what makes one legal, as `DeckLists`. Their names are then its roles."""

    matchup_limit: Any = 0.65
    """For `balance`: the most that one role may win against another."""

    teams: ClassVar[Mapping[str, Sequence[int | str]]] = {}
    """The seats, or the roles, that make up each team."""

    cooperative: bool | None = None
    """True if all seats win or lose together. If a rule decides that, set `self.cooperative` in `__init__`."""

    lowest_wins: bool | None = None
    """True if a lower score is better, as in golf. If a rule decides that, set `self.lowest_wins` in `__init__`."""

    target_win_rate: ClassVar[tuple[float, float] | None] = None
    """For `balance`: the lowest and the highest share of games that good players should win, if it is cooperative."""

    mix: ClassVar[Sequence[str]] = ()
    """The players unless others are named. Strategies in the game's own file go by their class names."""

    currency: ClassVar[str] = ""
    """The resource in which `offers` are quoted."""

    alternatives: ClassVar[Sequence[Sequence[str]] | None] = None
    """For `balance`: lists of options that are alternatives to each other. By default, those with one first word."""

    burdens: ClassVar[Sequence[str]] = ()
    """For `cards` and `balance`: the cards that are meant to harm their owner."""

    cost: Any = ""
    """The sheet's column of prices, or a list with one for each resource. By default, random games find them."""

    basic: Any = None
    """For `cards` and `balance`: the cards whose prices are the game's yardstick, and stay."""

    take_actions: Any = ()
    """For `cards`: the first words of the actions by which a seat gets a card, such as `["buy", "hire"]`."""

    intended: ClassVar[Sequence[str]] = ()
    """For `balance` and `tune`: findings that are meant, such as `"too_short"` or `"dominant_option:buy soldier"`."""

    levers: ClassVar[Mapping[str, Iterable[Any]]] = {}
    """For `tune`: the values that it may give each key. By default, it moves any declared number a little."""

    said_aloud: ClassVar[Sequence[str]] = ()
    """For `play` and `replay --html`: the first words of the moves that every seat hears whole, such as `"ask for"`."""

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
        from simcli.authoring.cards import label_of  # late, so that a built-in game does not load the sheet reader

        return self._cards[names.pick(label_of(name), self._cards, "card")]

    def setup(self, state: State) -> None:
        """Lays out the table."""

    def actions(self, state: State, seat: int) -> Iterable[Any]:
        """What a seat may do now: texts such as `"pass"`, or tuples such as `("play", card)`."""
        raise NotImplementedError

    def apply(self, state: State, seat: int, action: Any) -> None:
        """Carries out one of `actions`. It passes the turn on, and at some point calls `state.finish()`."""
        raise RulesError(f"state.turn is one seat, so {type(self).__name__} needs apply(self, state, seat, action).")

    def resolve(self, state: State, choices: dict[int, Any]) -> None:
        """In place of `apply` while `state.turn` is a list of seats: carries out their sealed choices, by seat."""
        raise RulesError(
            f"state.turn is a list of seats, so {type(self).__name__} needs resolve(self, state, choices)."
        )

    def score(self, state: State, seat: int) -> float:
        """A seat's score, during the game and at its end. By default, `state.scores[seat]`."""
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

    def extra_features(self, view: Any) -> dict[str, float]:
        """Numbers that help a learned player, such as `{"distance home": 3}`, worked out from what its seat sees."""
        return {}

    def picture_for(self, view: Any) -> str:
        """For `play` and `replay --html`: the table as text, from what a seat sees. By default, each thing on it."""
        raise NotImplementedError

    def narrate_for(self, before: Any, seat: int | None, action: Any, after: Any) -> str | Iterable[str]:
        """For `play`: what a seat's action did, for the player whose views are `before` and `after`.

        After sealed choices, `seat` is None and `action` holds the choices by seat.
        """
        raise NotImplementedError

    def all_actions(self) -> Iterable[Any]:
        """For `simcli.env`: every action that can ever be on offer. By default, random games find them."""
        raise NotImplementedError

    def __setattr__(self, name: str, value: Any) -> None:
        if vars(self).get("_ready"):
            raise AttributeError(f"self.{name} would be shared by all games. Keep what changes on state.{name}")
        super().__setattr__(name, value)


class RulesInForce(dict[str, Any]):
    """A game's `self.rules`. It is read-only, and finds a key in any spelling that `names.find` accepts."""

    def __init__(self, rules: Mapping[str, Any]) -> None:
        super().__init__(rules)
        self._respelt: dict[str, Any] = {}

    def __missing__(self, key: str) -> Any:
        if key not in self._respelt:
            if not (found := names.find(str(key), self)):
                raise LookupError(str(names.unknown(str(key), self, "rule")))
            self._respelt[key] = self[found]
        return self._respelt[key]

    def __setitem__(self, key: str, value: Any) -> NoReturn:
        raise TypeError("the rules are shared by all games, and never change. Keep what changes on the state")


def instantiate(cls: type[Game], sheet: Sheet | None, seats: int, rules: Mapping[str, Any]) -> Game:
    """Makes a user's game. Its `__init__` can already read `seats`, `rules` and `cards`; afterwards it is read-only."""
    game = cls.__new__(cls)
    cards = sheet.cards(rules) if sheet else []
    by_label = {kind.label: card for kind, card in zip(sheet.kinds, cards, strict=True)} if sheet else {}
    deck = sheet.deck(rules, cards) if sheet else []
    vars(game).update(seats=seats, rules=RulesInForce(rules), _cards=by_label, _deck=deck)
    cls.__init__(game)
    vars(game)["_ready"] = True
    return game

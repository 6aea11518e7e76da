# compiled by mypyc
"""A game: its rules, resolved for a number of seats."""

from __future__ import annotations

import sys
from collections.abc import Collection, Mapping
from types import MappingProxyType
from typing import Any, ClassVar, SupportsIndex

from mypy_extensions import i64, mypyc_attr

from simcli.engine.about import About, BoardMap, Kind
from simcli.engine.features import ActionWords
from simcli.engine.handicap import Handicap, covers
from simcli.engine.offers import Offer
from simcli.engine.places import PlaceMap
from simcli.engine.rng import Rng, as_seed
from simcli.engine.state import EngineState
from simcli.engine.survey import Survey
from simcli.errors import InputError
from simcli.inputs import names, values
from simcli.inputs.fields import Fields, as_list

MAX_GIFT = 1_000
MOST_WORDS = 10_000  # actions whose features are kept
PORTABLE = "__simcli_portable__"


@mypyc_attr(allow_interpreted_subclasses=True)
class EngineGame:
    """What stays the same through every game played under one set of rules."""

    about: ClassVar[About]

    def __init__(self, seats: int, rules: Mapping[str, Any]) -> None:
        self.seats: i64 = seats
        self.rules: Mapping[str, Any] = MappingProxyType(dict(rules))
        self.options: list[str] = []  # the kinds of action that are tallied and can be forbidden
        self.detail_bits: i64 = 0  # this many low bits of an action do not affect which option it is
        self.cards: list[str] = []  # what a seat can be given more of
        self.cards_needing_give: list[str] = []  # cards that could be given if the game had a `give` method
        self.burdens: list[str] = []  # the `cards` that are meant to hinder the seat that gets them
        self.offers: list[Offer] = []  # the listed exchanges between cards
        # The columns that a state's `measure_game`, `measure_seat` and `measure_round` fill, in order.
        self.game_measures: list[str] = []
        self.seat_measures: list[str] = []
        self.round_measures: list[str] = []
        self.board_map: BoardMap | None = None
        self.roles: list[str] = []  # what a seat can be throughout a game, such as a faction
        self.teams: list[str] = []  # the sides whose seats win together
        self.why_no_samples = ""  # why its views cannot be sampled, if they cannot
        self.gives_reasons = False  # whether a state may say why its game ended
        self.sheet_cards: Mapping[str, Any] = {}  # the cards of its sheet, by name
        self.actions_applied: i64 = 0  # counted where the rules are slow, as a measure of work that includes any search
        self._words: dict[int, ActionWords] = {}

    # What each game supplies.

    def deal(self, rng: Rng) -> EngineState:
        """The set-up, before `EngineState.begin`."""
        raise NotImplementedError

    def restore(self, fields: Fields, rng: Rng) -> EngineState:
        """The state that a snapshot describes, before `EngineState.begin`."""
        raise NotImplementedError

    def action_name(self, action: i64) -> str:
        raise NotImplementedError

    def option_of(self, action: i64) -> i64:
        """The index in `options` of an action's kind."""
        raise NotImplementedError

    def kind(self) -> Kind:
        return Kind.TEAMS if self.teams else Kind.RIVALS

    def has_one_side(self) -> bool:
        """The same as `kind().one_side`, so override the two together. A search asks too often to use that."""
        return False

    def is_kind_guessed(self) -> bool:
        """Whether `kind` rests on trial games, and so may be proved wrong by a later game."""
        return False

    def plays_for_score(self) -> bool:
        """Whether a seat's return is its score, and not its win."""
        return False

    def lowest_wins(self) -> bool:
        """Whether a lower score is better. Compare seats by `EngineState.merit`, which follows this."""
        return False

    def is_direction_guessed(self) -> bool:
        """Whether `lowest_wins` is true only because trial games showed it."""
        return False

    def is_direction_unknown(self) -> bool:
        """Whether neither the game nor its trial games say which scores are better."""
        return False

    def return_bounds(self) -> tuple[float, float]:
        """No return is below the first, or above the second."""
        return 0.0, 1.0

    def known_options(self) -> list[str]:
        """The options that can be listed before a run. A game may add others to `options` as they come up."""
        return list(self.options)

    def named_actions(self) -> list[str]:
        """The single actions that can be forbidden by name, besides the options."""
        return []

    def rare_options(self) -> list[str]:
        """Options and actions that take longer to find. They are searched only before a ban is refused as unknown."""
        return []

    def narrate(self, before: EngineState | None, action: i64, after: EngineState) -> list[str]:
        """What an action did, in sentences; or, with no `before`, what led up to the first decision."""
        return [] if before is None else [f"Seat {before.seat + 1}: {self.action_name(action)}."]

    def narrate_for(self, seat: int, before: EngineState, action: i64, after: EngineState) -> list[str]:
        """The same without the secrets of other seats. Any action may be one, unless the game knows better."""
        return [f"Seat {before.seat + 1}: {self.action_name(action)}."] if seat == before.seat else []

    def place_map(self) -> PlaceMap | None:
        """Its board of named places, if it has one."""
        return None

    def places_named(self, action: i64) -> list[int]:
        return []

    def survey(self) -> Survey:
        return Survey()

    def all_actions(self) -> list[str]:
        """The `action_key` of every action that can ever be on offer, in a fixed order."""
        return self.named_actions()

    def action_key(self, action: i64) -> str:
        return self.action_name(action)

    # What every game offers.

    def action_words(self, action: i64) -> ActionWords:
        words = self._words.get(action)
        if words is None:
            if len(self._words) >= MOST_WORDS:
                self._words.clear()
            words = ActionWords(self.action_name(action), self.options[self.option_of(action)], self.sheet_cards)
            self._words[action] = words
        return words

    def new_state(self, seed: SupportsIndex = 0, handicaps: Mapping[int, Handicap] | None = None) -> EngineState:
        """A new game, dealt from `seed`. `handicaps` maps seats to what `handicap` returned."""
        return _start(self.deal(Rng(as_seed(seed))), handicaps)

    def from_snapshot(
        self, snapshot: object, seed: SupportsIndex | None = None, handicaps: Mapping[int, Handicap] | None = None
    ) -> EngineState:
        """The state that a snapshot describes. Without a `seed`, its random events are those of the original."""
        fields = Fields(snapshot)
        name = str(fields.get("game", self.about.name))
        if names.fold(name) != names.fold(self.about.name):
            raise InputError(f"The position is from the game {name}, not {self.about.name}.")
        if fields.whole("seats", 1, 1_000, self.seats) != self.seats:
            raise InputError(f"The position has {fields.get('seats')} seats, not {self.seats}.")
        fields.has("rules")  # marks the key as read: it is for the caller that builds the game
        state = self.restore(fields, _restore_rng(fields, seed))
        self._restore_handicaps(fields, state)
        fields.finish()
        return _start(state, handicaps)

    def handicap(self, forbid: object = (), give: Mapping[str, Any] | None = None) -> Handicap:
        """Bans and gifts for one seat, with their names checked."""
        return self._handicap(forbid, [self.card_to_give(typed) for typed in give or {}], give or {})

    def card_to_give(self, typed: str) -> str:
        """The one of `cards` that a typed name stands for."""
        if typed in self.cards:
            return typed
        if names.find(typed, self.cards) is None and (card := names.find(typed, self.cards_needing_give)):
            raise InputError(self.needs_give(card))
        if not self.cards:
            raise InputError(
                self.needs_give() if self.cards_needing_give else f"{self.about.title} has no cards to give."
            )
        return names.pick(typed, self.cards, "card")

    def needs_give(self, what: str = "its cards") -> str:
        return (
            f"{self.about.title} does not say how a seat is given {what}, and a guess could break its rules. "
            "It needs a method give(self, state, seat, card), such as: state.hands[seat].append(card)"
        )

    def _handicap(self, forbid: object, known: Collection[str], give: Mapping[str, Any]) -> Handicap:
        bans = [self._known_ban(str(ban)) for ban in as_list(forbid, "The forbidden options")]
        gifts: dict[str, int] = {}
        for typed, count in give.items():
            card = names.pick(typed, known, "card")
            if card in gifts:
                raise InputError(f"The gift of {card} is given twice.")
            gifts[card] = values.to_whole(count, f"The gift of {card}", 0, MAX_GIFT)
        return Handicap(self, bans, gifts)

    def _known_ban(self, ban: str) -> str:
        known = self.known_options() + self.named_actions()
        if not any(covers(ban, name) for name in known):
            known += self.rare_options()
        if not any(covers(ban, name) for name in known):
            hint = "`simcli list GAME` shows the options."
            raise names.unknown(ban, dict.fromkeys(known), "option", hint)
        return names.find(ban, known) or ban

    def _restore_handicaps(self, fields: Fields, state: EngineState) -> None:
        seats: int = self.seats
        bans, gifts = fields.items("forbidden", seats, [[]] * seats), fields.items("given", seats, [{}] * seats)
        for seat in range(seats):
            Fields(gifts[seat], f"the gifts of seat {seat + 1}")
            if bans[seat] or gifts[seat]:
                known = self.cards + self.cards_needing_give  # these gifts have been made already
                state.set_handicap(seat, self._handicap(bans[seat], known, gifts[seat]))

    def user_object(self) -> Any:
        """The object whose methods a user may have written."""
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return rebuild_game, (self.origin(), self.seats, dict(self.rules))

    def origin(self) -> Any:
        """An object that unpickles as this game's class."""
        return portable(type(self))


def rebuild_game(kind: Any, seats: int, rules: Mapping[str, Any]) -> Any:
    return kind(seats, rules)


def portable(kind: Any) -> Any:
    """The class itself or, if a user's file defines it, a stand-in that pickles that file's source with it."""
    module = sys.modules.get(kind.__module__)
    at_top = hasattr(module, PORTABLE) and getattr(module, kind.__name__, None) is kind
    return getattr(module, PORTABLE)(kind.__name__) if at_top else kind


def _restore_rng(fields: Fields, seed: SupportsIndex | None) -> Rng:
    rng = Rng(0 if seed is None else as_seed(seed))
    if fields.has("chance") and seed is None:
        saved = fields.get("chance")
        if not isinstance(saved, str) or len(saved) != 16 or saved.lower().strip("0123456789abcdef"):
            raise InputError(f"{fields.what('chance')} must be 16 hexadecimal digits. It may be left out.")
        rng.setstate(saved)
    return rng


def _start(state: EngineState, handicaps: Mapping[int, Handicap] | None) -> EngineState:
    if handicaps is not None:
        for seat, handicap in handicaps.items():
            state.apply_handicap(state.checked_seat(seat), handicap)
    state.begin()
    return state

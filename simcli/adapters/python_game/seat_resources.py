"""What each seat owns, as far as the set-up shows it: it is measured, and a seat can be given more."""

from __future__ import annotations

import collections
import copy
import numbers
from collections.abc import Iterable, Sized
from typing import Any

from simcli.adapters.python_game.action_table import name_of
from simcli.adapters.python_game.encoding import as_text
from simcli.authoring.cards import Card, label_of
from simcli.authoring.class_checks import overrides
from simcli.authoring.game import Game
from simcli.authoring.pieces import PerSeat
from simcli.authoring.state import ROLE_BACK, State
from simcli.authoring.tracking.deck_groups import ANY_BACK, card_key
from simcli.authoring.tracking.moves import is_hand
from simcli.authoring.tracking.scan import StateScan
from simcli.inputs import names

_RESERVED_COLUMNS = ("game", "seat", "strategy", "role", "team", "win", "place", "score", "round", "players")


class SeatResources:
    def __init__(self, user_game: Game, user_state: State) -> None:
        self._user_game = user_game
        owned = {name: value for name, value in vars(user_state).items() if type(value) is PerSeat and name != "scores"}
        self.measured = [name for name, value in owned.items() if all(map(_is_countable, value))]
        self.columns = [f"own_{name}" if name in _RESERVED_COLUMNS else name for name in self.measured]

        self.numbers = {name: name for name, value in owned.items() if all(map(_is_number, value))}
        if not overrides(type(user_game), Game, "score"):
            self.numbers.setdefault("score", "scores")
        self._burdens = {names.fold(name) for name in user_game.burdens}
        self._cards = _by_name([*_dealt_cards(user_state), *user_game._cards.values()], self.numbers)
        self.card_names = list(self._cards)
        can_give = overrides(type(user_game), Game, "give")
        self.cards = [*self.numbers, *(self._cards if can_give else ())]
        self.cards_needing_give = [] if can_give else list(self._cards)

    def is_burden(self, name: str) -> bool:
        """A number may well count wounds or debts, so only a card is expected to help."""
        if name in self.numbers:
            return True
        return names.fold(name) in self._burdens or names.fold(name_of(self._cards[name])) in self._burdens

    def give(self, user_state: State, seat: int, name: str, count: int) -> None:
        if name in self.numbers:
            getattr(user_state, self.numbers[name])[seat] += count
            return
        for _ in range(count):
            self._user_game.give(user_state, seat, copy.deepcopy(self._cards[name]))


def _by_name(cards: list[Any], taken: Iterable[str]) -> dict[str, Any]:
    """Each distinct card that has a name. Unlike cards of one name are numbered, as their actions are."""
    found, texts, counts = {}, set(), collections.Counter(map(names.fold, taken))
    numbers = set(counts)
    for card in cards:
        try:
            name, text = label_of(card) if isinstance(card, Card) else name_of(card), as_text(card)
        except TypeError:
            continue
        if text not in texts and (key := names.fold(name)) not in numbers:
            texts.add(text)
            counts[key] += 1
            found[name if counts[key] == 1 else f"{name} ({counts[key]})"] = card
    return found


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def _is_countable(value: object) -> bool:
    return isinstance(value, numbers.Real | Sized) and not isinstance(value, str | dict)


def _dealt_cards(user_state: State) -> list[Any]:
    """The cards that look, from behind, like those in the hands; or all, while the hands are empty."""
    piles = [pile for pile in StateScan(user_state, False).piles if pile.back != ROLE_BACK]
    hands = [pile for pile in piles if is_hand(pile)]
    deck_groups = {hand.back or user_state._deck_groups.get(card_key(card)) for hand in hands for card in hand}
    deck_groups = set() if ANY_BACK in deck_groups else deck_groups
    cards = {
        id(card): card
        for pile in (piles if hands else ())
        for card in pile
        if card is not None
        and (not deck_groups or (pile.back or user_state._deck_groups.get(card_key(card))) in deck_groups)
    }
    return sorted(cards.values(), key=lambda card: (card if type(card) is int else 0, as_text(card)))

"""What each seat owns, as far as the set-up shows it: it is measured, and a seat can be given more."""

from __future__ import annotations

import copy
import numbers
from collections.abc import Sized
from typing import Any

from simcli import names
from simcli.api.game import Game
from simcli.api.pieces import PerSeat, Pile, Row
from simcli.api.plain.authors import overrides
from simcli.api.plain.backs import card_key
from simcli.api.plain.copying import copy_state
from simcli.api.plain.encoding import as_text
from simcli.api.plain.memo import Memo
from simcli.api.plain.menu import name_of
from simcli.api.state import State

_TAKEN = ("game", "seat", "strategy", "role", "team", "win", "place", "score", "round", "players")


class Stock:
    def __init__(self, author: Game, table: State) -> None:
        self._author = author
        owned = {name: value for name, value in vars(table).items() if type(value) is PerSeat and name != "scores"}
        self.measured = [name for name, value in owned.items() if all(map(_is_countable, value))]
        self.columns = [f"own_{name}" if name in _TAKEN else name for name in self.measured]

        self._numbers = {name: name for name, value in owned.items() if all(map(_is_number, value))}
        if not overrides(type(author), "score"):
            self._numbers.setdefault("score", "scores")
        self._cards: dict[str, tuple[Any, str]] = {}  # by name: the card, and the hands that it goes into
        for name, value in owned.items():
            for card in _deck_of(table, value) if all(type(hand) is Pile for hand in value) else ():
                self._add(card, name)
        for card in author._cards if overrides(type(author), "give") else ():
            self._add(card, "")
        self.cards = [*self._numbers, *self._cards]

    def _add(self, card: Any, hands: str) -> None:
        try:
            name = name_of(card)
        except TypeError:
            return
        if not names.find(name, [*self._numbers, *self._cards]):
            self._cards[name] = (card, hands)

    def is_burden(self, name: str) -> bool:
        """A number may well count wounds or debts, so only a card is expected to help."""
        return name in self._numbers or names.find(name, self._author.burdens) is not None

    def give(self, table: State, seat: int, name: str, count: int) -> None:
        if name in self._numbers:
            getattr(table, self._numbers[name])[seat] += count
            return
        card, hands = self._cards[name]
        for _ in range(count):
            if overrides(type(self._author), "give"):
                self._author.give(table, seat, copy.deepcopy(card))
            else:
                getattr(table, hands)[seat].append(copy.deepcopy(card))


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def _is_countable(value: object) -> bool:
    return isinstance(value, numbers.Real | Sized) and not isinstance(value, str | dict)


def _deck_of(table: State, hands: list[Pile]) -> list[Any]:
    """The cards on the table that look, from behind, like those in these hands."""
    copies = Memo()
    copy_state(table, table.rng, copies)
    held = {table._backs.get(card_key(card)) for hand in hands for card in hand}
    held = held or (set(table._backs.values()) if len(set(table._backs.values())) == 1 else set())
    piles = [pile for pile in copies.twins() if type(pile) in (Pile, Row) and pile.back == hands[0].back]
    cards = [card for pile in piles for card in pile if table._backs.get(card_key(card)) in held]
    return sorted(cards, key=lambda card: (card if type(card) is int else 0, as_text(card)))

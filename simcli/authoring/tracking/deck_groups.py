# compiled by mypyc
"""Which cards look alike from behind, and so could be mistaken for each other."""

from __future__ import annotations

import enum
from typing import Any, Final

UNKNOWN: Final = -1
ANY_BACK: Final = "(any)"  # that of a pile which came from no deck
_NO_CARDS: Final[frozenset[str]] = frozenset()


def card_key(card: Any) -> str:
    """A plain value stands for itself. Objects may change during play, so all of one class count as one."""
    if isinstance(card, str):
        return "'" + card
    if type(card) is int or isinstance(card, (int, float, enum.Enum)):
        return str(card)
    if isinstance(card, tuple):
        return "(" + ", ".join([card_key(part) for part in card]) + ")"
    return "<" + str(type(card).__name__) + ">"


def with_deck(deck_groups: dict[str, int], cards: Any) -> dict[str, int]:
    """The back of each card, after one more deck. It joins all the decks with which it shares a card."""
    keys = [card_key(card) for card in cards]
    joined = {deck_groups.get(key, UNKNOWN) for key in keys}
    if len(joined) <= 1 and UNKNOWN not in joined:
        return deck_groups
    joined.discard(UNKNOWN)
    back = min(joined) if joined else max(deck_groups.values(), default=UNKNOWN) + 1
    result = {key: back if old in joined else old for key, old in deck_groups.items()}
    for key in keys:
        result[key] = back
    return result


def with_named_deck(named_decks: dict[str, frozenset[str]], back: str, cards: Any) -> dict[str, frozenset[str]]:
    """For each back that the rules have named, the cards that have been shuffled into a deck with it."""
    known, keys = named_decks.get(back, _NO_CARDS), {card_key(card) for card in cards}
    return named_decks if known.issuperset(keys) else {**named_decks, back: known.union(keys)}


def named_back(named_decks: dict[str, frozenset[str]], of_pile: str, key: str) -> str:
    """That of its pile, unless the card can only have come from one other deck. A hand may hold cards of several."""
    if key in named_decks.get(of_pile, _NO_CARDS):
        return of_pile
    backs = [back for back, keys in named_decks.items() if key in keys]
    return backs[0] if len(backs) == 1 else of_pile

# compiled by mypyc
"""Which cards look alike from behind, and so could be mistaken for each other."""

from __future__ import annotations

import enum
from typing import Any, Final

UNKNOWN: Final = -1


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

# compiled by mypyc
"""Remembers what cards are sorted and grouped by, which is slow to work out for tuples and objects."""

from __future__ import annotations

from typing import Any, Final, final

from simcli.adapters.python_game.encoding import as_text
from simcli.authoring.tracking.copying import OBJECT, fields_of, is_fixed, way_of
from simcli.authoring.tracking.deck_groups import card_key

MOST_KEPT: Final = 5_000


@final
class Face:
    def __init__(self, card: Any, parts: list[Any]) -> None:
        self.key: Final = card_key(card)
        self.text: Final = as_text(card)
        self._parts: Final = parts  # kept alive, since the face is found by their ids


_FACES: Final[dict[object, Face]] = {}


def key_of(card: Any) -> str:
    plain = isinstance(card, str) or type(card) is int or way_of(type(card)) == OBJECT
    return card_key(card) if plain else _face(card).key


def text_of(card: Any) -> str:
    return _face(card).text


def _face(card: Any) -> Face:
    """Each sample has its own copy of a card that can change, so that one goes by its fields."""
    parts: list[Any] = [card]
    mark: object = id(card)
    if way_of(type(card)) == OBJECT:
        fields = fields_of(card)
        parts = [type(card), *fields, *fields.values()]
        mark = tuple([id(part) for part in parts])
    face = _FACES.get(mark)
    if face is None:
        face = Face(card, parts)
        if all(is_fixed(part) for part in parts):
            if len(_FACES) >= MOST_KEPT:
                _FACES.clear()
            _FACES[mark] = face
    return face

"""The actions of a seat as the rules wrote them, for a strategy: copies, without what the seat does not see."""

from __future__ import annotations

import enum
import numbers
from collections.abc import Iterator
from typing import Any

from simcli.adapters.python_game.action_table import ActionTable, LegalActions, name_of
from simcli.adapters.python_game.determinization import mask_unseen
from simcli.adapters.python_game.encoding import as_text
from simcli.authoring.tracking import copying
from simcli.authoring.tracking.copying import Memo, copied, is_immutable


def is_plain(action: Any) -> bool:
    """Whether it is made of texts and numbers, and so tells no more than its name."""
    if type(action) is tuple:
        return all(map(is_plain, action))
    return action is None or isinstance(action, str | int | enum.Enum | numbers.Number)


def as_seen(legal: LegalActions, table: ActionTable, memo: Memo, seat: int) -> list[Any]:
    """`memo` holds a fresh copy of the state. An object that lies hidden from the seat becomes None.

    One that never changes, and that no other card shares its name with, is kept: asking for the queen is no secret.
    """
    actions = [copied(action, memo) for action in legal.actions]
    before = _cards(memo)
    mask_unseen(memo, seat)
    seen, faces = _cards(memo), dict[str, set[str]]()
    for card in before.values():
        faces.setdefault(_name(card), set()).add(_face(card))
    hidden = {key for key, card in before.items() if key not in seen and not is_immutable(card)}
    hidden |= {key for key, card in before.items() if key not in seen and len(faces[_name(card)]) > 1}

    def blanked(action: Any) -> Any:
        if not any(id(part) in hidden for part in _parts(action, set())):
            return action
        return type(action)(map(blanked, action)) if type(action) in (tuple, list) else None

    shown = zip(map(blanked, actions), legal.entries, strict=True)
    return [table.names[entry.number] if action is None and hidden else action for action, entry in shown]


def index_of(choice: Any, actions: list[Any]) -> int:
    """Which of the actions a strategy means; or -1 if it is none of them, or could be several."""
    for at, action in enumerate(actions):
        if action is choice:
            return at
    name = _name(choice)
    found = [at for at, action in enumerate(actions) if _name(action) == name and _kind(action) is _kind(choice)]
    if len(found) > 1:
        found = [at for at in found if _face(actions[at]) == _face(choice)]
    return found[0] if len(found) == 1 else -1


def _kind(action: Any) -> type:
    return next((kind for kind in (str, numbers.Number) if isinstance(action, kind)), object)


def _name(action: Any) -> str:
    try:
        return name_of(action)
    except TypeError:
        return ""


def _face(action: Any) -> str:
    try:
        return as_text(action)
    except TypeError:
        return repr(action)


def _cards(memo: Memo) -> dict[int, Any]:
    """The objects in the piles, rows and secrets of a copy of the state, by their ids."""
    cards = []
    for piece in memo.copies():
        if type(piece) in (copying.PILE_CLASS, copying.ROW_CLASS):
            cards += list(piece)
        elif type(piece) is copying.SECRET_CLASS:
            cards.append(piece.held)
    return {id(card): card for card in cards if not is_plain(card)}


def _parts(value: Any, met: set[int]) -> Iterator[Any]:
    """A value and all that it holds."""
    if not is_plain(value) and id(value) not in met:
        met.add(id(value))
        yield value
        inner: Any = [*value, *value.values()] if isinstance(value, dict) else value
        if copying.category_of(type(value)) in (copying.OBJECT, copying.FROZEN):
            inner = copying.fields_of(value).values()
        elif not isinstance(inner, tuple | list | set | frozenset):
            return
        for part in inner:
            yield from _parts(part, met)

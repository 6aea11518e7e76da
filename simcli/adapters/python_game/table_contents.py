# compiled by mypyc
"""Goes through everything on the table of a game in plain Python, however deep it lies."""

from __future__ import annotations

from typing import Any

from simcli.adapters.python_game.determinization import remembered_places, sees
from simcli.adapters.python_game.narration import shown
from simcli.authoring.pieces import FaceDownRow, PerSeat, Pile, Secret
from simcli.authoring.state import State
from simcli.authoring.tracking import copying

_PLAIN = (str, int, float, type(None))
_DEEPEST = 3


def things(table: State) -> list[Any]:
    """Each thing, and all that it holds. Copies of a table give theirs in the same order."""
    found, visited = list(vars(table).values()), {id(table)}
    for thing in found:
        if isinstance(thing, _PLAIN) or id(thing) in visited:
            continue
        if isinstance(thing, tuple | frozenset):
            found += thing if isinstance(thing, tuple) else sorted(thing, key=shown)
            continue
        visited.add(id(thing))
        category = copying.category_of(type(thing))
        if isinstance(thing, Secret):
            found.append(thing.held)
        elif isinstance(thing, dict):
            found += [*thing, *thing.values()]
        elif isinstance(thing, list) or category == copying.COLLECTION:
            found += sorted(thing, key=shown) if isinstance(thing, set) else thing
        elif category in (copying.OBJECT, copying.FROZEN):
            found += copying.fields_of(thing).values()
    return found


def contents(table: State) -> list[Any]:
    """Equal for two tables that hold the same, whoever has seen what."""
    values = [each if isinstance(each, _PLAIN) else _outside(each) for each in things(table)]
    return [*vars(table), *values, table._out, table._result is None, table._turn_step]


def _outside(thing: Any) -> Any:
    """What there is to a thing, apart from what it holds."""
    category = copying.category_of(type(thing))
    if category == copying.IMMUTABLE:
        return thing
    if category in (copying.SECRET, copying.OBJECT, copying.FROZEN, copying.RANDOM) or isinstance(thing, State):
        return type(thing)
    if isinstance(thing, list | tuple | dict | frozenset) or category == copying.COLLECTION:
        return len(thing)
    return shown(thing.tolist() if hasattr(thing, "tolist") else thing)


def plain_parts(table: State) -> dict[str, Any]:
    """The things that hold nothing but numbers and texts. Every seat sees them, and they are quick to compare."""

    def is_plain(thing: Any, depth: int) -> bool:
        if depth and type(thing) in (list, PerSeat, tuple, dict):
            return all(is_plain(each, depth - 1) for each in (thing.values() if type(thing) is dict else thing))
        return isinstance(thing, _PLAIN)

    return {name: thing for name, thing in vars(table).items() if is_plain(thing, _DEEPEST)}


def pieces(table: State) -> list[Any]:
    """The piles, rows and secrets."""
    return list({id(each): each for each in things(table) if type(each) in (Pile, FaceDownRow, Secret)}.values())


def held(piece: Any) -> list[Any]:
    """Its cards by place. A secret has one place."""
    return [piece.held] if isinstance(piece, Secret) else piece


def put(piece: Any, place: int, card: Any) -> None:
    """Changes a card without changing who knows it."""
    if isinstance(piece, Secret):
        piece.held = card
    else:
        copying.SET_ITEM(piece, place, card)


def covered(piece: Any, seat: int) -> list[int]:
    """The places that a seat does not see, though it may remember what lies there."""
    if isinstance(piece, FaceDownRow):
        return [at for at, card in enumerate(piece) if card is not None and not sees(seat, piece.seen_by[at])]
    return [] if sees(seat, piece.seen_by) else list(range(len(held(piece))))


def unknown(piece: Any, seat: int) -> list[int]:
    """The places that a seat neither sees nor remembers."""
    remembered = (remembered_places(piece, seat) if isinstance(piece, Pile) else None) or ()
    return [place for place in covered(piece, seat) if place not in remembered]

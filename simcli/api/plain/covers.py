# compiled by mypyc
"""Keeps decks and hands covered, whatever list an action puts in their place: `hands[seat] = sorted(hand)`."""

from __future__ import annotations

from typing import Any, Final, final

from mypy_extensions import i64

from simcli.api.pieces import Pile, Row
from simcli.api.plain.copying import OBJECT, PILE_KIND, fields_of, fill, way_of

ALONE: Final = -1


@final
class Cover:
    """Where a pile lies before an action: under a name in a dict or an object, and there perhaps in a seat's place."""

    def __init__(self, holder: Any, name: object, seat: i64, pile: Any) -> None:
        self._holder: Final = holder
        self._name: Final[Any] = name
        self._seat: Final = seat
        self._pile: Final = pile
        self._owner: Final[int] = pile.owner

    def restore(self) -> None:
        holder, seat = self._holder, self._seat
        now = _fields(holder).get(self._name)
        if now is self._pile or not isinstance(now, list):
            return
        if seat != ALONE:
            if seat < len(now) and now[seat] is not self._pile and isinstance(now[seat], list):
                now[seat] = self._covered(now[seat])
        elif type(holder) is dict:
            holder[self._name] = self._covered(now)
        else:
            fill(holder, {self._name: self._covered(now)})

    def _covered(self, new: Any) -> Any:
        if type(new) is Row:
            return new
        old = self._pile
        pile = new if type(new) is Pile else Pile(new, old.back, old.owner, old.seen_by)
        if pile.owner != self._owner and self._owner >= 0:  # a hand that was passed on
            pile.owner = self._owner
            pile.hide()
        return pile


def covers_of(fields: dict[str, Any], seats: i64) -> list[Cover]:
    """The piles on a table: by themselves, one for each seat, or inside each seat's dict or object."""
    covers: list[Cover] = []
    _find(fields, seats, True, covers)
    return covers


def _find(holder: Any, seats: i64, deeper: bool, covers: list[Cover]) -> None:
    for name, value in _fields(holder).items():
        if not isinstance(value, list):
            continue
        if type(value) is PILE_KIND:
            covers.append(Cover(holder, name, ALONE, value))
        elif len(value) == seats:
            for seat in range(seats):
                item = value[seat]
                if type(item) is PILE_KIND:
                    covers.append(Cover(holder, name, seat, item))
                elif deeper and _may_hold_piles(item):
                    _find(item, seats, False, covers)
                else:
                    break


def _may_hold_piles(item: object) -> bool:
    kind = type(item)
    return kind is not int and kind is not list and (kind is dict or way_of(kind) == OBJECT)


def _fields(holder: Any) -> dict[Any, Any]:
    return holder if type(holder) is dict else fields_of(holder)

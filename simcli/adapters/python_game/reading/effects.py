# compiled by mypyc
"""What an action changes, from two tables. Both come from a sample, so neither holds a real secret."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, final

from mypy_extensions import i64

from simcli.adapters.python_game.boards import PIECES
from simcli.adapters.python_game.reading.items import CARD, Items, as_float, is_number, small, thing_of
from simcli.adapters.python_game.reading.seen import describe
from simcli.authoring.tracking import copying
from simcli.authoring.tracking.copying import PILE_CLASS, SECRET_CLASS
from simcli.engine.features import Features, bucket, combine, key_of
from simcli.engine.state import PLAYING

if TYPE_CHECKING:
    from simcli.adapters.python_game.state import PlainState

RESULT: Final = "the result"  # these two stand beside the names of the table's attributes
SCORE: Final = "the score"
NOT_READ: Final = ("round", "first", "scores")
DEEPEST: Final = 5
_CHANGE: Final[i64] = key_of("change")
_SIZE: Final[i64] = key_of("size")
_SUM: Final[i64] = key_of("sum")
_NOW: Final[i64] = key_of("now")


@final
class Effects:
    def __init__(self, items: Items, seats: i64) -> None:
        self._items: Final = items
        self._seats: Final = seats
        self._seat: i64 = 0
        self._features = Features()

    def add(self, name: str, before: PlainState, after: PlainState, seat: i64, features: Features) -> None:
        self._features, self._seat = features, seat
        key = combine(_CHANGE, key_of(name))
        if name == RESULT:
            if after.ending != PLAYING:
                features.flag(key, i64(0) if after.game.plays_for_score() else i64(1.5 + 2.0 * after.return_of(seat)))
            elif not after.in_play(seat):
                features.flag(key, 1)
        elif name == SCORE:
            for offset in range(self._seats):
                other = (seat + offset) % self._seats
                self._add_number(after.merit(other) - before.merit(other), combine(key, min(offset, i64(1))))
        elif name == "turn":
            features.flag(key, -1 if after.ending != PLAYING else (after.seat + self._seats - seat) % self._seats)
        else:
            self._compare(before.user_state.__dict__.get(name), after.user_state.__dict__.get(name), key, 0, False)

    def _add_number(self, change: float, key: i64) -> None:
        if change != 0.0:
            self._features.ramps(key, change)
            self._features.flag(combine(key, _CHANGE), bucket(i64(max(-1e9, min(1e9, change)))))

    def _compare(self, old: Any, new: Any, key: i64, depth: i64, in_seat: bool) -> None:
        if old is new or depth > DEEPEST:
            return
        if is_number(old) and is_number(new):
            self._add_number(as_float(new) - as_float(old), key)
        elif isinstance(old, list) and isinstance(new, list):
            self._compare_lists(old, new, key, depth, in_seat)
        elif type(old) is PIECES and type(new) is PIECES:
            for offset in range(self._seats):
                seat = int((self._seat + offset) % self._seats)
                self._add_number(float(len(new.of(seat)) - len(old.of(seat))), combine(key, min(offset, i64(1))))
        elif isinstance(old, dict) and isinstance(new, dict):
            self._compare_dicts(old, new, key, depth, in_seat)
        elif type(old) is not type(new) or isinstance(old, (str, tuple)):
            if type(old) is not SECRET_CLASS and type(new) is not SECRET_CLASS:
                self._count(old, key, -1.0)
                self._count(new, key, 1.0)
        elif isinstance(old, (set, frozenset)) or copying.category_of(type(old)) == copying.COLLECTION:
            self._compare_heaps(list(old), list(new), key)
        elif copying.category_of(type(old)) in (copying.OBJECT, copying.FROZEN):
            fields = copying.fields_of(new)
            for name, field in copying.fields_of(old).items():
                self._compare(field, fields.get(name), combine(key, key_of(name)), depth + 1, in_seat)
        elif hasattr(old, "tolist"):
            self._compare(old.tolist(), new.tolist(), key, depth + 1, in_seat)

    def _compare_lists(self, old: list[Any], new: list[Any], key: i64, depth: i64, in_seat: bool) -> None:
        size: i64 = len(old)
        pile: Any = old
        if type(pile) is PILE_CLASS:
            self._features.ramps(combine(key, _SIZE), float(len(new) - size))
        elif size != len(new) or size == 0:
            self._compare_heaps(old, new, key)
        elif size == self._seats and not in_seat:
            for offset in range(size):
                at = (self._seat + offset) % size
                self._compare(old[at], new[at], combine(key, offset), depth + 1, True)
        elif isinstance(old[0], (list, dict)):
            for at in range(size):
                self._compare(old[at], new[at], key, depth + 1, True)
        else:
            self._compare_heaps(old, new, key)

    def _compare_heaps(self, old: list[Any], new: list[Any], key: i64) -> None:
        """What the two have in common cancels out."""
        self._features.ramps(combine(key, _SIZE), 3.0 * float(len(new) - len(old)))
        shared: i64 = min(len(old), len(new))
        for at in range(shared):
            if old[at] is not new[at]:
                self._count(old[at], key, -1.0)
                self._count(new[at], key, 1.0)
        for at in range(shared, len(old)):
            self._count(old[at], key, -1.0)
        for at in range(shared, len(new)):
            self._count(new[at], key, 1.0)

    def _count(self, value: Any, key: i64, sign: float) -> None:
        if isinstance(value, int) and not isinstance(value, CARD):
            self._features.add(combine(combine(key, _NOW), bucket(small(value))), sign)
        if value is not None:
            describe(self._items.of(value), key, sign, self._features)

    def _compare_dicts(self, old: dict[Any, Any], new: dict[Any, Any], key: i64, depth: i64, in_seat: bool) -> None:
        self._features.ramps(combine(key, _SIZE), 3.0 * float(len(new) - len(old)))
        by_seat = not in_seat and len(old) == self._seats and are_seats(old, self._seats)
        holds_seats = not by_seat and self._seats > 1 and are_seats(new.values(), self._seats)
        for name, value in new.items():
            was = old.get(name)
            if was is value:
                continue
            if by_seat and type(name) is int:
                self._compare(was, value, combine(key, self._offset(name)), depth + 1, True)
            elif holds_seats:
                self._features.flag(combine(key, self._offset(was) if type(was) is int else -1), self._offset(value))
            elif is_number(value) and (was is None or is_number(was)):
                change = as_float(value) - as_float(was or 0)
                self._features.ramps(combine(key, _SUM), change)
                self._features.ramps(combine(key, thing_of(name)), change)
            else:
                self._compare(was, value, key, depth + 1, in_seat)

    def _offset(self, seat: int) -> i64:
        return (small(seat) - self._seat) % self._seats


def are_seats(values: Any, seats: int) -> bool:
    for value in values:
        if type(value) is not int or not 0 <= value < seats:
            return False
    return True

# compiled by mypyc
"""What has been shown so far, with each event packed into one number."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

OPENED: Final = 0
BURIED: Final = 1
LAID: Final = 2
TAKEN: Final = 3
REPLACED: Final = 4
HANDED: Final = 5
KINDS: Final = ("open", "bury", "garlic", "take garlic", "replace", "give")


def pack(turn: i64, seat: i64, kind: i64, place: i64, note: i64) -> i64:
    """`place` is a grave and `note` is its note after the event. For a gift they are the receiver and the colour."""
    return turn << 23 | seat << 20 | kind << 17 | place << 7 | note


def event_turn(event: i64) -> i64:
    return event >> 23


def event_seat(event: i64) -> i64:
    return event >> 20 & 7


def event_kind(event: i64) -> i64:
    return event >> 17 & 7


def event_place(event: i64) -> i64:
    return event >> 7 & 1023


def event_note(event: i64) -> i64:
    return event & 127


@final
class History:
    """A list that only grows. It shares its first `start` events with an earlier history, so a copy is cheap."""

    def __init__(self, earlier: History | None, start: i64) -> None:
        self._earlier: Final = earlier
        self._start: Final = start
        self._own = vec[i64]()
        self.count = start

    def branch(self) -> History:
        return History(self if self.count > self._start else self._earlier, self.count)

    def add(self, event: i64) -> None:
        self._own = append(self._own, event)
        self.count += 1

    def at(self, index: i64) -> i64:
        return self._own[index - self._start] if index >= self._start else self._inherited(index)

    def _inherited(self, index: i64) -> i64:
        part = self
        while index < part._start:
            earlier = part._earlier
            if earlier is None:
                raise IndexError("There is no such event.")
            part = earlier
        return part._own[index - part._start]

    def ends_with(self, kind: i64) -> bool:
        return self.count > 0 and event_kind(self.at(self.count - 1)) == kind

    def since(self, first: i64) -> list[int]:
        """The events from number `first` on."""
        events: list[int] = []
        part: History | None = self
        index = self.count - 1
        while part is not None and index >= first:
            if index < part._start:
                part = part._earlier
            else:
                events.append(part._own[index - part._start])
                index -= 1
        events.reverse()
        return events

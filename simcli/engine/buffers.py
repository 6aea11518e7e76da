# compiled by mypyc
"""Reusable lists of native numbers, which keep allocation out of the play loop."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i64

MISSING: Final = float("nan")
SPARSE: Final = 1 << 47  # actions from this number up are hashes of names, too large to index a table


@final
class IntBuffer:
    """A list of integers, most often the legal actions. Its contents are the first `count` of `items`."""

    def __init__(self) -> None:
        self.items = vec[i64]([0] * 64)
        self.count: i64 = 0

    def add(self, value: i64) -> None:
        if self.count == len(self.items):
            self._make_room()
        self.items[self.count] = value
        self.count += 1

    def _make_room(self) -> None:
        self.items = extend(self.items, self.items[:])

    def has(self, value: i64) -> bool:
        for index in range(self.count):
            if self.items[index] == value:
                return True
        return False

    def as_list(self) -> list[int]:
        return [self.items[index] for index in range(self.count)]


@final
class FloatBuffer:
    """Measured values, in the order of their columns: the first `count` of `items`. `MISSING` leaves a cell empty."""

    def __init__(self) -> None:
        self.items = vec[float]([0.0] * 64)
        self.count: i64 = 0

    def add(self, value: float) -> None:
        if self.count == len(self.items):
            self._make_room()
        self.items[self.count] = value
        self.count += 1

    def _make_room(self) -> None:
        self.items = extend(self.items, self.items[:])

    def add_whole(self, value: i64) -> None:
        self.add(float(value))

    def grow(self, count: i64) -> None:
        """Adds zeros until there are `count` values."""
        while self.count < count:
            self.add(0.0)

    def as_list(self) -> list[float]:
        return [self.items[index] for index in range(self.count)]

    def as_bytes(self) -> bytes:
        """The values as native doubles."""
        return memoryview(self.items)[: self.count].tobytes()


@final
class ActionSlots:
    """Gives each action a small index, its slot, so that tables by action can be vectors."""

    def __init__(self) -> None:
        self._sparse: Final[dict[int, int]] = {}

    def of(self, action: i64) -> i64:
        """A small action is its own slot. No game has both small and sparse actions, so slots cannot collide."""
        if action < SPARSE:
            return action
        slot = self._sparse.get(action)
        if slot is None:
            slot = self._sparse[action] = len(self._sparse)
        return slot

# compiled by mypyc
"""The pieces that each player of Dawn Under holds."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.games.dawn_under.constants import LEFT, NONE


@final
class VampireRow:
    """A row changes only at its ends, so the face-down vampires are `hidden` in a block from place `hidden_from`."""

    def __init__(self, ring: vec[i64], size: i64) -> None:
        self._ring = ring  # a ring buffer, whose length is a power of two
        self._first: i64 = 0
        self.size = size
        self.hidden_from: i64 = 0
        self.hidden = size
        self.left: i64 = NONE  # the outermost vampires, which play keeps face up
        self.right: i64 = NONE
        self.ends: i64 = 0  # bit `4 * colour` is set for each of those two, so that adding rows counts by colour

    def copy(self) -> VampireRow:
        copied = VampireRow(self._ring[:], self.size)
        copied._first = self._first
        copied.hidden_from = self.hidden_from
        copied.hidden = self.hidden
        copied.left, copied.right, copied.ends = self.left, self.right, self.ends
        return copied

    def colour(self, place: i64) -> i64:
        """The vampire at a place, from 0 on the left."""
        return self._ring[(self._first + place) & (len(self._ring) - 1)]

    def set_colour(self, place: i64, colour: i64) -> None:
        self._ring[(self._first + place) & (len(self._ring) - 1)] = colour

    def is_up(self, place: i64) -> bool:
        return place < self.hidden_from or place >= self.hidden_from + self.hidden

    def outermost(self, end: i64) -> i64:
        return self.left if end == LEFT else self.right

    def shown(self, end: i64, depth: i64) -> i64:
        """The vampire that lies `depth` places in from an end, or NONE if it is face down or there is none."""
        place = depth if end == LEFT else self.size - 1 - depth
        return self.colour(place) if 0 <= place < self.size and self.is_up(place) else i64(NONE)

    def take(self, end: i64, face_up: i64) -> i64:
        colour = self.outermost(end)
        self.size -= 1
        if end == LEFT:
            self._first += 1
            self.hidden_from -= 1
        self.turn_up(face_up)
        return colour

    def put(self, end: i64, colour: i64) -> None:
        if self.size == len(self._ring):
            self._grow()
        self.size += 1
        if end == LEFT:
            self._first -= 1
            self.hidden_from += 1
        self.set_colour(i64(0) if end == LEFT else self.size - 1, colour)
        self._note_ends()

    def turn_up(self, face_up: i64) -> None:
        """Turns vampires up until `face_up` of them show at each end."""
        while self.hidden > 0 and self.hidden_from < face_up:
            self.hidden_from += 1
            self.hidden -= 1
        while self.hidden > 0 and self.size - self.hidden_from - self.hidden < face_up:
            self.hidden -= 1
        self._note_ends()

    def _note_ends(self) -> None:
        if self.size == 0:
            self.left, self.right, self.ends = NONE, NONE, 0
        else:
            self.left, self.right = self.colour(0), self.colour(self.size - 1)
            self.ends = i64(1) << 4 * self.left | i64(1) << 4 * self.right

    def _grow(self) -> None:
        ring = vec[i64]([0] * (2 * len(self._ring)))
        for place in range(self.size):
            ring[place] = self.colour(place)
        self._ring = ring
        self._first = 0


def face_down_row(colours: vec[i64]) -> VampireRow:
    room: i64 = 8
    while room < len(colours):
        room *= 2
    ring = vec[i64]([0] * room)
    for place in range(len(colours)):
        ring[place] = colours[place]
    return VampireRow(ring, len(colours))


@final
class DawnUnderPlayer:
    def __init__(self, row: VampireRow, garlic: i64, stakes: i64) -> None:
        self.row: Final = row
        self.garlic = garlic  # in hand
        self.stakes = stakes

    def copy(self) -> DawnUnderPlayer:
        return DawnUnderPlayer(self.row.copy(), self.garlic, self.stakes)

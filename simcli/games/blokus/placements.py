# compiled by mypyc
"""Finds the placements that fit at a colour's free corners, 62 at a time.

There are 414 ways to cover a given cell, all within four steps of it. They are sorted in advance by which of the cell's
four neighbours they leave alone, and packed into batches with a bit for each. For every row around the cell, and every
pattern of closed cells in that row, a batch stores which of its placements survive; likewise for every third of a hand.
So the placements that fit are the AND of twelve look-ups.
"""

from __future__ import annotations

import functools
from typing import Final, final

from librt.vecs import append, extend, vec
from mypy_extensions import i64, u64

from simcli.engine.buffers import IntBuffer
from simcli.games.blokus.moves import action_at
from simcli.games.blokus.shapes import FORMS

MARGIN: Final = 4  # This many closed rows and columns surround the board, so that look-ups need no bounds checks.
BATCH: Final = 62

# Where each look-up starts in a batch's part of the table. The rows are 1, 3, 5, 7, 9, 7, 5, 3 and 1 cells wide.
_DOWN_4: Final = 0
_DOWN_3: Final = _DOWN_4 + 2
_DOWN_2: Final = _DOWN_3 + 8
_DOWN_1: Final = _DOWN_2 + 32
_LEVEL: Final = _DOWN_1 + 128
_UP_1: Final = _LEVEL + 512
_UP_2: Final = _UP_1 + 128
_UP_3: Final = _UP_2 + 32
_UP_4: Final = _UP_3 + 8
_HAND_1: Final = _UP_4 + 2
_HAND_2: Final = _HAND_1 + 128
_HAND_3: Final = _HAND_2 + 128
_ACTIONS: Final = _HAND_3 + 128  # Here are the placements' actions at cell a1, indexed by the `_slot` of their bits.
_SPAN: Final = _ACTIONS + 64

_NEIGHBOURS: Final = ((-1, 0), (0, -1), (0, 1), (1, 0))
_DE_BRUIJN: Final[u64] = 0x03F7_9D71_B4CB_0A89
_MASK: Final[u64] = 0xFFFF_FFFF_FFFF_FFFF


def _slot(bit: i64) -> i64:
    """Maps each power of two to a different number below 64, by de Bruijn multiplication."""
    return i64(((u64(bit) * _DE_BRUIJN) & _MASK) >> 58)


def count_bits(cells: i64) -> i64:
    """How many bits are set in a number that is not negative."""
    cells -= cells >> 1 & 0x5555_5555_5555_5555
    cells = (cells & 0x3333_3333_3333_3333) + (cells >> 2 & 0x3333_3333_3333_3333)
    return ((cells + (cells >> 4)) & 0x0F0F_0F0F_0F0F_0F0F) * 0x0101_0101_0101_0101 >> 56 & 0x7F


@final
class _Placement:
    """One way to cover the cell at row 0 and column 0."""

    def __init__(self, form: int, row: int, column: int) -> None:
        self.piece: Final = FORMS[form][0]
        self.cells: Final = [(y - row, x - column) for y, x in FORMS[form][1]]
        self.action: Final = action_at(form, -row, -column)
        self.neighbours: Final = sum([1 << side for side, cell in enumerate(_NEIGHBOURS) if cell in self.cells])


@final
class PlacementFinder:
    """The look-up tables. One object serves every board and every set of rules."""

    def __init__(self) -> None:
        self._table = vec[i64]()
        self._starts = vec[i64]([0])  # The batches for each set of closed neighbours start at these indices.
        self._columns: Final = vec[i64]([0] * 64)  # This maps the `_slot` of a cell's bit to its column.
        for column in range(i64(32)):
            self._columns[_slot(i64(1) << (column + MARGIN))] = column
        every = [_Placement(form, row, column) for form in range(len(FORMS)) for row, column in FORMS[form][1]]
        for closed in range(16):
            possible = [placement for placement in every if not placement.neighbours & closed]
            for first in range(0, len(possible), BATCH):
                self._add_batch(possible[first : first + BATCH])
            self._starts = append(self._starts, len(self._table))

    def _add_batch(self, placements: list[_Placement]) -> None:
        covering: dict[tuple[int, int], int] = {}
        of_piece, actions = [0] * 21, [0] * 64
        for index, placement in enumerate(placements):
            for cell in placement.cells:
                covering[cell] = covering.get(cell, 0) | 1 << index
            of_piece[placement.piece] |= 1 << index
            actions[_slot(1 << index)] = placement.action
        for row in range(-MARGIN, MARGIN + 1):
            side = MARGIN - abs(row)
            self._add_look_up([covering.get((row, column), 0) for column in range(-side, side + 1)])
        for first in (0, 7, 14):
            self._add_look_up(of_piece[first : first + 7], (1 << len(placements)) - 1)
        self._table = extend(self._table, vec[i64](actions))

    def _add_look_up(self, ruled_out: list[int], everything: int = -1) -> None:
        """Adds a mask of the surviving placements for each subset of obstacles. Obstacle i rules out `ruled_out[i]`."""
        survivors = [everything]
        for lost in ruled_out:
            survivors += [kept & ~lost for kept in survivors]
        self._table = extend(self._table, vec[i64](survivors))

    def find(
        self, closed: vec[i64], corners: vec[i64], first: i64, size: i64, hand: i64, into: IntBuffer | None
    ) -> bool:
        """Whether a piece of `hand` can cover one of `corners` and nothing `closed`. `into` gets every way to, once.

        The board's rows are the `size` items from `first`.
        """
        table, starts = self._table, self._starts
        gone = ~hand
        hand_1, hand_2, hand_3 = _HAND_1 + (gone & 127), _HAND_2 + (gone >> 7 & 127), _HAND_3 + (gone >> 14 & 127)
        found = False
        for row in range(size):
            at = first + row
            waiting = corners[at] & ~closed[at]
            if waiting == 0:
                continue
            # A corner counts as closed once it has been searched, so a piece that covers two is found only once.
            down_4, down_3 = closed[at - 4] | corners[at - 4], closed[at - 3] | corners[at - 3]
            down_2, down_1 = closed[at - 2] | corners[at - 2], closed[at - 1] | corners[at - 1]
            level, up_1, up_2, up_3, up_4 = closed[at], closed[at + 1], closed[at + 2], closed[at + 3], closed[at + 4]
            while waiting != 0:
                corner = waiting & -waiting
                x = self._columns[_slot(corner)]
                below, beside, above = down_1 >> (x + 1) & 127, level >> x & 511, up_1 >> (x + 1) & 127
                sides = (below >> 3 & 1) | (beside >> 2 & 2) | (beside >> 3 & 4) | (above & 8)
                batch, end = starts[sides], starts[sides + 1]
                while batch < end:
                    fitting = table[batch + hand_1] & table[batch + hand_2] & table[batch + hand_3]
                    fitting &= table[batch + _DOWN_4 + (down_4 >> (x + 4) & 1)]
                    fitting &= table[batch + _DOWN_3 + (down_3 >> (x + 3) & 7)]
                    fitting &= table[batch + _DOWN_2 + (down_2 >> (x + 2) & 31)]
                    fitting &= table[batch + _DOWN_1 + below]
                    fitting &= table[batch + _LEVEL + beside]
                    fitting &= table[batch + _UP_1 + above]
                    fitting &= table[batch + _UP_2 + (up_2 >> (x + 2) & 31)]
                    fitting &= table[batch + _UP_3 + (up_3 >> (x + 3) & 7)]
                    fitting &= table[batch + _UP_4 + (up_4 >> (x + 4) & 1)]
                    if fitting != 0:
                        if into is None:
                            return True
                        found = True
                        _unpack(table, batch + _ACTIONS, fitting, action_at(0, row, x), into)
                    batch += _SPAN
                waiting ^= corner
                level |= corner
        return found


def _unpack(table: vec[i64], actions: i64, fitting: i64, shift: i64, into: IntBuffer) -> None:
    """Adds an action to `into` for each bit of `fitting`. It grows the buffer at most once, unlike `into.add`."""
    count = into.count
    if count + BATCH > len(into.items):
        into.items = extend(into.items, vec[i64]([0] * (count + BATCH)))
    items = into.items
    while fitting != 0:
        items[count] = table[actions + _slot(fitting & -fitting)] + shift
        count += 1
        fitting &= fitting - 1
    into.count = count


@functools.cache
def shared_finder() -> PlacementFinder:
    """Builds the tables when Blokus is first played. Building them on import would slow every command down."""
    return PlacementFinder()

# compiled by mypyc
"""The board and the hands: where a piece may go, and how each colour stands."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.buffers import IntBuffer
from simcli.games.blokus.moves import height_of, line_of, piece_of, row_of, size_of
from simcli.games.blokus.placements import MARGIN, PlacementFinder, count_bits, shared_finder

EMPTY: Final = -1
REACH: Final = 3  # steps from a free corner

# A colour's entries in `Board._counters`.
_HAND: Final = 0
_SQUARES: Final = 1
_PLACED: Final = 2
_LATEST: Final = 3
_OUT: Final = 4
_COUNTERS: Final = 5


@final
class Board:
    """Colours, rows and columns count from 0. Each colour has three bitboards, with one integer for each row."""

    def __init__(
        self,
        finder: PlacementFinder,
        size: i64,
        colours: i64,
        own: vec[i64],
        closed: vec[i64],
        corners: vec[i64],
        counters: vec[i64],
    ) -> None:
        self._finder: Final = finder
        self.size: Final = size
        self.colours: Final = colours
        self._own: Final = own  # The colour covers these cells.
        self.closed: Final = closed  # It may not cover these: they are taken, beside its pieces, or off the board.
        self.corners: Final = corners  # These are its start cells or diagonal to its pieces. Some may be closed.
        self._counters: Final = counters

    def copy(self) -> Board:
        own, closed, corners = self._own[:], self.closed[:], self.corners[:]
        return Board(self._finder, self.size, self.colours, own, closed, corners, self._counters[:])

    def bottom(self, colour: i64) -> i64:
        """The index of a colour's bottom row in each bitboard."""
        return MARGIN + colour * (self.size + MARGIN)

    # Playing.

    def list_moves(self, colour: i64, into: IntBuffer) -> None:
        self._finder.find(self.closed, self.corners, self.bottom(colour), self.size, self.hand(colour), into)

    def can_move(self, colour: i64) -> bool:
        return self._finder.find(self.closed, self.corners, self.bottom(colour), self.size, self.hand(colour), None)

    def fits(self, colour: i64, action: i64) -> bool:
        """Whether a colour may make a placement that lies on the board."""
        at = self.bottom(colour) + row_of(action)
        touches = False
        for line in range(height_of(action)):
            cells = line_of(action, line) << MARGIN
            if cells & self.closed[at + line]:
                return False
            touches = touches or cells & self.corners[at + line] != 0
        return touches and self.holds(colour, piece_of(action))

    def place(self, colour: i64, action: i64) -> None:
        """Makes a placement that is known to fit."""
        own, closed, corners, counters = self._own, self.closed, self.corners, self._counters
        if self.placed(colour) == 0:
            self._clear_corners(colour)
        for line in range(height_of(action)):
            cells, row = line_of(action, line) << MARGIN, row_of(action) + line
            for each in range(self.colours):
                closed[self.bottom(each) + row] |= cells
            at, beside = self.bottom(colour) + row, cells << 1 | cells >> 1
            own[at] |= cells
            closed[at] |= beside
            closed[at - 1] |= cells
            closed[at + 1] |= cells
            corners[at - 1] |= beside
            corners[at + 1] |= beside
        counters[colour * _COUNTERS + _HAND] &= ~(i64(1) << piece_of(action))
        counters[colour * _COUNTERS + _SQUARES] += size_of(action)
        counters[colour * _COUNTERS + _PLACED] += 1
        counters[colour * _COUNTERS + _LATEST] = piece_of(action)
        if self.hand(colour) == 0:
            self.mark_out(colour)

    def mark_out(self, colour: i64) -> None:
        """Records that a colour cannot move. That is permanent, because a closed cell never opens again."""
        self._counters[colour * _COUNTERS + _OUT] = 1
        self._clear_corners(colour)

    def _clear_corners(self, colour: i64) -> None:
        corners, bottom = self.corners, self.bottom(colour)
        for at in range(bottom, bottom + self.size):
            corners[at] = 0

    # The hands.

    def hand(self, colour: i64) -> i64:
        """A bit mask of the `PIECES` that a colour has yet to place."""
        return self._counters[colour * _COUNTERS + _HAND]

    def holds(self, colour: i64, piece: i64) -> bool:
        return self.hand(colour) >> piece & 1 != 0

    def placed(self, colour: i64) -> i64:
        """How many pieces a colour has on the board."""
        return self._counters[colour * _COUNTERS + _PLACED]

    def latest(self, colour: i64) -> i64:
        """The piece that a colour placed last, or `EMPTY`."""
        return self._counters[colour * _COUNTERS + _LATEST]

    def is_out(self, colour: i64) -> bool:
        """Whether a colour has placed everything, or has been skipped as blocked."""
        return self._counters[colour * _COUNTERS + _OUT] != 0

    # The cells.

    def covers(self, colour: i64, row: i64, column: i64) -> bool:
        return self._own[self.bottom(colour) + row] >> (column + MARGIN) & 1 != 0

    def colour_at(self, row: i64, column: i64) -> i64:
        """The colour on a cell, or `EMPTY`."""
        for colour in range(self.colours):
            if self.covers(colour, row, column):
                return colour
        return EMPTY

    def is_closed(self, colour: i64, row: i64, column: i64) -> bool:
        return self.closed[self.bottom(colour) + row] >> (column + MARGIN) & 1 != 0

    def is_free_corner(self, colour: i64, row: i64, column: i64) -> bool:
        return self._free(self.bottom(colour) + row) >> (column + MARGIN) & 1 != 0

    def _free(self, at: i64) -> i64:
        return self.corners[at] & ~self.closed[at]

    # How a colour stands.

    def squares(self, colour: i64) -> i64:
        return self._counters[colour * _COUNTERS + _SQUARES]

    def free_corners(self, colour: i64) -> i64:
        """How many cells a colour's next piece could start from. One that is out has none."""
        closed, corners, bottom = self.closed, self.corners, self.bottom(colour)
        count: i64 = 0
        for at in range(bottom, bottom + self.size, 2):
            count += count_bits(corners[at] & ~closed[at] | (corners[at + 1] & ~closed[at + 1]) << 32)
        return count

    def reach(self, colour: i64, steps: i64 = REACH) -> i64:
        """How many cells lie within `steps` of a colour's free corners, walking only on cells that it may cover."""
        if self.is_out(colour):
            return 0
        # To halve the work, each integer holds a row of the board's lower half, and from bit 32 a row of the upper.
        closed, corners, bottom, half = self.closed, self.corners, self.bottom(colour), (self.size + 1) >> 1
        open_cells, reached = closed[:half], closed[: half + 1]
        for row in range(half):
            at = bottom + row
            open_cells[row] = ~closed[at] | ~closed[at + half] << 32
            reached[row] = (corners[at] | corners[at + half] << 32) & open_cells[row]
        while steps > 0:
            steps -= 1
            below, here = (reached[half - 1] & 0xFFFF_FFFF) << 32, reached[0]
            reached[half] = here >> 32
            for row in range(half):
                above = reached[row + 1]
                reached[row] = step_from(below, here, above) & open_cells[row]
                below, here = here, above
        count: i64 = 0
        for row in range(half):
            count += count_bits(reached[row])
        return count

    # What a placement would do.

    def corners_covered(self, colour: i64, action: i64) -> i64:
        """How many of a colour's free corners a placement covers, whoever makes it."""
        count: i64 = 0
        at = self.bottom(colour) + row_of(action)
        for line in range(height_of(action)):
            covered = line_of(action, line) << MARGIN & self._free(at + line)
            if covered != 0:
                count += count_bits(covered)
        return count

    def corners_won(self, colour: i64, action: i64) -> i64:
        """The free corners that a colour's placement makes, less those that it covers or lies alongside."""
        closed, corners = self.closed, self.corners
        at, height = self.bottom(colour) + row_of(action), height_of(action)
        change: i64 = 0
        below: i64 = 0
        here: i64 = 0
        for line in range(i64(-1), height + 1):
            above = line_of(action, line + 1) << MARGIN if line + 1 < height else i64(0)
            near, open_cells = below | above, ~closed[at + line]
            after = (corners[at + line] | near << 1 | near >> 1) & ~(near | here << 1 | here | here >> 1)
            change += count_bits(after & open_cells) - count_bits(corners[at + line] & open_cells)
            below, here = here, above
        return change


def step_from(below: i64, here: i64, above: i64) -> i64:
    """The cells of a row within one step of the cells set in that row (`here`) or in the rows `below` and `above`."""
    return below | here << 1 | here | here >> 1 | above


def empty_board(size: int, hand: int, starts: list[list[tuple[int, int]]]) -> Board:
    """A board without pieces. A colour's first piece must cover one of the cells in `starts[colour]`."""
    colours = len(starts)
    closed = [-1] * MARGIN + ([~(((1 << size) - 1) << MARGIN)] * size + [-1] * MARGIN) * colours
    nothing = vec[i64]([0] * len(closed))
    counters = [hand, 0, 0, EMPTY, 0] * colours
    board = Board(shared_finder(), size, colours, nothing, vec[i64](closed), nothing[:], vec[i64](counters))
    for colour, cells in enumerate(starts):
        for row, column in cells:
            board.corners[board.bottom(colour) + row] |= 1 << (column + MARGIN)
    return board

"""Describes a game of Blokus in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from simcli.engine.state import NOBODY
from simcli.games.blokus.board import EMPTY, Board
from simcli.games.blokus.moves import LETTERS, name_of, piece_names, piece_of
from simcli.games.blokus.shapes import PIECES
from simcli.inputs import names

if TYPE_CHECKING:
    from simcli.games.blokus.state import BlokusState

ROUNDS_PER_PICTURE = 4


def narrate(then: BlokusState | None, action: int, now: BlokusState, with_boards: bool = True) -> list[str]:
    if then is None:
        return [] if now.is_over else [f"Round {now.round}"]
    board, mover = then.board, then.colour
    colours = [(mover + later) % board.colours for later in range(1, board.colours + 1)]
    taken = [
        f"{names.counted(count, 'corner')} from colour {colour + 1}"
        for colour in colours[:-1]
        if board.placed(colour) and (count := board.corners_covered(colour, action))
    ]
    shared = "the shared " if then.blokus.owner(mover) == NOBODY else ""
    line = (
        f"  Seat {then.seat + 1} places {PIECES[piece_of(action)]} of {shared}colour {mover + 1} on {name_of(action)}"
    )
    lines = [f"{line}, taking {names.listing(taken)}." if taken else f"{line}."]
    lines += [_out_message(now, colour) for colour in colours if now.board.is_out(colour) and not board.is_out(colour)]
    if now.round != then.round:
        if with_boards and then.round % ROUNDS_PER_PICTURE == 0:
            lines += [f"  {row}" for row in _grid(now.board)]
        lines.append(f"Round {now.round}")
    return lines


def picture(state: BlokusState) -> str:
    lines = _grid(state.board)
    for colour in range(state.board.colours):
        left = " ".join(piece_names(state.board.hand(colour))) or "nothing"
        lines.append(f"{describe(state, colour)}; left: {left}")
    return "\n".join(lines)


def describe(state: BlokusState, colour: int) -> str:
    """Whose a colour is, and what it has scored."""
    owner, bonus = state.blokus.owner(colour), state.blokus.bonus(state.board, colour)
    whose = "shared" if owner == NOBODY else f"seat {owner + 1}"
    squares = names.counted(state.board.squares(colour), "square")
    more = f" and a bonus of {bonus}" if bonus and owner != NOBODY else ", to move" if colour == state.colour else ""
    return f"Colour {colour + 1} ({whose}): {squares}{more}"


def _out_message(state: BlokusState, colour: int) -> str:
    if left := piece_names(state.board.hand(colour)):
        return f"  Colour {colour + 1} is blocked, with {names.listing(left)} left."
    bonus = 0 if state.blokus.owner(colour) == NOBODY else state.blokus.bonus(state.board, colour)
    return f"  Colour {colour + 1} has placed all its pieces" + (f", for a bonus of {bonus}." if bonus else ".")


def _grid(board: Board) -> list[str]:
    """The board as lines of text. A digit is a colour, and + is a start cell of a colour that has yet to move."""
    waiting = [colour for colour in range(board.colours) if not board.placed(colour)]

    def mark(row: int, column: int) -> str:
        colour = board.colour_at(row, column)
        if colour != EMPTY:
            return str(colour + 1)
        return "+" if any(board.is_free_corner(each, row, column) for each in waiting) else "."

    lines = range(board.size)
    rows = [f"{row + 1:>2}  {' '.join(mark(row, column) for column in lines)}" for row in reversed(lines)]
    return [*rows, f"    {' '.join(LETTERS[: board.size])}"]

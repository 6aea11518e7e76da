"""Reads a Blokus position by playing its moves, each checked against the rules."""

from __future__ import annotations

import functools
import re
from typing import TYPE_CHECKING

from simcli.errors import InputError
from simcli.games.blokus.board import EMPTY
from simcli.games.blokus.moves import LETTERS, action_at, cell_name, cells_of, piece_of
from simcli.games.blokus.shapes import FORM_NUMBERS, PIECES, shape_of
from simcli.inputs import names, values
from simcli.inputs.fields import Fields

if TYPE_CHECKING:
    from simcli.games.blokus.state import BlokusState

MAX_POINTS = 10**9


def read_position(state: BlokusState, fields: Fields) -> BlokusState:
    state.begin()
    for number, move in enumerate(fields.items("moves"), 1):
        if not isinstance(move, list | tuple) or len(move) != 2 or not isinstance(move[1], str):
            raise InputError(f'Move {number} must be a colour and cells, like [1, "a20"], not {values.shown(move)}.')
        colour = move[0]
        if type(colour) is not int or not 1 <= colour <= state.board.colours:
            colour = values.to_whole(colour, f"The colour of move {number}", 1, int(state.board.colours))
        play_move(state, number, colour - 1, move[1])
    if fields.has("extra_points"):
        for seat, points in enumerate(fields.wholes("extra_points", state.game.seats, 0, MAX_POINTS)):
            state.extra_points[seat] = points
    return state


def play_move(state: BlokusState, number: int, colour: int, cells: str) -> None:
    """Plays a recorded move, or says why it is illegal."""
    try:
        action = _action(cells, state.board.size)
        if colour != state.colour or not state.board.fits(colour, action):
            raise InputError(_why_illegal(state, colour, action))
    except InputError as error:
        raise InputError(f"Move {number} (colour {colour + 1}, {values.shown(cells)}) is illegal: {error}.") from None
    state.step(action)


@functools.lru_cache(maxsize=1_024)  # Every game of a run reads the same position.
def _action(text: str, size: int) -> int:
    """The placement on some cells, named in any order and letter case."""
    cells = [_cell(name, size) for name in text.replace(",", " ").split()]
    if len(set(cells)) != len(cells):
        raise InputError("it names a cell twice")
    form = FORM_NUMBERS.get(shape_of(cells)) if cells else None
    if form is None:
        raise InputError("no piece has that shape" if cells else "it names no cells")
    return action_at(form, min(row for row, _ in cells), min(column for _, column in cells))


def _cell(name: str, size: int) -> tuple[int, int]:
    found = re.fullmatch(r"([a-z])([0-9]{1,3})", name.lower())
    if not found or LETTERS.index(found[1]) >= size or not 1 <= int(found[2]) <= size:
        raise InputError(f"{values.shown(name)} is not a cell from a1 to {cell_name(size - 1, size - 1)}")
    return int(found[2]) - 1, LETTERS.index(found[1])


def _why_illegal(state: BlokusState, colour: int, action: int) -> str:
    board, piece, cells = state.board, piece_of(action), cells_of(action)
    if state.is_over:
        return "the game is already over"
    if colour != state.colour:
        return f"it is the turn of colour {state.colour + 1}"
    if piece not in state.blokus.pieces:
        return f"these rules leave out {PIECES[piece]}"
    if not board.holds(colour, piece):
        return f"the colour has already placed {PIECES[piece]}"
    if taken := [cell_name(*cell) for cell in cells if board.colour_at(*cell) != EMPTY]:
        return f"{taken[0]} is already covered"
    if alongside := [cell_name(*cell) for cell in cells if board.is_closed(colour, *cell)]:
        return f"{alongside[0]} touches its own colour along a side"
    if board.placed(colour):
        return "it touches no piece of its colour at a corner"
    lines = range(board.size)
    starts = [cell_name(row, column) for row in lines for column in lines if board.is_free_corner(colour, row, column)]
    return f"the colour's first piece must cover {names.listing(starts, 'or')}"

"""The board, the pieces and their placements in a terminal's colours."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

import click

from simcli.games.blokus import narration
from simcli.games.blokus.board import EMPTY
from simcli.games.blokus.moves import LETTERS, cell_name, cells_of, piece_of
from simcli.games.blokus.shapes import PIECES

if TYPE_CHECKING:
    from simcli.games.blokus.state import BlokusState

PAINTS = ("blue", "yellow", "green", "magenta")  # as in `drawing.py`. A square shows its colour's number too.
Cell = tuple[int, int]


def coloured(state: BlokusState) -> str:
    every = range(state.board.size)
    legend = narration.picture(state).splitlines()[len(every) + 1 :]
    lines = [f"{click.style('  ', bg=PAINTS[colour])} {line}" for colour, line in enumerate(legend)]
    return "\n".join(
        [*_part(state, every, every, ()), *lines, "+ is a corner from which the colour to move can go on."]
    )


def steps_to(state: BlokusState, action: int) -> list[str]:
    """First the piece, and then a free corner that it covers."""
    corner = next(cell for cell in cells_of(action) if state.board.is_free_corner(state.colour, *cell))
    return [PIECES[piece_of(action)], f"on {cell_name(*corner)}"]


def sketch(state: BlokusState, actions: list[int]) -> list[str]:
    """One placement among its surroundings; or the shape of a piece, if all of its placements are meant."""
    cells = cells_of(actions[0])
    rows, columns = (range(min(line), max(line) + 1) for line in zip(*cells, strict=True))
    if len(actions) == 1:
        around = (range(max(0, line.start - 1), min(state.board.size, line.stop + 1)) for line in (rows, columns))
        return _part(state, next(around), next(around), cells)
    if len(actions) < sum(piece_of(each) == piece_of(actions[0]) for each in state.legal_actions()):
        return []
    square = click.style("[]", fg="black", bg=PAINTS[state.colour])
    if len(rows) > len(columns):
        return ["".join(square if (row, column) in cells else "  " for row in rows) for column in columns]
    return ["".join(square if (row, column) in cells else "  " for column in columns) for row in reversed(rows)]


def _part(state: BlokusState, rows: range, columns: range, new: Collection[Cell]) -> list[str]:
    def square(row: int, column: int) -> str:
        if (row, column) in new:
            return click.style("[]", fg="black", bg=f"bright_{PAINTS[state.colour]}")
        if (colour := state.board.colour_at(row, column)) != EMPTY:
            return click.style(f"{colour + 1} ", fg="black", bg=PAINTS[colour])
        return "+ " if not state.is_over and state.board.is_free_corner(state.colour, row, column) else ". "

    lines = [f"{row + 1:>2} " + "".join(square(row, column) for column in columns) for row in reversed(rows)]
    return [*lines, "   " + " ".join(LETTERS[column] for column in columns)]

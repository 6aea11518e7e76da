# compiled by mypyc
"""Blokus's set-up, who plays which colour, and the scoring."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar, Final, cast

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from simcli.engine.about import About, BoardMap, FileFormat
from simcli.engine.game import EngineGame
from simcli.engine.rng import Rng
from simcli.engine.state import NOBODY, EngineState
from simcli.errors import InputError
from simcli.games.blokus import blksgf, drawing, narration
from simcli.games.blokus.about import ABOUT
from simcli.games.blokus.board import Board, empty_board
from simcli.games.blokus.moves import LETTERS, SINGLE, action_at, checked_placement, form_of, name_of
from simcli.games.blokus.position import read_position
from simcli.games.blokus.shapes import FORMS, PIECES
from simcli.games.blokus.state import BlokusState
from simcli.inputs.fields import Fields

INSET: Final = 4  # An inner start cell is this many cells away from the two nearest edges.


def read_blksgf(text: str) -> dict[str, Any]:
    return blksgf.read(text, Blokus)


FORMATS: Final = (FileFormat(".blksgf", blksgf.write, read_blksgf), FileFormat(".png", drawing.png))


@mypyc_attr(allow_interpreted_subclasses=True)
class Blokus(EngineGame):
    """Colours count from 0, as seats do. `bonus` keeps no state, and a subclass may override it."""

    about: ClassVar[About] = replace(ABOUT, formats=FORMATS)

    def __init__(self, seats: int, rules: Mapping[str, Any]) -> None:
        super().__init__(seats, rules)
        size: int = rules["board.size"]
        colours: int = rules["game.colours"]
        pieces = [piece for piece, name in enumerate(PIECES) if name not in rules["pieces.without"]]
        if not pieces:
            raise InputError("pieces.without leaves no piece to play with.")
        self.is_subclassed: Final = type(self) is not Blokus
        self.size: Final[i64] = size
        self.colours: Final[i64] = colours
        self.pieces: Final = tuple(pieces)  # These are the indices in PIECES of the pieces in use.
        self.per_seat: Final = float(rules["score.per_seat"])
        self._all_pieces: Final[i64] = rules["bonus.all_pieces"]
        self._single_last: Final[i64] = rules["bonus.single_last"]
        self._owners: Final = vec[i64](
            [colour % seats if colour < colours - colours % seats else NOBODY for colour in range(colours)]
        )
        starts = _starts(rules["start.cells"], size, colours)
        self._empty: Final = empty_board(size, sum([1 << piece for piece in pieces]), starts)

        self.options = [f"place {PIECES[piece]}" for piece in pieces]
        self._options: Final = vec[i64]([pieces.index(piece) if piece in pieces else -1 for piece, _ in FORMS])
        self.detail_bits = 10  # An action's lowest 10 bits are its row and column.
        self.cards = ["point"]
        self.game_measures = ["moves", "empty_cells", "margin", "shared_win", "colours_finished"]
        self.seat_measures = ["squares", "bonus", "pieces_left", *[f"left_{PIECES[piece]}" for piece in pieces]]
        self.round_measures = ["squares", "free_corners", "reach"]
        self.board_map = BoardMap(
            "Where each seat's pieces lie at the end",
            "% of games in which the seat covers the cell",
            list(LETTERS[:size]),
            [str(row + 1) for row in range(size)],
        )

    def owner(self, colour: i64) -> i64:
        """The seat that a colour scores for, or -1 for the colour that three seats share."""
        return self._owners[colour]

    def bonus(self, board: Board, colour: i64) -> i64:
        """A colour's points on top of its squares."""
        if board.hand(colour) != 0:
            return 0
        return self._single_last if board.latest(colour) == SINGLE else self._all_pieces

    # What the engine asks of a game.

    def deal(self, rng: Rng) -> EngineState:
        return BlokusState(self, rng, self._empty.copy(), vec[i64]([0] * self.seats))

    def restore(self, fields: Fields, rng: Rng) -> EngineState:
        return read_position(cast(BlokusState, self.deal(rng)), fields)

    def action_name(self, action: i64) -> str:
        return name_of(checked_placement(action, self.size))

    def option_of(self, action: i64) -> i64:
        return self._options[form_of(action)]

    def narrate(self, before: EngineState | None, action: i64, after: EngineState) -> list[str]:
        return narration.narrate(cast("BlokusState | None", before), action, cast(BlokusState, after))

    def narrate_for(self, seat: int, before: EngineState, action: i64, after: EngineState) -> list[str]:
        return narration.narrate(cast(BlokusState, before), action, cast(BlokusState, after), False)

    def all_actions(self) -> list[str]:
        size: int = self.size
        return [
            name_of(action_at(form, row, column))
            for form, (piece, shape) in enumerate(FORMS)
            if piece in self.pieces
            for row in range(size - max([cell[0] for cell in shape]))
            for column in range(size - max([cell[1] for cell in shape]))
        ]


def _starts(rule: str, size: int, colours: int) -> list[list[tuple[int, int]]]:
    """For each colour, the rows and columns where it may start."""
    low = INSET if rule == "inner" else 0
    high = size - 1 - low
    clockwise = [(high, low), (high, high), (low, high), (low, low)]
    if rule == "any_corner":
        return [clockwise] * colours
    return [[cell] for cell in (clockwise[::2] if rule == "inner" and colours == 2 else clockwise[:colours])]

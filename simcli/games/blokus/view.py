# compiled by mypyc
"""What a Blokus player sees."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, final

from mypy_extensions import i64

from simcli.engine.features import Features
from simcli.engine.rng import Rng
from simcli.engine.state import EngineState
from simcli.engine.view import View
from simcli.games.blokus import sketches
from simcli.games.blokus.board import EMPTY, Board
from simcli.games.blokus.features import BlokusFeatures
from simcli.games.blokus.moves import cells_of, checked_placement, piece_names, piece_of, size_of
from simcli.games.blokus.shapes import PIECES

if TYPE_CHECKING:
    from simcli.games.blokus.game import Blokus
    from simcli.games.blokus.state import BlokusState


@final
class BlokusView(View):
    """Nothing is hidden. Colours count from 0, and default to the one to move. A cell is a row and a column, from 0."""

    def __init__(self, state: BlokusState, seat: i64) -> None:
        super().__init__(state, seat)
        self._position: Final = state
        self._size: Final = state.board.size
        self._features: BlokusFeatures | None = None

    def data(self) -> dict[str, Any]:
        return self._position.data()

    def determinize(self, rng: Rng) -> EngineState:
        return self._position.clone_with(rng)

    def picture(self) -> str:
        return self._position.picture()

    def coloured(self) -> str:
        return sketches.coloured(self._position)

    def steps_to(self, action: int) -> list[str]:
        return sketches.steps_to(self._position, action)

    def sketch(self, actions: list[int]) -> list[str]:
        return sketches.sketch(self._position, actions)

    def add_features(self, features: Features) -> None:
        self._reader().position(self._position.board, self.colour, features)

    def add_action_features(self, action: i64, features: Features) -> None:
        self._reader().action(self._position.board, self.colour, action, features)

    def add_action_details(self, action: i64, features: Features) -> None:
        self._reader().details(self._position.board, self.colour, action, features)

    def _reader(self) -> BlokusFeatures:
        if self._features is None:
            self._features = BlokusFeatures(self.blokus, self.seat)
        return self._features

    @property
    def blokus(self) -> Blokus:
        return self._position.blokus

    @property
    def colour(self) -> i64:
        """The colour to move, or -1 once the game is over."""
        return self._position.colour

    def board(self) -> Board:
        """A copy of the board, to try placements on."""
        return self._position.board.copy()

    def own_colours(self) -> list[int]:
        """The colours that score for this seat."""
        return [colour for colour in range(int(self.blokus.colours)) if self.blokus.owner(colour) == self.seat]

    def rival_colours(self) -> list[int]:
        """The colours that score for other seats."""
        return [colour for colour in range(int(self.blokus.colours)) if 0 <= self.blokus.owner(colour) != self.seat]

    def scores(self) -> list[float]:
        return self._position.scores()

    # A colour.

    def pieces(self, colour: int | None = None) -> list[str]:
        """The names of the pieces that a colour has left."""
        return piece_names(self._position.board.hand(self._checked_colour(colour)))

    def squares(self, colour: int | None = None) -> int:
        return self._position.board.squares(self._checked_colour(colour))

    def corners(self, colour: int | None = None) -> list[tuple[int, int]]:
        """The cells that a colour's next piece could start from."""
        board, whose, lines = self._position.board, self._checked_colour(colour), list(range(int(self._size)))
        return [(row, column) for row in lines for column in lines if board.is_free_corner(whose, row, column)]

    def reach(self, colour: int | None = None) -> int:
        """How many cells a colour may cover within three steps of its free corners."""
        return self._position.board.reach(self._checked_colour(colour))

    def colour_at(self, row: i64, column: i64) -> int | None:
        """The colour on a cell, or None if it is empty."""
        if not (0 <= row < self._size and 0 <= column < self._size):
            raise ValueError(f"There is no cell ({row}, {column}): rows and columns count from 0 to {self._size - 1}.")
        colour = self._position.board.colour_at(row, column)
        return None if colour == EMPTY else colour

    # An action.

    def piece(self, action: i64) -> str:
        return PIECES[piece_of(checked_placement(action, self._size))]

    def size(self, action: i64) -> int:
        return size_of(checked_placement(action, self._size))

    def cells(self, action: i64) -> list[tuple[int, int]]:
        return cells_of(checked_placement(action, self._size))

    def corners_won(self, action: i64) -> int:
        """The free corners that an action makes for the colour to move, minus those that it uses up."""
        return self._position.board.corners_won(self._checked_colour(None), checked_placement(action, self._size))

    def corners_denied(self, action: i64) -> int:
        """How many free corners of other seats' colours an action covers."""
        board, count = self._position.board, 0
        for colour in range(board.colours):
            if 0 <= self.blokus.owner(colour) != self.seat and colour != self.colour:
                count += board.corners_covered(colour, checked_placement(action, self._size))
        return count

    def _checked_colour(self, colour: int | None) -> i64:
        if colour is None:
            if self._position.is_over:
                raise ValueError("The game is over, so no colour is to move.")
            return self._position.colour
        colours: int = self.blokus.colours
        if not 0 <= colour < colours:
            raise ValueError(f"There is no colour {colour}: in Python they count from 0 to {colours - 1}.")
        return colour

# compiled by mypyc
"""A game of Blokus in progress: whose turn it is, and what is measured."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.buffers import FloatBuffer, IntBuffer
from simcli.engine.rng import Rng
from simcli.engine.state import NOBODY, PLAYING, WIN, EngineState
from simcli.engine.view import View
from simcli.games.blokus import narration
from simcli.games.blokus.board import Board
from simcli.games.blokus.moves import column_of, name_of, piece_of, row_of, size_of, square_of
from simcli.games.blokus.shapes import FORMS, PIECES
from simcli.games.blokus.view import BlokusView

if TYPE_CHECKING:
    from simcli.games.blokus.game import Blokus


@final
class HistoryLink:
    """The latest link of a game's history. It never changes, so clones share it.

    It must not be marked `acyclic`: mypyc then corrupts memory when it frees a chain of more than 50.
    """

    def __init__(self, earlier: HistoryLink | None, colour: i64, action: i64) -> None:
        self.earlier: Final = earlier
        self.colour: Final = colour
        self.action: Final = action


@final
class BlokusState(EngineState):
    def __init__(self, game: Blokus, rng: Rng, board: Board, extra_points: vec[i64]) -> None:
        super().__init__(game, rng)
        self.blokus: Final = game
        self.board: Final = board
        self.extra_points: Final = extra_points  # These are the points given to each seat as a gift.
        self.colour: i64 = 0  # This colour is to move.
        self.latest: HistoryLink | None = None

    # Play.

    def begin(self) -> None:
        if self.ending == PLAYING:
            self._advance_turn(self.colour)

    def list_actions(self, legal: IntBuffer) -> None:
        self.board.list_moves(self.colour, legal)

    def step(self, action: i64) -> None:
        self.board.place(self.colour, action)
        self.latest = HistoryLink(self.latest, self.colour, action)
        self._advance_turn(self.colour + 1)

    def _advance_turn(self, first: i64) -> None:
        """Gives the turn to the first colour from `first` on that can place a piece, or ends the game if none can."""
        board = self.board
        for turn in range(first, first + board.colours):
            colour = turn if turn < board.colours else turn - board.colours
            if board.is_out(colour):
                continue
            if board.can_move(colour):
                owner = self.blokus.owner(colour)
                self.colour = colour
                self.seat = board.placed(colour) % self.game.seats if owner == NOBODY else owner
                self.round = board.placed(colour) + 1
                return
            board.mark_out(colour)
        self.colour = NOBODY
        self.finish(WIN)

    def receive(self, seat: i64, card: i64, count: i64) -> None:
        self.extra_points[seat] += count

    def score(self, seat: i64) -> float:
        points = self.extra_points[seat]
        for colour in range(self.board.colours):
            if self.blokus.owner(colour) == seat:
                points += self.board.squares(colour) + self.blokus.bonus(self.board, colour)
        return float(points) + float(seat) * self.blokus.per_seat

    # Copies and views.

    def copy(self, rng: Rng) -> EngineState:
        clone = BlokusState(self.blokus, rng, self.board.copy(), self.extra_points[:])
        clone.colour = self.colour
        clone.latest = self.latest
        return clone

    def history(self) -> list[tuple[int, int]]:
        """The colour and action of each move, from the first."""
        moves: list[tuple[int, int]] = []
        move = self.latest
        while move is not None:
            moves.append((move.colour, move.action))
            move = move.earlier
        return moves[::-1]

    def data(self) -> dict[str, Any]:
        data: dict[str, Any] = {"moves": [[colour + 1, name_of(action)] for colour, action in self.history()]}
        if any(list(self.extra_points)):
            data["extra_points"] = list(self.extra_points)
        return data

    def view_of(self, seat: i64) -> View:
        return BlokusView(self, seat)

    def picture(self) -> str:
        return narration.picture(self)

    def inventory(self) -> dict[str, int]:
        board, sizes = self.board, {piece: len(shape) for piece, shape in FORMS}
        cells = [board.colour_at(row, column) for row in range(board.size) for column in range(board.size)]
        counts = dict.fromkeys(PIECES, 0)
        for _, action in self.history():
            counts[PIECES[piece_of(action)]] += 1
        for colour in range(board.colours):
            held = [piece for piece in sizes if board.holds(colour, piece)]
            counts[f"squares of colour {colour + 1}"] = cells.count(colour) + sum([sizes[piece] for piece in held])
            for piece in held:
                counts[PIECES[piece]] += 1
        return counts

    # Measures. The shared colour counts for no seat.

    def measure_game(self, row: FloatBuffer) -> None:
        board = self.board
        moves: i64 = 0
        finished: i64 = 0
        empty = board.size * board.size
        for colour in range(board.colours):
            moves += board.placed(colour)
            empty -= board.squares(colour)
            if board.hand(colour) == 0:
                finished += 1
        scores = sorted(self.scores())
        row.add_whole(moves)
        row.add_whole(empty)
        row.add(scores[-1] - scores[-2])
        row.add(1.0 if scores[-1] == scores[-2] else 0.0)
        row.add_whole(finished)

    def measure_seat(self, seat: i64, row: FloatBuffer) -> None:
        game, board, first = self.blokus, self.board, row.count
        share = 1.0 / float(board.colours // game.seats)  # Each of the seat's colours has this weight.
        row.grow(first + len(game.seat_measures))
        values = row.items
        for colour in range(board.colours):
            if game.owner(colour) == seat:
                values[first] += float(board.squares(colour))
                values[first + 1] += float(game.bonus(board, colour))
                for index in range(i64(len(game.pieces))):
                    if board.holds(colour, game.pieces[index]):
                        values[first + 2] += 1.0
                        values[first + 3 + index] += share

    def measure_round(self, seat: i64, row: FloatBuffer) -> None:
        squares: i64 = 0
        corners: i64 = 0
        reach: i64 = 0
        for colour in range(self.board.colours):
            if self.blokus.owner(colour) == seat:
                squares += self.board.squares(colour)
                corners += self.board.free_corners(colour)
                reach += self.board.reach(colour)
        row.add_whole(squares)
        row.add_whole(corners)
        row.add_whole(reach)

    def measure_board(self, sums: FloatBuffer) -> None:
        size, counts, move = self.board.size, sums.items, self.latest
        while move is not None:
            seat = self.blokus.owner(move.colour)
            if seat != NOBODY:
                for index in range(size_of(move.action)):
                    cell = square_of(move.action, index)
                    counts[(seat * size + row_of(cell)) * size + column_of(cell)] += 1.0
            move = move.earlier

import simcli
from game_helpers import random_play

TABLES = [(4, "original"), (3, "original"), (2, "original"), (2, "duo")]
NAMES = "I1 I2 I3 V3 I4 L4 O4 T4 Z4 F5 I5 L5 N5 P5 T5 U5 V5 W5 X5 Y5 Z5".split()  # noqa: SIM905


def blokus(seats=None, rules=None):
    return simcli.load_game("blokus", seats=seats, rules=rules)


def position(*moves, seats=None, rules=None):
    """The game after these moves, each written as a colour and its cells: `1 a20`."""
    return blokus(seats, rules).from_snapshot({"moves": [[int(move[0]), move[2:]] for move in moves]})


def only(*pieces):
    return {"pieces.without": [name for name in NAMES if name not in pieces]}


def after(game, moves, seed=0):
    """A random game, stopped after so many moves or at its end."""
    for number, state in enumerate(random_play(game.new_state(seed), seed)):
        if number == moves:
            return state
    return state


def cells(name):
    """The rows and columns, from 0, in an action's name."""
    return frozenset((int(cell[1:]) - 1, ord(cell[0]) - ord("a")) for cell in name.split(","))


def sides(squares):
    return {(y + dy, x + dx) for y, x in squares for dy, dx in ((0, 1), (1, 0), (0, -1), (-1, 0))} - set(squares)


def diagonals(squares):
    return {(y + dy, x + dx) for y, x in squares for dy in (-1, 1) for dx in (-1, 1)}


class Slow:
    """The rules worked out on sets of cells, sharing nothing with the engine."""

    def __init__(self, state):
        self.board = {(y, x) for y in range(state.game.size) for x in range(state.game.size)}
        self.pieces = {colour: [] for colour in range(4)}
        for colour, name in state.snapshot()["moves"]:
            self.pieces[colour - 1].append(cells(name))

    def own(self, colour):
        return set().union(*self.pieces[colour])

    def open(self, colour):
        return self.board - set().union(*map(self.own, self.pieces)) - sides(self.own(colour))

    def corners(self, colour):
        return diagonals(self.own(colour)) & self.open(colour)

    def reach(self, colour, steps):
        reached, allowed = self.corners(colour), self.open(colour)
        for _ in range(steps):
            reached |= sides(reached) & allowed
        return reached

    def moves(self, colour):
        """Grows every shape of up to five cells from each corner, and drops those already played."""
        allowed, used = self.open(colour), {form for piece in self.pieces[colour] for form in forms(piece)}
        layers = [{frozenset([cell]) for cell in self.corners(colour)}]
        for _ in range(4):
            layers.append({shape | {cell} for shape in layers[-1] for cell in sides(shape) & allowed})
        return {shape for layer in layers for shape in layer if at_origin(shape) not in used}


def at_origin(squares):
    low, left = min(y for y, _ in squares), min(x for _, x in squares)
    return frozenset((y - low, x - left) for y, x in squares)


def forms(squares):
    mirrored = [[(y * up, x * across) for y, x in squares] for up in (1, -1) for across in (1, -1)]
    return {at_origin(each) for shape in mirrored for each in (shape, [(x, y) for y, x in shape])}

"""A game on a map, for simcli. Try it, and then make it yours:

simcli check frontier.py
simcli play frontier.py --against random
simcli run frontier.py
simcli balance frontier.py --effort quick

Two things are wrong on purpose: one harbour lies next to the gold, and nobody can reach the island.
"""

from simcli import Board, Game, Rule


class Frontier(Game):
    """Land at a harbour, ride out, and build farms. Each scores what its land is worth."""

    min_seats, max_seats = 2, 4
    # H is a harbour, w is woods, G is gold, and ~ is water. The first hex of the top row is a1.
    board = Board.hexes(
        """
           H w . H ~ w
          . . w . ~ ~ ~
         w . ~ ~ . w . .
          . w . . G G .
           H . w . G H
        """,
        holes="~",
    )
    rules = [
        Rule("game.rounds", 8, "rounds in a game", low=1, high=30),
        Rule("rider.steps", 2, "hexes that a rider may move in a turn", low=1, high=5),
        Rule("plain.points", 1, "points for a farm on plain land", high=9),
        Rule("woods.points", 2, "points for a farm in the woods", high=9),
        Rule("gold.points", 4, "points for a farm on gold", high=9),
    ]

    def setup(self, state):
        points = {".": self.rules["plain.points"], "w": self.rules["woods.points"], "G": self.rules["gold.points"]}
        # A dict by place is drawn on the board too.
        state.worth = {place: points[self.board.sign(place)] for place in self.board.marked(*points)}
        state.riders, state.farms = self.board.pieces(), self.board.pieces()
        harbours = self.board.marked("H")
        state.shuffle(harbours)
        for seat in state.everyone:
            state.riders.put(harbours[seat], seat)

    def actions(self, state, seat):
        (here,) = state.riders.of(seat)
        blocked = [place for place in state.riders if place != here]
        return [
            *[("ride", here, to) for to in self.board.within(here, self.rules["rider.steps"], avoid=blocked)],
            "rest",
        ]

    def apply(self, state, seat, action):
        if action != "rest":
            _, start, end = action
            state.riders.move(start, end, seat)
            if end in state.worth:
                state.farms.put(end, seat)
                state.scores[seat] += state.worth.pop(end)
        state.next_turn()
        if state.round > self.rules["game.rounds"]:
            state.finish()

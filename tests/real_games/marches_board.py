"""Marches, as in marches.py but on a Board."""

from simcli import Board, Game, Rule


class Marches(Game):
    """March twice a turn. Entering a town or the mine plants your flag, which scores at the end of every round."""

    board = Board.squares(["1..T..3", ".~~.~..", "..T.~T.", "T~...~T", ".T~.M..", "..~.~~.", "4..T..2"], holes="~")
    camps = board.marked("1", "2", "3", "4")
    rules = [
        Rule("game.rounds", 12, "rounds in a game", low=1, high=30),
        Rule("start.armies", 2, "armies for each seat", low=1, high=4),
        Rule("town.points", 1, "points a round for a town", high=5),
        Rule("mine.points", 3, "points a round for the mine", high=9),
        Rule("battle.roll", 4, "the roll that an attacker needs", low=1, high=6),
        Rule("map.shuffled", False, "whether the towns and the mine are laid out at random"),
    ]

    def setup(self, state):
        land = [place for place in self.board if place not in self.camps]
        points = [
            {"T": self.rules["town.points"], "M": self.rules["mine.points"]}.get(self.board.sign(at)) for at in land
        ]
        if self.rules["map.shuffled"]:
            state.shuffle(points)
        state.sites = {place: own for place, own in zip(land, points, strict=True) if own is not None}
        state.flags, state.armies, state.marches_left = self.board.pieces(), self.board.pieces(), 2
        for seat in state.everyone:
            state.armies.put(self.camps[seat], seat, self.rules["start.armies"])

    def actions(self, state, seat):
        mine = state.armies.of(seat)
        return ["rest"] + [
            ("march", a, b) for a in mine for b in self.board.neighbours(a) if b not in mine + self.camps
        ]

    def apply(self, state, seat, action):
        if action != "rest" and (action[2] not in state.armies or state.roll() >= self.rules["battle.roll"]):
            _, start, end = action
            for rival in state.armies[end]:
                state.armies.move(end, self.camps[rival], rival)
            state.armies.move(start, end, seat)
            state.flags[end] = seat if end in state.sites else None
        state.marches_left = 3 - state.marches_left
        if state.marches_left == 2 and seat == state.seats - 1:
            for place, (owner,) in state.flags.items():
                state.scores[owner] += state.sites[place]
            if state.round == self.rules["game.rounds"]:
                state.finish()
        if state.marches_left == 2:
            state.next_turn()

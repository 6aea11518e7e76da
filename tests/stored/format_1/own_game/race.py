from simcli import Game


class Race(Game):
    def actions(self, state, seat):
        return ["step", "roll"]

    def apply(self, state, seat, action):
        state.scores[seat] += 1 if action == "step" else state.roll() - 2
        if state.scores[seat] >= 5:
            state.finish(winner=seat)
        state.next_turn()

"""Small games of teams, of one side, and for one player, with results that can be worked out exactly."""

# ruff: noqa: RUF012
import functools

from simcli import Game, Rule, Strategy


class Climb(Game):
    """Together, climb to the peak in eight moves. A step gains 1. A leap gains 3 on a roll of 4 or more."""

    cooperative = True
    min_seats, max_seats = 1, 3
    rules = [Rule("peak", 12, "the height to reach", low=1, high=30)]

    def setup(self, state):
        state.height, state.left = 0, 8
        state.ropes = state.per_seat(0)

    def score(self, state, seat):
        return state.height

    def actions(self, state, seat):
        return ["step", "leap", "rest"]

    def apply(self, state, seat, action):
        leap = 3 * (state.roll() >= 4)
        state.height += {"step": 1, "leap": leap, "rest": 0}[action] + state.ropes[seat]
        state.ropes[seat] = 0
        state.left -= 1
        state.next_turn()
        if state.height >= self.rules["peak"] or not state.left:
            self.end(state, state.height >= self.rules["peak"])

    def end(self, state, won):
        state.finish(won=won, reason="summit" if won else "=night, fell")


@functools.cache
def chances(missing, left):
    """With perfect play: the chance to win after a step, and after a leap."""
    return best_chance(missing - 1, left - 1), (best_chance(missing - 3, left - 1) + best_chance(missing, left - 1)) / 2


def best_chance(missing, left=8):
    return 1.0 if missing <= 0 else 0.0 if not left else max(chances(missing, left))


class Perfect(Strategy):
    def choose(self, view, legal):
        step, leap = chances(view.rules["peak"] - view.height - view.ropes[view.seat], view.left)
        return "step" if step >= leap else "leap"


class Leaper(Strategy):
    ranges = {"boldness": (0.0, 1.0)}

    def __init__(self, boldness: float = 0.3):
        self.boldness = boldness

    def choose(self, view, legal):
        return "leap" if self.rng.random() < self.boldness else "step"


class Undeclared(Climb):
    cooperative = None

    def end(self, state, won):
        state.finish(winner=list(range(state.seats)) if won else [])


class ForScore(Climb):
    """Nobody wins. Eight leaps give a mean height of 12."""

    rules = [Rule("peak", 30, "the height to reach", low=1, high=30)]

    def end(self, state, won):
        state.finish()


class Tied(Game):
    def actions(self, state, seat):
        return ["a", "b"]

    def apply(self, state, seat, action):
        state.finish()


class LongShot(Tied):
    """Everyone loses, unless the first seat guesses one number in 500. No trial game does."""

    def actions(self, state, seat):
        return range(500)

    def apply(self, state, seat, action):
        state.finish(winner=[0] if action == 123 else [])


class Knowing(Strategy):
    def choose(self, view, legal):
        return "123"


class Dive(Game):
    """One crew, which wins if anybody is left after two rounds."""

    min_seats = max_seats = 3
    teams = {"crew": [0, 1, 2]}

    def actions(self, state, seat):
        return ["dive", "wade"]

    def apply(self, state, seat, action):
        if action == "dive":
            state.eliminate(seat)
        state.next_turn()
        if state.round > 2 and state.everyone:
            state.finish(winner="crew")


class Pairs(Game):
    """Take 1 point yourself, or give your partner 3."""

    min_seats = max_seats = 4
    teams = {"a": [0, 2], "b": [1, 3]}

    def actions(self, state, seat):
        return ["keep", "give"]

    def apply(self, state, seat, action):
        state.scores[seat if action == "keep" else (seat + 2) % 4] += 1 if action == "keep" else 3
        state.next_turn()
        if state.round > 6:
            state.finish()


class Vote(Game):
    """One secret spy against two guards. Each votes once, and the spy wins if two votes are `open`."""

    min_seats = max_seats = 3
    roles = ["spy", "guard"]
    teams = {"spies": ["spy"], "guards": ["guard"]}

    def setup(self, state):
        state.deal_roles(["spy", "guard", "guard"], secret=True)
        state.opened = 0

    def actions(self, state, seat):
        return ["open", "shut"]

    def apply(self, state, seat, action):
        state.opened += action == "open"
        state.next_turn()
        if state.round > 1:
            state.finish(winner="spies" if state.opened > 1 else "guards")


class Tug(Game):
    """Each seat pulls with a force. A team wins in proportion to its luck times the product of its forces."""

    min_seats = max_seats = 4
    teams = {"a": [0, 2], "b": [1, 3]}

    def setup(self, state):
        state.force = state.per_seat(1)

    def actions(self, state, seat):
        return ["1", "2"]

    def apply(self, state, seat, action):
        state.force[seat] *= int(action)
        state.next_turn()
        if state.round > 1:
            a, b = state.force[0] * state.force[2], state.force[1] * state.force[3]
            state.finish(winner="a" if state.rng.random() < a / (a + b) else "b")


class Strong(Strategy):
    def choose(self, view, legal):
        return "2"


class Weak(Strategy):
    def choose(self, view, legal):
        return "1"

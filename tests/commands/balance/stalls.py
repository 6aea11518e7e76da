"""A small game that is fair by symmetry, with a key to plant each kind of fault."""

from simcli import Game, Rule, Strategy

COLOURS = ("red", "green", "blue")


class Stalls(Game):
    """On each turn, a die is rolled for each stall. Take one as points."""

    max_seats = 2
    roles = ("cats", "dogs")
    mix = ("Picker", "Picker(taste='blue')")
    currency = "coins"
    rules = (
        Rule("game.rounds", 6, "rounds", low=1),
        Rule("start.first", 0, "points that seat 1 starts with"),
        Rule("start.second", 0, "points that seat 2 starts with"),
        Rule("start.dealt", 0, "points that a random seat starts with"),
        Rule("cats.points", 0, "points that the cats start with"),
        Rule("red.times", 1, "times its die that red is worth"),
        Rule("lead.bonus", 0, "points for leading as a round ends"),
        Rule("win.margin", 0, "a game that is closer than this is drawn"),
        Rule("stalls.blind", False, "the dice are rolled again once one is picked"),
        Rule("shells.per_coin", 2, "shells that a coin is listed at, and two are worth", low=1),
        Rule("shells.for_coin", 2, "shells that buy a coin", low=1),
    )

    def setup(self, state):
        state.deal_roles()
        state.coins, state.shells = state.per_seat(0), state.per_seat(0)
        state.scores = [self.rules["start.first"], self.rules["start.second"]]
        state.scores[state.rng.randrange(2)] += self.rules["start.dealt"]
        state.scores[state.roles.index("cats")] += self.rules["cats.points"]
        self.stock(state)

    def stock(self, state):
        state.stalls = {colour: state.roll() for colour in COLOURS}
        state.stalls["red"] *= self.rules["red.times"]

    def actions(self, state, seat):
        return ["take red", "take green", "take blue"]

    def apply(self, state, seat, action):
        if self.rules["stalls.blind"]:
            self.stock(state)
        state.scores[seat] += state.stalls[action[5:]]
        if seat == 1 and state.scores[0] != state.scores[1]:
            state.scores[state.scores[1] > state.scores[0]] += self.rules["lead.bonus"]
        self.stock(state)
        state.next_turn()
        if state.round > self.rules["game.rounds"]:
            state.finish(draw=abs(state.scores[0] - state.scores[1]) < self.rules["win.margin"])

    def score(self, state, seat):
        return state.scores[seat] + 2 * state.coins[seat] + state.shells[seat]

    def offers(self):
        yield f"1 coins for {self.rules['shells.per_coin']} shells"
        yield f"{self.rules['shells.for_coin']} shells for 1 coins"


class Picker(Strategy):
    """Takes the highest die that it may, and of equal ones its favourite."""

    def __init__(self, taste: str = "green", care: bool = True):
        self.taste, self.care = taste, care

    def choose(self, view, legal):
        stalls = view.stalls
        colours = {action: view.action_name(action)[5:] for action in legal}
        return max(legal, key=lambda action: (self.care * stalls[colours[action]], colours[action] == self.taste))

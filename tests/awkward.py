"""A user's game in which every name could be taken for a formula, markup, mathematics or a number."""

from pathlib import Path

from simcli import Game, Rule, Strategy

Path("imported.mark").touch()

CARDS = ["=1+1", "<script>", r"$\frac{$", "_hidden", "007", "龍王"]
MEASURES = ["@x", "金", "銀"]
ROLES = ["+x", "_spy", 'say "a", b', "two\nlines"]
TEAMS = {"-x": ROLES[:2], "é $x$;=2": ROLES[2:]}
KEY, TEXT_KEY, TEXTS = "=<i>$k$", "@motto", ["=2+2", "$y$", "_z"]
TITLE = "=<b>$t$</b> 遊"
PLAYER = "_Picker(motto='=$m$,<u>')"


class Awkward(Game):
    """Take a card for its points."""

    min_seats = max_seats = 4
    roles, teams = ROLES, TEAMS
    currency = CARDS[0]
    rules = (Rule(KEY, 0, "=what <b>seat 1</b> starts with", low=-9), Rule(TEXT_KEY, TEXTS[0], "-a text\nin two lines"))

    def setup(self, state):
        state.deal_roles()
        state.deck = state.shuffled(CARDS)
        state.hands = state.deal(state.deck, 1)
        for measure in MEASURES:
            setattr(state, measure, state.per_seat(self.rules[KEY] + 20 * TEXTS.index(self.rules[TEXT_KEY])))
        state.scores[0] += self.rules[KEY]
        state.scores[state.roles.index(ROLES[0])] += 5 * TEXTS.index(self.rules[TEXT_KEY])

    def actions(self, state, seat):
        return CARDS

    def option(self, action):
        return action

    def apply(self, state, seat, action):
        state.scores[seat] += CARDS.index(action) + state.roll() + sum(map(CARDS.index, state.hands[seat]))
        state.next_turn()
        if state.round > 6:
            state.finish()

    def give(self, state, seat, card):
        state.hands[seat].append(card)

    def offers(self):
        return [f"1 {CARDS[0]} for 3 {card}" for card in CARDS[2:4]]


Awkward.__name__ = TITLE
globals()[TITLE] = globals().pop("Awkward")


class _Picker(Strategy):
    """Takes the best card, or now and then any."""

    ranges = {"慎重": (0.0, 1.0)}  # noqa: RUF012
    meanings = {"慎重": "=how <b>often</b> it looks"}  # noqa: RUF012

    def __init__(self, 慎重: float = 0.3, motto: str = ""):
        self.care = 慎重

    def choose(self, view, legal):
        return legal[-1] if self.rng.random() < self.care else self.rng.choice(legal)

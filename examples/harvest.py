"""A game for simcli. Try it, and then make it yours:

simcli check harvest.py
simcli run harvest.py
simcli balance harvest.py --effort quick
simcli sweep harvest.py --vary points.raid=1:4
"""

from simcli import Game, Rule, Strategy

GOODS = ["fish", "salt", "silk"]


class Harvest(Game):
    """Collect goods in secret, and sell sets of them before a rival's raid finds them."""

    min_seats = 2
    max_seats = 5
    rules = [  # every command can change these
        Rule("deck.each", 12, "cards of each good in the deck", low=10),
        Rule("start.hand", 3, "cards dealt to each player", high=6),
        Rule("points.fish", 1, "points for each fish in a sale, times the cards sold"),
        Rule("points.salt", 1, "points for each salt in a sale, times the cards sold"),
        Rule("points.silk", 1, "points for each silk in a sale, times the cards sold"),
        Rule("points.raid", 2, "points for a raid that finds a card"),
        Rule("game.rounds", 8, "rounds in a game", low=1, high=100),
    ]

    def setup(self, state):
        """All that changes lives on `state`. Every seat sees it, apart from decks and other seats' hands."""
        state.deck = state.shuffled(GOODS * self.rules["deck.each"])
        state.hands = state.deal(state.deck, self.rules["start.hand"])
        state.sales = state.per_seat(0)  # this becomes a column of seats.csv
        state.discards = []

    def actions(self, state, seat):
        """What a seat may do now. ("sell", "fish") is called `sell fish`."""
        sales = [("sell", good) for good in GOODS if state.hands[seat].count(good) >= 2]
        return [("draw", "cards"), *sales, *[("raid", good) for good in GOODS]]

    def apply(self, state, seat, action):
        """Carries out an action, and passes the turn on. Seats count from 0."""
        verb, good = action
        hand, rival = state.hands[seat], state.hands[(seat + 1) % state.seats]
        if verb == "draw":
            hand += state.deck.draw(2)
        elif verb == "sell":
            sold = hand.count(good)
            state.hands[seat] = [card for card in hand if card != good]
            state.discards += [good] * sold
            state.scores[seat] += sold * sold * self.rules[f"points.{good}"]
            state.sales[seat] += 1
        elif good in rival:  # a raid on the next seat, which guessed right
            rival.remove(good)
            state.discards.append(good)
            state.scores[seat] += self.rules["points.raid"]

        state.next_turn()
        if state.round > self.rules["game.rounds"]:
            state.finish()  # the highest score wins

    def give(self, state, seat, card):
        """How a seat starts with one more card, so that `simcli value` can say what that card is worth."""
        state.hands[seat].append(card)


class Patient(Strategy):
    """Saves up for large sets, and raids late. A strategy is optional: without -p, simcli trains a player."""

    ranges = {"size": (2, 8)}  # for `simcli evolve`

    def __init__(self, size: int = 4):
        self.size = size

    def choose(self, view, legal):
        hand, left = view.hands[view.seat], view.rules["game.rounds"] - view.round
        best = max(GOODS, key=hand.count)
        if hand.count(best) >= (self.size if left > 1 else 2):
            wish = ("sell", best)
        else:
            wish = ("draw", "cards") if left and view.deck else ("raid", self.rng.choice(GOODS))
        offered = [view.action(number) for number in legal]  # `legal` holds numbers
        return wish if wish in offered else self.rng.choice(legal)  # --forbid may rule a wish out

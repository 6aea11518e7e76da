"""A deck-builder for simcli. Try it, and then make it yours:

simcli check fief.py
simcli run fief.py
simcli train fief.py
simcli tournament fief.py -p learned -p BigMoney -p "BigMoney(want='Windfall', n=10)"

The cards are in fief.csv. Some are wrong on purpose: Windfall is far too cheap, Statue is far too dear, and Flint and
Steel are good only together.
"""

from simcli import Game, Rule, Strategy


class Fief(Game):
    """Buy better cards for your own deck, and own the most land when the provinces run out."""

    min_seats, max_seats = 2, 2
    sheet = "fief.csv"  # a card has its columns as attributes, such as card.cost
    burdens = ["Curse"]  # it is meant to be bad
    rules = [
        Rule("start.copper", 7, "Coppers in the starting deck", high=12),
        Rule("start.estate", 3, "Estates in the starting deck", high=8),
        Rule("hand.size", 5, "cards drawn each turn", low=3, high=8),
        Rule("end.piles", 3, "empty piles that end the game", low=1, high=6),
        Rule("end.equal_turns", False, "whether the last round is played to its end"),
    ]

    def setup(self, state):
        state.supply = {card.name: card.supply for card in self.cards}
        start = [self.card("Copper")] * self.rules["start.copper"] + [self.card("Estate")] * self.rules["start.estate"]
        # Each deck has its own back, so that nobody imagines a rival's cards in their own deck.
        state.decks = [state.shuffled(start, back=seat) for seat in state.everyone]
        state.hands = [
            state.face_down(state.decks[seat], self.rules["hand.size"], owner=seat) for seat in state.everyone
        ]
        state.discards = [[] for _ in state.everyone]
        state.played = []
        state.scores = [sum(card.vp for card in start)] * state.seats
        self.start_turn(state)

    def actions(self, state, seat):
        if state.phase == "action":
            return [*[("play", card) for card in state.hands[seat] if card.type == "action"], "stop playing"]
        return [*[("buy", card) for card in self.cards if state.supply[card.name] and card.cost <= state.coins], "pass"]

    def apply(self, state, seat, action):
        match action:
            case ("play", card):
                self.play(state, seat, card)
            case "stop playing":
                self.start_buying(state, seat)
            case ("buy", card):
                state.supply[card.name] -= 1
                state.coins -= card.cost
                state.buys -= 1
                self.give(state, seat, card)
                if not state.buys:
                    self.end_turn(state, seat)
            case "pass":
                self.end_turn(state, seat)

    def give(self, state, seat, card):
        """A seat gains a card. `simcli value` uses this too."""
        state.discards[seat].append(card)
        state.scores[seat] += card.vp

    def start_turn(self, state):
        state.plays, state.buys, state.coins, state.phase = 1, 1, 0, "action"
        if not self.can_play(state, state.turn):
            self.start_buying(state, state.turn)

    def can_play(self, state, seat):
        return state.plays and any(card.type == "action" for card in state.hands[seat])

    def play(self, state, seat, card):
        state.hands[seat].remove(card)
        state.played.append(card)
        state.plays += card.actions - 1
        state.buys += card.buys
        state.coins += card.coins
        self.draw(state, seat, card.cards)
        for other in state.everyone:
            if card.curses and other != seat and state.supply["Curse"]:
                state.supply["Curse"] -= 1
                self.give(state, other, self.card("Curse"))
        if not self.can_play(state, seat):
            self.start_buying(state, seat)

    def start_buying(self, state, seat):
        """All treasures count at once. A card with a partner gives its bonus for each pair in the hand."""
        hand = state.hands[seat]
        state.phase = "buy"
        state.coins += sum(card.coins for card in hand if card.type == "treasure")
        for card in dict.fromkeys(hand):
            if card.partner:
                state.coins += card.bonus * min(hand.count(card), hand.count(card.partner))

    def draw(self, state, seat, count):
        for _ in range(count):
            if not state.decks[seat]:
                if not state.discards[seat]:
                    return
                state.decks[seat] = state.shuffled(state.discards[seat], back=seat)
                state.discards[seat] = []
            state.hands[seat].append(state.decks[seat].draw())

    def end_turn(self, state, seat):
        state.discards[seat] += [*state.played, *state.hands[seat]]
        state.played = []
        state.hands[seat].clear()
        self.draw(state, seat, self.rules["hand.size"])
        empty = [name for name, left in state.supply.items() if not left]
        may_end = seat == state.seats - 1 or not self.rules["end.equal_turns"]
        if may_end and "Province" in empty:
            state.finish(reason="the provinces ran out")  # the highest score wins
        elif may_end and len(empty) >= self.rules["end.piles"]:
            state.finish(reason="other piles ran out")
        else:
            state.next_turn()
            self.start_turn(state)


class BigMoney(Strategy):
    """Buys Province, Gold or Silver, and before those coins up to `n` of each card in `want`, such as 'Flint+Steel'."""

    PLAY_ORDER = ["Hamlet", "Fair", "Windfall", "Library", "Bazaar", "Statue", "Hag", "Forge", "Lumberjack"]
    ranges = {"n": (1, 10)}

    def __init__(self, want: str = "", n: int = 2):
        self.bought = dict.fromkeys(filter(None, want.split("+")), 0)
        self.n = n

    def choose(self, view, legal):
        offered = view.action_names(legal)
        if view.phase == "action":
            return next((f"play {card}" for card in self.PLAY_ORDER if f"play {card}" in offered), "stop playing")
        left = view.supply["Province"]
        land = ["Province"] + ["Duchy"] * (left <= 4) + ["Estate"] * (left <= 2)
        wanted = sorted((card for card, count in self.bought.items() if count < self.n), key=self.bought.get)
        for card in [*land, *wanted, "Gold", "Silver"]:
            if f"buy {card}" in offered:
                if card in self.bought:
                    self.bought[card] += 1
                return f"buy {card}"
        return "pass"

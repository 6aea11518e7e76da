"""A duel between built decks, for simcli. Try it, and then make it yours:

simcli check clash.py
simcli run clash.py
simcli decks clash.py
simcli tune clash.py --goal no_dominant_deck

The cards are in clash.csv, whose columns Ember, Tide and Grove are three decks. The Dragon is in none of them, and is
far too strong on purpose.
"""

from simcli import DeckLists, Game, Rule

BEATS = {"fire": "wood", "wood": "water", "water": "fire"}


def has_one_element(cards):
    return len({card.element for card in cards} - {"none"}) <= 1


class Clash(Game):
    """Both players send a creature at once. The stronger one wins its glory, and an element helps against the next."""

    min_seats = max_seats = 2
    sheet = "clash.csv"
    deck_lists = DeckLists(["Ember", "Tide", "Grove"], size=10, copies=2, legal=has_one_element)
    rules = [
        Rule("game.rounds", 7, "clashes in a game", low=1, high=8),
        Rule("element.bonus", 1, "extra power against the element that yours beats", high=5),
    ]

    def setup(self, state):
        decks = state.deal_decks()  # each seat's cards. The name of its deck is state.roles[seat].
        state.decks = [state.shuffled(decks[seat], back=seat) for seat in state.everyone]
        state.hands = [state.face_down(state.decks[seat], 3, owner=seat) for seat in state.everyone]
        state.played = state.per_seat([])
        state.turn = state.everyone

    def actions(self, state, seat):
        return [("send", card) for card in state.hands[seat]]

    def resolve(self, state, choices):
        cards = [choices[seat][1] for seat in state.everyone]
        for seat, card in enumerate(cards):
            state.hands[seat].remove(card)
            state.played[seat].append(card)
            state.hands[seat] += state.decks[seat].draw(1)
            if self.power(card, cards[1 - seat]) > self.power(cards[1 - seat], card):
                state.scores[seat] += card.glory
        state.next_round()
        if state.round > self.rules["game.rounds"]:
            state.finish()

    def power(self, card, rival):
        return card.power + self.rules["element.bonus"] * (BEATS.get(card.element) == rival.element)

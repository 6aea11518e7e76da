"""A deck-builder with attacks and reactions, for simcli. Try it, and then make it yours:

simcli check siege.py
simcli play siege.py --against random
simcli run siege.py

The cards are in siege.csv. A card that leaves somebody a choice has a few lines in `effect`, which ask that seat with
`state.ask` and go on with the answer.
"""

from simcli import Game, Rule


class Siege(Game):
    """Buy better cards for your own deck, harry your rivals, and own the most land when the castles run out."""

    min_seats, max_seats = 2, 4
    sheet = "siege.csv"
    rules = [
        Rule("hand.size", 5, "cards drawn each turn", low=3, high=8),
        Rule("game.rounds", 30, "rounds after which the game is scored", low=5, high=100),
    ]

    def setup(self, state):
        state.supply = {card.name: card.supply for card in self.cards}
        start = [self.card("Penny")] * 7 + [self.card("Hut")] * 3
        state.decks = [state.shuffled(start, back=seat) for seat in state.everyone]
        state.hands = state.deal()  # an empty hand for each seat, which only that seat sees
        state.scouted = state.deal()
        state.discards, state.played = state.per_seat([]), []
        state.scores = [3] * state.seats
        for seat in state.everyone:
            self.draw(state, seat, self.rules["hand.size"], state.hands[seat])
        state.plays, state.coins = 1, 0

    def actions(self, state, seat):
        hand = state.hands[seat]
        coins = state.coins + sum(card.coins for card in hand if card.type == "treasure")
        plays = [("play", card) for card in hand if card.type == "action" and state.plays]
        return [*plays, *[("buy", card) for card in self.cards if state.supply[card] and card.cost <= coins], "pass"]

    def apply(self, state, seat, action):
        if action[0] == "play":
            state.plays -= 1
            self.play(state, seat, action[1])
            return
        if action[0] == "buy":
            state.supply[action[1]] -= 1
            self.give(state, seat, action[1])
        self.end_turn(state, seat)

    def play(self, state, seat, card, times=1):
        state.hands[seat].remove(card)
        state.played.append(card)
        for _ in range(times):
            state.plays += card.actions
            state.coins += card.coins
            self.draw(state, seat, card.cards, state.hands[seat])
            self.effect(state, seat, card)

    def effect(self, state, seat, card):
        hand = state.hands[seat]
        match card:
            case "Bonfire":
                for junk in state.ask(seat, "burn", hand, up_to=3):
                    hand.remove(junk)
                    state.scores[seat] -= junk.points
            case "Scout":
                seen = state.scouted[seat]
                self.draw(state, seat, 3, seen)
                if kept := state.ask(seat, "keep", seen):
                    seen.remove(kept)
                    hand.append(kept)
                state.decks[seat].extend(state.ask(seat, "put back", seen, ordered=True))
                seen.clear()
            case "Echo":
                if chosen := state.ask(seat, "echo", [each for each in hand if each.type == "action"], optional=True):
                    self.play(state, seat, chosen, times=2)
            case "Raid":
                for rival in self.exposed(state, seat):
                    for lost in state.ask(rival, "discard", state.hands[rival], exactly=len(state.hands[rival]) - 3):
                        self.discard(state, rival, lost)
            case "Ransom":  # the rivals answer at once
                rivals = self.exposed(state, seat)
                treasures = {each: [one for one in state.hands[each] if one.type == "treasure"] for each in rivals}
                for rival, paid in state.ask(rivals, "give up", treasures, optional=True).items():
                    if paid:
                        self.discard(state, rival, paid)
                    else:
                        state.coins += 1

    def exposed(self, state, seat):
        """The rivals that do not react to an attack."""
        rivals = [each for each in state.everyone if each != seat]
        return [each for each in rivals if not ("Wall" in state.hands[each] and state.ask(each, "reveal Wall"))]

    def discard(self, state, seat, card):
        state.hands[seat].remove(card)
        state.discards[seat].append(card)

    def give(self, state, seat, card):
        """A seat gains a card. `simcli value` uses this too."""
        state.discards[seat].append(card)
        state.scores[seat] += card.points

    def draw(self, state, seat, count, into):
        for _ in range(count):
            if not state.decks[seat] and state.discards[seat]:
                state.decks[seat], state.discards[seat] = state.shuffled(state.discards[seat], back=seat), []
            if state.decks[seat]:
                into.append(state.decks[seat].draw())

    def end_turn(self, state, seat):
        state.discards[seat] += [*state.played, *state.hands[seat]]
        state.hands[seat].clear()
        state.played, state.plays, state.coins = [], 1, 0
        self.draw(state, seat, self.rules["hand.size"], state.hands[seat])
        state.next_turn()
        if not state.supply["Castle"]:
            state.finish(reason="the castles ran out")
        elif state.round > self.rules["game.rounds"]:
            state.finish(reason="time ran out")

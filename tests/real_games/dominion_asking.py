"""Dominion, by Donald X. Vaccarino, as in dominion.py but with questions. It adds Throne Room, and Moat is a choice."""

from simcli import Game, Rule


class Dominion(Game):
    """Build a deck, and own the most victory points when the Provinces or three piles run out."""

    min_seats, max_seats = 2, 2
    sheet = "dominion_asking.csv"
    burdens = ["Curse"]
    rules = [Rule("end.turns", 60, "turns each after which a stalled game is scored", low=10, high=200)]

    def setup(self, state):
        state.supply = {card.name: card.supply for card in self.cards if card.supply}
        start = [self.card("Copper")] * 7 + [self.card("Estate")] * 3
        state.decks = [state.shuffled(start, back=seat) for seat in state.everyone]
        state.hands = [state.face_down(state.decks[seat], 5, owner=seat) for seat in state.everyone]
        state.discards, state.played = [[] for _ in state.everyone], []
        state.owned = [list(start) for _ in state.everyone]  # every gain and every trashing is public
        state.scores = [3] * state.seats
        self.start_turn(state)

    def actions(self, state, seat):
        if state.phase == "action":
            return [*[("play", card) for card in state.hands[seat] if card.type == "action"], "stop playing"]
        return [*[("buy", card) for card in self.on_sale(state, state.coins)], "pass"]

    def on_sale(self, state, most):
        return [card for card in self.cards if card.cost <= most and state.supply.get(card.name)]

    def apply(self, state, seat, action):
        if action[0] == "play":
            self.play(state, seat, action[1], times=1)
        elif action[0] == "buy":
            state.coins -= action[1].cost
            state.buys -= 1
            self.take(state, seat, action[1])
        if state.phase == "action":
            state.plays = 0 if action == "stop playing" else state.plays - 1
            self.go_on(state, seat)
        elif action == "pass" or not state.buys:
            self.end_turn(state, seat)

    def play(self, state, seat, card, times):
        state.hands[seat].remove(card)
        state.played.append(card)
        for _ in range(times):
            state.plays += card.actions
            state.buys += card.buys
            state.coins += card.coins
            self.draw(state, seat, card.cards)
            self.effect(state, seat, card, state.hands[seat], 1 - seat)

    def effect(self, state, seat, card, hand, rival):
        match card:
            case "Chapel":
                for junk in state.ask(seat, "trash", hand, up_to=4):
                    hand.remove(junk)
                    state.owned[seat].remove(junk)
                self.count(state, seat)
            case "Militia" if not self.blocks(state, rival):
                for lost in state.ask(rival, "discard", state.hands[rival], exactly=len(state.hands[rival]) - 3):
                    state.hands[rival].remove(lost)
                    state.discards[rival].append(lost)
            case "Witch" if not self.blocks(state, rival) and state.supply["Curse"]:
                self.take(state, rival, self.card("Curse"))
            case "Throne Room":
                if chosen := state.ask(seat, "double", [each for each in hand if each.type == "action"]):
                    self.play(state, seat, chosen, times=2)
            case "Chancellor" if state.ask(seat, "reshuffle"):
                state.discards[seat] += state.decks[seat].draw(len(state.decks[seat]))
            case "Workshop" if gained := state.ask(seat, "gain", self.on_sale(state, 4)):
                self.take(state, seat, gained)

    def blocks(self, state, seat):
        return "Moat" in state.hands[seat] and state.ask(seat, "reveal Moat")

    def start_turn(self, state):
        state.plays, state.buys, state.coins, state.phase = 1, 1, 0, "action"
        self.go_on(state, state.turn)

    def go_on(self, state, seat):
        if not (state.plays and any(card.type == "action" for card in state.hands[seat])):
            state.phase = "buy"
            state.coins += sum(card.coins for card in state.hands[seat] if card.type == "treasure")

    def take(self, state, seat, card):
        state.supply[card.name] -= 1
        self.give(state, seat, card)

    def give(self, state, seat, card):
        state.discards[seat].append(card)
        state.owned[seat].append(card)
        self.count(state, seat)

    def count(self, state, seat):
        owned = state.owned[seat]
        state.scores[seat] = sum(card.vp for card in owned) + owned.count("Gardens") * (len(owned) // 10)

    def draw(self, state, seat, count):
        for _ in range(count):
            if not state.decks[seat] and state.discards[seat]:
                state.decks[seat], state.discards[seat] = state.shuffled(state.discards[seat], back=seat), []
            if state.decks[seat]:
                state.hands[seat].append(state.decks[seat].draw())

    def end_turn(self, state, seat):
        state.discards[seat] += [*state.played, *state.hands[seat]]
        state.played = []
        state.hands[seat].clear()
        self.draw(state, seat, 5)
        is_stalled = seat == 1 and state.round >= self.rules["end.turns"]
        if not state.supply["Province"] or sum(not left for left in state.supply.values()) >= 3 or is_stalled:
            state.finish(
                winner=1 if seat == 0 and state.scores[0] == state.scores[1] else None
            )  # fewer turns win a tie
        else:
            state.next_turn()
            self.start_turn(state)

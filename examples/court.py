"""A game of deduction for simcli. Try it, and then make it yours:

simcli check court.py
simcli run court.py
simcli tournament court.py -p learned,Sensible,random -n 600

The cards are in court.csv. `simcli check` lists what each seat can see.
"""

from collections import Counter

from simcli import Game, Rule, Strategy


class Court(Game):
    """Hold one card. Draw another and play either. Be the last one in, or hold the highest card at the end."""

    min_seats, max_seats = 2, 4
    sheet = "court.csv"
    rules = [Rule("burn.cards", 1, "cards that are put aside unseen", low=1, high=5)]
    said_aloud = ["play"]  # everyone hears the target and the guess too

    def setup(self, state):
        state.deck = state.shuffled(self.cards)
        state.burn = state.face_down(state.deck, self.rules["burn.cards"])
        state.hands = state.deal(state.deck, 1)
        state.discards = state.per_seat([])
        state.safe = state.per_seat(False)
        state.hands[0].append(state.deck.draw())

    def actions(self, state, seat):
        """An action names its target as people count seats, from 1: `play Sentry 3 Heir`."""
        hand = state.hands[seat]
        if "Duchess" in hand and ("Regent" in hand or "Jester" in hand):
            return [("play", self.card("Duchess"))]
        targets = [other + 1 for other in state.everyone if other != seat and not state.safe[other]]
        actions = []
        for card in hand:
            if card == "Sentry" and targets:
                guesses = [guess for guess in sorted(set(self.cards)) if guess != "Sentry"]
                actions += [("play", card, target, guess) for target in targets for guess in guesses]
            elif card in ("Spy", "Duelist", "Regent") and targets:
                actions += [("play", card, target) for target in targets]
            elif card == "Jester":
                actions += [("play", card, target) for target in [*targets, seat + 1]]
            else:
                actions.append(("play", card))
        return actions

    def option(self, action):
        """All the ways to play one card count as one option, whatever the target or the guess."""
        return f"play {action[1]}"

    def apply(self, state, seat, action):
        _, card, *details = action
        state.hands[seat].remove(card)
        state.discards[seat].append(card)
        if card == "Heir":
            self.put_out(state, seat)
        elif card == "Maid":
            state.safe[seat] = True
        elif details:
            self.affect(state, seat, card, details[0] - 1, details[-1])

        if len(state.everyone) == 1:
            state.finish(winner=state.everyone, reason="the last one in")
        elif not state.deck:
            best = max(state.hands[each][0].rank for each in state.everyone)
            winners = [each for each in state.everyone if state.hands[each][0].rank == best]
            state.finish(winner=winners, reason="the highest card")
        else:
            state.next_turn()
            state.safe[state.turn] = False
            state.hands[state.turn].append(state.deck.draw())

    def affect(self, state, seat, card, target, guess):
        own, theirs = state.hands[seat], state.hands[target]
        if card == "Sentry" and theirs[0] == guess:
            self.put_out(state, target)
        elif card == "Spy":
            theirs.show(to=seat)  # that seat remembers the card for as long as it can be sure
        elif card == "Duelist" and own[0].rank != theirs[0].rank:
            self.put_out(state, seat if own[0].rank < theirs[0].rank else target)
        elif card == "Regent":
            own[0], theirs[0] = theirs[0], own[0]
            theirs.show(to=seat)
            own.show(to=target)
        elif card == "Jester":
            lost = theirs.pop()
            state.discards[target].append(lost)
            if lost == "Heir":
                self.put_out(state, target)
            else:
                theirs.append(state.deck.draw() if state.deck else state.burn.draw())

    def put_out(self, state, seat):
        state.discards[seat] += state.hands[seat].draw(2)
        state.eliminate(seat)


class Sensible(Strategy):
    """Keeps the higher card, counts cards, guesses what it has seen, and duels only with a high card."""

    COUNTS = {"Sentry": 5, "Spy": 2, "Duelist": 2, "Maid": 2, "Jester": 2, "Regent": 1, "Duchess": 1, "Heir": 1}
    RANKS = {name: rank for rank, name in enumerate(COUNTS, 1)}

    def choose(self, view, legal):
        hands = view.hands  # None stands for each card that this seat does not know
        hand = hands[view.seat]
        unseen = Counter(self.COUNTS)
        unseen.subtract(str(card) for cards in [*view.discards, hand] for card in cards)

        def merit(action):
            _, card, *details = action
            kept = self.RANKS[hand[1] if hand[0] == card else hand[0]]
            target = details[0] - 1 if details else None
            if card == "Heir" or target == view.seat:
                return -100
            known, bonus = None if target is None else hands[target][0], 0
            if card == "Sentry" and details:
                bonus = 50 if known == details[1] else 0.2 * unseen[details[1]] + 0.03 * self.RANKS[details[1]]
            elif card == "Duelist" and known:
                bonus = 40 if kept > self.RANKS[known] else -40
            elif card == "Duelist" and details:
                bonus = 2 if kept >= 5 else -6
            return kept + bonus + 0.1 * self.rng.random()

        return max((view.action(number) for number in legal), key=merit)

"""Small games that ask questions in the middle of an action."""

from dataclasses import dataclass

from simcli import Game


class Script(Game):
    """Its one action is `script`, which a test supplies. What that returns stays on the table."""

    min_seats = max_seats = 3

    def setup(self, state):
        state.deck = state.shuffled(range(1, 41))
        state.hands = state.deal(state.deck, 10)
        state.result = None

    def actions(self, state, seat):
        return ["go"]

    def apply(self, state, seat, action):
        state.result = self.script(state)
        state.finish()


class Guess(Script):
    """The rules hold the rival's card in a variable while they ask, and have drawn a card first."""

    def script(self, state):
        state.hands[0].append(state.deck.draw())
        card = state.hands[1][0]
        return [card, state.ask(0, "guess", range(1, 41)), state.hands[1][0]]


class Pass(Script):
    """Seat 2 picks a card, which stays in a variable while seat 1 is asked."""

    def script(self, state):
        card = state.ask(1, "offer", state.hands[1])
        bid = state.ask(2, "bid", range(100))
        secret = state.ask(2, "wager", range(100), secret=True)
        state.ask(0, "accept")
        state.hands[1].remove(card)
        return [card, bid, secret]


class Draft(Script):
    def script(self, state):
        for seat in state.everyone:
            state.hands[seat].append(state.deck.draw())
        picks = state.ask(
            state.everyone, "pass", {seat: sorted(state.hands[seat]) for seat in state.everyone}, exactly=2
        )
        for seat, cards in picks.items():
            for card in cards:
                state.hands[seat].remove(card)
                state.hands[(seat + 1) % 3].append(card)
        return None


class Peek(Script):
    def script(self, state):
        return state.ask(0, "keep", state.deck[-3:])


@dataclass
class Unit:
    name: str
    health: int


class Skirmish(Game):
    """Sealed choices, objects that change, dice between questions, and a hidden die."""

    min_seats = max_seats = 2

    def setup(self, state):
        state.units = [[Unit("orc", 2), Unit("orc", 3), Unit("elf", 2)] for _ in state.everyone]
        state.deck = state.shuffled([Unit("imp", health) for health in range(1, 9)])
        state.hands, state.luck = state.deal(state.deck, 2), state.secret(range(3), seen_by=0)
        state.turn = state.everyone

    def actions(self, state, seat):
        return [("attack", unit) for unit in state.units[seat]] + ["wait"]

    def resolve(self, state, choices):
        for seat, choice in choices.items():
            if choice != "wait" and (target := state.ask(seat, "hit", state.units[1 - seat])):
                damage = state.roll(3)
                if card := state.ask(1 - seat, "block with", state.hands[1 - seat], optional=True):
                    state.hands[1 - seat].remove(card)
                    damage -= card.health
                target.health -= max(0, damage)
                choice[1].health -= state.luck.value
                state.scores[seat] += damage
        state.units = [[unit for unit in own if unit.health > 0] for own in state.units]
        state.next_round()
        if state.round > 4:
            state.finish()

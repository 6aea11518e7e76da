"""Small games in plain Python, whose answers are known."""

import collections
import enum
from dataclasses import dataclass, field
from fractions import Fraction

from simcli import Game, Rule

SIDES = ["heads", "tails"]


class Guess(Game):
    """Seat 1 wins if it names what is hidden."""

    max_seats = 2
    choices = SIDES

    def actions(self, state, seat):
        return self.choices

    def apply(self, state, seat, action):
        state.finish(0 if action == self.truth(state) else 1)


class TossedLater(Guess):
    def truth(self, state):
        return state.rng.choice(SIDES)


class Covered(Guess):
    def setup(self, state):
        state.coin = state.secret(SIDES, seen_by=1)

    def truth(self, state):
        return state.coin.value


class InTheOpen(Covered):
    def setup(self, state):
        state.coin = state.secret(SIDES, seen_by=0)


class TopCard(Guess):
    def setup(self, state):
        state.deck = state.shuffled(SIDES * 3)

    def truth(self, state):
        return state.deck.draw()


class RivalsCard(Guess):
    def setup(self, state):
        state.deck = state.shuffled(SIDES)
        state.hand = state.face_down(state.deck, 1, owner=1)

    def truth(self, state):
        return state.hand[0]


class FaceDownRow(Guess):
    def setup(self, state):
        state.cards = state.row(state.shuffled(SIDES), 2)

    def truth(self, state):
        return state.cards[0]


class SecretRole(Guess):
    roles = (*SIDES, "guesser")

    def setup(self, state):
        state.deal_roles(["heads", "tails"] * 50, secret=True)

    def truth(self, state):
        return state.roles[1]


class Rebuilt(Guess):
    """Before the guess, the rules put plain lists in place of the deck and a hand."""

    def setup(self, state):
        state.deck = state.shuffled(SIDES)
        state.hands = state.deal(state.deck)
        state.turn = 1

    def actions(self, state, seat):
        return ["draw"] if seat else SIDES

    def apply(self, state, seat, action):
        if seat:
            state.hands[1], state.deck, state.turn = sorted(state.deck[:1]), state.deck[1:], 0
        else:
            state.finish(0 if action == state.hands[1][0] else 1)


class Pennies(Game):
    """Both show a side at once. Seat 2, which the engine asks last, wins if they match."""

    max_seats = 2

    def setup(self, state):
        state.turn = state.everyone

    def actions(self, state, seat):
        return SIDES

    def resolve(self, state, choices):
        state.finish(int(choices[0] == choices[1]))


class HighRoll(Game):
    """Everyone rolls once, and the highest wins."""

    rules = (Rule("die.sides", 6, "sides of the die", low=1),)

    def setup(self, state):
        state.bonus = state.per_seat(0)

    def actions(self, state, seat):
        return ["roll", "sulk"]

    def apply(self, state, seat, action):
        state.scores[seat] += state.bonus[seat] + (state.roll(self.rules["die.sides"]) if action == "roll" else 0)
        state.next_turn()
        if state.round > 1:
            state.finish()


class Suit(enum.Enum):
    CUPS = 1
    COINS = 2


@dataclass(frozen=True)
class Rank:
    suit: Suit
    pips: int

    def __str__(self):
        return f"{self.pips} {self.suit.name.lower()}"


@dataclass(slots=True)
class Unit:
    name: str
    wounds: int = 0


@dataclass
class Player:
    hand: list
    units: list = field(default_factory=list)


Step = collections.namedtuple("Step", "seat pips")


class Attic(Game):
    """Keeps on its state everything that ordinary Python offers."""

    def setup(self, state):
        state.deck = state.shuffled(Rank(suit, pips) for suit in Suit for pips in range(1, 11))
        state.players = [Player(state.face_down(state.deck, 3, seat), [Unit(f"imp {seat}")]) for seat in state.everyone]
        state.favourite = state.players[0].units[0]
        state.die = state.secret(range(1, 7), seen_by=0)
        state.played, state.by_seat = collections.Counter(), collections.defaultdict(list)
        state.last, state.seen = collections.deque(maxlen=2), set()
        state.board, state.share = {(0, 0): None}, Fraction(1, 3)

    def actions(self, state, seat):
        player = state.players[seat]
        return [*(("play", card) for card in player.hand), *(("hurt", unit) for unit in player.units)]

    def apply(self, state, seat, action):
        verb, thing = action
        player = state.players[seat]
        if verb == "hurt":
            thing.wounds += 1
        else:
            player.hand = [card for card in player.hand if card != thing]
            state.played[thing.suit] += 1
            state.by_seat[seat].append(thing)
            state.last.append(Step(seat, thing.pips))
            state.seen.add(thing)
            state.board[seat, thing.pips] = thing
            state.scores[seat] += thing.pips + state.favourite.wounds
        state.next_turn()
        if state.round > 3:
            state.finish()

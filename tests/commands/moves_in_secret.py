"""Small games in which the rules say plainly what the other seats may know of a move."""

import enum
from dataclasses import dataclass

from simcli import Game

FISH = ["Cod", "Eel", "Pike", "Ray", "Sole"]
Rank = enum.Enum("Rank", "TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN JACK QUEEN KING")


@dataclass(frozen=True)
class Frozen:
    rank: int
    suit: str


class Thing:
    def __init__(self, name):
        self.name = name


class Small(Game):
    min_seats = max_seats = 2
    mix = ("random",)
    hand, rounds = 3, 3

    def deck(self):
        return [(rank, suit) for rank in range(2, 11) for suit in ("hearts", "spades")]

    def setup(self, state):
        state.deck = state.shuffled(self.deck())
        state.hands = state.deal(state.deck, self.hand)
        state.buried = [state.face_down(state.deck, 0, owner=seat) for seat in state.everyone]

    def apply(self, state, seat, action):
        self.act(state, seat, action)
        state.next_turn()
        if state.round > self.rounds:
            state.finish()


# Moves that are secret.


class Bury(Small):
    """Each seat puts its cards face down one by one, the last one too."""

    def actions(self, state, seat):
        return [("bury", card) for card in state.hands[seat]]

    def act(self, state, seat, action):
        state.hands[seat].remove(action[1])
        state.buried[seat].append(action[1])


def burying(cards):
    return type("Bury", (Bury,), {"deck": lambda self: cards()})


BURIED = {
    "text": burying(lambda: ["Old Wolf", "Old Bear", "Fox", "Red Deer Calf"] * 3),
    "number": burying(lambda: range(12)),
    "tuple": Bury,
    "enum": burying(lambda: list(Rank)),
    "dataclass": burying(lambda: [Frozen(rank, suit) for rank in range(6) for suit in "ab"]),
    "object": burying(lambda: [Thing(f"Gem{number}") for number in range(12)]),
}


class BuryAndDeal(Bury):
    """The rival then draws two cards."""

    def act(self, state, seat, action):
        super().act(state, seat, action)
        state.hands[1 - seat] += state.deck.draw(2)


class BuryForATotal(Bury):
    """The totals are told at the end."""

    def act(self, state, seat, action):
        super().act(state, seat, action)
        if state.round == self.rounds and seat:
            state.scores = [sum(rank for rank, _ in pile) for pile in state.buried]


class BuryInASecret(Bury):
    def setup(self, state):
        super().setup(state)
        state.buried = [state.secret(self.deck(), seen_by=seat) for seat in state.everyone]

    def act(self, state, seat, action):
        state.hands[seat].remove(action[1])
        state.buried[seat].value = action[1]


class BuryAPair(Small):
    hand, rounds = 5, 1

    def actions(self, state, seat):
        ranks = [rank for rank, _ in state.hands[seat]]
        return [("bury", rank) for rank in sorted(set(ranks)) if ranks.count(rank) == 2] or ["pass"]

    def act(self, state, seat, action):
        for card in [card for card in state.hands[seat] if card[0] == action[1]]:
            state.hands[seat].remove(card)
            state.buried[seat].append(card)


class Compare(Small):
    """A card is compared in secret with the rival's first, which is lost if it is lower. The card stays in the hand."""

    hand = 4

    def actions(self, state, seat):
        return [("compare", card) for card in state.hands[seat]]

    def act(self, state, seat, action):
        if state.hands[1 - seat][0] < action[1]:
            state.buried[1 - seat].append(state.hands[1 - seat].pop(0))


class Lock(Small):
    """Each seat tries a number on a lock that nobody sees."""

    def setup(self, state):
        state.code = state.secret(range(20))

    def actions(self, state, seat):
        return [("try", number) for number in range(20)]

    def act(self, state, seat, action):
        state.scores[seat] += action[1] == state.code.value


class Night(Small):
    """The wolf marks a victim, and the others sleep."""

    min_seats = max_seats = 4
    roles = ("wolf", "seer", "villager")
    rounds = 2

    def setup(self, state):
        state.deal_roles(["wolf", *["villager"] * (self.seats - 1)], secret=True)
        state.victim = state.secret(range(self.seats))

    def actions(self, state, seat):
        return [("maul", other) for other in state.everyone] if state.roles[seat] == "wolf" else ["sleep", "snore"]

    def act(self, state, seat, action):
        if action[0] == "maul":
            state.victim.value = action[1]


class WolfMaySleep(Night):
    min_seats = max_seats = 9

    def actions(self, state, seat):
        return ["sleep", *[("maul", other) for other in state.everyone if state.roles[seat] == "wolf"]]


class Seer(Night):
    def setup(self, state):
        state.deal_roles(["wolf", "seer", "villager", "villager"], secret=True)

    def actions(self, state, seat):
        return [("inspect", other) for other in state.everyone] if state.roles[seat] == "seer" else ["sleep"]

    def act(self, state, seat, action):
        if action[0] == "inspect":
            state.roles.show(action[1], to=seat)


class AllPoint(Night):
    """Everyone points in the dark, and only the wolf's finger counts."""

    def actions(self, state, seat):
        return [("point", other) for other in state.everyone]

    def act(self, state, seat, action):
        if state.roles[seat] == "wolf":
            state.victim.value = action[1]


# Moves that are open.


class Ask(Small):
    """Ask aloud for a fish that you hold. You get all that the next seat has of it, or else you draw."""

    def deck(self):
        return FISH * 4

    def actions(self, state, seat):
        return [("ask for", fish) for fish in FISH if fish in state.hands[seat]] or ["draw"]

    def act(self, state, seat, action):
        mine, theirs = state.hands[seat], state.hands[(seat + 1) % self.seats]
        caught = [fish for fish in theirs if fish == action[1]]
        for fish in caught:
            theirs.remove(fish)
        mine += caught or [state.deck.draw()]


class AskOfThree(Ask):
    min_seats = max_seats = 3


class AskAloud(AskOfThree):
    said_aloud = ("ask for",)


class Tells(AskOfThree):
    def narrate_for(self, before, seat, action, after):
        return str(action)


class TellsAloud(Tells):
    said_aloud = ("ask",)


class Spells(Small):
    """A spell leaves the game, so all see it, though several do the same."""

    def deck(self):
        return ["Spark", "Flame", "Frost", "Dud", "Fizzle"] * 3

    def actions(self, state, seat):
        return [("cast", card, "at", side) for card in state.hands[seat] for side in ("left", "right")]

    def act(self, state, seat, action):
        state.hands[seat].remove(action[1])
        state.scores[seat] += action[1] in ("Spark", "Flame", "Frost")
        state.hands[seat].append(state.deck.draw())


class Tricks(Small):
    """Follow suit if you can."""

    def setup(self, state):
        super().setup(state)
        state.played = []

    def actions(self, state, seat):
        following = [card for card in state.hands[seat] if seat and card[1] == state.played[-1][1]]
        return [("play", card) for card in following or state.hands[seat]]

    def act(self, state, seat, action):
        state.hands[seat].remove(action[1])
        state.played.append(action[1])


class Guess(Small):
    """Guess the rank of the next seat's card."""

    min_seats = max_seats = 3
    hand = 1

    def actions(self, state, seat):
        return [("guess", rank) for rank in range(2, 11)]

    def act(self, state, seat, action):
        state.scores[seat] += state.hands[(seat + 1) % self.seats][0][0] == action[1]


class Throw(Game):
    """Both seats show a hand at once."""

    min_seats = max_seats = 2
    said_aloud = ("throw",)

    def setup(self, state):
        state.turn = state.everyone

    def actions(self, state, seat):
        return ["throw rock", "throw paper"]

    def resolve(self, state, choices):
        state.finish(draw=True)

"""Small games for `play`, whose secrets and chances are known."""

from simcli import Game, Strategy


class Doors(Game):
    """Seat 1 picks a door, and a die decides: gold wins on 5 of 6, silver on 3, and tin on 1. Seat 2 only waves."""

    min_seats = max_seats = 2
    mix = ("random",)

    def actions(self, state, seat):
        return ["wave", "nod"] if seat else ["tin", "silver", "gold"]

    def apply(self, state, seat, action):
        if seat:
            state.finish(winner=int(state.roll() > {"tin": 1, "silver": 3, "gold": 5}[state.door]))
        else:
            state.door = action
            state.next_turn()


class Hoard(Game):
    """Each seat buries a card of its hand face down, hides a coin on a side, and then lays a card face up."""

    min_seats = max_seats = 2
    mix = ("random",)

    def setup(self, state):
        deck = state.shuffled(["amber", "beryl", "coral", "jade", "onyx", "opal", "pearl", "ruby"])
        state.hands = state.deal(deck, 3)
        state.buried = [state.face_down(deck, 0, owner=seat) for seat in range(2)]
        state.coins = [state.secret([0, 1], seen_by=seat) for seat in range(2)]
        state.deck, state.laid = deck, []

    def actions(self, state, seat):
        if state.round == 2:
            return ["hide left", "hide right"]
        return [("bury" if state.round == 1 else "lay", card) for card in state.hands[seat]]

    def apply(self, state, seat, action):
        if state.round == 2:
            state.coins[seat].value = int(action == "hide right")
        else:
            state.hands[seat].remove(action[1])
            (state.buried[seat] if state.round == 1 else state.laid).append(action[1])
        state.next_turn()
        if state.round > 3:
            state.finish(winner=state.roll(2) - 1)


class Blabs(Hoard):
    def narrate_for(self, before, seat, action, after):
        return f"Seat {seat + 1} does {action}."


class Discreet(Hoard):
    def picture_for(self, view):
        return f"You hold {len(view.hands[view.seat])} gems."

    def narrate_for(self, before, seat, action, after):
        return [f"Seat {seat + 1} lays {action[1]}." if before.round == 3 else f"Seat {seat + 1} fidgets."]


class Race(Game):
    """Six rolls each, and the higher total wins. The choice changes nothing."""

    min_seats = max_seats = 2
    mix = ("random",)

    def actions(self, state, seat):
        return ["<b>roll</b>", "</script><img src=x onerror=alert(1)>"]

    def apply(self, state, seat, action):
        state.scores[seat] += state.roll()
        state.next_turn()
        if state.round > 6:
            state.finish()


class Counts(Strategy):
    """Waves at its first decision of a game, and nods at every later one."""

    def __init__(self):
        self.asked = 0

    def choose(self, view, legal):
        self.asked += 1
        return legal[self.asked > 1]

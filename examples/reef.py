"""A cooperative game for simcli. Try it, and then make it yours:

simcli check reef.py
simcli run reef.py --seats 2
simcli sweep reef.py -p Runner --vary water.start=0:6 --vary seats=1:4 -n 300
simcli tune reef.py -p Runner --seats 2 --vary water.start=0:7 --goal win_rate=0.4:0.6
"""

from simcli import Game, Rule, Strategy

WIDTH, HEIGHT = 4, 3  # the tiles are numbered from 0, row by row
TILES = range(WIDTH * HEIGHT)
DOCK = 5
SHRINES = {"Pearl": (0, 11), "Coral": (3, 8), "Amber": (1, 10)}  # the two tiles at which each can be claimed
SUNK, FLOODED, DRY = 0, 1, 2


def neighbours(tile):
    x, y = tile % WIDTH, tile // WIDTH
    around = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
    return [b * WIDTH + a for a, b in around if 0 <= a < WIDTH and 0 <= b < HEIGHT]


class Reef(Game):
    """Claim three treasures together before the reef sinks."""

    cooperative = True
    target_win_rate = (0.5, 0.9)  # `simcli balance` says if good players win more often, or less
    min_seats, max_seats = 1, 4
    sheet = "reef.csv"
    rules = [
        Rule("water.start", 2, "the water level at the start, which sets the difficulty", high=7),
        Rule("water.deadly", 10, "the level at which everyone drowns", low=5, high=14),
        Rule("turn.actions", 3, "actions in a turn", low=1, high=6),
        Rule("claim.cards", 3, "matching cards that claim a treasure", low=2, high=5),
        Rule("start.flooded", 3, "tiles that are flooded at the start", high=8),
    ]
    presets = {"easy": {"water.start": 0}, "hard": {"water.start": 4}}

    def setup(self, state):
        state.tiles = [DRY for _ in TILES]
        state.at = [DOCK] * state.seats
        state.hands = [[] for _ in range(state.seats)]  # plain lists, so everyone sees them
        state.deck, state.used = state.shuffled(self.cards), []
        state.floods, state.flooded = state.shuffled(TILES), []
        state.water = self.rules["water.start"]
        state.claimed = []
        state.left = self.rules["turn.actions"]
        for _ in range(self.rules["start.flooded"]):
            self.flood(state)

    def score(self, state, seat):
        """It decides nothing here, but it tells the computer players when they are getting somewhere."""
        return len(state.claimed)

    def actions(self, state, seat):
        here, hand = state.at[seat], state.hands[seat]
        actions = [("move", tile) for tile in neighbours(here) if state.tiles[tile] != SUNK]
        actions += [("shore", tile) for tile in [*neighbours(here), here] if state.tiles[tile] == FLOODED]
        if "Sandbag" in hand:
            actions += [("sandbag", tile) for tile in TILES if state.tiles[tile] == FLOODED]
        for treasure, shrines in SHRINES.items():
            if treasure in hand and treasure not in state.claimed:
                if here in shrines and hand.count(treasure) >= self.rules["claim.cards"]:
                    actions.append(("claim", treasure))
                others = [other for other in state.everyone if other != seat and state.at[other] == here]
                actions += [("give", treasure, other + 1) for other in others]
        return [*actions, "pass"]

    def apply(self, state, seat, action):
        hand = state.hands[seat]
        match action:
            case "pass":
                state.left = 1
            case ("move", tile):
                state.at[seat] = tile
            case ("shore", tile):
                state.tiles[tile] = DRY
            case ("sandbag", tile):
                state.tiles[tile] = DRY
                state.used.append(take(hand, "Sandbag"))
                return  # it costs no action
            case ("give", treasure, other):
                state.hands[other - 1].append(take(hand, treasure))
            case ("claim", treasure):
                state.used += [take(hand, treasure) for _ in range(self.rules["claim.cards"])]
                state.claimed.append(treasure)
                if len(state.claimed) == len(SHRINES):
                    state.finish(won=True, reason="all treasures claimed")
                    return
        state.left -= 1
        if not state.left:
            self.end_turn(state, hand)

    def end_turn(self, state, hand):
        for _ in range(2):
            self.draw(state, hand)
        for _ in range(1 + state.water // 3):
            self.flood(state)
        for seat, tile in enumerate(state.at):  # whoever stood on a tile that sank swims to the next
            if state.tiles[tile] == SUNK:
                state.at[seat] = next((near for near in neighbours(tile) if state.tiles[near] != SUNK), tile)
        if reason := self.disaster(state):
            state.finish(won=False, reason=reason)  # the report counts games by their reason
            return
        state.left = self.rules["turn.actions"]
        state.next_turn()

    def draw(self, state, hand):
        if not state.deck:
            state.deck, state.used = state.shuffled(state.used), []
        for card in state.deck.draw(1):
            if card.kind == "storm":  # the water rises, and the tiles that flooded before are the next to flood
                state.water += 1
                state.used.append(card)
                state.shuffle(state.flooded)
                state.floods.extend(state.flooded)
                state.flooded = []
            else:
                hand.append(card)

    def flood(self, state):
        if not state.floods:
            state.floods, state.flooded = state.shuffled(state.flooded), []
        for tile in state.floods.draw(1):
            state.tiles[tile] -= 1
            if state.tiles[tile] != SUNK:
                state.flooded.append(tile)

    def disaster(self, state):
        if any(state.tiles[tile] == SUNK for tile in state.at):
            return "a diver is stranded"
        if state.water >= self.rules["water.deadly"]:
            return "the water is too high"
        for treasure, shrines in SHRINES.items():
            if treasure not in state.claimed and all(state.tiles[tile] == SUNK for tile in shrines):
                return "a treasure sank"
        return ""

    def give(self, state, seat, card):
        """How a seat starts with one more card, for `simcli value`."""
        (state.used if card.kind == "storm" else state.hands[seat]).append(card)


def take(hand, name):
    return hand.pop(hand.index(name))


class Runner(Strategy):
    """Claims what it can, keeps the shrines dry, pools matching cards, and takes a full set to its shrine."""

    def choose(self, view, legal):
        offered = [view.action_name(action) for action in legal]
        hand, needed = view.hands[view.seat], view.rules["claim.cards"]
        wanted = [treasure for treasure in SHRINES if treasure not in view.claimed]
        shrines = [tile for treasure in wanted for tile in SHRINES[treasure]]

        wishes = [f"claim {treasure}" for treasure in wanted]
        wishes += [f"{verb} {tile}" for tile in shrines for verb in ("shore", "sandbag")]
        for treasure in wanted:
            for seat, other in enumerate(view.hands):
                if hand.count(treasure) <= other.count(treasure) < needed:
                    wishes.append(f"give {treasure} {seat + 1}")
        repairs = [name for name in offered if name.startswith("shore")]
        tiles = view.tiles
        goals = [tile for each in wanted if hand.count(each) >= needed for tile in SHRINES[each] if tiles[tile] != SUNK]
        if not goals:
            wishes += repairs
            goals = [tile for tile in shrines if tiles[tile] == FLOODED]
            goals = goals or [tile for tile in (DOCK, DOCK + 1) if tiles[tile] != SUNK]
        if view.at[view.seat] not in goals:
            wishes += [f"move {tile}" for tile in nearest_first(goals, tiles)]
        return next((wish for wish in [*wishes, *repairs, "pass"] if wish in offered), legal[0])


def nearest_first(goals, tiles):
    """The tiles from which a goal can be reached, in order of their distance from it."""
    found = list(goals)
    for tile in found:
        found += [near for near in neighbours(tile) if tiles[near] != SUNK and near not in found]
    return found

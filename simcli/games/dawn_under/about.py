"""Dawn Under's declared rules, presets and reports."""

from __future__ import annotations

from simcli.engine.about import About, Caveat, Chart, Fact, Preset
from simcli.engine.rule import Rule
from simcli.games.dawn_under.constants import MAX_SEATS, MAX_SIDE

STARTER = '''\
    game = "dawn_under"

    def __init__(self, span: int = 20):  # a parameter: -p "$file(span=50)"
        self.span = span

    def choose(self, view, legal):
        """Returns one of the legal actions, or its name.

        view.events() lists all that was shown, and view.ends() the colours that this seat can bury.
        Draw chance from self.rng, so that a run repeats.
        """
        if view.phase != "open":
            return self.rng.choice(legal)
        remembered = {event.grave: event for event in view.events(-self.span)}
        for grave, event in remembered.items():
            if event.holds is None and event.colour in view.ends() and grave in view.openable():
                return f"open {grave}"
        untried = [grave for grave in view.openable() if grave not in remembered]
        return f"open {self.rng.choice(untried)}" if untried else self.rng.choice(legal)
'''

RULES = (
    Rule("board.columns", 10, "graves from left to right", low=1, high=MAX_SIDE, assumed=True),
    Rule("board.rows", 6, "graves from top to bottom", low=1, high=MAX_SIDE, assumed=True),
    Rule("lids.rats", 6, "rat lids, and so coloured lids in the reserve", high=MAX_SIDE * MAX_SIDE),
    Rule("vampires.per_colour", 10, "vampires of each of the six colours", low=1, high=100, assumed=True),
    Rule("row.face_up", 1, "vampires turned up at each end of a row", low=1, high=100),
    Rule("garlic.count", 3, "bundles of garlic for everyone", high=100),
    Rule("stakes.limit", 3, "stakes at which every other player hands over a vampire", low=1, high=100),
    Rule("turn.again_after_burial", False, "outside a plague, a burial earns another turn"),
    Rule(
        "plague.replace_lid",
        "always",
        "which endings of a plague replace its rat lid",
        choices=("always", "second_rat"),
        assumed=True,
    ),
    Rule("plague.penalty_ends_go", True, "a vampire or garlic ends a player's go in a plague", assumed=True),
    Rule("game.min_players", 3, "the fewest players", low=2, high=MAX_SEATS),
    Rule("game.max_turns", 2_000, "turns after which the game is unfinished", low=1, high=100_000, assumed=True),
)

ABOUT = About(
    name="dawn_under",
    title="Dawn Under",
    summary="Remember the graves, and be the first to bury all your vampires.",
    seats=lambda rules: range(rules["game.min_players"], MAX_SEATS + 1),
    rules=RULES,
    presets={
        "original": Preset("A summary of the rules, with the gaps filled."),
        "published": Preset(
            "Two vampires show at each end, a burial earns another turn, and two can play.",
            {"row.face_up": 2, "turn.again_after_burial": True, "game.min_players": 2},
        ),
    },
    sections={"board": "The six colours have equally many lids, so columns times rows must divide by 6."},
    alternatives=(),  # no kind of move can stand in for another
    levers={
        "lids.rats": (2, 4, 6, 8),
        "vampires.per_colour": (6, 8, 10),
        "row.face_up": (1, 2, 3),
        "garlic.count": (1, 2, 3, 4, 5),
        "stakes.limit": (2, 3, 4, 5),
        "turn.again_after_burial": (False, True),
    },
    mix=("perfect", "forgetful(capacity=7)", "forgetful(decay=0.05)", "trapper"),
    per_seat_key="rows",
    units={"vampires": "number of vampires", "burials": "burials so far", "stakes": "stakes taken so far"},
    facts=(
        Fact(
            "won_by_gift",
            "In {share} of games the last vampire is given away, not buried.",
            "games won by giving the last vampire away",
        ),
    ),
    caveats=(
        Caveat(
            "vampires.",
            "The number of vampires is our guess: we assume 10 of each colour. It sets the length of the game.",
            "vampires.per_colour=6,8,10",
        ),
    ),
    starter=("Remembers the latest events, and opens a grave that it saw empty under the right lid.", STARTER),
    charts=(
        Chart(
            "graves",
            "What opening a grave leads to: most often {most}, least often {least}",
            "times per player per game",
            {
                "burials": "a burial",
                "stakes": "a stake",
                "plagues": "a plague",
                "garlic_laid": "laying garlic",
                "garlic_found": "finding garlic",
            },
        ),
        Chart(
            "vampires",
            "How vampires come and go, by strategy",
            "vampires per player per game",
            {"burials": "buried", "vampires_given": "given away", "vampires_received": "received"},
        ),
    ),
)

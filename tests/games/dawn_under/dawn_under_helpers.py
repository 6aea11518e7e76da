"""Positions and players for Dawn Under's tests."""

from collections import Counter

import simcli
from simcli.engine.buffers import IntBuffer
from simcli.loading.players import find_player

COLOURS = ["red", "orange", "yellow", "green", "blue", "purple"]
GRAVES = [f"{column}{row}" for row in range(1, 7) for column in "abcdefghij"]
ROWS = ["red yellow green blue", "orange green green purple", "yellow blue blue orange"]
MIX = ["perfect", "forgetful(capacity=7)", "forgetful(decay=0.05)", "trapper"]
SMALL = {"board.columns": 4, "board.rows": 3, "lids.rats": 3, "vampires.per_colour": 3, "game.max_turns": 25}
HOUSE_RULES = [
    (4, SMALL),
    (5, {**SMALL, "plague.replace_lid": "second_rat", "plague.penalty_ends_go": False, "stakes.limit": 1}),
    (2, {**SMALL, "game.min_players": 2, "row.face_up": 2, "turn.again_after_burial": True}),
    (6, {"board.columns": 1, "vampires.per_colour": 4, "garlic.count": 1, "game.max_turns": 20}),
]


def load(seats=4, rules=None):
    return simcli.load_game("dawn_under", seats=seats, rules=rules)


def position(lids=None, graves=None, rows=ROWS, reserve=None, **more):
    """A minimal position on the usual board, with the given lids and the others wherever there is room."""
    lids, graves = lids or {}, graves or {}
    reserve = ["purple"] * list(lids.values()).count("rat") if reserve is None else reserve
    used = Counter([*lids.values(), *reserve])
    rest = iter([colour for index in range(10) for colour in COLOURS if index >= used[colour]])
    return {
        "turn": 1,
        "lids": [lids.get(grave) or next(rest) for grave in GRAVES],
        "graves": [graves.get(grave) for grave in GRAVES],
        "reserve": reserve,
        "rows": [row.split() for row in rows],
        "stakes": [0] * len(rows),
        "garlic": [3 - list(graves.values()).count(seat + 1) for seat in range(len(rows))],
        **more,
    }


def start(lids=None, graves=None, rules=None, **more):
    data = position(lids, graves, **more)
    return load(len(data["rows"]), rules).from_snapshot(data)


def rows(state):
    return [" ".join(row) for row in state.snapshot()["rows"]]


def at(state, key, grave):
    return state.snapshot()[key][GRAVES.index(grave)]


def seated(spec, game, seed=0):
    policy = find_player(spec, "dawn_under").policy(game)
    policy.reset(seed)
    return policy


def decide(policy, state, view=None):
    legal = IntBuffer()
    state.fill_legal(legal)
    return state.action_name(policy.choose(view or state.view(state.current_seat), legal))


def choice(spec, state, seed=0):
    """What a player who has just sat down would do."""
    return decide(seated(spec, state.game, seed), state)

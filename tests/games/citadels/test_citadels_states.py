"""Conservation, snapshots, positions, gifts and the story."""

import random

import pytest
from citadels_helpers import all_cards, game, position

from game_helpers import play_with_copies, random_play
from helpers import play
from simcli.errors import InputError

SPECIALS = {
    f"district__{name}__{key}": 3 for name in ("graveyard", "library", "observatory") for key in ("cost", "copies")
}
TABLES = [
    game(2, draft__two_characters=True, turn__bonus_timing="after_action", city__size=5),
    game(3, city__duplicates=True, city__size=5, **SPECIALS),
    game(4, city__size=6),
    game(7, city__size=4, turn__draw=3),
    game(5, start__cards=50, game__max_rounds=3),
]


@pytest.mark.parametrize("table", TABLES)
def test_cards_are_conserved_and_a_snapshot_continues_the_game(table):
    copies = {key.split(".")[1].replace("_", " "): n for key, n in table.rules.items() if key.endswith(".copies")}
    state = table.new_state(3)
    for before, action, _ in play_with_copies(state, random.Random(3)):
        assert all_cards(before.snapshot()) == copies == before.inventory()
        assert table.narrate(before, action, state)[0].lstrip().startswith(f"Seat {before.current_seat + 1} ")


def test_a_position_with_no_characters_deals_them():
    snapshot = position("-").snapshot()
    assert (len(snapshot["face_up"]), len(snapshot["face_down"]), snapshot["turn"]["phase"]) == (2, 1, "draft")


ACT = {"seat": 1, "phase": "act", "called": "king"}


@pytest.mark.parametrize(
    ("characters", "parts", "message"),
    [
        ("king king", {}, "king is in the position more than once"),
        ("queen", {}, "Unknown character"),
        ("assassin", {"seats": 3}, "out of the game"),
        ("-", {"face_up": ["thief", "bishop", "merchant", "warlord"], "face_down": ["king"]}, "leaves 3 characters"),
        ("king", {"hands": {1: ["tavren"]}}, "Did you mean 'tavern'"),
        ("king", {"hands": {1: "tavern"}}, "must be a list"),
        ("king", {"hands": {1: ["library"], 2: ["library"]}}, "2 of the district library"),
        ("king", {"cities": {1: ["temple", "temple"]}}, "city.duplicates"),
        ("king", {"gold": {1: -1}}, "'gold'"),
        ("king", {"crown": 5}, "'crown'"),
        ("king", {"killed": "bishop"}, "Assassin"),
        ("king", {"robbed": "bishop", "turn": ACT}, "Thief has not had a turn"),
        ("bishop", {"turn": ACT}, "does not hold the king"),
        ("king", {"turn": ACT | {"phase": "keep", "drawn": []}}, "no choice of drawn cards"),
        ("king", {"turn": ACT | {"phase": "discard"}}, "Magician"),
        ("king", {"turn": ACT | {"phase": "recover", "ruin": "temple"}}, "graveyard"),
        ("king", {"turn": {"seat": 1, "phase": "draft"}}, "draft is over"),
        ("king", {"draft": {"first": 1, "dealt": ["thief", "king", "bishop", "warlord"]}}, "does not lead"),
        ("king", {"finished_first": 1}, "not complete"),
        ("king", {"outcome": "win"}, "outcome"),
        ("king", {"moves": ["manor from top to hand 1, seen by 1"]}, "does not lead"),
        ("king", {"moves": ["manor from top to hand 6, seen by 6"]}, "impossible with 4 seats"),
        ("king", {"moves": [7]}, "A move reads like"),
    ],
)
def test_an_impossible_position_is_refused(characters, parts, message):
    with pytest.raises(InputError, match=message):
        position(characters, **parts)


def test_gifts_leave_the_deal_and_the_top_of_the_deck_alone():
    table = game()
    plain = table.new_state(5).snapshot()
    given = table.new_state(5, {1: table.handicap(give={"gold": 3, "district": 1, "point": 2})})
    snapshot = given.snapshot()
    assert (snapshot["gold"], given.scores()) == ([2, 5, 2, 2], [0, 2, 0, 0])
    assert sorted(snapshot["hands"][1]) == sorted([*plain["hands"][1], plain["deck"][-1]])
    assert (snapshot["deck"], snapshot["draft"]) == (plain["deck"][:-1], plain["draft"])
    assert table.from_snapshot(snapshot).snapshot() == snapshot


def test_a_gift_larger_than_the_deck_takes_what_is_there():
    table = game()
    state = table.new_state(5, {0: table.handicap(give={"district": 1_000})})
    assert (state.view(1).hand_size(0), state.view(1).sample(1).view(0).deck_size) == (54, 0)


def test_the_characters_dealt_do_not_depend_on_play():
    def layouts(choose):
        state, found = game().new_state(9), {}
        while state.round < 4:
            found.setdefault(state.round, state.snapshot()["draft"]["dealt"])
            state.apply(choose(state.legal_actions()))
        return found

    assert layouts(min) == layouts(max)


def test_the_story_tells_each_call():
    state = position("assassin thief king merchant", gold={4: 3})
    play(state, "kill king", "take gold", "end turn", "rob merchant", "take gold")
    before, action = state.clone(), next(a for a in state.legal_actions() if state.action_name(a) == "end turn")
    assert [line.strip() for line in state.game.narrate(before, action, play(state, action))] == [
        "Seat 2 ends its turn.",
        "The King, seat 3, was murdered and misses the turn.",
        "The Merchant is seat 4, with 3 gold.",
        "Seat 4 is robbed of 3 gold by seat 2.",
        "Seat 4 gains 1 gold as the Merchant.",
    ]


def test_a_game_with_no_cards_ends_unfinished():
    table = game(game__max_rounds=2, **{key.replace(".", "__"): 0 for key in game().rules if key.endswith(".copies")})
    *_, state = random_play(table.new_state(1), 1)
    assert state.view(0).sample(1).outcome == "unfinished"

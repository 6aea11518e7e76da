from collections import Counter

import pytest
from dawn_under_helpers import COLOURS, GRAVES, at, load, rows, start

from helpers import near_rate, offered, play
from simcli.errors import InputError

AROUND_A1 = {"a1": "rat", "b1": "red", "a2": "green", "b2": "green"}


def test_the_set_up():
    data = load().new_state(1).snapshot()
    assert len(data["lids"]) == 60 and data["lids"].count("rat") == len(data["reserve"]) == 6
    assert Counter(data["lids"] + data["reserve"]) == {**dict.fromkeys(COLOURS, 10), "rat": 6}
    assert [len(row) for row in data["rows"]] == [15] * 4
    assert Counter(colour for row in data["rows"] for colour in row) == dict.fromkeys(COLOURS, 10)
    assert (data["graves"], data["garlic"], data["stakes"], data["turn"]) == ([None] * 60, [3] * 4, [0] * 4, 1)


def test_a_remainder_of_vampires_is_left_out():
    assert load(4, {"vampires.per_colour": 5}).new_state(0).scores() == [-7] * 4


def test_a_rat_may_lie_anywhere():
    game = load()
    deals = [game.new_state(seed).snapshot()["lids"] for seed in range(600)]
    assert all(near_rate(sum(lids[grave] == "rat" for lids in deals) / 600, 0.1, 600) for grave in (0, 59))


def test_a_rule_for_lids_leaves_the_vampires_alone_and_the_other_way_round():
    usual = load().new_state(5).snapshot()
    assert load(4, {"lids.rats": 2, "board.columns": 7}).new_state(5).snapshot()["rows"] == usual["rows"]
    assert load(5, {"vampires.per_colour": 4}).new_state(5).snapshot()["lids"] == usual["lids"]


@pytest.mark.parametrize(
    ("seats", "rules", "message"),
    [
        (4, {"board.rows": 5}, "50 graves, which six colours cannot share"),
        (4, {"lids.rats": 61}, "too few for lids.rats = 61"),
        (2, {}, "3 to 6 seats"),
    ],
)
def test_rules_that_cannot_work_are_refused(seats, rules, message):
    with pytest.raises(InputError, match=message):
        load(seats, rules)


def test_the_published_rules_seat_two_and_show_two_at_each_end():
    row = load(2, "published").new_state(0).view(0).row()
    assert [colour is not None for colour in row] == [True] * 2 + [False] * 26 + [True] * 2


def test_any_grave_may_be_opened():
    assert offered(start()) == sorted(f"open {grave}" for grave in GRAVES)


def test_a_match_must_be_buried_and_the_next_vampire_is_turned_up():
    state = play(start({"c4": "blue"}), "open c4")
    assert offered(state) == ["bury right"]
    play(state, "bury right")
    assert state.view(1).row(0) == ["red", None, "green"]
    assert (at(state, "graves", "c4"), state.current_seat) == ("vampire", 1)


@pytest.mark.parametrize(("row", "ends"), [("red blue red", ["bury left", "bury right"]), ("red", ["bury left"])])
def test_either_end_may_match_but_a_lone_vampire_is_left(row, ends):
    assert offered(play(start({"a1": "red"}, rows=[row, "blue", "blue"]), "open a1")) == ends


def test_only_the_outermost_can_be_buried_even_if_more_show():
    assert offered(play(start({"a1": "yellow"}, rules={"row.face_up": 2}), "open a1")) == ["close", "garlic"]


def test_garlic_goes_in_a_grave_that_does_not_match():
    state = play(start({"a1": "green"}), "open a1", "garlic")
    assert (at(state, "graves", "a1"), state.snapshot()["garlic"], state.current_seat) == (1, [2, 3, 3], 1)
    assert offered(play(start({"a1": "green"}, garlic=[0, 3, 3]), "open a1")) == ["close"]


def test_a_vampire_costs_a_stake():
    state = play(start({"a1": "red"}, {"a1": "vampire"}), "open a1")
    assert (state.snapshot()["stakes"], state.current_seat) == ([1, 0, 0], 1)


def test_at_the_limit_of_stakes_everyone_gives_in_seat_order():
    state = play(start({"a1": "red"}, {"a1": "vampire"}, turn=2, stakes=[0, 2, 0]), "open a1")
    for seat, action in [(2, "give left"), (1, "put right"), (0, "give right"), (1, "put left")]:
        assert state.current_seat == seat
        play(state, action)
    assert rows(state) == ["red yellow green", "blue orange green green purple yellow", "blue blue orange"]
    assert state.view(0).row(1) == ["blue", "orange", None, None, "purple", "yellow"]
    assert (state.snapshot()["stakes"], state.current_seat) == ([0, 0, 0], 2)


@pytest.mark.parametrize(("action", "grave", "hand"), [("take garlic", None, 3), ("leave garlic", 3, 2)])
def test_the_owner_of_garlic_gives_a_vampire_and_may_take_it_back(action, grave, hand):
    state = play(start({"a1": "red"}, {"a1": 3}), "open a1", "give right", "put left")
    assert (state.current_seat, offered(state)) == (2, ["leave garlic", "take garlic"])
    play(state, action)
    assert rows(state) == ["orange red yellow green blue", "orange green green purple", "yellow blue blue"]
    assert (at(state, "graves", "a1"), state.snapshot()["garlic"][2], state.current_seat) == (grave, hand, 1)


def test_own_garlic_brings_a_vampire_from_everyone():
    state = play(start(graves={"a1": 1}), "open a1", *["give left", "put left"] * 2)
    assert (state.scores(), state.current_seat, offered(state)) == ([-6, -3, -3], 0, ["leave garlic", "take garlic"])


def test_a_vampire_that_was_turned_up_stays_up():
    state = play(start({"b1": "orange"}, {"a1": 2}), "open a1", "give left", "put left", "leave garlic")
    play(state, "open a1", *["give left", "put left"] * 2)
    assert state.view(0).row() == ["red", None, None, "blue"]


@pytest.mark.parametrize(
    ("rat", "around"), [("a1", "a2 b1 b2"), ("j3", "i2 i3 i4 j2 j4"), ("b2", "a1 a2 a3 b1 b3 c1 c2 c3")]
)
def test_a_plague_offers_the_neighbours(rat, around):
    assert offered(play(start({rat: "rat"}), f"open {rat}")) == [*(f"open {each}" for each in around.split()), "stop"]


def test_each_neighbour_opens_once_and_the_plague_ends_with_the_last():
    state = play(start(AROUND_A1, reserve=["blue"]), "open a1", "open b1", "bury left", "open a2", "close", "stop")
    assert (state.current_seat, offered(state)) == (1, ["open b2", "stop"])
    play(state, "open b2", "close")
    assert (state.current_seat, len(offered(state))) == (1, 60)
    assert (at(state, "lids", "a1"), state.snapshot()["reserve"]) == ("blue", [])
    assert state.view(0).snapshot()["lids"][0] == "unknown"


@pytest.mark.parametrize(("rule", "lid"), [("always", "purple"), ("second_rat", "rat")])
def test_a_plague_ends_when_everyone_has_had_a_go(rule, lid):
    state = play(start(AROUND_A1, rules={"plague.replace_lid": rule}), "open a1", "stop", "stop", "stop")
    assert (state.current_seat, len(offered(state)), at(state, "lids", "a1")) == (1, 60, lid)


@pytest.mark.parametrize(("ends_go", "seat"), [(True, 1), (False, 0)])
def test_a_penalty_ends_a_go(ends_go, seat):
    rules = {"plague.penalty_ends_go": ends_go}
    after_stake = play(start(AROUND_A1, {"b1": "vampire"}, rules), "open a1", "open b1")
    after_garlic = play(
        start(AROUND_A1, {"b1": 3}, rules), "open a1", "open b1", "give left", "put left", "take garlic"
    )
    for state in (after_stake, after_garlic):
        assert (state.current_seat, offered(state)) == (seat, ["open a2", "open b2", "stop"])


@pytest.mark.parametrize("rule", ["always", "second_rat"])
def test_a_second_rat_starts_a_new_plague_for_its_finder(rule):
    state = start({**AROUND_A1, "a2": "rat"}, rules={"plague.replace_lid": rule}, reserve=["blue", "red"])
    play(state, "open a1", "open b2", "close", "stop", "stop", "open a2")
    assert (state.current_seat, at(state, "lids", "a1"), state.snapshot()["reserve"]) == (2, "blue", ["red"])
    assert offered(state) == ["open a1", "open a3", "open b1", "open b2", "open b3", "stop"]
    play(state, "stop", "stop", "stop")
    assert (state.current_seat, len(offered(state))) == (1, 60)


def test_a_burial_earns_another_turn_only_outside_a_plague():
    rules = {"turn.again_after_burial": True}
    assert play(start(AROUND_A1, rules=rules), "open b1", "bury left").current_seat == 0
    state = play(start(AROUND_A1, rules=rules), "open a1", "open b1", "bury left", "stop", "stop", "stop")
    assert state.current_seat == 1


def test_the_last_burial_wins():
    state = play(start({"a1": "red"}, rows=["red", "blue blue", "green"]), "open a1", "bury left")
    assert (state.outcome, state.winners(), state.scores()) == ("win", [0], [0, -2, -1])
    assert [state.place(seat) for seat in range(3)] == [1, 3, 2]


def test_the_gifts_of_one_penalty_can_share_the_win():
    state = play(start(graves={"a1": 1}, rows=["red", "blue", "green"]), "open a1")
    assert offered(state) == ["give left"]
    assert not play(state, "give left", "put left").is_over
    assert play(state, "give left", "put left").winners() == [1, 2]


def test_a_round_is_a_turn_for_each_seat_and_the_limit_counts_turns():
    state = start({"a1": "green"}, rules={"game.max_turns": 7}, turn=2)
    rounds = []
    while not state.is_over:
        rounds.append(state.round)
        play(state, "open a1", "close")
    assert (rounds, state.round, state.outcome, state.winners()) == ([1, 1, 1, 2, 2, 2, 3], 3, "unfinished", [])


def test_an_extra_turn_counts_towards_the_limit():
    state = start({"a1": "red"}, rules={"game.max_turns": 1, "turn.again_after_burial": True})
    assert play(state, "open a1", "bury left").outcome == "unfinished"


def test_gifts_before_play():
    game = load()
    usual = game.new_state(3).snapshot()
    state = game.new_state(3, {1: game.handicap(give={"garlic": 2, "stake": 1000, "vampire": 1000})})
    data = state.snapshot()
    assert (data["garlic"], data["stakes"], state.scores()) == ([3, 5, 3, 3], [0, 2, 0, 0], [-15, -1015, -15, -15])
    assert (data["lids"], data["rows"][1][500:515]) == (usual["lids"], usual["rows"][1])
    assert game.from_snapshot(state.view(0).sample(1).snapshot()).inventory() == state.inventory()

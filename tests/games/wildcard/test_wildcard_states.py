"""wildCard's states, positions and measures."""

import random

import numpy as np
import pytest
from wildcard_helpers import held, position, random_rules

import simcli
from game_helpers import play_with_copies
from helpers import offered, play
from simcli import InputError, Strategy


@pytest.mark.parametrize("seed", range(25))
def test_copies_of_every_kind_continue_the_same_game(seed):
    rng = random.Random(seed)
    game = simcli.load_game("wildcard", seats=rng.randint(2, 6), rules=random_rules(rng))
    for state, _, _ in play_with_copies(game.new_state(seed), rng):
        assert len(set(offered(state))) == len(state.legal_actions())
        assert min(min(hand.values()) for hand in state.snapshot()["hands"]) >= 0


@pytest.mark.parametrize("action", [-1, 10**30, 999, "buy catapult", "attack 2", None, 0.0, True])
def test_an_illegal_action_changes_nothing(action):
    state = position({"food": 2}, {})
    before = state.snapshot()
    with pytest.raises(ValueError, match="not a legal action"):
        state.apply(action)
    assert state.snapshot() == before


def test_any_kind_of_integer_will_do():
    state = simcli.load_game("wildcard").new_state(np.int32(4))
    assert state.snapshot() == simcli.load_game("wildcard").new_state(4).snapshot()
    action = np.int64(state.legal_actions()[0])
    assert state.action_name(action) == state.view(np.int8(0)).action_name(action) == "pass"
    state.apply(action)


def test_a_view_shows_no_chance_and_a_sample_meets_its_own():
    game = simcli.load_game("wildcard", rules={"game.turn_order": "random"})
    state = game.new_state(1)
    twin = game.from_snapshot(state.snapshot(), seed=99)
    assert state.snapshot() != twin.snapshot()
    assert state.view(0).snapshot() == twin.view(0).snapshot()
    assert state.view(0).sample(5).snapshot() == twin.view(0).sample(5).snapshot() != twin.view(0).sample(6).snapshot()


def test_nothing_that_a_view_returns_changes_the_game():
    state = position({"gold": 1}, {})
    view = state.view(0)
    view.civilization()["gold"] = 50
    view.hand()["gold"] = 50
    view.snapshot()["hands"][0]["gold"] = 50
    with pytest.raises(TypeError):
        view.rules["army.soldier"] = 9
    assert held(state, 1) == {"gold": 1, "attack": 1}


def test_bans_and_gifts_belong_to_a_seat_and_survive_copies():
    game = simcli.load_game("wildcard", seats=2)
    hands = [{"farmer": 1, "food": 1, "metal": 1, "attack": 1}] * 2
    handicap = game.handicap(["Buy_Farmer", "exchange"], {"farm": 1})
    state = game.from_snapshot({"hands": hands}, handicaps={0: handicap})
    for copy in (state.clone(), state.view(1).sample(0), game.from_snapshot(state.snapshot()), state):
        assert held(copy, 1)["food"] == 2  # the farm came in time for the first harvest, and came once
        assert offered(copy) == ["buy woodcutter", "pass"]
        assert "exchange 1 metal for 2 food" in offered(play(copy, "pass", "hold"))


def test_a_ban_never_leaves_a_seat_without_an_action():
    game = simcli.load_game("wildcard", seats=2)
    state = game.from_snapshot({"hands": [{"attack": 1}] * 2}, handicaps={0: game.handicap(["pass"])})
    assert offered(state) == ["pass"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"hands": [{}]}, "must have 2 entries"),
        ({"hands": [{"gold": -1}, {}]}, "'gold' in the hand of seat 1"),
        ({"hands": [{}, {"golt": 1}]}, "Did you mean 'gold'"),
        ({"alive": [False, False]}, "Nobody is alive"),
        ({"round": 101}, "from 1 to 100"),
        ({"rond": 2}, "Did you mean 'round'"),
        ({"game": "chess"}, "from the game chess"),
        ({"alive": [False, True], "turn": {"seat": 1}}, "which is out"),
        ({"turn": {"seat": 2, "phase": "attack"}}, "may not"),
    ],
)
def test_an_impossible_position_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        simcli.load_game("wildcard", seats=2).from_snapshot({"hands": [{"attack": 1}, {}], **change})


class Scripted(Strategy):
    def choose(self, view, legal):
        wishes = ["buy catapult", "exchange 3 wood for 1 gold", "pass", "attack 3", "attack 2", "hold"]
        names = [view.action_name(action) for action in legal]
        return next(wish for wish in wishes if wish in names)


def test_measures_of_a_game_worked_out_by_hand():
    # Round 1: seat 1 gets its gold and conquers seat 3, and seat 2 cannot attack.
    # Round 2: a catapult, and seat 2 falls.
    hands = [{"wood": 5, "metal": 1, "soldier": 2, "attack": 1}, {"soldier": 4}, {"soldier": 1}]
    results = simcli.run(games=1, players=Scripted, position={"hands": hands}, jobs=1)
    game = results.games.iloc[0]
    assert game[["rounds", "decisions", "first_seat", "first_battle_round"]].tolist() == [2, 4, 1, 1]
    assert game[["battles", "out_before_first_turn"]].tolist() == [2, 1]
    seats = results.seats.fillna(-1)
    expected = {
        "win": [1, 0, 0],
        "place": [1, 2, 3],
        "score": [10, 0, 0],
        "round_out": [-1, 2, 1],
        "turns": [2, 1, 0],
        "attacks": [2, 0, 0],
        "battles": [2, 1, 1],
        "conquests": [2, 0, 0],
        "bought_catapult": [1, 0, 0],
        "exchanges": [1, 0, 0],
        "gave_wood": [3, 0, 0],
        "got_gold": [1, 0, 0],
    }
    assert {column: seats[column].tolist() for column in expected} == expected
    assert results.rounds[["round", "players", "strength"]].values.tolist() == [
        [1, 3, pytest.approx(7 / 3)],
        [2, 2, 3.5],
    ]
    options = results.actions.set_index("option")
    assert options.loc["attack", ["offered", "taken"]].tolist() == [2, 2]
    assert options.loc["exchange wood for food", ["offered", "taken"]].tolist() == [1, 0]


def test_what_was_dealt_adds_up_to_the_deck():
    seats = simcli.run(games=20, players="random", jobs=1).seats
    assert (seats.filter(like="dealt_").groupby(seats["game"]).sum() == 3).all(axis=None)

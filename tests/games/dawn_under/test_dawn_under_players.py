import itertools

import pytest
from dawn_under_helpers import HOUSE_RULES, MIX, choice, decide, load, seated, start

import simcli
from game_helpers import lowest_likely
from helpers import cli, near_rate, play

OTHERS = ["b1", "c1", "d1", "e1", "f1", "g1"]


def after_a_red_grave_and(count):
    """Seat 1 wants red, which a1 showed before `count` other graves, one a turn."""
    lids = {"a1": "red", **dict.fromkeys(OTHERS, "green")}
    state = start(lids, rows=["red blue", "orange", "yellow"], turn=(-count - 1) % 3 + 1)
    for grave in ["a1", *OTHERS[:count]]:
        play(state, f"open {grave}", "close")
    assert state.current_seat == 0
    return state


def wins(players, games, **options):
    """Each strategy's win in each game."""
    results = simcli.run("dawn_under", games=games, players=players, seats=4, jobs=1, seed=1, **options)
    return results.seats.groupby(["game", "strategy"]).win.mean().unstack()


def test_the_default_mix():
    assert load().about.mix == tuple(MIX)


def test_capacity_is_the_number_of_graves_remembered_and_brings_no_decay():
    state = after_a_red_grave_and(6)
    for spec in ("perfect", "forgetful(capacity=7)", "forgetful(decay=0)"):
        assert {choice(spec, state, seed) for seed in range(40)} == {"open a1"}
    assert sum(choice("forgetful(capacity=6)", state, seed) == "open a1" for seed in range(40)) < 8


def test_decay_is_the_chance_of_forgetting_in_each_turn():
    state, remembered, trials = after_a_red_grave_and(4), 0, 2_000
    policy = seated("forgetful(decay=0.1)", state.game)
    for seed in range(trials):
        policy.reset(seed)
        remembered += decide(policy, state) == "open a1"
    kept = 0.9**5
    assert near_rate(remembered / trials, kept + (1 - kept) / 57, trials)  # or else it guesses among about 57


def test_decay_brings_no_limit_on_capacity():
    lids = {"a1": "red", **{f"{column}2": "green" for column in "abcdefghij"}}
    state = start(lids, rows=["red blue", "orange", "yellow"], turn=2)
    for grave in lids:
        play(state, f"open {grave}", "close")
    assert choice("forgetful(decay=0.000001)", state) == "open a1"


def test_perfect_knows_the_same_whether_it_watched_or_has_just_sat_down():
    game = load(4, {"game.max_turns": 40})
    state, watcher = game.new_state(4), seated("perfect", game)
    view = state.view(0)
    while not state.is_over:
        action = choice("random", state, view.event_count)
        if state.current_seat == 0 and len(state.legal_actions()) > 1:
            watcher.rng.reseed(7)
            assert decide(watcher, state, view) == choice("perfect", state, 7)
        play(state, action)


def test_a_player_forgets_the_last_game_as_it_sits_down():
    state = after_a_red_grave_and(1)
    fresh = state.game.from_snapshot({**state.snapshot(), "events": []})
    for spec in MIX:
        policy = seated(spec, state.game)
        decide(policy, state)
        policy.reset(0)
        assert decide(policy, fresh) == choice(spec, fresh) != "open a1"


def test_the_trapper_lays_garlic_that_perfect_saves():
    unwanted = play(start({"a1": "green"}), "open a1")
    assert (choice("trapper", unwanted), choice("perfect", unwanted)) == ("garlic", "close")
    assert choice("perfect", play(start({"a1": "orange"}), "open a1")) == "garlic"


def test_the_trapper_never_forgets_its_own_garlic():
    state = play(start({"a1": "green", "b1": "green"}), "open a1", "garlic", *["open b1", "close"] * 2)
    policy = seated("trapper(capacity=0)", state.game)
    assert "open a1" not in {decide(policy, state) for _ in range(400)}


@pytest.mark.parametrize(("seats", "rules"), HOUSE_RULES)
@pytest.mark.parametrize("forbid", [[], ["stop", "garlic", "give left", "open a1"], ["open", "close", "take garlic"]])
def test_the_players_choose_legal_actions_under_any_rules_and_bans(seats, rules, forbid):
    game = load(seats, rules)
    for seed, spec in enumerate(MIX):
        state = game.new_state(seed, dict.fromkeys(range(seats), game.handicap(forbid)))
        policies = [seated(spec, game, seat) for seat in range(seats)]
        while not state.is_over:
            legal = state.legal_actions()
            state.apply(decide(policies[state.current_seat], state) if len(legal) > 1 else legal[0])
        assert state.outcome in ("win", "unfinished")


def test_the_starter_strategy_beats_random_play():
    cli("new", "strategy", "mine", "--game", "dawn_under")
    assert lowest_likely(wins("mine.py", 40, against="random", rules={"vampires.per_colour": 5})["Mine"]) > 0.25


@pytest.mark.compiled
def test_perfect_beats_three_random_players():
    assert lowest_likely(wins("perfect", 1_000, against="random")["perfect"]) > 0.7


@pytest.mark.compiled
@pytest.mark.parametrize("rules", ["original", "published"])
def test_perfect_is_the_strongest_of_the_mix(rules):
    table = wins(None, 1_000, rules=rules)
    assert all(lowest_likely(table["perfect"] - table[other]) > 0 for other in MIX[1:])


@pytest.mark.compiled
@pytest.mark.parametrize(
    "players",
    [
        [f"forgetful(capacity={capacity})" for capacity in (3, 7, 15, 30)],
        [f"forgetful(decay={decay})" for decay in (0.2, 0.05, 0.02, 0.005)],
    ],
)
def test_more_memory_wins_more(players):
    table = wins(players, 4_000)
    assert all(lowest_likely(table[more] - table[less]) > 0 for less, more in itertools.pairwise(players))


@pytest.mark.compiled
@pytest.mark.parametrize(("seats", "rules"), [(4, "original"), (3, "original"), (2, "published")])
def test_perfect_players_do_not_stall_each_other(seats, rules):
    games = simcli.run("dawn_under", games=2_000, players="perfect", seats=seats, rules=rules, jobs=1).games
    assert lowest_likely(games.outcome == "win") > 0.99

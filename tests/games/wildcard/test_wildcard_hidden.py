"""wildCard with `game.information=hidden`."""

import json
import random

import pytest
from wildcard_helpers import held, position, random_rules

import simcli
from game_helpers import choice
from helpers import cli, flat, near_rate, play
from simcli import InputError
from simcli.compiled import is_compiled
from simcli.games.wildcard import WildCard
from simcli_strategies.search import Greedy, Ismcts
from simcli_strategies.wildcard import Economy, Rush, Trader, Turtle, Weighted

HIDDEN = {"game.information": "hidden"}
LANDS = ["farm", "forest", "quarry", "goldmine"]


def everything_seen(view):
    seen = [view.snapshot(), view.sample(3).snapshot(), view.battles(), view.targets(), view.price("catapult")]
    seen += [view.phase, view.traded, view.trades_left, view.free_exchanges_left, view.quiet_rounds()]
    for seat in range(view.seats):
        seen += [(view.hand(seat, rank), view.strength(seat, rank), view.defence(seat, rank)) for rank in range(6)]
    return seen


def test_a_seat_sees_its_own_hand_and_no_other():
    state = position({"gold": 1}, {"gold": 2}, None, rules=HIDDEN)
    view = state.view(0)
    assert view.snapshot()["hands"] == [state.snapshot()["hands"][0], None, state.snapshot()["hands"][2]]
    assert [view.sees(seat) for seat in range(3)] == [True, False, True]
    with pytest.raises(InputError, match="one seat's view"):
        state.game.from_snapshot(view.snapshot())


def test_positions_that_differ_only_in_secrets_look_alike_to_every_player():
    game = simcli.load_game("wildcard", 3, {**HIDDEN, "production.miners": "choose"})
    mine = {"attack": 1, "catapult": 2, "soldier": 2, "wood": 2, "metal": 1, "gold": 1}
    gifts = {1: game.handicap(give={"gold": 2})}
    twins = [
        game.from_snapshot({"round": 6, "hands": [mine, rival, rival]}, handicaps=gifts)
        for rival in ({}, {"attack": 2, "catapult": 9, "miner": 2, "quarry": 1, "goldmine": 1})
    ]
    for action in ("pass", "hold"):
        assert everything_seen(twins[0].view(0)) == everything_seen(twins[1].view(0))
        for player in (Rush, Economy, Turtle, Trader, Weighted, Greedy, lambda: Ismcts(iterations=8)):
            assert len({player().choose(twin.view(0), twin.legal_actions()) for twin in twins}) == 1
        for twin in twins:
            twin.apply(action)
    assert [twin.snapshot()["turn"]["phase"] for twin in twins] == ["trade", "send"]
    assert everything_seen(twins[0].view(0)) == everything_seen(twins[1].view(0))


@pytest.mark.parametrize("timing", ["after_trade", "instead_of_trade", "end_of_round"])
def test_a_trade_is_secret(timing):
    rules = {**HIDDEN, "battle.timing": timing, "trade.per_turn": 2}
    fresh, bought, passed = (position({"food": 2}, {}, rules=rules) for _ in range(3))
    assert everything_seen(play(bought, "buy farmer").view(1)) == everything_seen(fresh.view(1))
    if timing == "instead_of_trade":  # only a seat that did not trade is asked to attack
        assert everything_seen(play(passed, "pass").view(1)) == everything_seen(fresh.view(1))


def test_a_battle_shows_both_strengths_and_guesses_and_samples_use_them():
    rules = {**HIDDEN, "battle.defender_bonus": 1}
    state = play(position({"catapult": 8}, {"soldier": 7}, {}, {}, rules=rules), "pass", "attack 2")
    view = state.view(2)
    shown = {"round": 1, "attack": 40, "defence": 8, "defender_moved": False}
    assert view.battles() == [{**shown, "attacker": 0, "defender": 1, "out": [1]}]
    assert view.snapshot()["battles"] == [{**shown, "attacker": 1, "defender": 2, "out": [2]}]
    assert {view.strength(0, rank) for rank in range(6)} == {view.sample(seed).scores()[0] for seed in range(9)} == {47}
    assert view.strength(3) == 2


def test_samples_deal_the_rest_of_the_deck_evenly():
    # Of the 18 cards that seat 1 has not got, seat 4 has 6.
    state = simcli.load_game("wildcard", 4, HIDDEN).new_state(1)
    hands = [state.view(0).sample(seed).snapshot()["hands"] for seed in range(600)]
    assert all(sum(hand[land] for hand in table) == 3 for table in hands for land in LANDS)
    farms = 3 - held(state, 1).get("farm", 0)
    assert farms and near_rate(sum(table[3]["farm"] for table in hands) / (600 * farms), 1 / 3, 600 * farms)


def test_samples_leave_out_the_land_that_was_conquered_and_hold_the_gifts():
    game = simcli.load_game("wildcard", 4, HIDDEN)
    for seed in range(10):
        gifts = {0: game.handicap(give={"soldier": 1}), 3: game.handicap(give={"archer": 4})}
        state = play(game.new_state(seed, gifts), "pass", "attack 2")
        hands = state.view(0).sample(seed).snapshot()["hands"]
        assert [sum(hand[land] for hand in hands) for land in LANDS] == [3] * 4
        assert hands[3]["archer"] == 4


def test_samples_are_about_as_strong_as_real_hands_in_round_10():
    game = simcli.load_game("wildcard", 4, {**HIDDEN, "battle.first_round": 11})
    real = sampled = 0
    for seed in range(20):
        state, players = game.new_state(seed), [Rush(), Trader(), Turtle(), Economy()]
        while state.round < 10:
            state.apply(choice(players[state.seat], state))
        real += sum(state.scores()[1:])
        sampled += sum(state.view(0).sample(seed).scores()[1:])
    assert real > 20 * 3 * 5 and 0.7 < sampled / real < 1.4


@pytest.mark.parametrize("seed", range(6))
def test_a_guess_does_not_depend_on_when_it_was_first_asked_for(seed):
    rng = random.Random(seed)
    game = simcli.load_game("wildcard", 5, {**random_rules(rng), **HIDDEN})
    state = game.new_state(seed)
    while not state.is_over:
        copy = game.from_snapshot(json.loads(json.dumps(state.snapshot())))
        assert everything_seen(state.view(0)) == everything_seen(copy.view(0))
        state.apply(rng.choice(state.legal_actions()))


class Raids(WildCard):
    def conquer(self, winner, loser):
        winner["gold"], loser["gold"] = winner["gold"] + loser["gold"], 0


@pytest.mark.parametrize("game", ["wildcard", Raids])
def test_it_meets_the_contract(game):
    rules = {**HIDDEN, "game.max_rounds": 8}
    results = simcli.check(game, set=rules, random_rules=True, games=12 if is_compiled() else 2)
    assert results.passed, results


@pytest.mark.parametrize(
    ("battle", "message"),
    [({"defender": 1}, "two seats"), ({"out": [2]}, "not alive"), ({"round": 2}, "from 1 to 1")],
)
def test_an_impossible_battle_is_refused(battle, message):
    battles = [{"round": 1, "attacker": 1, "defender": 2, "attack": 2, "defence": 2, **battle}]
    with pytest.raises(InputError, match=message):
        simcli.load_game("wildcard", 2, HIDDEN).from_snapshot({"hands": [{}, {}], "battles": battles})


def test_a_replay_says_what_was_secret():
    cli("run", "-n", 1, "--set", "game.information=hidden", "--out", "one", "--no-plots", "--jobs", 1)
    told = flat(cli("replay", "one", 1).stdout)
    assert "each seat sees only its own" in told and "The table's guess was" in told


@pytest.mark.compiled
@pytest.mark.parametrize("preset", ["original", "balanced"])
def test_the_players_beat_random_ones_and_end_their_games(preset):
    options = {"rules": preset, "set": HIDDEN, "jobs": 1}
    for player in ("rush", "economy", "turtle", "trader", "weighted", "greedy", "ismcts(iterations=20)"):
        games = 100 if "ismcts" in player else 400
        assert simcli.run(games=games, players=player, against="random", **options)["strategies"][0]["low"] > 0.35
    assert simcli.run(games=1000, **options)["outcomes"]["win"] > 970

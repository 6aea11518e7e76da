"""The built-in players of Citadels."""

import pytest
from citadels_helpers import game, position

import simcli
from game_helpers import choice, lowest_likely
from helpers import play
from simcli_strategies.citadels import Aggressor, Builder, Planner

SEVEN = ["temple", "church", "monastery", "tavern", "market", "docks", "manor"]


def run(games, players, **options):
    return simcli.run("citadels", games=games, players=players, seed=1, jobs=1, **options)


def wins(results, strategy):
    return results.seats[results.seats.strategy == strategy].groupby("game").win.sum()


def test_the_planner_names_a_character_that_it_passed_on():
    state = position("-", face_up=["thief", "bishop"], face_down=["merchant"], cities={3: ["tavern", "market"]})
    play(state, "pick assassin", "pick king", "pick architect", "pick warlord")
    assert choice(Planner(), state) in ("kill magician", "kill king", "kill architect", "kill warlord")


def test_the_planner_attacks_the_leader():
    state = play(position("warlord", cities={2: ["watchtower"], 3: SEVEN, 4: ["tavern"]}), "take gold")
    assert choice(Planner(), state).endswith(" of 3")


def test_the_aggressor_pays_to_destroy_and_the_builder_does_not():
    state = play(position("warlord", cities={2: ["market"]}), "take gold")
    assert (choice(Aggressor(), state), choice(Builder(), state)) == ("destroy market of 2", "end turn")


@pytest.mark.parametrize("strategy", [Planner, Builder, Aggressor])
def test_players_read_the_rules_in_force(strategy):
    for rules, best in (({}, "build palace"), ({"district.market.points": 12}, "build market")):
        state = play(position("king", rules, gold={1: 3}, hands={1: ["market", "palace"]}), "take gold")
        assert choice(strategy(), state) == best


@pytest.mark.parametrize("ban", ["pick king", "take gold", "draw cards", "build", "end turn", "done", "kill", "income"])
def test_players_cope_with_a_ban(ban):
    table = game(city__size=4, game__max_rounds=8)
    state = table.new_state(1, dict.fromkeys(range(4), table.handicap([ban])))
    players = [Planner(), Builder(), Aggressor(), Planner()]
    while not state.is_over:
        legal, seat = state.legal_actions(), state.current_seat
        action = choice(players[seat], state)
        assert not action.startswith(ban) or not any(map(state.view(seat).allows, legal))
        state.apply(action)


@pytest.mark.compiled
def test_the_planner_beats_three_random_players():
    assert lowest_likely(wins(run(600, "planner", against="random", seats=4), "planner")) > 0.7


@pytest.mark.compiled
def test_the_planner_is_the_strongest_and_winners_score_as_in_other_simulators():
    results = run(3_000, ["planner", "builder", "aggressor"], seats=6)
    for other in ("builder", "aggressor"):
        assert lowest_likely(wins(results, "planner") - wins(results, other)) > 0
    assert set(results.games.outcome) == {"win"}
    assert 30 <= results.games.top_score.mean() <= 34

"""`ismcts` and `greedy`."""

import pytest

import simcli
from helpers import cli, offered, play
from simcli.engine.rng import Rng
from simcli.games.wildcard import WildCard
from simcli.loading import registry
from simcli.stats.estimate import Estimate
from simcli_strategies.search import Greedy, Ismcts

GAMES = list(registry.games())
SEARCHERS = [Ismcts(iterations=1), Ismcts(iterations=40), Ismcts(iterations=1, rollout="random")]


def choices(player, state):
    """What a player does here, over some seeds."""
    found = set()
    for seed in range(4):
        player.rng = Rng(seed)
        found.add(state.action_name(player.choose(state.view(state.current_seat), state.legal_actions())))
    return found


def duel(*hands, game=None, rules=None):
    game = game or simcli.load_game("wildcard", len(hands), rules)
    return game.from_snapshot({"hands": [{"attack": 1, **hand} for hand in hands]})


@pytest.mark.parametrize("player", [*SEARCHERS, Greedy()], ids=repr)
def test_it_takes_a_win_in_one(player):
    assert choices(player, play(duel({"soldier": 2}, {"soldier": 1}), "pass")) == {"attack 2"}


@pytest.mark.parametrize("player", [*SEARCHERS, Greedy()], ids=repr)
def test_it_does_not_lose_by_its_own_move(player):
    assert choices(player, play(duel({"soldier": 1}, {"soldier": 2}, {"archer": 4}), "pass")) == {"hold"}


@pytest.mark.parametrize("player", SEARCHERS, ids=repr)
def test_it_finds_the_one_move_that_stops_a_win_in_one(player):
    # Seat 2 leads the battles of round 2, straight after seat 1's trade. Only a catapult matches its strength.
    game = simcli.load_game("wildcard", 2, {"battle.timing": "end_of_round", "game.turn_order": "rotate"})
    hands = [{"food": 9, "wood": 9, "metal": 9, "gold": 9, "soldier": 2}, {"soldier": 4, "attack": 1}]
    state = play(game.from_snapshot({"round": 2, "hands": hands}), "pass")
    assert len(offered(state)) == 20
    assert choices(player, state) == {"buy catapult"}


class Pacifist(WildCard):
    """A house rule that no hand-written player knows: farmers fight, and nobody else does."""

    def strength(self, civ):
        return civ["farmer"]


@pytest.mark.parametrize("player", [Ismcts(iterations=60, rollout="random"), Greedy()], ids=repr)
def test_it_adapts_to_a_house_rule(player):
    game = simcli.load_game(Pacifist, 2, {"game.max_rounds": 1, "game.at_limit": "strongest", "battle.first_round": 2})
    assert choices(player, duel({"food": 3, "wood": 1, "metal": 1, "gold": 1}, {}, game=game)) == {"buy farmer"}


def test_a_ban_holds_inside_the_search():
    # A gold would complete a catapult, and a wood an archer; either wins. Only one of them is allowed.
    rules = {"game.max_rounds": 1, "game.at_limit": "strongest", "battle.first_round": 2, "trade.per_turn": 2}
    rules |= {"price.catapult.wood": 0, "price.archer.gold": 0}
    game, hands = simcli.load_game("wildcard", 2, rules), [{"metal": 3, "soldier": 2, "attack": 1}, {"soldier": 2}]
    for ban, exchange in (
        ("buy catapult", "exchange 2 metal for 3 wood"),
        ("buy archer", "exchange 2 metal for 1 gold"),
    ):
        state = game.from_snapshot({"hands": hands}, handicaps={0: game.handicap([ban])})
        assert choices(Ismcts(iterations=300, rollout="random"), state) == {exchange}


@pytest.mark.compiled
@pytest.mark.parametrize("game", GAMES)
def test_it_sees_only_its_view_at_every_table_size_under_random_rules(game):
    players = "ismcts(iterations=24), ismcts(iterations=24, rollout=random), greedy"
    results = simcli.check(game, players=players, games=10, random_rules=True, seed=1)
    assert results.passed, results


@pytest.mark.compiled
@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("player", ["ismcts(iterations=12)", "greedy"])
def test_it_beats_random_players(game, player):
    rules = "fair" if game == "wildcard" else None
    won = simcli.run(game, 60, players=player, against="random", rules=rules, jobs=1)["strategies"][0]["win_rate"]
    assert Estimate.of_count(won * 60, 60).bounds(0.999)[0] > 0.25


@pytest.mark.compiled
def test_its_games_do_not_depend_on_the_workers():
    options = {"games": 8, "players": "ismcts(iterations=10),greedy", "against": "default"}
    assert simcli.run("citadels", jobs=1, **options).seats.equals(simcli.run("citadels", jobs=2, **options).seats)


def test_a_wrong_parameter_is_named():
    assert "Did you mean 'random'" in cli("run", "-p", "ismcts(rollout=randon)", status=2).stderr
    assert "must be from 1 to" in cli("run", "-p", "ismcts(iterations=0)", status=2).stderr

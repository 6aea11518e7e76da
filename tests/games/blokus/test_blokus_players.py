import math
from collections import Counter

import pytest
from blokus_helpers import TABLES, after, blokus, position
from scipy.stats import chisquare

import simcli
from helpers import Z_999
from simcli.engine.rng import Rng
from simcli_strategies.blokus import Biggest, Blocker, Territory

PLAYERS = [Territory, Blocker, Biggest]


def choice(strategy, state, seed=0, legal=None):
    strategy.rng = Rng(seed)
    return strategy.choose(state.view(state.current_seat), legal or state.legal_actions())


@pytest.mark.parametrize("sizes", [(1, 2, 3, 4, 5), (1, 2, 3, 4)])
def test_biggest_takes_each_of_the_largest_placements_equally_often(sizes):
    state = position()
    legal = [action for action in state.legal_actions() if state.view(0).size(action) in sizes]
    largest = {action for action in legal if state.view(0).size(action) == max(sizes)}
    counts = Counter(choice(Biggest(), state, seed, legal) for seed in range(1_000))
    assert set(counts) == largest
    assert chisquare(list(counts.values())).pvalue > 0.001


@pytest.mark.parametrize("strategy", [Territory(noise=0), Blocker(noise=0)])
def test_ties_are_broken_at_random(strategy):
    state = position()  # each first move has a mirror image
    assert len({choice(strategy, state, seed) for seed in range(16)}) > 1


@pytest.mark.parametrize(("seats", "rules"), TABLES)
@pytest.mark.parametrize("player", PLAYERS)
def test_players_choose_among_what_is_offered_and_from_the_view_alone(player, seats, rules):
    state = after(blokus(seats, rules), 15)
    twin, legal = state.game.from_snapshot(state.snapshot(), seed=7), state.legal_actions()[::9]
    assert choice(player(), state, 1, legal) in legal
    assert choice(player(), state, 1, legal) == choice(player(), twin, 1, legal)


@pytest.mark.parametrize(("seats", "moves"), [(2, 14), (3, 15), (3, 19), (4, 16)])
def test_blocker_covers_its_rivals_corners_and_spares_its_own_colours(seats, moves):
    state = after(blokus(seats, {"board.size": 12}), moves, seed=2)
    view, board = state.view(state.current_seat), state.board

    def harm(action):
        allies = [colour for colour in view.own_colours() if colour != view.colour]
        return view.corners_denied(action) - sum(board.corners_covered(ally, action) for ally in allies)

    harms = [harm(action) for action in state.legal_actions()]
    assert harm(choice(Blocker(denial=10, corners=0, centre=0), state)) == max(harms) > min(harms)


def win_rate(player, against, games, **options):
    """The lowest that the first player's win rate can be, at 99.9%."""
    seats = simcli.run("blokus", games=games, players=[player], against=against, seed=1, jobs=1, **options).seats
    rate = seats[seats["strategy"] == player]["win"].mean()
    return rate - Z_999 * math.sqrt(0.25 / games)


@pytest.mark.compiled
def test_territory_wins_most_games_against_three_random_players():
    assert win_rate("territory", "random", 200) > 0.7


@pytest.mark.compiled
@pytest.mark.parametrize(("seats", "rules"), TABLES)
@pytest.mark.parametrize(("stronger", "weaker"), [("territory", "blocker"), ("blocker", "biggest")])
def test_the_mix_is_in_order_of_strength(stronger, weaker, seats, rules):
    assert win_rate(stronger, weaker, 120, seats=seats, rules=rules) > 1 / seats


@pytest.mark.compiled
def test_games_between_copies_of_one_player_differ():
    for player in ("territory", "blocker"):
        games = simcli.run("blokus", games=40, players=[player], rules="duo", jobs=1).games
        assert games["moves_hash"].nunique() >= 38

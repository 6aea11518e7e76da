import collections
import itertools

import pytest

from simcli.plans.lineup import Lineup
from simcli.plans.options import PlanOptions

MIX = ["rush", "economy", "turtle", "trader"]


def seatings(**options):
    lineup = Lineup.of(PlanOptions(**options).plan())
    return [tuple(lineup.labels[player] for player in seating) for seating in lineup.seatings]


@pytest.mark.parametrize("players", [MIX, ["rush", "turtle"] * 2, ["rush", "turtle", "trader", "rush", "turtle"]])
def test_blocks_of_rotations_go_evenly_through_every_order(players):
    cycle, seats = seatings(players=players), len(players)
    counts = collections.Counter(cycle)
    assert set(counts) == set(itertools.permutations(players))
    assert len(set(counts.values())) == 1
    for start in range(0, len(cycle), seats):
        first = cycle[start]
        assert sorted(cycle[start : start + seats]) == sorted(first[turn:] + first[:turn] for turn in range(seats))


@pytest.mark.parametrize("seats", range(2, 7))
def test_every_table_size_draws_evenly_from_the_mix(seats):
    cycle = seatings(seats=seats)
    counts = collections.Counter((seat, name) for seating in cycle for seat, name in enumerate(seating))
    assert counts == {(seat, name): len(cycle) / 4 for seat in range(seats) for name in MIX}
    assert all(max(map(seating.count, MIX)) - min(map(seating.count, MIX)) <= 1 for seating in cycle)


@pytest.mark.parametrize(
    ("options", "seats"),
    [
        ({}, 4),
        ({"players": "rush"}, 4),
        ({"players": "rush,turtle"}, 2),
        ({"players": "rush,turtle", "seats": 5}, 5),
        ({"players": "rush", "against": "turtle,trader"}, 4),
    ],
)
def test_the_default_number_of_seats(options, seats):
    assert len(seatings(**options)[0]) == seats


def test_a_shorter_list_repeats_and_fixed_seats_stay():
    assert seatings(players="rush,turtle,trader", seats=4, fixed_seats=True) == [("rush", "turtle", "trader", "rush")]


def test_against_fills_the_other_seats_evenly():
    cycle = seatings(players="random", against="default")
    assert all(seating.count("random") == 1 for seating in cycle)
    assert collections.Counter(name for seating in cycle for name in seating) == {
        "random": len(cycle),
        **dict.fromkeys(MIX, len(cycle) * 3 / 4),
    }
    assert {seating[0] for seating in seatings(players="random", against="default", fixed_seats=True)} == {"random"}


def test_one_strategy_has_one_name_however_it_is_spelt():
    assert seatings(players=["Turtle(caution=2)", "turtle( caution = 2 )"], fixed_seats=True) == [
        ("Turtle(caution=2)",) * 2
    ]


def test_a_handicap_follows_the_first_player_and_changes_no_seating():
    plain, gifted = seatings(players="rush,turtle", seats=4), seatings(players="rush,turtle", seats=4, give="gold=1")
    assert [tuple(name.split(" [")[0] for name in seating) for seating in gifted] == plain
    seats = collections.Counter(seating.index("rush [+1 gold]") for seating in gifted)
    assert seats == dict.fromkeys(range(4), len(gifted) / 4)
    assert {name for seating in seatings(players="rush,turtle", give="gold=1") for name in seating} == {
        "rush",
        "turtle",
    }


def test_the_default_number_of_games_is_smaller_where_a_search_plays():
    assert [PlanOptions(players=players).plan().games for players in ("rush", "ismcts,rush")] == [10_000, 400]

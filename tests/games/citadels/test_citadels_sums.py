"""What is kept up to date, or kept from one decision to the next, is what working it out afresh would give."""

import random

import pytest
from citadels_helpers import game

from game_helpers import random_play
from simcli.engine.rng import Rng
from simcli.games.citadels.bitsets import lowest, popcount
from simcli_strategies.citadels import Aggressor, Planner

PAYS = {"king": "noble", "bishop": "religious", "merchant": "trade", "warlord": "military"}
TWINS = {"city__duplicates": True, "district__school_of_magic__copies": 6, "district__school_of_magic__cost": 1}


def test_sets_agree_with_pythons_integers():
    chance = random.Random(1)
    for members in [2**32 - 1, *(chance.getrandbits(32 - low) << low | 1 << low for low in range(32))]:
        assert popcount(members) == members.bit_count()
        assert lowest(members) == (members & -members).bit_length() - 1


def test_a_citys_income_and_points_follow_its_districts():
    table = game(**TWINS, bonus__all_colours=0, bonus__complete=0, bonus__first=0)
    for state in random_play(table.new_state(1), 1):
        view = state.view(max(0, state.current_seat))
        city = view.city()
        assert view.score() == sum(map(view.points, city))
        for character, colour in PAYS.items():
            assert view.income(character) == sum(view.colour(card) == colour or "magic" in card for card in city)
    assert any(seat.get("districts_lost") for seat in state.snapshot()["record"])


@pytest.mark.parametrize(("strategy", "rules"), [(Planner, TWINS), (Aggressor, {"game__max_rounds": 14})])
def test_a_player_decides_as_a_new_one_would(strategy, rules):
    table, veteran = game(**rules), strategy()
    for seed in range(2):
        for number, state in enumerate(random_play(table.new_state(seed), seed)):
            legal = state.legal_actions()
            if len(legal) > 1:
                view, newcomer = state.view(state.current_seat), strategy()
                veteran.rng, newcomer.rng = Rng(number), Rng(number)
                assert veteran.choose(view, legal) == newcomer.choose(view, legal)


def test_a_view_samples_as_a_new_one_would():
    view = None
    for state in random_play(game(game__max_rounds=3).new_state(1), 1):
        view = view or state.view(1)
        assert view.sample(5).snapshot() == state.view(1).sample(5).snapshot()

"""What a seat knows, and the samples that follow from it."""

from collections import Counter

import pytest
from citadels_helpers import DECK, assert_a_possible_history, game, position

from game_helpers import choice, random_play
from helpers import near_rate, offered, play
from simcli_strategies.citadels import Aggressor, Builder, Planner

PASS = ("take gold", "end turn")


def samples(state, seat, count=40):
    view = state.view(seat - 1)
    return [view.sample(seed).snapshot() for seed in range(count)]


def check_samples(table, seed, every):
    """A sample differs from the game only in secrets, so the two must look alike to the seat in every way."""
    views = None
    for number, state in enumerate(random_play(table.new_state(seed), seed)):
        views = views or [state.view(seat) for seat in range(table.seats)]
        if number % every and not state.is_over:
            continue
        for seat in {max(0, state.current_seat), number % table.seats}:
            sample = views[seat].sample(number)
            snapshot = sample.snapshot()
            assert sample.view(seat).snapshot() == views[seat].snapshot()
            assert sample.view(seat).sample(7).snapshot() == views[seat].sample(7).snapshot()
            assert table.from_snapshot(snapshot).snapshot() == snapshot
            assert sample.inventory() == state.inventory()
            assert_a_possible_history(snapshot)
            other = sample.view((seat + 1) % table.seats)
            assert other.sample(1).view(other.seat).snapshot() == other.snapshot()
            for each in range(table.seats):
                assert set(state.view(each).characters()) <= set(views[seat].suspects(each))
                assert sample.view(seat).suspects(each) == views[seat].suspects(each)
            if seat == state.current_seat:
                assert sample.legal_actions() == state.legal_actions()
            if seat == state.current_seat and len(state.legal_actions()) > 1:
                for strategy in (Planner, Builder, Aggressor):
                    assert choice(strategy(), sample) == choice(strategy(), state)


@pytest.mark.parametrize("seats", [2, 3, 4, 7])
def test_samples_fit_the_view_and_nothing_leaks(seats):
    check_samples(game(seats, draft__two_characters=True, city__size=5), seats, every=11)


@pytest.mark.compiled
@pytest.mark.parametrize("seats", [3, 5, 6, 7])
def test_samples_of_long_games_in_which_the_deck_goes_round(seats):
    for seed in range(4):
        check_samples(game(seats, turn__draw=2 + seed % 2), seed, every=17)


def test_cards_that_a_position_leaves_out_are_unknown_too():
    one, two = (position("king bishop", hands={2: [card]}, deck=[top]) for card, top in (DECK[:2], DECK[2:4]))
    assert one.view(0).snapshot() == two.view(0).snapshot()
    assert samples(one, 1, 3) == samples(two, 1, 3)


def test_the_accessors_show_only_what_is_known():
    state = play(position("king bishop", hands={1: ["temple"], 2: ["tavern"]}, gold={2: 3}), "draw cards")
    own, other = state.view(0), state.view(1)
    assert (own.hand(), own.drawn(), own.characters(1), own.called) == (["temple"], DECK[:2], [], "king")
    assert (other.hand(), other.drawn(), other.characters(0), other.gold()) == (["tavern"], [], ["king"], 3)
    assert "manor" not in str(other.snapshot()) and "bishop" not in str(own.snapshot())
    with pytest.raises(ValueError, match="no seat 4"):
        own.gold(4)


def test_a_sample_follows_the_draft_and_is_otherwise_even():
    state = position("-", face_up=["thief", "bishop"], face_down=["warlord"])
    play(state, "pick king", "pick assassin", "pick merchant", "pick magician")
    drawn = Counter(tuple(hand[0] for hand in each["characters"]) for each in samples(state, 2, 600))
    later = ["magician", "merchant", "architect"]
    assert set(drawn) == {(a, "assassin", c, d) for a in ("king", "warlord") for c in later for d in later if c != d}
    assert near_rate(sum(count for held, count in drawn.items() if held[0] == "king") / 600, 1 / 2, 600)
    assert state.view(1).suspects(0) == ["king", "warlord"]


def test_a_character_that_was_passed_over_is_held_by_nobody_unless_murdered():
    state = play(position("assassin king merchant warlord"), "kill king", *PASS)
    held = [{name for hand in each["characters"] for name in hand} for each in samples(state, 3)]
    assert set.union(*held) == {"assassin", "king", "merchant", "architect", "warlord"}
    assert any("king" not in each for each in held)


def test_the_seventh_player_knows_both_cards():
    state = position("-", seats=7, face_down=["king"])
    play(state, *(f"pick {name}" for name in ("assassin", "thief", "magician", "bishop", "merchant", "architect")))
    assert all(each["face_down"] == ["king"] for each in samples(state, 7))
    play(state, "pick king")
    assert {each["characters"][6][0] for each in samples(state, 6)} >= {"king", "warlord"}


def test_a_card_put_under_the_deck_is_followed_into_a_hand():
    state = play(position("king architect", deck=["manor", "library", "docks"]), "draw cards", "keep manor")
    assert all(each["deck"][-1] == "library" for each in samples(state, 1))
    assert not all(each["deck"][-1] == "library" for each in samples(state, 3))
    assert all("library" in each["hands"][1] for each in samples(play(state, "end turn"), 1))


def test_cards_given_in_a_swap_are_known_to_both_until_they_are_built():
    state = position("magician king", hands={1: ["temple", "library"], 2: ["smithy"]})
    play(state, "swap 2", *PASS)
    assert all(each["hands"][1] == ["temple", "library"] for each in samples(state, 1))
    assert all(each["hands"][0] == ["smithy"] for each in samples(state, 2))
    assert not all(each["hands"][0] == ["smithy"] for each in samples(state, 3))
    assert all(each["hands"][1] == ["library"] for each in samples(play(state, "take gold", "build temple"), 1))


def test_a_known_card_that_may_have_been_discarded_is_in_one_place_or_the_other():
    state = position("magician king", hands={1: ["smithy", "library"]}, cities={2: ["laboratory"]})
    play(state, "swap 2", *PASS, "laboratory smithy")
    places = {(*each["hands"][1], each["deck"][-1]) for each in samples(state, 1)}
    assert places == {("smithy", "library"), ("library", "smithy")}
    play(state, "draw cards", "keep manor")
    assert all(each["deck"][-2] in ("smithy", "library") for each in samples(state, 1))


@pytest.mark.parametrize("answer", ["recover", "decline"])
def test_everyone_knows_where_a_destroyed_district_went(answer):
    state = position("warlord", gold={3: 1}, cities={2: ["temple"], 3: ["graveyard"]})
    play(state, "take gold", "destroy temple of 2", answer)
    for each in samples(state, 4):
        assert (each["hands"][2] if answer == "recover" else each["deck"][-1:]) == ["temple"]


def test_unseen_cards_are_dealt_evenly():
    state = game().new_state(2)
    taverns = 5 - state.view(0).hand().count("tavern")
    on_top = sum(each["deck"][0] == "tavern" for each in samples(state, 1, 1_000))
    assert near_rate(on_top / 1_000, taverns / 62, 1_000)


def test_a_position_edited_against_its_moves_still_gives_playable_samples():
    *_, (state, snapshot) = (
        (s, s.snapshot()) for s in random_play(game(game__max_rounds=3).new_state(4), 4) if not s.is_over
    )
    snapshot["hands"][0], snapshot["deck"] = (
        snapshot["deck"][: len(snapshot["hands"][0])],
        (snapshot["hands"][0] + snapshot["deck"][len(snapshot["hands"][0]) :])[::-1],
    )
    edited = state.game.from_snapshot(snapshot)
    sample = edited.view(0).sample(1)
    assert (sample.view(0).snapshot(), sample.inventory()) == (edited.view(0).snapshot(), edited.inventory())
    while not sample.is_over:
        sample.apply(offered(sample)[0])

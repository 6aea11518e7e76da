"""What a seat is told of the others' moves: no secret, and all that is public."""

import json
import re
from pathlib import Path

import moves_in_secret as games
import pytest

import simcli
from helpers import ROOT, cli, flat
from simcli.engine.rng import Rng


def heard(game, deals=3):
    """Yields the position, the move's name, a seat that did not make it, and that seat's line without the mover."""
    engine = simcli.load_game(game)
    for seed in range(deals):
        state, rng = engine.new_state(seed), Rng(seed)
        while not state.is_over:
            before, action = state.clone(), rng.choice(state.legal_actions())
            state.apply(action)
            for seat in set(range(engine.seats)) - {before.current_seat}:
                line = engine.narrate_for(seat, before, action, state)[0]
                yield before, before.action_name(action), seat, re.sub(r"^Seat \d+:? ", "", line)


@pytest.mark.parametrize("kind", games.BURIED)
def test_a_card_of_any_kind_that_is_put_face_down_is_not_named(kind):
    assert {line for *_, line in heard(games.BURIED[kind], 2)} == {"bury ..."}


@pytest.mark.parametrize("game", [games.BuryAndDeal, games.BuryForATotal, games.BuryInASecret])
def test_nor_is_it_named_whatever_else_the_move_shows(game):
    assert {line for *_, line in heard(game)} == {"bury ..."}


def test_a_secret_move_that_few_hands_allow_is_not_named():
    assert {line for *_, line in heard(games.BuryAPair, 6)} == {"bury ...", "pass."}


def test_a_card_that_is_compared_in_secret_and_a_failed_try_of_a_lock_are_not_named():
    assert {line for *_, line in heard(games.Compare)} == {"compare ..."}
    tries = heard(games.Lock)
    assert {line for state, name, _, line in tries if name != f"try {state.user_state.code.value}"} == {"try ..."}


@pytest.mark.parametrize(
    ("game", "line"),
    [(games.Night, "moves."), (games.WolfMaySleep, "moves."), (games.Seer, "moves."), (games.AllPoint, "point ...")],
)
def test_a_villager_is_told_the_same_of_every_seat_at_night(game, line):
    assert {told for state, _, seat, told in heard(game, 2) if state.user_state.roles[seat] == "villager"} == {line}


@pytest.mark.parametrize("game", [games.Ask, games.AskAloud, games.Spells, games.Tricks, games.Guess])
def test_an_open_move_is_told_whole(game):
    names, lines = zip(*((f"{name}.", line) for _, name, _, line in heard(game)), strict=True)
    assert lines == names


def test_only_the_seat_that_is_asked_surely_hears_and_check_points_to_the_declaration():
    for state, name, seat, line in heard(games.AskOfThree, 2):
        is_asked = seat == (state.current_seat + 1) % 3
        assert line == f"{name}." if is_asked else state.round > 1 or line == "ask for ..."
    assert 'said_aloud = ["ask"]' in flat(str(simcli.check(games.AskOfThree, games=1)))
    assert "said_aloud" not in str(simcli.check(games.AskAloud, games=1))


def test_a_games_own_narration_may_tell_a_move_that_is_said_aloud():
    results = simcli.check(games.Tells, games=2)
    assert not results.passed and "said_aloud" in str(results)
    assert simcli.check(games.TellsAloud, games=2).passed


def test_a_game_may_use_the_name_of_the_declaration_for_something_else():
    class Own(games.Bury):
        def said_aloud(self, state, words):
            raise AssertionError

    assert {line for *_, line in heard(Own, 1)} == {"bury ..."}


def test_sealed_choices_that_are_said_aloud_are_told_once_all_have_chosen():
    game = simcli.load_game(games.Throw)
    state, lines = game.new_state(0), []
    for name in ("throw rock", "throw paper"):
        before, action = state.clone(), next(each for each in state.legal_actions() if state.action_name(each) == name)
        state.apply(action)
        lines.append(game.narrate_for(1, before, action, state))
    assert lines == [["Seat 1 has chosen."], ["Seat 2: throw paper.", "Seat 1: throw rock."]]


def test_a_games_own_scores_are_shown_unless_they_depend_on_a_secret():
    class Counted(games.Bury):
        def score(self, state, seat):
            return len(state.hands[seat]) + seat

    class Summed(games.Bury):
        def score(self, state, seat):
            return sum(rank for rank, _ in state.hands[seat])

    state = simcli.load_game(Counted).new_state(0)
    assert "scores: 3, 4" in state.view(0).picture() and "scores: [3, 4]" in state.picture()
    state = simcli.load_game(Summed).new_state(0)
    assert f"scores: {sum(rank for rank, _ in state.user_state.hands[0])}, hidden" in state.view(0).picture()


def test_each_seats_view_of_a_replay_page_has_its_own_words_for_a_move():
    court = str(ROOT / "examples/court.py")
    simcli.run(court, 1, players="random", seats=4, out="run", jobs=1, no_plots=True)
    cli("replay", "run", 1, "--html", "game.html", "--trust", court)
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', Path("game.html").read_text("utf-8"))[1])
    whole, *_, told = data["steps"][1]
    hand = re.search(r"Seat 2 \(you\)\n  hands: (\w+), (\w+)", data["pictures"][data["steps"][1][3][2]])
    assert f"{hand[1]}, {hand[2]}" in " ".join(whole)
    assert told[3][0] == whole[0]
    assert "seat 2's hands: 2 hidden" in told[3][1]

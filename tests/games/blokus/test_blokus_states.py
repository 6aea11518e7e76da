import json
import pickle

import pandas as pd
import pytest
from blokus_helpers import NAMES, TABLES, Slow, after, blokus, cells, only, position

import simcli
from game_helpers import random_play
from helpers import cli, flat, offered
from simcli.errors import InputError

OPENING = ["1 a20", "2 t20", "3 t1", "4 a1"]


@pytest.mark.parametrize(("seats", "rules"), TABLES)
def test_pieces_are_conserved_and_every_copy_is_the_same_game(seats, rules):
    game = blokus(seats, rules)
    whole = dict.fromkeys(NAMES, game.colours) | {f"squares of colour {n + 1}": 89 for n in range(game.colours)}

    def facts(state):
        return state.snapshot()["moves"], state.current_seat, state.round, state.legal_actions(), state.scores()

    for number, state in enumerate(random_play(game.new_state(5), 5)):
        assert state.inventory() == whole
        if number % 5 == 0 or state.is_over:
            restored = game.from_snapshot(json.loads(json.dumps(state.snapshot())))
            assert restored.snapshot() == state.snapshot()
            for twin in (restored, pickle.loads(pickle.dumps(state)), state.clone(), state.view(1).sample(3)):
                assert facts(twin) == facts(state)


def test_nothing_that_a_view_returns_changes_the_game_or_shows_its_generator():
    state = after(blokus(), 10)
    before, view = (state.snapshot(), state.picture(), offered(state)), state.view(0)
    view.board().place(view.colour, state.legal_actions()[0])
    for twin in (view.sample(1), state.clone()):
        twin.receive(0, 0, 5)
        twin.apply(twin.legal_actions()[0])
    view.snapshot()["moves"].clear()
    assert (state.snapshot(), state.picture(), offered(state)) == before
    other = state.game.from_snapshot(state.snapshot(), seed=99).view(0)
    assert (other.snapshot(), other.sample(4).snapshot()) == (view.snapshot(), view.sample(4).snapshot())


def test_the_view_describes_colours_and_actions():
    state = position("1 a20,b20", "2 t20", seats=2)
    view = state.view(0)
    assert (view.colour, view.own_colours(), view.rival_colours(), view.scores()) == (2, [0, 2], [1, 3], [2, 1])
    assert (view.pieces(), view.pieces(1), view.squares(0)) == (NAMES, NAMES[1:], 2)
    assert (view.corners(), view.corners(0)) == ([(0, 19)], [(18, 2)])
    assert (view.colour_at(19, 1), view.colour_at(0, 0), view.reach()) == (0, None, 1 + 2 + 3 + 4)
    action = next(action for action in state.legal_actions() if view.action_name(action) == "t1,t2")
    assert (view.piece(action), view.size(action), view.cells(action)) == ("I2", 2, [(0, 19), (1, 19)])
    assert position(seats=3).view(1).rival_colours() == [0, 2]
    for ask in (lambda: view.pieces(4), lambda: view.colour_at(-1, 0), lambda: view.size(10**9)):
        with pytest.raises(ValueError, match="no "):
            ask()


@pytest.mark.parametrize("moves", [8, 25, 40])
def test_corners_and_reach_match_a_slow_count(moves):
    state = after(blokus(), moves, seed=moves)
    slow, view = Slow(state), state.view(state.current_seat)
    for colour in range(4):
        assert state.board.free_corners(colour) == len(slow.corners(colour))
        assert [state.board.reach(colour, steps) for steps in (1, 3)] == [len(slow.reach(colour, n)) for n in (1, 3)]
    for action in state.legal_actions()[::7]:
        twin, covered = state.clone(), cells(state.action_name(action))
        twin.apply(action)
        assert view.corners_won(action) == len(Slow(twin).corners(view.colour)) - len(slow.corners(view.colour))
        assert view.corners_denied(action) == sum(len(covered & slow.corners(each)) for each in view.rival_colours())


@pytest.mark.parametrize("size", [7, 13, 26])
def test_corners_and_reach_match_a_slow_count_on_odd_and_large_boards(size):
    state = after(blokus(4, {"board.size": size, "start.cells": "inner" if size > 9 else "own_corner"}), size)
    slow = Slow(state)
    for colour in range(4):
        if state.board.placed(colour) and not state.board.is_out(colour):
            assert state.board.free_corners(colour) == len(slow.corners(colour))
            assert [state.board.reach(colour, n) for n in (0, 3, 30)] == [
                len(slow.reach(colour, n)) for n in (0, 3, 30)
            ]


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        (["2 t20"], "Move 1 .* the turn of colour 1"),
        (["5 a20"], "colour of move 1 must be from 1 to 4"),
        (["1 t20"], "first piece must cover a20"),
        (["1 a20,b19"], "no piece has that shape"),
        (["1 a20,a20"], "a cell twice"),
        (["1 a20,a21"], "'a21' is not a cell from a1 to t20"),
        (["1 "], "no cells"),
        ([*OPENING, "1 b19"], "Move 5 .* already placed I1"),
        ([*OPENING, "1 a20,b20"], "a20 is already covered"),
        ([*OPENING, "1 b19,b20"], "b20 touches its own colour along a side"),
        ([*OPENING, "1 c18,c19"], "touches no piece of its colour at a corner"),
    ],
)
def test_an_illegal_move_is_refused_with_its_number_and_cause(moves, cause):
    with pytest.raises(InputError, match=cause):
        position(*moves)


def test_other_impossible_positions_are_refused():
    with pytest.raises(InputError, match="already over"):
        position(*OPENING, "1 b19", rules=only("I1"))
    with pytest.raises(InputError, match="leave out I1"):
        position("1 a20", rules=only("I2"))
    for data in ({}, {"moves": "a20"}, {"moves": [[1]]}, {"moves": [[1, 2]]}, {"moves": [], "extra_points": [1]}):
        with pytest.raises(InputError):
            blokus().from_snapshot(data)


@pytest.mark.parametrize("seats", [2, 3])
def test_the_measures_of_a_run_match_its_game(seats):
    cli("run", "blokus", "-p", "random", "-n", 1, "--seats", seats, "--jobs", 1, "--no-plots", "--out", "run")
    story = flat(cli("replay", "run", 1, "--export", "end.json").stdout)
    with open("end.json", encoding="utf-8") as file:
        state = blokus(seats).from_snapshot(json.load(file))
    slow, results, board = Slow(state), simcli.load_results("run"), pd.read_csv("run/board.csv")
    moves, scores = state.snapshot()["moves"], sorted(state.scores())
    assert results.games.loc[0, ["moves", "empty_cells", "margin"]].tolist() == [
        len(moves),
        400 - sum(len(slow.own(colour)) for colour in range(4)),
        scores[-1] - scores[-2],
    ]
    for seat, row in results.seats.iterrows():
        colours = [seat, seat + 2] if seats == 2 else [seat]
        covered = set().union(*map(slow.own, colours))
        assert row["squares"] == len(covered)
        assert row["pieces_left"] == sum(21 - len(slow.pieces[colour]) for colour in colours)
        assert sum(row[f"left_{name}"] * int(name[1]) for name in NAMES) * len(colours) == 89 * len(colours) - len(
            covered
        )
        marked = board[(board["seat"] == seat + 1) & (board["share"] == 1)]
        assert cells(",".join(marked["column"] + marked["row"].astype(str))) == covered
    assert all(f"colour {colour} on {name}" in story for colour, name in moves)
    assert story.count("is blocked") == 4

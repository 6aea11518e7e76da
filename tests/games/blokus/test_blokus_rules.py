from collections import Counter

import pytest
from blokus_helpers import NAMES, TABLES, Slow, after, at_origin, blokus, cells, forms, only, position

from game_helpers import random_play
from helpers import offered
from simcli.errors import InputError

SINGLES = ("1 a20", "2 t20", "3 t1", "4 a1")
DOMINOES = ("1 b19,c19", "2 r19,s19", "3 r2,s2", "4 b2,c2")


def test_the_pieces_are_every_shape_of_up_to_five_squares():
    state = blokus(rules="duo").new_state()
    view, pieces = state.view(0), {}
    for action in state.legal_actions():
        pieces.setdefault(view.piece(action), set()).add(at_origin(cells(state.action_name(action))))
    assert sorted(pieces) == sorted(NAMES)
    assert sum(len(shapes) for shapes in pieces.values()) == 91
    assert sum(len(next(iter(shapes))) for shapes in pieces.values()) == 89
    assert all(shapes == forms(next(iter(shapes))) for shapes in pieces.values())
    # Polyominoes that may not be turned number 1, 2, 6, 19 and 63, and each covers the start with any of its squares.
    assert len(set(offered(state))) == len(offered(state)) == 1 + 2 * 2 + 6 * 3 + 19 * 4 + 63 * 5


@pytest.mark.parametrize(
    ("piece", "name"),
    [
        ("F5", "e9,d10,e10,e11,f11"),
        ("L5", "e10,f10,g10,h10,e11"),
        ("N5", "e10,f10,f11,g11,h11"),
        ("P5", "e10,f10,e11,f11,e12"),
        ("T5", "e10,e11,d12,e12,f12"),
        ("U5", "e10,f10,g10,e11,g11"),
        ("V5", "e10,f10,g10,e11,e12"),
        ("W5", "e10,f10,f11,g11,g12"),
        ("X5", "e9,d10,e10,f10,e11"),
        ("Y5", "e10,f10,g10,h10,f11"),
        ("Z5", "e10,f10,e11,d12,e12"),
        ("Z4", "e10,f10,d11,e11"),
        ("T4", "e10,d11,e11,f11"),
        ("L4", "e10,f10,e11,e12"),
    ],
)
def test_a_piece_is_named_for_the_letter_that_it_resembles(piece, name):
    assert name in offered(blokus(rules={"preset": "duo", **only(piece)}).new_state())


@pytest.mark.parametrize(
    ("rules", "starts"),
    [
        ({}, ["a20", "t20", "t1", "a1"]),
        ({"board.size": 26}, ["a26", "z26", "z1", "a1"]),
        ({"preset": "duo"}, ["e10", "j5"]),
        ({"start.cells": "inner"}, ["e16", "p16", "p5", "e5"]),
        ({"game.colours": 3, "board.size": 5}, ["a5", "e5", "e1"]),
    ],
)
def test_each_colour_starts_on_its_own_cell(rules, starts):
    state = blokus(rules=rules).new_state()
    for seat, start in enumerate(starts):
        assert state.current_seat == seat
        assert all(start in name.split(",") for name in offered(state))
        state.apply(start)


def test_any_corner_offers_those_still_free():
    state = position("1 t1", rules={"start.cells": "any_corner"})
    assert [name for name in offered(state) if "," not in name] == ["a1", "a20", "t20"]
    state = position("1 t1", "2 a1", "3 a20", "4 t20", rules={"start.cells": "any_corner"})
    assert all("s2" in name.split(",") for name in offered(state))


def test_a_piece_that_covers_two_starts_is_offered_once_and_can_shut_a_colour_out():
    rules = {"start.cells": "any_corner", "board.size": 5, **only("I5")}
    assert len(offered(position(rules=rules))) == 4
    state = position("1 a1,b1,c1,d1,e1", "2 a5,b5,c5,d5,e5", rules=rules)
    assert (state.scores(), state.winners()) == ([20, 20, 0, 0], [0, 1])


def test_an_action_is_its_cells_by_row_and_then_column():
    assert "b19,a20,b20" in offered(position())
    assert "e9,e10,e11" in offered(position(rules="duo"))
    with pytest.raises(ValueError, match="no action"):
        position().action_name(-1)


@pytest.mark.parametrize(("rules", "seed"), [({}, 1), ({"preset": "duo"}, 2), ({"board.size": 7}, 3)])
def test_the_legal_moves_and_the_skipped_colours_match_a_slow_reading_of_the_rules(rules, seed):
    game, previous = blokus(rules=rules), -1
    for state in random_play(game.new_state(seed), seed):
        slow, colour = Slow(state), state.view(0).colour
        if not state.is_over and slow.pieces[colour]:
            assert Counter(map(cells, offered(state))) == Counter(slow.moves(colour))
        later = [(previous + step) % game.colours for step in range(1, game.colours + 1)]
        for skipped in later if state.is_over else later[: later.index(colour)]:
            assert not slow.moves(skipped)
        previous = colour
    assert state.outcome == "win"
    assert state.round == max(map(len, slow.pieces.values()))


def test_a_piece_reaches_the_far_edges_of_the_largest_board():
    state = after(blokus(rules={"board.size": 26}), 9)
    assert Counter(map(cells, offered(state))) == Counter(Slow(state).moves(1))


def test_the_bonus_is_15_for_all_pieces_or_instead_20_with_the_single_square_last():
    moves = ("1 a20,b20", *SINGLES[1:], "1 c19", *DOMINOES[1:])
    assert position(*moves, rules=only("I1", "I2")).scores() == [23, 18, 18, 18]
    assert position(*moves[:4], rules=only("I1", "I2")).scores() == [2, 1, 1, 1]
    rules = {"bonus.all_pieces": 7, "bonus.single_last": 2, **only("I1", "I2")}
    state = position(*moves, rules=rules)
    assert (state.scores(), state.winners()) == ([5, 10, 10, 10], [1, 2, 3])


def test_a_tie_is_shared_and_points_per_seat_break_it():
    state = position(*SINGLES, rules=only("I1"))
    assert (state.outcome, state.winners(), state.win_share(0)) == ("win", [0, 1, 2, 3], 0.25)
    state = position(*SINGLES, rules={"score.per_seat": 0.5, **only("I1")})
    assert (state.scores(), state.winners()) == ([21, 21.5, 22, 22.5], [3])


def test_two_seats_play_two_colours_each_and_score_the_sum():
    state, seats = position(seats=2), []
    for name in ("a20,b20", "t20", "t1,t2,t3", "a1"):
        seats.append(state.current_seat)
        state.apply(name)
    assert (seats, state.scores()) == ([0, 1, 0, 1], [5, 2])


def test_three_seats_take_turns_at_colour_4_which_scores_for_nobody():
    movers = []
    for state in random_play(blokus(3).new_state(4), 4):
        colour = state.view(0).colour
        if colour == 3:
            movers.append(state.current_seat)
        elif not state.is_over:
            assert state.current_seat == colour
    assert len(movers) > 6
    assert movers == [turn % 3 for turn in range(len(movers))]
    assert state.scores() == [len(Slow(state).own(colour)) for colour in range(3)]


def test_the_seats_follow_the_colours():
    assert [blokus(seats, rules).seats for seats, rules in TABLES] == [4, 3, 2, 2]
    assert blokus(rules={"game.colours": 3}).seats == 3
    for seats, rules in ((5, None), (1, None), (4, "duo")):
        with pytest.raises(InputError, match="seats"):
            blokus(seats, rules)


def test_pieces_can_be_left_out():
    game = blokus(rules={"pieces.without": "x5, i5"})
    assert game.options == [f"place {name}" for name in NAMES if name not in ("X5", "I5")]
    assert "a20,b20,c20,d20,e20" not in offered(game.new_state())
    assert blokus(rules=only("X5")).new_state().is_over  # it cannot cover a corner
    with pytest.raises(InputError, match="Unknown piece 'Q5'"):
        blokus(rules={"pieces.without": ["Q5"]})
    with pytest.raises(InputError, match="no piece"):
        blokus(rules=only())


def test_a_ban_on_a_piece_and_a_gift_of_points_hold_for_one_seat():
    game = blokus(rules="duo")
    state = game.new_state(0, {0: game.handicap(["place X5"], {"point": 3})})
    assert (len(offered(state)), state.scores()) == (414 - 5, [3, 0])
    state.apply("e10")
    assert len(offered(state)) == 414
    again = game.from_snapshot(state.snapshot())
    assert (again.scores(), again.snapshot()) == ([4, 0], state.snapshot())

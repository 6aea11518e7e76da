"""Checks the players' fast move scores against the same weights applied slowly, to copies of the board."""

import math
import random

import pytest
from blokus_helpers import blokus, only

from game_helpers import random_play
from simcli.engine.buffers import FloatBuffer
from simcli.engine.rng import Rng
from simcli.games.blokus import Blokus
from simcli_strategies.blokus import Territory
from simcli_strategies.blokus.shortlist import Shortlist


class Homely(Blokus):
    def bonus(self, board, colour):
        return 3 * sum(board.covers(colour, row, 1) for row in range(self.size))


def plain_choice(player, state, legal, rng):
    game, board, view = state.game, state.board, state.view(state.current_seat)
    sides = dict.fromkeys(view.own_colours(), 1) | dict.fromkeys(view.rival_colours(), -1)

    def quick_score(action):
        worth = (player.noise + 1e-6) * rng.random()
        if view.colour in sides:
            worth += view.size(action) + player.corners * view.corners_won(action)
            if board.placed(view.colour) * 5 < game.size:
                worth -= player.centre * min(math.dist(cell, [(game.size - 1) / 2] * 2) for cell in view.cells(action))
        others = [colour for colour in sides if colour != view.colour]
        return worth - player.denial * sum(sides[colour] * board.corners_covered(colour, action) for colour in others)

    def prospects(action):
        later = board.copy()
        later.place(view.colour, action)
        return sum(
            (1 if side > 0 else -player.rivalry) * (game.bonus(later, colour) + player.reach * later.reach(colour))
            for colour, side in sides.items()
        )

    ratings = {action: quick_score(action) for action in legal}
    shortlist = sorted(legal, key=ratings.get, reverse=True)[: player.shortlist]
    return max(shortlist, key=lambda action: ratings[action] + prospects(action))


def compare_through_a_game(game, shortlist):
    player, chance = Territory(shortlist=shortlist, corners=0.5), random.Random(1)
    for seed, state in enumerate(random_play(game.new_state(1), 1)):
        if not state.is_over:
            legal = chance.sample(state.legal_actions(), min(20, len(state.legal_actions())))
            player.rng = Rng(seed)
            assert player.choose(state.view(state.current_seat), legal) == plain_choice(player, state, legal, Rng(seed))


@pytest.mark.compiled
@pytest.mark.parametrize("shortlist", [1, 8])
@pytest.mark.parametrize(
    ("seats", "rules"),
    [
        (4, {"board.size": 26, "start.cells": "any_corner"}),
        (3, {"board.size": 17}),
        (2, {"board.size": 9, "start.cells": "any_corner", **only("I1", "V3", "I5", "X5")}),
        (2, "duo"),
    ],
)
def test_territory_chooses_as_its_weights_say(seats, rules, shortlist):
    compare_through_a_game(blokus(seats, rules), shortlist)


@pytest.mark.compiled
def test_territory_heeds_the_bonus_of_a_subclass():
    compare_through_a_game(Homely(4, blokus(4, {"board.size": 12}).rules), 8)


@pytest.mark.parametrize("length", [1, 5, 40, 99])
def test_a_shortlist_holds_the_highest_and_the_first_among_equals(length):
    chance, ratings, shortlist = random.Random(length), FloatBuffer(), Shortlist(length)
    values = [chance.choice([-3.0, 2.0, 2.0 + 1e-9, chance.uniform(-9, 9)]) for _ in range(60)]
    for value in values:
        ratings.add(value)
    shortlist.select(ratings)
    assert shortlist.indices.as_list() == sorted(sorted(range(60), key=lambda place: -values[place])[:length])

"""What wildCard's players keep between games saves time, and changes nothing else."""

import random

import pytest
from wildcard_helpers import random_rules

import simcli
from game_helpers import choice
from simcli.games.wildcard import WildCard
from simcli_strategies.wildcard import Economy, Rush, Trader, Turtle, Weighted

PLAYERS = [Rush, Economy, Turtle, Trader, lambda: Weighted(foresight=2, horizon=8), lambda: Weighted(miner=3)]
BANS = [[], [], ["buy catapult"], ["buy soldier"], ["exchange food for gold", "exchange metal for gold"]]
GIFTS = [{}, {}, {"blacksmith": 2}, {"food": 128, "gold": 256}, {"farmer": 128, "farm": 128}]


class Unchanged(WildCard):
    """The usual rules. Players cannot know that, so they try everything out, and keep no valuation or army."""

    def strength(self, civ):
        return super().strength(civ)


def moves(game, seed):
    """A game between players, with bans and gifts, that are all drawn from the seed."""
    rng = random.Random(seed)
    players = [rng.choice(PLAYERS)() for _ in range(game.seats)]
    handicaps = {seat: game.handicap(rng.choice(BANS), rng.choice(GIFTS)) for seat in range(game.seats)}
    state, made = game.new_state(seed % 3, handicaps), []
    while not state.is_over:
        made.append(choice(players[state.seat], state))
        state.apply(made[-1])
    return made


@pytest.mark.compiled
@pytest.mark.parametrize("seed", range(6))
def test_a_game_does_not_depend_on_those_played_before(seed):
    used = simcli.load_game("wildcard", seats=4, rules=random_rules(random.Random(seed)) if seed else None)
    for number in range(60):
        assert moves(used, number) == moves(WildCard(4, used.rules), number)


@pytest.mark.compiled
@pytest.mark.parametrize("seed", range(8))
def test_shortcuts_by_the_keys_agree_with_trying_the_rules_out(seed):
    rng = random.Random(seed)
    part = rng.choice(["price.soldier.farmer", "price.archer.attack", "price.catapult.archer", "price.miner.soldier"])
    game = simcli.load_game("wildcard", seats=4, rules={**random_rules(rng), part: 1})
    tried = Unchanged(4, game.rules)
    for number in range(6):
        assert moves(game, number) == moves(tried, number)

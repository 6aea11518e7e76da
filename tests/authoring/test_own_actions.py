"""Strategies get, and may return, actions as their game wrote them."""

import pandas as pd
import pytest

import simcli
from helpers import cli, write

GAME = """
import enum
from dataclasses import dataclass
from simcli import Game, Strategy

class Way(enum.IntEnum):
    LEFT = 0
    RIGHT = 1

@dataclass(frozen=True)
class Face:
    rank: int

@dataclass(frozen=True)
class Back:
    rank: int
    def __str__(self): return "card"

class Unit:
    name = "unit"
    def __init__(self, life): self.life = life

class Pick(Game):
    min_seats = max_seats = 2

    def setup(self, state):
        state.units = [Unit(1), Unit(1)]
        state.faces = state.shuffled([Face(1), Face(2)])
        state.backs = state.deal(state.shuffled([Back(n) for n in range(4)]), 2)
        state.tiles = state.row(state.shuffled([Unit(5), Unit(6)]), 2)

    def actions(self, state, seat):
        return ACTIONS

    def apply(self, state, seat, action):
        state.scores[seat] += action is self.actions(state, seat)[-1] or action == self.actions(state, seat)[-1]
        state.next_turn()
        if state.round > 3:
            state.finish()

class Bot(Strategy):
    def choose(self, view, legal):
        return CHOICE
"""


def game(actions, choice="view.action(legal[-1])"):
    write("pick.py", GAME.replace("ACTIONS", actions).replace("CHOICE", choice))
    return "pick.py"


def seen(actions):
    state = simcli.load_game(game(actions)).new_state(1)
    return state, [state.view(0).action(number) for number in state.legal_actions()]


@pytest.mark.parametrize(
    ("actions", "choice"),
    [
        ('[("bid", 1), ("bid", 2)]', '("bid", 2)'),
        ("[1, 0]", "0"),
        ("[False, True]", "True"),
        ('["3", 3]', "3"),
        ("[Way.RIGHT, Way.LEFT]", "Way.LEFT"),
        ("[Face(1), Face(2)]", "Face(2)"),
        ('[("play", Back(1)), ("play", Back(2))]', '("play", Back(2))'),
        ('[("move", unit) for unit in state.units]', "view.action(legal[-1])"),
        ('[("steal", card) for card in state.backs[1 - seat]]', "view.action(legal[-1])"),
        ("list(state.tiles)", "view.action(legal[-1])"),
    ],
)
def test_a_strategy_may_return_the_games_own_action(actions, choice):
    loaded = simcli.load_game(game(actions, choice))
    state, bot = loaded.new_state(1), type(loaded.user_game).setup.__globals__["Bot"]()
    state.apply(bot.choose(state.view(0), state.legal_actions()))
    assert state.scores() == [1, 0]


def test_a_run_plays_the_action_that_is_returned():
    cli("run", game("[1, 0]"), "-p", "Bot", "-n", 2, "--out", "out", "--no-plots")
    assert (pd.read_csv("out/seats.csv").score == 3).all()


@pytest.mark.parametrize("choice", [("bid", 7), 1, None])
def test_another_action_is_illegal(choice):
    with pytest.raises(ValueError, match="is not a legal action"):
        seen('["1", ("bid", 2)]')[0].apply(choice)


def test_a_banned_action_is_replaced():
    words = "-p", "Bot", "--against", "random", "--forbid", "go", "-n", 2, "--out", "out", "--no-plots"
    cli("run", game('["rest", "wait", ("go", 1)]', '("go", 1)'), *words)
    assert pd.read_csv("out/seats.csv").query("strategy == 'Bot'").score.sum() == 0


def test_an_action_is_a_copy():
    state, actions = seen('[("move", unit) for unit in state.units]')
    actions[0][1].life = 99
    assert [unit.life for unit in state.view(0).units] == [1, 1]


def test_an_action_holds_no_secret():
    assert seen('[("steal", card) for card in state.backs[1]]')[1] == [("steal", None)] * 2
    assert seen('[("flip", tile) for tile in state.tiles]')[1] == [("flip", None)] * 2
    state, actions = seen('[("play", card) for card in state.backs[0]]')
    assert [card for _, card in actions] == list(state.view(0).backs[0])
    assert sorted(card.rank for _, card in seen('[("ask", card) for card in state.faces]')[1]) == [1, 2]


def test_a_view_knows_only_its_own_seats_actions():
    state, _ = seen('[("play", card) for card in state.backs[seat]]')
    with pytest.raises(ValueError, match="on offer now"):
        state.view(1).action(state.legal_actions()[0])


def test_a_state_may_have_an_action_of_its_own():
    write("pick.py", GAME.replace("ACTIONS", "[1, 2]").replace("state.units =", "state.action = 7; state.units ="))
    assert simcli.load_game("pick.py").new_state(1).view(0).action == 7


def test_a_built_in_games_action_is_its_name():
    state = simcli.load_game("wildcard").new_state(1)
    view, legal = state.view(state.current_seat), state.legal_actions()
    assert [view.action(number) for number in legal] == view.action_names(legal)


@pytest.mark.parametrize(
    "choice",
    ["legal[0][1]", "[n for _, n in legal]", "legal[0].split()", "{}[legal[0]]"],
)
def test_taking_a_number_for_an_action_gets_a_hint(choice):
    assert "view.action(number)" in cli("run", game('[("bid", 1), ("bid", 2)]', choice), "-p", "Bot", status=1).stderr


def test_another_mistake_gets_no_hint():
    assert "view.action" not in cli("run", game("[1, 2]", 'view.seat + "a"'), "-p", "Bot", status=1).stderr

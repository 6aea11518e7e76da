"""A game's own classes play on every version of Python, and the interpreter's own data is left alone."""

import sys

import pytest

from helpers import process, write
from simcli.supervision.global_state import Snapshot

HANDS = """
import enum
from dataclasses import dataclass, field
from typing import NamedTuple

from simcli import Game

class Suit(enum.Enum):
    RED = 1

class Spot(NamedTuple):
    suit: Suit

@dataclass
class Player:
    hand: list
    spots: list[Spot] = field(default_factory=lambda: [Spot(Suit.RED)])

    def gain(self, card: int) -> int: return card

class Hands(Game):
    bonus: int = 0

    def setup(self, state):
        state.deck = state.shuffled(range(20))
        state.players = [Player(state.face_down(state.deck, 3, seat)) for seat in state.everyone]

    def actions(self, state, seat): return list(state.players[seat].hand)

    def apply(self, state, seat, action):
        state.players[seat].hand.remove(action)
        state.scores[seat] += state.players[seat].gain(action) + self.bonus
        state.next_turn()
        if state.round > 2: state.finish()
"""


@pytest.mark.parametrize("command", [("run", "-p", "random", "--no-plots", "--jobs", 1), ("check", "--seats", 2)])
def test_a_game_with_annotated_classes_plays(command):
    process(command[0], write("hands.py", HANDS), *command[1:], "-n", 4)  # in a process that may crash


def test_what_python_notes_on_a_class_is_no_change():
    exec(HANDS, module := {"__name__": __name__})
    before = Snapshot(module["Hands"])
    module["Player"].__slotnames__ = []  # as the first copy or pickle does
    assert module["Player"].__annotations__["hand"] is list
    assert before.changed() == []


def test_a_modules_own_variables_are_put_back_but_not_the_interpreters(monkeypatch):
    code = "from sys import modules\ncount, own = 0, globals()\ndef play(): own['count'] += bool(modules)"
    exec(code, module := {"__name__": "mine", "__spec__": None})
    before = Snapshot(module["play"])
    module["play"]()
    monkeypatch.setitem(sys.modules, "imported_meanwhile", sys)
    assert before.changed() == ["count"]
    before.restore()
    assert module["count"] == 0 and "imported_meanwhile" in sys.modules

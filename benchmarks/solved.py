# mypy: ignore-errors
# ruff: noqa: RUF012
"""Small games that are solved exactly, to hold a learned player against perfect play."""

import functools
from pathlib import Path

import numpy as np

import simcli
from simcli import Game, Strategy
from simcli.engine.buffers import IntBuffer
from simcli.learning.player_file import unpack

GOAL = 30
# The first seat's chance to win when it picks the row, and the second seat the column. The game is fair.
CHANCES = np.array([[0.5, 0.0, 0.75], [1.0, 0.5, 0.35], [0.25, 0.65, 0.5]])


class Pig(Game):
    """Roll to add to your turn's total, and hold to bank it. A 1 loses it. The first to 30 wins."""

    min_seats = max_seats = 2

    def setup(self, state):
        state.total = 0

    def actions(self, state, seat):
        return ["roll", "hold"] if state.total else ["roll"]

    def apply(self, state, seat, action):
        face = state.roll() if action == "roll" else 0
        state.total = 0 if face == 1 else state.total + face
        if state.scores[seat] + state.total >= GOAL:
            state.finish(winner=seat)
        if face <= 1 or state.scores[seat] + state.total >= GOAL:
            state.scores[seat] += state.total
            state.total = 0
            state.next_turn()


@functools.cache
def should_roll():
    """By own score, rival's score and turn total, from value iteration."""
    own, other, total = np.ogrid[: GOAL + 6, : GOAL + 6, : GOAL + 6]
    wins = np.zeros((GOAL + 6,) * 3)
    for _ in range(400):
        wins = np.where(own + total >= GOAL, 1.0, wins)
        roll = (1 - wins[other, own, 0] + sum(wins[own, other, np.minimum(total + n, GOAL)] for n in range(2, 7))) / 6
        hold = np.where(total > 0, 1 - wins[other, np.minimum(own + total, GOAL), 0], 0)
        wins = np.maximum(roll, hold)
    return roll >= hold


class PerfectPig(Strategy):
    def choose(self, view, legal):
        return "roll" if should_roll()[view.scores[view.seat], view.scores[1 - view.seat], view.total] else "hold"


class Odds(Game):
    """Rock, paper, scissors, in which the better choice wins only by the odds of `CHANCES`."""

    min_seats = max_seats = 2
    CHOICES = ["rock", "paper", "scissors"]

    def setup(self, state):
        state.turn = state.everyone

    def actions(self, state, seat):
        return self.CHOICES

    def resolve(self, state, choices):
        chance = CHANCES[self.CHOICES.index(choices[0]), self.CHOICES.index(choices[1])]
        state.finish(winner=0 if state.rng.random() < chance else 1)


def chances(path, state):
    """Of each legal action, as the player in that file would choose."""
    policy, legal = unpack(Path(path).read_bytes()).policy(), IntBuffer()
    state.fill_legal(legal)
    policy.weigh(state.view(state.current_seat), legal)
    return policy.chances.as_list()


def odds_result(path):
    """How often it wins against its best fixed reply, over both seats."""
    state = simcli.load_game(Odds).new_state(0)
    first = np.array(chances(path, state))
    state.apply("rock")
    return ((first @ CHANCES).min() + (1 - CHANCES @ np.array(chances(path, state))).min()) / 2


def kuhn_result(path):
    """Its exploitability in Kuhn poker, by OpenSpiel's exact best response."""
    import pyspiel
    from open_spiel.python import policy
    from open_spiel.python.algorithms import exploitability

    game = simcli.load_game("openspiel:kuhn_poker", seats=2)
    table = policy.TabularPolicy(pyspiel.load_game("kuhn_poker"))
    for state, row in zip(table.states, table.action_probability_array, strict=True):
        row[:] = chances(path, game.from_snapshot({"history": state.history()}))
    return exploitability.exploitability(table.game, table)

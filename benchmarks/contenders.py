"""The kinds of work that `speed.py` times on one core."""

from __future__ import annotations

import random
import tempfile
from collections.abc import Callable
from typing import Any

import catanatron
import pyspiel

import simcli
from simcli.commands import driver
from simcli.engine.buffers import IntBuffer
from simcli.engine.recording.heartbeat import CELLS, Heartbeat
from simcli.loading.players import PlayerSpecs
from simcli.plans.options import PlanOptions
from simcli.running.plan_player import PlanPlayer
from simcli_strategies.search import Ismcts
from simcli_strategies.search.guide import Guide
from simcli_strategies.search.ismcts import IsmctsPolicy

SEATS = 4

Work = Callable[[int], float]  # plays so many games, and returns the actions applied


class Reader(simcli.Strategy):
    """Reads the name of every action, and passes half of the time that it may."""

    def choose(self, view: Any, legal: list[int]) -> int:
        passes = [action for action in legal if view.action_name(action) == "pass"]
        if passes and self.rng.random() < 0.5:
            return passes[0]
        return self.rng.choice(legal)


class ListReader(simcli.Strategy):
    """The same, with one call for all the names."""

    def choose(self, view: Any, legal: list[int]) -> int | str:
        if "pass" in view.action_names(legal) and self.rng.random() < 0.5:
            return "pass"
        return self.rng.choice(legal)


class Picker(simcli.Strategy):
    """Reads no names: it takes the last action now and then, and otherwise any."""

    def choose(self, view: Any, legal: list[int]) -> int:
        if view.round > 2 and self.rng.random() < 0.1:
            return legal[-1]
        return self.rng.choice(legal)


def hearts() -> Work:
    game = pyspiel.load_game("hearts")
    bots = [pyspiel.make_uniform_random_bot(player, player) for player in range(SEATS)]

    def lengths(count: int) -> list[int]:
        states = [game.new_initial_state() for _ in range(count)]
        for seed, state in enumerate(states):
            pyspiel.evaluate_bots(state, bots, seed)
        return [len(state.history()) for state in states]

    actions_per_game = sum(lengths(2_000)) / 2_000  # counted apart, so that counting costs the yardstick nothing

    def work(games: int) -> float:
        for seed in range(games):
            pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
        return games * actions_per_game

    return work


def catan(games: int) -> float:
    actions = 0
    random.seed(0)
    for seed in range(1, games + 1):
        game = catanatron.Game([catanatron.RandomPlayer(colour) for colour in catanatron.Color], seed=seed)
        game.play()
        actions += len(game.state.actions)
    return actions


def engine(game: str, players: PlayerSpecs) -> Work:
    """As in a worker, a Python strategy is watched for --move-timeout."""
    heartbeat = Heartbeat(memoryview(bytearray(8 * CELLS)).cast("q"))
    match_factory, played = (
        PlanPlayer(PlanOptions(game, players=players, seats=SEATS).plan(), heartbeat).match_factory,
        0,
    )

    def work(games: int) -> float:
        nonlocal played
        played += games  # new deals each time, so that nothing that a player remembers of a deal helps it
        return float(match_factory.play_out(played - games + 1, games))

    return work


def whole_run(game: str) -> Work:
    """With CSV files and statistics. Its actions are only the decisions."""

    def work(games: int) -> float:
        with tempfile.TemporaryDirectory() as folder:
            options = {"game": game, "games": games, "players": "random", "seats": SEATS}
            played = driver.execute("run", **options, jobs=1, out=folder, no_plots=True).document
        return float(played.data["decisions"]["mean"]) * games

    return work


def search(game: str) -> Work:
    """What counts as a game here is a search of 200 iterations at each tenth decision of one random game."""
    loaded = simcli.load_game(game, SEATS)
    state, rng, positions = loaded.new_state(0), random.Random(0), []
    while not state.is_over:
        positions += [state.clone()] if len(state.legal_actions()) > 1 else []
        state.apply(rng.choice(state.legal_actions()))

    def work(games: int) -> float:
        policy, legal = IsmctsPolicy(Guide(loaded), 200, Ismcts.exploration), IntBuffer()
        for position in positions[::10] * games:
            position.fill_legal(legal)
            policy.choose(position.view(position.current_seat), legal)
        return float(policy.actions)

    return work

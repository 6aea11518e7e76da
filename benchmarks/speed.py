"""Speed, as ratios to OpenSpiel's C++ `hearts` measured in the same run. `make bench` runs this."""

from __future__ import annotations

import os
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass

import pyspiel
from tabulate import tabulate

import simcli
from simcli.batch.experiment import Experiment
from simcli.batch.table import Table
from simcli.commands import run
from simcli.commands.session import Delivery
from simcli.compiled import is_compiled
from simcli.core.buffers import Actions
from simcli.plugins import registry
from simcli_strategies.search import Ismcts
from simcli_strategies.search.guide import Guide
from simcli_strategies.search.ismcts import IsmctsPolicy

SEATS = 4
TRIALS = 5
TRIAL_SECONDS = 0.4

Work = Callable[[int], float]  # plays so many games, and returns the actions applied


@dataclass
class Contender:
    name: str
    work: Work
    games: int = 16
    games_per_second: float = 0.0
    actions_per_game: float = 0.0

    def calibrate(self) -> None:
        while self._time() < TRIAL_SECONDS:
            self.games *= 2

    def trial(self) -> None:
        self.games_per_second = max(self.games_per_second, self.games / self._time())

    def _time(self) -> float:
        start = time.perf_counter()
        self.actions_per_game = self.work(self.games) / self.games
        return time.perf_counter() - start

    @property
    def actions_per_second(self) -> float:
        return self.games_per_second * self.actions_per_game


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


def engine(game: str, players: str | None) -> Work:
    dealer = Table(Experiment(game, players=players, seats=SEATS).plan()).dealer
    return lambda games: float(dealer.play_out(1, games))


def whole_run(game: str) -> Work:
    """With CSV files and statistics. Its actions are only the decisions."""

    def work(games: int) -> float:
        with tempfile.TemporaryDirectory() as folder:
            experiment = Experiment(game, games=games, players="random", seats=SEATS)
            played = run.execute(experiment, Delivery(jobs=1, out=folder, no_plots=True))
        return float(played.data["decisions"]["mean"]) * games

    return work


def search(game: str) -> Work:
    """What counts as a game here is one decision of 200 iterations, from the start."""
    loaded = simcli.load_game(game, SEATS)
    state, legal = loaded.new_state(0), Actions()
    state.fill_legal(legal)

    def work(decisions: int) -> float:
        policy = IsmctsPolicy(Guide(loaded), 200, Ismcts.exploration)
        for _ in range(decisions):
            policy.choose(state.view(state.current_seat), legal)
        return float(policy.actions)

    return work


def main() -> None:
    if not is_compiled():
        sys.exit("This simcli is not compiled. Use `make bench`.")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    yardstick = Contender("OpenSpiel hearts, C++ random bots", hearts())
    contenders = [yardstick]
    for game in registry.games():
        contenders.append(Contender(f"{game}: random playouts", engine(game, "random")))
        contenders.append(Contender(f"{game}: default mix", engine(game, None)))
        contenders.append(Contender(f"{game}: all of run -p random", whole_run(game)))
        contenders.append(Contender(f"{game}: ismcts, random rollouts", search(game), 1))
    for contender in contenders:
        contender.calibrate()
    for _ in range(TRIALS):  # in turns, so that a busy moment of the machine hits all alike
        for contender in contenders:
            contender.trial()
    rows = [
        [
            each.name,
            f"{each.games_per_second:,.0f}",
            f"{each.actions_per_game:.0f}",
            f"{each.actions_per_second:,.0f}",
            f"{each.actions_per_second / yardstick.actions_per_second:.2f}",
            f"{each.games_per_second / yardstick.games_per_second:.2f}",
        ]
        for each in contenders
    ]
    headings = ["four seats, one core", "games/s", "actions/game", "actions/s", "x its actions/s", "x its games/s"]
    print(tabulate(rows, headings, disable_numparse=True, colalign=["left", *["right"] * 5]))


if __name__ == "__main__":
    main()

"""Tries whether a game, or a strategy, depends on the order of a set of texts, which each hash seed changes."""

from __future__ import annotations

import concurrent.futures
import contextlib
import pickle
from dataclasses import replace

from simcli.commands.check.result import Breach, ClauseResult
from simcli.engine.rng import derive
from simcli.loading.players import find_player
from simcli.plans.plan import Plan
from simcli.running.local.executors import Workers
from simcli.running.local.worker import Task
from simcli.supervision.hashing import HASH_SEED

NAME = "set_order_does_not_matter"
SENTENCE = "Games are the same whatever the order of a set of texts, which Python changes with its hash seed."
OTHER_SEEDS = ("1", "2", "3")  # one would give a set of two texts the same order half of the time
MOST_GAMES = 30


def verdict(plan: Plan, move_timeout: float) -> ClauseResult:
    """Plays the same games under each hash seed, between random players and the user's own."""
    own = [each for each in dict.fromkeys(plan.players) if not each.is_compiled(plan.about.name)]
    own = [each for each in own if each.source.kind != "installed"]
    plan = replace(plan, players=(find_player("random", plan.about.name), *own), mixed=True)
    if not all(source.is_portable for source in plan.sources):
        return ClauseResult(NAME, SENTENCE, 0, None, "its code does not pickle, so no other process can play it")
    games = min(plan.games, MOST_GAMES)
    tasks = [Task(pickle.dumps(plan), number, 1, True, move_timeout) for number in range(1, games + 1)]

    def play(hash_seed: str) -> list[object]:
        with contextlib.closing(Workers(1, {"PYTHONHASHSEED": hash_seed})) as worker:
            return [(chunk.games_csv, chunk.seats_csv, chunk.options) for chunk in worker.run(tasks)]

    with concurrent.futures.ThreadPoolExecutor(2) as pool:
        usual, *others = pool.map(play, (HASH_SEED, *OTHER_SEEDS))
    for at in range(games):
        if any(other[at] != usual[at] for other in others):
            if play(HASH_SEED) != usual:
                return ClauseResult(NAME, SENTENCE, 0, None, "its games differ even under one hash seed")
            cause = (
                "it goes another way under another hash seed, so the order of a set decides something. "
                "Write sorted(things) wherever a set is listed, looped over or popped."
            )
            return ClauseResult(
                NAME, SENTENCE, at + 1, Breach(cause, at + 1, derive(plan.seed, at + 1), plan.seats, {}, 0)
            )
    return ClauseResult(NAME, SENTENCE, games, None)

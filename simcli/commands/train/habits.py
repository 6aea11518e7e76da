"""How a player plays, in a designer's terms: what it takes, how often, and how early."""

from __future__ import annotations

import collections
import pickle
import statistics
from dataclasses import dataclass, replace

import numpy as np

from simcli.commands.train.result import Habit
from simcli.engine.match import Match
from simcli.errors import PlayError
from simcli.learning.work import Arena
from simcli.plans.plan import Plan
from simcli.running.local.worker import Task
from simcli.running.plan_player import PlanPlayer
from simcli.stats.estimate import UNKNOWN, Estimate
from simcli.storage.chunk import Chunk

TASKS = 4
Taken = dict[str, list[tuple[int, int]]]  # by option: the seat and the round of each time that it was chosen


@dataclass(frozen=True)
class HabitsTask(Task):
    """The `result` of its chunk is a `Taken` for each game."""

    def play_games(self, plan_player: PlanPlayer, count: int) -> Chunk:
        games: list[Taken] = []
        game = plan_player.game

        def advance(match: Match, action: int) -> None:
            if match.legal.count > 1:
                games[-1].setdefault(game.options[game.option_of(action)], []).append(
                    (match.state.seat, match.state.round)
                )
            match.advance(action)

        chunk = plan_player.play(self.first, count, False, on_deal=lambda _: games.append({}), on_action=advance)
        return replace(chunk, result=games)


def of(plan: Plan, arena: Arena) -> list[Habit]:
    """Those that it takes most often come first."""
    each = max(1, plan.games // TASKS)
    tasks = [HabitsTask(pickle.dumps(plan), 1 + at * each, each, False, arena.move_timeout) for at in range(TASKS)]
    games: list[Taken] = []
    offers: collections.Counter[str] = collections.Counter()
    for chunk in list(arena.executor.run(tasks)):
        if chunk.failure is not None:
            raise PlayError(chunk.failure.message)
        games += chunk.result
        offers.update({option: sum(counts[::2]) for option, counts in chunk.options.items()})
    habits = []
    for option, offered in sorted(offers.items()):
        times = [len(game.get(option, ())) for game in games]
        firsts = [statistics.fmean(dict(reversed(game[option])).values()) for game in games if option in game]
        per_game = _mean([count / plan.seats for count in times])
        habits.append(Habit(option, per_game, sum(times) / offered, _mean(firsts)))
    return sorted(habits, key=lambda habit: -habit.per_game.value)


def _mean(by_game: list[float]) -> Estimate:
    count = len(by_game)
    if count < 2:
        return Estimate(float(by_game[0]), UNKNOWN.variance) if count else UNKNOWN
    mean = Estimate(float(np.mean(by_game)), float(np.var(by_game, ddof=1)) / count, count - 1, pairs=count)
    return mean.not_below_zero()

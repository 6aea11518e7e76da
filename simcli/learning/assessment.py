"""How far a trained player is from good play: was it still improving, and can a rival learn to beat it?"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import msgspec
import numpy as np

from simcli.learning import rewards
from simcli.learning.budgets import Budget
from simcli.learning.player_file import Assessment, SavedPlayer, unpack
from simcli.learning.tables import Arena, Table
from simcli.learning.training import SHARP, TASKS, Training
from simcli.stats.estimate import Estimate
from simcli.storage.rows import Array

# The shares of the training's budget that go to each rival, and to each contest.
RIVAL, CONTEST = 1 / 16, 1 / 25
RIVAL_START = 0.4  # see `Budget.start`
CONTEST_GAMES = 160, 100_000  # at least, and at most
FRESH = 1 << 40  # the number of a game that no training reaches


def share_of_budget(one_side: bool) -> float:
    """What `assessed` plays, beside the training itself."""
    return RIVAL + 4 * CONTEST if one_side else 2 * RIVAL + 3 * CONTEST


def assessed(training: Training, on_iteration: Callable[[int], None]) -> SavedPlayer:
    """The finished player, with its assessment.

    A player that nearly always takes its best action is stronger in most games, but in a game of bluffs it can be read.
    So a rival trains against it both ways, and it keeps the way in which its rival gains less.
    """
    arena, tables, player = training.arena, training.tables, training.player()
    budget = Budget(training.progress.decisions, training.progress.iteration)
    games = int(np.clip(CONTEST * training.progress.games, *CONTEST_GAMES))

    def gain(content: bytes, over: bytes) -> Estimate:
        return gain_over(arena, tables, content, over, games, training.max_decisions(), on_iteration)

    found = []
    for temperature in [SHARP] if tables[0].one_side else [SHARP, 1.0]:
        frozen = with_info(player, temperature=temperature).pack()
        rival = Training(arena, tables, player, budget.part(RIVAL, RIVAL_START), training.seed + 1, frozen)
        found.append((gain(with_info(rival.run(on_iteration), temperature=SHARP).pack(), frozen), temperature, frozen))
    rival_gain, temperature, frozen = min(found, key=lambda each: each[0].value)
    earlier = with_info(unpack(training.copies[(7 * len(training.copies) - 1) // 10]), temperature=temperature)
    scale = 2 * training.progress.spread if tables[0].metadata.plays_for_score else 1.0
    assessment = Assessment(gain(frozen, earlier.pack()), rival_gain, scale)
    return with_info(player, temperature=temperature, assessment=assessment)


def with_info(player: SavedPlayer, **changes: object) -> SavedPlayer:
    return replace(player, info=msgspec.structs.replace(player.info, **changes))


def gain_over(
    arena: Arena,
    tables: Sequence[Table],
    player: bytes,
    over: bytes,
    games: int,
    max_decisions: int,
    on_games: Callable[[int], None],
) -> Estimate:
    """What `player` gets beyond a fair share at a table of `over`; or with one side, beyond what that table gets."""
    one_side, each = tables[0].one_side, math.ceil(games / max(TASKS, len(tables)))
    contests = []
    for at in range(max(TASKS, len(tables))):
        table = tables[at % len(tables)]
        count = math.ceil(each / table.plan.seats) * table.plan.seats
        contest = table.self_play() if one_side else table.learner_among_frozen()
        contests.append(replace(contest, recorded=(), first=FRESH + 2 * at * (each + 1_000), count=count))

    def results(content: bytes) -> Array:
        played = arena.play(contests, content, over, 2 * max_decisions)
        on_games(sum(int(part.rows.of_games("decisions").sum()) for part in played))
        return np.concatenate([rewards.played_for(part.rows)[:, 0] if one_side else part.surplus() for part in played])

    gains = results(player) - (results(over) if one_side else 0.0)
    return Estimate(float(gains.mean()), float(gains.var(ddof=1)) / len(gains), len(gains) - 1, pairs=len(gains))

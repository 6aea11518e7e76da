"""How far a trained player is from good play: was it still improving, and can a rival learn to beat it?"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from simcli.learning.budgets import Budget
from simcli.learning.config import CONFIG
from simcli.learning.player_file import Assessment, SavedPlayer, unpack, with_info
from simcli.learning.setups import Setup, play, surplus
from simcli.learning.training import TASKS, Advance, Training, shared_by
from simcli.learning.work import Work, together
from simcli.stats.estimate import Estimate
from simcli.storage.rows import Array

CONTEST_GAMES = 160, 100_000  # at least, and at most
FRESH = 1 << 40  # the number of a game that no training reaches


def share_of_budget(one_side: bool) -> float:
    """What `assessed` plays, beside the training itself."""
    return CONFIG.rival + 4 * CONFIG.contest if one_side else 2 * CONFIG.rival + 3 * CONFIG.contest


def assessed(training: Training, advance: Advance) -> Work[SavedPlayer]:
    """The finished player, with its assessment.

    A player that nearly always takes its best action is stronger in most games, but in a game of bluffs it can be read.
    So a rival trains against it both ways, and it keeps the way in which its rival gains less.
    """
    setups, player, sharp = training.setups, training.player(), CONFIG.sharp_temperature
    budget = Budget(training.progress.decisions, training.progress.iteration).part(CONFIG.rival, CONFIG.rival_from)
    games, longest = int(np.clip(CONFIG.contest * training.progress.games, *CONTEST_GAMES)), training.max_decisions()

    def exploited(temperature: float, advance: Advance) -> Work[tuple[Estimate, float, bytes]]:
        frozen = with_info(player, temperature=temperature).pack()
        rival = yield from Training(setups, player, budget, training.seed + 1, frozen).run(advance)
        gain = yield from gain_over(setups, with_info(rival, temperature=sharp).pack(), frozen, games, longest)
        return gain, temperature, frozen

    ways = [sharp] if setups[0].one_side else [sharp, 1.0]
    found = yield from together(map(exploited, ways, shared_by(len(ways), advance)))
    rival_gain, temperature, frozen = min(found, key=lambda each: each[0].value)
    earlier = with_info(unpack(training.copies[(7 * len(training.copies) - 1) // 10]), temperature=temperature)
    scale = 2 * training.progress.spread if setups[0].metadata.plays_for_score else 1.0
    late_gain = yield from gain_over(setups, frozen, earlier.pack(), games, longest)
    return with_info(player, temperature=temperature, assessment=Assessment(late_gain, rival_gain, scale))


def gain_over(setups: Sequence[Setup], player: bytes, over: bytes, games: int, max_decisions: int) -> Work[Estimate]:
    """What `player` gets beyond a fair share at a table of `over`; or with one side, beyond what that table gets."""
    one_side, each = setups[0].one_side, math.ceil(games / max(TASKS, len(setups)))
    contests = []
    for at in range(max(TASKS, len(setups))):
        setup = setups[at % len(setups)]
        count = math.ceil(each / setup.plan.seats) * setup.plan.seats
        contest = setup.self_play() if one_side else setup.learner_among_frozen()
        contests.append(replace(contest, recorded=(), first=FRESH + 2 * at * (each + 1_000), count=count))

    def results(content: bytes) -> Work[Array]:
        played = yield from play(contests, content, over, 2 * max_decisions)
        return np.concatenate([surplus(part.games.plan, part.rows) for part in played])

    gains = (yield from results(player)) - ((yield from results(over)) if one_side else 0.0)
    return Estimate(float(gains.mean()), float(gains.var(ddof=1)) / len(gains), len(gains) - 1, pairs=len(gains))

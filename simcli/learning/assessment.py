"""How far a trained player is from good play: was it still improving, and can a rival learn to beat it?"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import msgspec
import numpy as np

from simcli.learning.budgets import Budget
from simcli.learning.config import CONFIG
from simcli.learning.player_file import Assessment, Info, SavedPlayer, unpack, with_info
from simcli.learning.setups import Setup, play, surplus
from simcli.learning.training import TASKS, Advance, Training, shared_by
from simcli.learning.work import Work, together
from simcli.stats.estimate import UNKNOWN, Estimate
from simcli.storage.rows import Array

CONTEST_GAMES = 160, 100_000  # at least, and at most
FRESH = 1 << 40  # the number of a game that no training reaches


def contest_games(info: Info) -> int:
    return int(np.clip(CONFIG.contest * info.games, *CONTEST_GAMES))


def with_late_gain(training: Training) -> Work[SavedPlayer]:
    """The finished player, with what it gains on its copy from seven tenths of the way."""
    setups, sharp = training.setups, CONFIG.sharp_temperature
    player = with_info(training.player(), temperature=sharp)
    earlier = with_info(unpack(training.copies[(7 * len(training.copies) - 1) // 10]), temperature=sharp)
    gain, spread = yield from _contest(setups, player.pack(), earlier.pack(), contest_games(player.info))
    scale = 2 * (spread or training.progress.spread) if setups[0].metadata.plays_for_score else 1.0
    return with_info(player, assessment=Assessment(gain, UNKNOWN, scale))


def with_rival(setups: Sequence[Setup], siblings: Sequence[bytes], advance: Advance) -> Work[list[bytes]]:
    """A rival trains against the first of them.

    A player that nearly always takes its best action is stronger in most games, but in a game of bluffs it can be read.
    So the rival tries it both ways, and they all keep the way in which it gains less.
    """
    player, sharp = unpack(siblings[0]), CONFIG.sharp_temperature
    info = player.info
    budget = Budget(info.decisions, info.iterations).part(CONFIG.rival, CONFIG.rival_from)

    def exploited(temperature: float, advance: Advance) -> Work[tuple[Estimate, float]]:
        frozen = with_info(player, temperature=temperature).pack()
        rival = yield from Training(setups, player, budget, info.seed + 1, frozen).run(advance)
        gain = yield from gain_over(setups, with_info(rival, temperature=sharp).pack(), frozen, contest_games(info))
        return gain, temperature

    ways = [sharp] if setups[0].one_side else [sharp, 1.0]
    found = yield from together(map(exploited, ways, shared_by(len(ways), advance)))
    gain, temperature = min(found, key=lambda each: each[0].value)
    assert info.assessment is not None
    best = with_info(player, assessment=msgspec.structs.replace(info.assessment, rival_gain=gain))
    return [with_info(each, temperature=temperature).pack() for each in (best, *map(unpack, siblings[1:]))]


def gain_over(setups: Sequence[Setup], player: bytes, over: bytes, games: int) -> Work[Estimate]:
    """What `player` gets beyond a fair share at a table of `over`; or with one side, beyond what that table gets."""
    return (yield from _contest(setups, player, over, games))[0]


def _contest(setups: Sequence[Setup], player: bytes, over: bytes, games: int) -> Work[tuple[Estimate, float]]:
    """Also returns the standard deviation of the player's results."""
    one_side, each = setups[0].one_side, math.ceil(games / max(TASKS, len(setups)))
    contests = []
    for at in range(max(TASKS, len(setups))):
        setup = setups[at % len(setups)]
        count = math.ceil(each / setup.plan.seats) * setup.plan.seats
        contest = setup.self_play() if one_side else setup.learner_among_frozen()
        contests.append(replace(contest, recorded=(), first=FRESH + 2 * at * (each + 1_000), count=count))

    def results(content: bytes) -> Work[Array]:
        played = yield from play(contests, content, over, max(200, round(8 * unpack(over).info.decisions_per_game)))
        return np.concatenate([surplus(part.games.plan, part.rows) for part in played])

    own = yield from results(player)
    gains = own - ((yield from results(over)) if one_side else 0.0)
    gain = Estimate(float(gains.mean()), float(gains.var(ddof=1)) / len(gains), len(gains) - 1, pairs=len(gains))
    return gain, float(own.std())

"""Several trainings from nothing for the same rules. One that its siblings clearly beat is replaced by another."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence

import numpy as np

from simcli.engine.rng import derive
from simcli.learning.assessment import contest_games, gain_over
from simcli.learning.config import CONFIG
from simcli.learning.player_file import unpack, with_info
from simcli.learning.setups import Setup
from simcli.learning.work import Arena, Work, together
from simcli.stats.estimate import Estimate


def seed_of(seed: int, number: int) -> int:
    """That of one training of a set. Two sets share none."""
    return derive(seed, (1 << 30) + number) if number else seed


def chosen(arena: Arena, setups: Sequence[Setup], count: int, trained: Callable[[range], list[bytes]]) -> list[bytes]:
    """So many players, the best first. `trained` gives those of these numbers. At most `count` are replaced."""
    players, is_beaten = arena.perform(_ranked(setups, trained(range(count))))
    replaced = 0
    while is_beaten and replaced < count:
        replaced += 1
        fresh = trained(range(count + replaced - 1, count + replaced))
        players, is_beaten = arena.perform(_ranked(setups, [*players[:-1], *fresh]))
    return [with_info(unpack(each), replaced=replaced).pack() for each in players]


def _ranked(setups: Sequence[Setup], players: list[bytes]) -> Work[tuple[list[bytes], bool]]:
    """Every two of them meet. Also says whether all the others clearly beat the last."""
    if (count := len(players)) == 1:
        return players, False
    info, pairs = unpack(players[0]).info, list(itertools.combinations(range(count), 2))
    games = math.ceil(contest_games(info) * min(1, 2 / (count - 1)))
    found = yield from together(gain_over(setups, players[one], players[other], games) for one, other in pairs)
    gains, variances = np.zeros((2, count, count))
    for (one, other), gain in zip(pairs, found, strict=True):
        gains[one, other], gains[other, one] = gain.value, -gain.value
        variances[one, other] = variances[other, one] = gain.variance
    order = np.argsort(-gains.sum(axis=1).round(9), kind="stable").tolist()
    losses, clear = np.delete(gains[:, order[-1]], order[-1]), CONFIG.clear_gain * info.scale
    loss = Estimate(float(losses.mean()), float(variances[order[-1]].sum()) / (count - 1) ** 2)
    return [players[at] for at in order], bool(loss.low > 0 and loss.value >= clear and losses.min() >= clear / 2)

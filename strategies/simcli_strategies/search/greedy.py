# compiled by mypyc
"""One-ply search: takes the action whose afterstate has the highest total reward over a few determinizations."""

from __future__ import annotations

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.buffers import IntBuffer
from simcli.engine.policy import Policy
from simcli.engine.rng import Rng, derive
from simcli.engine.view import View
from simcli_strategies.search.guide import Guide
from simcli_strategies.search.tactics import Tactics

TIE_BREAK: Final = 1e-12


@final
class GreedyPolicy(Policy):
    def __init__(self, guide: Guide, samples: i64) -> None:
        super().__init__()
        self._guide: Final = guide
        self._samples: Final = samples
        self._tactics: Final = Tactics(guide.game)
        self._rewards: Final = vec[float]([0.0] * guide.seats)

    def choose(self, view: View, legal: IntBuffer) -> i64:
        samples = [view.determinize(Rng(self.rng.seed())) for _ in range(self._samples)]
        ties = self.rng.seed()  # ties are broken by action, not by index, so banning an unused action changes nothing
        best, most = legal.items[0], -math.inf
        for index in range(legal.count):
            total = TIE_BREAK * Rng(derive(ties, legal.items[index])).random()
            for sample in samples:
                self._guide.reward(self._tactics.afterstate(sample, legal.items[index]), self._rewards)
                total += self._rewards[view.seat]
            if total > most:
                best, most = legal.items[index], total
        return best

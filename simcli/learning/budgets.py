"""How long a player trains. Budgets count decisions and never seconds, so that every machine trains the same player."""

from __future__ import annotations

import functools
import math
import os
from dataclasses import dataclass, replace
from pathlib import Path

from simcli.engine.about import About
from simcli.inputs import values
from simcli.supervision import code_digests

SCALE = "SIMCLI_TRAINING_SCALE"  # the variable by which tests make every budget tiny
FEW_DECISIONS = 20  # in so short a game, the number of iterations limits what is learned, and not the number of games
COMPILED_FACTOR = 4  # a compiled game plays several times as many decisions in the same time
# An adaptation goes on from a player for other rules, late in the schedules, with a share of its budget. The share is
# larger where a command plays under one set of rules, and smaller where it compares many.
ADAPTATION_START = 0.45
ONLY_ADAPTATION, EACH_ADAPTATION, CARDS_ADAPTATION = 0.4, 0.08, 0.35


@dataclass(frozen=True)
class Budget:
    decisions: int
    iterations: int
    games: int = 0  # if given, it counts in place of the decisions
    start: float = 0.0  # how far along the schedules it starts: a player that is only adapted starts late
    starts: int = 1  # see `learning/starts.py`

    def part(self, share: float, start: float | None = None) -> Budget:
        return replace(
            self,
            decisions=max(200, round(self.decisions * share)),
            iterations=max(10, round(self.iterations * share**0.5)),
            games=math.ceil(self.games * share),
            start=self.start if start is None else start,
            starts=1,
        )


EFFORTS = {
    "quick": Budget(600_000, 160),
    "normal": Budget(3_000_000, 400, starts=6),
    "thorough": Budget(12_000_000, 800, starts=8),
}


def budget_for(about: About, effort: str) -> Budget:
    budget = replace(EFFORTS[effort].part(scale()), starts=EFFORTS[effort].starts if about.is_python else 1)
    # `pace` is low for a game with hundreds of moves on offer, where a decision costs as much as in plain Python.
    return replace(budget, decisions=budget.decisions * (1 if about.is_python or about.pace < 0.1 else COMPILED_FACTOR))


def learner_digest() -> str:
    """Of the learner's settings, and of all of simcli's code that a training runs."""
    return code_digests.of_parts(_code_digest(), scale())


@functools.cache
def _code_digest() -> str:
    root = Path(__file__).parent.parent
    later = ("cli", "commands", "report")  # no training runs these
    return code_digests.of_files(path for path in root.rglob("*.py") if path.relative_to(root).parts[0] not in later)


def scale() -> float:
    return values.to_number(os.environ.get(SCALE, 1), SCALE)

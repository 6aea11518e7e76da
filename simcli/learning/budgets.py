"""How long a player trains. Budgets count decisions and never seconds, so that every machine trains the same player."""

from __future__ import annotations

import functools
import math
import os
from dataclasses import dataclass, replace
from pathlib import Path

from simcli.engine.about import About
from simcli.inputs import values
from simcli.learning.config import CONFIG
from simcli.supervision import code_digests

SCALE = "SIMCLI_TRAINING_SCALE"  # the variable by which tests make every budget tiny
COMPILED_FACTOR = 4  # a compiled game plays several times as many decisions in the same time


@dataclass(frozen=True)
class Budget:
    decisions: int
    iterations: int
    games: int = 0  # if given, it counts in place of the decisions
    schedule_from: float = 0.0  # from 0 to 1. A player that is only adapted begins late in the schedules.
    restarts: int = 1  # see `learning/restarts.py`

    def part(self, share: float, schedule_from: float | None = None) -> Budget:
        return replace(
            self,
            decisions=max(200, round(self.decisions * share)),
            iterations=max(10, round(self.iterations * share**0.5)),
            games=math.ceil(self.games * share),
            schedule_from=self.schedule_from if schedule_from is None else schedule_from,
            restarts=1,
        )


EFFORTS = {
    "quick": Budget(600_000, 160),
    "normal": Budget(3_000_000, 400, restarts=6),
    "thorough": Budget(12_000_000, 800, restarts=8),
}


def budget_for(about: About, effort: str) -> Budget:
    budget = replace(EFFORTS[effort].part(scale()), restarts=EFFORTS[effort].restarts if about.is_python else 1)
    # `pace` is low for a game with hundreds of moves on offer, where a decision costs as much as in plain Python.
    return replace(budget, decisions=budget.decisions * (1 if about.is_python or about.pace < 0.1 else COMPILED_FACTOR))


def learner_digest() -> str:
    """Of the learner's settings, and of all of simcli's code that a training runs."""
    return code_digests.of_parts(_code_digest(), CONFIG, scale())


@functools.cache
def _code_digest() -> str:
    root = Path(__file__).parent.parent
    later = ("cli", "commands", "report", "experiments")  # no training runs these
    return code_digests.of_files(path for path in root.rglob("*.py") if path.relative_to(root).parts[0] not in later)


def scale() -> float:
    return values.to_number(os.environ.get(SCALE, 1), SCALE)

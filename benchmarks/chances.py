"""Whether the chances of `replay --html` come true. `make chances` runs this."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from tabulate import tabulate

from simcli.commands.replay.page import FITTED
from simcli.learning.chances import Chances
from simcli.learning.traces import TraceTask
from simcli.plans.options import PlanOptions
from simcli.running.plan_player import PlanPlayer

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
TESTED = 1_600  # other games
RATED = (0.1, 0.3, 0.5, 0.7, 0.9)
CASES: dict[str, dict[str, Any]] = {
    "wildCard, recommended": {"game": "wildcard", "rules": "recommended"},
    "Citadels": {"game": "citadels"},
    "Blokus": {"game": "blokus"},
    "Dawn Under": {"game": "dawn_under"},
    "Fief, BigMoney": {"game": f"{EXAMPLES}/fief.py", "players": "BigMoney"},
}


def shares_won(options: dict[str, Any]) -> list[str]:
    table = PlanPlayer(PlanOptions(**options).plan())
    traces = TraceTask(b"", 1, FITTED + TESTED, False).play_games(table, FITTED + TESTED).result
    model = Chances(traces[:FITTED], table.game.kind(), len(table.lineup.labels))
    said = np.concatenate([model.of(each).ravel() for each in traces[FITTED:]])
    won = np.concatenate([np.tile(each.wins, len(each.signs)) for each in traces[FITTED:]])
    return [f"{won[np.abs(said - chance) <= 0.05].mean():.0%}" for chance in RATED]


if __name__ == "__main__":
    rows = [[name, *shares_won(options)] for name, options in CASES.items()]
    print(tabulate(rows, ["won, of the positions rated", *map("{:.0%}".format, RATED)]))

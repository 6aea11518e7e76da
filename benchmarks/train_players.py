"""Trains the players that come with the built-in games. `make players` runs this, in about half an hour on two cores.

Each preset has one player for all its table sizes. Arguments such as `wildcard` or `wildcard-fair` pick some.
"""

from __future__ import annotations

import contextlib
import sys
from pathlib import Path

from simcli.learning import shipped
from simcli.learning.budgets import budget_for
from simcli.learning.tables import Arena
from simcli.learning.trainer import train
from simcli.plans.options import PlanOptions
from simcli.running.local.executors import Workers, usable_cores
from simcli.running.local.linux import keep_freed_memory

FOLDER = Path(__file__).resolve().parent.parent / "simcli" / "learning" / "players"
SHARES = {"wildcard": 1.0, "citadels": 0.5, "blokus": 0.3, "dawn_under": 0.25}  # of the budget of normal effort


def main(wanted: list[str]) -> None:
    keep_freed_memory()
    for game, share in SHARES.items():
        for preset in PlanOptions(game).plan().about.presets:
            if wanted and not {game, f"{game}-{preset}"} & {*wanted}:
                continue
            usual = PlanOptions(game, rules=preset).plan()
            sizes = [*usual.about.seats(usual.rules), usual.seats]  # the usual size gets twice the games
            plans = [PlanOptions(game, rules=preset, seats=seats).plan() for seats in sizes]
            budget = budget_for(usual.about, "normal").part(share)
            with contextlib.closing(Workers(usable_cores())) as workers:
                player, _ = train(Arena(workers, 0), plans, budget, 0, lambda done: None)
            path = FOLDER / shipped.file_name(game, preset)
            path.write_bytes(player.pack())
            print(f"{path.name}: {player.info.games:,} games, {path.stat().st_size:,} bytes", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])

"""Whether an interval survives other trainings. `make intervals` runs this, in about three hours on two cores.

Each game is given ten seeds of the whole command, with trainings of their own. An interval should hold the mean of all
ten. It plays at the smallest table.

Arguments are game files. `--no-cards` leaves out the longest part, and SIMCLI_TRAINING_SCALE shortens the rest.
"""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

import simcli
from simcli.experiments.cards.experiment import why_no_cards
from simcli.plans.options import PlanOptions

SEEDS, TARGET = range(10), 0.9
Row = list[object]  # the kind of figure, its subject, its value, and the ends of its interval


def figures(game: str, seed: int, with_cards: bool) -> Iterator[Row]:
    plan = PlanOptions(game).plan()
    seats = plan.about.seats(plan.rules)[0]
    options = {"players": f"learned(seed={seed})", "seed": seed, "seats": seats, "no_plots": True}
    played = simcli.run(game, **options)  # type: ignore[arg-type]
    for seat in played["seats"][: 1 if seats == 2 else None]:  # of two seats, one mirrors the other
        yield ["seats, in points", str(seat["seat"]), *(100 * seat[key] for key in ("win_rate", "low", "high"))]
    yield ["length, in rounds", "", *(played["rounds"][key] for key in ("mean", "low", "high"))]
    if with_cards and not why_no_cards(plan.build_game()):
        for card in simcli.cards(game, **options)["cards"]:  # type: ignore[arg-type]
            if card["low"] is not None:
                yield ["cards, in points", card["card"], *(100 * card[key] for key in ("worth", "low", "high"))]


def report(game: str, rows: list[Row]) -> None:
    table = pd.DataFrame(rows, columns=["kind", "subject", "value", "low", "high"])
    mean = table.groupby(["kind", "subject"])["value"].transform("mean")
    table = table.assign(holds=mean.between(table.low, table.high), half=(table.high - table.low) / 2)
    for kind, own in table.groupby("kind", sort=False):
        print(
            f"{Path(game).stem}, {kind}: {own.holds.sum()} of {len(own)} hold the mean ({own.holds.mean():.0%}; the "
            f"target is {TARGET:.0%}). Half the median interval is {own.half.median():.2g}, and the values' standard "
            f"deviation {own.groupby('subject')['value'].std().median():.2g}.",
            flush=True,
        )


def main(words: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SIMCLI_CACHE"] = folder
        for game in (word for word in words if not word.startswith("--")):
            report(game, [row for seed in SEEDS for row in figures(game, seed, "--no-cards" not in words)])


if __name__ == "__main__":
    main(sys.argv[1:])

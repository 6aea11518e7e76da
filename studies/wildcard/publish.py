"""Writes the study's page, pictures and CSV files."""

from __future__ import annotations

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

import simcli
from simcli.inputs import names
from simcli.report import figures
from wildcard import plots, stages, tables
from wildcard.stages import DECKS, ECONOMIES, REVISED, Stage

SELDOM = 0.25  # purchases in a player's game


def write(found: Mapping[Stage, tables.Data], runs: Path, out: Path) -> None:
    frames = tables.tables_of(found)
    for name, frame in frames.items():
        frame.round(4).to_csv(out / f"{name}.csv", index=False)

    def rows(name: str, **wanted: Any) -> pd.DataFrame:
        frame = frames[name]
        return frame[(frame[list(wanted)] == pd.Series(wanted)).all(axis=1)]

    def stage(command: str, rules: str) -> Stage:
        own = (each for each in found if (each.command, each.rules, each.seats) == (command, rules, 4))
        return next(each for each in own if each.players in ("learned", "strongest"))

    def seldom_bought(rules: str) -> list[str]:
        own = next(each for each in found if (each.command, each.rules) == ("run", rules))
        seats = pd.read_csv(runs / own.name / "seats.csv")
        return [item for item in rows("purchases", rules=REVISED)["item"] if seats[f"bought_{item}"].mean() < SELDOM]

    def beyond(rules: str, card: str) -> str:
        trials = pd.read_csv(runs / stage("value", rules).name / "rate_trials.csv")
        faulty = trials[trials["card"] == card].dropna(subset="faults").drop_duplicates("rate")
        return " ".join(f"At {each.rate:.3g}, {each.faults}." for each in faulty.itertuples())

    picture = figures.picture(plots.seats(rows("seats", players="learned")), "Learned players in every seat.").png
    (out / "seats.png").write_bytes(picture)
    for rules, name in ((REVISED, "rates.png"), ("original", "rates_original.png")):
        shutil.copy(runs / stage("value", rules).name / "rates.png", out / name)
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    pages.filters |= {
        "listing": names.listing,
        "span": tables.span,
        "fairness": tables.fairness,
        "percent": tables.percent,
    }
    pages.filters["first_up"] = lambda text: text[:1].upper() + text[1:]
    page = pages.get_template("README.md.jinja").render(
        rows=rows,
        beyond=beyond,
        data=lambda command, rules: found[stage(command, rules)],
        seldom_bought=seldom_bought,
        decks=DECKS,
        economies=ECONOMIES,
        changes=changes(),
    )
    (out / "README.md").write_text(page, encoding="utf-8")


def changes() -> list[tuple[str, ...]]:
    """For each rule that the preset changes: its key, what it means, its original value and its new one."""
    game = simcli.load_game("wildcard", rules=REVISED)
    meanings = {rule.key: rule.meaning for rule in game.about.rules}
    return [
        (key, meanings[key], *(str(value).replace("_", " ") for value in (original, game.rules[key])))
        for key, original in stages.changes().items()
    ]

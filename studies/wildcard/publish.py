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
from wildcard import plots, tables
from wildcard.stages import DECKS, Stage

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
        seats = pd.read_csv(runs / stage("run", rules).name / "seats.csv")
        options = simcli.load_game("wildcard", rules=rules).known_options()
        for_sale = [option.removeprefix("buy ") for option in options if option.startswith("buy ")]
        return [item for item in for_sale if seats[f"bought_{item}"].mean() < SELDOM]

    picture = figures.png(plots.seats(rows("seats", players="learned")), "Learned players in every seat.")
    (out / "seats.png").write_bytes(picture)
    for name in ("by_round.png", "exchanges.png"):
        shutil.copy(runs / stage("value", "recommended").name / name, out / name)
    for name, copy in (("rates.png", "rates.png"), ("rules.toml", "new_rates.toml")):
        shutil.copy(runs / stage("tune", "recommended").name / name, out / copy)
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    pages.filters |= {"listing": names.listing, "implied": tables.implied, "fairness": tables.fairness}
    pages.filters["first_up"] = lambda text: text[:1].upper() + text[1:]
    pages.filters["bracketed"] = lambda text: "{} points ({})".format(*text.split(", "))
    pages.tests["is_for_gold"] = lambda offer: " gold for " in offer
    page = pages.get_template("README.md.jinja").render(
        rows=rows,
        data=lambda command, rules: found[stage(command, rules)],
        seldom_bought=seldom_bought,
        decks=DECKS,
        changes=changes(),
    )
    (out / "README.md").write_text(page, encoding="utf-8")


def changes() -> list[tuple[str, ...]]:
    """For each rule that `recommended` changes: what it means, its usual value and its new one."""
    about = simcli.load_game("wildcard").about
    rules = {rule.key: rule for rule in about.rules}
    return [
        (rules[key].meaning, *(str(value).replace("_", " ") for value in (rules[key].default, new)))
        for key, new in about.presets["recommended"].rules.items()
    ]

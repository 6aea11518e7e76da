"""Writes the README, its plots, its CSV files and the list of commands."""

from __future__ import annotations

import csv
import re
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import jinja2

from simcli.games.wildcard.about import ABOUT
from simcli.inputs import names
from simcli.report import figures
from wildcard import bans, plots, rulebook, verdicts
from wildcard.lab import Lab


def write(out: Path, answers: Mapping[str, Any], lab: Lab) -> None:
    """Everything is made before the old folder goes."""
    draft = lab.runs / "draft"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    (draft / "README.md").write_text(readme(answers, lab.scale), encoding="utf-8")
    note = f"Players: {names.listing(ABOUT.mix)}{{}}. Whiskers are 95% intervals. The deck is our guess."
    for plot, seats in ((plots.seats(answers["fairness"]), ""), (plots.hands(answers["rates"]), ", at four seats")):
        (draft / f"{plot.name}.png").write_bytes(figures.png(plot, note.format(seats)))
    for name, answer in answers.items():
        _write_csv(draft / f"{name}.csv", answer.rows())
    _write_csv(draft / "hands.csv", answers["rates"].sweep_rows())
    _write_csv(draft / "faults.csv", answers["repair"].fault_rows())
    shutil.copy(lab.stages["repair-evolve"].file("strategy.toml"), draft / "evolved.toml")
    (draft / "commands.txt").write_text("".join(f"{line}\n" for line in lab.commands()), encoding="utf-8")
    shutil.rmtree(out, ignore_errors=True)
    shutil.move(draft, out)


def readme(answers: Mapping[str, Any], scale: float) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "listing": lambda items, last="and": names.listing(map(str, items), last),
        "having": lambda answers, wanted: [key for key, verdict in answers.items() if verdict == wanted],
        "price": rulebook.price_words,
        "g": lambda number: f"{number:.3g}",
        "count": lambda number: f"{number:,}",
    }
    original = rulebook.rules_of("original")
    context = {
        "v": verdicts,
        "scale": scale,
        "mix": ABOUT.mix,
        "presets": rulebook.PRESETS,
        "listed": lambda preset, item: rulebook.price_of(rulebook.rules_of(preset), item),
        "deck_size": sum(count for key, count in original.items() if key.startswith("deck.")),
        "rule_table": rulebook.changes(*map(rulebook.rules_of, rulebook.PRESETS)),
        "buyer": bans.PLAYER,
    }
    text = environment.get_template("README.md.jinja").render(**answers, **context)
    return re.sub(r"\n{3,}", "\n\n", re.sub(r" +\n", "\n", text)).strip() + "\n"


def _write_csv(file: Path, rows: Iterable[Mapping[str, Any]]) -> None:
    table = list(rows)
    with file.open("w", newline="", encoding="utf-8") as out:
        writer = csv.DictWriter(out, list(dict.fromkeys(key for row in table for key in row)), lineterminator="\n")
        writer.writeheader()
        writer.writerows(table)

"""The simcli commands that the study runs. Each one's JSON is kept, so that rewording the study plays nothing."""

from __future__ import annotations

import json
import math
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import simcli
from wildcard.search import EXPERT, OUT

RESOURCES = ("--card", "food,wood,metal,gold")
PLAYERS = {"learned": "learned", "hand-written": EXPERT, "mix": "default"}
SIZES = range(2, 7)
NEW_RATES = "new rates"  # `recommended`, with the rates that `tune` finds for it
DECKS = {"a third of the deck": 1, "twice the deck": 6}  # cards of each kind


@dataclass(frozen=True)
class Stage:
    command: str
    rules: str  # what the study calls them
    players: str
    seats: int
    words: tuple[str, ...]

    @property
    def name(self) -> str:
        return f"{self.command}-{self.rules}-{self.players}-{self.seats}".replace(" ", "_").replace(",", "")

    def line(self, runs: Path) -> list[str]:
        players = ["-p", PLAYERS[self.players]] if self.players in PLAYERS else []
        return [
            self.command,
            "wildcard",
            *(word.format(runs=runs) for word in self.words),
            *players,
            *("--trainings", "1"),  # as the study's text says
            "--seats",
            str(self.seats),
            "--out",
            f"{runs}/{self.name}",
        ]

    def play(self, runs: Path) -> dict[str, Any]:
        kept, line, began = runs / f"{self.name}.json", self.line(runs), time.monotonic()
        if not kept.exists() or json.loads(kept.read_text(encoding="utf-8"))["command"] != line:
            plots = [] if self.command in ("value", "tune") else ["--no-plots"]
            options = ["--json", "--overwrite", "--quiet", "--jobs", "1", *plots]
            # Without -P, Python would import the uncompiled checkout.
            done = subprocess.run(
                [sys.executable, "-P", "-m", "simcli", *line, *options], capture_output=True, text=True
            )
            if done.returncode:
                sys.exit(f"simcli {shlex.join(line)}\n{done.stderr}\nTo go on: make study ARGS=--resume")
            kept.write_text(json.dumps({"command": line, "data": json.loads(done.stdout)}), encoding="utf-8")
            print(f"{time.monotonic() - began:4.0f} s  {self.name}", flush=True)
        return dict(json.loads(kept.read_text(encoding="utf-8"))["data"])


def groups(scale: float) -> Iterator[list[Stage]]:
    """The longest come first. The stages of a group run in turn, since they share a player that has to adapt."""

    def stage(command: str, rules: str, players: str, games: int = 0, *words: str, seats: int = 4) -> Stage:
        count = ["-n", str(60 * math.ceil(games * scale / 60))] if games else ["--effort", "quick"] * (scale < 1)
        return Stage(command, rules, players, seats, (*rule_words(rules), *words, *count))

    def tables(rules: str, players: str, games: int) -> list[Stage]:
        return [stage("run", rules, players, games, seats=seats) for seats in SIZES]

    def tune(rules: str) -> Stage:
        return stage("tune", rules, "learned", 600, "--goal", "no_mispriced:rates")

    yield [
        tune("recommended"),
        *tables(NEW_RATES, "learned", 6_000),
        stage("balance", NEW_RATES, "strongest"),
        stage("value", NEW_RATES, "learned", 12_000, *RESOURCES),
        *tables(NEW_RATES, "mix", 14_400),
    ]
    yield [stage("value", "recommended", "learned", 12_000, *RESOURCES)]
    yield [stage("balance", "recommended", "strongest")]
    yield [tune("original")]
    yield [stage("cards", "recommended", "strongest", 0 if scale >= 1 else 4_000)]
    for rules in ("best 3", "best 6", *(f"recommended, {deck}" for deck in DECKS)):
        yield [stage("run", rules, "learned", 6_000), stage("value", rules, "learned", 2_400, *RESOURCES)]
    yield [stage("balance", "original", "strongest"), stage("value", "original", "learned", 24_000, *RESOURCES)]
    for rules in ("original", "recommended"):
        yield tables(rules, "learned", 6_000) + tables(rules, "mix", 14_400)
        yield [stage("value", rules, players, 12_000, *RESOURCES) for players in ("hand-written", "mix")]
    for rules in ("best 3", "best 6"):
        yield tables(rules, "mix", 14_400)
    for deck in DECKS:
        yield [stage("run", f"original, {deck}", "hand-written", 6_000)]


def rule_words(rules: str) -> list[str]:
    if rules == NEW_RATES:
        return ["--rules", "{runs}/tune-recommended-learned-4/rules.toml"]
    if rules.startswith("best"):
        usual = simcli.load_game("wildcard", rules="balanced").rules
        wanted = simcli.load_game("wildcard", rules=OUT / f"{rules.replace(' ', '_')}.toml").rules
        preset, change = "balanced", {key: value for key, value in wanted.items() if value != usual[key]}
    else:
        preset, _, deck = rules.partition(", ")
        change = {key: DECKS[deck] for key in simcli.load_game("wildcard").rules if deck and key.startswith("deck.")}
    return ["--rules", preset, *(word for key, value in change.items() for word in ("--set", f"{key}={value}"))]

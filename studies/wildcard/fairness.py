"""Is the game fair at every size of table, and how much does the deal decide?"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from simcli.inputs.names import listing
from wildcard import verdicts
from wildcard.figure import Figure
from wildcard.lab import Lab, Stage
from wildcard.table import Table

PRESETS = ("original", "balanced")
SIZES = range(2, 7)
GAMES = 14_400
DEAL_GAMES = 9_600


@dataclass(frozen=True)
class Deal:
    decides: str
    named: Figure  # how often a deal's usual winner wins it again
    blind: str  # how often the best guess is right without seeing the deal
    players: str  # `balance` leaves out the weak ones

    @classmethod
    def read(cls, stage: Stage) -> Deal:
        lists = ("findings", "sound", "inconclusive", "not_checked")
        claim = next(claim for name in lists for claim in stage.data[name] if claim["kind"] == "deal_decides")
        blind, players = f"{claim.get('blind_guess', 0):.0%}", listing(claim.get("players", []))
        return cls(verdicts.found(stage.data, "deal_decides"), Figure.read(claim), blind, players)


@dataclass(frozen=True)
class Fairness:
    tables: dict[str, dict[int, Table]]  # by preset and seats
    deals: dict[str, dict[int, Deal]]

    def fair_at(self, preset: str) -> dict[int, str]:
        return {seats: table.is_fair for seats, table in self.tables[preset].items()}

    def dealt_at(self, preset: str) -> dict[int, str]:
        return {seats: deal.decides for seats, deal in self.deals[preset].items()}

    def rows(self) -> Iterator[dict[str, Any]]:
        for preset, tables in self.tables.items():
            for seats, table in tables.items():
                named = {"rules": preset, "players": "mix", "seats": seats}
                yield from table.rows(**named)
                deal = self.deals[preset][seats]
                measure = {"measure": "the deal's usual winner wins", **deal.named.columns()}
                yield {**named, "players": deal.players, **measure}


def start_table(lab: Lab, preset: str, seats: int) -> Stage:
    return lab.start(f"fairness-{preset}-{seats}", "run", preset, "--seats", str(seats), *lab.games(GAMES))


def ask(lab: Lab) -> Fairness:
    check = ("--check", "deal_decides", *lab.games(DEAL_GAMES))
    tables = {preset: {seats: start_table(lab, preset, seats) for seats in SIZES} for preset in PRESETS}
    deals = {
        preset: {
            seats: lab.start(f"fairness-{preset}-{seats}-deal", "balance", preset, "--seats", str(seats), *check)
            for seats in SIZES
        }
        for preset in PRESETS
    }
    return Fairness(
        {preset: {seats: Table.read(stage) for seats, stage in own.items()} for preset, own in tables.items()},
        {preset: {seats: Deal.read(stage) for seats, stage in own.items()} for preset, own in deals.items()},
    )

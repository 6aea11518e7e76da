"""What the winner of a search is worth, on deals that played no part in choosing it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import msgspec
import numpy as np

from simcli.experiments.evolving.search_space import TunableParameter
from simcli.running.row_source import RowSource
from simcli.stats.contrast import corrected
from simcli.stats.estimate import json_number
from simcli.stats.paired import Lead, PairedRates, at_its_tables, of_blocks, wins_and_seats
from simcli.stats.returns import as_shown
from simcli.stats.tally import DISTINCT_COUNTED, is_repetitive

SIDES = ("winner", "start")
BLOCKS = 8  # options are tallied only by plan, so their intervals come from this many plans on each side


class Trial(msgspec.Struct, kw_only=True, omit_defaults=True):
    """One setting of the parameters, and its win rate. In a game without winners, that field holds its mean score."""

    trial: int = 0  # its number; a play-off has none
    stage: int  # the step of self-play
    folder: str
    parameters: dict[str, Any]
    win_rate: float
    low: float | None
    high: float | None


class EvolveRecord(msgspec.Struct, rename={"tunable": "knobs"}):
    tunable: list[TunableParameter]
    fixed: dict[str, Any]
    trial_count: int
    versions: int  # 0 without self-play
    trials: list[Trial] = []
    play_offs: list[Trial] = []
    winner: dict[str, Any] | None = None  # this and the rest are set when the search ends
    label: str = ""
    duels: list[str] = []  # the names of the plans in which the winner meets a table of one strategy
    spec: str | None = None
    in_session: bool = False  # the strategy's class is in no file
    play: str = ""  # the command that plays the winner


@dataclass(frozen=True)
class WinnerResult:
    games: int
    repetitive: bool  # most of the fresh games were repeats of each other
    gain: Lead  # over the starting parameters, on the same deals
    field: list[Lead]  # over each strategy at its tables
    duels: list[Lead]  # over each strategy, when that fills all the other seats
    option_rates: list[Lead]  # by option: how often it is taken when on offer, beside the start

    def as_json(self, payoff: str) -> dict[str, Any]:
        """`payoff` is `win_rate`, or `score` in a game without winners."""

        def beside(each: Lead, subject: str, rate: str) -> dict[str, Any]:
            return {
                subject: each.subject,
                "winner": each.own.as_json(rate),
                "other": each.other.as_json(rate),
                **each.estimate.as_json("lead"),
                "significant": each.significant,
                "verdict": each.verdict,
            }

        return {
            "fresh_games": self.games,
            payoff: json_number(self.gain.own.value),
            "gain": beside(self.gain, "strategy", payoff),
            "field": [beside(each, "strategy", payoff) for each in self.field],
            "duels": [beside(each, "strategy", payoff) for each in self.duels],
            "options": [beside(each, "option", "taken") for each in self.option_rates],
        }


def block_name(side: str, block: int) -> str:
    return f"options_{side}_{block + 1}"


def measure(row_source: RowSource, duel_names: Sequence[str]) -> WinnerResult | None:
    """None if the fresh games were never played."""
    gain, field, games = None, None, 0
    distinct: set[float] = set()
    for winner, start in row_source.paired(SIDES):
        about = start.metadata
        gain = gain or PairedRates(about.cycle, about.strategies[:1], about.is_scored, about.turns)
        gain.add(winner.first, wins_and_seats(winner, [0]), wins_and_seats(start, [0]))
        field = None if winner.metadata.kind.one_side else at_its_tables(field, winner)
        distinct.update(winner.of_games("moves_hash")[: max(0, DISTINCT_COUNTED - games)].tolist())
        games, metadata = games + len(winner), winner.metadata
    if gain is None:
        return None
    duels: dict[str, PairedRates] = {}
    for name, rows in row_source.sequential(duel_names):
        duels[name] = at_its_tables(duels.get(name), rows)
    groups = [
        gain.leads(),
        field.leads() if field else [],
        [pairs.leads()[0] for pairs in duels.values()],
        _option_rates(row_source),
    ]
    judged = iter(corrected([lead for group in groups for lead in group], widen=True))
    gains, others, duelled, option_rates = ([next(judged) for _ in group] for group in groups)
    shown = replace(gains[0], own=as_shown(gains[0].own, metadata), other=as_shown(gains[0].other, metadata))
    varied = max(len(distinct), len(row_source.totals(SIDES[0]).chance_hashes))
    return WinnerResult(games, is_repetitive(varied, games), shown, others, duelled, option_rates)


def _option_rates(row_source: RowSource) -> list[Lead]:
    names = [block_name(side, block) for block in range(BLOCKS) for side in SIDES]
    if len({name for name, _ in row_source.sequential(names)}) < len(names):
        return []
    tallies = [row_source.totals(name).options for name in names]
    option_rates = []
    for option in sorted({option for tally in tallies for option in tally}):
        counts = np.array([tally.get(option, [0, 0])[:2] for tally in tallies], dtype=float).reshape(BLOCKS, 2, 2)
        if (counts[:, :, 0] > 0).sum(axis=0).min() > BLOCKS // 2:  # else it is too rarely on offer to compare
            option_rates.append(of_blocks(option, counts))
    return option_rates

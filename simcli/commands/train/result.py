"""What a training gave."""

from __future__ import annotations

from dataclasses import dataclass

import msgspec

from simcli.learning.player_file import Assessment
from simcli.running.row_source import RowSource
from simcli.stats.estimate import Estimate
from simcli.stats.paired import win_rates


class Habit(msgspec.Struct):
    """How the player treats one option, with itself in every seat. A move that was forced does not count."""

    option: str
    per_game: Estimate  # the times that one seat takes it
    share_of_offers: float
    first_round: Estimate  # in which a seat first takes it, if it does


class TrainRecord(msgspec.Struct):
    effort: str  # empty if -n has set the budget
    games: int = 0  # that it trained on
    assessment: Assessment | None = None
    mixes: bool = False  # it spreads its choices, since a rival could otherwise read it
    player: str | None = None  # its file
    curve: dict[str, int] = {}  # by the name of a plan: after how many games its copy of the player was made
    against: dict[str, str] = {}  # by opponent: the name of the plan
    habits: list[Habit] = []
    next: str = ""


@dataclass(frozen=True)
class Strength:
    curve: dict[int, Estimate]  # by games of training
    against: dict[str, Estimate]  # with one side: what a table of each other player gets


def measure(row_source: RowSource, record: TrainRecord) -> Strength:
    rates = win_rates(row_source, [*record.curve, *record.against.values()])
    return Strength(
        {games: rates[name] for name, games in record.curve.items() if name in rates},
        {label: rates[name] for label, name in record.against.items() if name in rates},
    )

"""`value`: what is one more of each card worth, and are the exchange rates right?"""

from __future__ import annotations

from typing import Unpack

from simcli.commands import driver
from simcli.commands.base import Command
from simcli.commands.command_lines import (
    count_arguments,
    plan_arguments,
)
from simcli.commands.options import Keywords, Names, listed_names
from simcli.commands.results import Results
from simcli.commands.value import report
from simcli.commands.value.result import ValueRecord, design, measure
from simcli.loading.games import GameSpec
from simcli.plans.metadata import RunMetadata
from simcli.plans.options import PlanOptions
from simcli.report.document import Document
from simcli.running.row_source import RowSource


def value(game: GameSpec, card: Names = None, **options: Unpack[Keywords]) -> Results:
    """Gives one player one more of each card, and returns `values` and `rates` as DataFrames.

    `card` picks cards. The other keywords are those of `simcli.run`; `games` counts for each card.
    """
    return driver.execute("value", game=game, card=card, **options).results()


class ValueCommand(Command[ValueRecord]):
    record_type = ValueRecord

    def __init__(self, options: PlanOptions, card: Names = None) -> None:
        self.plan, wanted = options.plan(), listed_names(card)
        self.plans, self.record = design(self.plan, wanted)
        picked = [word for each in self.record.cards if wanted for word in ("--card", each)]
        self.arguments = [*plan_arguments(self.plan, options), *picked, *count_arguments(self.plan)]
        self.own_options = {"--card": list(self.record.cards)}

    def heading(self) -> Document:
        return report.heading(self.metadata, self.record, self.plan.games)

    @staticmethod
    def report(row_source: RowSource, metadata: RunMetadata, record: ValueRecord) -> Document:
        return report.document(measure(row_source, record), metadata, record)

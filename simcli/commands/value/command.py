"""`value`: what is one more of each card worth, and are the exchange rates right?"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

from simcli.commands import driver
from simcli.commands.base import Command
from simcli.commands.command_lines import (
    count_arguments,
    plan_arguments,
)
from simcli.commands.options import Keywords, Names, listed_names
from simcli.commands.results import Results
from simcli.commands.session import Session
from simcli.commands.value import report
from simcli.experiments.budget import effort_for
from simcli.experiments.context import Experiments
from simcli.experiments.exchanges.in_play import InPlayExperiment
from simcli.experiments.exchanges.result import BASELINE, ValueRecord, by_judge, design
from simcli.experiments.judges import Judges
from simcli.loading.games import GameSpec
from simcli.loading.players import Player
from simcli.plans.lineup import Lineup
from simcli.plans.metadata import RunMetadata
from simcli.plans.options import PlanOptions, players_at_hand
from simcli.report.document import Document
from simcli.running.row_source import RowSource

JUDGES = 2  # without -p, this many good players are heard


def value(game: GameSpec, card: Names = None, **options: Unpack[Keywords]) -> Results:
    """Gives a player more of each card, and returns `values`, `rates`, `by_round` and `exchanges` as DataFrames.

    `card` picks cards. The other keywords are those of `simcli.run`; `games` counts for each card.
    """
    return driver.execute("value", game=game, card=card, **options).results()


class ValueCommand(Command[ValueRecord]):
    record_type = ValueRecord

    def __init__(self, options: PlanOptions, card: Names = None) -> None:
        self.plan, wanted = options.plan_for_judges(), listed_names(card)
        self.plans, self.record = design(self.plan, wanted)
        picked = [word for each in self.record.cards if wanted for word in ("--card", each)]
        self._games_given, self._judges = options.games is not None, self.plan.everybody
        self.record.picks = not options.names_players and len(players_at_hand(self.plan)) > 1
        counts = count_arguments(self.plan)[2 if self.record.picks and not self._games_given else 0 :]
        self.arguments = [*plan_arguments(self.plan, options), *picked, *counts]
        self.own_options = {"--card": list(self.record.cards), "the choice of players": self.record.picks or None}
        if self.record.picks:
            self._designed, self.plans = self.plans, {}

    def heading(self) -> Document:
        return report.heading(self.metadata, self.record, self.plan.games)

    def play(self, session: Session) -> Document:
        effort, baselines = effort_for(self.plan, "quick", None), {"": BASELINE}
        if self.record.picks:
            effort = effort.scaled(min(1.0, self.plan.games / effort.each))
            context = Judges(self.plan, effort, session.row_source, "judges_", picks=True)
            self._judges, plans = tuple(context.ranked[:JUDGES]), {}
            for number, judge in enumerate(self._judges):
                prefix = self.record.judges[judge.label] = "second_" * number
                games = (
                    self.plan.games if self._games_given else context.plan_for([judge], (), self.plan.games, 0).games
                )
                for name, plan in self._designed.items():
                    plans[prefix + name] = replace(plan, players=(judge,), mixed=False, games=games)
                self.record.receivers = Lineup.of(plans[prefix + BASELINE]).gift_seats
            session.row_source.plans |= plans
            baselines = {label: prefix + BASELINE for label, prefix in self.record.judges.items()}
        experiments = Experiments(self.plan, effort, session.row_source)
        asked = list(self.record.cards), self.record.listed, True
        in_play = {
            label: InPlayExperiment(experiments, session.row_source.plans[name], name.removesuffix(BASELINE))
            for label, name in baselines.items()
        }
        arms = [arm for each in in_play.values() for arm in each.arms(*asked).values()]
        session.console.expect([*arms, *session.row_source.unplayed()])
        for label, experiment in in_play.items():
            self.record.in_play[label] = experiment.run(*asked)
        self.record.is_weak = session.is_beaten(self.judges())
        return super().play(session)

    def judges(self) -> Sequence[Player]:
        return self._judges[:1] if self.record.picks else self._judges

    @staticmethod
    def report(row_source: RowSource, metadata: RunMetadata, record: ValueRecord) -> Document:
        return report.document(by_judge(row_source, record), metadata, record)

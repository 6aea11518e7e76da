"""`decks`: what will players build?"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

from simcli.commands import driver
from simcli.commands.base import Command
from simcli.commands.command_lines import count_arguments, plan_arguments
from simcli.commands.decks import report
from simcli.commands.decks.result import DecksRecord
from simcli.commands.options import Keywords
from simcli.commands.results import Results
from simcli.commands.session import Session
from simcli.errors import InputError
from simcli.experiments.budget import effort_for
from simcli.experiments.decks import metagame
from simcli.experiments.judges import Judges
from simcli.inputs import deck_files
from simcli.loading.games import GameSpec
from simcli.loading.players import Player
from simcli.plans.metadata import RunMetadata
from simcli.plans.options import PlanOptions
from simcli.report.document import Document
from simcli.report.shell import command_line
from simcli.running.row_source import RowSource
from simcli.storage.folder import safe_name


def decks(game: GameSpec, **options: Unpack[Keywords]) -> Results:
    """Searches for the decks that players would build, and returns `decks`, `matchups` and `deck_cards` as DataFrames.

    `games` counts the games of each matchup, and the search is in proportion. The other keywords are those of
    `simcli.run`.
    """
    return driver.execute("decks", game=game, **options).results()


class DecksCommand(Command[DecksRecord]):
    record_type = DecksRecord

    def __init__(self, options: PlanOptions) -> None:
        self.plan, self._options = options.plan_for_judges(metagame.USUAL), options
        if why := metagame.why_no_decks(self.plan.build_game()):
            raise InputError(why)
        if self.plan.position is not None:
            raise InputError("A position has its decks dealt already, so decks cannot start --from one.")
        self.record = DecksRecord(not options.names_players)
        self.arguments = [*plan_arguments(self.plan, options), *count_arguments(self.plan)]
        self.own_options = {"-n": self.plan.games}

    def heading(self) -> Document:
        return report.heading(self.metadata, self.record)

    def play(self, session: Session) -> Document:
        record, plan = self.record, self.plan
        judges = Judges(plan, effort_for(plan, "quick", None), session.row_source, picks=record.picks)
        if record.picks:
            plan = replace(plan, players=(judges.ranked[0],), mixed=True)
            record.judge = plan.players[0].label
        self._judges = plan.everybody
        record.metagame = found = metagame.search(judges, plan)
        for deck in (deck for deck in found.decks if deck.is_found and session.folder is not None):
            assert session.folder is not None
            name = f"{safe_name(deck.name)}.txt"
            name = f"deck_{len(record.files) + 1}.txt" if name == "_.txt" or name in record.files.values() else name
            session.folder.write(name, f"# {deck.name}\n{deck_files.written(deck.cards)}")
            record.files[deck.name] = name
        typed = plan_arguments(self.plan, replace(self._options, roles=None))
        record.tune = command_line(["tune", *typed, "--goal", "no_dominant_deck"])
        if session.folder is not None and record.files and (rival := next(d for d in found.decks if not d.is_found)):
            pair = [str(session.folder.path / next(iter(record.files.values()))), rival.name]
            if rival.name in self.plan.about.roles:
                record.run = command_line(["run", *typed, *(word for each in pair for word in ("--roles", each))])
        return super().play(session)

    def judges(self) -> Sequence[Player]:
        return self._judges

    @staticmethod
    def report(row_source: RowSource, metadata: RunMetadata, record: DecksRecord) -> Document:
        return report.document(metadata, record)

"""`compare`: did this change make a real difference?"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

from simcli.commands import driver
from simcli.commands.base import Command
from simcli.commands.command_lines import (
    count_arguments,
    game_argument,
    plan_arguments,
    rule_arguments,
)
from simcli.commands.compare import edits, report
from simcli.commands.compare.result import SIDES, CompareRecord, measure, with_uses
from simcli.commands.options import Keywords
from simcli.commands.results import Results
from simcli.commands.session import Session
from simcli.engine.about import WHO_PLAYS
from simcli.engine.rule_set import RuleSet, RulesSource, Settings, pairs
from simcli.errors import InputError
from simcli.inputs import files, names
from simcli.loading.games import FILE, GameSpec
from simcli.loading.players import Player
from simcli.plans.metadata import RunMetadata
from simcli.plans.options import PlanOptions, check_table
from simcli.plans.plan import Plan
from simcli.report.document import Document
from simcli.running.row_source import RowSource, StoredRows
from simcli.storage.folder import HEADER, Folder
from simcli.storage.reader import StoredRun


def compare(
    game: GameSpec, change: Settings = None, *, to: RulesSource | GameSpec = None, **options: Unpack[Keywords]
) -> Results:
    """Plays the same deals before and after a change, and returns `differences` as a DataFrame.

    `to` is another set of rules or another version of the game, and `change` sets single keys afterwards. If `game` and
    `to` are the folders of two runs, it compares their stored games. The other keywords are those of `simcli.run`.
    """
    return driver.execute("compare", game=game, change=change, to=to, **options).results()


def _is_folder(spec: object) -> bool:
    """A preset or a game goes before a folder of the same name that holds no run."""
    if not isinstance(spec, str | os.PathLike):
        return False
    path = files.located(spec)
    return path.name == HEADER or os.path.isfile(path / HEADER) or (os.path.isdir(path) and len(path.parts) > 1)


def _is_game(spec: object) -> bool:
    return isinstance(spec, type) or (isinstance(spec, str | os.PathLike) and bool(FILE.fullmatch(os.fspath(spec))))


def _opened(spec: Any) -> StoredRun:
    folder = Folder.open(spec)
    folder.check_valid()
    if (command := folder.header.get("command")) != "run":
        hint = "".join(f" One of its subfolders will do, such as {folder.path / name}" for name in folder.parts()[:1])
        raise InputError(f"{folder.path} comes from simcli {command}, and compare needs the folder of one run.{hint}")
    run = StoredRun(folder)
    if not run.totals.games:
        raise InputError(f"{folder.path} holds no finished game.")
    return run


def _record(old: edits.Stored, new: edits.Stored, versions: Sequence[str]) -> CompareRecord:
    cards = sorted({edits.card_of(key) for key in (*old["rules"], *new["rules"])} - {""})
    return CompareRecord(edits.changed_rules(old, new), cards, list(versions), edits.between(old, new))


class CompareCommand(Command[CompareRecord]):
    record_type = CompareRecord

    def __init__(self, options: PlanOptions, change: Settings = None, to: Any = None) -> None:
        changes = dict(pairs(change, "--change"))
        if _is_folder(options.game) or _is_folder(to):
            self._read_folders(options, changes, to)
            return
        usual = options.plan()
        before = replace(usual, adaptations=usual.siblings)
        self.plan = usual if usual.about.is_python else before  # its players are challenged, and may have been already
        if not changes and to is None:
            raise InputError("Say what to compare with: --change KEY=VALUE, or --to GAME.py, a preset or a rules file.")
        if any(names.fold(key) == "seats" for key in changes):
            raise InputError("Tables of different sizes cannot be paired. Use: simcli sweep GAME --vary seats=...")
        after, afterwards, versions = before, options, []
        if _is_game(to):
            after, afterwards = self._other_version(before, options, to), replace(options, game=to)
            versions, to = [game_argument(each) for each in (before, after)], None
        elif to is not None:
            afterwards = replace(options, rules=to, set=None)
        rules = (after.rule_set() if to is None else RuleSet.resolve(before.about, to)).changed(change)
        rules = rules.changed(
            {key: after.rules[key] for key in WHO_PLAYS if after.rules.get(key) and key not in changes}
        )
        after = replace(after, preset=rules.preset, rules=rules.values)
        check_table(after, rules)

        self.plans = dict(zip(SIDES, (before, after), strict=True))
        self.record = _record(before.stored(), after.stored(), versions)
        self.own_options = {"the change": {key: new for key, (_, new) in self.record.changed.items()}}
        self.own_options |= {"the code and cards of --to": after.game.digest} if versions else {}
        typed = plan_arguments(before, options)
        self.run_arguments = {"before": typed, "after": plan_arguments(after, afterwards, changes)}
        own = rule_arguments("--to", "--change", rules.preset, versions[1] if versions else to, change)
        self.arguments = typed + own + count_arguments(before)

    @staticmethod
    def _other_version(before: Plan, options: PlanOptions, game: GameSpec) -> Plan:
        after = replace(options, game=game, seats=before.seats, games=before.games).plan()
        old, new = ([each.label for each in plan.everybody] for plan in (before, after))
        if old != new:
            raise InputError(
                f"The old version is played by {names.listing(old)}, and the new one by {names.listing(new)}. "
                "Name the same players for both with -p, as in: -p learned"
            )
        return replace(after, adaptations=before.adaptations)

    def _read_folders(self, options: PlanOptions, changes: Mapping[str, Any], to: Any) -> None:
        for spec in (options.game, to):
            if spec is None or _is_game(spec):
                raise InputError("A run's folder can only be compared with another: simcli compare FOLDER --to FOLDER")
        runs = dict(zip(SIDES, map(_opened, (options.game, to)), strict=True))
        given = [key for key, value in vars(options).items() if key != "game" and value and value != "0"]
        if unused := [*given, *["change"] * bool(changes)]:
            raise InputError(f"Two folders' games are played already, so --{unused[0].replace('_', '-')} cannot apply.")
        old, new = runs.values()
        if old.plan.seats != new.plan.seats:
            raise InputError(
                f"One run has {old.plan.seats} seats and the other {new.plan.seats}, so they cannot be compared."
            )
        self.plays, self.plan, self.metadata = False, old.plan, old.metadata
        self.record = record = _record(
            old.folder.header, new.folder.header, [str(each.folder.path) for each in (old, new)]
        )
        record.is_paired = all(
            getattr(old.metadata, key) == getattr(new.metadata, key) for key in ("seed", "cycle", "repeats")
        )
        rows = StoredRows(old.folder, runs)
        record.comparison = with_uses(measure(rows, record.is_paired), rows, record.cards)
        self.arguments = [record.versions[0], "--to", record.versions[1]]

    def heading(self) -> Document:
        stored = self.record.comparison
        return report.heading(self.metadata, self.record, stored.games if stored else self.plan.games)

    def judges(self) -> Sequence[Player]:
        return self.plan.everybody if self.plays else ()

    def play(self, session: Session) -> Document:
        if self.plays and self.record.versions and any(each.lesson for each in self.plan.everybody):
            session.row_source.prepare(SIDES)
            self.record.started_over = session.learned.trainer.has_started_over
        return super().play(session)

    @staticmethod
    def report(row_source: RowSource, metadata: RunMetadata, record: CompareRecord) -> Document:
        comparison = record.comparison or with_uses(measure(row_source), row_source, record.cards)
        return report.document(comparison, metadata, record)

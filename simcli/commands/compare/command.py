"""`compare`: did this change make a real difference?"""

from __future__ import annotations

from dataclasses import replace
from typing import Unpack

from simcli.commands import driver
from simcli.commands.base import Command
from simcli.commands.command_lines import (
    count_arguments,
    plan_arguments,
    rule_arguments,
)
from simcli.commands.compare import report
from simcli.commands.compare.result import SIDES, CompareRecord, measure
from simcli.commands.options import Keywords
from simcli.commands.results import Results
from simcli.engine.rule_set import RuleSet, RulesSource, Settings, pairs
from simcli.errors import InputError
from simcli.inputs import names
from simcli.loading.games import GameSpec
from simcli.plans.metadata import RunMetadata
from simcli.plans.options import PlanOptions, check_table
from simcli.report.document import Document
from simcli.running.row_source import RowSource


def compare(game: GameSpec, change: Settings = None, *, to: RulesSource = None, **options: Unpack[Keywords]) -> Results:
    """Plays the same deals under two sets of rules, and returns `differences` as a DataFrame.

    The second set is `to`, or else the first, with the keys of `change`. The other keywords are those of `simcli.run`.
    """
    return driver.execute("compare", game=game, change=change, to=to, **options).results()


class CompareCommand(Command[CompareRecord]):
    record_type = CompareRecord

    def __init__(self, options: PlanOptions, change: Settings = None, to: RulesSource = None) -> None:
        usual = options.plan()
        self.plan = before = replace(usual, adaptations=usual.siblings)
        changes = list(pairs(change, "--change"))
        if not changes and to is None:
            raise InputError("Say what to compare with: --change KEY=VALUE, or --to PRESET|FILE.")
        if any(names.fold(key) == "seats" for key, _ in changes):
            raise InputError("Tables of different sizes cannot be paired. Use: simcli sweep GAME --vary seats=...")
        rules = before.rule_set()
        rules = (rules if to is None else RuleSet.resolve(rules.about, to)).changed(change)
        after = replace(before, preset=rules.preset, rules=rules.values)
        check_table(after, rules)

        self.plans = dict(zip(SIDES, (before, after), strict=True))
        changed = {key: new for key, new in after.rules.items() if new != before.rules[key]}
        self.record = CompareRecord({key: (before.rules[key], new) for key, new in changed.items()})
        self.own_options = {"the change": changed}
        typed, afterwards = (
            plan_arguments(before, options),
            options if to is None else replace(options, rules=to, set=None),
        )
        self.run_arguments = {"before": typed, "after": plan_arguments(after, afterwards, dict(changes))}
        self.arguments = typed + rule_arguments("--to", "--change", rules.preset, to, change) + count_arguments(before)

    def heading(self) -> Document:
        return report.heading(self.metadata, self.record, self.plan.games)

    @staticmethod
    def report(row_source: RowSource, metadata: RunMetadata, record: CompareRecord) -> Document:
        return report.document(measure(row_source), metadata, record)

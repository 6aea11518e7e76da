"""`compare`: did this change make a real difference?"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from simcli.commands import study
from simcli.commands.command_lines import plan_arguments, rule_arguments
from simcli.commands.compare import report as compare_report
from simcli.commands.compare import result as analysis
from simcli.commands.options import RunOptions
from simcli.commands.results import Results
from simcli.commands.scope import command
from simcli.commands.session import split_options
from simcli.engine.rule_set import RuleSet, RulesSource, Settings, pairs
from simcli.errors import InputError
from simcli.inputs import names
from simcli.loading.games import GameSpec
from simcli.plans.metadata import RunMetadata
from simcli.plans.options import PlanOptions, check_table
from simcli.report.document import Document
from simcli.running.row_source import RowSource


def compare(game: GameSpec, change: Settings = None, *, to: RulesSource = None, **options: Any) -> Results:
    """Plays the same deals under two sets of rules, and returns `differences` as a DataFrame.

    The second set is `to`, or else the first, with the keys of `change`. The other keywords are those of `simcli.run`.
    """
    return execute(*split_options({"game": game, **options}), change, to).results()


@command
def execute(options: PlanOptions, run_options: RunOptions, change: Settings, to: RulesSource) -> study.Studied:
    before = options.plan()
    changes = list(pairs(change, "--change"))
    if not changes and to is None:
        raise InputError("Say what to compare with: --change KEY=VALUE, or --to PRESET|FILE.")
    if any(names.fold(key) == "seats" for key, _ in changes):
        raise InputError("Tables of different sizes cannot be paired. Use: simcli sweep GAME --vary seats=...")
    rules = before.rule_set()
    rules = (rules if to is None else RuleSet.resolve(rules.about, to)).changed(change)
    after = replace(before, preset=rules.preset, rules=rules.values)
    check_table(after, rules)

    words = plan_arguments(before, options)
    afterwards = options if to is None else replace(options, rules=to, set=None)
    run_words = {"before": words, "after": plan_arguments(after, afterwards, dict(changes))}
    words = words + rule_arguments("--to", "--change", rules.preset, to, change)
    setting = {
        "changed": {key: [before.rules[key], new] for key, new in after.rules.items() if new != before.rules[key]}
    }
    plans = dict(zip(analysis.SIDES, (before, after), strict=True))
    asked = {"the change": {key: new for key, (_, new) in setting["changed"].items()}}
    return study.execute(
        study.Study("compare", before, words, plans, run_words, setting, compare_report.heading, report, asked),
        run_options,
    )


def report(row_source: RowSource, metadata: RunMetadata, setting: Mapping[str, Any]) -> tuple[Document, dict[str, Any]]:
    comparison = analysis.measure(row_source)
    return compare_report.document(comparison, metadata, setting), comparison.as_json()

"""`tune`: what is the smallest change that fixes it?"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from typing import Any

from simcli.commands import study
from simcli.commands.balance.check import Claim, Diagnosis
from simcli.commands.command_lines import count_arguments, plan_arguments, vary_arguments
from simcli.commands.options import RunOptions
from simcli.commands.results import Results
from simcli.commands.scope import command
from simcli.commands.session import Session, split_options
from simcli.commands.sweep import grid
from simcli.commands.tune import goals, levers
from simcli.commands.tune import report as tune_report
from simcli.commands.tune.search import EVOLVE_TRIALS, FINALISTS, FRESH, PLAY_OFF, Tuner
from simcli.compiled import is_compiled
from simcli.errors import InputError
from simcli.inputs import values
from simcli.loading.games import GameSpec
from simcli.plans.metadata import RunMetadata
from simcli.plans.options import PlanOptions
from simcli.plans.plan import Plan
from simcli.report.document import Document
from simcli.report.rules_text import changes_toml
from simcli.report.shell import command_line
from simcli.running.row_source import RowSource
from simcli.stats.summary import Summary

FILE = "rules.toml"
DEFAULT_GAMES = 2_000
PLAIN_GAMES = 600
DEFAULT_TRIALS = 96
MAX_TRIALS = 5_000

Goals = str | Iterable[str] | Mapping[str, Any] | None


def tune(
    game: GameSpec, vary: grid.Vary | None = None, goal: Goals = None, *, trials: int | None = None, **options: Any
) -> Results:
    """Searches for the smallest change of the rules that meets the goals, and returns `met`, `rules` and `verified`.

    `games` counts the games of one trial. The other keywords are those of `simcli.run`.
    """
    return execute(*split_options({"game": game, **options}), vary, goal, trials).results()


@command
def execute(
    options: PlanOptions, run_options: RunOptions, vary: grid.Vary | None, goal: Goals, trials: int | str | None
) -> study.Studied:
    plan = options.plan(DEFAULT_GAMES)
    plan = replace(plan, games=PLAIN_GAMES) if options.games is None and plan.about.plain else plan
    count = DEFAULT_TRIALS if trials is None else values.to_count(trials, "--trials", 2, MAX_TRIALS)
    metadata, varied = RunMetadata.of(plan), grid.axes(vary, plan.rule_set()) if vary else {}
    pulled, aims = _levers(plan, varied), goals.parse(_texts(goal), metadata)
    words = [*plan_arguments(plan, options), *vary_arguments(varied)]
    words += [word for each in aims if each.asked for word in ("--goal", each.name)]
    setting: dict[str, Any] = {"levers": pulled, "goals": [each.name for each in aims], "compiled": is_compiled()}
    words += ["--trials", str(count), *count_arguments(plan)]
    asked = {"--vary": pulled, "--goal": setting["goals"], "--trials": count}
    with Session("tune", plan, run_options, words, asked, setting=dict(setting), metadata=metadata.stored()) as session:
        folder = session.folder
        if folder is not None:
            folder.claim(FILE)
        size = min(count * 3 // 2, grid.size(pulled)) * 2 + 4 * (FINALISTS * PLAY_OFF + FRESH) + EVOLVE_TRIALS
        workshop = study.Workshop(session, size * plan.games)
        heading = tune_report.heading(metadata, setting)
        session.announce(heading.title, heading.setup, workshop.expected)
        tuner = Tuner(plan, pulled, aims, workshop.row_source, workshop.plans, workshop.on_plan)
        with workshop.recording(lambda: setting | _searched(tuner)):
            setting |= _result(tuner, tuner.search(count))
            if folder is not None:
                folder.write(
                    FILE, changes_toml(plan.rule_set().changed(setting["rules"]), tune_report.verdict(setting))
                )
                after = replace(options, rules=str(folder.path / FILE), set=None)
                setting["next"] = command_line(["balance", *plan_arguments(plan, after)])
        session.console.expect(workshop.planned)
        return workshop.finish(report, metadata)


def report(row_source: RowSource, metadata: RunMetadata, setting: Mapping[str, Any]) -> tuple[Document, dict[str, Any]]:
    return tune_report.document(metadata, setting), tune_report.data(setting)


def _searched(tuner: Tuner) -> dict[str, Any]:
    return {"trials": [*map(asdict, tuner.trials.values())], "finalists": [*map(asdict, tuner.finalists)]}


def _result(tuner: Tuner, change: dict[str, Any]) -> dict[str, Any]:
    context, claims, adapted, too_weak = tuner.verify(change)
    diagnosis = Diagnosis.of([claim for each in claims.values() for claim in each])
    verdicts = []
    for name, own in claims.items():
        verdict, after = goals.verdict(own, diagnosis)
        before: Claim = goals.verdict(tuner.before[name], Diagnosis())[1]
        verdicts.append({"goal": name, "verdict": verdict, "before": before.stored(), "after": after.stored()})
    line_up, rules = context.line_up, tuner.plan.rule_set()
    summary = Summary.of(line_up.tally, context.row_source.totals(line_up.name), is_compiled())
    return {
        "rules": change,
        "was": {key: [rules.values[key], rules.rule(key).meaning] for key in change},
        "verdicts": verdicts,
        "adapted": adapted,
        "too_weak": too_weak,
        "verified": summary.as_json(),
        "seats": [
            [seat.stored() for seat in each.tables_for_sides()[0].tally.of_kind("seat").values()]
            for each in (tuner.start, context)
        ],
    }


def _levers(plan: Plan, varied: dict[str, list[Any]]) -> dict[str, list[Any]]:
    if grid.SEATS in varied:
        raise InputError("tune changes rules, not the size of the table. Choose that with --seats.")
    given = {key: list(dict.fromkeys([plan.rules[key], *listed])) for key, listed in varied.items()}
    pulled = {key: listed for key, listed in (given or levers.declared(plan.rule_set())).items() if len(listed) > 1}
    if not pulled:
        raise InputError("There is nothing to change. Give a key other values, as in --vary KEY=1:8.")
    return pulled


def _texts(goal: Goals) -> list[str]:
    if isinstance(goal, Mapping):
        return [f"{name}={span if isinstance(span, str) else ':'.join(map(str, span))}" for name, span in goal.items()]
    texts = [goal] if isinstance(goal, str) else list(goal or ())
    return [part for text in texts for part in ([text] if "=" in text or ":" in text else text.split(","))]

"""The document of `tune`."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

import numpy as np

from simcli.commands.balance.report import message
from simcli.commands.tune.result import GoalResult, TuneRecord
from simcli.inputs import names
from simcli.plans.metadata import RunMetadata
from simcli.report import figures, headings
from simcli.report.document import SUMMARY_HEADING, Document, Entry, Plot, Section, Table, csv_heading
from simcli.report.numbers import rule_cell, rule_value
from simcli.stats.estimate import Estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def heading(metadata: RunMetadata, record: TuneRecord) -> Document:
    lines = [*headings.setup_lines(metadata), f"It may change: {', '.join(record.levers)}."]
    return Document(
        headings.headline(metadata, f"a search for a repair, {names.counted(metadata.games, 'game')} a trial"), lines
    )


def verdict(record: TuneRecord) -> str:
    missed = [each.goal for each in record.verdicts if each.verdict == "missed"]
    if missed:
        best = "This is only the nearest change that was found." if record.rules else "No change came nearer."
        return f"The goals were NOT met: on fresh games, it misses {names.listing(missed)}. {best}"
    if not record.rules:
        return "The rules meet the goals as they are."
    return f"Changing {names.counted(len(record.rules), 'rule')} meets the goals, on fresh games."


def document(metadata: RunMetadata, record: TuneRecord) -> Document:
    result = heading(metadata, record)
    result.assumed = metadata.assumed
    result.data = {
        **headings.identity(metadata),
        "met": record.is_met,
        "rules": record.rules,
        "verified": record.verified,
        "goals": [
            {"goal": each.goal, "verdict": each.verdict, "message": message(each.after, False)}
            for each in record.verdicts
        ],
        "adapted": record.adapted or None,
    }
    result.files["trials.csv"] = [
        csv_heading(["trial"], record.levers, ["goals_met", "excess", "loss", "folders", "failure"]),
        *(
            [
                number,
                *(rule_cell(trial.change.get(key, listed[0])) for key, listed in record.levers.items()),
                *(trial.excess <= 0, round(trial.excess, 4), round(trial.loss, 4), trial.folder + "*", trial.failure),
            ]
            for number, trial in enumerate(record.trials)
        ),
    ]
    if not record.verdicts:
        return result
    if record.rules:
        rows = [
            [key, rule_value(record.was[key][0]), rule_value(new), record.was[key][1]]
            for key, new in record.rules.items()
        ]
        result.tables.append(Table("The change", ["key", "was", "becomes", "meaning"], rows, 4))
    result.sections = [
        Section("The goals, on fresh games", [_goal(each, bool(record.rules)) for each in record.verdicts])
    ]
    result.findings = [verdict(record)]
    result.notes = _notes(record)
    result.suggestions = [("To look for other faults under these rules", record.next)] if record.next else []
    before, after = record.seats
    result.files["summary.csv"] = [
        SUMMARY_HEADING,
        *(
            (side, f"seat {seat}", "win_rate", *rate.as_json("value").values())
            for side, rates in (("before", before), ("after", after))
            for seat, rate in enumerate(rates, 1)
        ),
    ]
    spreads = [100 * (max(rate.value for rate in side) - min(rate.value for rate in side)) for side in (before, after)]
    title = f"The best and worst seats are {spreads[0]:.0f} percentage points apart before, and {spreads[1]:.0f} after"
    result.plots = [Plot("seats", title, functools.partial(_draw_seats, before, after))]
    return result


def _goal(each: GoalResult, changed: bool) -> Entry:
    before, after = (message(claim, False) for claim in (each.before, each.after))
    return Entry(f"{each.goal}: {each.verdict}. {after}" + (f" Before: {before}" if changed else ""))


def _notes(record: TuneRecord) -> list[str]:
    notes = [
        f"It tried {names.counted(len(record.trials), 'set')} of rules. Another change, or a smaller one, may exist."
    ]
    if any(each.verdict == "met, narrowly" for each in record.verdicts):
        notes.append(
            "Narrowly means that the estimate meets the goal, but its interval does not. A larger -n may tell."
        )
    if record.adapted:
        notes.append(f"Seats, roles and endings were also checked with {record.adapted}, adapted to these rules.")
    elif record.too_weak:
        notes.append(f"Only the line-up has tried these rules. {record.too_weak}, so it is too weak to be a check.")
    else:
        notes.append("No player that adapts to the rules is at hand, so only the line-up has tried them.")
    if failed := [trial for trial in record.trials if trial.failure]:
        notes.append(
            f"The game failed under {len(failed)} of them, which trials.csv lists. The first: {failed[0].failure}"
        )
    if not record.is_met:
        notes.append("More --trials, or other keys with --vary, may do better.")
    return notes


def _draw_seats(before: list[Estimate], after: list[Estimate], figure: Figure) -> None:
    axes, seats = figure.subplots(), np.arange(1, len(before) + 1)
    for shift, side, label, colour in ((-0.2, before, "before", "#AAAAAA"), (0.2, after, "after", figures.colour(0))):
        shown = [rate.scaled(100) for rate in side]
        axes.bar(
            seats + shift,
            [rate.value for rate in shown],
            0.38,
            yerr=figures.error_bars(shown),
            capsize=3,
            color=colour,
            label=label,
        )
    axes.set_xticks(seats, [f"seat {seat}" for seat in seats])
    axes.set_ylabel("win rate (%)")
    axes.grid(axis="y")
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1.0), ncols=2)

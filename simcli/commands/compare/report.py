"""The document of `compare`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from simcli.commands.compare import sides
from simcli.commands.compare.result import SIDES, CompareRecord, Comparison, Difference
from simcli.inputs import names
from simcli.plans.metadata import RunMetadata
from simcli.report import figures, headings, judging_text, measure_text, numbers
from simcli.report.document import SUMMARY_HEADING, Document, Plot, Table
from simcli.stats.measures import MIN_RATE_GAP

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_SENTENCES = 5
MOST_DETAILS = 8
MOST_CHANGES = 12


def heading(metadata: RunMetadata, record: CompareRecord, games: int) -> Document:
    changes = [
        f"{key} from {numbers.rule_value(old) or 'nothing'} to {numbers.rule_value(new) or 'nothing'}"
        for key, (old, new) in record.changed.items()
    ]
    lines = [f"Before: {record.versions[0]}. After: {record.versions[1]}."] if record.versions else []
    deals = ", on the same deals" * (not record.versions)
    lines += [f"Changed{deals}: {names.shortened(changes, MOST_CHANGES)}."] * bool(changes) + record.edits.sentences
    if not changes and not record.edits.sentences:
        lines.append(
            "The two versions have the same rules, cards and code." if lines else "The two sets of rules are the same."
        )
    count = names.counted(games, "game")
    return Document(headings.headline(metadata, f"{count} before and after"), [*headings.setup_lines(metadata), *lines])


def document(comparison: Comparison, metadata: RunMetadata, record: CompareRecord) -> Document:
    result, everything = heading(metadata, record, comparison.games), comparison.differences
    result.data = {**headings.identity(metadata), **comparison.as_json()}
    result.data["edits"] = {
        "rules": {key: list(pair) for key, pair in record.changed.items()},
        "other": record.edits.sentences,
    }
    rows = [
        [
            d.measure.name,
            d.before.value,
            d.after.value,
            d.estimate.value,
            *d.estimate.bounds(),
            d.significant,
            d.verdict,
        ]
        for d in everything
    ]
    result.files = {
        "differences.csv": [
            ["measure", "before", "after", "difference", "low", "high", "significant", "verdict"],
            *rows,
        ],
        "summary.csv": [SUMMARY_HEADING, *(["differences", row[0], "difference", *row[3:6]] for row in rows)],
    }
    result.assumed = {key: value for key, value in metadata.assumed.items() if key not in record.changed}
    if not comparison.games:
        return result
    alone = len(metadata.strategies) == 1  # then its win rate only says how many games have a winner
    main = [each for each in everything if each.measure.is_main and not (alone and each.measure.kind == "strategy")]
    details = _largest([each for each in everything if not each.measure.is_main and each.verdict == "changed"])
    result.tables = [
        _table(f"{'How the table does' if metadata.kind.one_side else 'Who wins'}, and how games end", main)
    ]
    if details:
        result.tables.append(_table("The details of play that changed most", details[:MOST_DETAILS]))
    result.findings = _findings(main, details, comparison)
    result.plots = [_plot(main, metadata.is_scored)]
    sides.add_matchups(result, comparison, metadata.seats)
    sides.add_uses(result, comparison.uses)
    result.tables += _edits(record)
    result.equal_player = comparison.obstacle.best if comparison.obstacle else None
    result.notes = [
        f"The intervals are widened for making {len(everything)} comparisons at once. A change matters from "
        f"{numbers.RATE_GAP} in a rate, or a tenth of a mean.",
        *judging_text.disagreement(
            (f"the change in {measure_text.in_words(each.measure)}", each.estimate, measure_text.units(each.measure)[1])
            for each in main
        ),
        *(c.sentence for c in metadata.caveats if not any(key.startswith(c.prefix) for key in record.changed)),
    ]
    result.notes[:0] = _conditions(record, metadata)
    return result


def _edits(record: CompareRecord) -> list[Table]:
    values = [[key, *map(numbers.rule_value, pair)] for key, pair in record.changed.items()]
    tables = [
        Table("The rules and cards that were changed", ["key", *SIDES], values, 3, in_terminal=False),
        Table("The lines that were edited", SIDES, record.edits.code, 2, in_terminal=False),
    ]
    return [table for table in tables if table.rows]


def _conditions(record: CompareRecord, metadata: RunMetadata) -> list[str]:
    notes = []
    if other := record.edits.other_play:
        notes.append(f"Warning: the two also differ in {names.listing(other)}, which may explain any difference.")
    if record.versions and record.is_paired:
        notes.append("Both had the same seeds, and so the same deals wherever the edit leaves the set-up alone.")
    elif record.versions:
        notes.append("The two runs had other seeds or seatings. With the same ones, smaller changes would show.")
    if record.started_over:
        notes.append("The edit changes good play so much that the new version's players were trained from nothing.")
    elif record.started_over is not None:
        notes.append("The new version's players went on from those of the old one.")
    elif record.comparison and "learned" in " ".join(metadata.strategies):
        notes.append("Each run has its own learned players. Two games' files are compared with the same ones.")
    return notes


def _largest(differences: Sequence[Difference]) -> list[Difference]:
    return sorted(differences, key=lambda each: (not each.measure.is_about_winning, -round(each.size, 9)))


def _table(title: str, differences: Sequence[Difference]) -> Table:
    rows = []
    for each in differences:
        unit, change_unit = measure_text.units(each.measure)
        values = [
            numbers.value(side, unit) if unit or side.variance else f"{side.value:,g}"
            for side in (each.before, each.after)
        ]
        rows.append([each.measure.name, *values, *numbers.change_parts(each.estimate, change_unit), each.verdict])
    return Table(title, ["measure", "before", "after", "change", "interval", "verdict"], rows)


def _sentence(each: Difference) -> str:
    unit = measure_text.units(each.measure)[0]
    way = "rises" if each.estimate.value > 0 else "falls"
    ends = f"from {numbers.value(each.before, unit)} to {numbers.value(each.after, unit)}"
    return f"{measure_text.capitalised(measure_text.in_words(each.measure))} {way} {ends}"


def _verdict(main: Sequence[Difference], details: Sequence[Difference]) -> str:
    verdicts = {each.verdict for each in main}
    if "changed" in verdicts:
        return "The change makes a real difference"
    if "inconclusive" not in verdicts:
        return "The change makes no difference that matters to the results or to how games end" + (
            ", but it does change play" if details else ""
        )
    if details or any(each.significant for each in main):
        return "The change makes a real difference, but these games do not show one that matters to the results"
    if any(each.estimate.trainings_differ and each.verdict == "inconclusive" for each in main):
        return "The trainings disagree too much to say whether the change makes a difference"
    if any(each.size >= 1 and each.estimate.deviations for each in main):
        return "The change may make a difference, but more trainings or games are needed to be sure"
    if not all(each.could_differ for each in main):
        return "These games show no difference, but cannot rule one out"
    return "These games show no difference, but are too few to rule one out"


def _findings(main: Sequence[Difference], details: Sequence[Difference], comparison: Comparison) -> list[str]:
    told, obstacle = sides.fairness(comparison), comparison.obstacle
    lines = [_verdict(main, details) + ".", *told.values(), *sides.still_uneven(comparison, told)]
    kinds = {each.measure.kind for each in main if each.measure.name in told}
    changed = [each for each in main if each.verdict == "changed" and each.measure.kind not in kinds]
    # The largest of each kind, so that a family of win rates does not crowd out the length of the game.
    for each in list({each.measure.kind: each for each in reversed(_largest(changed))}.values())[::-1][:MOST_SENTENCES]:
        change = numbers.with_interval(each.estimate, measure_text.units(each.measure)[1], signed=True)
        lines.append(f"{_sentence(each)}: {change}.")
    for verdicts, opening in (
        (("same", "slightly"), "No change that matters in"),
        (("inconclusive",), "Too few games to say whether it matters for"),
    ):
        some = [each.measure for each in main if each.verdict in verdicts and each.could_differ]
        if some and len(some) < len(main):
            lines.append(f"{opening}: {measure_text.together(some, (each.measure for each in main))}.")
    return lines + ([obstacle.sentence("that a win rate stays the same")] if obstacle else [])


def _plot(main: Sequence[Difference], is_scored: bool) -> Plot:
    scores = [each for each in main if is_scored and each.measure.kind == "player"]
    rates = scores or [each for each in main if each.measure.is_rate]
    unit, band = ("", scores[0].threshold) if scores else (numbers.POINTS, 100 * MIN_RATE_GAP)
    changed = _largest([each for each in rates if each.verdict == "changed"])
    title = _sentence(changed[0]) if changed else _verdict(rates, [])

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        colours = [figures.colour(0) if each.verdict == "changed" else "#AAAAAA" for each in rates]
        figures.bars(axes, {each.measure.name: each.estimate for each in rates}, unit, colours, True, 34)
        axes.axvspan(-band, band, color="#F1F1F1", zorder=0)
        axes.axvline(0, color=figures.INK, linewidth=0.8)
        axes.set_xlabel(f"change ({unit.strip() or 'score'}); the shaded band is too small to matter")

    height = 1.7 + len(rates) * figures.row_height([each.measure.name for each in rates], 0.28, 34)
    return Plot("differences", title, draw, (7.5, height))

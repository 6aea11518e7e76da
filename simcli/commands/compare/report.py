"""The document of `compare`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from simcli.commands.compare.result import CompareRecord, Comparison, Difference
from simcli.inputs import names
from simcli.plans.metadata import RunMetadata
from simcli.report import figures, headings, judging_text, measure_text, numbers
from simcli.report.document import SUMMARY_HEADING, Document, Plot, Table
from simcli.stats.lopsided import Obstacle
from simcli.stats.measures import MIN_RATE_GAP

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_SENTENCES = 5
MOST_DETAILS = 8


def heading(metadata: RunMetadata, record: CompareRecord, games: int) -> Document:
    changes = [
        f"{key} from {numbers.rule_value(old)} to {numbers.rule_value(new)}"
        for key, (old, new) in record.changed.items()
    ]
    line = f"Changed, on the same deals: {', '.join(changes)}." if changes else "The two sets of rules are the same."
    count = names.counted(games, "game")
    return Document(headings.headline(metadata, f"{count} before and after"), [*headings.setup_lines(metadata), line])


def document(comparison: Comparison, metadata: RunMetadata, record: CompareRecord) -> Document:
    result, everything = heading(metadata, record, comparison.games), comparison.differences
    result.data = {**headings.identity(metadata), **comparison.as_json()}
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
    main = [each for each in everything if each.measure.is_main]
    details = _largest([each for each in everything if not each.measure.is_main and each.verdict == "changed"])
    result.tables = [
        _table(f"{'How the table does' if metadata.kind.one_side else 'Who wins'}, and how games end", main)
    ]
    if details:
        result.tables.append(_table("The details of play that changed most", details[:MOST_DETAILS]))
    result.findings = _findings(main, details, comparison.obstacle)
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
    result.plots = [_plot(main, metadata.is_scored)]
    return result


def _largest(differences: Sequence[Difference]) -> list[Difference]:
    return sorted(differences, key=lambda each: (not each.measure.is_about_winning, -round(each.size, 9)))


def _table(title: str, differences: Sequence[Difference]) -> Table:
    rows = []
    for each in differences:
        unit, change_unit = measure_text.units(each.measure)
        sides = [numbers.value(side, unit) for side in (each.before, each.after)]
        rows.append([each.measure.name, *sides, *numbers.change_parts(each.estimate, change_unit), each.verdict])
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
    if not all(each.could_differ for each in main):
        return "These games show no difference, but cannot rule one out"
    return "These games show no difference, but are too few to rule one out"


def _findings(main: Sequence[Difference], details: Sequence[Difference], obstacle: Obstacle | None) -> list[str]:
    lines = [_verdict(main, details) + "."]
    changed = [each for each in main if each.verdict == "changed"]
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

"""What a change did to the fairness of seats and roles, to matchups and to the use of options, in words."""

from __future__ import annotations

from collections.abc import Iterator

from simcli.commands.compare.result import SIDES, Comparison, Difference, Use
from simcli.inputs import names
from simcli.report import matchup_text, numbers
from simcli.report.document import Document, Table
from simcli.stats import matchups
from simcli.stats.fairness import Advantage

MOST_SIDES = 4
MOST_USES, MOST_USES_TOLD = 8, 3
MENDED = 1 / 4  # a side is mended if at most this share of its gap is left


def fairness(comparison: Comparison) -> dict[str, str]:
    """A sentence for each seat, role or team that has become fair or unfair, by the name of its measure."""
    found = []
    for each in comparison.differences:
        if (pair := comparison.advantages.get(each.measure.name)) and (lead := _lead(each, *pair)):
            before, after = pair
            rates = f"it won {numbers.value(before.estimate, '%')}, and now wins"
            rates += f" {numbers.with_interval(after.estimate, '%')}, where {numbers.share(after.null)} is fair"
            subject = each.measure.subject.capitalize() if each.measure.kind == "seat" else each.measure.subject
            # An edge says more than the handicap of the others that comes with it.
            order = max(before.gap, after.gap) < before.threshold, -abs(each.estimate.value)
            found.append((order, each, f"{subject} {lead}: {rates}."))
    found.sort(key=lambda entry: entry[0])
    seats = [each for _, each, _ in found if each.measure.kind == "seat"]
    mirrored = sum(each.measure.kind == "seat" for each in comparison.differences) == len(seats) == 2
    spare = min(seats, key=lambda each: each.after.value) if mirrored else None
    return dict([(each.measure.name, text) for _, each, text in found if each is not spare][:MOST_SIDES])


def _way(side: Advantage) -> str:
    """Only a side whose change has passed the corrected test is asked about, so its plain interval will do."""
    is_off = abs(side.gap) >= side.threshold and not side.multiple.low <= 1 <= side.multiple.high
    return ("above" if side.gap > 0 else "below") * is_off


def _lead(change: Difference, before: Advantage, after: Advantage) -> str:
    was, now = map(_way, (before, after))
    if not change.is_large or not (was or now):
        return ""
    if now and now != was:
        return "now has an edge" if now == "above" else "is now at a disadvantage"
    if abs(after.gap) > abs(before.gap):
        return "has an even larger edge" if was == "above" else "is at an even larger disadvantage"
    if now and abs(after.gap) <= MENDED * abs(before.gap):
        return f"is mended, but for a small {'edge' if now == 'above' else 'disadvantage'}"
    if now:
        return f"is nearer to fair, but still {'has an edge' if now == 'above' else 'at a disadvantage'}"
    return "is mended" if abs(after.gap) <= max(MENDED * abs(before.gap), after.threshold) else "is nearer to fair"


def still_uneven(comparison: Comparison, told: dict[str, str]) -> list[str]:
    edges = [
        f"{after.subject} at {numbers.value(after.estimate, '%')}"
        for name, (before, after) in comparison.advantages.items()
        if name not in told and before.verdict == after.verdict == "above"
    ]
    return [f"Still ahead of a fair share: {names.listing(edges)}."] if edges else []


def add_matchups(document: Document, comparison: Comparison, seats: int) -> None:
    tables = {side: table for side, table in zip(SIDES, comparison.matchups, strict=False) if table}
    if len(tables) < len(SIDES):
        return
    before, after = map(matchup_text.most_uneven, tables.values())
    title = (
        f"{after}. Before, "
        f"{before.replace('The most uneven matchup is', 'it was').replace('No matchup is', 'none was')}"
    )
    document.findings.append(f"{title}.")
    document.tables += [matchup_text.grid(table, seats, f"Matchups {side}") for side, table in tables.items()]
    document.plots.append(matchup_text.plot(tables, seats, title))
    document.data["matchups"] = {side: matchups.rows_of(table) for side, table in tables.items()}
    heading = matchup_text.csv_rows({})[0]
    rows = [(side, *row) for side, table in tables.items() for row in matchup_text.csv_rows(table)[1:]]
    document.files["matchups.csv"] = [("version", *heading), *rows]


def add_uses(document: Document, uses: list[Use]) -> None:
    document.files["uses.csv"] = [("option", *SIDES), *((each.option, each.before, each.after) for each in uses)]
    if not (moved := sorted((each for each in uses if each.has_moved), key=lambda each: -each.shift)):
        return
    rows = [[each.option, f"{each.before:.2f}", f"{each.after:.2f}"] for each in moved]
    title, headings = "Uses in a game, by all seats (counted, without intervals)", ["option", *SIDES]
    document.tables += [Table(title, headings, rows[:MOST_USES], in_page=False), Table(title, headings, rows, 1, False)]
    document.findings.append(f"The largest changes in use: {'; '.join(_told(moved[:MOST_USES_TOLD]))}.")


def _told(uses: list[Use]) -> Iterator[str]:
    return (f"'{each.option}' from {each.before:.2f} to {each.after:.2f} times a game" for each in uses)

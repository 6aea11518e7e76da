"""A table of matchups in words, as a table and as a plot."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

from simcli.report import figures, numbers
from simcli.report.document import CsvRows, Plot, Table
from simcli.stats import matchups

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_IN_TERMINAL = 10
MOST_WITH_INTERVALS = 4
MOST_CYCLES = 2
WIDEST = 12  # of a name above a column. If one is longer, the columns are numbered.


def what(seats: int) -> str:
    return "win rate against the column" if seats == 2 else "share of the wins that went to it or the column"


def csv_rows(table: matchups.Table) -> CsvRows:
    return [("role", "against", "win_rate", "low", "high"), *(list(row.values()) for row in matchups.rows_of(table))]


def _labels(roles: list[str]) -> tuple[list[str], list[str]]:
    """Beside the rows, and above the columns."""
    if max(map(len, roles)) <= WIDEST and len(roles) <= 7:
        return roles, roles
    return [f"{at}. {role}" for at, role in enumerate(roles, 1)], [str(at + 1) for at in range(len(roles))]


def grid(table: matchups.Table, seats: int, title: str = "Matchups", in_terminal: bool = True) -> Table:
    beside, above = _labels(list(table))
    is_wide = len(table) > MOST_WITH_INTERVALS

    def cell(role: str, rival: str) -> str:
        rate = table[role].get(rival)
        if rate is None:
            return ""
        return f"{rate.value:.0%}" + f" ({100 * rate.low:.0f} to {100 * rate.high:.0f})" * (
            not is_wide and rate.low >= 0
        )

    rows = [[label, *(cell(role, rival) for rival in table)] for label, role in zip(beside, table, strict=True)]
    return Table(
        f"{title} (the row's {what(seats)})",
        ["", *above],
        rows,
        in_terminal=in_terminal and len(table) <= MOST_IN_TERMINAL,
    )


def most_uneven(table: matchups.Table) -> str:
    if not (pairs := matchups.favoured(table)):
        return "No matchup is clearly uneven"
    winner, loser = max(pairs, key=lambda pair: table[pair[0]][pair[1]].value)
    return f"The most uneven matchup is {winner} against {loser}, at {numbers.with_interval(table[winner][loser], '%')}"


def cycle_sentences(table: matchups.Table) -> list[str]:
    rings = matchups.cycles_of(table)
    told = [f"{ring[0]} beats " + ", which beats ".join([*ring[1:], ring[0]]) for ring in rings[:MOST_CYCLES]]
    more = f" There are {len(rings) - MOST_CYCLES} more." * (len(rings) > MOST_CYCLES)
    return [" ".join(f"A cycle: {each}." for each in told) + more] if rings else []


def plot(tables: Mapping[str, matchups.Table], seats: int, title: str) -> Plot:
    """A panel for each table."""
    roles = list(dict.fromkeys(role for table in tables.values() for role in table))
    beside, above = _labels(roles)
    is_small = len(roles) <= 7

    def text(table: matchups.Table, role: str, rival: str) -> str:
        if (rate := table.get(role, {}).get(rival)) is None:
            return ""
        return "\n".join(numbers.parts(rate, "%")) if is_small else f"{100 * rate.value:.0f}"

    def draw(figure: Figure) -> None:
        panels = figure.subplots(1, len(tables), squeeze=False).ravel()
        for axes, (label, table) in zip(panels, tables.items(), strict=True):
            rates = [[table.get(role, {}).get(rival) for rival in roles] for role in roles]
            values = [[100 * rate.value if rate else math.nan for rate in row] for row in rates]
            texts = [[text(table, role, rival) for rival in roles] for role in roles]
            figures.heat_map(axes, values, texts, 50, figures.label(f"the row's {what(seats)} (%)", 36), reach=50)
            axes.set_yticks(range(len(roles)), [figures.label(each) for each in beside])
            axes.set_xticks(range(len(roles)), above, fontsize=9)
            axes.set_title(label)

    width = max(7.0, len(tables) * (2.6 + len(roles) * (0.9 if is_small else 0.4)))
    return Plot(
        "matchups",
        title,
        draw,
        (width, max(3.8, 1.8 + len(roles) * figures.row_height(beside, 0.6 if is_small else 0.34))),
    )

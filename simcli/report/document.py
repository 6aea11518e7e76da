"""A command's results as a document, which the terminal and the run folder each present in their own way."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CsvRows = Sequence[Sequence[object]]  # the heading first
SUMMARY_HEADING = ("table", "subject", "measure", "value", "low", "high")
INTERVAL = "95% interval"


def csv_heading(before: Sequence[str], typed: Iterable[str], after: Sequence[str] = ()) -> list[str]:
    """Users' names between columns of our own. One that we use too gets an ending, so that ours keep their meaning."""
    return [*before, *(f"{name}_value" if name in (*before, *after) else name for name in typed), *after]


@dataclass(frozen=True)
class Table:
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1  # so many at the left hold words; the rest hold numbers
    in_terminal: bool = True  # a long one is only in the page
    in_page: bool = True
    sorts: bool = False  # in the page, a click on a heading sorts it


@dataclass(frozen=True)
class Plot:
    name: str  # of its file, less `.png`
    title: str  # states the finding
    draw: Callable[[Figure], None]
    size: tuple[float, float] = (7.0, 4.0)  # inches


@dataclass(frozen=True)
class Entry:
    text: str
    commands: Sequence[tuple[str, str]] = ()  # a purpose, and the command for it
    heading: str = ""  # in the page, where the text then leaves out its `lead`
    lead: str = ""
    plot: str = ""  # the name of the plot that the page shows with it
    in_terminal: bool = True
    rank: int = 0  # where the terminal has no room for all, those of the highest rank are only in the page
    topic: str = ""  # what the terminal then says it is about


@dataclass(frozen=True)
class Score:
    """A line of the scorecard that opens a page."""

    question: str
    status: str  # one word, which also picks its colour
    detail: str


@dataclass(frozen=True)
class Section:
    title: str
    entries: Sequence[Entry]
    numbered: bool = False


@dataclass
class Document:
    title: str
    setup: list[str]  # who played, and under which rules
    warnings: list[str] = field(default_factory=list, kw_only=True)  # these come before all else
    scorecard: list[Score] = field(default_factory=list, kw_only=True)
    tables: list[Table] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what the findings depend on
    is_of_best_training: bool = False  # and not of all the trainings of a learned player
    equal_player: str | None = None  # the label of a player with whom, in every seat, the command should be run again
    suggestions: list[tuple[str, str]] = field(default_factory=list)  # a purpose, and the command for it
    plots: list[Plot] = field(default_factory=list)  # the page opens with the first
    assumed: dict[str, Any] = field(default_factory=dict)  # the rules that were guessed
    files: dict[str, CsvRows] = field(default_factory=dict)
    data: dict[str, Any] = field(default_factory=dict)  # what --json prints

"""A document as terminal text."""

from __future__ import annotations

import shutil
import textwrap
from collections.abc import Container

from tabulate import tabulate

from simcli.inputs import names
from simcli.report import text_width
from simcli.report.document import Document, Section, Table

WIDEST = 100
MOST_LINES = 60
OTHER_LINES = 9  # for the progress bar and its messages, and for where the files are
MOST_TOPICS = 6


def wrapped(text: str, first: str = "", rest: str = "") -> str:
    width = max(40, min(WIDEST, shutil.get_terminal_size((WIDEST, 24)).columns - 1))
    return text_width.filled(
        text, width, initial_indent=first, subsequent_indent=rest, break_long_words=False, break_on_hyphens=False
    )


def heading(title: str, setup: list[str]) -> str:
    return "\n".join([text_width.visible(title), *(wrapped(line, rest="  ") for line in setup)])


def table_text(table: Table) -> str:
    sides = ["left" if column < table.text_columns else "right" for column in range(len(table.headings))]
    headings, *rows = ([text_width.padded(cell) for cell in row] for row in (table.headings, *table.rows))
    body = text_width.unpadded(tabulate(rows, headings, disable_numparse=True, colalign=sides if rows else None))
    return f"{table.title}\n{textwrap.indent(body, '  ')}"


def section_text(section: Section, spare: Container[int]) -> str:
    """`spare` holds the `id` of each entry that there is no room for."""
    lines = [section.title]
    for number, entry in enumerate((each for each in section.entries if each.in_terminal and id(each) not in spare), 1):
        mark = f"{number:>3}. " if section.numbered else "  - "
        lines.append(wrapped(entry.text, mark, " " * len(mark)))
        lines += [f"{' ' * len(mark)}{purpose + ':':<9}{command}" for purpose, command in entry.commands]
    if left := [each for each in section.entries if id(each) in spare]:
        topics = names.shortened(dict.fromkeys(each.topic for each in left if each.topic), MOST_TOPICS)
        rest = f"{len(left)} more on the page" if len(lines) > 1 else f"{section.title}: {len(left)} on the page"
        rest += f", for {topics}." if topics else "."
        return "\n".join([*lines, wrapped(rest, "  - ", "    ")]) if len(lines) > 1 else wrapped(rest, rest="  ")
    return "\n".join(lines)


def body(document: Document) -> str:
    """All but the heading, which a command prints before it plays."""
    entries = [entry for section in document.sections for entry in section.entries if entry.rank]
    order = [id(each) for each in sorted(entries, key=lambda each: each.rank)]
    room = MOST_LINES - OTHER_LINES - heading(document.title, document.setup).count("\n") - 1
    texts = (_body(document, {*order[kept:]}) for kept in range(min(len(order), MOST_LINES), 0, -1))
    return next((text for text in texts if text.count("\n") < room), "") or _body(document, {*order})


def _body(document: Document, spare: Container[int]) -> str:
    blocks = [wrapped(line, rest="  ") for line in document.warnings]
    blocks += [table_text(table) for table in document.tables if table.in_terminal]
    blocks += [section_text(section, spare) for section in document.sections]
    blocks.append("\n".join(wrapped(line, "* ", "  ") for line in document.findings + document.notes))
    blocks.append("\n".join(f"{purpose}:\n  {command}" for purpose, command in document.suggestions))
    return text_width.visible("\n\n".join(block for block in blocks if block))

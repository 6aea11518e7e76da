"""Writes a document into a run folder."""

from __future__ import annotations

import base64
import functools
import hashlib
import itertools
from collections.abc import Iterator, Sequence
from importlib import resources

from simcli.inputs import names
from simcli.report import figures
from simcli.report.document import Document, Plot
from simcli.report.numbers import rule_value
from simcli.running.local.linux import run_in_forks
from simcli.storage.csv_cells import csv_text
from simcli.storage.folder import HEADER, TOTALS, Folder, safe_name

PAGE = "report.html"


def publish(document: Document, folder: Folder, with_plots: bool, jobs: int = 1) -> None:
    for name, rows in document.files.items():
        folder.write(name, csv_text(rows))
    if with_plots:
        footnote = " ".join([f"{document.title}.", *document.setup])
        figures.load()
        pictures = run_in_forks([functools.partial(figures.picture, plot, footnote) for plot in document.plots], jobs)
        for name, picture in zip(_file_names(document.plots), pictures, strict=True):
            folder.write(name, picture.png)
        folder.write(PAGE, page(document, pictures, str(folder.header["repeat"]), str(folder.header["version"])))


def page(document: Document, pictures: Sequence[figures.Picture], repeat: str, version: str) -> str:
    plots = [
        (plot, each, base64.b64encode(each.png).decode()) for plot, each in zip(document.plots, pictures, strict=True)
    ]
    placed = {entry.plot for section in document.sections for entry in section.entries}
    return rendered(
        __package__,
        "page.html",
        "sorting.js" * any(table.sorts for table in document.tables),
        document=document,
        opening=plots[:1],
        plots=[each for each in plots[1:] if each[0].name not in placed],
        by_name={each[0].name: each for each in plots[1:]},
        assumed=[f"{key} = {rule_value(value)}" for key, value in document.assumed.items()],
        repeat=repeat,
        version=version,
    )


def rendered(package: str, template: str, script: str, **fields: object) -> str:
    """A package's page, with every field escaped. Its one script, if any, is the only one that a browser will run."""
    import jinja2

    source, code = (name and resources.files(package).joinpath(name).read_text("utf-8") for name in (template, script))
    digest = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    return environment.from_string(source).render(script=code, script_digest=digest, **fields)


def files_note(folder: Folder, with_plots: bool) -> str:
    """Says where the results are, and which files could not be written."""
    lines = [f"CSV files{' and plots' if with_plots else ''} are in {folder.path}"]
    if with_plots:
        lines.append(f"The findings and plots on one page: {folder.path / PAGE}")
    if folder.left_alone:
        lines.append(f"Edited since simcli wrote them, and so not replaced: {names.listing(folder.left_alone)}.")
    if folder.in_use:
        remedy = "go on with --resume" if {HEADER, TOTALS} & set(folder.in_use) else "run simcli report"
        lines.append(
            f"Not saved, as another program has them open: {names.listing(folder.in_use)}. Close it, and {remedy}."
        )
    return "\n".join(lines)


def _file_names(plots: Sequence[Plot]) -> Iterator[str]:
    """Names that differ only in letter case, or in what a file's name cannot hold, are numbered."""
    taken = set()
    for plot in plots:
        stem = safe_name(plot.name)
        numbered = itertools.chain([stem], (f"{stem}_{number}" for number in itertools.count(2)))
        name = next(each for each in numbered if each.lower() not in taken)
        taken.add(name.lower())
        yield f"{name}.png"

"""Writes a document into a run folder."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator, Sequence

from simcli.report import figures
from simcli.report.document import Document, Plot
from simcli.report.page import page
from simcli.running.local.linux import side_by_side
from simcli.storage.csv_cells import csv_text
from simcli.storage.folder import Folder, safe_name

PAGE = "report.html"


def publish(document: Document, folder: Folder, with_plots: bool, jobs: int = 1) -> None:
    for name, rows in document.files.items():
        folder.write(name, csv_text(rows))
    if with_plots:
        footnote = " ".join([f"{document.title}.", *document.setup])
        figures.load()
        pictures = side_by_side([functools.partial(figures.png, plot, footnote) for plot in document.plots], jobs)
        for name, picture in zip(_file_names(document.plots), pictures, strict=True):
            folder.write(name, picture)
        folder.write(PAGE, page(document, pictures, str(folder.header["repeat"]), str(folder.header["version"])))


def _file_names(plots: Sequence[Plot]) -> Iterator[str]:
    """Names that differ only in letter case, or in what a file's name cannot hold, are numbered."""
    taken = set()
    for plot in plots:
        stem = safe_name(plot.name)
        numbered = itertools.chain([stem], (f"{stem}_{number}" for number in itertools.count(2)))
        name = next(each for each in numbered if each.lower() not in taken)
        taken.add(name.lower())
        yield f"{name}.png"

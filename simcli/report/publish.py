"""Writes a document into a run folder."""

from __future__ import annotations

from simcli.batch.cells import csv_text
from simcli.batch.folder import Folder, safe_name
from simcli.report import figures
from simcli.report.document import Document


def publish(document: Document, folder: Folder, with_plots: bool) -> None:
    for name, rows in document.files.items():
        folder.write(name, csv_text(rows))
    if with_plots:
        footnote = " ".join([f"{document.title}.", *document.setup])
        for plot in document.plots:
            folder.write(f"{safe_name(plot.name)}.png", figures.png(plot, footnote))

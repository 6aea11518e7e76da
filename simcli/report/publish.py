"""Writes a document into a run folder."""

from __future__ import annotations

from simcli.batch.cells import csv_text
from simcli.batch.folder import Folder, safe_name
from simcli.report import figures
from simcli.report.document import Document
from simcli.report.page import page

PAGE = "report.html"


def publish(document: Document, folder: Folder, with_plots: bool) -> None:
    for name, rows in document.files.items():
        folder.write(name, csv_text(rows))
    if with_plots:
        footnote = " ".join([f"{document.title}.", *document.setup])
        pictures = [figures.png(plot, footnote) for plot in document.plots]
        for plot, picture in zip(document.plots, pictures, strict=True):
            folder.write(f"{safe_name(plot.name)}.png", picture)
        folder.write(PAGE, page(document, pictures, str(folder.header["repeat"]), str(folder.header["version"])))

"""`simcli report`, and `simcli.load_results`."""

from __future__ import annotations

import os

from simcli.commands import driver
from simcli.commands.options import RunOptions
from simcli.commands.results import Results
from simcli.report.console import Console
from simcli.report.publish import files_note
from simcli.storage import output_dir
from simcli.storage.folder import HEADER, Folder


def load_results(folder: str | os.PathLike[str]) -> Results:
    """The results that a command stored in a folder. Nothing in the folder is executed."""
    return driver.reopen(Folder.open(folder)).results()


def execute(path: str, run_options: RunOptions) -> None:
    """The results are shown even where the tables and plots cannot be written."""
    folder, console = Folder.open(path), Console(run_options.stream, run_options.json, quiet=True)
    document = driver.reopen(folder).document
    console.announce(document.title, document.setup)
    try:
        with output_dir.locked(folder.path):
            if folder.read_json(HEADER) != folder.header:
                raise output_dir.BusyError
            run_options.publish(document, folder)
        note = files_note(folder, not run_options.no_plots)
    except output_dir.BusyError:
        note = f"Another simcli is writing to {folder.path}, so its tables and plots are left to that one."
    except OSError as error:
        note = f"The tables and plots could not be saved in {folder.path}: {error.strerror}."
    console.show(document, folder.path, note)

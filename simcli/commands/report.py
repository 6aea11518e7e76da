"""`report` and `load_results`: a stored folder's results, without playing again."""

from __future__ import annotations

import os

from simcli.batch.folder import Folder
from simcli.commands import run
from simcli.commands.results import Results
from simcli.commands.session import Delivery, present
from simcli.report.console import Console


def load_results(folder: str | os.PathLike[str]) -> Results:
    """The results that a command stored in a folder. Nothing in the folder is executed."""
    return run.reopen(Folder.open(folder)).results()


def execute(path: str, delivery: Delivery) -> None:
    folder = Folder.open(path)
    played = run.reopen(folder)
    console = Console(delivery.stream, delivery.json, quiet=True)
    console.announce(played.document.title, played.document.setup)
    present(played.document, played.data, folder, console, delivery)

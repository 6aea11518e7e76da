"""`report` and `load_results`: a stored folder's results, without playing again."""

from __future__ import annotations

import os

from simcli.batch.folder import Folder
from simcli.commands import balance, compare, evolve, run, study, sweep, tournament, tune, value
from simcli.commands.results import Results
from simcli.commands.session import Delivery, present
from simcli.errors import InputError
from simcli.report.console import Console

_ANALYSES = {
    "balance": balance.report,
    "compare": compare.report,
    "evolve": evolve.report,
    "sweep": sweep.report,
    "tournament": tournament.report,
    "tune": tune.report,
    "value": value.report,
}


def load_results(folder: str | os.PathLike[str]) -> Results:
    """The results that a command stored in a folder. Nothing in the folder is executed."""
    return _reopen(Folder.open(folder)).results()


def execute(path: str, delivery: Delivery) -> None:
    folder = Folder.open(path)
    reopened = _reopen(folder)
    console = Console(delivery.stream, delivery.json, quiet=True)
    console.announce(reopened.document.title, reopened.document.setup)
    present(reopened.document, reopened.data, folder, console, delivery)


def _reopen(folder: Folder) -> run.Played | study.Studied:
    command = str(folder.header.get("command"))
    if command == "run":
        return run.reopen(folder)
    if command not in _ANALYSES:
        raise InputError(f"{folder.path} comes from a command '{command}', which this simcli does not have.")
    return study.reopen(folder, _ANALYSES[command])

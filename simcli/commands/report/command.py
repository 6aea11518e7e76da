"""`report` and `load_results`: a stored folder's results, without playing again."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator

from simcli.commands import study
from simcli.commands.balance import command as balance
from simcli.commands.compare import command as compare
from simcli.commands.evolve import command as evolve
from simcli.commands.options import RunOptions
from simcli.commands.results import Results
from simcli.commands.run import command as run
from simcli.commands.session import BETWEEN_EQUALS, name_remembering, present, suggest_equals
from simcli.commands.sweep import command as sweep
from simcli.commands.tournament import command as tournament
from simcli.commands.tune import command as tune
from simcli.commands.value import command as value
from simcli.errors import InputError
from simcli.report.console import Console
from simcli.storage.folder import HEADER, INVALID, REMEMBERING, Folder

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
    opened = Folder.open(folder)
    with _perhaps_damaged(opened):
        return _reopen(opened).results()


def execute(path: str, run_options: RunOptions) -> None:
    folder = Folder.open(path)
    console = Console(run_options.stream, run_options.json, quiet=True)
    with _perhaps_damaged(folder):
        reopened = _reopen(folder)
        console.announce(reopened.document.title, reopened.document.setup)
        present(reopened.document, reopened.data, folder, console, run_options)


@contextlib.contextmanager
def _perhaps_damaged(folder: Folder) -> Iterator[None]:
    """An edited value may do no harm until a table or a plot uses it."""
    try:
        yield
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, AssertionError, MemoryError) as error:
        if isinstance(error, UnicodeEncodeError) and error.encoding != "utf-8":
            raise  # the fault is the terminal's
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error) or type(error).__name__
        raise InputError(
            f"{folder.path / HEADER}, or a file beside it, is not as simcli wrote it: {cause.rstrip('.')}."
        ) from error


def _reopen(folder: Folder) -> run.Played | study.Studied:
    command = str(folder.header.get("command"))
    if INVALID in folder.header:
        raise InputError(f"The games in {folder.path} give no result. {folder.header[INVALID]}")
    if command != "run" and command not in _ANALYSES:
        raise InputError(f"{folder.path} comes from a command '{command}', which this simcli does not have.")
    reopened = run.reopen(folder) if command == "run" else study.reopen(folder, _ANALYSES[command])
    name_remembering(reopened.document, reopened.data, folder.header.get(REMEMBERING, []))
    suggest_equals(reopened.document, folder.header.get(BETWEEN_EQUALS))
    return reopened

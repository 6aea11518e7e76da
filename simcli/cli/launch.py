"""Hands a click command's options to the driver."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Iterator
from typing import Any, TextIO

import click


def launch(given: dict[str, Any], **always: Any) -> dict[str, Any]:
    """Runs the command that click has parsed, and returns its JSON. What users' code prints goes to standard error."""
    from simcli.commands import driver
    from simcli.running.local.linux import keep_freed_memory

    keep_freed_memory()
    keywords = {key: value for key, value in given.items() if value is not None} | always
    with _own_output() as stream:
        return driver.execute(str(click.get_current_context().command.name), stream=stream, **keywords).document.data


@contextlib.contextmanager
def _own_output() -> Iterator[TextIO]:
    """Standard output, for the caller alone. Meanwhile even C libraries and child processes print to standard error."""
    stream, is_real = sys.stdout, sys.stdout is sys.__stdout__
    with contextlib.redirect_stdout(sys.stderr):
        if not is_real:
            yield stream
            return
        stream.flush()
        with open(os.dup(1), "w", encoding=stream.encoding, errors=stream.errors) as own:
            os.dup2(2, 1)
            try:
                yield own
            finally:
                stream.flush()
                os.dup2(own.fileno(), 1)

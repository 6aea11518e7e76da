"""The commands that play games."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable
from typing import Any

import click

from simcli.cli import options


def _play(execute: Callable[..., object], game: str | None, given: dict[str, Any], *own: Any) -> None:
    """Runs a command. Whatever users' code prints goes to standard error, so that it cannot spoil the results."""
    from simcli.commands.session import split_options

    options = split_options({**given, **({} if game is None else {"game": game}), "stream": sys.stdout})
    with contextlib.redirect_stdout(sys.stderr):
        execute(*options, *own)


@click.command(
    epilog=options.examples(
        "run",
        "run wildcard -n 50k -p rush,turtle --seats 4",
        "run --set army.catapult=4 --set battle.first_round=3",
        'run -p "bots.py:Hoarder(patience=5)" --against default',
    )
)
@click.argument("game", required=False)
@options.games("10,000")
@options.table
@options.delivery
def run(game: str | None, **given: Any) -> None:
    """Who wins, from which seat, and how do games go?"""
    from simcli.commands.run import execute

    _play(execute, game, given)

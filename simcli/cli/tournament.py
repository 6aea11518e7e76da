"""The command `tournament`."""

from __future__ import annotations

from typing import Any

import click

from simcli.cli import options
from simcli.cli.playing import play

# Other commands have these. They are read only so that the error can say why a tournament does not.
_refused = options.group(
    *(click.option(name, multiple=True, hidden=True) for name in ("--against", "--forbid", "--give")),
    click.option("--fixed-seats", is_flag=True, hidden=True),
)


@click.command(
    epilog=options.examples(
        "tournament GAME",
        "tournament GAME -p NAME,NAME,NAME --seats 2",
        "tournament GAME -p default -p bots.py:Hoarder",
    )
)
@click.argument("game")
@options.games(options.USUAL, " in all")
@click.option(
    "-p",
    "--players",
    metavar="SPEC",
    multiple=True,
    help='Two or more, repeated or comma-separated: NAME, "NAME(KEY=VALUE)" or FILE.py:CLASS.  '
    "[default: the game's mix, and random]",
)
@click.option("--seats", metavar="N", help="Seats at each table.  [default: as many as players listed, else 4]")
@options.rules
@click.option("--from", "position", metavar="FILE", help="Start every game from this position.")
@options.seed
@_refused
@options.run_options
def tournament(game: str, **given: Any) -> None:
    """How strong is each strategy, and what beats what?"""
    from simcli.commands.tournament.command import execute

    play(execute, game, given)

"""The command that tunes a strategy."""

from __future__ import annotations

from typing import Any

import click

from simcli.cli import options
from simcli.cli.playing import play


@click.command(
    epilog=options.examples(
        "evolve GAME",
        'evolve GAME -p "NAME(KEY=VALUE)" --against NAME --trials 100',
        "evolve GAME -p bots.py:Hoarder --self-play",
    )
)
@click.argument("game")
@click.option("--trials", metavar="N", help="Settings of the parameters to try.  [default: 160]")
@click.option("--self-play", is_flag=True, help="Tune it against its own earlier versions.")
@click.option("--versions", metavar="N", help="The steps of self-play, which share the trials.  [default: 4]")
@options.games("1,500", " in each trial")
@options.table
@options.run_options
def evolve(game: str, trials: str | None, self_play: bool, versions: str | None, **given: Any) -> None:
    """What is the best way to play these rules?

    Tunes the one strategy that -p names, or else the game's strategy with the most ranges, against the game's mix or
    --against. Parameters given in brackets stay fixed. The winner is saved as strategy.toml, which -p accepts.
    """
    from simcli.commands.evolve.command import execute

    play(execute, game, given, trials, self_play, versions)

"""The commands that find a game's faults, and mend them."""

from __future__ import annotations

from typing import Any

import click

from simcli.cli import options
from simcli.cli.playing import play


@click.command(
    epilog=options.examples(
        "balance GAME --effort quick", "balance my_game.py --strict", "balance GAME --check dead_option --seats 3"
    )
)
@click.argument("game")
@click.option("--effort", metavar="LEVEL", default="normal", help="quick, normal or thorough.  [default: normal]")
@click.option("--check", metavar="KIND", multiple=True, help="Look only for this kind of fault. May be repeated.")
@click.option("--strict", is_flag=True, help="Exit with status 1 if a fault is found.")
@options.games("by --effort", " with the line-up; the rest is in proportion")
@options.table
@options.run_options
def balance(game: str, effort: str, check: tuple[str, ...], strict: bool, **given: Any) -> None:
    """What is wrong with my game?"""
    from simcli.commands.balance.command import execute

    if play(execute, game, given, effort, check).data["findings"] and strict:
        raise SystemExit(1)


@click.command(
    epilog=options.examples(
        "tune GAME",
        "tune GAME --vary KEY=0:8 --goal no_seat_advantage",
        "tune GAME --goal rounds=8:20 --goal no_dead_option",
    )
)
@click.argument("game")
@click.option("--vary", metavar="KEY=VALUES", multiple=True, help="What it may change.  [default: the game's levers]")
@click.option(
    "--goal",
    metavar="GOAL",
    multiple=True,
    help="no_KIND, or MEASURE=LOW:HIGH.  [default: fair seats and roles, few stalemates, no dominant strategy]",
)
@click.option("--trials", metavar="N", help="Sets of rules to search, before pruning the best.  [default: 96]")
@options.games("2,000; 600 in plain Python", " in each trial")
@options.table
@options.run_options
def tune(game: str, vary: tuple[str, ...], goal: tuple[str, ...], trials: str | None, **given: Any) -> None:
    """What is the smallest change that fixes it?"""
    from simcli.commands.tune.command import execute

    play(execute, game, given, vary, goal, trials)

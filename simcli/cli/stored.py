"""The commands that open a stored run."""

from __future__ import annotations

import sys

import click

from simcli.cli import options


@click.command(
    epilog=options.examples(
        "replay results/runs/mine 17",
        "replay results/runs/mine 17 --html",
        "replay results/runs/mine 17 --export position.json --at 5",
        "replay results/runs/mine 17 --trust bots.py",
    )
)
@click.argument("run")
@click.argument("number", required=False)
@click.option(
    "--html",
    metavar="[FILE]",
    is_flag=False,
    flag_value="",
    help="Write a page that steps through the game.  [default: in the run's folder]",
)
@click.option("--export", metavar="FILE", help="Save a position, for --from.")
@click.option("--at", metavar="DECISION", help="Save the position before this decision.  [default: the final one]")
@click.option("--trust", "-p", "--players", metavar="FILE", multiple=True, help="A Python file that the run used.")
@options.move_timeout
def replay(
    run: str,
    number: str | None,
    html: str | None,
    export: str | None,
    at: str | None,
    trust: tuple[str, ...],
    move_timeout: str | None,
) -> None:
    """What happened in that game, move by move?"""
    from simcli.commands.replay.command import execute

    told = execute(run, number, trust, export, at, move_timeout, html)
    click.echo("\n".join(told.lines))
    for warning in dict.fromkeys(told.warnings):
        click.echo(f"Warning: {warning}", err=True)
    if told.failure:
        click.echo(f"Error: {told.failure}", err=True)
    if not told.matches:
        raise SystemExit(1)


@click.command(epilog=options.examples("report results/runs/mine"))
@click.argument("run")
@options.as_json
@options.no_plots
def report(run: str, json: bool, no_plots: bool) -> None:
    """Draw a stored run's tables and plots again."""
    from simcli.commands.options import RunOptions
    from simcli.commands.report.command import execute

    execute(run, RunOptions(json=json, no_plots=no_plots, stream=sys.stdout))

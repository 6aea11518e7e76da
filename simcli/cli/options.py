"""Options that several commands share, in groups."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import click

Decorator = Callable[[Any], Any]
USUAL = "10,000; fewer for slow games"


def group(*decorators: Decorator) -> Decorator:
    def decorate(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def examples(*commands: str) -> str:
    """An epilog that click does not rewrap."""
    return "\b\nExamples:\n" + "\n".join(f"  simcli {command}" for command in commands)


def games(default: str, each: str = "") -> Decorator:
    return click.option(
        "-n", "--games", metavar="N", help=f"Games to play{each}: 5000, 10k or 1e6.  [default: {default}]"
    )


rules = group(
    click.option("--rules", metavar="PRESET|FILE", help="A preset, or a TOML, JSON, CSV or .xlsx file."),
    click.option("--set", metavar="KEY=VALUE", multiple=True, help="One rule, over --rules. May be repeated."),
)

seed = click.option("--seed", metavar="N", default="0", help="The same seed gives the same games.  [default: 0]")

trainings = click.option(
    "--trainings",
    metavar="N",
    help="Independent trainings behind learned; 1 is a quick look.  [default: 3, or more with more effort]",
)

roles = click.option(
    "--roles", metavar="NAME", multiple=True, help="Only these roles or deck lists play. Repeated or comma-separated."
)
handicap = group(
    click.option("--forbid", metavar="OPTION", multiple=True, help="The first player alone may not do this."),
    click.option("--forbid-everyone", is_flag=True, help="The bans of --forbid hold for every seat."),
    click.option("--give", metavar="CARD=N", multiple=True, help="The first player alone starts with this much more."),
)

table = group(
    click.option(
        "-p",
        "--players",
        metavar="SPEC",
        multiple=True,
        help='Repeated or comma-separated: NAME, "NAME(KEY=VALUE)", FILE.py:CLASS, strategy.toml or player.npz.'
        "  [default: the game's mix, or else learned; for value, balance and tune, the strongest at hand]",
    ),
    click.option("--against", metavar="SPEC", multiple=True, help="These fill the other seats; 'default' is the mix."),
    handicap,
    click.option("--seats", metavar="N", help="Seats at the table.  [default: as many as players, else 4]"),
    click.option("--fixed-seats", is_flag=True, help="Players sit as listed, and do not rotate."),
    roles,
    rules,
    click.option("--from", "position", metavar="FILE", help="Start every game from this position."),
    seed,
    trainings,
)

as_json = click.option("--json", is_flag=True, help="Print one JSON object, and nothing else.")
no_plots = click.option("--no-plots", is_flag=True, help="Draw no plots, and write no page.")
quiet = click.option("--quiet", is_flag=True, help="Show no progress bar.")
move_timeout = click.option(
    "--move-timeout", metavar="SECONDS", help="Stop if one move takes longer; 0 is no limit.  [default: 60]"
)

run_options = group(
    click.option("--jobs", metavar="N", help="Worker processes.  [default: the usable cores]"),
    click.option("--cluster", metavar="ADDRESS", help="Play on the workers of this Dask scheduler instead."),
    move_timeout,
    click.option("--out", metavar="DIR", help="The folder for the results.  [default: a new one in results/runs/]"),
    click.option("--resume", is_flag=True, help="Go on with the stored run; a larger -n extends it."),
    click.option("--overwrite", is_flag=True, help="Replace the run that --out holds."),
    as_json,
    no_plots,
    quiet,
)

"""The commands that show what there is, and that start a new file."""

from __future__ import annotations

import codecs
import sys

import click

from simcli.cli import options


@click.command("list", epilog=options.examples("list", "list GAME"))
@click.argument("game", required=False)
@options.as_json
def list_command(game: str | None, json: bool) -> None:
    """Which games, presets and strategies are there?"""
    from json import dumps

    from simcli.commands.catalogue.command import catalogue, catalogue_text

    data = catalogue(game)
    click.echo(dumps(data, indent=2, default=repr) if json else catalogue_text(data, detailed=game is not None))


@click.command(
    epilog=options.examples(
        "rules GAME > my_rules.toml", "rules GAME --csv > my_rules.csv", "rules GAME --rules my_rules.toml --all"
    )
)
@click.argument("game")
@options.rules
@click.option("--all", "everything", is_flag=True, help="Also list the keys that are seldom needed.")
@click.option("--csv", is_flag=True, help="Print CSV, to edit in a spreadsheet.")
def rules(game: str, rules: str | None, set: tuple[str, ...], everything: bool, csv: bool) -> None:
    """What can I change? Prints the rules as TOML or CSV."""
    from simcli.commands.catalogue.command import rules_in_force
    from simcli.report.rules_text import in_ascii

    text = rules_in_force(game, rules, set, everything, csv)
    if csv:
        click.echo(text.encode(), nl=False)  # as bytes, it is UTF-8 whatever the console's encoding
    else:
        click.echo(text if codecs.lookup(sys.stdout.encoding).name == "utf-8" else in_ascii(text))


@click.group(epilog=options.examples("new strategy hoarder", "new game harvest"))
def new() -> None:
    """Write a working file to start from."""


@new.command("strategy", epilog=options.examples("new strategy hoarder", "new strategy hoarder --game GAME"))
@click.argument("name")
@click.option("--game", help="Write it for this game.  [default: for any game]")
def _new_strategy(name: str, game: str | None) -> None:
    """Write NAME.py, a strategy that runs as it is."""
    from simcli.commands.new.command import new_strategy

    click.echo(new_strategy(name, game))


@new.command("game", epilog=options.examples("new game harvest", "new game island --like cooperative"))
@click.argument("name")
@click.option(
    "--like",
    metavar="KIND",
    help="card_game, cooperative, deck_builder, deduction, duel, map or reactions.  [default: card_game]",
)
def _new_game(name: str, like: str | None) -> None:
    """Write NAME.py, a small game that runs as it is."""
    from simcli.commands.new.command import new_game

    click.echo(new_game(name, like))

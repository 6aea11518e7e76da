"""The commands that play games."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any, TextIO

import click

from simcli.cli import options


def play(execute: Callable[..., object], game: str | None, given: dict[str, Any], *own: Any) -> Any:
    """Runs a command. Whatever users' code prints goes to standard error, so that it cannot spoil the results."""
    from simcli.commands.session import split_options
    from simcli.running.local.linux import keep_freed_memory

    keep_freed_memory()
    with _own_output() as stream:
        return execute(*split_options({**given, **({} if game is None else {"game": game}), "stream": stream}), *own)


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


@click.command(
    epilog=options.examples(
        "run",
        "run GAME -n 50k -p NAME,NAME --seats 4",
        "run GAME --rules my_rules.toml --set KEY=VALUE --precision 0.005",
        'run -p "bots.py:Hoarder(patience=5)" --against default',
    )
)
@click.argument("game", required=False)
@options.games(options.USUAL)
@click.option("--precision", metavar="P", help="Play until win rates are this tight, as in 0.005; -n is then a limit.")
@options.table
@options.run_options
def run(game: str | None, precision: str | None, **given: Any) -> None:
    """Who wins, from which seat, and how do games go?"""
    from simcli.commands.run.command import execute

    play(execute, game, given, precision)


@click.command(
    epilog=options.examples(
        "value GAME", "value GAME --card gold --card wood -n 50k", "value GAME -p NAME --against default"
    )
)
@click.argument("game")
@click.option("--card", metavar="NAME", multiple=True, help="Repeated or comma-separated.  [default: every card]")
@options.games(options.USUAL, " for each card")
@options.table
@options.run_options
def value(game: str, card: tuple[str, ...], **given: Any) -> None:
    """What is a card worth, and are my rates right?"""
    from simcli.commands.value.command import execute

    play(execute, game, given, card)


@click.command(epilog=options.examples("sweep GAME --vary KEY=1:8", "sweep GAME --vary KEY=1:3:0.5 --vary seats=2,4,6"))
@click.argument("game")
@click.option("--vary", metavar="KEY=VALUES", multiple=True, help="A list (2,3,4), or a range (1:8 or 1:3:0.5).")
@click.option("--cells", metavar="N", help="Of a larger grid, play a sample of this many.  [default: 200]")
@options.games("5,000", " in each cell")
@options.table
@options.run_options
def sweep(game: str, vary: tuple[str, ...], cells: str | None, **given: Any) -> None:
    """How does the game change as these rules move?"""
    from simcli.commands.sweep.command import execute

    play(execute, game, given, vary, cells)


@click.command(epilog=options.examples("compare GAME --change KEY=4", "compare GAME --rules old.toml --to new.toml"))
@click.argument("game")
@click.option("--change", metavar="KEY=VALUE", multiple=True, help="A rule that differs afterwards. May be repeated.")
@click.option("--to", metavar="PRESET|FILE", help="The whole set of rules afterwards.")
@options.games(options.USUAL, " under each set of rules")
@options.table
@options.run_options
def compare(game: str, change: tuple[str, ...], to: str | None, **given: Any) -> None:
    """Did this change make a real difference?"""
    from simcli.commands.compare.command import execute

    play(execute, game, given, change, to)


@click.command(epilog=options.examples("check GAME", "check my_game.py --random-rules -n 200"))
@click.argument("game")
@options.games("30")
@click.option("--seats", metavar="N", help="Seats at the table.  [default: every size]")
@options.rules
@click.option("--random-rules", is_flag=True, help="Change some keys at random in each game.")
@click.option(
    "-p", "--players", metavar="SPEC", multiple=True, help="Strategies to test for leaks.  [default: the mix]"
)
@options.seed
@options.move_timeout
@options.as_json
@options.quiet
def check(game: str, random_rules: bool, **given: Any) -> None:
    """Does my game obey the engine's contract?"""
    from simcli.commands.check.command import execute

    _, data = play(execute, game, given, random_rules)
    if not data["passed"]:
        raise SystemExit(1)

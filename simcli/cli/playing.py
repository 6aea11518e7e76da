"""The commands that play games. Each passes its options on by name, to the package of the same name in `commands`."""

from __future__ import annotations

from typing import Any

import click

from simcli.cli import options
from simcli.cli.launch import launch

# A tournament does not take these. It reads them only so that its error can say why.
_refused = options.group(
    *(click.option(name, multiple=True, hidden=True) for name in ("--against", "--forbid", "--give")),
    click.option("--fixed-seats", is_flag=True, hidden=True),
)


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
@click.option("--choices", is_flag=True, help="Also write choices.csv: which seat took which option in which round.")
@options.table
@options.run_options
def run(**given: Any) -> None:
    """Who wins, from which seat, and how do games go?"""
    launch(given)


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
def balance(strict: bool, **given: Any) -> None:
    """What is wrong with my game?"""
    if launch(given)["findings"] and strict:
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
def tune(**given: Any) -> None:
    """What is the smallest change that fixes it?"""
    launch(given)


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
def value(**given: Any) -> None:
    """What is a card worth, and are my rates right?"""
    launch(given)


@click.command(epilog=options.examples("cards my_game.py", "cards GAME --card NAME -n 2000", "cards GAME -p NAME"))
@click.argument("game")
@click.option("--card", metavar="NAME", multiple=True, help="Repeated or comma-separated.  [default: every card]")
@options.games("1,200; 4,000 with compiled players", " for each card")
@options.table
@options.run_options
def cards(**given: Any) -> None:
    """Which cards are broken, and what should each cost?"""
    launch(given)


@click.command(epilog=options.examples("decks my_game.py", "decks my_game.py -p bots.py -n 1000"))
@click.argument("game")
@options.games("400", " for each matchup; the search is in proportion")
@options.table
@options.run_options
def decks(**given: Any) -> None:
    """What will players build, and does one deck break the game?"""
    launch(given)


@click.command(epilog=options.examples("sweep GAME --vary KEY=1:8", "sweep GAME --vary KEY=1:3:0.5 --vary seats=2,4,6"))
@click.argument("game")
@click.option("--vary", metavar="KEY=VALUES", multiple=True, help="A list (2,3,4), or a range (1:8 or 1:3:0.5).")
@click.option("--cells", metavar="N", help="Of a larger grid, play a sample of this many.  [default: 200]")
@options.games("5,000", " in each cell")
@options.table
@options.run_options
def sweep(**given: Any) -> None:
    """How does the game change as these rules move?"""
    launch(given)


@click.command(
    epilog=options.examples(
        "compare old.py --to new.py",
        "compare results/runs/old --to results/runs/new",
        "compare GAME --change KEY=4",
        "compare GAME --rules old.toml --to new.toml",
    )
)
@click.argument("game")
@click.option("--change", metavar="KEY=VALUE", multiple=True, help="A rule that differs afterwards. May be repeated.")
@click.option("--to", metavar="NEW", help="The new version: a game's file, a run's folder, a preset or a rules file.")
@options.games(options.USUAL, " under each set of rules")
@options.table
@options.run_options
def compare(**given: Any) -> None:
    """Did this change make a real difference?"""
    launch(given)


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
@options.roles
@options.rules
@click.option("--from", "position", metavar="FILE", help="Start every game from this position.")
@options.seed
@options.trainings
@_refused
@options.run_options
def tournament(**given: Any) -> None:
    """How strong is each strategy, and what beats what?"""
    launch(given)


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
def evolve(**given: Any) -> None:
    """What is the best way to play these rules?

    Tunes the one strategy that -p names, or else the game's strategy with the most ranges, against the game's mix or
    --against. Parameters given in brackets stay fixed. The winner is saved as strategy.toml, which -p accepts.
    """
    launch(given)


@click.command(epilog=options.examples("train my_game.py", "train GAME --effort normal --against bots.py:Hoarder"))
@click.argument("game")
@click.option(
    "--effort",
    metavar="LEVEL",
    help="quick, normal or thorough: about 2, 10 or 60 minutes on two cores.  [default: quick]",
)
@click.option("-n", "--games", metavar="N", help="Games to train on, in place of --effort: 5000 or 10k.")
@click.option("--start", metavar="SPEC", help="A run's folder or a player.npz to go on from, or a strategy to imitate.")
@click.option("--against", metavar="SPEC", multiple=True, help="Further players to measure it against.")
@options.handicap
@click.option("--seats", metavar="N", help="Seats at the table.  [default: 4, or the nearest that the game allows]")
@options.rules
@options.seed
@options.trainings
@options.run_options
def train(**given: Any) -> None:
    """How would a good player play? Train one.

    It learns from the rules alone, by playing against itself, and is saved as player.npz, which -p accepts.
    """
    launch(given)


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
def check(**given: Any) -> None:
    """Does my game obey the engine's contract?"""
    if not launch(given)["passed"]:
        raise SystemExit(1)


@click.command(epilog=options.examples("play GAME", "play GAME --against NAME --seat 2", "play GAME --resume"))
@click.argument("game")
@click.option("--seat", metavar="N", multiple=True, help="Yours. Repeat it to share a keyboard.  [default: 1]")
@click.option("--against", metavar="SPEC", multiple=True, help="The other seats.  [default: the best player at hand]")
@click.option("--seats", metavar="N", help="Seats at the table.  [default: 4, or the nearest that the game allows]")
@options.roles
@options.rules
@click.option("--from", "position", metavar="FILE", help="Start from this position.")
@click.option("--seed", metavar="N", help="The same seed gives the same deal.  [default: a new deal]")
@click.option("--trainings", metavar="N", help="Trainings, of which the best plays.  [default: 1]")
@options.run_options
def play(seed: str | None, **given: Any) -> None:
    """What is it like to play? Take a seat."""
    launch(given, seed=seed)

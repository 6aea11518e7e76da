"""When a run has played enough games for the precision that was asked for.

It looks only at fixed game counts, and only at the intervals' widths, never at where they lie. Each width is at least
z*z/2n, so a run of lucky games without spread cannot stop it early (the rule of Chow and Robbins, 1965).
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from simcli.errors import InputError
from simcli.inputs import values
from simcli.stats.tally import Tally

FIRST_LOOK = 400
GROWTH = 1.15
FINEST, COARSEST = 0.0001, 0.5


def parse(precision: float | str) -> float:
    percent = isinstance(precision, str) and precision.strip().endswith("%")
    typed = values.to_number(str(precision).strip(" %"), "--precision") / (100 if percent else 1)
    if not FINEST <= typed < COARSEST:
        limits = f"from {FINEST} to under {COARSEST}"
        raise InputError(f"--precision must be {limits}, not {precision}: half a percentage point is 0.005.")
    return typed


def looks(precision: float, seats: int, most: int) -> Iterator[int]:
    """The game counts at which to look, each a whole number of blocks, up to `most`."""
    games = max(FIRST_LOOK, 10 / precision)
    while (count := seats * math.ceil(games / seats)) < most:
        yield count
        games *= GROWTH
    yield most


def widest_margin(tally: Tally, of_games_alone: bool = False) -> float:
    """The longest side of the interval of any win rate: of a seat, a strategy, or a role or team that played.

    More games do not narrow the spread between trainings, so they stop once their own part is small enough.
    """
    rates = [*tally.of_kind("seat").values(), *tally.of_kind("strategy").values()]
    rates += [rate for kind in ("role", "team") for rate in tally.of_kind(kind).values() if rate.known]
    rates = [replace(rate, deviations=()) for rate in rates] if of_games_alone else rates
    return max(rate.margin if rate.known else math.inf for rate in rates)


def games_needed(games: int, margin: float, precision: float) -> float:
    return games * (min(margin, 1.0) / precision) ** 2

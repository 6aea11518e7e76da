"""How many games an experiment plays. A count is for fast players in a compiled game, and slower ones get fewer."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from simcli.learning.budgets import scale
from simcli.loading.players import Player
from simcli.plans.plan import Plan
from simcli.running.plan_player import is_slow

PYTHON_PACE = 0.2  # a game in plain Python gets this share of the games
LEARNED_PACE, FEWEST_LEARNED = 0.1, 200  # and a learned player in a compiled game this share, but at least so many
SLOW_LINE_UP = 4  # a line-up with a slow player gets this many times `Effort.searched` games


@dataclass(frozen=True)
class Effort:
    main: int  # games of the line-up, and of the best player against itself
    each: int  # for each strategy and each option
    again: int  # for each card, and for each option that may be dead or dominant
    searched: int  # where a slow player, such as a search, plays
    is_usual: bool = False  # the user gave no number of games

    def scaled(self, factor: float) -> Effort:
        """A search is slow in any game, and keeps its few games."""
        main, each, again = (max(1, round(games * factor)) for games in (self.main, self.each, self.again))
        return replace(self, main=main, each=each, again=again, searched=min(self.searched, main))

    def games(self, wanted: int, plan: Plan, players: Sequence[Player]) -> int:
        """What is left of the games that an experiment wants, with these players under the plan's rules."""
        about = plan.about
        if any(player.is_learned for player in players) and not about.is_python:
            wanted = min(wanted, max(FEWEST_LEARNED, round(wanted * LEARNED_PACE / about.pace)))
        if any(player.strategy(about.name).slow for player in players):
            wanted = min(wanted, self.searched)
        return whole_rotations(wanted, plan)


EFFORTS = {
    "quick": Effort(4_800, 1_200, 2_400, 48),
    "normal": Effort(24_000, 4_800, 12_000, 144),
    "thorough": Effort(96_000, 24_000, 60_000, 600),
}
# Where a command takes no effort and is given no -n: with fast players, in a compiled game, in plain Python, and with a
# slow player.
CARD_GAMES = (4_000, 1_200, 1_200, 20)
TRIAL_GAMES = (2_000, 2_000, 600, None)
CONTEST_GAMES = (1_600, 1_600, 240, None)
LOOKING_AHEAD = 24  # of a contest against a player that looks ahead in plain Python


def effort_for(plan: Plan, level: str, games: int | None) -> Effort:
    """`games` is how many the line-up plays, if the user says."""
    effort = EFFORTS[level]
    if games is None and is_slow(plan):
        games = SLOW_LINE_UP * effort.searched
    pace = min(plan.about.pace, PYTHON_PACE if plan.about.is_python else 1.0)
    return replace(effort.scaled(pace if games is None else games / effort.main), is_usual=games is None)


def usual_games(counts: tuple[int, int, int, int | None], plan: Plan) -> int:
    fast, compiled, python, slow = counts
    if slow is not None and is_slow(plan):
        return slow
    if plan.about.is_python:
        return python
    is_fast = all(each.is_compiled(plan.about.name) and not each.is_learned for each in plan.everybody)
    return fast if is_fast else compiled


def card_games(plan: Plan) -> int:
    """For each card of `cards`."""
    return min(usual_games(CARD_GAMES, plan), round(CARD_GAMES[0] * plan.about.pace))


def contest_games(plan: Plan, opponent: Player | None = None) -> int:
    """For each contest of `train`."""
    games = usual_games(CONTEST_GAMES, plan) * min(1.0, scale() ** 0.5)
    strategy = opponent and opponent.strategy(plan.about.name)
    if strategy and (strategy.slow or (strategy.looks_ahead and plan.about.is_python)):
        games = min(games, LOOKING_AHEAD)
    return whole_rotations(games, plan)


def whole_rotations(games: float, plan: Plan) -> int:
    """So that every player takes every seat equally often."""
    return math.ceil(games / plan.seats) * plan.seats

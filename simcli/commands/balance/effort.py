"""How many games each part of a diagnosis plays."""

from __future__ import annotations

from dataclasses import dataclass, replace

from simcli.plans.plan import Plan
from simcli.running.plan_player import is_slow

PYTHON_PACE = 0.2  # a game in plain Python gets this share of the games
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


EFFORTS = {
    "quick": Effort(4_800, 1_200, 2_400, 48),
    "normal": Effort(24_000, 4_800, 12_000, 144),
    "thorough": Effort(96_000, 24_000, 60_000, 600),
}


def effort_for(plan: Plan, level: str, games: int | None) -> Effort:
    """`games` is how many the line-up plays, if the user says."""
    effort = EFFORTS[level]
    if games is None and is_slow(plan):
        games = SLOW_LINE_UP * effort.searched
    pace = min(plan.about.pace, PYTHON_PACE if plan.about.is_python else 1.0)
    return replace(effort.scaled(pace if games is None else games / effort.main), is_usual=games is None)

"""Restricted play: one player among its equals, on the same deals with and without a ban on one purchase."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from simcli.games.wildcard.about import ABOUT
from simcli.stats.estimate import Estimate
from wildcard.lab import Lab, Stage

# It weighs every purchase. The best player of short games may buy only arms, whatever the rest costs.
PLAYER = ABOUT.experts[0]


@dataclass(frozen=True)
class Ban:
    item: str
    free: Stage
    banned: Stage

    def cost(self) -> Estimate:
        return cost_of_ban(self.free.table("seats.csv"), self.banned.table("seats.csv"), PLAYER)

    def is_bought(self) -> bool:
        return bool(self.free.table("seats.csv")[f"bought_{self.item}"].any())


def start(lab: Lab, name: str, preset: str, item: str, options: Sequence[str]) -> Ban:
    """Bans of one name share their games without a ban. The deals are not those on which `balance` picked the item."""
    words = ("-p", PLAYER, "--against", PLAYER, *options, "--seed", "1000")
    free = lab.start(name, "run", preset, *words)
    return Ban(item, free, lab.start(f"{name}-no-{item}", "run", preset, *words, "--forbid", f"buy {item}"))


def cost_of_ban(free: pd.DataFrame, banned: pd.DataFrame, player: str) -> Estimate:
    """The fall in the banned seat's win rate, from two `seats.csv`. A draw is a shared win, as in `balance`."""
    own = banned["strategy"] != player
    if not own.groupby(banned["game"]).sum().eq(1).all() or not free[["game", "seat"]].equals(banned[["game", "seat"]]):
        raise ValueError("The two runs do not hold the same games, each with one banned seat.")
    lost = (_shares(free) - _shares(banned))[own].to_numpy(float)
    return Estimate(float(lost.mean()), float(lost.var(ddof=1)) / len(lost), len(lost) - 1, pairs=len(lost))


def _shares(seats: pd.DataFrame) -> pd.Series[float]:
    games = seats.groupby("game")["win"]
    return seats["win"].astype(float).where(games.transform("sum") > 0, 1 / games.transform("size"))

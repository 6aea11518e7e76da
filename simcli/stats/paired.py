"""How a plan's first player fares: beside the others at its tables, and beside another player on the same deals."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from simcli.running.row_source import RowSource
from simcli.stats.estimate import UNKNOWN, Estimate, holm, holm_levels
from simcli.stats.measures import MIN_RATE_GAP, seats_held
from simcli.stats.moments import Moments
from simcli.storage.rows import Array, Rows


@dataclass(frozen=True)
class Lead:
    """Two rates from the same games or deals, and the first less the second."""

    subject: str
    own: Estimate
    other: Estimate
    lead: Estimate
    significant: bool = False

    @property
    def verdict(self) -> str:
        if self.significant:
            way = "ahead" if self.lead.value > 0 else "behind"
            return way if abs(self.lead.value) >= MIN_RATE_GAP else f"slightly {way}"
        return "level" if self.lead.low >= -MIN_RATE_GAP and self.lead.high <= MIN_RATE_GAP else "inconclusive"


class Pairs:
    """Pairs of win rates, gathered chunk by chunk."""

    def __init__(self, cycle: int, subjects: Sequence[str]) -> None:
        self._subjects = subjects
        self._sides = [Moments(cycle, len(subjects)) for _ in range(2)]
        self._both = Moments(cycle, len(subjects), 4)

    def add(self, first: int, own: Sequence[Array], other: Sequence[Array]) -> None:
        """Each side is its wins and its seats, by game and subject."""
        for moments, side in zip(self._sides, (own, other), strict=True):
            moments.add(first, side)
        self._both.add(first, [*own, *other])

    def leads(self) -> list[Lead]:
        return [self._lead(at) for at in range(len(self._subjects))]

    def _lead(self, at: int) -> Lead:
        own, other = (side.ratio(at, True) for side in self._sides)
        if not (own.known and other.known):
            return Lead(self._subjects[at], own, other, UNKNOWN)
        mine, theirs = self._both.total(at, 1), self._both.total(at, 3)
        variance, freedom = self._both.spread(at, [1 / mine, -own.value / mine, -1 / theirs, other.value / theirs])
        games = min(self._both.nonzero(at, 1), self._both.nonzero(at, 3))
        lead = Estimate(own.value - other.value, variance if games > 1 else math.nan, freedom, pairs=games)
        return Lead(self._subjects[at], own, other, lead)


def wins_and_seats(rows: Rows, strategies: Sequence[int]) -> list[Array]:
    """Each by game and strategy."""
    held = seats_held(rows)[:, list(strategies)]
    return [(held * rows.of_seats("win")[:, None, :]).sum(axis=2), held.sum(axis=2)]


def win_rates(row_source: RowSource, names: Sequence[str]) -> dict[str, Estimate]:
    """That of the first player of each plan."""
    sums: dict[str, Moments] = {}
    for name, rows in row_source.sequential(names):
        if name not in sums:
            sums[name] = Moments(rows.metadata.cycle, 1)
        sums[name].add(rows.first, wins_and_seats(rows, [0]))
    return {name: moments.ratio(0, True) for name, moments in sums.items()}


def at_its_tables(pairs: Pairs | None, rows: Rows) -> Pairs:
    """Adds rows to the comparison of the first player with each of the others."""
    others = rows.metadata.strategies[1:]
    pairs = pairs or Pairs(rows.metadata.cycle, others)
    pairs.add(rows.first, wins_and_seats(rows, [0] * len(others)), wins_and_seats(rows, range(1, len(others) + 1)))
    return pairs


def of_blocks(subject: str, counts: Array) -> Lead:
    """Compares two shares that are known only as totals, by independent block of deals, side, and (offered, taken)."""
    offered, taken = counts[:, :, 0], counts[:, :, 1]
    blocks, trials = len(counts), offered.sum(axis=0)
    rates = taken.sum(axis=0) / trials
    errors = (taken - rates * offered) / trials
    own, other = (
        Estimate(float(rates[side]), _variance(errors[:, side]), blocks - 1, float(trials[side])) for side in (0, 1)
    )
    variance = _variance(errors[:, 0] - errors[:, 1])
    return Lead(subject, own, other, Estimate(own.value - other.value, variance, blocks - 1, pairs=float(trials.min())))


def _variance(errors: Array) -> float:
    return float(np.square(errors).sum()) * len(errors) / (len(errors) - 1)


def tested(leads: Sequence[Lead]) -> list[Lead]:
    """With Holm's correction, which also widens the intervals of the leads."""
    p_values = [each.lead.p_value() for each in leads]
    return [
        replace(each, lead=replace(each.lead, level=level), significant=significant)
        for each, level, significant in zip(leads, holm_levels(p_values), holm(p_values), strict=True)
    ]

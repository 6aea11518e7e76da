"""How a plan's first player fares: beside the others at its tables, and beside another player on the same deals."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from simcli.engine.about import Kind
from simcli.plans.turns import ONE_TRAINING, Turns
from simcli.running.row_source import RowSource
from simcli.stats.contrast import Contrast
from simcli.stats.estimate import UNKNOWN, Estimate
from simcli.stats.measures import MIN_RATE_GAP, mean_threshold, seats_held
from simcli.stats.moments import Moments
from simcli.stats.returns import as_shown, payoffs
from simcli.storage.rows import Array, Rows


@dataclass(frozen=True, kw_only=True)
class Lead(Contrast):
    """Two rates from the same games or deals. Its estimate is `own` less `other`."""

    subject: str
    own: Estimate
    other: Estimate

    @property
    def verdict(self) -> str:
        if self.significant:
            way = "ahead" if self.gap > 0 else "behind"
            return way if self.is_large else f"slightly {way}"
        return "level" if self.is_negligible else "inconclusive"


class PairedRates:
    """Pairs of win rates, or of mean scores, gathered chunk by chunk."""

    def __init__(
        self, cycle: int, subjects: Sequence[str], of_scores: bool = False, turns: Turns = ONE_TRAINING
    ) -> None:
        self._subjects, self._of_scores = subjects, of_scores
        self._sides = [Moments(cycle, len(subjects), turns=turns) for _ in range(2)]
        self._both = Moments(cycle, len(subjects), 4, turns)

    def add(self, first: int, own: Sequence[Array], other: Sequence[Array]) -> None:
        """Each side is its wins and its seats, by game and subject."""
        for moments, side in zip(self._sides, (own, other), strict=True):
            moments.add(first, side)
        self._both.add(first, [*own, *other])

    def leads(self) -> list[Lead]:
        return [self._lead(at) for at in range(len(self._subjects))]

    def _lead(self, at: int) -> Lead:
        own, other = (side.ratio(at, not self._of_scores) for side in self._sides)
        lead = self._both.paired_difference(at, own.value, other.value) if own.known and other.known else UNKNOWN
        if self._of_scores:
            lead = lead.with_rare_events(lead.pairs, max(own.ceiling, other.ceiling))
        threshold = mean_threshold(other.value) if self._of_scores else MIN_RATE_GAP
        return Lead(subject=self._subjects[at], own=own, other=other, estimate=lead, threshold=threshold)


def wins_and_seats(rows: Rows, strategies: Sequence[int]) -> list[Array]:
    """The payoffs and the seats held, each by game and strategy.

    Where partners each get their side's whole win, a strategy's seats count as one, so that a game adds at most 1.
    """
    held = seats_held(rows)[:, list(strategies)]
    if rows.metadata.teams or rows.metadata.kind is not Kind.RIVALS:
        held = held / np.maximum(held.sum(axis=2, keepdims=True), 1)
    return [(held * payoffs(rows)[:, None, :]).sum(axis=2), held.sum(axis=2)]


def win_rates(row_source: RowSource, names: Sequence[str]) -> dict[str, Estimate]:
    """The win rate of the side of each plan's first player; or its mean score, in a game without winners."""
    sums: dict[str, Moments] = {}
    metadata = {}
    for name, rows in row_source.sequential(names):
        if name not in sums:
            sums[name] = Moments(rows.metadata.cycle, 1, turns=rows.metadata.turns)
        sums[name].add(rows.first, wins_and_seats(rows, [0]))
        metadata[name] = rows.metadata
    return {name: as_shown(sums[name].ratio(0, not each.is_scored), each) for name, each in metadata.items()}


def at_its_tables(pairs: PairedRates | None, rows: Rows) -> PairedRates:
    """Adds rows to the comparison of the first player with each of the others."""
    others = rows.metadata.strategies[1:]
    pairs = pairs or PairedRates(rows.metadata.cycle, others, turns=rows.metadata.turns)
    pairs.add(rows.first, wins_and_seats(rows, [0] * len(others)), wins_and_seats(rows, range(1, len(others) + 1)))
    return pairs


def of_blocks(subject: str, counts: Array) -> Lead:
    """Compares how often two players take an option. `counts` is by block of deals, player, and (offered, taken).

    Options are only counted in totals, so the variance comes from the spread between the independent blocks.
    """
    offered, taken = counts[:, :, 0], counts[:, :, 1]
    blocks, trials = len(counts), offered.sum(axis=0)
    rates = taken.sum(axis=0) / trials
    errors = (taken - rates * offered) / trials
    own, other = (
        Estimate(float(rates[side]), _variance(errors[:, side]), blocks - 1, float(trials[side])) for side in (0, 1)
    )
    variance = _variance(errors[:, 0] - errors[:, 1])
    lead = Estimate(own.value - other.value, variance, blocks - 1, pairs=float(trials.min()))
    return Lead(subject=subject, own=own, other=other, estimate=lead)


def _variance(errors: Array) -> float:
    return float(np.square(errors).sum()) * len(errors) / (len(errors) - 1)

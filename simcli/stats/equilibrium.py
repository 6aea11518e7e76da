"""The mix of roles or decks that none of them beats (the Nash equilibrium of their table of matchups)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from simcli.stats.estimate import LEVEL, Estimate, quantile
from simcli.stats.matchups import EVEN, Table
from simcli.storage.rows import Array

DRAWS = 200


def solved(edges: Array) -> Array:
    """`edges[a, b]` is a's win rate against b, less a half. Of several such mixes, it gives the most even one."""
    from scipy.optimize import linprog  # late, since it takes a moment

    count = len(edges)
    # The variables are the shares, and then the largest of them.
    limits = np.block([[edges, np.zeros((count, 1))], [np.eye(count), -np.ones((count, 1))]])
    found = linprog([*[0] * count, 1], limits, [*[1e-9] * count, *[0] * count], [[*[1] * count, 0]], [1])
    shares: Array = np.maximum(np.asarray(found.x)[:count], 0).round(6)
    shares /= shares.sum()
    return shares


@dataclass(frozen=True)
class Equilibrium:
    """How firm it is comes from solving many tables that are drawn from the intervals of the real one."""

    names: list[str]
    shares: Array
    drawn: Array  # by draw and name
    against_mix: dict[str, Estimate]  # the win rate of each

    @classmethod
    def of(cls, table: Table, draws: int = DRAWS) -> Equilibrium:
        """A pair that never met is taken to be even, and very unsure."""
        names = list(table)
        cells = [[table[one].get(other) for other in names] for one in names]
        edges = np.array([[each.value - EVEN if each else 0.0 for each in row] for row in cells])
        errors = np.array([[_error(each) if each else 0.25 for each in row] for row in cells])
        shares = solved(edges := (edges - edges.T) / 2)
        noise = np.triu(np.random.default_rng(0).normal(size=(draws, *edges.shape)) * errors, 1)
        tables = np.clip(edges + noise - noise.transpose(0, 2, 1), -EVEN, EVEN)
        drawn = np.array([solved(each) for each in tables]).reshape(draws, len(names))
        rates, others = EVEN + edges @ shares, np.einsum("dab,db->da", tables, drawn)
        found = {name: Estimate(float(rates[at]), float(others[:, at].var())) for at, name in enumerate(names)}
        return cls(names, shares, drawn, {name: replace(each, least=0.0) for name, each in found.items()})

    def share_of(self, names: Sequence[str]) -> tuple[float, float, float]:
        """What these hold together, with its interval."""
        places = [self.names.index(name) for name in names]
        share, tail = float(self.shares[places].sum()), (1 - LEVEL) / 2
        low, high = np.quantile(self.drawn[:, places].sum(axis=1), [tail, 1 - tail])
        return min(1.0, share), min(share, float(low)), min(1.0, max(share, float(high)))


def _error(rate: Estimate) -> float:
    """One that allows for the spread between trainings, as its interval does."""
    return (rate.high - rate.low) / 2 / quantile(LEVEL, np.inf)

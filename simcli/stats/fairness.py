"""Whether each seat, role and team wins its fair share."""

from __future__ import annotations

from dataclasses import dataclass, replace

from simcli.stats.estimate import Estimate, holm, json_number
from simcli.stats.lopsided import Obstacle
from simcli.stats.measures import MIN_RATE_GAP
from simcli.stats.tally import Tally

KINDS = ("seat", "role", "team")


@dataclass(frozen=True)
class Advantage:
    """How one seat, role or team fares. One that never played has unknown estimates, and a fair share of NaN."""

    subject: str  # `seat 1`, or the name of the role or the team
    rate: Estimate
    fair_share: float
    multiple: Estimate  # its wins over its fair share
    significant: bool = False  # whether that differs from 1
    could_differ: bool = True  # False if the games could not have shown an advantage

    @property
    def gap(self) -> float:
        return self.rate.value - self.fair_share

    @property
    def verdict(self) -> str:
        """`above` or `below` its fair share, by enough to matter; `fair`, or as good as; or `inconclusive`."""
        if self.significant and abs(self.gap) >= MIN_RATE_GAP:
            return "above" if self.gap > 0 else "below"
        close = self.fair_share - MIN_RATE_GAP <= self.rate.low and self.rate.high <= self.fair_share + MIN_RATE_GAP
        return "fair" if self.multiple.known and close and self.could_differ else "inconclusive"

    def as_json(self) -> dict[str, float | None]:
        return {**self.rate.as_json("win_rate"), "fair_share": json_number(self.fair_share)}


@dataclass(frozen=True)
class Fairness:
    """All the seats, all the roles or all the teams, in the game's order."""

    kind: str
    all: list[Advantage]
    obstacle: Obstacle | None = None  # why none of them is called fair

    def __getitem__(self, subject: str) -> Advantage:
        return {each.subject: each for each in self.all}[subject]

    @property
    def played(self) -> list[Advantage]:
        return [each for each in self.all if each.rate.known]

    @property
    def uneven(self) -> list[Advantage]:
        """Those that are clearly off their fair share, by enough to matter; the furthest first."""
        off = [each for each in self.all if each.verdict in ("above", "below")]
        return sorted(off, key=lambda each: (-round(abs(each.gap), 9), each.gap < 0))

    @property
    def is_even(self) -> bool:
        """Whether the whole interval of each that played lies close to its fair share."""
        return {each.verdict for each in self.played} == {"fair"}


def judged(tally: Tally) -> dict[str, Fairness]:
    """By kind. Holm's correction runs over the seats, the roles and the teams together."""
    measures = [each for each in tally.measures.all if each.kind in KINDS]
    found = [Advantage(m.subject, tally.estimate(m), tally.fair_share(m), tally.multiple(m)) for m in measures]
    clear = holm([each.multiple.p_value(1.0) for each in found])
    obstacle = tally.lopsidedness.for_sides
    by_kind = {kind: Fairness(kind, [], obstacle) for kind in KINDS}
    for measure, each, significant in zip(measures, found, clear, strict=True):
        by_kind[measure.kind].all.append(replace(each, significant=significant, could_differ=obstacle is None))
    return by_kind

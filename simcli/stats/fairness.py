"""Whether each seat, role and team wins its fair share."""

from __future__ import annotations

from dataclasses import dataclass, replace

from simcli.stats.contrast import Contrast, corrected
from simcli.stats.estimate import Estimate, json_number
from simcli.stats.lopsided import Obstacle
from simcli.stats.tally import Tally

KINDS = ("seat", "role", "team")


@dataclass(frozen=True, kw_only=True)
class Advantage(Contrast):
    """The win rate of one seat, role or team, whose null value is its fair share. That is NaN if it never played."""

    subject: str  # `seat 1`, or the name of the role or the team
    multiple: Estimate  # its wins over its fair share

    @property
    def p_value(self) -> float:
        """The fair share is an estimate too, which the interval of the multiple allows for."""
        return self.multiple.p_value(1.0)

    @property
    def verdict(self) -> str:
        if self.is_large:
            return "above" if self.gap > 0 else "below"
        return "fair" if self.multiple.known and self.is_negligible else "inconclusive"

    def as_json(self) -> dict[str, float | None]:
        return {**self.estimate.as_json("win_rate"), "fair_share": json_number(self.null)}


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
        return [each for each in self.all if each.estimate.known]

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
    obstacle = tally.lopsidedness.for_sides
    advantages = [
        Advantage(
            subject=each.subject,
            estimate=tally.estimate(each),
            null=tally.fair_share(each),
            multiple=replace(
                tally.multiple(each), tests=max(1, sum(other.kind == each.kind for other in measures) - 1)
            ),
            could_differ=obstacle is None,
        )
        for each in measures
    ]
    by_kind = {kind: Fairness(kind, [], obstacle) for kind in KINDS}
    for measure, advantage in zip(measures, corrected(advantages), strict=True):
        by_kind[measure.kind].all.append(advantage)
    return by_kind

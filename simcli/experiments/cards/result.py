"""What was found about each card and each pair. It is all plain data, so a stored report plays nothing."""

from __future__ import annotations

import math

import msgspec
from msgspec.structs import replace

from simcli.experiments.cards.observation import Observed
from simcli.experiments.cards.pairs import PairRow
from simcli.stats.contrast import holm
from simcli.stats.estimate import Estimate

TOO_CHEAP, TOO_DEAR, ABOUT_RIGHT, INCONCLUSIVE = "too cheap", "too dear", "about right", "inconclusive"
UNUSED = "It is too dear for these players, but they were beaten, and better ones may find a use for it."


class Judgement(msgspec.Struct, frozen=True):
    cost: float
    matters: float  # A cost that is off by less than this is not reported.
    fair: float = math.nan  # the cost that would put it in line, with its interval
    low: float = math.nan
    high: float = math.nan
    p_value: float = 1.0
    is_significant: bool = False  # over the whole sheet
    reason: str = ""  # why it is not judged by the line

    @property
    def error(self) -> float:
        """How much more it should cost, in multiples of what matters."""
        return 0.0 if math.isnan(self.fair) else (self.fair - self.cost) / self.matters

    @property
    def is_mispriced(self) -> bool:
        return self.is_significant and abs(self.error) >= 1

    @property
    def is_within_limit(self) -> bool:
        return self.cost - self.matters <= self.low and self.high <= self.cost + self.matters


class CardRow(msgspec.Struct):
    card: str
    observed: Observed
    worth: Estimate
    by_stage: list[Estimate]  # its worth early, in the middle and late
    is_gift: bool  # it was tested as a gift at the start
    price: dict[str, float] = {}
    keys: dict[str, str] = {}  # as `ListedCard.keys`
    judgement: Judgement | None = None
    suggested: dict[str, float] = {}  # a price that can be printed
    suggested_cost: float | None = None
    repair: dict[str, float] = {}  # the rules that would give it that price


class Study(msgspec.Struct):
    players: list[str]
    games: int
    cards: list[CardRow]
    pairs: list[PairRow]
    line: tuple[float, float] | None  # worth at a cost of 0, and for each further unit
    rates: dict[str, float]  # what each resource counts for in a cost
    are_rates_listed: bool
    min_synergy: float  # the smallest that matters
    unpriced: str = ""  # why prices were not judged
    obstacle: str = ""  # why these games cannot show what a card is worth
    are_held: bool = False  # as in `Market`
    is_weak: bool = False  # a challenger has beaten the players

    def verdict(self, row: CardRow) -> str | None:
        if (judgement := row.judgement) is None:
            return None
        if judgement.is_mispriced:
            return TOO_CHEAP if judgement.error > 0 else TOO_DEAR
        return ABOUT_RIGHT if judgement.is_within_limit and not self.is_weak else INCONCLUSIVE

    def note_weak_players(self) -> None:
        """They could use a card that is too cheap. One that seems too dear may be one that they could not use."""
        self.is_weak = True
        for row in self.cards:
            if row.judgement and self.verdict(row) == TOO_DEAR:
                row.judgement, row.repair = replace(row.judgement, is_significant=False, reason=UNUSED), {}

    def combinations(self) -> list[PairRow]:
        """The pairs whose synergy is significant among all the tests of pairs and costs, and large enough to matter."""
        of_costs = [row.judgement.p_value for row in self.cards if row.judgement]
        tested = zip(self.pairs, holm([*(each.p_value for each in self.pairs), *of_costs]), strict=False)
        return [
            pair for pair, (significant, _) in tested if significant and abs(pair.synergy.value) >= self.min_synergy
        ]

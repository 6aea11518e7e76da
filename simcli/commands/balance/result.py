"""What the checks claim, and the verdicts on those claims. It is all plain data, so a stored report plays nothing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec
from msgspec.structs import replace

from simcli.experiments.cards.result import Study
from simcli.stats.contrast import holm
from simcli.stats.estimate import Estimate
from simcli.stats.matchups import Table

VERDICTS = ("findings", "sound", "inconclusive", "not_checked", "intended")
UNKNOWN_EXCESS = 30.0
GAP = " points"  # the unit of a difference between two rates, as it is stored


class Quantity(msgspec.Struct, frozen=True):
    """An estimate within a sentence."""

    estimate: Estimate
    unit: str = "%"
    signed: bool = False


class Bars(msgspec.Struct, frozen=True):
    """A picture of a claim, where that of its first quantity will not do."""

    axis: str
    unit: str
    estimates: dict[str, Estimate]


class Claim(msgspec.Struct, frozen=True, rename={"within_limit": "clear", "caveat": "doubt", "skip_reason": "lacks"}):
    """One possible fault, and what the games say about it."""

    subject: str
    fault: str  # what is wrong, if it is found
    evidence: Sequence[str | Quantity]  # what was measured, and with which players
    excess: float = 0.0  # how far past its limit the estimate lies: 0 is on it, and -1 is as good as can be
    size: float = 0.0  # how bad the fault would be, from 0 to 1
    p_value: float | None = None  # the chance of evidence this strong without the fault; None if it needs no test
    within_limit: bool = False  # the whole interval is on the good side of the limit
    caveat: str = ""  # why it is no finding, whatever the test says
    skip_reason: str = ""  # why it could not be checked, and what the game would need
    few_wins: bool = False  # it was skipped only because too few games have a winner
    show: Sequence[str] = ()  # the command and the arguments that show it, without the game and its rules
    limit: float | None = None  # of the first quantity of the evidence
    kind: str = ""
    players: Sequence[str] = ()  # the labels of those who played the games
    details: dict[str, Any] = {}  # further keys for the JSON
    bars: Bars | None = None
    repair: dict[str, Any] = {}  # rules that should mend it, if the games themselves tell
    is_intended: bool = False  # the game's designer has said that it is meant

    @classmethod
    def over(cls, limit: float, best: float, estimate: Estimate, **parts: Any) -> Claim:
        """A fault where an estimate lies beyond `limit`, as seen from the `best` that it could be."""
        sign = 1 if limit > best else -1
        excess = (estimate.value - limit) / (limit - best) if estimate.known else 0.0
        tail = estimate.p_value(limit) / 2
        edge = estimate.high if sign > 0 else estimate.low
        claim = cls(
            excess=excess, p_value=tail if excess > 0 else 1 - tail, within_limit=sign * (limit - edge) >= 0, **parts
        )
        return replace(claim, limit=limit) if claim.quantity and claim.quantity.estimate is estimate else claim

    @classmethod
    def unchecked(cls, reason: str, subject: str = "game") -> Claim:
        return cls(subject, "", (), skip_reason=reason)

    @classmethod
    def seldom_won(cls, subject: str = "game") -> Claim:
        return cls(subject, "", (), skip_reason="Too few games are won to tell. Mend that first.", few_wins=True)

    @classmethod
    def unknown(cls, subject: str, why: str) -> Claim:
        """The games gave no value. That is no finding, but it meets no goal either."""
        return cls(subject, "", (), excess=UNKNOWN_EXCESS, caveat=why)

    @property
    def quantity(self) -> Quantity | None:
        return next((part for part in self.evidence if isinstance(part, Quantity)), None)

    @property
    def is_excused(self) -> bool:
        """Whether it was measured, but something speaks against calling it a fault."""
        return bool(self.caveat and self.evidence)


class OptionRow(msgspec.Struct):
    """What it costs a player if one option is forbidden to it."""

    option: str
    judged: bool  # it has an alternative, and so gets a verdict
    games: int
    cost: Estimate
    banned: Estimate  # the player's win rate without it
    player: str
    offered: float  # times in a game, without the ban
    taken: float


SideRates = dict[str, tuple[Estimate, float]]  # by seat, role or team: its win rate and its fair share
# For the plots. A check of sides stores their rates under its kind, by who played. The bans are under "options".
Tables = dict[str, dict[str, SideRates] | list[OptionRow]]


class BalanceRecord(msgspec.Struct, rename={"table": "words", "own": "own_words", "rules": "rule_words"}):
    effort: str
    table: list[str]  # the arguments for the game, its rules and its players
    own: list[str]  # for the effort and the seed
    rules: list[str]  # for the game and its rules alone
    judge: str = ""  # the strongest player at hand, if there was a choice
    claims: list[Claim] = []
    tables: Tables = {}
    remedies: dict[str, list[str]] = {}  # by a claim's kind and subject: the --vary arguments that may mend it
    cards: Study | None = None
    matchups: Table = {}
    unmatched: list[str] = []  # the entries of the game's `intended` that fit nothing that was checked
    games: int | None = None  # None until all the checks are done


@dataclass
class Diagnosis:
    findings: list[Claim] = field(default_factory=list)  # gravest first
    sound: list[Claim] = field(default_factory=list)
    inconclusive: list[Claim] = field(default_factory=list)
    not_checked: list[Claim] = field(default_factory=list)
    intended: list[Claim] = field(default_factory=list)  # these would otherwise be findings
    # By a finding's kind and subject: the claims of other good players, with whom there is no such fault.
    dissent: dict[tuple[str, str], list[Claim]] = field(default_factory=dict)

    @classmethod
    def of(cls, claims: Sequence[Claim]) -> Diagnosis:
        """A finding needs a size that matters, and significance after Holm's correction over all the claims."""
        tested = iter(holm([claim.p_value for claim in claims if claim.p_value is not None]))
        subjects: dict[tuple[str, str], list[tuple[Claim, bool]]] = {}
        for claim in claims:
            found = (claim.p_value is None or next(tested)[0]) and claim.excess > 0 and not claim.caveat
            subjects.setdefault((claim.kind, claim.subject), []).append((claim, found))
        diagnosis = cls()
        for alike in subjects.values():
            main = alike[0][0]
            if faults := [claim for claim, found in alike if found]:
                (diagnosis.intended if faults[0].is_intended else diagnosis.findings).append(faults[0])
                diagnosis.dissent[main.kind, main.subject] = [each for each, _ in alike if each.within_limit]
            elif main.skip_reason:
                diagnosis.not_checked.append(main)
            else:
                (diagnosis.sound if main.within_limit else diagnosis.inconclusive).append(main)
        diagnosis.findings.sort(key=lambda claim: -claim.size)
        return diagnosis

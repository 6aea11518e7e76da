"""A balance check, and the claims that it makes. Claims are plain data, so that a stored report plays nothing."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar

from simcli.stats.estimate import Estimate, holm

if TYPE_CHECKING:
    from simcli.commands.balance.context import CheckContext

VERDICTS = ("findings", "sound", "inconclusive", "not_checked")
UNKNOWN_EXCESS = 30.0


@dataclass(frozen=True)
class Figure:
    """An estimate within a sentence."""

    estimate: Estimate
    unit: str = "%"
    signed: bool = False


@dataclass(frozen=True)
class Claim:
    """One possible fault, and what the games say about it."""

    subject: str
    fault: str  # what is wrong, if it is found
    evidence: Sequence[str | Figure]  # what was measured, and with which players
    excess: float = 0.0  # how far past its limit the estimate lies: 0 is on it, and -1 is as good as can be
    size: float = 0.0  # how bad the fault would be, from 0 to 1
    p_value: float | None = None  # of evidence this strong without the fault; None if it needs no test
    clear: bool = False  # the whole interval is on the good side of the limit
    doubt: str = ""  # why it is no finding, whatever the test says
    lacks: str = ""  # why it could not be checked, and what the game would need
    show: Sequence[str] = ()  # the command and the arguments that show it, without the game and its rules
    limit: float | None = None  # of the first figure of the evidence
    kind: str = ""
    details: Mapping[str, Any] = field(default_factory=dict)  # further keys for the JSON

    @classmethod
    def over(cls, limit: float, best: float, estimate: Estimate, **parts: Any) -> Claim:
        """A fault where an estimate lies beyond `limit`, as seen from the `best` that it could be."""
        sign = 1 if limit > best else -1
        excess = (estimate.value - limit) / (limit - best) if estimate.known else 0.0
        tail = estimate.p_value(limit) / 2
        edge = estimate.high if sign > 0 else estimate.low
        claim = cls(excess=excess, p_value=tail if excess > 0 else 1 - tail, clear=sign * (limit - edge) >= 0, **parts)
        return replace(claim, limit=limit) if claim.figure and claim.figure.estimate is estimate else claim

    @classmethod
    def unchecked(cls, lacks: str, subject: str = "game") -> Claim:
        return cls(subject, "", (), lacks=lacks)

    @classmethod
    def unknown(cls, subject: str, why: str) -> Claim:
        """The games gave no value. That is no finding, but it meets no goal either."""
        return cls(subject, "", (), excess=UNKNOWN_EXCESS, doubt=why)

    @property
    def figure(self) -> Figure | None:
        return next((part for part in self.evidence if isinstance(part, Figure)), None)

    @property
    def is_excused(self) -> bool:
        """Whether it was measured, but something speaks against calling it a fault."""
        return bool(self.doubt and self.evidence)

    def stored(self) -> dict[str, Any]:
        parts = [part if isinstance(part, str) else _stored_figure(part) for part in self.evidence]
        return {**vars(self), "evidence": parts, "show": list(self.show)}

    @classmethod
    def from_stored(cls, data: dict[str, Any]) -> Claim:
        parts = [
            part
            if isinstance(part, str)
            else Figure(Estimate.from_stored(part["estimate"]), part["unit"], part["signed"])
            for part in data["evidence"]
        ]
        return cls(**{**data, "evidence": parts})


def _stored_figure(figure: Figure) -> dict[str, Any]:
    return {**vars(figure), "estimate": figure.estimate.stored()}


class Check:
    """A subclass says in its docstring when it finds a fault."""

    kind: ClassVar[str]
    weight: ClassVar[float] = 1.0  # how grave its faults are, beside the other kinds
    passed: ClassVar[str] = "No fault was found in: {subjects}."  # what was tested, when all is well

    def examine(self, context: CheckContext) -> Iterable[Claim]:
        """Claims with one subject are one claim with different players, the main one first."""
        raise NotImplementedError

    def passed_for(self, claim: Claim) -> str:
        """The words for a sound claim, in which `{subjects}` stands for all that share them."""
        return self.passed

    def claims(self, context: CheckContext) -> list[Claim]:
        return [replace(each, kind=self.kind, size=each.size * self.weight) for each in self.examine(context)]


@dataclass
class Diagnosis:
    findings: list[Claim] = field(default_factory=list)  # gravest first
    sound: list[Claim] = field(default_factory=list)
    inconclusive: list[Claim] = field(default_factory=list)
    not_checked: list[Claim] = field(default_factory=list)

    @classmethod
    def of(cls, claims: Sequence[Claim]) -> Diagnosis:
        """A finding needs a size that matters, and significance after Holm's correction over all the claims."""
        tested = iter(holm([claim.p_value for claim in claims if claim.p_value is not None]))
        subjects: dict[tuple[str, str], list[tuple[Claim, bool]]] = {}
        for claim in claims:
            found = (claim.p_value is None or next(tested)) and claim.excess > 0 and not claim.doubt
            subjects.setdefault((claim.kind, claim.subject), []).append((claim, found))
        diagnosis = cls()
        for alike in subjects.values():
            main = alike[0][0]
            if faults := [claim for claim, found in alike if found]:
                diagnosis.findings.append(faults[0])
            else:
                (
                    diagnosis.not_checked if main.lacks else diagnosis.sound if main.clear else diagnosis.inconclusive
                ).append(main)
        diagnosis.findings.sort(key=lambda claim: -claim.size)
        return diagnosis

"""What `tune` aims at: no fault of some kind, or a measure within a range."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import msgspec

from simcli.commands.balance.check import Check
from simcli.commands.balance.checks import BY_KIND
from simcli.commands.balance.context import CheckContext
from simcli.commands.balance.result import (
    UNKNOWN_EXCESS,
    Claim,
    Diagnosis,
    Quantity,
)
from simcli.commands.tune.result import Range
from simcli.errors import InputError
from simcli.inputs import names, values
from simcli.plans.metadata import RunMetadata
from simcli.stats.measures import Measure, Measures

RATES = "rates"  # the subject that stands for all exchange rates


@dataclass(frozen=True)
class Goal:
    name: str  # as typed, in its usual spelling
    check: Check
    asked: bool = True  # a usual goal that the game cannot be checked for is dropped
    subject: str = ""  # the only one that counts, if any

    @property
    def is_about_rates(self) -> bool:
        """As `no_mispriced:rates` is, or `no_mispriced:wood per gold`."""
        return self.check.judges_costs and (names.fold(self.subject) == RATES or "_per_" in names.fold(self.subject))

    def claims(self, context: CheckContext) -> list[Claim]:
        claims = [_passed_over(claim) if claim.is_intended else claim for claim in self.check.claims(context)]
        if not self.subject or all(claim.skip_reason for claim in claims):
            return claims
        if self.is_about_rates and names.fold(self.subject) == RATES:
            unlisted = Claim.unchecked("No exchange gives or takes the game's currency.", RATES)
            return [claim for claim in claims if " per " in claim.subject] or [unlisted]
        subjects = dict.fromkeys(claim.subject for claim in claims)
        subject = names.pick(self.subject, subjects, f"subject of {self.check.kind}:")
        return [claim for claim in claims if claim.subject == subject]


def _passed_over(claim: Claim) -> Claim:
    return msgspec.structs.replace(
        claim, excess=-1.0, within_limit=True, repair={}, evidence=[*claim.evidence, " That is intended."]
    )


class Within(Check):
    """A measure of the games lies in a range."""

    kind = "range"

    def __init__(self, measure: Measure, low: float, high: float) -> None:
        self.measure, self.low, self.high = measure, low, high

    def allowed_range(self, metadata: RunMetadata) -> tuple[Measure, float, float]:
        return self.measure, self.low, self.high

    def examine(self, context: CheckContext) -> Iterator[Claim]:
        tally, name, low, high = context.main_table.tally, self.measure.name, self.low, self.high
        if self.measure not in tally.measures.all or not (found := tally.estimate(self.measure)).known:
            yield Claim.unknown(name, f"No game gave a value of {name}.")
            return
        edge = low if found.value - low < high - found.value else high
        room = (high - low) / 2 if math.isfinite(high - low) else self.measure.matters(edge)
        excess = max(-1.0, max(low - found.value, found.value - high) / room)
        yield Claim(
            name,
            f"{name} is too {'low' if found.value < low else 'high'}.",
            [
                f"{name} is ",
                Quantity(found, "%" if self.measure.is_rate else ""),
                f", with {context.main_table.players}.",
            ],
            excess=excess,
            p_value=found.p_value(edge) / 2 if excess > 0 else 1.0,
            within_limit=(low <= found.low and found.high <= high)
            or (low <= found.value <= high and found.variance == 0),
        )


def parse(texts: Iterable[str], metadata: RunMetadata) -> list[Goal]:
    """Without any, the usual ones. Unless a goal is about outcomes, games must also keep ending."""
    goals = list({goal.name: goal for goal in (_goal(text, metadata) for text in texts)}.values())
    ranges = [goal.check.measure for goal in goals if isinstance(goal.check, Within)]
    checks = [check for check in BY_KIND.values() if (check.always_a_goal if goals else check.default_goal)]
    checks = [check for check in checks if check.applies(metadata)]
    about_endings = any(each.kind == "outcome" for each in ranges)
    usual = [Goal(f"no_{check.kind}", check, False) for check in checks if not about_endings]
    return goals + [goal for goal in usual if all(goal.name != other.name for other in goals)]


def ranges(goals: Sequence[Goal], metadata: RunMetadata) -> dict[str, Range]:
    """The goals that can be plotted, each measure once."""
    found: dict[str, tuple[str, Range]] = {}
    for goal in goals:
        if span := goal.check.allowed_range(metadata):
            found.setdefault(span[0].name, (goal.name, Range(span[0].name, span[0].is_rate, *span[1:])))
    return dict(found.values())


def _goal(text: str, metadata: RunMetadata) -> Goal:
    if "=" not in text:
        hint = "Or give a range, as in rounds=8:20."
        kind, _, subject = (part.strip() for part in text.partition(":"))
        name = names.pick(kind, [f"no_{kind}" for kind in BY_KIND if BY_KIND[kind].is_of_rules], "goal", hint)
        return Goal(f"{name}:{subject}" if subject else name, BY_KIND[name.removeprefix("no_")], subject=subject)
    typed, _, span = text.rpartition("=")
    known = {each.name: each for each in Measures(metadata).all if not each.is_redundant}
    measure = known[names.pick(typed.strip(), known, "measure")]
    ends = [end.strip() for end in span.split(":")]
    if len(ends) != 2 or not any(ends):
        raise InputError(f"Write the goal as {measure.name}=LOW:HIGH, not {text}. One end may be left out.")
    percent = any(end.endswith("%") for end in ends)
    low, high = (
        values.to_number(end.removesuffix("%"), f"Each end of the goal {text}") / (100 if percent else 1)
        if end
        else bound
        for end, bound in zip(ends, (-math.inf, math.inf), strict=True)
    )
    if low >= high:
        raise InputError(f"The goal {text} needs a range that rises: games give estimates, never one exact value.")
    if measure.is_rate and max(end for end in (low, high) if math.isfinite(end)) > 1:
        raise InputError(f"{measure.name} is a share from 0 to 1. Write {text} as in 0.4:0.45, or 40%:45%.")
    return Goal(f"{measure.name}={':'.join(ends)}", Within(measure, low, high))


def excesses(claims: Sequence[Claim]) -> list[float]:
    """How far past its limit each claim is. One that can be no finding is at most on it."""
    return [
        UNKNOWN_EXCESS
        if each.skip_reason and len(claims) == 1
        else min(0.0, each.excess)
        if each.is_excused
        else each.excess
        for each in claims
        if not each.skip_reason or len(claims) == 1
    ]


def verdict(claims: Sequence[Claim], diagnosis: Diagnosis) -> tuple[str, Claim]:
    """`met`; `met, narrowly` if an interval crosses its limit; or `missed`. With the claim that says most."""
    mains = list({claim.subject: claim for claim in reversed(claims)}.values())
    worst = max(mains, key=lambda claim: (not claim.skip_reason, excesses([claim])[0]))
    if found := [claim for claim in diagnosis.findings if any(claim is each for each in claims)]:
        return "missed", found[0]
    if excesses([worst])[0] > 0:
        return "missed", worst
    return "met" if all(claim.within_limit or claim.skip_reason for claim in mains) else "met, narrowly", worst

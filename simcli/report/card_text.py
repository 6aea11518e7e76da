"""Prices and findings in words. `balance` and `tune` use them too."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Any

from simcli.experiments.cards import costs
from simcli.experiments.cards.pairs import PairRow
from simcli.experiments.cards.result import CardRow, Study
from simcli.inputs import names
from simcli.report import numbers
from simcli.stats.estimate import Estimate, json_number

STAGE_NAMES = ("early", "middle", "late")


def plain(number: float | None) -> float | None:
    return None if number is None else int(number) if number == int(number) else round(number, 3)


def cost_of(row: CardRow, study: Study) -> float | None:
    return plain(costs.total(row.price, study.rates)) if row.price and study.rates else None


def resource(column: str) -> str:
    """A price in the column `wood_cost` reads as so much wood."""
    return " ".join(word for word in column.split("_") if word not in ("cost", "price")) or column


def price(parts: Mapping[str, float]) -> str:
    """`3`, or `2 wood + 1 gold`."""
    if len(parts) == 1:
        return f"{next(iter(parts.values())):g}"
    return " + ".join(f"{due:g} {resource(name)}" for name, due in parts.items() if due) or ("0" if parts else "")


def suggestion(row: CardRow) -> str:
    """The new price, and any other costs that did about as well."""
    if (judgement := row.judgement) is None or not judgement.is_mispriced or not row.suggested:
        return ""
    if len(row.price) > 1 or not judgement.low < judgement.high < math.inf:
        return price(row.suggested)
    return f"{price(row.suggested)} ({judgement.low:.3g} to {judgement.high:.3g} will do)"


def measure_of(row: CardRow, study: Study) -> Estimate:
    """The figure by which the cards of this game are ranked."""
    return {"when drawn": row.when_drawn, "access": row.access, "worth": row.worth}[measure_name(study)]


def measure_name(study: Study) -> str:
    return "when drawn" if study.are_dealt else "access" if any(row.access.known for row in study.cards) else "worth"


def _with_ends(name: str, estimate: Estimate) -> dict[str, float | None]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), estimate.as_json(name).values(), strict=True))


def as_data(row: CardRow, study: Study) -> dict[str, Any]:
    observed, judgement = row.observed, row.judgement
    ends = (judgement.low, judgement.high) if judgement else (math.nan, math.nan)
    return {
        "card": row.card,
        "cost": cost_of(row, study),
        "verdict": study.verdict(row),
        **row.worth.as_json("worth"),
        "suggested_cost": plain(row.suggested_cost),
        **dict(zip(("suggested_cost_low", "suggested_cost_high"), map(json_number, ends), strict=True)),
        **_with_ends("offered", observed.offered),
        **_with_ends("taken", observed.taken),
        **_with_ends("first_round", observed.first_round),
        **_with_ends("win_rate_when_taken", observed.win_rate_when_taken),
        **{
            key: value
            for name, each in zip(STAGE_NAMES, row.by_stage, strict=True)
            for key, value in _with_ends(f"worth_{name}", each).items()
        },
        "reason": (judgement.reason if judgement else row.unjudged) or None,
        **_with_ends("access", row.access),
        **_with_ends("when_drawn", row.when_drawn),
    }


def fault(row: CardRow) -> str:
    twins = f", and so {'are its twins' if len(row.twins) > 1 else 'is its twin'}" if row.twins else ""
    return f"{row.card} is {row.judgement.verdict if row.judgement else ''}{twins}."


def evidence(row: CardRow, study: Study, unit: str) -> str:
    """What was played: at its own price, and at the new one."""
    if row.judgement is None or not row.judgement.played:
        return f"It costs {price(row.price)}." + (f" It should cost {suggestion(row)}." if suggestion(row) else "")
    first, last = row.judgement.played[0], row.judgement.played[-1]
    shown = [(first, f"At its cost of {price(row.price)}")]
    shown += [(last, f"At {price(row.suggested)}, on fresh games")] * row.judgement.is_mispriced
    lines = []
    for outcome, when in shown:
        gain = numbers.with_interval(outcome.gain, unit, True)
        if study.are_dealt:
            lines.append(f"{when}, having it in the first hand adds {gain}." if outcome.gain.known else "")
        else:
            gains = f", and being allowed it adds {gain} for those" if outcome.gain.known else ""
            lines.append(f"{when}, {outcome.use:.0%} of the seats take it{gains}.")
    return " ".join(filter(None, lines))


def better_fault(better: str, worse: Iterable[str]) -> str:
    others = names.listing(worse)
    return f"{better} has at least as much of everything as {others}, costs no more, and does better in play."


def pair_fault(pair: PairRow) -> str:
    return f"{' and '.join(pair.cards)} are worth {'more' if pair.synergy.value > 0 else 'less'} together than apart."


def pair_evidence(pair: PairRow, unit: str) -> str:
    return f"The difference is {numbers.with_interval(pair.synergy, unit, True)}."


def blame(effects: Mapping[str, Estimate], unit: str) -> str:
    parts = (f"{card} {numbers.with_interval(effect, unit, True)}" for card, effect in effects.items())
    return f"Most to blame, by what a card in the first hand adds to its win rate: {names.listing(parts)}."

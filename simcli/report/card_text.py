"""Prices and findings in words. `balance` and `tune` use them too."""

from __future__ import annotations

import math
from collections.abc import Mapping

from simcli.experiments.cards import costs
from simcli.experiments.cards.pairs import PairRow
from simcli.experiments.cards.result import TOO_CHEAP, TOO_DEAR, CardRow, Study
from simcli.report import numbers


def plain(number: float | None) -> float | None:
    return None if number is None else int(number) if number == int(number) else round(number, 3)


def cost_of(row: CardRow, study: Study) -> float | None:
    return plain(costs.total(row.price, study.rates)) if row.price and study.rates else None


def resource(name: str) -> str:
    return costs.plain_name(name).replace("_", " ")


def price(parts: Mapping[str, float]) -> str:
    """`3`, or `2 wood + 1 gold`."""
    if len(parts) == 1 and resource(next(iter(parts))) in ("cost", "price", "gold"):
        return f"{next(iter(parts.values())):g}"
    return " + ".join(f"{due:g} {resource(name)}" for name, due in parts.items() if due) or ("0" if parts else "")


def added_up(row: CardRow) -> str:
    """`3`, or `2 wood + 1 gold = 1.8`."""
    return price(row.price) + (f" = {row.judgement.cost:.3g}" if row.judgement and len(row.price) > 1 else "")


def suggestion(row: CardRow) -> str:
    """The cost that is in line, with its interval."""
    if (judgement := row.judgement) is None or row.suggested_cost is None:
        return "" if judgement is None else numbers.NO_VALUE
    digits = min(1, numbers.decimals((judgement.high - judgement.low) / 2)) if math.isfinite(judgement.high) else 0
    low, high = (numbers.fixed(end, digits) for end in (judgement.low, judgement.high))
    return (
        f"{row.suggested_cost:.3g} ({low} to {high})"
        if row.suggested_cost < 1000
        else f"{row.suggested_cost:,.0f} ({low} to {high})"
    )


def fault(row: CardRow) -> str:
    return f"{row.card} is {TOO_CHEAP if row.judgement and row.judgement.error > 0 else TOO_DEAR}."


def cost_evidence(row: CardRow) -> str:
    if row.judgement is None or row.suggested_cost is None:
        return f"It costs {price(row.price)}."
    if len(row.price) == 1:
        return f"It costs {price(row.price)}, and would be in line with the other cards at {suggestion(row)}."
    now = f"It costs {price(row.price)}, which adds up to {row.judgement.cost:.3g}"
    return f"{now}, and would be in line with the other cards at {suggestion(row)}, such as {price(row.suggested)}."


def evidence(row: CardRow, unit: str) -> str:
    return f"Its worth is {numbers.with_interval(row.worth, unit, True)}. {cost_evidence(row)}"


def pair_fault(pair: PairRow) -> str:
    return f"{' and '.join(pair.cards)} are worth {'more' if pair.synergy.value > 0 else 'less'} together than apart."


def pair_evidence(pair: PairRow, unit: str) -> str:
    return f"The difference is {numbers.with_interval(pair.synergy, unit, True)}."

"""From figures to words. `yes` and `no` each need a whole interval on their side of the limit."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from simcli.commands.balance.checks.options import DEAD
from simcli.stats.contrast import holm
from simcli.stats.estimate import Estimate
from wildcard.figure import Figure

YES, NO, UNCLEAR = "yes", "no", "inconclusive"

SEAT_GAP = 0.03
UNDECIDED = 0.05
ROUNDS = (8, 25)
BEST_STRATEGY = 0.4
AT_LIMIT = 0.1
SEATS = 4  # wherever the table's size is not the question
WORTH = DEAD / SEATS  # `balance` calls a purchase dead if a ban on it costs less
BEST_RATE = 12  # nobody would count out more cards for one gold


def within(figure: Figure, low: float = -math.inf, high: float = math.inf) -> str:
    if math.isnan(figure.value):
        return UNCLEAR
    if low <= figure.low and figure.high <= high:
        return YES
    return NO if figure.high < low or figure.low > high else UNCLEAR


def every(verdicts: Iterable[str]) -> str:
    found = set(verdicts)
    return NO if NO in found else YES if found == {YES} else UNCLEAR


def some(verdicts: Iterable[str]) -> str:
    return opposite(every(map(opposite, verdicts)))


def opposite(verdict: str) -> str:
    return {YES: NO, NO: YES}.get(verdict, UNCLEAR)


def survives(baseline: str, others: Sequence[str]) -> str:
    """Whether an answer stays the same in every other case."""
    if baseline == UNCLEAR:
        return UNCLEAR
    return every(UNCLEAR if other == UNCLEAR else YES if other == baseline else NO for other in others)


def found(diagnosis: Mapping[str, Any], kind: str) -> str:
    """Whether `balance` found a fault of this kind."""
    lists = {"findings": YES, "sound": NO, "inconclusive": UNCLEAR, "not_checked": UNCLEAR}
    return some(verdict for name, verdict in lists.items() for claim in diagnosis[name] if claim["kind"] == kind)


def moves(effect: Mapping[str, Any]) -> str:
    """Whether a rule that `sweep` varied moves a win rate by enough to matter."""
    if effect["verdict"] == "moves":
        return YES
    small = within(Figure.read(effect, "change"), -SEAT_GAP, SEAT_GAP) == YES
    return NO if effect["verdict"] == "flat" and small else UNCLEAR


def rate_is_right(rate: Mapping[str, Any]) -> str:
    return {"about right": YES, "too few": NO, "too many": NO}.get(rate["verdict"], UNCLEAR)


def round_rate(rate: Mapping[str, Any]) -> float | None:
    """The listed rate, unless it is clearly off: then the nearest round one, or None if that is unplayable."""
    listed, implied = float(rate["listed"]), Figure.read(rate, "implied")
    if rate_is_right(rate) != NO:
        return listed
    if not 0 < implied.value < BEST_RATE + 0.5:
        return None
    nearest = float(round(implied.value)) if implied.value >= 0.75 else 1 / round(1 / implied.value)
    return min(listed, nearest, key=lambda each: abs(each - implied.value))


def worth_buying(costs: Sequence[Estimate]) -> list[str]:
    """For each ban, whether it costs enough to matter. Holm's correction runs over them all."""
    significant = holm([cost.p_value() for cost in costs])
    return [
        YES if clear and cost.value >= WORTH else NO if cost.high <= WORTH else UNCLEAR
        for cost, (clear, _) in zip(costs, significant, strict=True)
    ]


def deciding_step(steps: Sequence[str]) -> int:
    """Of falling prices, the dearest that is worth paying; or else the last."""
    return steps.index(YES) if YES in steps else len(steps) - 1

"""Estimates in print, to the digits that their intervals support."""

from __future__ import annotations

import json
import math

from simcli.stats.estimate import Estimate
from simcli.stats.measures import MIN_RATE_GAP

NO_VALUE = "-"
POINTS = " percentage points"
RATE_GAP = f"{MIN_RATE_GAP * 100:.0f}{POINTS}"  # the smallest change in a rate that matters


def decimals(margin: float, most: int = 3) -> int:
    """Enough decimals to show a margin of error with one or two digits."""
    if not math.isfinite(margin):
        return 0
    return most if margin <= 0 else min(most, max(0, math.ceil(-math.log10(margin / 2))))


def fixed(value: float, digits: int, signed: bool = False) -> str:
    rounded = round(value, digits) + 0.0  # no "-0.0"
    return f"{rounded:+,.{digits}f}" if signed and rounded else f"{rounded:,.{digits}f}"


def parts(estimate: Estimate, unit: str = "", signed: bool = False) -> tuple[str, str]:
    """The value with its unit, and the interval. With the unit `%` or `POINTS`, both are in hundredths."""
    if not estimate.known:
        return NO_VALUE, NO_VALUE
    shown = estimate.scaled(100) if unit in ("%", POINTS) else estimate
    if math.isnan(shown.low):
        return fixed(shown.value, 0 if shown.value.is_integer() else 1, signed) + unit, "too few games to say"
    digits = decimals(shown.margin, 2 if shown is not estimate else 3)
    digits = 0 if not shown.margin and shown.value.is_integer() else digits
    low, high = (max(-100, shown.low), min(100, shown.high)) if unit == POINTS else shown.bounds()
    span = f"{fixed(low, digits, signed)} to {fixed(high, digits, signed)}"
    return fixed(shown.value, digits, signed) + unit, span


def change_parts(estimate: Estimate, unit: str = POINTS) -> tuple[str, str]:
    """A change with its sign, for a table or a plot whose heading names the unit."""
    change, span = parts(estimate, unit, signed=True)
    return change.removesuffix(POINTS), span


def value(estimate: Estimate, unit: str = "", signed: bool = False) -> str:
    return parts(estimate, unit, signed)[0]


def with_interval(estimate: Estimate, unit: str = "", signed: bool = False) -> str:
    """`49.3% (48.3 to 50.3)`."""
    shown, span = parts(estimate, unit, signed)
    return f"{shown} ({span})" if estimate.known else shown


def share(rate: float) -> str:
    """A rate that is exact, or only a landmark: `25%`, `16.7%`."""
    return f"{rate * 100:.1f}".removesuffix(".0") + "%"


def rule_cell(setting: object) -> object:
    """A rule's value in a CSV file, where a number stays a number."""
    return rule_value(setting) if isinstance(setting, list | tuple) else setting


def rule_value(setting: object) -> str:
    """A rule's value as it would be typed."""
    return json.dumps(setting, ensure_ascii=False) if isinstance(setting, bool | list | tuple) else str(setting)

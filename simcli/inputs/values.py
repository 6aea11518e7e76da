"""Checks the type and the range of a value that a user gave. `what` is how an error message names the value."""

from __future__ import annotations

import math
import numbers
import re
import sys
from fractions import Fraction

from simcli.errors import InputError
from simcli.inputs.scalars import MAX_LENGTH, STRICT, AmbiguousNumber


def shown(value: object) -> str:
    """A value as an error message quotes it."""
    if isinstance(value, int | Fraction) and int(value).bit_length() > 4 * MAX_LENGTH:
        return "a huge number"
    if isinstance(value, Fraction):
        return f"{float(value):.15g}"
    text = str(value).lower() if isinstance(value, bool) else "nothing" if value is None else repr(value)
    return text if len(text) <= MAX_LENGTH else text[: MAX_LENGTH - 3] + "..."


def to_number(value: object, what: str, low: float = -math.inf, high: float = math.inf) -> int | float:
    """A finite number from `low` to `high`; an int if it is whole. Text may be `2.5`, `2,5` or `5/2`."""
    exact = _exact(value, what)
    if exact is None:
        raise InputError(f"{what} must be a number, not {shown(value)}.")
    if not low <= exact <= high and not (abs(exact) < 1e300 and low <= float(exact) <= high):
        typed = value.strip()[:MAX_LENGTH] if isinstance(value, str) else shown(value)
        raise InputError(f"{what} must be {span(low, high)}, not {typed}.")
    return int(exact) if exact.denominator == 1 else float(exact)


def to_whole(value: object, what: str, low: float = -math.inf, high: float = math.inf) -> int:
    """A whole number from `low` to `high`."""
    number = to_number(value, what, low, high)
    if not isinstance(number, int):
        raise InputError(f"{what} must be a whole number, not {number}.")
    is_ambiguous = isinstance(value, str | AmbiguousNumber) and AmbiguousNumber.PATTERN.fullmatch(str(value).strip())
    if is_ambiguous and low <= number * 1_000 <= high:
        raise InputError(f"{what}: '{number}.000' could mean {number}000 or {number}. Write one of those.")
    return number


def to_count(value: object, what: str, low: int, high: int) -> int:
    """A whole number that may also be written `10k`, `2.5m` or `10,000`."""
    if isinstance(value, str):
        text = value.strip().lower()
        if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", text):
            value = text.replace(",", "")
        elif re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
            raise InputError(f"{what}: '{text}' could mean thousands or a decimal. Write it without the point.")
        elif scaled := re.fullmatch(r"(\d{1,12}(?:\.\d{1,6})?) ?([km])", text):
            value = str(Fraction(scaled[1]) * (1_000 if scaled[2] == "k" else 1_000_000))
    return to_whole(value, what, low, high)


def to_flag(value: object, what: str) -> bool:
    """True or false, also from `yes`, `no`, `on`, `off`, 1 and 0."""
    if (flag := STRICT.flag(value.strip() if isinstance(value, str) else shown(value))) is not None:
        return flag
    raise InputError(f"{what} must be true or false, not {shown(value)}.")


def to_text(value: object, what: str) -> str:
    """A text without the spaces around it. A number is accepted too, and gives its digits."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InputError(f"{what} must be a text, not {shown(value)}.")
    return (str(value) if isinstance(value, str) else shown(value)).replace("\N{NO-BREAK SPACE}", " ").strip()


def span(low: float, high: float) -> str:
    """A range in words."""
    if high == math.inf:
        return f"at least {low:,}"
    return f"at most {high:,}" if low == -math.inf else f"from {low:,} to {high:,}"


def _exact(value: object, what: str) -> Fraction | None:
    if isinstance(value, bool):
        return None
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, numbers.Real):
        return Fraction(float(value)) if math.isfinite(value) else None
    exact = STRICT.number(value, what) if isinstance(value, str) else None
    return exact if exact is not None and abs(exact) <= sys.float_info.max else None

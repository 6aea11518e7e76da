"""Numbers and yes-or-no answers, read as people type them."""

from __future__ import annotations

import math
import numbers
import re
import unicodedata
from fractions import Fraction

from simcli.errors import InputError

_YES = {"true", "yes", "y", "on", "1"}
_NO = {"false", "no", "n", "off", "0"}
_DECIMAL = re.compile(r"[+-]?(\d+(_\d+)*\.?\d*|\.\d+)(e[+-]?\d{1,3})?")
_FRACTION = re.compile(r"([+-]?\d+) */ *(0*[1-9]\d*)")
_LONGEST = 60
RAISED = re.compile("[²³¹⁰-₉]")  # a power or a footnote, which must not become a further digit
POINTED = re.compile(r"[+-]?[1-9][0-9]{0,2}\.000")


class AmbiguousNumber(float):
    """A number that was typed like `2.000`, which many countries read as two thousand."""

    def __repr__(self) -> str:
        return f"{self:.3f}"


def shown(value: object) -> str:
    """A value as an error message quotes it."""
    if isinstance(value, int | Fraction) and int(value).bit_length() > 4 * _LONGEST:
        return "a huge number"
    if isinstance(value, Fraction):
        return f"{float(value):.15g}"
    text = str(value).lower() if isinstance(value, bool) else "nothing" if value is None else repr(value)
    return text if len(text) <= _LONGEST else text[: _LONGEST - 3] + "..."


def to_number(value: object, what: str, low: float = -math.inf, high: float = math.inf) -> int | float:
    """A finite number from `low` to `high`; an int if it is whole. Text may be `2.5`, `2,5` or `5/2`."""
    exact = _exact(value, what)
    if exact is None:
        raise InputError(f"{what} must be a number, not {shown(value)}.")
    if not low <= exact <= high and not (abs(exact) < 1e300 and low <= float(exact) <= high):
        typed = value.strip()[:_LONGEST] if isinstance(value, str) else shown(value)
        raise InputError(f"{what} must be {span(low, high)}, not {typed}.")
    return int(exact) if exact.denominator == 1 else float(exact)


def is_number(text: str) -> bool:
    """Whether `to_number` reads it, or finds two meanings in it."""
    try:
        return _exact(text, "") is not None
    except InputError:
        return True


def to_share(text: str, what: str) -> float:
    """`50%` is 0.5."""
    return float(Fraction(str(to_number(text.strip().removesuffix("%"), what))) / 100)


def to_whole(value: object, what: str, low: float = -math.inf, high: float = math.inf) -> int:
    """A whole number from `low` to `high`."""
    number = to_number(value, what, low, high)
    if not isinstance(number, int):
        raise InputError(f"{what} must be a whole number, not {number}.")
    is_pointed = isinstance(value, AmbiguousNumber) or (isinstance(value, str) and POINTED.fullmatch(value.strip()))
    if is_pointed and low <= number * 1_000 <= high:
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
    text = (value if isinstance(value, str) else shown(value)).strip().lower()
    if text in _YES or text in _NO:
        return text in _YES
    raise InputError(f"{what} must be true or false, not {shown(value)}.")


def to_text(value: object, what: str) -> str:
    """Any text, without its padding. A number stands for its digits."""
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
    if not isinstance(value, str) or len(value) > _LONGEST or RAISED.search(value):
        return None
    text = unicodedata.normalize("NFKC", value).strip().lower().replace("\N{MINUS SIGN}", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        meanings = f"{text.replace(',', '')} or {text.replace(',', '.')}"
        raise InputError(f"{what}: '{text}' could mean {meanings}. Write one of those.")
    if fraction := _FRACTION.fullmatch(text):
        return Fraction(int(fraction[1]), int(fraction[2]))
    text = text.replace(",", ".")
    return Fraction(text) if _DECIMAL.fullmatch(text) and math.isfinite(float(text)) else None

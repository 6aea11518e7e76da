"""The parser of numbers and flags. `STRICT` reads the command line and settings, and `SPREADSHEET` reads cells.

Both read the numbers `3`, `2.5`, `2,5`, `5/2` and `1e3`. A cell may also be formatted, as in `1 000`, `1.234,5`, `2½`,
`$3`, `(3)` for -3, or `50%` for 0.5. The words for yes and no are in the two definitions below.
"""

from __future__ import annotations

import functools
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from simcli.errors import InputError

MAX_LENGTH = 60
_DIGITS = r"\d+(_\d+)*"
_NUMBER = re.compile(rf"[+-]?({_DIGITS}/(?P<below>\d+)|({_DIGITS}(\.({_DIGITS})?)?|\.{_DIGITS})(e[+-]?\d{{1,3}})?)")
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")  # `1,500` is either 1500 or 1.5
_SUPERSCRIPT = re.compile("[²³¹⁰-₉]")  # Unicode normalization would turn `2²` into 22
_FORMATTED = re.compile(r"([+-]?)(?:[$€£¥] ?)?([+-]?[\d.,][\d.,' _]*?(?:e[+-]?\d{1,3}|/ ?\d+)?) ?(%|[$€£¥])?")
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([., '])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")


class DecimalText(str):
    """A cell whose point can only be a decimal point, as when a workbook stores it as a number."""


class AmbiguousNumber(float):
    """A number that was typed like `2.000`, which many countries read as two thousand."""

    PATTERN = re.compile(r"[+-]?[1-9][0-9]{0,2}\.000")

    def __repr__(self) -> str:
        return f"{self:.3f}"


@dataclass(frozen=True)
class Syntax:
    yes: tuple[str, ...]
    no: tuple[str, ...]
    is_formatted: bool = False  # whether a number may have a unit, or separators of thousands

    def flag(self, text: str) -> bool | None:
        word = text.casefold().removesuffix("\N{VARIATION SELECTOR-16}")
        return True if word in self.yes else False if word in self.no else None

    def is_number(self, text: str) -> bool:
        return _digits(text, self.is_formatted) is not None

    def number(self, text: str, what: str, mark: str = "") -> Fraction | None:
        """The exact value, or None if the text is no number. `1,500` is an error unless the decimal `mark` is given."""
        if (parsed := _digits(text, self.is_formatted)) is None:
            return None
        digits, divisor = parsed
        if ambiguous := _AMBIGUOUS.fullmatch(digits):
            whole, decimal = digits.replace(ambiguous[1], ""), digits.replace(",", ".")
            if isinstance(text, DecimalText) or (ambiguous[1] == "." and not self.is_formatted):
                mark = "."
            if not mark:
                decimal = decimal + "0" if decimal[-1] != "0" else decimal.rstrip("0").rstrip(".")
                raise InputError(f"{what}: '{text}' could mean {whole} or {decimal}. Write one of those.")
            digits = decimal if ambiguous[1] == mark else whole
        return Fraction(digits) / divisor


STRICT = Syntax(yes=("true", "yes", "y", "on", "1"), no=("false", "no", "n", "off", "0"))
# A spreadsheet program writes TRUE and FALSE in its own language. 1 and 0 are left out, as most often they are numbers.
SPREADSHEET = Syntax(
    yes=("true", "yes", "y", "wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro", "ja", "oui", "sí", *"✓✔☑"),
    no=("false", "no", "n", "falsch", "faux", "falso", "onwaar", "nein", "non", *"✗✘☐"),
    is_formatted=True,
)


def decimal_mark(cells: Iterable[str]) -> str:
    """The decimal mark that cells such as `2,5` show beyond doubt. It is empty if none does, or if they disagree."""
    marks = set()
    for cell in cells:
        parsed = None if isinstance(cell, DecimalText) else _digits(cell, True)
        if parsed and "." in parsed[0] and not _AMBIGUOUS.fullmatch(parsed[0]):
            marks.add(re.findall("[.,]", unicodedata.normalize("NFKC", cell))[-1])
    return marks.pop() if len(marks) == 1 else ""


@functools.lru_cache(maxsize=4_096)
def _digits(text: str, is_formatted: bool) -> tuple[str, int] | None:
    """A number as `Fraction` reads it, and a divisor: `2,5%` gives ("2.5", 100). An ambiguous one keeps its comma."""
    if len(text) > MAX_LENGTH or _SUPERSCRIPT.search(text):
        return None
    digits = _unformatted(text) if is_formatted else unicodedata.normalize("NFKC", text).strip().lower()
    digits, divisor = digits.replace("\N{MINUS SIGN}", "-"), 1
    if is_formatted and digits.endswith("%"):
        digits, divisor = digits[:-1], 100
    if not is_formatted and re.search(r"[.,]\d*_", digits):  # `1,000_000` must not be read as 1
        return None
    if _AMBIGUOUS.fullmatch(digits):
        return digits, divisor
    found = _NUMBER.fullmatch(re.sub(" */ *", "/", digits.replace(",", ".")))
    return (found[0], divisor) if found and int(found["below"] or 1) else None


def _unformatted(cell: str) -> str:
    """A cell in the strict syntax, apart from a last `%`: `$(1 000)` gives `-1000`, and `2½` gives `5/2`."""
    text = unicodedata.normalize("NFKC", re.sub(r"(?<=\d)([¼-¾⅐-⅞])", r"+\1", cell)).lower()
    text = re.sub("^[\N{MINUS SIGN}\N{EN DASH}]", "-", text).replace("\N{FRACTION SLASH}", "/")
    text = re.sub(r"^([$€£¥]?)\(([^-()]+)\)$", r"-\1\2", re.sub(r"(?<=[$€£¥])\s+", "", text))
    if mixed := re.fullmatch(r"(-?)(\d+)[ +](\d+)/([1-9]\d*)", text):
        text = f"{mixed[1]}{int(mixed[2]) * int(mixed[4]) + int(mixed[3])}/{mixed[4]}"
    if not (found := _FORMATTED.fullmatch(text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))):
        return ""
    digits = found[1] + found[2].rstrip()
    if (grouped := _GROUPED.fullmatch(digits)) and not _AMBIGUOUS.fullmatch(digits):
        digits = grouped[1].replace(grouped[2], "") + (f".{grouped[3]}" if grouped[3] else "")
    return digits + ("%" if found[3] == "%" else "")

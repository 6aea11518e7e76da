"""What a column holds: flags, whole numbers, any numbers or text."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping
from fractions import Fraction
from pathlib import Path

from simcli import values
from simcli.errors import InputError
from simcli.sheets.row import Number, check_value, fault

Value = bool | int | float | str
LARGEST = 10**12

# With TRUE and FALSE as spreadsheets write them in other languages.
_YES = {"yes", "y", "true", "wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro", "ja", "oui", "sí", "✓", "✔", "☑"}
_NO = {"no", "n", "false", "falsch", "faux", "falso", "onwaar", "nein", "non", "✗", "✘", "☐"}
_DASHES = {"-", "\N{EN DASH}", "\N{EM DASH}", "\N{MINUS SIGN}"}
_PROSE = re.compile(r"text|note|comment|remark|description|effect|ability", re.IGNORECASE)
_NUMBER = re.compile(r"([+-]?)(?:[$€£¥] ?)?([+-]?[\d.,][\d.,' _]*?(?:e[+-]?\d{1,3}|/ ?\d+)?) ?(%|[$€£¥])?")
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([., '])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")


def typed(path: Path, header: str, cells: Mapping[int, str], kind: type | None = None) -> list[Value]:
    """A column's cells, which are given by line, as values of one type. An empty cell is 0, false or no text."""
    filled = [cell for cell in cells.values() if cell and cell not in _DASHES]
    hint = "" if kind else f" If the column is meant to hold text, call it '{header} (text)'."
    kind = kind or (str if not filled and _PROSE.search(header) else _kind(filled))
    mark = decimal_mark(filled)
    found: list[Value] = []
    for line, cell in cells.items():
        try:
            check_value(cell, header)
            found.append(_value(cell, header, kind, mark, hint))
        except InputError as error:
            raise fault(path, line, error) from None
    if kind is int and hint and any(isinstance(value, float) for value in found):
        kind = float
    return [float(value) for value in found] if kind is float else found


def flag(cell: str) -> bool | None:
    word = cell.casefold().removesuffix("\ufe0f")
    return True if word in _YES else False if word in _NO else None


def is_number(cell: str) -> bool:
    return _parts(cell) is not None


def number(cell: str, what: str, mark: str = "") -> int | float:
    """Also `1 000`, `1.234,5`, `$3` and `50%`, which is 0.5. `mark` is the decimal mark, if other cells show it."""
    parts = _parts(cell)
    if parts is None:
        raise InputError(f"{what} must be a number, not {values.shown(cell)}.")
    digits, scale = parts
    if either := _EITHER.fullmatch(digits):
        whole, decimal = digits.replace(either[1], ""), digits.replace(",", ".")
        mark = "." if isinstance(cell, Number) else mark
        if not mark:
            decimal = decimal + "0" if decimal[-1] != "0" else decimal.rstrip("0").rstrip(".")
            raise InputError(f"{what}: '{cell}' could mean {whole} or {decimal}. Write one of those.")
        digits = decimal if either[1] == mark else whole
    return values.to_number(Fraction(digits) / scale, what, -LARGEST, LARGEST)


def decimal_mark(cells: Iterable[str]) -> str:
    """The decimal mark that some of these cells show beyond doubt, if they agree."""
    marks = set()
    for cell in cells:
        parts = None if isinstance(cell, Number) else _parts(cell)
        if parts and "." in parts[0] and not _EITHER.fullmatch(parts[0]):
            marks.add(re.findall("[.,]", unicodedata.normalize("NFKC", cell))[-1])
    return marks.pop() if len(marks) == 1 else ""


def _parts(cell: str) -> tuple[str, int] | None:
    """A number's digits, as `Fraction` reads them unless they could mean two things, and what to divide them by."""
    if len(cell) > 60 or values.RAISED.search(cell):
        return None
    text = unicodedata.normalize("NFKC", re.sub(r"(?<=\d)([¼-¾⅐-⅞])", r"+\1", cell)).lower()
    text = re.sub("^[\N{MINUS SIGN}\N{EN DASH}]", "-", text).replace("\N{FRACTION SLASH}", "/")
    text = re.sub(r"^\(([^-()]+)\)$", r"-\1", text)  # as accountants write a negative number
    if mixed := re.fullmatch(r"(-?)(\d+)[ +](\d+)/([1-9]\d*)", text):
        text = f"{mixed[1]}{int(mixed[2]) * int(mixed[4]) + int(mixed[3])}/{mixed[4]}"
    found = _NUMBER.fullmatch(text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))
    if not found:
        return None
    digits, scale = found[1] + found[2], 100 if found[3] == "%" else 1
    if _EITHER.fullmatch(digits):
        return digits, scale
    if grouped := _GROUPED.fullmatch(digits):
        digits = grouped[1].replace(grouped[2], "") + (f".{grouped[3]:0<4}" if grouped[3] else "")
    digits = re.sub(" ?/ ?", "/", digits.replace(",", "."))
    try:
        Fraction(digits)
    except (ValueError, ZeroDivisionError):
        return None
    return digits, scale


def _kind(filled: list[str]) -> type:
    """What at least half of the cells hold. Cells such as `3 gold` count for numbers, beside a plain one."""
    words = {cell.casefold() for cell in filled}
    numbers = [cell for cell in filled if is_number(cell)]
    flags = sum(flag(cell) is not None for cell in filled)
    if words == {"x"} or (flags and (2 * flags >= len(filled) or words - _YES - _NO <= {"0", "1"})):
        return bool
    nearly = sum(is_number(cell) or re.match(r"[-+~$€£]?\d", cell) is not None for cell in filled) if numbers else 0
    if 2 * nearly < len(filled):
        return str
    return float if any(cell.endswith("%") for cell in numbers) else int


def _value(cell: str, header: str, kind: type, mark: str, hint: str) -> Value:
    if kind is str:
        return str(cell)
    if not cell or cell in _DASHES:
        return False if kind is bool else 0
    if kind is bool:
        answer = {"x": True, "1": True, "0": False}.get(cell.lower(), flag(cell))
        if answer is None:
            raise InputError(f"{header} must be yes or no, not {values.shown(cell)}.{hint}")
        return answer
    if not is_number(cell):
        raise InputError(f"{header} must be a number, not {values.shown(cell)}.{hint}")
    return number(cell, header, mark)

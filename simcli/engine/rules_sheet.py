"""A rules file in a spreadsheet: a row for each key, with its value beside it."""

from __future__ import annotations

import itertools
import re
from pathlib import Path
from typing import Any

from simcli.engine.about import About
from simcli.engine.rule import Rule
from simcli.errors import InputError
from simcli.inputs import names, sheets, values
from simcli.inputs.config.located import LocatedDict, twice
from simcli.inputs.scalars import SPREADSHEET, DecimalText, decimal_mark
from simcli.inputs.sheets import columns
from simcli.inputs.sheets.headers import snake_case
from simcli.inputs.sheets.row import SheetRow, check_value, fault
from simcli.inputs.sheets.table import MAX_TITLE_ROWS, is_note

PRESET = "preset"
_IN_OTHER_LANGUAGES = ("regel", "schlüssel", "clé", "règle", "clave", "regla")
_KEY_HEADERS = ("key", "rule", "rule_key", "parameter", "param", "setting", "option", "name", *_IN_OTHER_LANGUAGES)
_VALUE_HEADERS = ("value", "new_value", "setting", "amount", "wert", "valeur", "valor")


def read_rules(path: Path, about: About) -> LocatedDict:
    """Each key of the file, and perhaps `preset`, with its checked value."""
    known = {**about.rules_by_key, PRESET: Rule(PRESET, "", "")}
    rows = sheets.read_rows(
        path, "rules file", lambda cell: names.fold(cell) in known or snake_case(cell) in _KEY_HEADERS
    )
    header, key_at, value_at = _layout(rows, known, path)
    keys = [rule.key for rule in known.values()]
    body = [row for row in rows if header is None or row.cells != header.cells]
    titles = itertools.takewhile(lambda row: _is_title(row, header, about, keys), body[:MAX_TITLE_ROWS])
    del body[: len(list(titles))]
    while body and is_note(body[-1]) and not _is_like_key(body[-1].filled[0], keys):
        body.pop()
    if not body:
        raise InputError(f"{path} holds no rules. Each row needs a key, and its value in the next column.")

    mark = decimal_mark(row.cell(value_at) for row in body)
    found = LocatedDict()
    for row in body:
        try:
            if header and row.line < header.line:
                raise InputError(f"{values.shown(row.filled[0])} is above the header (line {header.line}).")
            rule = _rule(row, key_at, known, about)
            if rule.key in found:
                raise InputError(twice(rule.key, found.lines[rule.key]))
            _check_whole_value(rule, row, value_at, header, body)
            found.add(rule.key, _value(rule, row.cell(value_at), mark), row.line)
        except InputError as error:
            raise fault(path, row.line, error) from None
    return found


def _layout(rows: list[SheetRow], known: dict[str, Rule], path: Path) -> tuple[SheetRow | None, int, int]:
    """The header, if there is one; the column of keys, which is that with most known keys; and the column of values."""
    hits = [sum(names.fold(cell) in known for cell in column) for column in zip(*(r.cells for r in rows), strict=True)]
    key_at = hits.index(max(hits))
    for row in rows:
        words = [snake_case(cell).removesuffix("s") for cell in row.cells]
        keys = [words.index(word) for word in _KEY_HEADERS if word in words]
        at = key_at if any(hits) or not keys else keys[0]
        beside = [words.index(word) for word in _VALUE_HEADERS if word in words and words.index(word) != at]
        if beside and words.count(words[beside[0]]) > 1:
            raise fault(path, row.line, f"Two columns are called '{row.cells[beside[0]]}'. Keep one.")
        if beside and at in keys:
            return row, at, beside[0]
        if names.fold(row.cells[at]) in known:
            continue
        if beside and row.cells[at] and not _is_like_key(row.cells[at], list(known)):
            return row, at, beside[0]
    return None, key_at, key_at + 1


def _is_like_key(cell: str, keys: list[str]) -> bool:
    """Whether a cell is a key, a mistyped one, or a whole setting such as `KEY=4`."""
    text = re.split("[=:;|\t]", cell)[0].strip()
    is_dotted = re.fullmatch(r"[^\W\d][\w-]*\.(?!(csv|tsv|xlsx|py)$)[^\W\d].*", text, re.IGNORECASE)
    return is_dotted is not None or names.nearest(text, keys, cutoff=0.8) is not None


def _is_title(row: SheetRow, header: SheetRow | None, about: About, keys: list[str]) -> bool:
    if (header and row.line > header.line) or _is_like_key(row.filled[0], keys):
        return False
    if header or len(row.filled) == 1:
        return True
    label, value = row.filled[:2]
    choices = [*about.presets, *(choice for rule in about.rules for choice in rule.choices)]
    is_value = SPREADSHEET.is_number(value) or SPREADSHEET.flag(value) is not None or names.find(value, choices)
    return not is_value and (label.endswith(":") or len(label.split()) > 2)


def _rule(row: SheetRow, key_at: int, known: dict[str, Rule], about: About) -> Rule:
    key = row.cell(key_at)
    if not key:
        raise InputError(f"This row holds {values.shown(row.filled[0])}, but no key.")
    if names.fold(key) not in known:
        hint = f"`simcli rules {about.name} --all` lists the keys. Start a heading or a note with '# '."
        raise names.unknown(key, [rule.key for rule in known.values()], "rule key", hint)
    return known[names.fold(key)]


def _check_whole_value(rule: Rule, row: SheetRow, value_at: int, header: SheetRow | None, body: list[SheetRow]) -> None:
    """Refuses a value that its commas may have split over several columns, as in `KEY,2,5`."""
    value, rest = row.cell(value_at), row.cell(value_at + 1)
    if not rest or isinstance(value, DecimalText):
        return
    is_named = header is not None and bool(header.cell(value_at + 1))
    overflows = header is not None and any(cell and not header.cell(at) for at, cell in enumerate(row.cells))
    beside = [each.cell(value_at + 1) for each in body]
    if rest.isdecimal() and value.lstrip("+-").isdecimal():
        is_split = overflows or not is_named or not all(map(SPREADSHEET.is_number, filter(None, beside)))
    else:
        has_commas = isinstance(rule.default, tuple) or (rule.is_free_text and rule.key != PRESET)
        is_split = has_commas and (overflows if header else len(body) == 1 or not all(beside))
    if is_split:
        raise InputError(
            f"{rule.key} is followed by both '{value}' and '{rest}'. If they are one value, put it in quotation marks. "
            "If not, add a header that names each column, such as: key, value, note."
        )


def _value(rule: Rule, cell: str, mark: str) -> Any:
    check_value(cell, rule.key)
    if not cell and (rule.key == PRESET or not (rule.is_free_text or isinstance(rule.default, tuple))):
        raise InputError(f"{rule.key} has no value. Give it one, or delete the row.")
    if isinstance(rule.default, bool) and (flag := SPREADSHEET.flag(cell)) is not None:
        return flag
    is_numeric = rule.or_whole or (isinstance(rule.default, int | float) and not isinstance(rule.default, bool))
    if is_numeric and SPREADSHEET.is_number(cell) and "%" not in cell:
        return rule.read(columns.number(cell, rule.key, mark))
    return rule.read(str(cell))

"""The rules in force, as commented TOML or as CSV."""

from __future__ import annotations

import itertools
import re
import textwrap
from decimal import Decimal

from simcli.engine.rule import Rule, RuleValue
from simcli.engine.rule_set import RuleSet
from simcli.inputs.config import toml_writer
from simcli.report import text_width
from simcli.storage.csv_cells import csv_text


def rules_toml(rules: RuleSet, everything: bool = False) -> str:
    about = rules.about
    lines = [
        f"# {_one_line(about.title)}. Save this, edit it, and play it with --rules FILE.",
        "# A key that is left out keeps the value of the preset. ASSUMED marks a guess where the rules are silent.",
    ]
    lines += [f"# {_one_line(about.sheet(rules.values))}."] if about.sheet else []
    shown = _shown(rules, everything)
    if len(shown) < len(about.rules):
        lines.append(f"# With --all, this also lists {len(about.rules) - len(shown)} keys that are seldom needed.")
    lines.append(f"preset = {toml_writer.value(rules.preset)}")
    sections = list(dict.fromkeys(["", *(_section(rule) for rule in about.rules)]))
    for section, members in itertools.groupby(sorted(shown, key=lambda rule: sections.index(_section(rule))), _section):
        lines += ["", f"[{toml_writer.key([section])}]"] if section else []
        lines += _as_comment(about.sections.get(section, ""))
        # Only the last dot splits a key, so that the keys of the cards `A` and `A.cost` cannot collide.
        entries = [_entry(rule.key.removeprefix(section + ".").rsplit(".", 1), rule, rules) for rule in members]
        lines += toml_writer.lines(entries, max_padding=32)
    return "\n".join(lines)


def in_ascii(toml: str) -> str:
    """The same TOML with `\\u` escapes, so that it reads back correctly whatever the console's encoding is."""
    codes = map(ord, toml)
    return "".join(chr(at) if at < 0x80 else f"\\u{at:04X}" if at < 0x10000 else f"\\U{at:08X}" for at in codes)


def changes_toml(rules: RuleSet, remark: str) -> str:
    """The preset, and only the keys that differ from it."""
    parts = {key: key.split(".") if re.fullmatch(r"[\w.-]+", key, re.ASCII) else [key] for key in rules.changes}
    entries = [(["preset"], rules.preset, ""), *(_entry(parts[key], rules.rule(key), rules) for key in parts)]
    return "\n".join([*_as_comment(f"{rules.about.title}. {remark}"), *toml_writer.lines(entries), ""])


def rules_csv(rules: RuleSet, everything: bool = False) -> str:
    """Text beyond ASCII starts with a byte order mark, without which Excel does not take it for UTF-8."""
    sheet = f"; {rules.about.sheet(rules.values)}" if rules.about.sheet else ""
    rows: list[list[object]] = [
        ["key", "value", "meaning"],
        ["preset", rules.preset, f"a key that is left out keeps the value of this preset{sheet}"],
        *([rule.key, _cell(rules.values[rule.key]), _comment(rule, rules)] for rule in _shown(rules, everything)),
    ]
    text = csv_text(rows)
    return text if text.isascii() else "\ufeff" + text


def _entry(key_parts: list[str], rule: Rule, rules: RuleSet) -> tuple[list[str], object, str]:
    return key_parts, rules.values[rule.key], _comment(rule, rules)


def _as_comment(text: str) -> list[str]:
    return textwrap.wrap(text, 116, initial_indent="# ", subsequent_indent="# ")


def _shown(rules: RuleSet, everything: bool) -> list[Rule]:
    return [rule for rule in rules.about.rules if everything or not rule.rare or rules.values[rule.key] != rule.default]


def _cell(value: RuleValue) -> object:
    if isinstance(value, bool):
        return toml_writer.value(value)
    if isinstance(value, float):
        return Decimal(repr(value))  # with all its digits
    return "; ".join(value) or "none" if isinstance(value, tuple) else value


def _one_line(text: str) -> str:
    """Joins the lines of a text, since a line break would end a comment."""
    return text_width.visible(" ".join(text.split()))


def _section(rule: Rule) -> str:
    return rule.key.partition(".")[0] if "." in rule.key else ""


def _comment(rule: Rule, rules: RuleSet) -> str:
    text = _one_line(f"{rule.meaning} ({rule.allowed})".lstrip())
    if rules.values[rule.key] != rule.default:
        return f"{text}; the default is {toml_writer.value(rule.read(rule.default))}{', ASSUMED' * rule.assumed}"
    return f"ASSUMED: {text}" if rule.assumed else text

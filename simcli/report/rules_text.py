"""The rules in force, as commented TOML or as CSV."""

from __future__ import annotations

import itertools
import json
import re
import textwrap
from decimal import Decimal

from simcli.engine.rule import Rule, RuleValue
from simcli.engine.rule_set import RuleSet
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
    lines.append(f"preset = {toml_value(rules.preset)}")
    sections = list(dict.fromkeys(["", *(_section(rule) for rule in about.rules)]))
    for section, members in itertools.groupby(sorted(shown, key=lambda rule: sections.index(_section(rule))), _section):
        lines += ["", f"[{toml_key(section)}]"] if section else []
        lines += textwrap.wrap(about.sections.get(section, ""), 116, initial_indent="# ", subsequent_indent="# ")
        group = list(members)
        settings = [f"{toml_key(r.key.removeprefix(section + '.'))} = {toml_value(rules.values[r.key])}" for r in group]
        width = min(32, max(map(len, settings)))
        lines += [f"{text:<{width}}  # {_comment(rule, rules)}" for text, rule in zip(settings, group, strict=True)]
    return "\n".join(lines)


def in_ascii(toml: str) -> str:
    """The same TOML, for a console whose encoding a later reader could not know."""
    codes = map(ord, toml)
    return "".join(chr(at) if at < 0x80 else f"\\u{at:04X}" if at < 0x10000 else f"\\U{at:08X}" for at in codes)


def changes_toml(rules: RuleSet, remark: str) -> str:
    """The preset, and only the keys that differ from it."""
    lines = textwrap.wrap(f"{rules.about.title}. {remark}", 116, initial_indent="# ", subsequent_indent="# ")
    lines.append(f"preset = {toml_value(rules.preset)}")
    for key, value in rules.changes.items():
        name = toml_value(key) if '"' in toml_key(key.replace(".", "_")) else key
        lines.append(f"{name} = {toml_value(value)}  # {_comment(rules.rule(key), rules)}")
    return "\n".join(lines) + "\n"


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


def toml_key(key: str) -> str:
    """All but the last part is one name, so that the keys of the cards `A` and `A.cost` cannot collide."""
    parts = key.rsplit(".", 1)
    return ".".join(part if re.fullmatch(r"[A-Za-z0-9_-]+", part) else toml_value(part) for part in parts)


def toml_value(value: object) -> str:
    """Flags, numbers, texts and lists of texts are spelt alike in JSON and TOML."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _shown(rules: RuleSet, everything: bool) -> list[Rule]:
    return [rule for rule in rules.about.rules if everything or not rule.rare or rules.values[rule.key] != rule.default]


def _cell(value: RuleValue) -> object:
    if isinstance(value, bool):
        return toml_value(value)
    if isinstance(value, float):
        return Decimal(repr(value))  # with all its digits
    return "; ".join(value) or "none" if isinstance(value, tuple) else value


def _one_line(text: str) -> str:
    """For a comment, which a line break would end."""
    return text_width.visible(" ".join(text.split()))


def _section(rule: Rule) -> str:
    return rule.key.partition(".")[0] if "." in rule.key else ""


def _comment(rule: Rule, rules: RuleSet) -> str:
    text = _one_line(f"{rule.meaning} ({rule.allowed})".lstrip())
    if rules.values[rule.key] != rule.default:
        return f"{text}; the default is {toml_value(rule.read(rule.default))}{', ASSUMED' if rule.assumed else ''}"
    return f"ASSUMED: {text}" if rule.assumed else text

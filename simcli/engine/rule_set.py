"""The rules in force: a game's defaults, then a preset or a file, then single keys."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from simcli.engine.about import About
from simcli.engine.rule import Rule, RuleValue
from simcli.engine.rules_sheet import read_rules
from simcli.errors import InputError
from simcli.inputs import files, names, sheets, values
from simcli.inputs.config.located import LineError, line_of, twice

RulesSource = str | os.PathLike[str] | Mapping[str, Any] | None
Settings = Mapping[str, Any] | Iterable[str] | str | None
Entry = tuple[str, Any, int]  # a dotted key, its value, and its line or 0
MAX_DEPTH = 8


@dataclass(frozen=True)
class RuleSet:
    """Every key of a game with its value, and the preset that they started from."""

    about: About
    preset: str
    values: Mapping[str, RuleValue]

    @classmethod
    def resolve(cls, about: About, source: RulesSource = None, settings: Settings = None) -> RuleSet:
        """`source` is a preset, a rules file, or a mapping; `settings` are keys or `KEY=VALUE` texts over it."""
        if source is None or isinstance(source, Mapping):
            rules = cls._from_mapping(about, source or {})
        elif isinstance(source, str) and (preset := names.find(source, about.presets)):
            rules = cls._from_preset(about, preset)
        else:
            rules = cls._from_file(about, source)
        return rules.changed(settings)

    @classmethod
    def _from_preset(cls, about: About, preset: str) -> RuleSet:
        defaults = {rule.key: rule.read(rule.default) for rule in about.rules}
        return cls(about, preset, defaults).changed(about.presets[preset].rules)

    @classmethod
    def _from_mapping(cls, about: About, mapping: Mapping[str, Any]) -> RuleSet:
        entries = list(_flattened(mapping, "", 0))
        named = [(value, line) for key, value, line in entries if names.fold(key) == "preset"]
        if len(named) > 1:
            raise LineError(named[1][1], twice("The preset", named[0][1]))
        preset = next(iter(about.presets))
        for value, line in named:
            with _at_line(line):
                preset = names.pick(values.to_text(value, "The preset"), about.presets, "preset")
        return cls._from_preset(about, preset)._with(entry for entry in entries if names.fold(entry[0]) != "preset")

    @classmethod
    def _from_file(cls, about: About, source: str | os.PathLike[str]) -> RuleSet:
        if not isinstance(source, str | os.PathLike):
            raise InputError(f"The rules must be a preset, a path or a mapping, not {values.shown(source)}.")
        path = files.located(source)
        if "=" in str(source) and not os.path.exists(sheets.file_of(path)):
            raise InputError(f"--rules takes a preset or a file. For one key, use --set {source}")
        if not path.suffix and len(path.parts) < 2 and not os.path.exists(path):
            raise names.unknown(str(source), about.presets, "preset", "A TOML, JSON, CSV or .xlsx file will also do.")
        data = read_rules(path, about) if sheets.is_sheet(path) else files.read_data(path, "rules file", ".csv")
        try:
            return cls._from_mapping(about, data)
        except InputError as error:
            raise files.named(path, error) from None

    def changed(self, settings: Settings) -> RuleSet:
        """These rules with some keys set."""
        if isinstance(settings, Mapping):
            return self._with(_flattened(settings, "", 0))
        return self._with((key, value, 0) for key, value in pairs(settings, "--set", self.about.rules_by_key))

    def _with(self, entries: Iterable[Entry]) -> RuleSet:
        changes: dict[str, RuleValue] = {}
        lines: dict[str, int] = {}
        for key, value, line in entries:
            if isinstance(value, Mapping) and self._is_heading(key):
                continue
            with _at_line(line):
                if isinstance(value, Mapping) and names.fold(key) not in self.about.rules_by_key:
                    raise names.unknown(key, dict.fromkeys(each.partition(".")[0] for each in self.values), "heading")
                rule = self.rule(key)
                if rule.key in changes:
                    raise InputError(twice(f"The rule {rule.key}", lines[rule.key]))
                changes[rule.key], lines[rule.key] = rule.read(value), line
        return RuleSet(self.about, self.preset, {**self.values, **changes})

    def _is_heading(self, key: str) -> bool:
        start = names.fold(key) + "."
        return any(known.startswith(start) for known in self.about.rules_by_key)

    def rule(self, key: str) -> Rule:
        """The declared rule that a typed key stands for."""
        rule = self.about.rules_by_key.get(names.fold(key))
        if rule is None:
            hint = "`simcli rules GAME --all` lists the keys."
            heading, _, rest = names.fold(key).partition(".")
            if rest == "preset" or ("." in rest and rest in self.about.rules_by_key):
                hint = f"If {rest} stands under the heading [{heading}], move it above the first heading."
            raise names.unknown(key, self.values, "rule key", hint)
        return rule

    @property
    def changes(self) -> dict[str, RuleValue]:
        """The keys that differ from the preset."""
        base = self._from_preset(self.about, self.preset).values
        return {key: value for key, value in self.values.items() if value != base[key]}


def pairs(settings: Settings, option: str, known: Container[str] = ()) -> Iterator[tuple[str, Any]]:
    """Dotted keys and their values, from a mapping that may be nested or from `KEY=VALUE` texts."""
    if isinstance(settings, Mapping):
        yield from ((key, value) for key, value, _ in _flattened(settings, "", 0) if not isinstance(value, Mapping))
        return
    for text in [settings] if isinstance(settings, str) else settings or ():
        key, equals, value = _split(str(text), known)
        if not equals or not key.strip():
            raise InputError(f"{option} takes NAME=VALUE, not {values.shown(text)}.")
        yield key.strip(), value.strip()


def _split(text: str, known: Container[str]) -> tuple[str, str, str]:
    """Splits `KEY=VALUE` at the first `=` that is not part of a card's name. `known` holds folded keys."""
    places = [found.start() for found in re.finditer("=", text)]
    fitting = [at for at in places if names.fold(text[:at]) in known]
    fitting = fitting or [at for at in places if re.fullmatch(r"card\..+\.\w+", names.fold(text[:at]))]
    return (text[: fitting[0]], "=", text[fitting[0] + 1 :]) if fitting else text.partition("=")


def _flattened(mapping: Mapping[str, Any], prefix: str, depth: int) -> Iterator[Entry]:
    """Turns nested keys into dotted ones. An empty heading is yielded too, so that a misspelt one is noticed."""
    for key, value in mapping.items():
        if not isinstance(value, Mapping) or not value:
            yield f"{prefix}{key}", value, line_of(mapping, key)
        elif depth + 1 < MAX_DEPTH:
            yield from _flattened(value, f"{prefix}{key}.", depth + 1)
        else:
            under = values.shown(f"{prefix}{key}")
            raise LineError(line_of(mapping, key), f"The keys under {under} are nested more than {MAX_DEPTH} deep.")


@contextlib.contextmanager
def _at_line(line: int) -> Iterator[None]:
    """Adds a line number, unless it is 0, to any `InputError` from the block."""
    try:
        yield
    except InputError as error:
        raise (LineError(line, str(error)) if line else error) from None

"""`--roles`: the roles that play, and deck lists that play as roles. Both reach the games as rules."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from simcli.engine.about import MORE_DECKS, ONLY_ROLES
from simcli.engine.rule_set import RuleSet
from simcli.errors import InputError
from simcli.inputs import deck_files, files, names


def listed(typed: str | Iterable[Any], known: Iterable[str] = ()) -> list[str]:
    """From an option that is repeated, comma-separated, or both. A role's own name may hold a comma."""
    texts, own = [typed] if isinstance(typed, str) else map(str, typed), list(known)
    return [each.strip() for text in texts for each in ([text] if names.find(text, own) else text.split(",")) if each]


def with_roles(rules: RuleSet, engine_class: Any, typed: str | Iterable[Any] | None) -> RuleSet:
    if not typed:
        return rules
    if not (known := list(rules.about.roles)):
        raise InputError(f"{rules.about.title} has no roles, so it cannot take --roles.")
    chosen, decks = [], dict[str, dict[str, int]]()
    for each in listed(typed, known):
        path = files.located(each)
        if MORE_DECKS in rules.values and not names.find(each, known) and (path.suffix or path.exists()):
            name = f"{path.stem} (file)" if names.find(path.stem, known) else path.stem
            labels = (kind.label for kind in engine_class.sheet.kinds)
            counts = deck_files.read(files.read_text(path, "deck list"), labels, each)
            if decks.setdefault(name, counts) != counts:
                raise InputError(f"Two deck lists of --roles are both called {name}. Rename one of the files.")
            chosen.append(name)
        else:
            hint = "A deck list's file will also do." * (MORE_DECKS in rules.values)
            chosen.append(names.pick(each, known, "role", hint))
    return rules.changed({ONLY_ROLES: chosen, **({MORE_DECKS: as_rule(decks)} if decks else {})})


def as_rule(decks: Mapping[str, Mapping[str, int]]) -> tuple[str, ...]:
    return tuple(f"{name}\n{deck_files.written(counts)}".strip() for name, counts in decks.items())

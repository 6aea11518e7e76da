"""What differs between two versions of a game, from what `run.json` holds of each. Code is parsed, and never run."""

from __future__ import annotations

import ast
import difflib
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from simcli.engine.about import WHO_PLAYS
from simcli.inputs import names
from simcli.plans import records

Stored = Mapping[str, Any]  # as `Plan.stored` gives it
MOST_NAMED = 6
_TOLD_BY_VALUE = ("rules", "sheet")  # their edits show in the rules' values
_OPTIONS = {
    "players": "the players",
    "against": "--against",
    "fixed_seats": "--fixed-seats",
    "forbid": "--forbid",
    "give": "--give",
    "position": "the position of --from",
}


class Edits(msgspec.Struct):
    sentences: list[str] = []  # on all but the rules that both versions have
    code: list[tuple[str, str]] = []  # the lines that were replaced, and what replaced them
    other_play: list[str] = []  # what differs in how the two were played


def changed_rules(old: Stored, new: Stored) -> dict[str, tuple[Any, Any]]:
    before, after = (records.dump(_rules(each)) for each in (old, new))
    return {key: (before[key], value) for key, value in after.items() if before.get(key, value) != value}


def between(old: Stored, new: Stored) -> Edits:
    first, second = (each["sources"]["game"] for each in (old, new))
    sentences = [*_only_in(_rules(new), _rules(old), "New"), *_only_in(_rules(old), _rules(new), "Removed")]
    is_same = first.get("digest") and first.get("digest") == second.get("digest")
    texts = first.get("text", ""), second.get("text", "")
    parts = [] if is_same else _edited_parts(*texts, first["name"], second["name"])
    if parts:
        sentences.append(f"The code has changed in {_some(parts)}.")
    elif parts is None and (first.get("digest"), first["name"]) != (second.get("digest"), second["name"]):
        sentences.append("The code may differ too: one version is not a file that can be compared with the other.")
    modules = [each.get("neighbours", {}) for each in (first, second)]
    if not is_same and (edited := [name for name in modules[1] if modules[0].get(name) != modules[1][name]]):
        sentences.append(f"What it imports has changed: {_some(edited)}.")
    other_play = [words for key, words in _OPTIONS.items() if (old.get(key) or None) != (new.get(key) or None)]
    if not other_play and _bots(old) != _bots(new):
        other_play.append("the code of a strategy")
    return Edits(sentences, list(_replaced_lines(*texts)) if parts else [], other_play)


def _rules(plan: Stored) -> dict[str, Any]:
    """Format 2 lacks the rules that say who plays."""
    return dict(plan["rules"]) | {key: plan["rules"].get(key) or [] for key in WHO_PLAYS}


def _bots(plan: Stored) -> list[object]:
    """Those in the game's own file are told with its code."""
    sources, own = plan["sources"], plan["sources"]["game"].get("sha256")
    found = (each["source"] for each in (*sources["players"], *sources["against"]))
    return [each.get("sha256") for each in found if each.get("sha256") not in (None, own)]


def card_of(key: str) -> str:
    return key.removeprefix("card.").rpartition(".")[0] if key.startswith("card.") else ""


def _only_in(rules: Mapping[str, Any], others: Mapping[str, Any], lead: str) -> Iterator[str]:
    keys, known = [key for key in rules if key not in others], set(map(card_of, others))
    found = {
        "cards": [card_of(key) for key in keys if card_of(key) and card_of(key) not in known],
        "columns": [key.rpartition(".")[2] for key in keys if card_of(key) and card_of(key) in known],
        "rules": [key for key in keys if not card_of(key)],
    }
    return (f"{lead} {kind}: {_some([*dict.fromkeys(own)])}." for kind, own in found.items() if own)


def _some(items: list[str]) -> str:
    return names.shortened(items, MOST_NAMED)


def _edited_parts(old: str, new: str, old_class: str, new_class: str) -> list[str] | None:
    """The functions and settings that do something else now. None if there are not two texts to compare."""
    if not old or not new:
        return None
    try:
        before, after = dict(_parts(ast.parse(old).body, old_class)), dict(_parts(ast.parse(new).body, new_class))
    except (SyntaxError, ValueError, RecursionError):  # another Python may have written it
        return None
    return [name for name in {**after, **before} if before.get(name) != after.get(name)]


def _parts(body: list[ast.stmt], game: str, prefix: str = "", in_game: bool = False) -> Iterator[tuple[str, str]]:
    """Each name that is defined, with its code less comments, layout and docstring."""
    found: dict[str, str] = {}
    for node in _without_docstring(body):
        name = "the lines outside its functions"
        if isinstance(node, ast.ClassDef):
            yield from _parts(node.body, game, "" if node.name == game else f"{node.name}.", node.name == game)
            continue
        if isinstance(node, ast.FunctionDef):
            name, node.body = f"{prefix}{node.name}", _without_docstring(node.body)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            name = prefix + ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)
        if not (in_game and name in _TOLD_BY_VALUE):
            found[name] = found.get(name, "") + ast.dump(node)
    yield from found.items()


def _without_docstring(body: list[ast.stmt]) -> list[ast.stmt]:
    return [node for node in body if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))]


def _replaced_lines(old: str, new: str) -> Iterator[tuple[str, str]]:
    before, after = ([line.strip() for line in text.splitlines() if line.strip()] for text in (old, new))
    for tag, start, stop, first, last in difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if tag != "equal":
            yield "\n".join(before[start:stop]), "\n".join(after[first:last])

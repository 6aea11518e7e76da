"""The numbered list from which a person chooses. Among many actions, it narrows them down in steps."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import click

from simcli.adapters.python_game import seat_text
from simcli.engine.view import View
from simcli.report import text_width

SHORT = 24  # up to this many actions are listed one by one
GAP = 3  # between columns


@dataclass(frozen=True)
class Choice:
    label: str
    actions: list[int]
    depth: int = 0  # the steps that have been used to get here


def choices(view: View, actions: Sequence[int], depth: int = 0) -> list[Choice]:
    """Once narrowing has begun, it goes on as long as a step still helps."""
    paths = {action: view.steps_to(action) for action in actions}
    for step in range(depth, max(map(len, paths.values()))) if len(actions) > (SHORT // 3 if depth else SHORT) else ():
        groups: dict[str, list[int]] = {}
        for action, path in paths.items():
            groups.setdefault(path[step] if step < len(path) else view.action_name(action), []).append(action)
        if 1 < len(groups) < len(actions):
            return [
                Choice(f"{label} ({len(own)} ways)" if own[1:] else view.action_name(own[0]), own, step + 1)
                for label, own in groups.items()
            ]
    return [Choice(view.action_name(action), [action]) for action in actions]


def numbers(listed: Sequence[Choice], moves: Iterable[str]) -> list[int]:
    """The number of each entry. A move whose name is a number has that one, and no other entry gets it."""
    taken = {name: int(name) for name in moves if name.isdecimal() and len(name) < 10 and name == str(int(name))}
    free = (number for number in itertools.count(1) if str(number) not in taken)
    return [taken[each.label] if each.label in taken else next(free) for each in listed]


def layout(view: View, listed: Sequence[Choice], width: int, moves: Iterable[str] = ()) -> list[str]:
    """Entries with a drawing go side by side, and others in as many columns as fit."""
    own = numbers(listed, moves)
    digits = len(str(max(own)))
    labels = [
        text_width.visible(f"{number:>{digits}}. {each.label}{_card_text(view, each)}")
        for number, each in zip(own, listed, strict=True)
    ]
    blocks = [[label, *view.sketch(each.actions)] for label, each in zip(labels, listed, strict=True)]
    widest = GAP + max(_width(line) for block in blocks for line in block)
    has_drawings = any(block[1:] for block in blocks)
    columns = max(1, (width - 2) // widest) if has_drawings or len(listed) > 6 else 1
    count = -(-len(blocks) // columns)
    rows = [blocks[row * columns : (row + 1) * columns] if has_drawings else blocks[row::count] for row in range(count)]
    return [
        "  " + "".join(part + " " * (widest - _width(part)) for part in line).rstrip()
        for row in rows
        for line in [*itertools.zip_longest(*row, fillvalue=""), *[()] * has_drawings]
    ]


def _width(line: str) -> int:
    return len(text_width.padded(click.unstyle(line)))


def cards_in_sight(view: View) -> list[str]:
    """The cards of the sheet that a seat's picture shows."""
    return _cards(view, view.picture(), seat_text.cards_on_table(view)) if view.game.sheet_cards else []


def _cards(view: View, text: str, held: list[str]) -> list[str]:
    """The cards that a text names, in its order. A number names a card only if that very card is among those `held`."""
    cards = view.game.sheet_cards
    meant = [label for label in cards if label in held or any(map(str.isalpha, label))]
    hits = (
        (re.search(rf"(?<!\w){re.escape(cards[each] if each in held else each)}(?!\w)", text), each) for each in meant
    )
    return [label for *_, label in sorted((hit.start(), -len(label), label) for hit, label in hits if hit)]


def row_of(view: View, card: str) -> str:
    """Its cells, in brackets."""
    cells = [
        column if cell is True else f"{column} {cell}"
        for column, cell in vars(view.game.sheet_cards[card]).items()
        if isinstance(cell, int | float | str) and cell not in ("", 0)
        if column not in ("name", "count") and column[0] != "_"
    ]
    return f"  ({', '.join(cells)})" if cells else ""


def _card_text(view: View, choice: Choice) -> str:
    if not view.game.sheet_cards:
        return ""
    own, *others = (seat_text.cards_of_action(view, action) for action in choice.actions)
    held = [card for card in own if all(card in each for each in others)]
    named = _cards(view, choice.label, held)
    return next((row_of(view, card) for card in [*(each for each in held if each in named), *named]), "")

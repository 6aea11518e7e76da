"""The numbered list from which a person chooses. Among many actions, it narrows them down in steps."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass

import click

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


def layout(view: View, listed: Sequence[Choice], width: int) -> list[str]:
    """Entries with a drawing go side by side, and others in as many columns as fit."""
    digits = len(str(len(listed)))
    labels = [
        text_width.visible(f"{number:>{digits}}. {each.label}{_card_text(view, each)}")
        for number, each in enumerate(listed, 1)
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


def cards_in(view: View, text: str) -> list[str]:
    """The cards of the sheet that it names, in the order in which it does."""
    hits = ((re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text), name) for name in view.game.sheet_cards)
    return [name for *_, name in sorted((hit.start(), -len(name), name) for hit, name in hits if hit)]


def row_of(view: View, card: str) -> str:
    """Its cells, in brackets."""
    cells = [
        column if cell is True else f"{column} {cell}"
        for column, cell in vars(view.game.sheet_cards[card]).items()
        if isinstance(cell, int | float | str) and cell and column not in ("name", "count") and column[0] != "_"
    ]
    return f"  ({', '.join(cells)})" if cells else ""


def _card_text(view: View, choice: Choice) -> str:
    return next((row_of(view, card) for card in cards_in(view, choice.label)), "")

# compiled by mypyc
"""What an action names: its cards or pieces, its numbers, and its places."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from simcli.adapters.python_game.reading.items import CARD, NO_CELL, ROW, Item, Items, cell_at, small
from simcli.engine.features import LONGEST_NAME, key_of

MOST_ITEMS: Final = 4
_WORDS: Final = re.compile(r"[^\s,()\[\]]+")
_WHOLE: Final = re.compile(r"-?\d{1,9}")


@final
class Parts:
    def __init__(self, action: Any, verb: i64, items: Items, cards: Mapping[str, Any]) -> None:
        """`action` is as the game wrote it, without what its seat does not see."""
        self.verb: Final = verb
        self.items: Final[list[Item]] = []
        self.numbers = vec[i64]()
        self.cells = vec[i64]()
        self.named = vec[i64]()  # the keys of its words, and of its items' texts
        self.places: list[int] = []  # of the game's board
        self.is_tried = False
        loose: list[Any] = []  # such as the suit and the rank of ("play", "hearts", 7)
        parts = _split(action, cards)
        for at, part in enumerate(parts):
            item = items.of(part)
            if type(part) is int:
                self.numbers = append(self.numbers, small(part))
                loose.append(part)
            elif type(part) is str and len(item.numbers) == 0 and len(item.kinds) == 1:
                self.named = append(self.named, key_of(part.lower()))
                if at > 0 or len(parts) == 1:
                    loose.append(part)
            elif len(self.items) < MOST_ITEMS and len(item.numbers) + len(item.kinds) > 0:
                self.items.append(item)
                for kind in item.kinds:
                    self.named = append(self.named, kind)
                if item.cell != NO_CELL:
                    self.cells = append(self.cells, item.cell)
        if not self.items and 0 < len(loose) <= 2:
            self.items.append(items.of(tuple(loose) if len(loose) > 1 else loose[0]))
        count = len(self.numbers)
        for index in range(0, count if count in (2, 4) and len(self.cells) == 0 else 0, 2):
            if cell_at(self.numbers[index], self.numbers[index + 1]) != NO_CELL:
                self.cells = append(self.cells, cell_at(self.numbers[index], self.numbers[index + 1]))


def x_of(cell: i64) -> i64:
    return cell // ROW - ROW // 2


def y_of(cell: i64) -> i64:
    return cell % ROW - ROW // 2


def _split(action: Any, cards: Mapping[str, Any]) -> list[Any]:
    if isinstance(action, CARD):
        return [action]
    if isinstance(action, str):
        return _words(action, cards)
    if type(action) is tuple or type(action) is list:
        return [inner for part in action for inner in (part if _is_several(part) else [part])]
    return [action]


def _is_several(part: Any) -> bool:
    """Whether it is some cards, and not one card or one place."""
    if type(part) is not tuple and type(part) is not list:
        return False
    return type(part) is list or all(isinstance(each, (tuple, CARD)) for each in part)


def _words(text: str, cards: Mapping[str, Any]) -> list[Any]:
    words: list[str] = _WORDS.findall(text)
    parts: list[Any] = []
    at = 0
    while at < len(words):
        end = min(len(words), at + LONGEST_NAME)
        while end > at and " ".join(words[at:end]) not in cards:
            end -= 1
        if end > at:
            parts.append(cards[" ".join(words[at:end])])
        else:
            parts.append(int(words[at]) if _WHOLE.fullmatch(words[at]) else words[at])
        at = max(end, at + 1)
    return parts

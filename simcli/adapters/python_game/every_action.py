"""Lists every action that a game in plain Python can offer."""

from __future__ import annotations

import collections
import itertools
import math
import re
from collections.abc import Collection, Iterable
from typing import Any

from simcli.adapters.python_game.action_table import name_of
from simcli.authoring.class_checks import overrides
from simcli.authoring.game import Game
from simcli.errors import InputError

FIRST, SECOND = 10, 25  # times the usual random play. The second stretch must bring nothing new.
MOST_OF_A_FORM = 5_000
DECLARE = "Declare them in a method all_actions(self), which returns every action that actions() can ever offer."


def names_of(game: Any) -> list[str]:
    if overrides(type(game.user_game), Game, "all_actions"):
        return list(dict.fromkeys(map(name_of, game.user_game.all_actions())))
    cards = [str(card) for card in game.sheet_cards.values()]
    first = completed(game.explore_further(FIRST), cards)
    if new := sorted(set(game.explore_further(SECOND)) - first):
        raise InputError(
            f"The actions of {game.about.title} cannot all be listed: random games keep bringing new ones, "
            f"such as '{new[0]}'. {DECLARE}"
        )
    return sorted(first)


def completed(seen: Iterable[str], cards: Collection[str]) -> set[str]:
    """Adds the like of these actions, which random play may never be offered.

    From `buy Copper` follows `buy` with every card of the sheet, and from `bid 1` and `bid 5` every bid between them.
    """
    longest_first = map(re.escape, sorted(cards, key=len, reverse=True))
    words = re.compile("|".join([*(rf"{card}(?!\S)" for card in longest_first), r"\S+"]))
    found, forms = set(seen), collections.defaultdict(list)
    for parts in map(words.findall, found):
        forms[len(parts), "" if parts[0] in cards or parts[0].isdecimal() else parts[0]].append(parts)
    for alike in forms.values():
        choices = [_widened(set(place), cards) for place in zip(*alike, strict=True)]
        if math.prod(map(len, choices)) <= MOST_OF_A_FORM:
            found |= {" ".join(parts) for parts in itertools.product(*choices)}
    return found


def _widened(words: set[str], cards: Collection[str]) -> set[str]:
    numbers = [int(word) for word in words if word.isdecimal() and word not in cards]
    between = range(min(numbers), min(max(numbers), min(numbers) + MOST_OF_A_FORM) + 1) if numbers else ()
    return words | set(map(str, between)) | (set() if words.isdisjoint(cards) else set(cards))

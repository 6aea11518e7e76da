"""Lists every action that a game in plain Python can offer."""

from __future__ import annotations

import collections
import contextlib
import io
import itertools
import math
import re
from collections.abc import Collection, Iterable
from typing import Any

from simcli.adapters.python_game.action_table import name_of
from simcli.authoring.class_checks import overrides
from simcli.authoring.game import Game
from simcli.engine.rng import Rng
from simcli.errors import InputError
from simcli.supervision import global_state, watchdog

FIRST, SECOND = 10, 25  # times the usual random play. The second stretch must bring nothing new.
MOST_OF_A_FORM = 5_000
SPARE = 64  # action numbers that are kept free for what no trial game met
STRETCH, LONGEST_GAME = 15_000, 3_000  # actions, of players with fixed preferences
DECLARE = "Declare them in a method all_actions(self), which returns every action that actions() can ever offer."


def are_guessed(game: Any) -> bool:
    """Whether a game's list of actions comes from trial games, and so may lack some."""
    return isinstance(game.user_object(), Game) and (game.rule_caller.asks or not _are_declared(game))


def _are_declared(game: Any) -> bool:
    return overrides(type(game.user_object()), Game, "all_actions")


def names_of(game: Any) -> list[str]:
    cards = [str(card) for card in game.sheet_cards.values()]
    if _are_declared(game):
        answers = sorted(completed(game.explore_further(FIRST), cards)) if game.rule_caller.asks else []
        return list(dict.fromkeys([*map(name_of, game.user_game.all_actions()), *answers]))
    first = completed(game.explore_further(FIRST), cards)
    if new := sorted(set(game.explore_further(SECOND)) - first):
        raise _endless(game, new[0])
    known = first | completed(_met_with_preferences(game, Rng(1)), cards)
    if len(new := sorted(_met_with_preferences(game, Rng(2)) - known)) > SPARE:
        raise _endless(game, new[0])
    return sorted(first) + sorted(known.union(new) - first)


def _endless(game: Any, example: str) -> InputError:
    return InputError(
        f"The actions of {game.about.title} cannot all be listed: trial games keep bringing new ones, "
        f"such as '{example}'. {DECLARE}"
    )


def _met_with_preferences(game: Any, rng: Rng) -> set[str]:
    """The actions on offer to seats that rank the options by chance, and keep to that order for a whole game.

    They get where random play does not, as by saving every coin. A mistake in the rules is left for real games to show.
    """
    met, spent = set[int](), 0
    with (
        global_state.unchanged(game.user_game),
        watchdog.limited(f"One move in a trial game of {game.about.title}"),
        contextlib.suppress(Exception),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        while spent < STRETCH:
            state, end = game.new_state(rng.below(1 << 30)), spent + LONGEST_GAME
            ranks = collections.defaultdict[tuple[int, int], float](rng.random)
            spent += 1 + len(game.sheet_cards) // 10
            while not state.is_over and spent < end:
                legal, seat = state.legal_actions(), state.current_seat
                met.update(legal)
                best = max(map(game.option_of, legal), key=lambda option: ranks[seat, option])
                state.step(rng.choice([action for action in legal if game.option_of(action) == best]))
                watchdog.step()
                spent += 1 + len(legal) // 100
    return set(map(game.action_name, met))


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

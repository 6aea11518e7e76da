"""What the rules make of a sheet: which columns they read, and which cards they treat by name.

Each is found by playing the same random games twice, with and without a change.
"""

from __future__ import annotations

import contextlib
import functools
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from simcli.adapters.python_game.game import trial
from simcli.adapters.python_game.sheet_cells import changed, in_type_of, number_in
from simcli.engine.rng import Rng
from simcli.supervision import watchdog

GAMES, STEPS = 8, 300
_NUMBERS = re.compile(r"-?[\d.]+")


@dataclass(frozen=True)
class Columns:
    """By their keys. One may be read at both times."""

    at_set_up: frozenset[str] = frozenset()  # such as the copies in a deck
    in_play: frozenset[str] = frozenset()
    sorting: frozenset[str] = frozenset()  # these decide where a card lies after the set-up, as a tier does


def columns_read(game: Any) -> Columns:
    """Empty for a game without a sheet."""
    kind: Any = type(game)
    return _columns_read(kind, game.seats, tuple(game.rules.items())) if game.sheet_cards else Columns()


@functools.lru_cache(maxsize=8)
def _columns_read(engine_class: Any, seats: int, rules: tuple[tuple[str, Any], ...]) -> Columns:
    game, sheet = engine_class(seats, dict(rules)), engine_class.sheet
    at_set_up, in_play = {sheet.count.key} if sheet.count else set(), set()
    courses, deals = ([each(game, seed) for seed in range(GAMES)] for each in (_course, _deal))
    others: dict[str, list[object]] = {}
    for key in (column.key for column in sheet.columns):
        cells = {(label, key): _another(vars(card)[key]) for label, card in game.sheet_cards.items()}
        # A rank that is only compared with other cards' shows nothing when all of them rise alike.
        uneven = {(label, key): _another(vars(game.sheet_cards[label])[key], 3) for label in [*game.sheet_cards][::2]}
        if any(_course(game, seed, each) != courses[seed] for each in (cells, uneven) for seed in range(GAMES)):
            in_play.add(key)
        with changed(game.user_game, cells):
            others[key] = [_deal(game, seed) for seed in range(GAMES)]
    at_set_up |= {key for key, own in others.items() if own != deals}
    sorting = {key for key, own in others.items() if _NUMBERS.sub("", str(own)) != _NUMBERS.sub("", str(deals))}
    return Columns(frozenset(at_set_up), frozenset(in_play), frozenset(sorting))


def goes_by_name(game: Any, label: str, rules: Mapping[str, Any]) -> bool:
    """Whether under these rules a card is more than its row says, as with `if card == "Chapel"`."""
    sheet = type(game).sheet
    kinds = tuple(replace(kind, name=f"{kind.name} ~") if kind.label == label else kind for kind in sheet.kinds)
    renamed = type("Renamed", (type(game),), {"sheet": replace(sheet, kinds=kinds)})
    with contextlib.suppress(Exception):
        twins = [each(game.seats, rules) for each in (type(game), renamed)]
        return any(_course(twins[0], seed) != _course(twins[1], seed) for seed in range(GAMES))
    return True


def _another(cell: Any, step: int = 1) -> Any:
    if isinstance(cell, bool):
        return not cell
    return f"{cell} ~" if (number := number_in(cell)) is None else in_type_of(cell, number + step)


def _deal(game: Any, seed: int) -> object:
    with trial(game):
        return game.new_state(seed).data()
    return None


def _course(game: Any, seed: int, cells: Any = None) -> list[object]:
    """How many actions were on offer at each step, the scores, and who won. The cells change after the deal."""
    course: list[object] = []
    with trial(game):
        state, rng = game.new_state(seed), Rng(seed)
        with changed(game.user_game, cells or {}):
            while not state.is_over and state.steps < STEPS:
                legal = state.legal_actions()
                state.step(rng.choice(legal))
                watchdog.step()
                course.append((len(legal), *state.scores()))
            course.append(state.returns() if state.is_over else None)
    return course

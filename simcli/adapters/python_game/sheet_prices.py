"""Which columns of a sheet are prices, and what pays them. It changes their cells in random games, to see what happens.

A column is a price if a huge number in it takes an action away. In a game in which everything can always be paid for,
it is one if a seat is left with one more of something when the cell is one less.
"""

from __future__ import annotations

import collections
import contextlib
import functools
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from simcli.adapters.python_game.game import trial
from simcli.adapters.python_game.sheet_cells import Cells, changed, in_type_of, number_in
from simcli.authoring.class_checks import texts_in
from simcli.engine.about import ListedCard
from simcli.engine.rng import Rng
from simcli.engine.state import PLAYING
from simcli.inputs import names
from simcli.inputs.sheets.headers import snake_case
from simcli.supervision import watchdog

UNAFFORDABLE = 1_000_000
GAMES, STEPS = 12, 60  # at most, and in each of those
CELLS = 400_000  # it stops early once it has changed about so many
FURTHER_STEPS = 3  # of the same turn, in which a card may be paid for


@dataclass
class Price:
    """What was seen of one column."""

    limits: bool = False  # it decides what is on offer
    tried: int = 0  # actions that it limits
    paid: int = 0  # of those, the ones in which it was seen to be paid
    paid_at_once: int = 0  # and not in a later action
    unpaid: int = 0  # those in which only another column was paid
    scored: int = 0  # those in which the higher number gave the higher score
    costs_score: int = 0  # and the lower score
    purses: collections.Counter[str] = field(default_factory=collections.Counter)  # numbers that paid, one for one

    @property
    def purse(self) -> str:
        """The one attribute of the state that paid it every time, if there is one."""
        always = [name for name, times in self.purses.items() if times == self.tried and "." not in name]
        return always[0] if len(always) == 1 else ""

    @property
    def can_be_zeroed(self) -> bool:
        """Whether a card is free, and otherwise the same, if this cell is 0 for one action."""
        return not self.scored and (self.paid_at_once > 0 or not self.paid)


def prices(game: Any) -> dict[str, Price]:
    """By the key of each column that is a price. Empty without a sheet."""
    kind: Any = type(game)
    return _prices(kind) if game.sheet_cards else {}


@functools.cache
def _prices(engine_class: Any) -> dict[str, Price]:
    """Under the default rules, so that no change of a cost can alter it. A declared column need not limit anything."""
    about, user_class = engine_class.about, engine_class.user_class
    rules = {rule.key: rule.default for rule in about.rules}
    sizes = about.seats(rules)
    game = engine_class(2 if 2 in sizes else sizes[0], rules)
    keys = [column.key for column in engine_class.sheet.columns]
    what = f"column in the cost of {user_class.__name__}:"
    declared = [names.pick(snake_case(each), keys, what) for each in texts_in(user_class.cost)]
    numeric = [key for key in declared or keys if 2 * len(_numbers_in(game, key)) >= len(game.sheet_cards)]
    seen = _Probe(game, numeric, False).run()
    if not any(each.limits for each in seen.values()):
        seen = _Probe(game, numeric, True).run()
        return {key: each for key, each in seen.items() if (each.paid if declared else each.purse)}
    return {key: each for key, each in seen.items() if declared or (each.limits and (each.paid or not each.unpaid))}


def listed_cards(engine_class: Callable[[], Any], rules: Mapping[str, Any]) -> list[ListedCard]:
    """The cards that are in the game. One has no price if its cells of prices are all empty, or if one is a text."""
    sheet, columns, listed = engine_class().sheet, _prices(engine_class()), []
    known = {names.fold(kind.name): kind.label for kind in sheet.kinds}
    for kind, card, count in zip(sheet.kinds, sheet.cards(rules), sheet.counts(rules), strict=True):
        typed = "".join(sheet.table.rows[kind.rows[0]].cells[each.at] for each in sheet.columns if each.key in columns)
        price = {key: due for key in columns if (due := number_in(vars(card)[key] or 0)) is not None}
        if len(price) < len(columns) or not (any(price.values()) or any(map(str.isdigit, typed))):
            price = {}
        named = [known.get(names.fold(cell)) for cell in vars(card).values() if isinstance(cell, str)]
        mentions = tuple(dict.fromkeys(label for label in named if label and label != known[names.fold(kind.name)]))
        keys = {key: f"card.{kind.label}.{key}" for key in price}
        listed += [ListedCard(kind.label, price, keys, mentions)] * (count > 0)
    return listed


def _numbers_in(game: Any, column: str) -> dict[str, float]:
    cells = {label: number_in(vars(card)[column]) for label, card in game.sheet_cards.items()}
    return {label: number for label, number in cells.items() if number is not None}


class _Probe:
    def __init__(self, game: Any, columns: list[str], tries_all: bool) -> None:
        """Unless it `tries_all`, it looks only at the actions that a column limits."""
        self._game, self._tries_all, self._rng = game, tries_all, Rng(0)
        self._seen = {column: Price() for column in columns}
        self._huge = {column: self._cells(column, lambda _: UNAFFORDABLE) for column in columns}
        self._zero = {column: self._cells(column, lambda _: 0) for column in columns}
        self._lower = {column: self._cells(column, lambda number: number - min(1, number)) for column in columns}

    def _cells(self, column: str, new: Callable[[float], float]) -> Cells:
        return {
            (label, column): in_type_of(vars(self._game.sheet_cards[label])[column], new(number))
            for label, number in _numbers_in(self._game, column).items()
            if number > 0
        }

    def run(self) -> dict[str, Price]:
        left = max(STEPS, CELLS // max(1, sum(map(len, self._huge.values()))))
        with trial(self._game):
            for seed in range(GAMES if self._seen else 0):
                state = self._game.new_state(seed)
                while not state.is_over and state.steps < STEPS and left > 0:
                    state.step(self._look_at(state))
                    watchdog.step()
                    left -= 1
        return self._seen

    def _look_at(self, state: Any) -> int:
        """Returns the action to go on with."""
        legal, limited = state.legal_actions(), {}
        for column, seen in self._seen.items():
            dear, free = (self._offered(state, cells[column], legal) for cells in (self._huge, self._zero))
            is_limited = self._are_fewer(dear, legal)
            limited[column] = {*legal} - dear if is_limited else set()
            seen.limits |= is_limited or self._are_fewer(legal, free)
        action = self._rng.choice(sorted(set[int]().union(*limited.values())) or legal)
        paid = {
            column: self._is_paid(state, action, column)
            for column in self._seen
            if action in limited[column] or self._tries_all
        }
        for column, is_paid in paid.items():
            self._seen[column].unpaid += not is_paid and any(paid.values())
        return int(action if self._rng.below(2) else self._rng.choice(legal))

    def _are_fewer(self, some: Collection[int], others: Collection[int]) -> bool:
        """Also if an action without a card, such as "pass", has taken the place of one with a card."""
        if len(some) != len(others):
            return len(some) < len(others)
        gained, lost = {*some} - {*others}, {*others} - {*some}
        return sum(map(self._names_a_card, gained)) < sum(map(self._names_a_card, lost))

    def _names_a_card(self, action: int) -> bool:
        name = self._game.action_name(action)
        return any(label in name for label in self._game.sheet_cards)

    def _offered(self, state: Any, cells: Cells, usual: list[int]) -> set[int]:
        game = self._game
        with changed(game.user_game, cells), contextlib.suppress(Exception):  # the rules need not expect these numbers
            if state.is_asked():
                return {*usual}
            actions = game.user_game.actions(state.user_state, state.seat)
            return {entry.number for entry in game.action_table.legal_for(actions, state.user_state).entries}
        return {*usual}

    def _is_paid(self, state: Any, action: int, column: str) -> bool:
        seen, seat, usual, cheaper = self._seen[column], state.seat, state.clone(), state.clone()
        with contextlib.suppress(Exception):
            for step, _ in enumerate(self._in_step(usual, cheaper, action, column)):
                before, after = _numbers(usual, seat), _numbers(cheaper, seat)
                if before != after:
                    seen.tried, seen.paid = seen.tried + 1, seen.paid + 1
                    seen.paid_at_once += not step
                    seen.scored += usual.merit(seat) > cheaper.merit(seat)
                    seen.costs_score += usual.merit(seat) < cheaper.merit(seat)
                    seen.purses.update(name for name in before if 0 < after.get(name, 0) - before[name] <= 1)
                    return True
        seen.tried += not self._tries_all
        return False

    def _in_step(self, usual: Any, cheaper: Any, action: int, column: str) -> Iterator[None]:
        """Takes an action in both, with any sealed choices of its step, and then the seat's next few of that turn."""
        turn = usual.seat, usual.round
        for _ in range(1 + FURTHER_STEPS):
            usual.step(action)
            with changed(self._game.user_game, self._lower[column]):
                cheaper.step(action)
            if not usual.sealed():
                yield
                if usual.ending != PLAYING or (usual.seat, usual.round) != turn:
                    return
            action = self._rng.choice(usual.legal_actions())


def _numbers(state: Any, seat: int) -> dict[str, float]:
    """Those of the table, and the seat's own. One within a dict or an object has a dot in its name."""
    found: dict[str, Any] = {}
    for name, value in vars(state.user_state).items():
        own = value[seat] if isinstance(value, list) and len(value) == state.game.seats else value
        inner = own if isinstance(own, dict) else {} if isinstance(own, str) else getattr(own, "__dict__", {})
        found |= {name: own} | {f"{name}.{key}": each for key, each in inner.items()}
    return {name: each for name, each in found.items() if type(each) in (int, float)}

# compiled by mypyc
"""Reads positions and actions for players that know certain facts about the game. With none, only the table."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Final, final

from mypy_extensions import i64

from simcli.adapters.python_game.boards import BoardReader
from simcli.adapters.python_game.reading import comparisons
from simcli.adapters.python_game.reading.distances import Distances
from simcli.adapters.python_game.reading.effects import NOT_READ, RESULT, SCORE, Effects
from simcli.adapters.python_game.reading.facts import EFFECT, GRID, TRIED, fact
from simcli.adapters.python_game.reading.grid import Grid
from simcli.adapters.python_game.reading.items import MOST_CACHED, NO_CELL, Items
from simcli.adapters.python_game.reading.parts import Parts
from simcli.adapters.python_game.reading.seen import Seen
from simcli.adapters.python_game.reading.shortfalls import Shortfalls
from simcli.adapters.python_game.reading.space import Space
from simcli.adapters.python_game.reading.table import TableReader
from simcli.engine.features import Features, combine, key_of

if TYPE_CHECKING:
    from simcli.adapters.python_game.state import PlainState

_FAILED: Final[i64] = key_of("the trial failed")


@final
class Reader:
    """An action's features follow those of its position, which must be the one that was read last."""

    def __init__(
        self,
        example: Any,
        cards: Mapping[str, Any],
        facts: frozenset[int],
        board: BoardReader | None,
        unread: list[str],
    ) -> None:
        self.facts: Final = facts
        self._cards: Final = cards
        self._items: Final = Items(cards, facts)
        self.seen: Final = Seen(self._items, facts)
        names = [name for name in example.__dict__ if fact(GRID, key_of(name)) in facts]
        self.grids: Final = [Grid(name, example, self._items, facts) for name in names]
        self.grids_after: Final = [Grid(name, example, self._items, facts) for name in names]
        self._table: Final = TableReader(example, len(cards), self.seen if facts else None, names, board, unread)
        self._space: Final = None if board is None else Space(board, example.seats)
        self._shortfalls: Final = Shortfalls(self.seen)
        self._distances: Final = Distances(self.seen)
        self._effects: Final = Effects(self._items, example.seats)
        self._parts: Final[dict[int, Parts]] = {}
        self._ways: Final[dict[int, list[int]]] = {}  # by verb, and then by grid
        self._attributes: Final[dict[int, list[str]]] = {}  # by verb: those whose changes are read
        self._names: Final = [RESULT, SCORE, *[name for name in example.__dict__ if name not in NOT_READ]]
        self._sample: PlainState | None = None

    def add_position(self, user_state: Any, seat: i64, features: Features) -> None:
        self._sample = None
        self.seen.clear()
        self._table.read(user_state, seat, features)
        if self._space is not None:
            self._space.read(user_state, seat, features)
        if self.facts:
            self.seen.finish(features)
            self._shortfalls.read(features)
            self._distances.read()
            for grid in self.grids:
                grid.read(user_state, seat)
                grid.add_position(features)

    def parts_of(self, state: PlainState, seat: i64, action: i64) -> Parts:
        parts = self._parts.get(action)
        if parts is None:
            verb = state.game.action_words(action).verb
            parts = Parts(state.own_action(seat, action), verb, self._items, self._cards)
            parts.places = state.game.places_named(action)
            parts.is_tried = fact(TRIED, verb) in self.facts
            if len(self._parts) >= MOST_CACHED:
                self._parts.clear()
            if state.legal_for(seat).shareable:
                self._parts[action] = parts
        return parts

    def add_relations(self, parts: Parts, features: Features) -> None:
        for at, item in enumerate(comparisons.named_items(parts, self.seen, self.facts, features)):
            if parts.places and item.cell != NO_CELL:
                continue
            role = combine(parts.verb, at)
            comparisons.compare(item, role, self.seen, features)
            self._shortfalls.add_card(item, role, features)
        self._shortfalls.add_gains(parts, features)
        if self._space is not None and parts.places:
            self._space.add_action(parts.verb, parts.places, features)
        elif len(parts.cells) > 0:
            self._distances.add(parts, features)
        for at, grid in enumerate(self.grids):
            way = self._way(parts.verb, at)
            if way >= 0:
                grid.add_named(parts, way, features)

    def _way(self, verb: i64, grid: int) -> i64:
        ways = self._ways.get(verb)
        if ways is None:
            ways = self._ways[verb] = [each.way_of(verb) for each in self.grids]
        return ways[grid]

    def add_trial(self, state: PlainState, seat: i64, action: i64, verb: i64, features: Features) -> None:
        """The sample always has the same seed, so a position's features never vary."""
        attributes = self._attributes.get(verb)
        if attributes is None:
            attributes = [name for name in self._names if fact(EFFECT, verb, key_of(name)) in self.facts]
            self._attributes[verb] = attributes
        try:
            if self._sample is None:
                self._sample = state.imagined(seat, 0)
            after = self._sample.tried(action)
            for name in attributes:
                self.add_effect(name, verb, self._sample, after, features)
        except Exception:  # the rules may not expect this sample. A real mistake shows when the action is really taken.
            features.add(_FAILED, 1.0)

    def attributes(self) -> list[str]:
        return self._names

    def add_effect(self, name: str, verb: i64, before: PlainState, after: PlainState, features: Features) -> None:
        for at, grid in enumerate(self.grids):
            if grid.name == name:
                self.grids_after[at].read(after.user_state, before.seat)
                grid.add_changes(self.grids_after[at], self._way(verb, at) < 0, features)
                return
        self._effects.add(name, before, after, before.seat, features)

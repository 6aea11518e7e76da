# compiled by mypyc
"""Keeps decks and hands covered, whatever list the rules put in their place: `hands[seat] = sorted(hand)`."""

from __future__ import annotations

import collections
from typing import Any, Final, final

from mypy_extensions import i64

from simcli.authoring.pieces import ALL_SEATS, FaceDownRow, Pile
from simcli.authoring.tracking import knowledge
from simcli.authoring.tracking.copying import PILE_CLASS, ROW_CLASS
from simcli.authoring.tracking.journal import COPIED, WHOLE, Journal
from simcli.authoring.tracking.scan import PROXY_CLASS, Node, StateScan, identity, item_at, pile_of, with_item

MAX_SCANS: Final = 8  # how often the set-up's table is searched for a new pile, which the rules may never put on it
_OPEN_TYPES: Final[Any] = (tuple, set, frozenset, dict, collections.deque)


class ExposedPileError(Exception):
    """The rules put something in a pile's place that cannot be covered. The message says what they did."""


@final
class PileTracker:
    """Follows the piles of a table through one action, or through the set-up."""

    def __init__(self, state: Any, sealed: bool, in_set_up: bool) -> None:
        self._state: Final = state
        self._in_set_up: Final = in_set_up
        self.journal: Final = Journal(state.rng, sealed)
        self._new_piles: Final[list[Any]] = []
        self._unplaced: list[Any] = []  # those of them that were not on the table when it was last searched
        self._scans_left: i64 = 0
        self._proxies: Final[list[Any]] = []
        self._swaps: Final[dict[int, Any]] = {}
        self._is_scanning = False
        self._scan = self._before = self._new_scan()
        self.journal.on_replace = self.wrap_lists

    def _new_scan(self) -> StateScan:
        scan = StateScan(self._state, not self._in_set_up)  # in the set-up, the rules may hold lists under other names
        for pile in scan.piles:
            self._watch(pile)
        return scan

    def _watch(self, pile: Any) -> None:
        if type(pile) is PILE_CLASS:
            self.journal.watch(pile)
        else:
            pile.journal = self.journal

    def piles(self) -> list[Any]:
        return self._scan.piles + self._new_piles

    def add_pile(self, pile: Any) -> None:
        self._watch(pile)
        self._new_piles.append(pile)
        self._unplaced.append(pile)
        self._scans_left = MAX_SCANS

    def refresh(self) -> None:
        """During the set-up, whenever the rules touch a thing on the table that might hold a pile."""
        if self._is_scanning:
            return
        self.wrap_lists()
        if self._unplaced and self._scans_left:
            self._is_scanning = True
            self._scans_left -= 1
            self._update_owners()
            self._scan = self._new_scan()
            placed = {id(pile) for pile in self._scan.piles}
            self._unplaced = [pile for pile in self._unplaced if id(pile) not in placed]
            self._is_scanning = False

    def wrap_lists(self) -> None:
        """Puts a stand-in wherever a plain list has taken a pile's place."""
        for container in self._scan.containers:
            self._wrapped_within(container, container.value)

    def _wrapped_within(self, node: Node, now: Any) -> Any:
        """What belongs where `now` lies."""
        if node.children is None:
            return self._wrapped(node, now)
        has_shifted = isinstance(now, list) and len(now) != node.size
        for key, child in node.children.items():
            item = item_at(now, key)
            if item is child.latest or item is None:
                continue
            was_there = id(item) in self._scan.visited
            if child.children is None or self._scan.visited.get(id(item)) is None:  # a known holder looks after its own
                new = item if has_shifted and was_there else self._wrapped_within(child, item)
                now = now if new is item else with_item(now, key, new)
        return now

    def _wrapped(self, node: Node, now: Any) -> Any:
        kind = type(now)
        if kind is PILE_CLASS or kind is ROW_CLASS or kind is PROXY_CLASS:
            node.latest = now
            return now
        if not isinstance(now, list):
            return now
        old = node.latest.synced_pile() if type(node.latest) is PROXY_CLASS else node.latest
        if type(old) is ROW_CLASS:
            pile: Any = FaceDownRow(old, old.back, old.seen_by, old.always)
            pile.journal = self.journal
        else:
            is_same = old.owner == node.owner
            pile = Pile(old if is_same else (), old.back, node.owner, old.seen_by if is_same else _bit(node.owner))
            self.journal.watch(pile)
            if is_same:
                self.journal.note(COPIED, pile, WHOLE, [], old)
            if not old and old.owner < 0 and id(now) in self._scan.visited:
                self._swaps[id(old)] = old  # after `deck, discards = discards, deck`, the discards are still open
        node.latest = PROXY_CLASS(now, pile)
        self._proxies.append(node.latest)
        return node.latest

    def finish(self, remembers: bool) -> None:
        """Makes real piles of the stand-ins, and if it `remembers`, brings up to date what each seat knows."""
        state = self._state
        self.wrap_lists()
        swaps = {key: list(pile) for key, pile in self._swaps.items()}
        for proxy in self._proxies:
            swaps[id(proxy)] = proxy.synced_pile()
        self._update_owners()
        if self._in_set_up:
            self._hide_copied_hands(swaps)
        if swaps:
            StateScan(state, False, swaps)
        if remembers:
            knowledge.update(self.journal, self._before, state)
        state._has_piles = bool(self._scan.piles or self._new_piles)
        self.journal.close()

    def _update_owners(self) -> None:
        """A pile that has moved to another's place belongs to the owner of that place."""
        moved: list[tuple[Node, Any]] = []
        for container in self._scan.containers:
            self._find_moved_piles(container, container.value, moved)
        unmoved = set(_unmoved_piles(self._scan.root, self._scan.root.value)) if moved else set()
        for node, pile in moved:
            is_new = any(pile is each for each in self._unplaced)
            if pile.owner != node.owner and id(pile) not in unmoved and not (is_new and pile.owner >= 0):
                pile.owner, pile.seen_by = node.owner, _bit(node.owner)

    def _find_moved_piles(self, node: Node, now: Any, moved: list[tuple[Node, Any]]) -> None:
        assert node.children is not None
        has_shifted = isinstance(now, list) and len(now) != node.size
        for key, child in node.children.items():
            item = item_at(now, key)
            if item is child.value or item is None:
                continue
            if child.children is not None:
                if self._scan.visited.get(id(item)) is None:
                    self._find_moved_piles(child, item, moved)
            elif has_shifted:
                continue
            elif type(pile_of(item)) is PILE_CLASS:
                moved.append((child, pile_of(item)))
            elif isinstance(item, _OPEN_TYPES) and item and not _is_open(child.value):
                where = f"the pile '{key}'" if isinstance(key, str) else "a deck or a hand"
                raise ExposedPileError(
                    f"put a {type(item).__name__} in place of {where}, where every seat would see its cards. Use a list"
                )

    def _hide_copied_hands(self, swaps: dict[int, Any]) -> None:
        """Covers the lists of `[sorted(hand) for hand in state.deal(deck, 5)]`, whose hands never reach the table."""
        hands = [pile for pile in self._unplaced if type(pile) is PILE_CLASS and pile.owner >= 0 and pile]
        if not hands:
            return
        scan = StateScan(self._state, False)
        for hand in [hand for hand in hands if id(hand) not in scan.visited]:
            cards = collections.Counter(map(identity, hand))
            for found in scan.open_lists:
                may_match = id(found) not in swaps and len(found) == len(hand)
                if may_match and cards == collections.Counter(map(identity, found)):
                    swaps[id(found)] = Pile(found, hand.back, hand.owner, hand.seen_by)
                    break


def _unmoved_piles(node: Node, now: Any) -> list[int]:
    """The ids of the piles that still lie where they lay."""
    if node.children is None:
        return [id(pile_of(now))] if now is node.value else []
    return [each for key, child in node.children.items() for each in _unmoved_piles(child, item_at(now, key))]


def _bit(seat: int) -> int:
    return 0 if seat < 0 else 1 << seat


def _is_open(piece: Any) -> bool:
    pile = pile_of(piece)
    return (
        all(bits == ALL_SEATS for bits in pile.always) if type(pile) is ROW_CLASS else bool(pile.seen_by == ALL_SEATS)
    )

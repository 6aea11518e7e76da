# compiled by mypyc
"""Keeps decks and hands covered, whatever list the rules put in their place: `hands[seat] = sorted(hand)`."""

from __future__ import annotations

import collections
from typing import Any, Final, final

from mypy_extensions import i64

from simcli.authoring.pieces import EVERYONE, Pile, Row
from simcli.authoring.tracking import knowledge
from simcli.authoring.tracking.copying import PILE_KIND, ROW_KIND
from simcli.authoring.tracking.journal import COPIED, THROUGHOUT, Journal
from simcli.authoring.tracking.survey import STAND_IN, Place, Survey, identity, item_at, pile_of, with_item

LOOKS: Final = 8  # how often the set-up's table is searched for a new pile, which the rules may never put on it
_OPEN_KINDS: Final[Any] = (tuple, set, frozenset, dict, collections.deque)


class UncoveredError(Exception):
    """The rules put something in a pile's place that cannot be covered. The message says what they did."""


@final
class Covers:
    """Follows the piles of a table through one action, or through the set-up."""

    def __init__(self, table: Any, sealed: bool, in_set_up: bool) -> None:
        self._table: Final = table
        self._in_set_up: Final = in_set_up
        self.journal: Final = Journal(table.rng, sealed)
        self._made: Final[list[Any]] = []
        self._unplaced: list[Any] = []  # those of them that were not on the table when it was last searched
        self._looks: i64 = 0
        self._stand_ins: Final[list[Any]] = []
        self._swaps: Final[dict[int, Any]] = {}
        self._is_restoring = False
        self._survey = self._before = self._search()
        self.journal.on_replace = self.restore

    def _search(self) -> Survey:
        survey = Survey(self._table, not self._in_set_up)  # in the set-up, the rules may hold lists under other names
        for pile in survey.piles:
            self._watch(pile)
        return survey

    def _watch(self, pile: Any) -> None:
        if type(pile) is PILE_KIND:
            self.journal.watch(pile)
        else:
            pile.journal = self.journal

    def made(self, pile: Any) -> None:
        self._watch(pile)
        self._made.append(pile)
        self._unplaced.append(pile)
        self._looks = LOOKS

    def keep_up(self) -> None:
        """During the set-up, whenever the rules touch a thing on the table that might hold a pile."""
        if self._is_restoring:
            return
        self.restore()
        if self._unplaced and self._looks:
            self._is_restoring = True
            self._looks -= 1
            self._pass_on()
            self._survey = self._search()
            placed = {id(pile) for pile in self._survey.piles}
            self._unplaced = [pile for pile in self._unplaced if id(pile) not in placed]
            self._is_restoring = False

    def restore(self) -> None:
        """Puts a stand-in wherever a plain list has taken a pile's place."""
        for holder in self._survey.holders:
            self._restored(holder, holder.value)

    def _restored(self, place: Place, now: Any) -> Any:
        """What belongs where `now` lies."""
        if place.inner is None:
            return self._covered(place, now)
        has_shifted = isinstance(now, list) and len(now) != place.size
        for key, inner in place.inner.items():
            item = item_at(now, key)
            if item is inner.latest or item is None:
                continue
            was_there = id(item) in self._survey.visited
            if inner.inner is None or self._survey.visited.get(id(item)) is None:  # a known holder looks after its own
                new = item if has_shifted and was_there else self._restored(inner, item)
                now = now if new is item else with_item(now, key, new)
        return now

    def _covered(self, place: Place, now: Any) -> Any:
        kind = type(now)
        if kind is PILE_KIND or kind is ROW_KIND or kind is STAND_IN:
            place.latest = now
            return now
        if not isinstance(now, list):
            return now
        old = place.latest.settled() if type(place.latest) is STAND_IN else place.latest
        if type(old) is ROW_KIND:
            pile: Any = Row(old, old.back, old.seen_by, old.always)
            pile.journal = self.journal
        else:
            is_same = old.owner == place.owner
            pile = Pile(old if is_same else (), old.back, place.owner, old.seen_by if is_same else _bit(place.owner))
            self.journal.watch(pile)
            if is_same:
                self.journal.note(COPIED, pile, THROUGHOUT, [], old)
            if not old and old.owner < 0 and id(now) in self._survey.visited:
                self._swaps[id(old)] = old  # after `deck, discards = discards, deck`, the discards are still open
        place.latest = STAND_IN(now, pile)
        self._stand_ins.append(place.latest)
        return place.latest

    def finish(self) -> None:
        """Makes real piles of the stand-ins, and brings up to date what each seat knows."""
        table = self._table
        self.restore()
        swaps = {key: list(pile) for key, pile in self._swaps.items()}
        for stand_in in self._stand_ins:
            swaps[id(stand_in)] = stand_in.settled()
        self._pass_on()
        if self._in_set_up:
            self._adopt(swaps)
        if swaps:
            Survey(table, False, swaps)
        knowledge.update(self.journal, self._before, table)
        table._has_piles = bool(self._survey.piles or self._made)
        self.journal.close()

    def _pass_on(self) -> None:
        """A pile that has moved to another's place belongs to the owner of that place."""
        moved: list[tuple[Place, Any]] = []
        for holder in self._survey.holders:
            self._find_moves(holder, holder.value, moved)
        at_home = set(_at_home(self._survey.root, self._survey.root.value)) if moved else set()
        for place, pile in moved:
            is_new = any(pile is each for each in self._unplaced)
            if pile.owner != place.owner and id(pile) not in at_home and not (is_new and pile.owner >= 0):
                pile.owner, pile.seen_by = place.owner, _bit(place.owner)

    def _find_moves(self, place: Place, now: Any, moved: list[tuple[Place, Any]]) -> None:
        assert place.inner is not None
        has_shifted = isinstance(now, list) and len(now) != place.size
        for key, inner in place.inner.items():
            item = item_at(now, key)
            if item is inner.value or item is None:
                continue
            if inner.inner is not None:
                if self._survey.visited.get(id(item)) is None:
                    self._find_moves(inner, item, moved)
            elif has_shifted:
                continue
            elif type(pile_of(item)) is PILE_KIND:
                moved.append((inner, pile_of(item)))
            elif isinstance(item, _OPEN_KINDS) and item and not _is_open(inner.value):
                where = f"the pile '{key}'" if isinstance(key, str) else "a deck or a hand"
                raise UncoveredError(
                    f"put a {type(item).__name__} in place of {where}, where every seat would see its cards. Use a list"
                )

    def _adopt(self, swaps: dict[int, Any]) -> None:
        """Covers the lists of `[sorted(hand) for hand in state.deal(deck, 5)]`, whose hands never reach the table."""
        hands = [pile for pile in self._unplaced if type(pile) is PILE_KIND and pile.owner >= 0 and pile]
        if not hands:
            return
        survey = Survey(self._table, False)
        for hand in [hand for hand in hands if id(hand) not in survey.visited]:
            cards = collections.Counter(map(identity, hand))
            for found in survey.open_lists:
                may_match = id(found) not in swaps and len(found) == len(hand)
                if may_match and cards == collections.Counter(map(identity, found)):
                    swaps[id(found)] = Pile(found, hand.back, hand.owner, hand.seen_by)
                    break


def _at_home(place: Place, now: Any) -> list[int]:
    """The ids of the piles that still lie where they lay."""
    if place.inner is None:
        return [id(pile_of(now))] if now is place.value else []
    return [each for key, inner in place.inner.items() for each in _at_home(inner, item_at(now, key))]


def _bit(seat: int) -> int:
    return 0 if seat < 0 else 1 << seat


def _is_open(piece: Any) -> bool:
    pile = pile_of(piece)
    return all(bits == EVERYONE for bits in pile.always) if type(pile) is ROW_KIND else bool(pile.seen_by == EVERYONE)

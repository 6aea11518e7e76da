# compiled by mypyc
"""What each seat remembers of the piles that it does not see.

For each seat, an action's events are played again on a picture of each pile, in which an unknown card is a blank. The
picture changes only by what that seat could tell, so nothing about the other cards gets into it.
"""

from __future__ import annotations

from typing import Any, Final, final

from mypy_extensions import i64

from simcli.authoring.pieces import ALL_SEATS
from simcli.authoring.tracking.copying import PILE_CLASS
from simcli.authoring.tracking.journal import (
    BOTTOM,
    COPIED,
    ONLOOKER,
    PUT,
    SHOWN,
    SHUFFLED,
    TOOK,
    TOP,
    Event,
    Journal,
    Memory,
    PileStart,
)
from simcli.authoring.tracking.moves import CardMove, is_hand, trace
from simcli.authoring.tracking.scan import StateScan, identity

UNSEEN: Final[Any] = object()


@final
class KnownPile:
    """A pile as one seat knows it: the `identity` of each card, or a blank."""

    def __init__(self, cards: list[Any], in_order: bool) -> None:
        self.cards = cards
        self.in_order = in_order  # False once a hand has been shuffled: its cards are known, but not where they lie

    def forget(self, size: int) -> None:
        self.cards, self.in_order = [UNSEEN] * max(0, size), True


def update(journal: Journal, before: StateScan, state: Any) -> None:
    """Brings the `memory` of each pile, and the `seen_by` of each row, up to the end of an action."""
    events, starts = journal.events, journal.starts
    changed = {key: start for key, start in starts.items() if start.seen_by != start.pile.seen_by}
    if not changed and not events:
        return
    has_put = False
    for event in events:
        has_put = has_put or event.kind == PUT
        if type(event.pile) is PILE_CLASS:
            key_of_pile: Any = id(event.pile)  # boxed once
            changed[key_of_pile] = starts[key_of_pile]
    affected = _affected_seats(changed, events, starts)
    if not affected and not has_put:
        return
    moves = trace(events, before, state)
    for of_event in moves:
        for move in of_event:
            if move.is_open:
                affected = ALL_SEATS
            elif move.other is not None and move.event.kind == TOOK and not move.stays:
                affected |= _witnesses(move.event, starts)
    memories: dict[int, Memory] = {key: {} for key in changed}
    for seat in [*range(state.seats), ONLOOKER] if affected else []:
        if affected >> seat & 1:
            observer = Observer(seat, starts)
            observer.follow(events, moves)
            for key, start in changed.items():
                observer.store(start, memories[key])
    for key, start in changed.items():
        start.pile.memory = memories[key] or None
    for of_event in moves:
        for move in of_event:
            move.other = None  # they point at each other, and would wait for the garbage collector


def _affected_seats(changed: dict[int, PileStart], events: list[Event], starts: dict[int, PileStart]) -> int:
    """The seats, as bits, that remembered something of these piles, lost sight of one, or were shown one."""
    seats = 0
    earlier = [starts[id(event.detail)] for event in events if event.kind == COPIED]
    for start in [*changed.values(), *earlier]:
        seats |= start.seen_by & ~start.pile.seen_by
        for seat in start.memory or ():
            seats |= 1 << seat
    for event in events:
        if event.kind == SHOWN:
            seats |= event.detail
    return seats


def _witnesses(event: Event, starts: dict[int, PileStart]) -> int:
    """The seats that see which cards are taken."""
    seats: int = starts[id(event.pile)].seen_by if type(event.pile) is PILE_CLASS else event.detail
    return seats


@final
class Observer:
    def __init__(self, seat: int, starts: dict[int, PileStart]) -> None:
        self._seat: Final = seat
        self._starts: Final = starts
        self._known_piles: Final[dict[int, KnownPile]] = {}

    def _is_in(self, seats: int) -> bool:
        return seats >> self._seat & 1 == 1

    def _known_pile(self, pile: Any) -> KnownPile:
        known_pile = self._known_piles.get(id(pile))
        if known_pile is None:
            known_pile = self._known_piles[id(pile)] = self._at_start(self._starts[id(pile)])
        return known_pile

    def _at_start(self, start: PileStart) -> KnownPile:
        cards, memory = start.cards, start.memory
        if cards is not None and self._is_in(start.seen_by):
            return KnownPile([identity(card) for card in cards], True)
        if cards is None or memory is None or self._seat not in memory or (start.owner >= 0 > start.pile.owner):
            return KnownPile([UNSEEN] * start.size, True)
        places, in_order = memory[self._seat]
        if len(places) != len(cards):
            return KnownPile([UNSEEN] * start.size, True)
        return KnownPile([UNSEEN if place < 0 else identity(cards[place]) for place in places], in_order)

    def follow(self, events: list[Event], moves: list[list[CardMove]]) -> None:
        laid: dict[tuple[int, int], CardMove] = {}  # in the places of rows
        for time, event in enumerate(events):
            moving = [move for move in moves[time] if not move.stays]
            for move in moving:
                move.is_known = self._sees_taken(move) if event.kind == TOOK else self._knows_put(move)
            if type(event.pile) is not PILE_CLASS:
                laid.pop((id(event.pile), event.where), None)
                if event.kind == PUT:
                    laid[id(event.pile), event.where] = moving[0]
            elif event.kind == TOOK and moving:
                (self._take_from_hand if is_hand(event.pile) else self._take_from_deck)(event, moving)
            elif event.kind == PUT:
                self._put(event, moving)
            elif event.kind != TOOK:
                self._rearrange(event)
        for move in laid.values():
            row, place = move.event.pile, move.event.where
            if move.is_known and place < len(row) and not move.event.after_chance:
                row.seen_by[place] |= ALL_SEATS if self._seat == ONLOOKER else 1 << self._seat

    def _sees_taken(self, move: CardMove) -> bool:
        if move.other is None or self._is_in(_witnesses(move.event, self._starts)):
            return True
        target = move.other.event.pile
        return type(target) is PILE_CLASS and self._is_in(target.seen_by & self._starts[id(target)].seen_by)

    def _knows_put(self, move: CardMove) -> bool:
        source, pile = move.other, move.event.pile
        if type(pile) is PILE_CLASS and self._is_in(pile.seen_by):
            return True
        if source is None or move.is_doubtful:
            return move.is_open
        return source.is_known if source.time < move.time else self._is_in(_witnesses(source.event, self._starts))

    def _take_from_deck(self, event: Event, moving: list[CardMove]) -> None:
        known_pile = self._known_pile(event.pile)
        cards, count = known_pile.cards, len(moving)
        if count <= len(cards) and (event.where == TOP or (event.where == BOTTOM and not event.after_chance)):
            first = len(cards) - count if event.where == TOP else 0
            for at, move in enumerate(moving):
                move.is_known = move.is_known or cards[first + at] is not UNSEEN
            del cards[first : first + count]
        elif UNSEEN not in cards and all(move.is_known and identity(move.card) in cards for move in moving):
            self._take_seen(known_pile, event, moving)
        else:
            known_pile.forget(len(cards) - count)

    def _take_seen(self, known_pile: KnownPile, event: Event, seen: list[CardMove]) -> None:
        """A card that was seen to leave is the known copy, if there is one: another copy may or may not be left."""
        for move in seen:
            cards, key = known_pile.cards, identity(move.card)
            key = key if key in cards else UNSEEN
            if key not in cards:
                known_pile.forget(len(cards) - 1)
            else:
                del cards[len(cards) - 1 - cards[::-1].index(key) if event.where == TOP else cards.index(key)]

    def _take_from_hand(self, event: Event, moving: list[CardMove]) -> None:
        known_pile = self._known_pile(event.pile)
        self._take_seen(known_pile, event, [move for move in moving if move.is_known])
        unseen = [move for move in moving if not move.is_known]
        if not unseen:
            return
        cards, count = known_pile.cards, len(unseen)
        targets = {id(move.other.event.pile): move.other.event.pile for move in unseen if move.other is not None}
        go_together = count == 1 or (len(targets) == 1 and all(is_hand(pile) for pile in targets.values()))
        if id(event.pile) not in targets and ((count == len(cards) and go_together) or len(set(cards)) == 1):
            left = cards.copy()
            for move in unseen:
                move.is_known = identity(move.card) in left
                if move.is_known:
                    left.remove(identity(move.card))
        # Any of the known cards may be among those that left, so only the copies beyond that number are still sure.
        doubted: dict[Any, int] = {}
        sure = []
        for card in cards:
            doubted[card] = doubted.get(card, 0) + 1
            if card is not UNSEEN and doubted[card] > count:
                sure.append(card)
        known_pile.cards, known_pile.in_order = sure + [UNSEEN] * (len(cards) - count - len(sure)), not sure

    def _put(self, event: Event, moving: list[CardMove]) -> None:
        known_pile = self._known_pile(event.pile)
        cards = [identity(move.card) if move.is_known else UNSEEN for move in moving]
        at_bottom = event.where == BOTTOM and not event.after_chance
        if is_hand(event.pile):
            known = [card for card in cards if card is not UNSEEN]  # first, or their places would tell of the rest
            cards = known + [UNSEEN] * (len(cards) - len(known))
            known_pile.in_order = known_pile.in_order and (event.where == TOP or not event.after_chance)
        elif event.where != TOP and not at_bottom:
            known_pile.forget(len(known_pile.cards) + len(cards))
            return
        known_pile.cards = cards + known_pile.cards if at_bottom else known_pile.cards + cards

    def _rearrange(self, event: Event) -> None:
        known_pile, kind = self._known_pile(event.pile), event.kind
        if kind == SHOWN:
            if self._is_in(event.detail):
                known_pile.cards, known_pile.in_order = [identity(card) for card in event.cards], True
        elif kind == COPIED:
            earlier = self._known_pile(event.detail)
            known_pile.cards, known_pile.in_order = earlier.cards.copy(), earlier.in_order
        elif not is_hand(event.pile):
            known_pile.forget(len(known_pile.cards))
        elif kind == SHUFFLED or UNSEEN in known_pile.cards:
            known_pile.in_order = False

    def store(self, start: PileStart, memory: Memory) -> None:
        pile = start.pile
        if self._is_in(pile.seen_by):
            return
        known_pile = self._known_pile(pile)
        size: i64 = len(known_pile.cards)
        if size != len(pile) or known_pile.cards.count(UNSEEN) == size:
            return
        if not is_hand(pile):
            places = [at if known_pile.cards[at] == identity(card) else -1 for at, card in enumerate(pile)]
        else:
            places = places_of(known_pile.cards, pile)
            if known_pile.in_order and -1 not in places:
                places.sort()
        memory[self._seat] = (tuple(places), known_pile.in_order)


def places_of(remembered: list[Any], cards: list[Any]) -> list[int]:
    """The index among `cards` of each pictured one, or -1 for a blank."""
    free: dict[Any, list[int]] = {}
    for at in range(len(cards) - 1, -1, -1):
        free.setdefault(identity(cards[at]), []).append(at)
    return [free[key].pop() if free.get(key) else -1 for key in remembered]

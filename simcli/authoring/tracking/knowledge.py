# compiled by mypyc
"""What each seat remembers of the piles that it does not see.

For each seat, an action's events are played again on a picture of each pile, in which an unknown card is a blank. The
picture changes only by what that seat could tell, so nothing about the other cards gets into it.
"""

from __future__ import annotations

from typing import Any, Final, final

from mypy_extensions import i64

from simcli.authoring.pieces import EVERYONE
from simcli.authoring.tracking.copying import PILE_KIND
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
    Start,
)
from simcli.authoring.tracking.moves import Move, is_hand, trace
from simcli.authoring.tracking.survey import Survey, identity

BLANK: Final[Any] = object()


@final
class Picture:
    """A pile as one seat knows it: the `identity` of each card, or a blank."""

    def __init__(self, cards: list[Any], in_order: bool) -> None:
        self.cards = cards
        self.in_order = in_order  # False once a hand has been shuffled: its cards are known, but not where they lie

    def forget(self, size: int) -> None:
        self.cards, self.in_order = [BLANK] * max(0, size), True


def update(journal: Journal, before: Survey, table: Any) -> None:
    """Brings the `memory` of each pile, and the `seen_by` of each row, up to the end of an action."""
    events, starts = journal.events, journal.starts
    changed = {key: start for key, start in starts.items() if start.seen_by != start.pile.seen_by}
    has_put = False
    for event in events:
        has_put = has_put or event.kind == PUT
        if type(event.pile) is PILE_KIND:
            changed[id(event.pile)] = starts[id(event.pile)]
    concerned = _concerned(changed, events, starts)
    if not concerned and not has_put:
        return
    moves = trace(events, before, table)
    for of_event in moves:
        for move in of_event:
            if move.is_open:
                concerned = EVERYONE
            elif move.other is not None and move.event.kind == TOOK and not move.stays:
                concerned |= _witnesses(move.event, starts)
    memories: dict[int, Memory] = {key: {} for key in changed}
    for seat in [*range(table.seats), ONLOOKER] if concerned else []:
        if concerned >> seat & 1:
            observer = Observer(seat, starts)
            observer.follow(events, moves)
            for key, start in changed.items():
                observer.store(start, memories[key])
    for key, start in changed.items():
        start.pile.memory = memories[key] or None
    for of_event in moves:
        for move in of_event:
            move.other = None  # they point at each other, and would wait for the garbage collector


def _concerned(changed: dict[int, Start], events: list[Event], starts: dict[int, Start]) -> int:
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


def _witnesses(event: Event, starts: dict[int, Start]) -> int:
    """The seats that see which cards are taken."""
    seats: int = starts[id(event.pile)].seen_by if type(event.pile) is PILE_KIND else event.detail
    return seats


@final
class Observer:
    def __init__(self, seat: int, starts: dict[int, Start]) -> None:
        self._seat: Final = seat
        self._starts: Final = starts
        self._pictures: Final[dict[int, Picture]] = {}

    def _is_in(self, seats: int) -> bool:
        return seats >> self._seat & 1 == 1

    def _picture(self, pile: Any) -> Picture:
        picture = self._pictures.get(id(pile))
        if picture is None:
            picture = self._pictures[id(pile)] = self._at_start(self._starts[id(pile)])
        return picture

    def _at_start(self, start: Start) -> Picture:
        cards, memory = start.cards, start.memory
        if cards is not None and self._is_in(start.seen_by):
            return Picture([identity(card) for card in cards], True)
        if cards is None or memory is None or self._seat not in memory or (start.owner >= 0 > start.pile.owner):
            return Picture([BLANK] * start.size, True)
        places, in_order = memory[self._seat]
        if len(places) != len(cards):
            return Picture([BLANK] * start.size, True)
        return Picture([BLANK if place < 0 else identity(cards[place]) for place in places], in_order)

    def follow(self, events: list[Event], moves: list[list[Move]]) -> None:
        laid: dict[tuple[int, int], Move] = {}  # in the places of rows
        for time, event in enumerate(events):
            moving = [move for move in moves[time] if not move.stays]
            for move in moving:
                move.is_known = self._sees_taken(move) if event.kind == TOOK else self._knows_put(move)
            if type(event.pile) is not PILE_KIND:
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
                row.seen_by[place] |= EVERYONE if self._seat == ONLOOKER else 1 << self._seat

    def _sees_taken(self, move: Move) -> bool:
        if move.other is None or self._is_in(_witnesses(move.event, self._starts)):
            return True
        target = move.other.event.pile
        return type(target) is PILE_KIND and self._is_in(target.seen_by & self._starts[id(target)].seen_by)

    def _knows_put(self, move: Move) -> bool:
        source, pile = move.other, move.event.pile
        if type(pile) is PILE_KIND and self._is_in(pile.seen_by):
            return True
        if source is None or move.is_doubtful:
            return move.is_open
        return source.is_known if source.time < move.time else self._is_in(_witnesses(source.event, self._starts))

    def _take_from_deck(self, event: Event, moving: list[Move]) -> None:
        picture = self._picture(event.pile)
        cards, count = picture.cards, len(moving)
        if count <= len(cards) and (event.where == TOP or (event.where == BOTTOM and not event.after_chance)):
            first = len(cards) - count if event.where == TOP else 0
            for at, move in enumerate(moving):
                move.is_known = move.is_known or cards[first + at] is not BLANK
            del cards[first : first + count]
        elif BLANK not in cards and all(move.is_known and identity(move.card) in cards for move in moving):
            self._take_seen(picture, event, moving)
        else:
            picture.forget(len(cards) - count)

    def _take_seen(self, picture: Picture, event: Event, seen: list[Move]) -> None:
        """A card that was seen to leave is the known copy, if there is one: another copy may or may not be left."""
        for move in seen:
            cards, key = picture.cards, identity(move.card)
            key = key if key in cards else BLANK
            if key not in cards:
                picture.forget(len(cards) - 1)
            else:
                del cards[len(cards) - 1 - cards[::-1].index(key) if event.where == TOP else cards.index(key)]

    def _take_from_hand(self, event: Event, moving: list[Move]) -> None:
        picture = self._picture(event.pile)
        self._take_seen(picture, event, [move for move in moving if move.is_known])
        unseen = [move for move in moving if not move.is_known]
        if not unseen:
            return
        cards, count = picture.cards, len(unseen)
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
            if card is not BLANK and doubted[card] > count:
                sure.append(card)
        picture.cards, picture.in_order = sure + [BLANK] * (len(cards) - count - len(sure)), not sure

    def _put(self, event: Event, moving: list[Move]) -> None:
        picture = self._picture(event.pile)
        cards = [identity(move.card) if move.is_known else BLANK for move in moving]
        at_bottom = event.where == BOTTOM and not event.after_chance
        if is_hand(event.pile):
            known = [card for card in cards if card is not BLANK]  # first, or their places would tell of the rest
            cards = known + [BLANK] * (len(cards) - len(known))
            picture.in_order = picture.in_order and (event.where == TOP or not event.after_chance)
        elif event.where != TOP and not at_bottom:
            picture.forget(len(picture.cards) + len(cards))
            return
        picture.cards = cards + picture.cards if at_bottom else picture.cards + cards

    def _rearrange(self, event: Event) -> None:
        picture, kind = self._picture(event.pile), event.kind
        if kind == SHOWN:
            if self._is_in(event.detail):
                picture.cards, picture.in_order = [identity(card) for card in event.cards], True
        elif kind == COPIED:
            earlier = self._picture(event.detail)
            picture.cards, picture.in_order = earlier.cards.copy(), earlier.in_order
        elif not is_hand(event.pile):
            picture.forget(len(picture.cards))
        elif kind == SHUFFLED or BLANK in picture.cards:
            picture.in_order = False

    def store(self, start: Start, memory: Memory) -> None:
        pile = start.pile
        if self._is_in(pile.seen_by):
            return
        picture = self._picture(pile)
        size: i64 = len(picture.cards)
        if size != len(pile) or picture.cards.count(BLANK) == size:
            return
        if not is_hand(pile):
            places = [at if picture.cards[at] == identity(card) else -1 for at, card in enumerate(pile)]
        else:
            places = places_of(picture.cards, pile)
            if picture.in_order and -1 not in places:
                places.sort()
        memory[self._seat] = (tuple(places), picture.in_order)


def places_of(pictured: list[Any], cards: list[Any]) -> list[int]:
    """The index among `cards` of each pictured one, or -1 for a blank."""
    free: dict[Any, list[int]] = {}
    for at in range(len(cards) - 1, -1, -1):
        free.setdefault(identity(cards[at]), []).append(at)
    return [free[key].pop() if free.get(key) else -1 for key in pictured]

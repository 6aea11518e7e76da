# compiled by mypyc
"""Works out, from an action's journal, where each card that was put on a pile came from.

Two copies of a card cannot be told apart, so this is a matter of matching equal cards. Where there is doubt, it takes
the card for one that nobody saw: forgetting makes a player a little weaker, but a leak makes it a cheat.
"""

from __future__ import annotations

from typing import Any, Final, final

from mypy_extensions import i64

from simcli.authoring.tracking.copying import PILE_CLASS
from simcli.authoring.tracking.journal import PUT, TOOK, TOP, WHOLE, Event
from simcli.authoring.tracking.scan import StateScan, identity

# The likeliest source of a card first.
FROM_A_DECK: Final = 0
FROM_OLD_LIST: Final = 1
FROM_ANOTHER_PILE: Final = 2
FROM_SAME_PILE: Final = 3
TAKEN_LATER: Final = 4  # as in `other.append(card); hand.remove(card)`


@final
class CardMove:
    """One card of an event."""

    def __init__(self, event: Event, time: i64, card: Any) -> None:
        self.event: Final = event
        self.time: Final = time
        self.card: Final = card
        self.other: CardMove | None = None  # where a card that was taken went, or where one that was put came from
        self.stays = False  # it was taken from a hand and put back
        self.is_open = False  # it was put on a pile from where everyone saw it
        self.is_doubtful = False  # it may have come from another pile than `other`
        self.is_known = False  # to the seat whose knowledge is being worked out


def is_hand(pile: Any) -> bool:
    """Others cannot follow a card's position in a hand, as they can in a deck."""
    return type(pile) is PILE_CLASS and pile.owner >= 0


def trace(events: list[Event], before: StateScan, state: Any) -> list[list[CardMove]]:
    """The moves of each event. A card that was taken and put on no pile has been seen by all."""
    moves = [[CardMove(event, time, card) for card in event.cards] for time, event in enumerate(events)]
    taken: dict[Any, list[CardMove]] = {}
    put: list[CardMove] = []
    for time, event in enumerate(events):
        for move in moves[time] if event.kind == TOOK or event.kind == PUT else []:
            if move.card is None:
                continue
            if event.kind == PUT:
                put.append(move)
            else:
                taken.setdefault(identity(move.card), []).append(move)
    for worst in (FROM_SAME_PILE, TAKEN_LATER):
        for move in put:
            if move.other is None:
                _match(move, taken.get(identity(move.card)), worst, before)
    for time, event in enumerate(events):
        if event.kind == PUT and is_hand(event.pile):
            _mark_stays(event, moves[time])
    if new := [move for move in put if move.other is None]:
        _mark_open(new, taken, before, state)
    return moves


def _match(move: CardMove, candidates: list[CardMove] | None, worst: i64, before: StateScan) -> None:
    if not candidates:
        return
    best, best_rank = candidates[0], _rank(move, candidates[0])
    for each in candidates:
        rank = _rank(move, each)
        if rank < best_rank or (rank == best_rank and best.time < each.time < move.time):
            best, best_rank = each, rank
    if best_rank > worst:
        return
    if best_rank == TAKEN_LATER and _is_draw(best):
        key = identity(move.card)
        if before.open_cards({key}, True)[key]:  # it came from a market, which the deck then refilled
            return
    if move.event.where == WHOLE and best.event.pile is not move.event.pile:
        move.is_doubtful = any(each.event.pile is not best.event.pile for each in candidates)
    candidates.remove(best)
    move.other, best.other = best, move


def _rank(move: CardMove, source: CardMove) -> i64:
    if source.time > move.time:
        return TAKEN_LATER
    if source.event.pile is move.event.pile:
        return FROM_OLD_LIST if move.event.where == WHOLE else FROM_SAME_PILE
    return FROM_A_DECK if _is_draw(source) else FROM_ANOTHER_PILE


def _is_draw(move: CardMove) -> bool:
    return move.event.where == TOP and not is_hand(move.event.pile)


def _mark_stays(event: Event, moves: list[CardMove]) -> None:
    """A die that is rolled again may show the same number. So after chance, one equal card has not surely stayed."""
    kept = [move for move in moves if move.other is not None and move.other.event.pile is event.pile]
    if not event.after_chance or (len(kept) > 1 and all(move.other is not None for move in moves)):
        for move in kept:
            assert move.other is not None
            move.stays = move.other.stays = True


def _mark_open(new: list[CardMove], taken: dict[Any, list[CardMove]], before: StateScan, state: Any) -> None:
    """Of the cards that came from no pile, marks those that left the open part of the table."""
    if len([move for move in new if not is_hand(move.event.pile)]) > 1:
        return  # discards became a deck, in an order that nobody saw, and a hand may have got some of them
    is_one_pile = all(move.event.pile is new[0].event.pile for move in new)
    new = [move for move in new if is_one_pile or not move.event.after_chance]
    if not new:
        return
    wanted = {identity(move.card) for move in new}
    with_numbers = not any(move.event.after_chance for move in new)
    were, are = before.open_cards(wanted, with_numbers), StateScan(state, False).open_cards(wanted, True)
    gone = {key: min(were[key], were[key] + len(taken.get(key, [])) - are[key]) for key in wanted}
    for move in new:
        key = identity(move.card)
        move.is_open = gone[key] > 0
        gone[key] -= 1

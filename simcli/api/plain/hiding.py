# compiled by mypyc
"""Blanks out, or draws afresh, what a seat does not see."""

from __future__ import annotations

from typing import Any, Final, final

from simcli.api.pieces import Pile, Row, Secret
from simcli.api.plain.backs import UNKNOWN, card_key
from simcli.api.plain.copying import OBJECT, Memo, fields_of, way_of
from simcli.api.plain.encoding import as_text
from simcli.core.rng import Rng


def blank(copies: Memo, seat: int) -> None:
    """In a fresh copy, puts None for each card and value that a seat does not see."""
    for piece in copies.values():
        if type(piece) is Pile or type(piece) is Row:
            for place in piece.unseen(seat):
                piece[place] = None
        elif type(piece) is Secret and not piece.seen_by >> seat & 1:
            piece.value = None


def redraw(copies: Memo, seat: int, backs: dict[str, int], rng: Rng) -> None:
    """In a fresh copy, shuffles all unseen cards of one back together and lays them out again, and redraws secrets."""
    one_back = len(set(backs.values())) <= 1
    pools: dict[object, Pool] = {}
    for piece in copies.values():
        if type(piece) is Pile or type(piece) is Row:
            named: str = piece.back
            for place in piece.unseen(seat):
                back: object = named or (UNKNOWN if one_back else backs.get(card_key(piece[place]), UNKNOWN))
                if back not in pools:
                    pools[back] = Pool()
                pools[back].add(piece, place)
        elif type(piece) is Secret and not piece.seen_by >> seat & 1:
            piece.value = rng.choice(piece.options)
    for pool in pools.values():
        pool.redeal(rng)


@final
class Pool:
    def __init__(self) -> None:
        self._piles: Final[list[list[Any]]] = []
        self._places: Final[list[int]] = []
        self._cards: Final[list[Any]] = []

    def add(self, pile: Any, place: int) -> None:
        self._piles.append(pile)
        self._places.append(place)
        self._cards.append(pile[place])

    def redeal(self, rng: Rng) -> None:
        cards = self._cards
        kinds = {type(card) for card in cards}
        # Sorted first, so that nothing of the true order is left.
        cards.sort(key=None if len(kinds) == 1 and isinstance(cards[0], int | str) else as_text)
        rng.shuffle(cards)
        for index, card in enumerate(cards):
            self._piles[index][self._places[index]] = card


@final
class Covers:
    """Keeps decks and hands covered, whatever list an action puts in their place: `hands[seat] = sorted(hand)`."""

    def __init__(self, fields: dict[str, Any], seats: int) -> None:
        self._piles: Final[list[tuple[dict[str, Any], str, Pile, int]]] = []  # where each is, and its owner
        self._hands: Final[list[tuple[dict[str, Any], str, int, Pile, int]]] = []  # with its place in the list
        self._note(fields, seats, True)

    def _note(self, fields: dict[str, Any], seats: int, deeper: bool) -> None:
        for name, value in fields.items():
            if type(value) is Pile:
                self._piles.append((fields, name, value, value.owner))
            elif isinstance(value, list) and len(value) == seats:
                for seat, item in enumerate(value):
                    if type(item) is Pile:
                        self._hands.append((fields, name, seat, item, item.owner))
                    elif deeper and (type(item) is dict or way_of(type(item)) == OBJECT):
                        self._note(item if type(item) is dict else fields_of(item), seats, False)
                    else:
                        break

    def restore(self) -> None:
        for fields, name, old, owner in self._piles:
            new = fields.get(name)
            if new is not old and isinstance(new, list):
                fields[name] = _covered(new, old, owner)
        for fields, name, seat, old, owner in self._hands:
            hands = fields.get(name)
            if (
                isinstance(hands, list)
                and seat < len(hands)
                and hands[seat] is not old
                and isinstance(hands[seat], list)
            ):
                hands[seat] = _covered(hands[seat], old, owner)


def _covered(new: Any, old: Pile, owner: int) -> Any:
    if type(new) is Row:
        return new
    pile = new if type(new) is Pile else Pile(new, old.back, old.owner, old.seen_by)
    if pile.owner != owner and owner >= 0:  # a hand that was passed on
        pile.owner = owner
        pile.hide()
    return pile

# compiled by mypyc
"""Blanks out, or draws afresh, what a seat does not see."""

from __future__ import annotations

from typing import Any, Final, final

from mypy_extensions import i64

from simcli.api.plain.backs import UNKNOWN
from simcli.api.plain.copying import PILE_KIND, ROW_KIND, SECRET_KIND
from simcli.api.plain.faces import key_of, text_of
from simcli.api.plain.memo import Memo
from simcli.core.rng import Rng

_NOWHERE: Final[list[int]] = []


def blank(copies: Memo, seat: int) -> None:
    """In a fresh copy, puts None for each card and value that a seat does not see."""
    for piece in copies.twins():
        for place in _unseen(piece, seat):
            cards: list[Any] = piece
            cards[place] = None
        if type(piece) is SECRET_KIND and not _sees(seat, piece.seen_by):
            piece.value = None


def redraw(copies: Memo, seat: int, backs: dict[str, int], rng: Rng) -> None:
    """In a fresh copy, shuffles all unseen cards of one back together and lays them out again, and redraws secrets."""
    one_back = len(set(backs.values())) <= 1
    pools: dict[object, Pool] = {}
    for piece in copies.twins():
        places = _unseen(piece, seat)
        if places:
            named: str = piece.back
            common = _pool(pools, named) if named or one_back else None
            for place in places:
                pool = _pool(pools, backs.get(key_of(piece[place]), UNKNOWN)) if common is None else common
                pool.add(piece, place)
        elif type(piece) is SECRET_KIND and not _sees(seat, piece.seen_by):
            piece.value = rng.choice(piece.options)
    for pool in pools.values():
        pool.redeal(rng)


def _sees(seat: int, seen_by: int) -> bool:
    return seen_by >> seat & 1 == 1


def _unseen(piece: Any, seat: int) -> list[int]:
    """The places of a pile or a row whose cards a seat does not see."""
    if type(piece) is PILE_KIND and not _sees(seat, piece.seen_by):
        cards: list[Any] = piece
        return [place for place in range(len(cards))]  # noqa: C416
    if type(piece) is ROW_KIND:
        cards = piece
        seen_by: list[int] = piece.seen_by
        return [place for place, card in enumerate(cards) if card is not None and not _sees(seat, seen_by[place])]
    return _NOWHERE


def _pool(pools: dict[object, Pool], back: object) -> Pool:
    pool = pools.get(back)
    if pool is None:
        pool = pools[back] = Pool()
    return pool


@final
class Pool:
    def __init__(self) -> None:
        self._piles: Final[list[list[Any]]] = []
        self._places: Final[list[int]] = []
        self._cards: Final[list[Any]] = []

    def add(self, pile: list[Any], place: int) -> None:
        self._piles.append(pile)
        self._places.append(place)
        self._cards.append(pile[place])

    def redeal(self, rng: Rng) -> None:
        cards = self._cards
        # Sorted first, so that nothing of the true order is left.
        if _are_comparable(cards):
            cards.sort()
        else:
            cards.sort(key=text_of)
        last: i64 = len(cards) - 1
        while last >= 0:
            drawn = rng.below(last + 1) if last else i64(0)
            self._piles[last][self._places[last]] = cards[drawn]
            cards[drawn] = cards[last]
            last -= 1


def _are_comparable(cards: list[Any]) -> bool:
    kind = type(cards[0])
    for card in cards:
        if type(card) is not kind:
            return False
    return issubclass(kind, (int, str))

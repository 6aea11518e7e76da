# compiled by mypyc
"""Blanks out, or draws afresh, what a seat does not see."""

from __future__ import annotations

from typing import Any, Final, final

from mypy_extensions import i64

from simcli.adapters.python_game.encoding import as_text
from simcli.authoring.cards import SameNameCard
from simcli.authoring.tracking import copying
from simcli.authoring.tracking.copying import PILE_CLASS, ROW_CLASS, SECRET_CLASS, SET_ITEM, Memo
from simcli.authoring.tracking.deck_groups import ANY_BACK, UNKNOWN, card_key, named_back
from simcli.authoring.tracking.journal import ONLOOKER, Memory
from simcli.authoring.tracking.knowledge import UNSEEN, places_of
from simcli.authoring.tracking.scan import identity
from simcli.engine.rng import Rng

_ALL: Final = slice(None)
CACHE_SIZE: Final = 5_000


def mask_unseen(memo: Memo, seat: int) -> None:
    """In a fresh copy, puts None for each card and value that a seat does not know."""
    for piece in memo.copies():
        kind = type(piece)
        if kind is PILE_CLASS:
            if not sees(seat, piece.seen_by):
                places = remembered_places(piece, seat)
                cards = [None] * len(piece) if places is None else [None if at < 0 else piece[at] for at in places]
                SET_ITEM(piece, _ALL, cards)
            piece.memory = None
        elif kind is ROW_CLASS:
            for place in _unseen_in_row(piece, seat):
                SET_ITEM(piece, place, None)
        elif kind is SECRET_CLASS and not sees(seat, piece.seen_by):
            piece.held = None


def resample_unseen(memo: Memo, seat: int, user_state: Any, rng: Rng) -> None:
    """In a fresh copy, shuffles all unknown cards of one back together and lays them out again, and redraws secrets."""
    seats: int = user_state.seats
    deck_groups: dict[str, int] = user_state._deck_groups
    named_decks: dict[str, frozenset[str]] = user_state._named_decks
    one_group = len(set(deck_groups.values())) <= 1
    pools: dict[object, Pool] = {}
    redealt: list[tuple[Any, list[Any]]] = []
    for piece in memo.copies():
        kind = type(piece)
        if kind is PILE_CLASS or kind is ROW_CLASS:
            places = _unknown_in_pile(piece, seat, seats, rng) if kind is PILE_CLASS else _unseen_in_row(piece, seat)
            if not places:
                continue
            cards: list[Any] = list(piece)
            named: str = piece.back
            is_common = named != ANY_BACK and (len(named_decks) <= 1 if named else one_group)
            common = _pool(pools, named) if is_common else None
            for place in places:
                if common is not None:
                    common.add(cards, place)
                else:
                    back = back_of(user_state, piece, cards[place])
                    _pool(pools, "" if one_group and type(back) is int else back).add(cards, place)
            redealt.append((piece, cards))
        elif kind is SECRET_CLASS and not sees(seat, piece.seen_by):
            piece.held = rng.choice(piece.options)
    for pool in pools.values():
        pool.redeal(rng)
    for piece, cards in redealt:
        SET_ITEM(piece, _ALL, cards)


def back_of(user_state: Any, piece: Any, card: Any) -> object:
    """The same for cards that could be mistaken for each other."""
    named: str = piece.back
    key = group_key(card)
    if named == ANY_BACK and key not in user_state._deck_groups and user_state._named_decks:
        return named_back(user_state._named_decks, str(piece.owner), key)
    if named and named != ANY_BACK:
        return named_back(user_state._named_decks, named, key)
    return user_state._deck_groups.get(key, UNKNOWN)


def sees(seat: int, seen_by: int) -> bool:
    return seen_by >> seat & 1 == 1


def remembered_places(pile: Any, seat: int) -> tuple[int, ...] | None:
    memory: Memory | None = pile.memory
    if memory is None or seat not in memory or len(memory[seat][0]) != len(pile):
        return None
    return memory[seat][0]


def _unseen_in_row(row: Any, seat: int) -> list[int]:
    cards: list[Any] = row
    seen_by: list[int] = row.seen_by
    return [place for place, card in enumerate(cards) if card is not None and not sees(seat, seen_by[place])]


def _unknown_in_pile(pile: Any, seat: int, seats: int, rng: Rng) -> list[int]:
    """Lays a pile out as a seat pictures it, and returns the places whose cards it does not know.

    The others are left with what an onlooker remembers, since what else they know could tell this seat a secret.
    """
    memory: Memory | None = pile.memory
    cards: list[Any] = list(pile)
    is_seen = sees(seat, pile.seen_by)
    if memory is None:
        return [] if is_seen else [place for place in range(len(cards))]  # noqa: C416
    own, public = remembered_places(pile, seat), remembered_places(pile, ONLOOKER)
    remembered = [UNSEEN if at < 0 else identity(cards[at]) for at in public or ()]
    kept: Memory = {}
    unknown: list[int] = [] if is_seen else list(range(len(cards)))
    if own is not None and not is_seen:
        layout = list(range(len(cards)))
        if not memory[seat][1]:
            rng.shuffle(layout)
        rest = [card for at, card in enumerate(cards) if at not in own][::-1]
        for place, at in zip(layout, own, strict=True):
            SET_ITEM(pile, place, rest.pop() if at < 0 else cards[at])
        unknown = sorted([place for place, at in zip(layout, own, strict=True) if at < 0])
        kept[seat] = (tuple([-1 if at < 0 else place for place, at in zip(layout, own, strict=True)]), memory[seat][1])
    if public is not None:
        known = [None if at in unknown else card for at, card in enumerate(pile)]
        in_deck = [at if at not in unknown else -1 for at in public]
        shared = (tuple(places_of(remembered, known) if pile.owner >= 0 else in_deck), memory[ONLOOKER][1])
        others = [other for other in [*range(seats), ONLOOKER] if other != seat and not sees(other, pile.seen_by)]
        kept.update(dict.fromkeys(others, shared))
    pile.memory = kept or None
    return unknown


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
            cards.sort(key=face_of)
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
    return issubclass(kind, (int, str)) and kind is not SameNameCard


@final
class CardKeys:
    def __init__(self, card: Any, parts: list[Any]) -> None:
        self.key: Final = card_key(card)
        self.text: Final = as_text(card)
        self._parts: Final = parts  # kept alive, since the face is found by their ids


_CACHE: Final[dict[object, CardKeys]] = {}


def group_key(card: Any) -> str:
    plain = isinstance(card, str) or type(card) is int or copying.category_of(type(card)) == copying.OBJECT
    return card_key(card) if plain else _keys_of(card).key


def face_of(card: Any) -> str:
    """The same text for equal cards."""
    return _keys_of(card).text


def _keys_of(card: Any) -> CardKeys:
    """Each sample has its own copy of a card that can change, so that one goes by its fields."""
    parts: list[Any] = [card]
    cache_key: object = id(card)
    if copying.category_of(type(card)) == copying.OBJECT:
        fields = copying.fields_of(card)
        parts = [type(card), *fields, *fields.values()]
        cache_key = tuple([id(part) for part in parts])
    keys = _CACHE.get(cache_key)
    if keys is None:
        keys = CardKeys(card, parts)
        if all(copying.is_immutable(part) for part in parts):
            if len(_CACHE) >= CACHE_SIZE:
                _CACHE.clear()
            _CACHE[cache_key] = keys
    return keys

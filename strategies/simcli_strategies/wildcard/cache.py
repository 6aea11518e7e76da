# compiled by mypyc
"""Results that players keep from game to game, since games are short and hands repeat.

A result is kept under all that it follows from, so finding one only saves time: play never depends on earlier games.
Each table has a fixed size, and a new result takes the place of an older one.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, u64

from simcli.engine.state import NOBODY
from simcli.games.wildcard.cards import (
    ARCHER,
    ATTACK,
    BLACKSMITH,
    CATAPULT,
    FARM,
    FARMER,
    FOOD,
    FOREST,
    GOLD,
    GOLDMINE,
    KINDS,
    METAL,
    MINER,
    QUARRY,
    SOLDIER,
    WOOD,
    WOODCUTTER,
)
from simcli.games.wildcard.civilization import Civilization
from simcli.games.wildcard.game import WildCard

SLOT_BITS: Final = 14
SLOTS: Final = 1 << SLOT_BITS
COUNT_BITS: Final = 7
PACKED_BITS: Final = 4 * COUNT_BITS
NO_KEY: Final = -1  # for counts too large to keep. It stays below 0 when shifted or joined to other bits.
MASK: Final[u64] = 0xFFFF_FFFF_FFFF_FFFF


def packed(a: i64, b: i64, c: i64, d: i64) -> i64:
    """Four counts in one number of `PACKED_BITS`, or `NO_KEY`."""
    if (a | b | c | d) >> COUNT_BITS:
        return NO_KEY
    return ((a << COUNT_BITS | b) << COUNT_BITS | c) << COUNT_BITS | d


def economy_key(civ: Civilization) -> i64:
    """A hand's land and workers."""
    cards = civ.cards
    assert len(cards) == KINDS
    land = packed(cards[FARM], cards[FOREST], cards[QUARRY], cards[GOLDMINE])
    return land << PACKED_BITS | packed(cards[FARMER], cards[WOODCUTTER], cards[BLACKSMITH], cards[MINER])


def stock_key(civ: Civilization) -> i64:
    """The rest of a hand."""
    cards = civ.cards
    assert len(cards) == KINDS
    army = packed(cards[SOLDIER], cards[ARCHER], cards[CATAPULT], cards[ATTACK])
    return army << PACKED_BITS | packed(cards[FOOD], cards[WOOD], cards[METAL], cards[GOLD])


def stock_mask(parts: list[int]) -> i64:
    """Leaves the resources of a `stock_key`, and of its other cards only these."""
    ignored = [0 if card in parts else (1 << COUNT_BITS) - 1 for card in (SOLDIER, ARCHER, CATAPULT, ATTACK)]
    return ~(packed(ignored[0], ignored[1], ignored[2], ignored[3]) << PACKED_BITS)


def slot_of(key: i64, other_key: i64) -> i64:
    """For two keys that are not negative."""
    bits = (u64(key) * 0x9E37_79B9_7F4A_7C15 + u64(other_key)) & MASK
    return i64((((bits ^ (bits >> 32)) * 0xBF58_476D_1CE4_E5B9) & MASK) >> (64 - SLOT_BITS))


@final
class PairCache:
    """Two numbers under each pair of keys."""

    def __init__(self) -> None:
        self.cells: Final = vec[i64]([0] * (4 * SLOTS + 4))  # the last slot serves keys below 0, and keeps nothing

    def index_of(self, key: i64, other_key: i64) -> i64:
        """Where the two numbers are in `cells`, until the next call. They are 0 until the caller sets them."""
        cells, cacheable = self.cells, key | other_key >= 0
        at = 4 * slot_of(key, other_key) if cacheable else i64(4 * SLOTS)
        if cells[at + 2] != key or cells[at + 3] != other_key or not cacheable:
            cells[at], cells[at + 1], cells[at + 2], cells[at + 3] = 0, 0, key, other_key
        return at


@final
class Valuation:
    """What each purchase is worth to a hand. It never changes once it is filled in."""

    def __init__(self, economy: i64, context: i64, rounds: i64) -> None:
        self.economy: Final = economy  # these three are its key
        self.context: Final = context
        self.rounds: Final = rounds
        self.values: Final = vec[float]([0.0] * (2 * KINDS))  # by item; and from KINDS on, the same under threat
        self.battle_items: i64 = 0  # a bit for each item that could decide a battle
        self.clear_best: i64 = NOBODY  # a unit that is clearly worth the most, under threat or not
        self.income: tuple[i64, i64, i64, i64] = (0, 0, 0, 0)


@final
class SharedCache:
    """All players of one game object share it."""

    def __init__(self) -> None:
        self.waits: Final = PairCache()
        self.armies: Final = PairCache()
        self.valuations: Final = vec[Valuation]([Valuation(NO_KEY, NO_KEY, 0)] * SLOTS)
        self._style_ids: Final[dict[tuple[float, ...], int]] = {}

    def style_id(self, valuation_weights: tuple[float, ...]) -> i64:
        return self._style_ids.setdefault(valuation_weights, len(self._style_ids))


def shared_cache(game: WildCard) -> SharedCache:
    cache: SharedCache | None = game.player_caches.get(__name__)
    if cache is None:
        cache = game.player_caches[__name__] = SharedCache()
    return cache

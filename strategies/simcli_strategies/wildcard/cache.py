# compiled by mypyc
"""Caches that players keep from game to game, since games are short and hands repeat.

A key holds every input of its result, so a hit only saves time: play never depends on earlier games. Each table has a
fixed size, and a new result overwrites any older one in its slot.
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
NO_KEY: Final = -1  # This marks counts too large to pack. It stays negative when shifted or ORed with other bits.
MASK: Final[u64] = 0xFFFF_FFFF_FFFF_FFFF


def packed(a: i64, b: i64, c: i64, d: i64) -> i64:
    """Packs four counts into `PACKED_BITS` bits, or returns `NO_KEY` if any is outside 0 to 127."""
    if (a | b | c | d) >> COUNT_BITS:
        return NO_KEY
    return ((a << COUNT_BITS | b) << COUNT_BITS | c) << COUNT_BITS | d


def economy_key(civ: Civilization) -> i64:
    """A hand's land and workers, packed into one number."""
    cards = civ.cards
    assert len(cards) == KINDS
    land = packed(cards[FARM], cards[FOREST], cards[QUARRY], cards[GOLDMINE])
    return land << PACKED_BITS | packed(cards[FARMER], cards[WOODCUTTER], cards[BLACKSMITH], cards[MINER])


def stock_key(civ: Civilization) -> i64:
    """A hand's army, attack cards and resources, packed into one number."""
    cards = civ.cards
    assert len(cards) == KINDS
    army = packed(cards[SOLDIER], cards[ARCHER], cards[CATAPULT], cards[ATTACK])
    return army << PACKED_BITS | packed(cards[FOOD], cards[WOOD], cards[METAL], cards[GOLD])


def stock_mask(parts: list[int]) -> i64:
    """A mask for a `stock_key` that keeps the resources and the cards in `parts`, and clears the rest."""
    ignored = [0 if card in parts else (1 << COUNT_BITS) - 1 for card in (SOLDIER, ARCHER, CATAPULT, ATTACK)]
    return ~(packed(ignored[0], ignored[1], ignored[2], ignored[3]) << PACKED_BITS)


def slot_of(key: i64, other_key: i64) -> i64:
    """Hashes two keys, which must not be negative, to a slot in a table."""
    bits = (u64(key) * 0x9E37_79B9_7F4A_7C15 + u64(other_key)) & MASK
    return i64((((bits ^ (bits >> 32)) * 0xBF58_476D_1CE4_E5B9) & MASK) >> (64 - SLOT_BITS))


@final
class PairCache:
    """Maps a pair of keys to two numbers. A slot is four cells: the two numbers, then the two keys."""

    def __init__(self) -> None:
        self.cells: Final = vec[i64]([0] * (4 * SLOTS + 4))  # The extra slot is scratch space for negative keys.

    def index_of(self, key: i64, other_key: i64) -> i64:
        """The index in `cells` of the keys' two numbers, valid until the next call. On a miss, both numbers are 0."""
        cells, cacheable = self.cells, key | other_key >= 0
        at = 4 * slot_of(key, other_key) if cacheable else i64(4 * SLOTS)
        if cells[at + 2] != key or cells[at + 3] != other_key or not cacheable:
            cells[at], cells[at + 1], cells[at + 2], cells[at + 3] = 0, 0, key, other_key
        return at


@final
class Valuation:
    """What each purchase is worth to a hand. It never changes once it is filled in."""

    def __init__(self, economy: i64, context: i64, rounds: i64) -> None:
        self.economy: Final = economy  # `economy`, `context` and `rounds` are the cache key.
        self.context: Final = context
        self.rounds: Final = rounds
        self.values: Final = vec[float]([0.0] * (2 * KINDS))  # `values[KINDS + item]` is the value under threat.
        self.battle_items: i64 = 0  # This is a bit mask of the items that could decide a battle.
        self.clear_best: i64 = NOBODY  # This unit is clearly worth the most, under threat or not.
        self.income: tuple[i64, i64, i64, i64] = (0, 0, 0, 0)


@final
class SharedCache:
    """The caches that all players of one game object share."""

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

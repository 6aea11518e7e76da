# compiled by mypyc
"""The seeded generator behind every deal and every random choice: SplitMix64 (Steele, Lea and Flood, 2014)."""

from __future__ import annotations

import operator
from collections.abc import MutableSequence, Sequence
from typing import Any, Final, SupportsIndex, TypeVar, final

from librt.vecs import vec
from mypy_extensions import i64, u64

T = TypeVar("T")

# Native integers wrap only when compiled, so every product is masked.
MASK: Final[u64] = 0xFFFF_FFFF_FFFF_FFFF
LOW_HALF: Final[u64] = 0xFFFF_FFFF
GAMMA: Final[u64] = 0x9E37_79B9_7F4A_7C15
# A game's seed has at most 15 digits, which is all that a spreadsheet keeps.
SEED_MASK: Final[u64] = 0xFFFF_FFFF_FFFF


def scramble(bits: u64) -> u64:
    bits = ((bits ^ (bits >> 30)) * 0xBF58_476D_1CE4_E5B9) & MASK
    bits = ((bits ^ (bits >> 27)) * 0x94D0_49BB_1331_11EB) & MASK
    return bits ^ (bits >> 31)


def derive(seed: i64, number: i64) -> i64:
    """The seed of stream `number` of `seed`, both at least 0. Neighbouring inputs give unrelated streams."""
    base = scramble((u64(seed) + GAMMA) & MASK)
    return i64(scramble((base + (u64(number) + 1) * GAMMA) & MASK) & SEED_MASK)


def as_seed(seed: SupportsIndex) -> i64:
    """Reduces any kind of integer to the engine's range of seeds, 0 to 2**63 - 1."""
    whole: int = operator.index(seed) % (1 << 63)
    return whole


@final
class Rng:
    """A generator that gives the same numbers on every machine, compiled or not."""

    def __init__(self, seed: i64 = 0) -> None:
        self.state: u64 = scramble(u64(seed))
        self.drawn: u64 = 0  # a checksum of the results so far, which tells games with other dice or deals apart

    def reseed(self, seed: i64) -> None:
        self.state = scramble(u64(seed))

    def copy(self) -> Rng:
        copied = Rng()
        copied.state = self.state
        return copied

    def bits(self) -> u64:
        self.state = (self.state + GAMMA) & MASK
        return scramble(self.state)

    def seed(self) -> i64:
        """A fresh seed, for `view.sample` or another generator."""
        return i64(self.bits() & SEED_MASK)

    def below(self, count: i64) -> i64:
        """0 to `count` - 1 with equal chances, for a count from 1 to 2**32 (Lemire, 2019)."""
        size = u64(count)
        product = (self.bits() >> 32) * size
        if product & LOW_HALF < size:
            biased = (LOW_HALF - size + 1) % size
            while product & LOW_HALF < biased:
                product = (self.bits() >> 32) * size
        self.drawn = (self.drawn * 1_000_003 + (product >> 32) + 1) & SEED_MASK
        return i64(product >> 32)

    def shuffle_vec(self, items: vec[i64]) -> None:
        """Shuffles a vector in place."""
        last = len(items) - 1
        while last > 0:
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]
            last -= 1

    # What follows works as in `random.Random`.

    def random(self) -> float:
        bits = self.bits() >> 11
        self.drawn ^= bits & SEED_MASK
        return float(i64(bits)) / 9007199254740992.0

    def uniform(self, low: float, high: float) -> float:
        return low + (high - low) * self.random()

    def randrange(self, start: Any, stop: Any = None, step: Any = 1) -> int:
        numbers = range(start) if stop is None else range(start, stop, step)
        if not numbers:
            raise ValueError("empty range for randrange()")
        return self.choice(numbers)

    def randint(self, low: Any, high: Any) -> int:
        return self.randrange(low, high + 1)

    def choice(self, items: Sequence[T]) -> T:
        count = len(items)
        if count == 0:
            raise IndexError("cannot choose from an empty sequence")
        if count > 0xFFFF_FFFF:
            return items[(int(self.bits()) << 64 | int(self.bits())) % count]
        return items[self.below(count)]

    def choices(self, items: Sequence[T], weights: Any = None, *, k: int = 1) -> list[T]:
        if weights is None:
            return [self.choice(items) for _ in range(k)]
        shares = [float(weight) for weight in weights]
        if len(shares) != len(items) or sum(shares) <= 0 or min(shares) < 0:
            raise ValueError("give one weight for each item, none negative and not all 0")
        return [items[self._weighted(shares)] for _ in range(k)]

    def _weighted(self, shares: list[float]) -> int:
        left = self.random() * sum(shares)
        for index, share in enumerate(shares):
            left -= share
            if left < 0:
                return index
        return shares.index(max(shares))

    def shuffle(self, items: MutableSequence[T]) -> None:
        for last in range(len(items) - 1, 0, -1):
            other: int = self.below(last + 1)
            items[last], items[other] = items[other], items[last]

    def sample(self, items: Sequence[T], k: int) -> list[T]:
        if not 0 <= k <= len(items):
            raise ValueError("the sample is larger than the population, or negative")
        pool = list(items)
        self.shuffle(pool)
        return pool[:k]

    def getstate(self) -> str:
        """The generator's state, as text that survives JSON."""
        return format(int(self.state), "016x")

    def setstate(self, state: str) -> None:
        self.state = int(state, 16)

    def __reduce__(self) -> tuple[Any, ...]:
        return Rng, (), self.getstate()

    def __setstate__(self, state: str) -> None:
        self.setstate(state)

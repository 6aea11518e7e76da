# compiled by mypyc
"""Sets of characters, districts or seats as bitsets: bit n of a number below 2**32 is set if n is a member."""

from __future__ import annotations

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.buffers import IntBuffer
from simcli.engine.rng import Rng

# Shifted by 0 to 31 places, this number shows 32 different values in its bits 27 to 31: a de Bruijn sequence.
_DE_BRUIJN: Final = 0x077CB531
_EXPONENTS: Final = vec[i64](sorted(range(32), key=lambda exponent: _DE_BRUIJN << exponent >> 27 & 31))


def bit(member: i64) -> i64:
    return i64(1) << member


def bits_below(member: i64) -> i64:
    """The set {0, ..., member - 1}."""
    return bit(member) - 1


def has(members: i64, member: i64) -> bool:
    return (members >> member) & 1 != 0


def lowest(members: i64) -> i64:
    """The first member of a set that is not empty. `members &= members - 1` then removes it."""
    return _EXPONENTS[(members & -members) * _DE_BRUIJN >> 27 & 31]


def popcount(members: i64) -> i64:
    """The number of members. It adds up the bits in pairs, then in fours, then in bytes."""
    pairs = members - (members >> 1 & 0x5555_5555)
    fours = (pairs & 0x3333_3333) + (pairs >> 2 & 0x3333_3333)
    return (fours + (fours >> 4) & 0x0F0F_0F0F) * 0x0101_0101 >> 24 & 255


def random_member(members: i64, rng: Rng) -> i64:
    """A random member of a set that is not empty."""
    for _skipped in range(rng.below(popcount(members))):
        members &= members - 1
    return lowest(members)


def offer_each(legal: IntBuffer, action: i64, members: i64) -> None:
    """Adds the action `action + member` for each member of the set."""
    while members:
        legal.add(action + lowest(members))
        members &= members - 1


def named(members: i64, names: tuple[str, ...]) -> list[str]:
    return [name for member, name in enumerate(names) if has(members, member)]

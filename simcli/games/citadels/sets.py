# compiled by mypyc
"""Sets of characters, districts or seats, held as the bits of a number below 2**32."""

from __future__ import annotations

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.core.buffers import Actions
from simcli.core.rng import Rng


def _exponents() -> vec[i64]:
    """The first 32 powers of two all leave different remainders when divided by 37."""
    exponents = vec[i64]([0] * 37)
    for exponent in range(32):
        exponents[(1 << exponent) % 37] = exponent
    return exponents


_EXPONENTS: Final = _exponents()


def only(member: i64) -> i64:
    return i64(1) << member


def has(members: i64, member: i64) -> bool:
    return (members >> member) & 1 != 0


def lowest(members: i64) -> i64:
    """The first member of a set that is not empty. `members &= members - 1` then removes it."""
    return _EXPONENTS[(members & -members) % 37]


def size_of(members: i64) -> i64:
    size: i64 = 0
    while members:
        members &= members - 1
        size += 1
    return size


def any_of(members: i64, rng: Rng) -> i64:
    """A random member of a set that is not empty."""
    for _ in range(rng.below(size_of(members))):
        members &= members - 1
    return lowest(members)


def offer_each(legal: Actions, action: i64, members: i64) -> None:
    """Adds `action` + each member."""
    while members:
        legal.add(action + lowest(members))
        members &= members - 1


def named(members: i64, names: tuple[str, ...]) -> list[str]:
    return [name for member, name in enumerate(names) if has(members, member)]

"""Tables for a large field, in an order that is balanced wherever a run stops.

The players stand in a ring. A round is one table, moved round the ring step by step, so it seats everybody equally
often. Two players meet in it as often as the table holds their distance, so each round is chosen to add the distances
that have been rarest.
"""

from __future__ import annotations

import collections
import functools
import itertools
import math
from collections.abc import Iterator

from simcli.engine.rng import Rng

_CANDIDATES = 1_000
_ROUNDS_AT_ONCE = 3

Members = tuple[int, ...]


@functools.cache
def balanced_tables(players: int, seats: int, most: int) -> tuple[Members, ...]:
    """Every table that is as even as the numbers allow; or whole rounds of about `most`, in which all pairs meet.

    Each starts with one of its most frequent members, and is otherwise shuffled.
    """
    each, extra = divmod(seats, players)
    rng, everybody = Rng(0), tuple(range(players)) * each
    drawn = [table for first in _first_tables(players, extra, most) for table in _moved(first, players)]
    return tuple(
        (*rng.sample(table, extra), *rng.sample(everybody, len(everybody))) for table in _in_even_order(drawn, players)
    )


def _first_tables(players: int, size: int, most: int) -> list[Members]:
    """The table that each round starts from."""
    waiting = {
        table: collections.Counter((a - b) % players for a, b in itertools.permutations(table, 2))
        for table in _candidates(players, size)
    }
    met, chosen = [0.0] * players, []  # by distance
    room = math.inf if math.comb(players, size) <= most else most
    while waiting and (room >= players or not all(met[1:])):
        table = min(waiting, key=lambda each: sum(n * (2 * met[gap] + n) for gap, n in waiting[each].items()))
        length = len(_moved(table, players))
        for gap, count in waiting.pop(table).items():
            met[gap] += count * length / players
        chosen.append(table)
        room -= length
    return chosen


def _candidates(players: int, size: int) -> list[Members]:
    """One table of every possible round, or of a fixed sample of them."""
    others, rng = range(1, players), Rng(0)
    if math.comb(players - 1, size - 1) <= _CANDIDATES:
        rests = list(itertools.combinations(others, size - 1))
    else:
        rests = [tuple(rng.sample(others, size - 1)) for _ in range(_CANDIDATES)]
    tables = ((0, *rest) for rest in rests)
    return sorted({min(_shifted(table, -member, players) for member in table) for table in tables})


def _in_even_order(tables: list[Members], players: int) -> Iterator[Members]:
    """Each time, of the next few rounds' tables, the one whose members have played least."""
    waiting, played = list(tables), [0] * players
    while waiting:
        table = min(waiting[: _ROUNDS_AT_ONCE * players], key=lambda each: sum(played[at] ** 2 for at in each))
        waiting.remove(table)
        for member in table:
            played[member] += 1
        yield table


def _moved(table: Members, players: int) -> list[Members]:
    return list(dict.fromkeys(_shifted(table, step, players) for step in range(players)))


def _shifted(table: Members, step: int, players: int) -> Members:
    return tuple(sorted((member + step) % players for member in table))

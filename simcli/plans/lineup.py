"""Who sits where in each game of a plan.

Seatings come in blocks of all rotations of one order, so every player takes every seat equally often. The blocks go
through all distinct orders, because who sits next to whom matters. Then the cycle repeats.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

from simcli.engine.rng import Rng
from simcli.loading.players import Player
from simcli.plans.balanced_tables import balanced_tables
from simcli.plans.plan import Plan, SetUp
from simcli.plans.turns import ONE_TRAINING, Turns

MAX_CYCLE = 5_040  # a table with more seatings than this gets a fixed sample of its orders
_ENUMERATED = 7
_FEW_TABLES = 6
NOBODY = -1

Order = tuple[int, ...]


@dataclass(frozen=True)
class Lineup:
    labels: list[str]  # the rows of the strategy table, in the order first listed
    players: list[Player]  # by label
    seatings: list[Order]  # for game n, entry (n - 1) % len: the label of each seat
    focal_seats: list[int]  # likewise: the seat that has the bans and gifts, or NOBODY
    gift_seats: list[int]  # likewise: the seat that gets the plan's test gift
    turns: Turns

    @classmethod
    def of(cls, plan: Plan) -> Lineup:
        listed = [*plan.players, *plan.against]
        orders = _orders(plan)
        rotations = 1 if plan.fixed_seats else plan.seats
        slots, focal_seats, gift_seats = [], [], []
        for lap in range(plan.seats if plan.rotate_gift else 1):
            for number, order in enumerate(orders):
                for turn in range(rotations):
                    slots.append(order[-turn:] + order[:-turn])
                    focal_seats.append((order.index(0) + turn) % plan.seats if 0 in order else NOBODY)
                    gift_seats.append((number + lap + turn) % plan.seats if plan.rotate_gift else focal_seats[-1])

        # A handicapped player gets a row of its own if others play the same strategy without the handicap.
        first = listed[0].label
        apart = bool(handicap_text(plan))
        apart = apart and any(sum(listed[slot].label == first for slot in order) > 1 for order in orders)
        by_label = {f"{first} [{handicap_text(plan)}]": listed[0]} if apart else {}
        by_label |= {player.label: player for player in listed}
        labels = list(by_label)
        seatings = [
            tuple(
                0 if apart and seat == marked else labels.index(listed[slot].label) for seat, slot in enumerate(order)
            )
            for order, marked in zip(slots, focal_seats, strict=True)
        ]
        block, trainings = max(plan.seats, plan.repeats), plan.trainings
        turns = Turns(trainings, block, math.lcm(len(seatings), block * trainings)) if trainings > 1 else ONE_TRAINING
        turns = turns if plan.skips_turns else Turns(trainings, plan.seats)
        return cls(labels, list(by_label.values()), seatings, focal_seats, gift_seats, turns)


def handicap_text(plan: Plan) -> str:
    """What sets the first player apart."""
    return str(SetUp(() if plan.forbid_everyone else plan.forbid, plan.give))


def _orders(plan: Plan) -> list[Order]:
    """One order per block, as indices into the plan's players and then its opponents."""
    own = [plan.players.index(player) for player in plan.players]
    repeated = tuple(own[seat % len(own)] for seat in range(plan.seats))
    kept = 1  # how many at the head of a table stay in place
    if plan.against:
        opponents = range(len(own), len(own) + len(plan.against))
        tables = [(*own, *draw) for draw in _even_draws(opponents, plan.seats - len(own))]
        kept = len(own) if plan.fixed_seats else 1
    elif plan.fixed_seats:
        return [repeated]
    elif plan.mixed and _is_large_field(plan):
        tables = list(balanced_tables(len(own), plan.seats, MAX_CYCLE // plan.seats))
    else:
        tables = _even_draws(range(len(own)), plan.seats) if plan.mixed else [repeated]
    rng = Rng(0)
    each = max(1, MAX_CYCLE // (plan.seats * len(tables)))
    by_table = [[table[:kept] + rest for rest in _arrangements(table[kept:], each, rng)] for table in tables]
    return [order for orders in zip(*by_table, strict=True) for order in orders]


def _is_large_field(plan: Plan) -> bool:
    """Whether the players make so many tables that their order matters. A game's own mix plays them as listed."""
    labels = tuple(player.label for player in plan.players)
    return math.comb(len(labels), plan.seats % len(labels)) > _FEW_TABLES and labels != plan.rule_set().about.mix


def _even_draws(mix: Sequence[int], seats: int) -> list[Order]:
    """Every table that is as even as the numbers allow. Each starts with one of its most frequent members."""
    each, extra = divmod(seats, len(mix))
    return [(*more, *(tuple(mix) * each)) for more in itertools.combinations(mix, extra)]


def _arrangements(slots: Order, most: int, rng: Rng) -> list[Order]:
    """The distinct orders, shuffled so that a short run sees a fair sample of them."""
    if len(slots) > _ENUMERATED:
        return [tuple(rng.sample(slots, len(slots))) for _ in range(most)]
    listed, *others = dict.fromkeys(itertools.permutations(slots))
    rng.shuffle(others)
    return [listed, *others][:most]

# compiled by mypyc
"""Finds a route for every card that a seat saw come out of hiding, back to where it may have gone in.

Routes compete: a move carries one card, a hand keeps only so many, and a district has only so many copies. They are
settled by negotiation, as wires are on a chip. Each sighting takes its cheapest route, and whatever is overbooked gets
dearer until nothing is.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from simcli.engine.rng import Rng
from simcli.games.citadels.cards import KINDS, NONE
from simcli.games.citadels.piles import zeros
from simcli.games.citadels.trails import Trails

MAX_PASSES: Final = 2_000
# Prices. A card that the seat saw go in is a likelier source than an unknown one that happens to be alike.
UNSEEN_MOVE: Final = 2
COINCIDENCE: Final = 12
NOISE: Final = 16
OVERBOOKING: Final = 60
RISE: Final = 8
UNAFFORDABLE: Final = 1 << 50


def explain(trails: Trails, rng: Rng) -> vec[i64]:
    """By stop: the district that arrived there on its way to a sighting, or NONE."""
    return _Router(trails, rng).settle()


@final
class _Router:
    """What a route books is numbered: 2 * stop for staying in the hand while that stop's card arrives, 2 * stop + 1
    for being that card, and then one number for each district's unknown copies."""

    def __init__(self, trails: Trails, rng: Rng) -> None:
        self._trails: Final = trails
        self._rng: Final = rng
        self._copies: Final = 2 * trails.stops
        self._room: Final = zeros(self._copies + KINDS)  # below 0 when overbooked
        self._surcharge: Final = zeros(self._copies + KINDS)
        self._routes: Final[list[vec[i64]]] = []
        self._cost: Final = vec[i64]([UNAFFORDABLE] * trails.stops)
        self._reached_by: Final = zeros(trails.stops)
        for stop in range(trails.stops):
            self._room[2 * stop] = trails.held[stop]
            self._room[2 * stop + 1] = 1
        for district in range(i64(KINDS)):
            self._room[self._copies + district] = max(i64(0), trails.unknown[district])

    def settle(self) -> vec[i64]:
        trails = self._trails
        for sighting in range(len(trails.sighted)):
            self._routes.append(self._book(trails.sighted_at[sighting], trails.sighted[sighting]))
        for _pass in range(i64(MAX_PASSES)):
            if not self._negotiate():
                break
        self._give_up_on_the_rest()
        carried = vec[i64]([NONE] * trails.stops)
        for sighting in range(len(trails.sighted)):
            for booking in self._routes[sighting]:
                if booking < self._copies and booking & 1:
                    carried[booking >> 1] = trails.sighted[sighting]
        return carried

    def _negotiate(self) -> bool:
        """Routes again each sighting that is in conflict. False if there was none."""
        conflict = False
        for sighting in range(len(self._trails.sighted)):
            if self._contested(sighting):
                conflict = True
                self._cancel(sighting)
                self._routes[sighting] = self._book(self._trails.sighted_at[sighting], self._trails.sighted[sighting])
        return conflict

    def _give_up_on_the_rest(self) -> None:
        """An edited position may contradict its moves. A sighting that cannot be explained then takes any card."""
        for sighting in range(len(self._trails.sighted)):
            if self._contested(sighting):
                self._cancel(sighting)
        for sighting in range(len(self._trails.sighted)):
            if len(self._routes[sighting]) == 0:
                self._routes[sighting] = self._book(self._trails.sighted_at[sighting], NONE)

    def _contested(self, sighting: i64) -> bool:
        contested = False
        for booking in self._routes[sighting]:
            if self._room[booking] < 0:
                self._surcharge[booking] += 1 + self._rng.below(RISE)
                contested = True
        return contested

    def _cancel(self, sighting: i64) -> None:
        for booking in self._routes[sighting]:
            self._room[booking] += 1
        self._routes[sighting] = vec[i64]()

    def _price(self, booking: i64, wanted: i64) -> i64:
        if self._room[booking] > 0:
            return self._surcharge[booking]
        return i64(UNAFFORDABLE) if wanted == NONE else self._surcharge[booking] + OVERBOOKING

    def _book(self, end: i64, wanted: i64) -> vec[i64]:
        """Books the cheapest route to a stop for a district, or for NONE any route that is free. Empty if none is."""
        trails, route = self._trails, vec[i64]()
        stop = self._cheapest_start(end, wanted)
        if stop == NONE:
            return route
        if wanted != NONE and trails.district[stop] == NONE:
            route = append(route, self._copies + wanted)
        route = append(route, 2 * stop + 1)
        while stop != end:
            route = append(route, self._reached_by[stop])
            stop = self._reached_by[stop] >> 1
        for booking in route:
            self._room[booking] -= 1
        return route

    def _cheapest_start(self, end: i64, wanted: i64) -> i64:
        """Walks back in time. Every link leads to an earlier stop, so one sweep finds the cheapest way to each."""
        trails = self._trails
        best: i64 = NONE
        best_cost: i64 = UNAFFORDABLE
        self._cost[end] = 0
        stop = earliest = end
        while stop >= earliest:
            cost = self._cost[stop]
            self._cost[stop] = UNAFFORDABLE
            if cost < best_cost:
                arriving = cost + self._price(2 * stop + 1, wanted)
                if trails.came_from[stop] != NONE:
                    self._reach(trails.came_from[stop], arriving + UNSEEN_MOVE, 2 * stop + 1)
                    earliest = min(earliest, trails.came_from[stop])
                else:
                    arriving += self._price_of_start(stop, wanted)
                    if arriving < best_cost:
                        best, best_cost = stop, arriving
                if trails.previous[stop] != NONE:
                    self._reach(trails.previous[stop], cost + self._price(2 * stop, wanted), 2 * stop)
                    earliest = min(earliest, trails.previous[stop])
            stop -= 1
        return best

    def _reach(self, stop: i64, cost: i64, booking: i64) -> None:
        if cost < self._cost[stop]:
            self._cost[stop] = cost
            self._reached_by[stop] = booking

    def _price_of_start(self, stop: i64, wanted: i64) -> i64:
        district = self._trails.district[stop]
        if wanted == NONE or district == wanted:
            return self._rng.below(NOISE)
        if district != NONE or self._trails.unknown[wanted] <= 0:
            return UNAFFORDABLE
        return COINCIDENCE + self._rng.below(NOISE) + self._price(self._copies + wanted, wanted)

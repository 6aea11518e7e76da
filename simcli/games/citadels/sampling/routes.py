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
from simcli.games.citadels.constants import KINDS, NONE
from simcli.games.citadels.piles import zeros
from simcli.games.citadels.sampling.hidden_paths import HiddenPaths

MAX_PASSES: Final = 2_000
# Prices. A card that the seat saw go in is a likelier source than an unknown one that happens to be alike.
UNSEEN_MOVE: Final = 2
COINCIDENCE: Final = 12
NOISE: Final = 16
CONGESTION: Final = 60
MAX_PENALTY_STEP: Final = 8
IMPOSSIBLE: Final = 1 << 50


def find_routes(paths: HiddenPaths, rng: Rng) -> vec[i64]:
    """By stop: the district that arrived there on its way to a sighting, or NONE."""
    return _Router(paths, rng).solve()


@final
class _Router:
    """What a route books is numbered: 2 * stop for staying in the hand while that stop's card arrives, 2 * stop + 1
    for being that card, and then one number for each district's unknown copies."""

    def __init__(self, paths: HiddenPaths, rng: Rng) -> None:
        self._trails: Final = paths
        self._rng: Final = rng
        self._copies: Final = 2 * paths.node_count
        self._capacity: Final = zeros(self._copies + KINDS)  # below 0 when overbooked
        self._penalty: Final = zeros(self._copies + KINDS)
        self._routes: Final[list[vec[i64]]] = []
        self._cost: Final = vec[i64]([IMPOSSIBLE] * paths.node_count)
        self._reached_by: Final = zeros(paths.node_count)
        for node in range(paths.node_count):
            self._capacity[2 * node] = paths.held[node]
            self._capacity[2 * node + 1] = 1
        for district in range(i64(KINDS)):
            self._capacity[self._copies + district] = max(i64(0), paths.unknown[district])

    def solve(self) -> vec[i64]:
        paths = self._trails
        for sighting in range(len(paths.sighted)):
            self._routes.append(self._reserve(paths.sighted_at[sighting], paths.sighted[sighting]))
        for _pass in range(i64(MAX_PASSES)):
            if not self._negotiate():
                break
        self._drop_conflicts()
        carried = vec[i64]([NONE] * paths.node_count)
        for sighting in range(len(paths.sighted)):
            for resource in self._routes[sighting]:
                if resource < self._copies and resource & 1:
                    carried[resource >> 1] = paths.sighted[sighting]
        return carried

    def _negotiate(self) -> bool:
        """Routes again each sighting that is in conflict. False if there was none."""
        conflict = False
        for sighting in range(len(self._trails.sighted)):
            if self._is_congested(sighting):
                conflict = True
                self._release(sighting)
                self._routes[sighting] = self._reserve(
                    self._trails.sighted_at[sighting], self._trails.sighted[sighting]
                )
        return conflict

    def _drop_conflicts(self) -> None:
        """An edited position may contradict its moves. A sighting that cannot be explained then takes any card."""
        for sighting in range(len(self._trails.sighted)):
            if self._is_congested(sighting):
                self._release(sighting)
        for sighting in range(len(self._trails.sighted)):
            if len(self._routes[sighting]) == 0:
                self._routes[sighting] = self._reserve(self._trails.sighted_at[sighting], NONE)

    def _is_congested(self, sighting: i64) -> bool:
        congested = False
        for resource in self._routes[sighting]:
            if self._capacity[resource] < 0:
                self._penalty[resource] += 1 + self._rng.below(MAX_PENALTY_STEP)
                congested = True
        return congested

    def _release(self, sighting: i64) -> None:
        for resource in self._routes[sighting]:
            self._capacity[resource] += 1
        self._routes[sighting] = vec[i64]()

    def _price(self, resource: i64, wanted: i64) -> i64:
        if self._capacity[resource] > 0:
            return self._penalty[resource]
        return i64(IMPOSSIBLE) if wanted == NONE else self._penalty[resource] + CONGESTION

    def _reserve(self, end: i64, wanted: i64) -> vec[i64]:
        """Books the cheapest route to a stop for a district, or for NONE any route that is free. Empty if none is."""
        paths, route = self._trails, vec[i64]()
        node = self._cheapest_source(end, wanted)
        if node == NONE:
            return route
        if wanted != NONE and paths.district[node] == NONE:
            route = append(route, self._copies + wanted)
        route = append(route, 2 * node + 1)
        while node != end:
            route = append(route, self._reached_by[node])
            node = self._reached_by[node] >> 1
        for resource in route:
            self._capacity[resource] -= 1
        return route

    def _cheapest_source(self, end: i64, wanted: i64) -> i64:
        """Walks back in time. Every link leads to an earlier stop, so one sweep finds the cheapest way to each."""
        paths = self._trails
        best: i64 = NONE
        best_cost: i64 = IMPOSSIBLE
        self._cost[end] = 0
        node = earliest = end
        while node >= earliest:
            cost = self._cost[node]
            self._cost[node] = IMPOSSIBLE
            if cost < best_cost:
                arriving = cost + self._price(2 * node + 1, wanted)
                if paths.came_from[node] != NONE:
                    self._reach(paths.came_from[node], arriving + UNSEEN_MOVE, 2 * node + 1)
                    earliest = min(earliest, paths.came_from[node])
                else:
                    arriving += self._price_of_source(node, wanted)
                    if arriving < best_cost:
                        best, best_cost = node, arriving
                if paths.previous[node] != NONE:
                    self._reach(paths.previous[node], cost + self._price(2 * node, wanted), 2 * node)
                    earliest = min(earliest, paths.previous[node])
            node -= 1
        return best

    def _reach(self, node: i64, cost: i64, resource: i64) -> None:
        if cost < self._cost[node]:
            self._cost[node] = cost
            self._reached_by[node] = resource

    def _price_of_source(self, node: i64, wanted: i64) -> i64:
        district = self._trails.district[node]
        if wanted == NONE or district == wanted:
            return self._rng.below(NOISE)
        if district != NONE or self._trails.unknown[wanted] <= 0:
            return IMPOSSIBLE
        return COINCIDENCE + self._rng.below(NOISE) + self._price(self._copies + wanted, wanted)

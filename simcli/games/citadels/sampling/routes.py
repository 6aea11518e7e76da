# compiled by mypyc
"""Finds a route for every card that a seat saw come out of hiding, back to where it may have gone in.

Routes compete for resources: a move carries one card, a hand holds a known number of cards, and a district has a
limited number of copies. This is solved by negotiated-congestion routing, as used for wires on a chip: each sighting
takes its cheapest route, and each resource that is over its capacity gets dearer, until none is.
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
# Prices. A card that the seat saw go in is a likelier source than an unknown card of the same district.
UNSEEN_MOVE: Final = 2  # for each move of the card that the seat did not see
COINCIDENCE: Final = 12  # for starting from an unknown card
NOISE: Final = 16  # a random price below this is added to each source, so that routings differ
CONGESTION: Final = 60  # for a resource that is already full
MAX_PENALTY_STEP: Final = 8
IMPOSSIBLE: Final = 1 << 50


@final
class Router:
    """A route is the list of the resources that it uses.

    Resource `2 * node` is staying in the hand while that node's card arrives, and `2 * node + 1` is being that card.
    Resource `2 * node_count + district` is being one of that district's unknown copies.
    """

    def __init__(self, paths: HiddenPaths, rng: Rng) -> None:
        self._trails: Final = paths
        self._rng: Final = rng
        self._copies: Final = 2 * paths.node_count
        self._capacity: Final = zeros(self._copies + KINDS)  # what is left of each resource; below 0 if it is congested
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
        """Returns, for each node, the district that passed through it on the way to a sighting, or NONE."""
        paths = self._trails
        for sighting in range(len(paths.sighted)):
            self._routes.append(self._reserve(sighting, paths.sighted[sighting]))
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
        """Reroutes each sighting whose route is congested. Returns False if there was none."""
        conflict = False
        for sighting in range(len(self._trails.sighted)):
            if self._is_congested(sighting):
                conflict = True
                self._release(sighting)
                self._routes[sighting] = self._reserve(sighting, self._trails.sighted[sighting])
        return conflict

    def _drop_conflicts(self) -> None:
        """An edited position may contradict its moves. A sighting that cannot be explained then takes any card."""
        for sighting in range(len(self._trails.sighted)):
            if self._is_congested(sighting):
                self._release(sighting)
        for sighting in range(len(self._trails.sighted)):
            if len(self._routes[sighting]) == 0:
                self._routes[sighting] = self._reserve(sighting, NONE)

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

    def _reserve(self, sighting: i64, wanted: i64) -> vec[i64]:
        """Reserves the cheapest route of district `wanted` to a sighting, or with NONE any free route. May be empty."""
        paths, end, route = self._trails, self._trails.sighted_at[sighting], vec[i64]()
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
        """Every edge leads to an earlier node, so one sweep back from `end` finds the shortest path to each."""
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

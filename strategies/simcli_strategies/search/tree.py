# compiled by mypyc
"""The ISMCTS tree (Cowling and others, 2012). A node is a sequence of actions, shared by all determinizations."""

from __future__ import annotations

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.buffers import ActionSlots, FloatBuffer, IntBuffer
from simcli.engine.rng import Rng

NO_NODE: Final = -1
ROOT: Final = 0
WIDENING_THRESHOLD: Final = 24  # a node with more legal actions than this uses progressive widening


@final
class Tree:
    def __init__(self) -> None:
        self.action: Final = IntBuffer()  # this and the next buffers are indexed by node
        self.visits: Final = FloatBuffer()
        self.reward: Final = FloatBuffer()  # the total, for the seat that took the action
        self._seat: Final = IntBuffer()
        self._child: Final = IntBuffer()
        self._sibling: Final = IntBuffer()
        self._availability: Final = FloatBuffer()  # how often the action was legal when UCT chose at its parent
        self._marks: Final = IntBuffer()  # by slot: whether an action is legal, or has a child, in this selection
        self._mark: i64 = 0
        self._slots: Final = ActionSlots()

    def clear(self) -> None:
        self.action.count = self._seat.count = self._child.count = self._sibling.count = 0
        self.visits.count = self.reward.count = self._availability.count = 0
        self._add(NO_NODE, NO_NODE, NO_NODE)

    def _add(self, seat: i64, action: i64, sibling: i64) -> i64:
        self.action.add(action)
        self._seat.add(seat)
        self._child.add(NO_NODE)
        self._sibling.add(sibling)
        self.visits.add(0.0)
        self.reward.add(0.0)
        self._availability.add(1.0)
        return self.action.count - 1

    def expand(self, parent: i64, seat: i64, action: i64) -> i64:
        node = self._add(seat, action, self._child.items[parent])
        self._child.items[parent] = node
        return node

    def follow(self, parent: i64, seat: i64, action: i64) -> i64:
        """The child for an action, which is added if it is new."""
        node = self._child.items[parent]
        while node != NO_NODE:
            if self.action.items[node] == action and self._seat.items[node] == seat:
                return node
            node = self._sibling.items[node]
        return self.expand(parent, seat, action)

    def select(self, parent: i64, seat: i64, legal: IntBuffer, exploration: float, rng: Rng) -> i64:
        """Expands a random untried action, or else returns the legal child with the highest UCT bound:

            reward / visits + exploration * sqrt(ln(max(availability, visits)) / visits)

        Availability replaces the parent's visits, since an action is legal in only some determinizations. With more
        than WIDENING_THRESHOLD legal actions, a new one is tried only while `tried <= 2 * sqrt(parent's visits)`.
        """
        self._mark += 2
        untried_mark, tried_mark = self._mark, self._mark + 1
        for index in range(legal.count):
            slot = self._slots.of(legal.items[index])
            while slot >= self._marks.count:
                self._marks.add(0)
            self._marks.items[slot] = untried_mark
        marks, visits = self._marks.items, self.visits.items
        best: i64 = NO_NODE
        highest = -math.inf
        tried: i64 = 0
        node = self._child.items[parent]
        while node != NO_NODE:
            slot = self._slots.of(self.action.items[node])
            if self._seat.items[node] == seat and slot < self._marks.count and marks[slot] == untried_mark:
                marks[slot] = tried_mark
                tried += 1
                self._availability.items[node] += 1.0
                uncertainty = math.sqrt(math.log(max(self._availability.items[node], visits[node])) / visits[node])
                bound = self.reward.items[node] / visits[node] + exploration * uncertainty
                if bound > highest:
                    best, highest = node, bound
            node = self._sibling.items[node]
        if tried == legal.count or (legal.count > WIDENING_THRESHOLD and float(tried * tried) > 4.0 * visits[parent]):
            return best
        index = rng.below(legal.count)
        while marks[self._slots.of(legal.items[index])] != untried_mark:
            index = rng.below(legal.count)
        return self.expand(parent, seat, legal.items[index])

    def backpropagate(self, path: IntBuffer, rewards: vec[float]) -> None:
        self.visits.items[ROOT] += 1.0
        for index in range(path.count):
            node = path.items[index]
            self.visits.items[node] += 1.0
            self.reward.items[node] += rewards[self._seat.items[node]]

# compiled by mypyc
"""Information-set Monte Carlo tree search (ISMCTS), for any number of seats, each of which plays for its side.

One iteration takes a determinization, descends the tree, plays a rollout, and backpropagates each seat's reward.

At the root, the candidate actions are compared by sequential halving (Karnin and others, 2013): the budget is split
equally over ceil(log2(candidates)) stages, and each stage drops the worse half. All candidates are played on the same
determinizations and random seeds (common random numbers), so that luck cancels. They are ranked by

    mean reward + prior_bonus / sqrt(visits)

where only the prior policy's first choice gets the bonus. Below the root, the rollout policy chooses with probability
`rollout_weight / (visits + rollout_weight)`, and otherwise UCT does (see `Tree.select`). The `Guide` sets both weights.
"""

from __future__ import annotations

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.buffers import IntBuffer
from simcli.engine.policy import Policy
from simcli.engine.rng import Rng, derive
from simcli.engine.state import PLAYING, EngineState
from simcli.engine.view import View
from simcli_strategies.search.guide import Guide
from simcli_strategies.search.tactics import NO_ACTION, Tactics
from simcli_strategies.search.tree import ROOT, Tree

MAX_ROLLOUT_ACTIONS: Final = 20_000  # guards against a rollout that never ends
# A search with a prior stops once the last two candidates' mean rewards differ by more than `STOP_GAP / sqrt(visits)`,
# which is 3.5 standard errors.
STOP_GAP: Final = 2.5
TIE_VISITS: Final = 32  # it also stops if their rewards are exactly equal after this many visits


@final
class IsmctsPolicy(Policy):
    def __init__(self, guide: Guide, iterations: i64, exploration: float) -> None:
        super().__init__()
        self._guide: Final = guide
        self._iterations: Final = iterations
        self._exploration: Final = exploration
        self._tactics: Final = Tactics(guide.game)
        self._tree: Final = Tree()
        self._safe: Final = IntBuffer()
        self._candidates: Final = IntBuffer()  # the root's children that have not been dropped
        self._legal: Final = IntBuffer()
        self._path: Final = IntBuffer()
        self._rewards: Final = vec[float]([0.0] * guide.seats)
        self._chance: Final = Rng()  # reseeded for each iteration
        self._prior_choice: i64 = ROOT  # the node of the prior policy's first choice
        self.actions: i64 = 0  # the actions applied in all its searches, for benchmarks

    def choose(self, view: View, legal: IntBuffer) -> i64:
        seed = self.rng.seed()
        winning = self._tactics.filter_losing(view, legal, seed, self._safe)
        if winning != NO_ACTION:
            return winning
        self._choose_candidates(view)
        candidates, left = self._candidates, self._iterations
        visits: i64 = 0
        while candidates.count > 1 and left >= candidates.count:
            for _ in range(max(i64(1), left // (_halvings(candidates.count) * candidates.count))):
                visits += 1
                left -= candidates.count
                chance_seed = derive(seed, visits)
                sample = view.determinize(Rng(chance_seed))
                for index in range(candidates.count):
                    state = sample.clone() if index + 1 < candidates.count else sample
                    self._iterate(state, candidates.items[index], chance_seed)
                if candidates.count == 2 and self._can_stop_early(visits):
                    break
            self._rank()
            candidates.count = (candidates.count + 1) // 2
        return self._tree.action.items[candidates.items[0]]

    def _choose_candidates(self, view: View) -> None:
        """Takes the prior's best actions in order, or random ones without a prior: at most one for two iterations."""
        prior_policy, safe = self._guide.prior_policy, self._safe
        self._tree.clear()
        self._candidates.count = 0
        if prior_policy is not None:
            prior_policy.reset(self.rng.seed())
        for _ in range(min(min(safe.count, self._guide.shortlist), max(i64(2), self._iterations // 2))):
            index = self.rng.below(safe.count)
            if prior_policy is not None and safe.count > 1:
                index = _index_of(safe, prior_policy.choose(view, safe))
            self._candidates.add(self._tree.expand(ROOT, view.seat, safe.items[index]))
            safe.count -= 1
            for later in range(index, safe.count):
                safe.items[later] = safe.items[later + 1]
        self._prior_choice = self._candidates.items[0]

    def _root_value(self, node: i64) -> float:
        visits = self._tree.visits.items[node]
        prior_bonus = self._guide.prior_bonus if node == self._prior_choice else 0.0
        return self._tree.reward.items[node] / visits + prior_bonus / math.sqrt(visits)

    def _rank(self) -> None:
        """Sorts the candidates, best first. The sort is stable, so ties keep the prior's order."""
        candidates = self._candidates.items
        for place in range(i64(1), self._candidates.count):
            node, value = candidates[place], self._root_value(candidates[place])
            at = place
            while at > 0 and self._root_value(candidates[at - 1]) < value:
                candidates[at] = candidates[at - 1]
                at -= 1
            candidates[at] = node

    def _can_stop_early(self, visits: i64) -> bool:
        """Without a prior policy, mean rewards drift as the tree learns, so the whole budget is spent."""
        if self._guide.prior_policy is None:
            return False
        rewards, candidates = self._tree.reward.items, self._candidates.items
        gap = abs(rewards[candidates[0]] - rewards[candidates[1]]) / float(visits)
        return gap * math.sqrt(float(visits)) > STOP_GAP or (gap == 0 and visits >= TIE_VISITS)

    def _iterate(self, state: EngineState, node: i64, seed: i64) -> None:
        """Runs one iteration on a determinization, starting with the action of the root's child `node`."""
        guide, tree, legal, chance = self._guide, self._tree, self._legal, self._chance
        chance.reseed(seed + 1)
        policies = vec[Policy]([guide.rollout_policy(seat, chance) for seat in range(guide.seats)])
        for policy in policies:
            policy.reset(chance.seed())
        views = vec[View]([state.view_of(seat) for seat in range(guide.seats)])
        last_round = guide.last_round(state)
        self._path.count = 0
        self._path.add(node)
        state.step(tree.action.items[node])
        steps: i64 = 1
        # The last node before any sealed choices. Every seat that chooses at the same time selects from this node, so
        # that none can react to another's hidden choice.
        public_node: i64 = ROOT
        while state.ending == PLAYING and state.round < last_round and steps < MAX_ROLLOUT_ACTIONS:
            state.fill_legal(legal)
            action = legal.items[0]
            sealed = state.sealed() > 0
            if not sealed:
                public_node = node
            if legal.count > 1 and sealed and tree.visits.items[public_node] > 0:
                choice = self._descend(public_node, state, policies[state.seat], views[state.seat])
                action = tree.action.items[choice]
                node = choice if node == public_node else self._follow(node, state.seat, action)
            elif legal.count > 1 and not sealed and tree.visits.items[node] > 0:
                node = self._descend(node, state, policies[state.seat], views[state.seat])
                action = tree.action.items[node]
            elif legal.count > 1:
                action = guide.rollout_action(policies[state.seat], views[state.seat], legal)
            state.step(action)
            steps += 1
        self.actions += steps
        guide.reward(state, self._rewards)
        tree.backpropagate(self._path, self._rewards)

    def _descend(self, node: i64, state: EngineState, policy: Policy, view: View) -> i64:
        """Chooses a child of `node`, by the rollout policy or by UCT, and adds it to the path."""
        tree, visits, rollout_weight = self._tree, self._tree.visits.items[node], self._guide.rollout_weight
        if rollout_weight and self._chance.random() * (visits + rollout_weight) < rollout_weight:
            child = tree.follow(node, state.seat, self._guide.rollout_action(policy, view, self._legal))
        else:
            child = tree.select(node, state.seat, self._legal, self._exploration, self.rng)
        self._path.add(child)
        return child

    def _follow(self, node: i64, seat: i64, action: i64) -> i64:
        """Extends the path by an action that was chosen elsewhere, unless the path has reached a new leaf."""
        if self._tree.visits.items[node] == 0:
            return node
        self._path.add(self._tree.follow(node, seat, action))
        return self._path.items[self._path.count - 1]


def _halvings(count: i64) -> i64:
    halvings: i64 = 0
    while count > 1:
        count = (count + 1) // 2
        halvings += 1
    return halvings


def _index_of(actions: IntBuffer, action: i64) -> i64:
    for index in range(actions.count):
        if actions.items[index] == action:
            return index
    return 0

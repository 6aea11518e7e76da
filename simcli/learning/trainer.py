"""Supplies the learned player for a set of rules: one that is shipped, or cached, or else trained now."""

from __future__ import annotations

import contextlib
import hashlib
import json
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Protocol

from simcli.authoring.strategy import Lesson
from simcli.engine.rng import derive
from simcli.learning import assessment, cache, player_file, restarts, shipped
from simcli.learning.budgets import Budget, budget_for, learner_digest
from simcli.learning.cache import Slot
from simcli.learning.config import CONFIG
from simcli.learning.player_file import SavedPlayer, Setting, unpack, with_info
from simcli.learning.setups import Setup
from simcli.learning.training import Advance, Training, shared_by
from simcli.learning.work import Arena, Work, together
from simcli.plans import records
from simcli.plans.interventions import Interventions, Purpose
from simcli.plans.plan import Plan


class Host(Protocol):
    """The command that needs a player."""

    def trial(self, plan: Plan) -> tuple[str, dict[str, str]]:
        """Plays a few random games, so that a mistake in the rules shows at once.

        Returns a digest of them, and the files that they used.
        """

    def kept(self, key: str) -> bytes | None:
        """The player that its folder holds from before it was resumed."""

    def keep(self, key: str, content: bytes) -> None: ...

    def showing(self, is_adaptation: bool) -> AbstractContextManager[Advance]: ...


class Trainer:
    def __init__(self, arena: Arena, host: Host, usual: Plan) -> None:
        """`usual` is the command's own plan. Players for other rules are adapted from the player for that one."""
        self._arena, self._host, self._usual = arena, host, usual
        self._found: dict[str, bytes] = {}

    def players(self, plan: Plan, lesson: Lesson) -> tuple[bytes, ...]:
        """One for each of the plan's trainings."""
        usual = budget_for(plan.about, lesson.effort)
        if plan.interventions is not None and plan.interventions.purpose.is_by_round:
            plan = replace(plan, interventions=None)
        if plan.interventions is not None:
            return self._used_to_every_card(plan, lesson, usual)
        parent = shipped.for_preset(plan) if lesson == Lesson() else None
        if parent is None:
            (parent,) = self._supplied(_without_handicap(self._usual), usual, [(lesson.seed, b"")])
        if (plan.forbid, plan.give) != (self._usual.forbid, self._usual.give):
            plan = _without_handicap(plan)  # an analysis tries many bans, and every training has met each of them
        if not plan.adaptations and setting_of(plan) in unpack(parent).info.settings:
            return (parent,)
        budget = usual.part(CONFIG.brief_adaptation if plan.adaptations else CONFIG.adaptation, CONFIG.adaptation_from)
        if unpack(parent).info.decisions_per_game <= CONFIG.few_decisions:
            budget = replace(budget, iterations=usual.iterations)
        return self._supplied(
            plan, budget, [(derive(lesson.seed, at + 1), parent) for at in range(plan.adaptations or 1)]
        )

    def _used_to_every_card(self, plan: Plan, lesson: Lesson, usual: Budget) -> tuple[bytes, ...]:
        """A player that never takes a card has not learned to use it, so it trains on in games that hand it cards."""
        assert plan.interventions is not None
        ordinary = self.players(replace(plan, interventions=None), lesson)
        if ordinary == (shipped.for_preset(plan),):
            return ordinary
        plan = replace(plan, interventions=Interventions(plan.interventions.market, Purpose.WORTH))
        budget = usual.part(CONFIG.cards_adaptation / len(ordinary), CONFIG.adaptation_from)
        return self._supplied(plan, budget, [(derive(lesson.seed, 1 << 20), each) for each in ordinary])

    def with_copies(self, plan: Plan, budget: Budget, seed: int) -> tuple[bytes, list[bytes]]:
        """A player trained from nothing, and its copies from along the way. Its last checkpoint stays in the cache."""
        slot = self.slot(plan, budget, seed, b"")
        with self._host.showing(False) as advance:
            player, copies = self._arena.perform(train([plan], budget, seed, advance, self._untrained(plan), slot))
        slot.keep_player(player.pack())
        return player.pack(), [with_info(unpack(each), temperature=player.info.temperature).pack() for each in copies]

    def _supplied(self, plan: Plan, budget: Budget, wanted: Sequence[tuple[int, bytes]]) -> tuple[bytes, ...]:
        """A player for each seed and parent. Those that have to be trained are trained side by side."""
        slots = {each: self.slot(plan, budget, *each) for each in wanted}
        for slot in slots.values():
            if slot.key not in self._found and (content := slot.player(self._host.kept(slot.key))):
                self._keep(slot, content)

        def trained(seed: int, parent: bytes, advance: Advance) -> Work[None]:
            slot, first = slots[seed, parent], unpack(parent) if parent else self._untrained(plan)
            first = with_info(first, files=first.info.files | self._host.trial(plan)[1])
            player, _ = yield from train([plan], budget, seed, advance, first, None if parent else slot)
            slot.keep_player(player.pack())
            cache.remove(f"{slot.key}.checkpoint")
            self._keep(slot, player.pack())

        if missing := [each for each, slot in slots.items() if slot.key not in self._found]:
            with self._host.showing(bool(missing[0][1])) as advance:
                parts = zip(missing, shared_by(len(missing), advance), strict=True)
                self._arena.perform(together(trained(*each, part) for each, part in parts))
        return tuple(self._found[slots[each].key] for each in wanted)

    def _untrained(self, plan: Plan) -> SavedPlayer:
        return with_info(player_file.untrained(plan.about.name), files=self._host.trial(plan)[1])

    def _keep(self, slot: Slot, content: bytes) -> None:
        self._host.keep(slot.key, content)
        self._found[slot.key] = content

    def slot(self, plan: Plan, budget: Budget, seed: int, parent: bytes) -> Slot:
        """Its key is a digest of all that a player depends on, apart from the files that the game uses."""
        games, files = self._host.trial(plan)
        parts = [learner_digest(), plan.game.name, plan.game.digest, games, dict(plan.rules), setting_of(plan)]
        parts += [vars(budget), seed, hashlib.sha256(parent).hexdigest(), plan.interventions]
        return Slot(hashlib.sha256(json.dumps(records.dump(parts)).encode()).hexdigest(), plan.game, frozenset(files))


def train(
    plans: Sequence[Plan], budget: Budget, seed: int, advance: Advance, parent: SavedPlayer, slot: Slot | None = None
) -> Work[tuple[SavedPlayer, list[bytes]]]:
    """One player for all these plans' rules, with its copy from after each tenth. Its `parent` may be untrained.

    With a `slot`, the cache keeps the training, so that it can go on after an interruption.
    """
    # Its deals are apart from those of any command with the same seed.
    setups = [Setup(plan, derive(derive(seed, 1 << 50), at)) for at, plan in enumerate(plans)]
    settings, is_new = [setting_of(plan) for plan in plans], not parent.info.games
    first = with_info(parent, code=plans[0].game.digest, learner=records.dump(CONFIG), settings=settings)
    before = 0.0  # the share of the work that the restarts take
    if is_new and (yield from restarts.are_worthwhile(setups[0], first, budget)):
        before = 1 / (1 + CONFIG.after_restarts / (budget.restarts * CONFIG.restart))
        first = yield from restarts.best_of(setups, first, budget, seed, lambda done: advance(before * done), slot)
        budget = budget.part(CONFIG.after_restarts, CONFIG.after_restarts_from)
    training = Training(setups, first, budget, seed)
    with contextlib.suppress(Exception):  # a damaged checkpoint is of no use, and each library has its own errors
        if slot and (saved := slot.read(".checkpoint")):
            training.restore(saved, slot.holds)
    until = before + (1 - before) / (1 + is_new * assessment.share_of_budget(setups[0].one_side))
    player = yield from training.run(
        lambda done: advance(before + (until - before) * done),
        lambda: slot.write(".checkpoint", training.checkpoint()) if slot else None,
    )
    if not is_new:
        return with_info(player, temperature=first.info.temperature), training.copies
    return (yield from assessment.assessed(training, lambda done: advance(until + (1 - until) * done))), training.copies


def setting_of(plan: Plan) -> Setting:
    changed = {rule.key: plan.rules[rule.key] for rule in plan.about.rules if plan.rules[rule.key] != rule.default}
    bans = [*plan.forbid, *(["for everyone"] if plan.forbid and plan.forbid_everyone else [])]
    return Setting(plan.seats, records.dump(changed), bans, dict(plan.give))


def _without_handicap(plan: Plan) -> Plan:
    return replace(plan, forbid=(), forbid_everyone=False, give={})

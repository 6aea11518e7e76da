"""Supplies the learned player for a set of rules: one that is shipped, or cached, or else trained now."""

from __future__ import annotations

import hashlib
import json
import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any, Protocol, TypeVar

from simcli.authoring.strategy import Lesson
from simcli.engine.about import WHO_PLAYS
from simcli.engine.rng import derive
from simcli.engine.rule_set import RuleSet
from simcli.learning import assessment, cache, shipped, siblings
from simcli.learning.budgets import Budget, budget_for, learner_digest
from simcli.learning.cache import Slot
from simcli.learning.config import CONFIG
from simcli.learning.courses import Course, setting_of, train
from simcli.learning.player_file import unpack, with_info
from simcli.learning.setups import setups_for
from simcli.learning.training import Advance, Training, shared_by
from simcli.learning.work import Activity, Arena, Work, together
from simcli.loading.players import Player
from simcli.plans import records
from simcli.plans.interventions import Interventions, Purpose
from simcli.plans.plan import Plan
from simcli.stats.estimate import Estimate

T = TypeVar("T")


class Host(Protocol):
    """The command that needs a player."""

    def trial(self, plan: Plan) -> tuple[str, dict[str, str]]:
        """Plays a few random games, so that a mistake in the rules shows at once.

        Returns a digest of them, and the files that they used.
        """

    def kept(self, key: str) -> bytes | None:
        """The player that its folder holds from before it was resumed."""

    def keep(self, slot: Slot, content: bytes) -> None: ...

    def showing(self, activity: Activity) -> AbstractContextManager[Advance]: ...


class Trainer:
    def __init__(self, arena: Arena, host: Host, usual: Plan) -> None:
        """`usual` is the command's own plan. Players for other rules or versions go on from its players."""
        self.arena, self._host, self._usual = arena, host, with_every_role(usual)
        self._found: dict[str, bytes] = {}
        self.has_started_over = False  # whether another version of the game needed players from nothing

    def players(self, plan: Plan, lesson: Lesson) -> tuple[bytes, ...]:
        """One for each of the plan's trainings. Under other rules, each goes on from its own first training."""
        plan, usual = with_every_role(plan), budget_for(plan.about, lesson.effort)
        if plan.interventions is not None and plan.interventions.adapts:
            return self._used_to_other_rates(plan, lesson, usual)
        if plan.interventions is not None and plan.interventions.purpose.is_of_exchanges:
            plan = replace(plan, interventions=None)
        if plan.interventions is not None:
            return self._used_to_every_card(plan, lesson, usual)
        parents = self._parents(lesson, usual)[: plan.adaptations or None]
        if (plan.forbid, plan.give) != (self._usual.forbid, self._usual.give):
            plan = without_handicap(plan)  # an analysis tries many bans, and every training has met each of them
        if not plan.adaptations and all(setting_of(plan) in unpack(each).info.settings for each in parents):
            return parents
        budget = _to_adapt(usual, CONFIG.brief_adaptation if plan.adaptations else CONFIG.adaptation, parents[0])
        wanted = [(derive(lesson.seed, at + 1), each) for at, each in enumerate(parents)]
        players = self._adapted(plan, budget, wanted)
        if plan.game == self._usual.game:
            return players
        if not self._has_much_to_learn(plan, players, self._adapted(self._usual, budget, wanted)):
            return players
        self.has_started_over = True
        return self.trainings(Course(without_handicap(plan), usual, lesson.seed))

    def _has_much_to_learn(self, plan: Plan, players: Sequence[bytes], controls: Sequence[bytes]) -> bool:
        """Whether, in a new version of the game, a brief training in it clearly beats as much training in the old one.

        Good play has then changed, and players that only go on from the old ones stay weaker than new ones.
        """
        slot = self.slot(plan, "much to learn", _digests([*players, *controls]))
        if (known := slot.read(".json")) not in (b"true", b"false"):
            setups, info = setups_for([plan], 0), unpack(controls[0]).info
            games = math.ceil(assessment.contest_games(info) / len(players))
            gains = self.arena.perform(
                together(assessment.gain_over(setups, *pair, games) for pair in zip(players, controls, strict=True))
            )
            mean = Estimate(sum(each.value for each in gains), sum(each.variance for each in gains)).scaled(
                1 / len(gains)
            )
            slot.write(".json", known := json.dumps(mean.low > CONFIG.clear_gain / 2 * info.scale).encode())
        return known == b"true"

    def _parents(self, lesson: Lesson, budget: Budget) -> tuple[bytes, ...]:
        plan = without_handicap(self._usual)
        ready = shipped.for_preset(plan) if lesson == Lesson() else ()
        if len(ready) >= plan.siblings:
            return ready[: plan.siblings]
        if ready:
            plan = replace(plan, rules=RuleSet.resolve(plan.about, plan.preset).values)
        return self.trainings(Course(plan, budget, lesson.seed, self.supplied(lesson.start)), ready)

    def _used_to_every_card(self, plan: Plan, lesson: Lesson, usual: Budget) -> tuple[bytes, ...]:
        """A player that never takes a card has not learned to use it, so it trains on in games that hand it cards.

        If other prices are to be tried, it then trains on under those.
        """
        assert plan.interventions is not None
        design, plan = plan.interventions, replace(plan, rules={**plan.rules, **plan.interventions.listed})
        players = self.players(ordinary := replace(plan, interventions=None), lesson)
        budget = usual.part(
            CONFIG.brief_adaptation if plan.adaptations > 1 else CONFIG.cards_adaptation, CONFIG.adaptation_from
        )
        seeds = [derive(lesson.seed, (1 << 20) + at) for at in range(len(players))]
        if (design.market.taken or design.market.given) and not set(players) <= set(shipped.for_preset(plan)):
            with_gifts = replace(plan, interventions=Interventions(design.market, Purpose.WORTH))
            players = self._adapted(with_gifts, budget, list(zip(seeds, players, strict=True)))
        if design.practice:
            players = self._adapted(ordinary, budget, list(zip(seeds, players, strict=True)), design.practice)
        return players

    def _used_to_other_rates(self, plan: Plan, lesson: Lesson, usual: Budget) -> tuple[bytes, ...]:
        assert plan.interventions is not None
        listed, plan = plan.interventions.listed, replace(plan, interventions=None)
        players = self.players(replace(plan, rules={**plan.rules, **listed}), lesson)
        budget = _to_adapt(usual, CONFIG.brief_adaptation, players[0])
        return self._adapted(
            plan, budget, [(derive(lesson.seed, (1 << 21) + at), each) for at, each in enumerate(players)]
        )

    def supplied(self, start: Player | None) -> Player | None:
        """With its weights, if it is one that learns."""
        if start is None or start.lesson is None:
            return start
        return replace(start, weights=self.players(without_handicap(self._usual), start.lesson))

    def trainings(
        self, course: Course, ready: Sequence[bytes] = (), keeps_checkpoints: bool = False
    ) -> tuple[bytes, ...]:
        """The plan's `siblings`, the best first. The first few need no training if some are `ready`."""
        plan = course.plan
        slots = [self.slot(plan, *course.key(0), plan.siblings, _digests(ready), at) for at in range(plan.siblings)]

        def trained(numbers: range) -> list[bytes]:
            wanted = [at for at in numbers if at >= len(ready)]
            return [*ready[numbers.start : numbers.stop], *self._trained(course, wanted, keeps_checkpoints)]

        if not all(map(self._load, slots)):
            setups = setups_for([plan], course.seed)
            chosen = siblings.chosen(self.arena, setups, plan.siblings, trained)
            if not ready:
                with self._host.showing(Activity.CHALLENGING) as advance:
                    chosen = self.arena.perform(assessment.with_rival(setups, chosen, advance))
            for slot, content in zip(slots, chosen, strict=True):
                slot.keep_player(content)
                self._keep(slot, content)
        return tuple(self._found[slot.key] for slot in slots)

    def _trained(self, course: Course, numbers: Sequence[int], keeps_checkpoints: bool) -> list[bytes]:
        """Each is cached by itself, so that a larger set, or an interrupted one, trains only what it lacks."""
        slots = {number: self.slot(course.plan, *course.key(number)) for number in numbers}
        found = {number: content for number, slot in slots.items() if (content := slot.player())}

        def work(number: int, advance: Advance) -> Work[None]:
            training = yield from self._train(course, number, advance)
            found[number] = (yield from assessment.with_late_gain(training)).pack()
            slots[number].keep_player(found[number])
            if not keeps_checkpoints:
                cache.remove(f"{slots[number].key}.checkpoint")

        self._side_by_side(Activity.TRAINING, work, [number for number in numbers if number not in found])
        return [found[number] for number in numbers]

    def _train(self, course: Course, number: int, advance: Advance) -> Work[Training]:
        plan, seed = course.plan, siblings.seed_of(course.seed, number)
        parent, budget = course.first(number)
        parent, slot = with_info(parent, files=self._host.trial(plan)[1]), self.slot(plan, *course.key(number))
        return train([plan], budget, seed, advance, parent, slot, course.teacher)

    def copies_of(self, player: bytes, course: Course) -> list[bytes]:
        """From after each tenth of its training. Without its last checkpoint, that is played again."""
        info = unpack(player).info
        number = next(at for at in range(2 * course.plan.siblings) if siblings.seed_of(course.seed, at) == info.seed)
        with self._host.showing(Activity.TRAINING) as advance:
            training = self.arena.perform(self._train(course, number, advance))
        return [with_info(unpack(each), temperature=info.temperature).pack() for each in training.copies]

    def _adapted(
        self, plan: Plan, budget: Budget, wanted: Sequence[tuple[int, bytes]], changes: Sequence[Mapping[str, Any]] = ()
    ) -> tuple[bytes, ...]:
        """A player for each seed and parent. With `changes`, it trains under each of those changes to the rules."""
        slots = {(seed, parent): self.slot(plan, budget, seed, _digests([parent]), *changes) for seed, parent in wanted}
        plans = [replace(plan, rules={**plan.rules, **change}) for change in changes] or [plan]

        def work(each: tuple[int, bytes], advance: Advance) -> Work[None]:
            seed, parent = each[0], unpack(each[1])
            inherited = parent.info.files if plan.game == self._usual.game else {}
            first = with_info(parent, files=inherited | self._host.trial(plan)[1])
            training = yield from train(plans, budget, seed, advance, first)
            content = with_info(training.player(), temperature=parent.info.temperature).pack()
            slots[each].keep_player(content)
            self._keep(slots[each], content)

        self._side_by_side(Activity.ADAPTING, work, [each for each, slot in slots.items() if not self._load(slot)])
        return tuple(self._found[slot.key] for slot in slots.values())

    def _side_by_side(self, activity: Activity, work: Callable[[T, Advance], Work[None]], parts: Sequence[T]) -> None:
        if parts:
            with self._host.showing(activity) as advance:
                self.arena.perform(together(map(work, parts, shared_by(len(parts), advance)), self.arena.workers))

    def _load(self, slot: Slot) -> bool:
        if slot.key not in self._found and (content := slot.player(self._host.kept(slot.key))):
            self._keep(slot, content)
        return slot.key in self._found

    def _keep(self, slot: Slot, content: bytes) -> None:
        self._host.keep(slot, content)
        self._found[slot.key] = content

    def slot(self, plan: Plan, *further: object) -> Slot:
        """Its key is a digest of the learner, the game and its rules. The game's other files are checked on reading."""
        games, files = self._host.trial(plan := with_every_role(plan))
        parts = [learner_digest(), plan.game.name, plan.game.digest, games, dict(plan.rules), setting_of(plan)]
        key = hashlib.sha256(json.dumps(records.dump([*parts, plan.interventions, *further])).encode()).hexdigest()
        return Slot(key, plan.game, frozenset(files))


def _to_adapt(usual: Budget, share: float, parent: bytes) -> Budget:
    budget = usual.part(share, CONFIG.adaptation_from)
    is_short = unpack(parent).info.decisions_per_game <= CONFIG.few_decisions
    return replace(budget, iterations=usual.iterations) if is_short else budget


def _digests(players: Sequence[bytes]) -> list[str]:
    return [hashlib.sha256(each).hexdigest() for each in players]


def with_every_role(plan: Plan) -> Plan:
    return replace(
        plan, rules={**plan.rules, **{key: type(plan.rules[key])() for key in WHO_PLAYS if key in plan.rules}}
    )


def without_handicap(plan: Plan) -> Plan:
    return replace(plan, forbid=(), forbid_everyone=False, give={})

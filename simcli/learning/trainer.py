"""Supplies the learned player for a set of rules: one that is shipped, or cached, or else trained now."""

from __future__ import annotations

import contextlib
import hashlib
import json
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Protocol

from simcli.authoring.strategy import Lesson
from simcli.engine.rng import derive
from simcli.learning import assessment, cache, player_file, shipped, starts
from simcli.learning.budgets import (
    ADAPTATION_START,
    CARDS_ADAPTATION,
    EACH_ADAPTATION,
    FEW_DECISIONS,
    ONLY_ADAPTATION,
    Budget,
    budget_for,
    learner_digest,
)
from simcli.learning.player_file import SavedPlayer, Setting, if_current, unpack
from simcli.learning.tables import Arena, Table
from simcli.learning.training import Training
from simcli.plans import records
from simcli.plans.interventions import Interventions, Purpose
from simcli.plans.plan import Plan
from simcli.supervision import data_files

Advance = Callable[[float], None]  # is told how much of a training is done, from 0 to 1


class Host(Protocol):
    """The command that needs a player."""

    def fingerprint(self, plan: Plan) -> str:
        """Plays a few random games, so that a mistake in the rules shows at once. Returns a digest of them."""

    def kept(self, key: str) -> bytes | None:
        """The player that its folder holds from before it was resumed."""

    def keep(self, key: str, content: bytes) -> None: ...

    def showing(self, is_adaptation: bool) -> AbstractContextManager[Advance]: ...


_OF_OBJECTS: dict[str, bytes] = {}  # a game from a notebook has no file by which a later process could recognise it
MOST_OF_OBJECTS = 100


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
        start = shipped.for_preset(plan) if lesson == Lesson() else None
        if start is None:
            start = self._supplied(_without_handicap(self._usual), usual, lesson.seed, b"")
        if (plan.forbid, plan.give) != (self._usual.forbid, self._usual.give):
            plan = _without_handicap(plan)  # an analysis tries many bans, and every training has met each of them
        if not plan.adaptations and setting_of(plan) in unpack(start).info.settings:
            return (start,)
        budget = usual.part(EACH_ADAPTATION if plan.adaptations else ONLY_ADAPTATION, ADAPTATION_START)
        if unpack(start).info.decisions_per_game <= FEW_DECISIONS:
            budget = replace(budget, iterations=usual.iterations)
        seeds = [derive(lesson.seed, number + 1) for number in range(plan.adaptations or 1)]
        return tuple(self._supplied(plan, budget, seed, start) for seed in seeds)

    def _used_to_every_card(self, plan: Plan, lesson: Lesson, usual: Budget) -> tuple[bytes, ...]:
        """A player that never takes a card has not learned to use it, so it trains on in games that hand it cards."""
        assert plan.interventions is not None
        ordinary = self.players(replace(plan, interventions=None), lesson)
        if ordinary == (shipped.for_preset(plan),):
            return ordinary
        plan = replace(plan, interventions=Interventions(plan.interventions.market, Purpose.WORTH))
        budget = usual.part(CARDS_ADAPTATION / len(ordinary), ADAPTATION_START)
        return tuple(self._supplied(plan, budget, derive(lesson.seed, 1 << 20), each) for each in ordinary)

    def with_copies(self, plan: Plan, budget: Budget, seed: int) -> tuple[bytes, list[bytes]]:
        """A player trained from nothing, and its copies from along the way. Its last checkpoint stays in the cache."""
        key = self._key(plan, budget, seed, b"")
        with self._host.showing(False) as advance:
            player, copies = train(self._arena, [plan], budget, seed, advance, b"", _checkpoint(plan, key))
        _cache(plan, key, player.pack())
        temperature = player.info.temperature
        return player.pack(), [assessment.with_info(unpack(each), temperature=temperature).pack() for each in copies]

    def _supplied(self, plan: Plan, budget: Budget, seed: int, start: bytes) -> bytes:
        key = self._key(plan, budget, seed, start)
        if key not in self._found:
            stored = _OF_OBJECTS.get(key) if plan.game.kind == "object" else cache.read(f"{key}.npz")
            content = if_current(self._host.kept(key), plan.game.folder) or if_current(stored, plan.game.folder)
            if content and not self._arena.files.keys() <= unpack(content).info.files.keys():
                content = None  # the game has come to read a further file
            if content is None:
                with self._host.showing(bool(start)) as advance:
                    checkpoint = "" if start else _checkpoint(plan, key)
                    content = train(self._arena, [plan], budget, seed, advance, start, checkpoint)[0].pack()
                _cache(plan, key, content)
                cache.remove(f"{key}.checkpoint")
            self._host.keep(key, content)
            self._found[key] = content
        return self._found[key]

    def _key(self, plan: Plan, budget: Budget, seed: int, start: bytes) -> str:
        """A digest of all that the player depends on, apart from the files that only its training shows it to need."""
        parts = [learner_digest(), plan.game.name, plan.game.digest, self._host.fingerprint(plan), dict(plan.rules)]
        parts += [setting_of(plan), vars(budget), seed, hashlib.sha256(start).hexdigest()]
        parts += [plan.interventions] if plan.interventions else []
        return hashlib.sha256(json.dumps(records.dump(parts)).encode()).hexdigest()


def _cache(plan: Plan, key: str, content: bytes) -> None:
    if plan.game.kind != "object":
        cache.write(f"{key}.npz", content)
        return
    _OF_OBJECTS[key] = content
    for oldest in list(_OF_OBJECTS)[:-MOST_OF_OBJECTS]:
        del _OF_OBJECTS[oldest]


def _checkpoint(plan: Plan, key: str) -> str:
    return "" if plan.game.kind == "object" else f"{key}.checkpoint"


def train(
    arena: Arena,
    plans: Sequence[Plan],
    budget: Budget,
    seed: int,
    advance: Advance,
    start: bytes = b"",
    checkpoint: str = "",
) -> tuple[SavedPlayer, list[bytes]]:
    """One player for all these plans' rules, from nothing or from `start`, with its copy from after each stage.

    `checkpoint` is the name under which the cache keeps the training, so that it can go on after an interruption.
    """
    # Its deals are apart from those of any command with the same seed.
    tables = [Table(plan, derive(derive(seed, 1 << 50), at)) for at, plan in enumerate(plans)]
    first = unpack(start) if start else player_file.untrained(plans[0].about.name)
    first = assessment.with_info(first, code=plans[0].game.digest, settings=[setting_of(plan) for plan in plans])
    arena = replace(arena, files=first.info.files | arena.files)
    before = 0.0  # the share of the work that choosing a start takes
    if not start and starts.are_worthwhile(arena, tables[0], first, budget):
        before = budget.starts * starts.EACH_START / (budget.starts * starts.EACH_START + starts.REST)
        first = starts.best_of(arena, tables, first, budget, seed, lambda done: advance(before * done), checkpoint)
        budget = budget.part(starts.REST, starts.REST_START)

    def report(done: float) -> None:
        advance(before + (1 - before) * done)

    training, later = Training(arena, tables, first, budget, seed), 0
    with contextlib.suppress(Exception):  # a damaged checkpoint is of no use, and each library has its own errors
        if checkpoint and (saved := cache.read(checkpoint)):
            (files, _, progress), folder = saved.partition(b"\n"), plans[0].game.folder
            if arena.files.keys() <= json.loads(files).keys() and not data_files.edited(json.loads(files), folder):
                training.restore(progress)
                arena.files.update(json.loads(files))
    share = 1.0 if start else 1 / (1 + assessment.share_of_budget(tables[0].one_side))

    def on_stage() -> None:
        if checkpoint:
            cache.write(checkpoint, json.dumps(arena.files).encode() + b"\n" + training.checkpoint())

    def on_assessment(decisions: int) -> None:
        nonlocal later
        later += decisions
        report(min(1.0, share * (1 + later / training.progress.decisions)))

    player = training.run(lambda _: report(share * min(1.0, training.spent / training.progress.last_stage)), on_stage)
    if start:
        player = assessment.with_info(player, temperature=first.info.temperature)
    else:
        player = assessment.assessed(training, on_assessment)
    return assessment.with_info(player, files=dict(sorted(arena.files.items()))), training.copies


def setting_of(plan: Plan) -> Setting:
    changed = {rule.key: plan.rules[rule.key] for rule in plan.about.rules if plan.rules[rule.key] != rule.default}
    bans = [*plan.forbid, *(["for everyone"] if plan.forbid and plan.forbid_everyone else [])]
    return Setting(plan.seats, records.dump(changed), bans, dict(plan.give))


def _without_handicap(plan: Plan) -> Plan:
    return replace(plan, forbid=(), forbid_everyone=False, give={})

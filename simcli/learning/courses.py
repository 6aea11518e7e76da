"""What a training starts from, and how one is begun."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from simcli.engine.about import WHO_PLAYS
from simcli.engine.survey import Survey
from simcli.learning import siblings
from simcli.learning.budgets import Budget, paced, shortlist_for
from simcli.learning.cache import Slot
from simcli.learning.config import CONFIG
from simcli.learning.player_file import SavedPlayer, Setting, unpack, untrained, with_info
from simcli.learning.setups import setups_for
from simcli.learning.training import Advance, Training
from simcli.learning.work import Work
from simcli.loading.players import Player
from simcli.plans import records
from simcli.plans.plan import Plan


@dataclass(frozen=True)
class Course:
    """What the trainings of one set have in common. They are numbered from 0."""

    plan: Plan
    budget: Budget
    seed: int
    start: Player | None = None  # learned players to go on from, or a strategy to imitate

    @property
    def teacher(self) -> Player | None:
        return self.start if self.start is not None and self.start.source.name != "learned" else None

    def key(self, number: int) -> list[object]:
        """What a training depends on, besides the game and its rules."""
        start, own = self.start, [self.budget, siblings.seed_of(self.seed, number)]
        return own if start is None else [*own, start.source.name, start.source.digest, start.arguments, start.digests]

    def first(self, number: int) -> tuple[SavedPlayer, Budget]:
        """The player that a training begins with, and its budget."""
        if self.start is None or self.teacher is not None:
            return untrained(self.plan.about.name), self.budget
        parent = unpack(self.start.weights[number % len(self.start.weights)])
        parent = with_info(parent, games=0, decisions=0, replaced=0, assessment=None, challenges=[], challenged=None)
        return parent, replace(self.budget, schedule_from=CONFIG.start_from)


def train(
    plans: Sequence[Plan],
    budget: Budget,
    seed: int,
    advance: Advance,
    parent: SavedPlayer,
    slot: Slot | None = None,
    teacher: Player | None = None,
) -> Work[Training]:
    """Trains one player for all these plans' rules. Its `parent` may be untrained.

    With a `slot`, the cache keeps the training, so that it can go on after an interruption.
    """
    setups, settings = setups_for(plans, seed, teacher), [setting_of(plan) for plan in plans]
    first = with_info(parent, code=plans[0].game.digest, learner=records.dump(CONFIG), settings=settings, seed=seed)
    survey = yield from setups[-1].survey()
    first = _prepared(first, survey, setups[-1].metadata.plays_for_score)
    training = Training(setups, first, paced(budget, survey), seed)
    with contextlib.suppress(Exception):  # a damaged checkpoint is of no use, and each library has its own errors
        if slot and (saved := slot.read(".checkpoint")):
            training.restore(saved, slot.holds)
    yield from training.run(advance, lambda: slot.write(".checkpoint", training.checkpoint()) if slot else None)
    return training


def _prepared(player: SavedPlayer, survey: Survey, plays_for_score: bool) -> SavedPlayer:
    """With what it is to read in this game. One that has learned nothing yet also gets a network of the right size."""
    if not len(player.keys):
        player = replace(player, matrix=untrained(player.info.game, CONFIG.hidden).matrix)
    facts, looks_ahead = (
        tuple(sorted({*player.info.facts, *survey.facts})),
        survey.can_look_ahead and not plays_for_score,
    )
    return with_info(player, facts=facts, shortlist=shortlist_for(survey), looks_ahead=looks_ahead)


def setting_of(plan: Plan) -> Setting:
    changed = {rule.key: plan.rules[rule.key] for rule in plan.about.rules if plan.rules[rule.key] != rule.default}
    changed = {key: value for key, value in changed.items() if key not in WHO_PLAYS}
    bans = [*plan.forbid, *(["for everyone"] if plan.forbid and plan.forbid_everyone else [])]
    return Setting(plan.seats, records.dump(changed), bans, dict(plan.give))

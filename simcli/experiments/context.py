"""What the experiments of one command have in common: the game, the effort, and where their games are played."""

from __future__ import annotations

import enum
import functools
from collections.abc import Sequence

from simcli.experiments.arms import Arm
from simcli.experiments.budget import Effort
from simcli.loading.players import Player
from simcli.plans.metadata import RunMetadata
from simcli.plans.options import MAX_SEED, player_of
from simcli.plans.plan import Plan
from simcli.running.row_source import LiveRows
from simcli.storage.folder import safe_name


@enum.unique
class Deals(enum.IntEnum):
    """Each experiment has deals of its own, so that nothing is judged on the games that picked it."""

    LINE_UP = 0
    RANKING = 1
    AGAINST_RANDOM = 2
    SELF_PLAY = 3
    LEARNED_PLAY = 4
    DEALS = 5
    DUELS = 6
    SKILL = 7
    PLAY_OFF = 8
    VALUES = 9
    SCREENED_BANS = 10
    BANS = 11  # and the next few numbers, one for each good player
    LEARNED_BANS = 20
    PILOT = 21
    RANDOM_PLAY = 22
    CARDS = 23
    STEPS = 24
    RETRIAL = 25
    BLAME = 26
    DECKS = 27
    EVOLVING = 30
    ADAPTED = 31
    ADAPTED_CONTEST = 32


class Experiments:
    """Adds its plans to `row_source`, under names that start with `prefix`."""

    def __init__(self, plan: Plan, effort: Effort, row_source: LiveRows, prefix: str = "") -> None:
        self.plan, self.effort, self.row_source, self.prefix = plan, effort, row_source, prefix
        self.game = plan.build_game()
        self.about, self.kind = self.game.about, self.game.kind()

    @functools.cached_property
    def metadata(self) -> RunMetadata:
        return RunMetadata.of(self.plan)

    def seed(self, deals: int) -> int:
        return (self.plan.seed * 100 + deals) % MAX_SEED

    def player(self, spec: str) -> Player:
        return player_of(spec, self.about, self.plan.game)

    def is_slow(self, player: Player) -> bool:
        return player.strategy(self.about.name).slow

    def plan_of(self, arm: Arm, games: int, deals: int) -> Plan:
        return arm.plan(self.plan, self.effort.games(games, self.plan, arm.players), self.seed(deals))

    def plan_for(self, players: Sequence[Player], against: Sequence[Player], games: int, deals: int) -> Plan:
        """That of an arm without bans or gifts."""
        return self.plan_of(Arm.of(players, against), games, deals)

    def add(self, name: str, plan: Plan) -> str:
        """Returns the name under which the plan is played and stored."""
        plans, stem = self.row_source.plans, self.prefix + safe_name(name).lower()
        name = next(each for n in range(len(plans) + 1) if (each := stem + f"_{n + 1}" * bool(n)) not in plans)
        plans[name] = plan
        return name

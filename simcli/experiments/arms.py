"""An arm of an experiment: one version of a game, under one set of rules, with what each seat has."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from simcli.engine.rule_set import RuleSet
from simcli.loading.players import Player
from simcli.loading.source import Source
from simcli.plans.plan import Plan, SetUp


@dataclass(frozen=True)
class Seat:
    player: Player
    forbid: tuple[str, ...] = ()
    give: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Arm:
    """Its seats move round the table from game to game. Without `against`, they are repeated to fill the table."""

    seats: tuple[Seat, ...]
    against: tuple[Player, ...] = ()  # these are drawn evenly for the other seats
    forbid_everyone: bool = False  # the first seat's bans hold for all
    game: Source | None = None  # with None, the version and the rules are those of the command
    rules: RuleSet | None = None

    @classmethod
    def of(cls, players: Iterable[Player], against: Iterable[Player] = ()) -> Arm:
        return cls(tuple(map(Seat, players)), tuple(against))

    @property
    def players(self) -> tuple[Player, ...]:
        return (*(seat.player for seat in self.seats), *self.against)

    def plan(self, usual: Plan, games: int, seed: int) -> Plan:
        """`usual` is the command's own. Arms with the same seed meet the same deals."""
        first, *others = self.seats
        players, set_ups = [first.player], dict[str, SetUp]()
        for seat in others:  # one with bans or gifts of its own is a player of its own in the results
            own = SetUp(seat.forbid, dict(seat.give))
            players.append(replace(seat.player, label=f"{seat.player.label} [{own}]") if own else seat.player)
            set_ups |= {players[-1].label: own} if own else {}
        return replace(
            usual,
            game=self.game or usual.game,
            preset=self.rules.preset if self.rules else usual.preset,
            rules=self.rules.values if self.rules else usual.rules,
            players=tuple(players),
            against=self.against,
            games=games,
            seed=seed,
            mixed=False,
            fixed_seats=False,
            forbid=first.forbid,
            forbid_everyone=self.forbid_everyone,
            give=dict(first.give),
            set_ups=set_ups,
            measured=False,
        )

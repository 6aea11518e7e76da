"""An experiment as plain data, from which any process can play any of its games."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from simcli.engine.about import About
from simcli.engine.game import EngineGame
from simcli.engine.rule_set import RuleSet
from simcli.loading.games import game_class
from simcli.loading.players import Player
from simcli.loading.source import Source
from simcli.supervision import watchdog


@dataclass(frozen=True)
class Plan:
    game: Source
    seats: int
    preset: str
    rules: Mapping[str, Any]  # in full
    players: tuple[Player, ...]
    games: int
    seed: int = 0
    mixed: bool = False  # the players are a mix, from which tables draw evenly
    against: tuple[Player, ...] = ()  # a mix that fills the seats that the players leave
    fixed_seats: bool = False
    forbid: tuple[str, ...] = ()
    give: Mapping[str, int] = field(default_factory=dict)
    probe: Mapping[str, int] = field(default_factory=dict)  # a further gift, whose effect is being measured
    in_turn: bool = False  # the probe goes to each player in turn, not to the one listed first
    measured: bool = True  # the rows hold the game's own measures
    position: Mapping[str, Any] | None = None
    watched: bool = False  # the rows hold what a `ProgressRecorder` saw
    repeats: int = 1  # so many games in a row have the same set-up, and other chance after it

    @property
    def about(self) -> About:
        return game_class(self.game).about

    def build_game(self) -> EngineGame:
        with watchdog.limited(f"The set-up of {self.about.title}"):
            return game_class(self.game)(self.seats, self.rules)

    def rule_set(self) -> RuleSet:
        return RuleSet(self.about, self.preset, self.rules)

    @property
    def sources(self) -> list[Source]:
        return [self.game, *(player.source for player in self.players + self.against)]

    @property
    def folders(self) -> list[str]:
        """Those of its users' files."""
        return [os.path.dirname(source.location) for source in self.sources if source.location]

    def stored(self) -> dict[str, Any]:
        """As `run.json` holds it."""
        return {
            "game": self.game.name,
            "games": self.games,
            "seats": self.seats,
            "seed": self.seed,
            "players": [player.label for player in self.players],
            "against": [player.label for player in self.against],
            "mixed": self.mixed,
            "fixed_seats": self.fixed_seats,
            "forbid": list(self.forbid),
            "give": dict(self.give),
            "probe": dict(self.probe),
            "in_turn": self.in_turn,
            "measured": self.measured,
            "watched": self.watched,
            "repeats": self.repeats,
            "preset": self.preset,
            "rules": dict(self.rules),
            "position": self.position,
            "sources": {
                "game": self.game.stored(),
                "players": [player.stored() for player in self.players],
                "against": [player.stored() for player in self.against],
            },
        }

    @classmethod
    def from_stored(cls, data: Mapping[str, Any]) -> Plan:
        plain = ["games", "seats", "seed", "mixed", "fixed_seats", "give", "probe", "in_turn", "measured"]
        plain += ["preset", "rules", "position", "watched", "repeats"]
        return cls(
            game=Source.from_stored(data["sources"]["game"]),
            players=tuple(map(Player.from_stored, data["sources"]["players"])),
            against=tuple(map(Player.from_stored, data["sources"]["against"])),
            forbid=tuple(data["forbid"]),
            **{key: data[key] for key in plain},
        )

"""What is to be played, as plain data from which any process can play any of its games."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Required, TypedDict

from simcli.engine.about import About
from simcli.engine.game import EngineGame
from simcli.engine.rule_set import RuleSet
from simcli.loading.games import game_class
from simcli.loading.players import Player
from simcli.loading.source import Source
from simcli.plans import records
from simcli.plans.interventions import Interventions
from simcli.supervision import watchdog

_STORED_AS = {"test_gift": "probe", "rotate_gift": "in_turn", "track_progress": "watched"}  # the keys of format 1


class _Source(TypedDict, total=False):
    name: Required[str]
    kind: Required[str]
    path: str
    sha256: str
    neighbours: dict[str, str]


class _Player(TypedDict, total=False):
    label: Required[str]
    source: Required[_Source]
    arguments: Required[str]
    file: str
    weights: list[str]


class _Sources(TypedDict):
    game: _Source
    players: list[_Player]
    against: list[_Player]


@dataclass
class _StoredSources:
    sources: _Sources


@dataclass(frozen=True)
class SetUp:
    """What sets a player apart from the others at its table."""

    forbid: tuple[str, ...] = ()
    give: Mapping[str, int] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.forbid or self.give)

    def __str__(self) -> str:
        return ", ".join(
            [*(f"+{count} {card}" for card, count in self.give.items()), *(f"no {ban}" for ban in self.forbid)]
        )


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
    forbid_everyone: bool = False  # the bans hold for every seat
    give: Mapping[str, int] = field(default_factory=dict)
    set_ups: Mapping[str, SetUp] = field(default_factory=dict)  # the same for further players, by label
    test_gift: Mapping[str, int] = field(default_factory=dict)  # a further gift, whose effect is being measured
    rotate_gift: bool = False  # the test gift goes to each player in turn, not to the one listed first
    measured: bool = True  # the rows hold the game's own measures
    position: Mapping[str, Any] | None = None
    track_progress: bool = False  # the rows also hold each seat's turns, and who led early on
    repeats: int = 1  # this many games in a row share one set-up, and differ in the chance that follows it
    siblings: int = 1  # the trainings from nothing that stand behind each learned player
    # Where rules are compared: the best so many of those adapt to them briefly. With 0, all adapt for longer if they
    # have to.
    adaptations: int = 0
    skips_turns: bool = True  # see `Turns`
    interventions: Interventions | None = None
    at_hand: tuple[Player, ...] = ()  # further strategies to choose judges and challengers from. It is not stored.
    choices: bool = False  # every decision is stored too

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
        return [self.game, *(player.source for player in (*self.everybody, *self.at_hand))]

    @property
    def trainings(self) -> int:
        """How many trainings of its learned players take turns."""
        asked = self.adaptations or self.siblings
        return max([1, *(len(each.digests) or (asked if each.lesson else 1) for each in self.everybody)])

    @property
    def everybody(self) -> tuple[Player, ...]:
        return self.players + self.against

    @property
    def folders(self) -> list[str]:
        """The folders of the users' files that take part."""
        return [os.path.dirname(source.location) for source in self.sources if source.location]

    def stored(self) -> dict[str, Any]:
        """As `run.json` holds it: the game and the players by name, and where they came from under `sources`."""
        players = {"players": self.players, "against": self.against}
        labels = {key: [player.label for player in group] for key, group in players.items()}
        sources = {key: [player.stored() for player in group] for key, group in players.items()}
        data = {**vars(self), "game": self.game.name, **labels, "sources": {"game": self.game.stored(), **sources}}
        data["interventions"], data["set_ups"] = records.dump([self.interventions, self.set_ups])
        return {_STORED_AS.get(key, key): value for key, value in data.items() if key != "at_hand"}

    @classmethod
    def from_stored(cls, data: Mapping[str, Any]) -> "Plan":
        """Raises `msgspec.ValidationError` if the data is damaged."""
        sources = records.load(_StoredSources, data).sources
        players, against = ([Player.from_stored(dict(each)) for each in sources[key]] for key in ("players", "against"))
        renamed = {name: data[key] for name, key in _STORED_AS.items() if key in data}
        renamed["skips_turns"] = data.get("skips_turns", False)  # format 2 has no such key
        if isinstance(design := data.get("interventions"), dict) and "chances" in design.get("market", ()):  # format 2
            renamed["interventions"] = design | {
                "market": design["market"] | {"decisions": design["market"]["chances"]}
            }
        game = Source.from_stored(dict(sources["game"]))
        return records.load(cls, {**data, **renamed, "game": game, "players": players, "against": against})

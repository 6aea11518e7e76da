"""What a game tells the tools about itself, before any state exists."""

from __future__ import annotations

import enum
import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from simcli.engine.rule import Rule
from simcli.inputs import names

GUESS_KIND = "game.guess_kind"  # the rule that lets a game in plain Python guess its kind from trial games
ONLY_ROLES, MORE_DECKS, RANDOM_DECKS = "game.roles", "game.decks", "game.random_decks"  # see `dealer.rules_for`
WHO_PLAYS = (ONLY_ROLES, MORE_DECKS, RANDOM_DECKS)  # one learned player serves for all their values


class Kind(enum.StrEnum):
    """Who plays against whom, and for what."""

    RIVALS = "rivals"  # each seat plays for itself
    TEAMS = "teams"
    COOPERATIVE = "cooperative"  # all seats, or the only one, win or lose together
    SCORED = "scored"  # they play together for a score, and nobody wins

    @property
    def one_side(self) -> bool:
        return self in (Kind.COOPERATIVE, Kind.SCORED)


@dataclass(frozen=True)
class Preset:
    meaning: str
    rules: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Fact:
    """A sentence about the share of games in which a game measure is above 0. `{share}` stands for that share."""

    measure: str
    sentence: str
    games: str  # what to call such games


@dataclass(frozen=True)
class Caveat:
    """A warning about assumed rules, given while all the keys that start with `prefix` have their defaults."""

    prefix: str
    sentence: str
    worth_trying: str = ""  # a KEY=VALUES for --vary that shows how much the assumption matters


@dataclass(frozen=True)
class Chart:
    """A bar chart of seat measures by strategy. In `title`, `{most}` is the largest bar and `{least}` the smallest."""

    file: str
    title: str
    unit: str
    bars: Mapping[str, str]  # a label for each measure, or for `score`; those that these rules lack are left out
    percent: bool = False  # the measures are shares, from 0 to 1


@dataclass(frozen=True)
class BoardMap:
    """A heat map for each seat, of the share of games in which `EngineState.measure_board` marked each cell."""

    title: str
    unit: str
    columns: Sequence[str]  # their names, from the left
    rows: Sequence[str]  # from the bottom


@dataclass(frozen=True)
class FileFormat:
    """A kind of file, besides JSON, for `replay --export` to write and perhaps for `--from` to read."""

    suffix: str  # in lower case, with its dot
    write: Callable[[Any], bytes]  # from a state
    read: Callable[[str], dict[str, Any]] | None = None  # from the text to a snapshot, with its `seats` and `rules`


@dataclass(frozen=True)
class Group:
    """A kind of starting hand whose win rate is reported: the seats whose `measure` is from `low` to `high`."""

    name: str
    measure: str
    low: float = 1
    high: float = 1e18


@dataclass(frozen=True)
class ListedCard:
    """A card, a piece or a purchase that actions name, under the rules in force."""

    name: str
    price: Mapping[str, float] = field(default_factory=dict)  # by resource; empty if it has none
    keys: Mapping[str, str] = field(default_factory=dict)  # by resource: the rule that sets that part of the price
    mentions: tuple[str, ...] = ()  # the other cards that its row of the sheet names


@dataclass(frozen=True)
class About:
    name: str
    title: str
    summary: str
    seats: Callable[[Mapping[str, Any]], range]  # the table sizes that these rules allow
    rules: tuple[Rule, ...] = ()
    presets: Mapping[str, Preset] = field(default_factory=lambda: {"original": Preset("The default rules.")})
    sections: Mapping[str, str] = field(default_factory=dict)  # a note for each section, such as `board`
    mix: tuple[str, ...] = ()  # the strategies that play unless others are named
    per_seat_key: str = ""  # a key of a position whose value has one entry per seat, and so gives the number of seats
    units: Mapping[str, str] = field(default_factory=dict)  # the axis label of each round measure
    facts: tuple[Fact, ...] = ()
    caveats: tuple[Caveat, ...] = ()
    charts: tuple[Chart, ...] = ()
    groups: tuple[Group, ...] = ()
    formats: tuple[FileFormat, ...] = ()
    currency: str = ""  # the card in which the game's offers are quoted
    bank: str = "the bank"  # who makes those offers
    # Groups of options that can stand in for each other, by their first words. With None, they are guessed by name.
    alternatives: tuple[tuple[str, ...], ...] | None = None
    experts: tuple[str, ...] = ()  # fast strategies that may be stronger than those of the mix
    levers: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # the values that `tune` may give each key
    target_win_rate: tuple[float, float] | None = None  # how often good players should win, if it is cooperative
    roles: tuple[str, ...] = ()  # that `--roles` may name
    matchup_limit: float = 0.65  # a role that wins more than this against another has a lopsided matchup
    pace: float = 1.0  # `balance` and `tune` play this share of their usual games
    is_python: bool = False  # it is written in plain Python and not compiled, so fewer games are played by default
    sheet: Callable[[Mapping[str, Any]], str] | None = None  # describes its sheet of cards under the given rules
    cards: Callable[[Mapping[str, Any]], list[ListedCard]] | None = None  # under the given rules
    hand: Callable[[Any], Sequence[str]] | None = None  # by view, if a compiled game's actions use cards that are held
    charged: Callable[[Any, str], Mapping[str, int]] | None = None  # by view and card, if not always the listed price
    intended: tuple[str, ...] = ()  # findings that the designer means, each as KIND or KIND:SUBJECT
    starter: tuple[str, str] | None = None  # the docstring and the class body that `simcli new strategy` writes

    @functools.cached_property
    def rules_by_key(self) -> dict[str, Rule]:
        """Each rule, under the folded form of its key."""
        return {names.fold(rule.key): rule for rule in self.rules}

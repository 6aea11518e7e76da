"""All that a report needs to know about a plan. It is stored, so that a report runs no game's or user's code."""

from __future__ import annotations

import contextvars
import functools
import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, is_dataclass, replace
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from simcli.engine.about import BoardMap, Caveat, Chart, Fact, Group
from simcli.engine.offers import Offer
from simcli.engine.recording.progress import PROGRESS_COLUMNS
from simcli.engine.recording.recorder import GAME_COLUMNS, seat_columns
from simcli.errors import InputError
from simcli.loading.games import is_openspiel
from simcli.plans.lineup import Lineup, handicap_text
from simcli.plans.plan import Plan
from simcli.storage.folder import HEADER

_OWN_MEASURES = ("game_measures", "seat_measures", "round_measures", "facts", "charts", "groups")
_COUNTS = {"seats": 1_000, "cycle": 10_000_000, "games": math.inf, "repeats": math.inf}  # the most of each
_types: Callable[[Any], dict[str, Any]] = functools.cache(get_type_hints)
# While this is set, it describes the plans of games in plain Python.
DESCRIBER: contextvars.ContextVar[Callable[[Plan], RunMetadata | None]] = contextvars.ContextVar("describer")


@dataclass(frozen=True)
class RunMetadata:
    game: str
    title: str
    seats: int
    games: int
    seed: int
    strategies: list[str]
    players: list[str]
    against: list[str]
    mixed: bool
    default_mix: bool
    fixed_seats: bool
    handicap: str
    from_position: bool
    cycle: int  # after this many games the seatings repeat
    preset: str
    changes: dict[str, Any]
    assumed: dict[str, Any]  # the rules that were guessed, and that nobody has set
    game_measures: list[str]
    seat_measures: list[str]
    round_measures: list[str]
    options: list[str]
    units: dict[str, str]
    facts: list[Fact]
    caveats: list[Caveat]
    charts: list[Chart]
    groups: list[Group]
    offers: list[Offer]
    probe: str
    board_map: BoardMap | None
    roles: list[str] = field(default_factory=list)
    teams: list[str] = field(default_factory=list)
    repeats: int = 1
    sheet: str = ""

    @classmethod
    def of(cls, plan: Plan) -> RunMetadata:
        is_users = plan.about.plain and not is_openspiel(plan.game.name) and all(each.travels for each in plan.sources)
        if is_users and (describe := DESCRIBER.get(None)) and (described := describe(plan)):
            return described
        game, lineup = plan.build_game(), Lineup.of(plan)
        about = game.about
        changed = {rule.key for rule in about.rules if plan.rules[rule.key] != rule.default}
        dealt = plan.position is None
        metadata = cls(
            game=plan.game.name,
            title=about.title,
            seats=plan.seats,
            games=plan.games,
            seed=plan.seed,
            strategies=lineup.labels,
            players=[player.label for player in plan.players],
            against=[player.label for player in plan.against],
            mixed=plan.mixed,
            default_mix=plan.mixed and tuple(player.label for player in plan.players) == about.mix,
            fixed_seats=plan.fixed_seats,
            handicap=handicap_text(plan),
            from_position=not dealt,
            cycle=len(lineup.seatings),
            preset=plan.preset,
            changes=plan.rule_set().changes,
            assumed={rule.key: rule.default for rule in about.rules if rule.assumed and rule.key not in changed},
            game_measures=list(game.game_measures),
            seat_measures=list(game.seat_measures),
            round_measures=list(game.round_measures),
            options=game.known_options(),
            units=dict(about.units),
            facts=list(about.facts),
            caveats=[c for c in about.caveats if dealt and not any(key.startswith(c.prefix) for key in changed)],
            charts=list(about.charts),
            groups=list(about.groups) if dealt else [],
            offers=list(game.offers),
            probe=", ".join(f"+{count} {card}" for card, count in plan.probe.items()),
            board_map=game.board_map if plan.measured else None,
            roles=list(game.roles),
            teams=list(map(str, game.teams)),  # a user may number them
            repeats=plan.repeats,
            sheet=about.sheet(plan.rules) if about.sheet else "",
        )
        for column in metadata.seat_texts:
            if column in game.seat_measures:
                raise InputError(f"{about.title} has a measure '{column}', but seats.csv needs that name. Rename it.")
        if not plan.measured:
            none: dict[str, Any] = {key: [] for key in _OWN_MEASURES}
            metadata = replace(metadata, **none)
        if plan.watched:
            metadata = replace(metadata, seat_measures=[*metadata.seat_measures, *PROGRESS_COLUMNS])
        return cls._of_data(json.loads(json.dumps(metadata.stored())))  # as a later report will see it

    @property
    def game_columns(self) -> list[str]:
        return [*GAME_COLUMNS, *self.game_measures]

    @property
    def seat_columns(self) -> list[str]:
        return seat_columns(self.roles, self.teams, self.seat_measures)

    @property
    def seat_texts(self) -> dict[str, list[str]]:
        """The seat columns that hold names, and the names that each may hold."""
        texts = {"strategy": self.strategies, "role": self.roles, "team": self.teams}
        return {column: known for column, known in texts.items() if known}

    def stored(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_stored(cls, data: dict[str, Any]) -> RunMetadata:
        """Raises `ValueError`, `KeyError` or `TypeError` if the data was damaged."""
        about = cls._of_data(data)
        wrong = [key for key, kind in _types(cls).items() if not _is_a(getattr(about, key), kind)]
        wrong = wrong or [key for key, most in _COUNTS.items() if not 1 <= getattr(about, key) <= most]
        wrong += [key for key in ("strategies", "players") if not getattr(about, key)]
        if wrong:
            raise ValueError(f"the description in {HEADER} has a wrong '{wrong[0]}'")
        return about

    @classmethod
    def _of_data(cls, data: dict[str, Any]) -> RunMetadata:
        parts = {"facts": Fact, "caveats": Caveat, "charts": Chart, "groups": Group, "offers": Offer}
        board = {"board_map": data["board_map"] and BoardMap(**data["board_map"])}
        return cls(**{**data, **board, **{key: [kind(**item) for item in data[key]] for key, kind in parts.items()}})


def _is_a(value: Any, kind: Any) -> bool:
    """Whether a value from JSON is of an annotated type."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return any(_is_a(value, part) for part in parts)
    if origin in (list, Sequence):
        return isinstance(value, list) and all(_is_a(item, parts[0]) for item in value)
    if origin in (dict, Mapping):
        return isinstance(value, dict) and all(_is_a(item, parts[1]) for item in value.values())
    if isinstance(kind, type) and is_dataclass(kind):
        return type(value) is kind and all(_is_a(getattr(value, key), each) for key, each in _types(kind).items())
    return kind is Any or type(value) is kind or (kind in (float, bool) and type(value) is int)

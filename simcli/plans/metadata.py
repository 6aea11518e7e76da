"""All that a report needs to know about a plan. It is stored, so that a report runs no game's or user's code."""

from __future__ import annotations

import contextvars
from collections.abc import Callable
from typing import Annotated, Any

import msgspec
from msgspec.structs import replace

from simcli.engine.about import MORE_DECKS, ONLY_ROLES, BoardMap, Caveat, Chart, Fact, Group, Kind
from simcli.engine.offers import Offer
from simcli.engine.places import PlaceMap
from simcli.engine.recording.progress import PROGRESS_COLUMNS
from simcli.engine.recording.recorder import GAME_COLUMNS, seat_columns
from simcli.errors import InputError
from simcli.loading.games import is_openspiel
from simcli.plans import records
from simcli.plans.lineup import Lineup, handicap_text
from simcli.plans.plan import Plan
from simcli.plans.turns import Turns

_OWN_MEASURES = ("game_measures", "seat_measures", "round_measures", "facts", "charts", "groups")
# While this is set, `describe_game` of a game in plain Python comes from this function, which asks a worker.
DESCRIBER: contextvars.ContextVar[Callable[[Plan], dict[str, Any] | None]] = contextvars.ContextVar("describer")


class RunMetadata(msgspec.Struct, frozen=True, rename={"test_gift": "probe"}):
    game: str
    title: str
    seats: Annotated[int, msgspec.Meta(ge=1, le=1_000)]
    games: Annotated[int, msgspec.Meta(ge=1)]
    seed: int
    strategies: Annotated[list[str], msgspec.Meta(min_length=1)]  # the rows of the table of strategies
    players: Annotated[list[str], msgspec.Meta(min_length=1)]
    against: list[str]
    mixed: bool
    default_mix: bool
    fixed_seats: bool
    handicap: str
    from_position: bool
    cycle: Annotated[int, msgspec.Meta(ge=1, le=10_000_000)]  # after this many games the seatings repeat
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
    test_gift: str
    board_map: BoardMap | None
    roles: list[str] = []
    teams: list[str] = []
    repeats: int = 1
    sheet: str = ""
    # Format 2 added the rest. A run of format 1 was always reported as one of rivals or teams.
    kind: Kind = Kind.RIVALS
    kind_is_guessed: bool = False
    plays_for_score: bool = False
    gives_reasons: bool = False  # a game may be lost by all, and `games.csv` ends with the column `reason`
    target_win_rate: tuple[float, float] | None = None
    banned_for_all: list[str] = []
    trainings: Annotated[int, msgspec.Meta(ge=1, le=1_000)] = 1  # see `Plan.trainings`
    stores_choices: bool = False
    # Format 3 added the rest.
    lap: Annotated[int, msgspec.Meta(ge=0)] = 0  # see `Turns`
    lowest_wins: bool = False
    direction_is_guessed: bool = False
    direction_is_unknown: bool = False
    place_map: PlaceMap | None = None
    only_roles: list[str] = []

    @classmethod
    def of(cls, plan: Plan) -> RunMetadata:
        is_users = (
            plan.about.is_python and not is_openspiel(plan.game.name) and all(each.is_portable for each in plan.sources)
        )
        describe = DESCRIBER.get(None) if is_users else None
        described = (describe and describe(plan)) or describe_game(plan)
        about, lineup = plan.about, Lineup.of(plan)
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
            changes={
                key: value for key, value in plan.rule_set().changes.items() if key not in (ONLY_ROLES, MORE_DECKS)
            },
            only_roles=list(plan.rules.get(ONLY_ROLES, ())),
            assumed={rule.key: rule.default for rule in about.rules if rule.assumed and rule.key not in changed},
            units=dict(about.units),
            facts=list(about.facts),
            caveats=[c for c in about.caveats if dealt and not any(key.startswith(c.prefix) for key in changed)],
            charts=list(about.charts),
            groups=list(about.groups) if dealt else [],
            test_gift=", ".join(f"+{count} {card}" for card, count in plan.test_gift.items()),
            repeats=plan.repeats,
            target_win_rate=about.target_win_rate,
            banned_for_all=list(plan.forbid if plan.forbid_everyone else ()),
            trainings=plan.trainings,
            lap=lineup.turns.lap,
            stores_choices=plan.choices,
            **described,
        )
        for column in metadata.seat_texts:
            if column in metadata.seat_measures:
                raise InputError(f"{about.title} has a measure '{column}', but seats.csv needs that name. Rename it.")
        if not plan.measured:
            none: dict[str, Any] = {key: [] for key in _OWN_MEASURES}
            metadata = replace(metadata, board_map=None, place_map=None, **none)
        if plan.track_progress:
            metadata = replace(metadata, seat_measures=[*metadata.seat_measures, *PROGRESS_COLUMNS])
        if plan.interventions is not None:
            metadata = replace(metadata, seat_measures=[*metadata.seat_measures, *plan.interventions.columns])
        return records.load(cls, records.dump(metadata))  # as a later report will see it

    @property
    def turns(self) -> Turns:
        return Turns(self.trainings, max(self.seats, self.repeats) if self.lap else self.seats, self.lap)

    @property
    def split_totals(self) -> int:
        """Among how many trainings the totals by round and by cell are split. Format 2 kept them together."""
        return self.trainings if self.lap else 1

    @property
    def is_scored(self) -> bool:
        return self.kind is Kind.SCORED

    @property
    def payoff_sign(self) -> int:
        """Times this, a payoff is the game's own score, and back. It is -1 only where a table plays for a low score."""
        return -1 if self.is_scored and self.lowest_wins else 1

    @property
    def outcomes(self) -> list[str]:
        """Those that this kind of game can have."""
        usual = ["scored"] if self.is_scored else ["win", "draw"]
        return [*usual, "unfinished", *(["loss"] if self.gives_reasons else [])]

    @property
    def game_columns(self) -> list[str]:
        """Those that hold numbers."""
        return [*GAME_COLUMNS, *self.game_measures]

    @property
    def game_heading(self) -> list[str]:
        return [*self.game_columns, *(["reason"] if self.gives_reasons else [])]

    @property
    def seat_columns(self) -> list[str]:
        return seat_columns(self.roles, self.teams, self.seat_measures)

    @property
    def seat_texts(self) -> dict[str, list[str]]:
        """The seat columns that hold names, and the names that each may hold."""
        texts = {"strategy": self.strategies, "role": self.roles, "team": self.teams}
        return {column: known for column, known in texts.items() if known}


def describe_game(plan: Plan) -> dict[str, Any]:
    """The fields that run the game's code, which may play trial games. They depend only on the seats and the rules."""
    game = plan.build_game()
    return {
        "game_measures": list(game.game_measures),
        "seat_measures": list(game.seat_measures),
        "round_measures": list(game.round_measures),
        "options": game.known_options(),
        "offers": list(game.offers),
        "board_map": game.board_map,
        "place_map": game.place_map(),
        "roles": list(game.roles),
        "teams": list(map(str, game.teams)),  # a user may number them
        "sheet": game.about.sheet(plan.rules) if game.about.sheet else "",
        "kind": game.kind(),
        "kind_is_guessed": game.is_kind_guessed(),
        "plays_for_score": game.plays_for_score(),
        "lowest_wins": game.lowest_wins(),
        "direction_is_guessed": game.is_direction_guessed(),
        "direction_is_unknown": game.is_direction_unknown(),
        "gives_reasons": game.gives_reasons,
    }

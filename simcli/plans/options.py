"""What a user asked for, as typed, and the checked plan that follows from it."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from simcli.engine.about import About
from simcli.engine.game import EngineGame
from simcli.engine.rule_set import RuleSet, RulesSource, Settings, pairs
from simcli.errors import InputError
from simcli.inputs import files, names, player_specs, values
from simcli.inputs.fields import Fields
from simcli.loading import registry
from simcli.loading.games import (
    DEFAULT_GAME,
    GameSpec,
    checked_seats,
    game_class,
    game_source,
    own_strategies,
    strategies_for,
)
from simcli.loading.players import Player, PlayerSpec, PlayerSpecs, find_player, listed, saved_players
from simcli.loading.source import Source, class_named
from simcli.plans.plan import Plan
from simcli.plans.roles import with_roles
from simcli.supervision import watchdog
from simcli.supervision.tracebacks import describe_error

DEFAULT_GAMES = 10_000
PYTHON_GAMES = 2_400  # of a game that the compiled engine does not play
SLOW_GAMES = 400  # where a slow strategy plays
MAX_GAMES = 1_000_000_000
MAX_SEED = 2**63 - 1
TRAININGS = {"quick": 3, "normal": 4, "thorough": 6}  # behind a learned player, by effort
MAX_TRAININGS = 100
GENERAL_MIX = ("random",)


@dataclass(frozen=True)
class PlanOptions:
    """The options that decide which games are played."""

    game: GameSpec = DEFAULT_GAME
    games: int | float | str | None = None
    players: PlayerSpecs = None
    against: PlayerSpecs = None
    forbid: str | Iterable[str] | None = None
    forbid_everyone: bool = False
    give: Settings = None
    seats: int | str | None = None
    fixed_seats: bool = False
    rules: RulesSource = None
    set: Settings = None
    position: str | os.PathLike[str] | Mapping[str, Any] | None = None
    seed: int | str | None = 0
    trainings: int | str | None = None
    roles: str | Iterable[Any] | None = None

    def plan(self, default_games: int | None = None, as_mix: bool = False) -> Plan:
        """Checks everything that can be checked before a game is played.

        Without `default_games`, slower games get a smaller default. With `as_mix`, tables draw evenly from the distinct
        players, who may then outnumber the seats.
        """
        seed = values.to_whole(0 if self.seed is None else self.seed, "The seed", 0, MAX_SEED)
        source = game_source(self.game)
        cls = game_class(source)
        games = (
            default_games if self.games is None else values.to_count(self.games, "The number of games", 1, MAX_GAMES)
        )
        position = self._position(cls.about)
        rules = with_roles(self.rule_set(cls.about, position), cls, self.roles)
        if self.roles and position is not None:
            raise InputError("A position has its roles dealt already, so --roles cannot go with --from.")
        players, against, mixed = self._players(cls.about, source)
        players = tuple({player.label: player for player in players}.values()) if as_mix else players
        seats = self._seats(rules, position, None if mixed or against else len(players))
        with watchdog.limited(f"The set-up of {cls.about.title}"):
            game = cls(seats, rules.values)
        for player in players + against:
            if game.why_no_samples and player.strategy(cls.about.name).looks_ahead:
                raise InputError(f"{player.label} cannot play {source.name}: {game.why_no_samples.rstrip('.')}.")
        forbid = [self.forbid] if isinstance(self.forbid, str) else list(self.forbid or ())
        handicap = game.handicap(forbid, _once_each(pairs(self.give, "--give")))
        if position is not None:
            with self._in_position():
                _check_position(game, position)
        plan = Plan(
            game=source,
            seats=seats,
            preset=rules.preset,
            rules=rules.values,
            players=players,
            games=games or _usual_games(cls.about, players + against),
            seed=seed,
            mixed=mixed or as_mix,
            against=against,
            fixed_seats=bool(self.fixed_seats),
            forbid=handicap.forbid,
            forbid_everyone=bool(self.forbid_everyone and forbid),
            give=dict(handicap.give),
            position=position,
            siblings=self.siblings(*(each.lesson.effort for each in players + against if each.lesson)),
        )
        _check_room(plan, rules)
        return plan

    def siblings(self, *efforts: str) -> int:
        if self.trainings is None:
            return max(TRAININGS[each] for each in ("quick", *efforts))
        return values.to_whole(self.trainings, "--trainings", 1, MAX_TRAININGS)

    def plan_for_judges(self, default_games: int | None = None) -> Plan:
        """Where the strongest player at hand judges, --against without -p only puts more of them at hand."""
        if self.names_players:
            return self.plan(default_games)
        plan = replace(self, against=None).plan(default_games)
        named = [player_of(spec, plan.about, plan.game) for spec in listed(self.against) if not _is_default(spec)]
        known = [each for each in players_at_hand(plan) if each not in named] if named else []
        return replace(plan, at_hand=tuple(_with_distinct_labels(known + named, plan.about.name)[len(known) :]))

    @property
    def names_players(self) -> bool:
        """If not, the strongest players at hand give the verdicts of `value`, `balance` and `tune`."""
        return bool(listed(self.players))

    def rule_set(self, about: About, position: Mapping[str, Any] | None) -> RuleSet:
        """Without --rules, an exported position brings the rules that it was played under."""
        if position is not None:
            with self._in_position():
                fields = Fields(position)
                if names.fold(str(fields.get("game", about.name))) != names.fold(about.name):
                    raise InputError(f"The position is from the game {fields.get('game')}, not {about.name}.")
                brought = None
                if self.rules is None and fields.has("rules"):
                    Fields(fields.get("rules"), "the position's rules")
                    brought = RuleSet.resolve(about, fields.get("rules"))
            if brought is not None:
                return brought.changed(self.set)
        return RuleSet.resolve(about, self.rules, self.set)

    @contextlib.contextmanager
    def _in_position(self) -> Iterator[None]:
        """Adds the position's file to an error."""
        try:
            yield
        except InputError as error:
            raise (error if isinstance(self.position, Mapping) else files.named(self.position, error)) from None

    def _position(self, about: About) -> dict[str, Any] | None:
        if self.position is None or isinstance(self.position, Mapping):
            return None if self.position is None else dict(self.position)
        path = files.located(self.position)
        read = next((form.read for form in about.formats if form.suffix == path.suffix.lower()), None)
        if read is None:
            others = names.listing([".json", *(form.suffix for form in about.formats if form.read)], "or")
            return files.read_data(path, "position file", others)
        text = files.read_text(path, "position file")
        try:
            return read(text)
        except InputError as error:
            raise files.named(path, error) from None

    def _seats(self, rules: RuleSet, position: Mapping[str, Any] | None, players: int | None) -> int:
        seats = self.seats
        if seats is None and position is not None:
            with self._in_position():
                fields, key = Fields(position), rules.about.per_seat_key
                if fields.has("seats"):
                    return checked_seats(rules, fields.get("seats"), players)
                if key and fields.has(key):
                    return checked_seats(rules, len(fields.items(key)), players)
        return checked_seats(rules, seats, players)

    def _players(self, about: About, source: Source) -> tuple[tuple[Player, ...], tuple[Player, ...], bool]:
        mix = about.mix or GENERAL_MIX
        players, against = listed(self.players), listed(self.against)
        mixed = not players or (len(players) == 1 and _is_default(players[0]))
        if mixed and against:
            raise InputError("--against needs a player to face them. Name one with -p.")
        groups = [
            [player_of(each, about, source) for spec in group for each in (mix if _is_default(spec) else [spec])]
            for group in (players or ["default"], against)
        ]
        named = _with_distinct_labels(groups[0] + groups[1], about.name)
        return tuple(named[: len(groups[0])]), tuple(named[len(groups[0]) :]), mixed


def _usual_games(about: About, players: Iterable[Player]) -> int:
    if any(player.strategy(about.name).slow for player in players):
        return SLOW_GAMES
    return PYTHON_GAMES if about.is_python else DEFAULT_GAMES


def player_of(spec: PlayerSpec, about: About, game: Source) -> Player:
    """A strategy in the game's own file goes by its class name, unless an installed one has that name."""
    typed = player_specs.parse(spec) if isinstance(spec, str) and not player_specs.is_saved(spec) else None
    if typed and not typed.path and not names.find(typed.name, registry.strategies(about.name)):
        own = own_strategies(game)
        if name := class_named(typed.name, own):
            source = replace(game, name=name, sheet=None) if game.kind == "file" else Source.from_object(own[name])
            return find_player(spec, about.name, source)
    player = find_player(spec, about.name)
    if player.lesson is None or player.lesson.start is None:
        return player
    return replace(player, lesson=replace(player.lesson, start=start_of(player.lesson.start, about, game)))


def start_of(text: str, about: About, game: Source) -> Player:
    """What a training starts from. It is read now, since the command may be about to overwrite that folder."""
    if not (folder := files.located(text)).is_dir():
        return player_of(text, about, game)
    players = [find_player(path, about.name) for path in saved_players(folder)]
    return replace(players[0], weights=tuple(each.weights[0] for each in players))


def players_at_hand(plan: Plan) -> list[Player]:
    """The game's mix and experts, the strategies in its own file that need no arguments, and the learned player."""
    about = plan.about
    players = [player_of(spec, about, plan.game) for spec in (*about.mix, *about.experts, "learned")]
    for name in strategies_for(plan.game):
        with contextlib.suppress(InputError):
            own = player_of(name, about, plan.game)
            if all(own.source.name != each.source.name or each.arguments for each in players):
                players.append(own)
    return list({player.label: player for player in (*players, *plan.at_hand)}.values())


def _is_default(spec: PlayerSpec) -> bool:
    return isinstance(spec, str) and names.fold(spec) == "default"


def check_table(plan: Plan, rules: RuleSet) -> None:
    """Checks a plan whose rules or seats were changed after it was made."""
    checked_seats(rules, plan.seats)
    _check_room(plan, rules)
    game = plan.build_game()
    if plan.position is not None:
        _check_position(game, plan.position)


def _check_position(game: EngineGame, position: Mapping[str, Any]) -> None:
    try:
        with watchdog.limited("Listing its actions"):
            state = game.from_snapshot(position, 0)
            is_over = state.is_over or not state.legal_actions()
    except InputError:
        raise
    except Exception as error:  # only a user's own rules know what their table may hold
        raise InputError(f"The rules cannot go on from this position: {describe_error(error)}") from error
    if is_over:
        raise InputError("The game is already over in this position.")


def _check_room(plan: Plan, rules: RuleSet) -> None:
    players, seats = 0 if plan.mixed else len(plan.players), plan.seats
    if players > seats:
        most = rules.about.seats(rules.values)[-1]
        limit = f"{rules.about.title} takes at most {most}" if players > most else f"the table has {seats} seats"
        raise InputError(f"{players} players are too many: {limit}.")
    if plan.against and players == seats:
        raise InputError(f"The {players} players leave none of the {seats} seats for --against.")


def _once_each(gifts: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for card, count in gifts:
        if card in found:
            raise InputError(f"The gift of {card} is given twice.")
        found[card] = count
    return found


def _with_distinct_labels(players: list[Player], game: str) -> list[Player]:
    """Gives the same strategy one label however it was spelt, and different strategies different labels."""
    by_identity: dict[object, Player] = {}
    result = []
    for player in players:
        identity = (player.source, player.digests, repr(sorted(player.keywords(game).items())))
        if identity not in by_identity:
            taken = {other.label for other in by_identity.values()}
            labels = [player.label, player.spec, *(f"{player.label} #{n}" for n in range(2, len(players) + 2))]
            by_identity[identity] = replace(player, label=next(label for label in labels if label not in taken))
        result.append(by_identity[identity])
    return result

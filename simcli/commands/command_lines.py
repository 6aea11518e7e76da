"""The arguments that repeat a command."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from simcli.engine.rule_set import RulesSource, Settings, pairs
from simcli.inputs import names
from simcli.loading.players import Player
from simcli.plans import roles
from simcli.plans.options import PlanOptions
from simcli.plans.plan import Plan
from simcli.report.numbers import rule_value
from simcli.report.shell import command_line


def game_argument(plan: Plan) -> str:
    return f"{plan.game.path}:{plan.game.name}" if plan.game.kind == "file" else plan.game.name


def plan_arguments(plan: Plan, options: PlanOptions, changes: Mapping[str, Any] | None = None) -> list[str]:
    """The game and the options that choose a plan's players and rules. `changes` are further keys, or `seats`."""
    changes = dict(changes or {})
    seats_given = changes.pop("seats", options.seats) is not None
    words = [
        game_argument(plan),
        *_players("-p", () if plan.mixed else plan.players),
        *_players("--against", plan.against + plan.at_hand),
    ]
    words += [] if options.trainings is None else ["--trainings", str(plan.siblings)]
    words += ["-p", "default"] if plan.mixed and plan.players and options.names_players else []
    words += ["--seats", str(plan.seats)] if seats_given else []
    words += _handicaps(plan)
    words += [word for each in roles.listed(options.roles or (), plan.about.roles) for word in ("--roles", each)]
    words += rule_arguments("--rules", "--set", plan.preset, options.rules, options.set, changes)
    if options.position is not None:
        words += ["--from", "POSITION.json" if isinstance(options.position, Mapping) else str(options.position)]
    return words


def table_arguments(plan: Plan, says_mix: bool = False) -> list[str]:
    """The options that play a plan which a command has made up, without the game and its rules."""
    players, against = ([player.label for player in group] for group in (plan.players, plan.against))
    mix = list(plan.about.mix)
    words = (["-p", "default"] if says_mix else []) if plan.mixed and players == mix else _players("-p", plan.players)
    words += ["--against", "default"] if against == mix else _players("--against", plan.against)
    return [*words, *_handicaps(plan), *count_arguments(plan)]


def _handicaps(plan: Plan) -> list[str]:
    bans = [word for ban in plan.forbid for word in ("--forbid", ban)]
    bans += ["--forbid-everyone"] if plan.forbid_everyone and bans else []
    return [*(["--fixed-seats"] if plan.fixed_seats else []), *bans, *key_arguments("--give", plan.give)]


def replay_command(plan: Plan, folder: Path, number: int) -> str | None:
    """None if a class or an object from a Python session took part."""
    if any(source.kind == "object" for source in plan.sources):
        return None
    paths = dict.fromkeys(source.path for source in plan.sources if source.path)
    return command_line(["replay", folder, number, *(word for path in paths for word in ("--trust", path))])


def with_one_player(words: Sequence[str], plan: Plan, label: str | None) -> str | None:
    """A command again, with the player of that label in every seat. None if it cannot be typed."""
    player = next((each for each in plan.players + plan.against if each.label == label), None)
    if player is None or any(source.kind == "object" for source in plan.sources):
        return None
    dropped = ("-p", "--against", "--seats")
    kept = [word for before, word in zip(["", *words], words, strict=False) if not {before, word} & {*dropped}]
    kept = [word for word in kept if word != "--fixed-seats"]
    return command_line([*kept[:2], "-p", player.spec, "--seats", plan.seats, *kept[2:]])


def count_arguments(plan: Plan) -> list[str]:
    return ["-n", str(plan.games), "--seed", str(plan.seed)]


def rule_arguments(
    source_option: str, key_option: str, preset: str, source: RulesSource, *layers: Settings
) -> list[str]:
    """A source of rules, and layers of keys over it. A mapping is spelt out as its preset and its keys."""
    settings: dict[str, tuple[str, Any]] = {}
    for layer in (source if isinstance(source, Mapping) else None, *layers):
        settings |= {names.fold(key): (key, value) for key, value in pairs(layer, key_option)}
    settings.pop("preset", None)
    words = [] if source is None else [source_option, preset if isinstance(source, Mapping) else str(source)]
    return words + key_arguments(key_option, dict(settings.values()))


def vary_arguments(axes: Mapping[str, Sequence[Any]]) -> list[str]:
    def listed(axis: Sequence[Any]) -> str:
        if (
            len(axis) > 2
            and all(type(value) is int for value in axis)
            and list(axis) == [*range(axis[0], axis[-1] + 1)]
        ):
            return f"{axis[0]}:{axis[-1]}"
        texts = map(rule_value, axis)
        return ",".join('"' + text.replace('"', '""') + '"' if "," in text else text for text in texts)

    return [word for key, axis in axes.items() for word in ("--vary", f"{key}={listed(axis)}")]


def key_arguments(option: str, settings: Mapping[str, Any]) -> list[str]:
    return [word for key, value in settings.items() for word in (option, f"{key}={rule_value(value)}")]


def _players(option: str, players: Sequence[Player]) -> list[str]:
    return [word for player in players for word in (option, player.spec)]

"""`list` and `rules`: what there is, and what can be changed."""

from __future__ import annotations

import inspect
from collections.abc import Mapping, Sequence
from typing import Any

from simcli.authoring.strategy import Strategy
from simcli.engine.rule_set import RuleSet
from simcli.inputs import values
from simcli.loading import parameters, registry
from simcli.loading.games import checked_seats, game_class, game_source, load_game, own_strategies
from simcli.report import terminal
from simcli.report.rules_text import rules_csv, rules_toml


def rules_in_force(game: str, source: str | None, settings: Sequence[str], everything: bool, csv: bool = False) -> str:
    cls = game_class(game_source(game))
    rules = RuleSet.resolve(cls.about, source, settings)
    cls(checked_seats(rules, None), rules.values)  # some faults show only in combination
    return rules_csv(rules, everything) if csv else rules_toml(rules, everything)


def catalogue(game: str | None) -> dict[str, Any]:
    """Every game, or one, with its presets and strategies; and the strategies that play any game."""
    general = registry.strategies(None)
    games = [_game(name, general) for name in (registry.games() if game is None else [game])]
    return {"games": games, "strategies": _strategies(general)}


def catalogue_text(data: Mapping[str, Any], detailed: bool) -> str:
    blocks = []
    for game in data["games"]:
        seats = " to ".join(dict.fromkeys(map(str, (game["seats"][0], game["seats"][-1])))) + " seats"
        named = game["title"] if game["game"] == game["title"].replace(" ", "") else f"{game['game']}: {game['title']}"
        lines = [terminal.wrapped(f"{named}, {seats}. {game['summary']}", rest="  ")]
        lines += [terminal.wrapped(f"Cards: {game['sheet']}.", "  ", "    ")] if game["sheet"] else []
        lines += ["  Presets (--rules)", *(_entry(each["preset"], each["meaning"]) for each in game["presets"])]
        mix = f"; the default mix is {', '.join(game['mix'])}" if game["mix"] else ""
        lines += [f"  Strategies (-p){mix}", *(_strategy_text(each, detailed) for each in game["strategies"])]
        for key, title in (("options", "Options (--forbid)"), ("cards", "Cards (--give)")):
            if detailed and game[key]:
                lines += [f"  {title}", terminal.wrapped(", ".join(game[key]), "    ", "    ")]
        blocks.append("\n".join(lines))
    blocks.append("\n".join(["For any game", *(_strategy_text(each, detailed) for each in data["strategies"])]))
    if not detailed:
        blocks.append("`simcli list GAME` says more, and `simcli rules GAME` shows what can be changed.")
    return "\n\n".join(blocks)


def _game(name: str, general: Mapping[str, type[Strategy]]) -> dict[str, Any]:
    game = load_game(name)
    about = game.about
    own = {name: cls for name, cls in registry.strategies(about.name).items() if general.get(name) is not cls}
    own |= own_strategies(game_source(name))
    return {
        "game": game_source(name).name,
        "title": about.title,
        "summary": about.summary,
        "seats": list(about.seats(game.rules)),
        "presets": [{"preset": preset, "meaning": each.meaning} for preset, each in about.presets.items()],
        "sheet": about.sheet(game.rules) if about.sheet else None,
        "mix": list(about.mix),
        "strategies": _strategies(own),
        "options": game.known_options(),
        "cards": list(game.cards),
    }


def _strategies(strategies: Mapping[str, type[Strategy]]) -> list[dict[str, Any]]:
    return [
        {
            "strategy": name,
            "summary": " ".join((inspect.getdoc(cls) or "").split("\n\n")[0].split()),
            "parameters": [
                {
                    "name": parameter.name,
                    "default": None if parameter.default is parameter.empty else parameter.default,
                    "range": cls.ranges.get(parameter.name),
                    "meaning": cls.meanings.get(parameter.name, ""),
                }
                for parameter in parameters.declared(cls).values()
            ],
        }
        for name, cls in strategies.items()
    ]


def _strategy_text(strategy: Mapping[str, Any], detailed: bool) -> str:
    defaults = ", ".join(f"{each['name']}={each['default']!r}" for each in strategy["parameters"])
    lines = [_entry(strategy["strategy"] + (f"({defaults})" if defaults else ""), strategy["summary"])]
    for each in strategy["parameters"] if detailed else ():
        about = [each["meaning"], values.span(*each["range"]) if each["range"] else ""]
        if any(about):
            lines.append(terminal.wrapped(f"{each['name']}: {'; '.join(filter(None, about))}", " " * 8, " " * 10))
    return "\n".join(lines)


def _entry(name: str, meaning: str) -> str:
    return terminal.wrapped(f"{name}: {meaning}", " " * 4, " " * 6)

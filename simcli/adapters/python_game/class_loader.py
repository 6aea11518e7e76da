"""From a user's class to what the engine needs: its declarations, checked, and an instance under some rules."""

from __future__ import annotations

import collections
import dataclasses
import functools
import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from simcli.adapters.python_game import dealer
from simcli.adapters.python_game.game import MAX_ACTIONS, MAX_ROUNDS, PlainGame
from simcli.adapters.python_game.sheet_prices import listed_cards
from simcli.authoring import class_checks
from simcli.authoring.cards import Sheet
from simcli.authoring.class_checks import name_in_words, overrides, own_attributes, refuse
from simcli.authoring.game import Game
from simcli.engine.about import GUESS_KIND, About, Preset
from simcli.engine.game import EngineGame, portable
from simcli.engine.rule import Rule
from simcli.inputs import files, names, sheets, values

MOST_SEATS = 20
DEFAULT_MIX = ("learned",)
_LIMITS = (
    Rule(MAX_ROUNDS, 1_000, "rounds after which a game stops, unfinished", low=1, high=100_000, rare=True),
    Rule(MAX_ACTIONS, 20_000, "actions after which a game stops, unfinished", low=1, high=10_000_000, rare=True),
    Rule(GUESS_KIND, True, "tell from trial games whether it is cooperative, or played for its score", rare=True),
)
_PARAMETERS = {
    "setup": ("state",),
    "actions": ("state", "seat"),
    "apply": ("state", "seat", "action"),
    "resolve": ("state", "choices"),
    "score": ("state", "seat"),
    "give": ("state", "seat", "card"),
    "offers": (),
    "option": ("action",),
    "extra_features": ("view",),
    "__init__": (),
}
_TABLE_SIZES = {"min_players": "min_seats", "max_players": "max_seats"}
_CLASSES: dict[tuple[type[Game], bytes | None], type[EngineGame]] = {}


def sheet_path(user_class: type[Game]) -> Path | None:
    """Beside the file of the class that names the sheet; or, for a notebook, in the current folder."""
    if not user_class.sheet:
        return None
    owner = next(cls for cls in user_class.__mro__ if "sheet" in vars(cls))
    file = getattr(sys.modules.get(owner.__module__), "__file__", None)
    return files.located((Path(file).parent if file else Path()) / os.path.expanduser(user_class.sheet))


def sheet_content(user_class: type[Game]) -> bytes | None:
    path = sheet_path(user_class)
    return None if path is None else files.read_bytes(sheets.file_of(path), "card sheet")


def name_of(user_class: type[Game]) -> str:
    """A subclass that changes some rules goes by its parent's name, so that the same strategies play it."""
    lineage = [cls for cls in user_class.__mro__ if issubclass(cls, Game) and overrides(cls, Game, "actions")]
    return str(getattr(user_class, "name", "") or names.fold(name_in_words(lineage[-1] if lineage else user_class)))


def engine_class(user_class: type[Game], content: bytes | None = None) -> type[EngineGame]:
    """The class that the engine plays. `content` is that of the sheet, which is otherwise read from its file."""
    path = sheet_path(user_class)
    content = sheet_content(user_class) if content is None else content
    if (user_class, content) not in _CLASSES:
        _check_methods(user_class)
        sheet = None if path is None else Sheet.read(path, content)
        about, origin = _about(user_class, sheet), Origin(user_class, content)
        parts = {"about": about, "user_class": user_class, "sheet": sheet, "pickled_as": origin}
        _CLASSES[user_class, content] = type(user_class.__name__, (PlainGame,), parts)
    return _CLASSES[user_class, content]


@dataclasses.dataclass(frozen=True)
class Origin:
    """Pickles as the class that the engine plays."""

    user_class: type[Game]
    content: bytes | None

    def __reduce__(self) -> tuple[Any, ...]:
        return engine_class, (portable(self.user_class), self.content)


def _check_methods(user_class: type[Game]) -> None:
    if not overrides(user_class, Game, "actions"):
        refuse(user_class, "needs a method actions(self, state, seat)")
    if not overrides(user_class, Game, "apply", "resolve"):
        refuse(user_class, "needs a method apply(self, state, seat, action)")
    for name, parameters in _PARAMETERS.items():
        if overrides(user_class, Game, name):
            class_checks.check_signature(user_class, name, getattr(user_class, name), parameters)
    own = own_attributes(user_class, Game)
    for name in (name for cls in user_class.__mro__[: user_class.__mro__.index(Game)] for name in vars(cls)):
        if name in ("seats", "players") or (name in _TABLE_SIZES and _TABLE_SIZES[name] not in own):
            refuse(user_class, f"sets {name}. Its table sizes are min_seats and max_seats")
        if name in ("cards", "card") and user_class.sheet:
            refuse(user_class, f"sets {name}, which comes from its sheet")
    class_checks.refuse_other_spellings(user_class, Game, "setup")


def _about(user_class: type[Game], sheet: Sheet | None) -> About:
    low = values.to_whole(user_class.min_seats, f"min_seats of {user_class.__name__}", 1, MOST_SEATS)
    most = user_class.max_seats if "max_seats" in own_attributes(user_class, Game) else max(low, Game.max_seats)
    high = values.to_whole(most, f"max_seats of {user_class.__name__}", low, MOST_SEATS)
    _check_roles_and_teams(user_class)
    if isinstance(user_class.cooperative, str | int) and not isinstance(user_class.cooperative, bool):
        refuse(user_class, "must say `cooperative = True` or `cooperative = False`")
    if isinstance(user_class.mix, str) or not all(isinstance(each, str) for each in user_class.mix):
        refuse(user_class, 'must name its players in a list of texts, as in: mix = ["random", "greedy"]')
    if not all(isinstance(changes, Mapping) for changes in dict(user_class.presets).values()):
        refuse(user_class, 'must give each preset as keys and values, as in: presets = {"short": {"rounds": 5}}')
    presets = {name: Preset(f"Sets {names.listing(changes)}.", changes) for name, changes in user_class.presets.items()}
    groups: Any = user_class.alternatives
    if groups is not None:
        groups = [groups] if groups and all(isinstance(each, str) for each in groups) else groups
        groups = tuple((each,) if isinstance(each, str) else tuple(each) for each in groups)
    if not isinstance(user_class.levers, Mapping) or not all(
        isinstance(each, Iterable) for each in user_class.levers.values()
    ):
        refuse(user_class, 'must give the values of each lever, as in: levers = {"start.coins": range(4, 9)}')
    return About(
        name=name_of(user_class),
        title=name_in_words(user_class),
        summary=class_checks.summary_of(user_class),
        seats=lambda rules: range(low, high + 1),
        rules=(*_rules(user_class, sheet), *dealer.rules_for(user_class, sheet)),
        roles=tuple(dealer.role_names(user_class)),
        matchup_limit=_matchup_limit(user_class),
        presets={"original": Preset("The default rules."), **presets},
        mix=tuple(user_class.mix or DEFAULT_MIX),
        currency=user_class.currency,
        alternatives=groups,
        levers={key: tuple(allowed) for key, allowed in user_class.levers.items()},
        target_win_rate=_target_win_rate(user_class),
        is_python=True,
        sheet=functools.partial(dealer.summary, user_class, sheet) if sheet else None,
        cards=functools.partial(listed_cards, lambda: engine_class(user_class, sheet.content)) if sheet else None,
        intended=tuple(sorted(class_checks.texts_in(user_class.intended))),
    )


def _matchup_limit(user_class: type[Game]) -> float:
    limit = user_class.matchup_limit
    if isinstance(limit, int | float) and not 0.5 < limit <= 1:
        refuse(user_class, "must give its limit as a share above 0.5 and up to 1, as in: matchup_limit = 0.7")
    return float(limit if isinstance(limit, int | float) else Game.matchup_limit)


def _target_win_rate(user_class: type[Game]) -> tuple[float, float] | None:
    target: Any = user_class.target_win_rate
    if target is None:
        return None
    is_pair = (
        isinstance(target, tuple | list) and len(target) == 2 and all(isinstance(end, int | float) for end in target)
    )
    if not (is_pair and 0 <= target[0] < target[1] <= 1):
        refuse(user_class, "must give its target as two rising shares from 0 to 1, as in: target_win_rate = (0.4, 0.6)")
    return float(target[0]), float(target[1])


def _rules(user_class: type[Game], sheet: Sheet | None) -> tuple[Rule, ...]:
    """A subclass adds to its parent's rules, or replaces one by its key."""
    rules = {names.fold(rule.key): rule for rule in _LIMITS}
    for cls in reversed(user_class.__mro__):
        own = vars(cls).get("rules", ())
        if not isinstance(own, list | tuple) or not all(isinstance(rule, Rule) for rule in own):
            refuse(user_class, 'must list its rules, as in: rules = [Rule("start.coins", 10, "coins for everyone")]')
        keys = [names.fold(rule.key) for rule in own]
        uses = collections.Counter(keys)
        for key, rule in zip(keys, own, strict=True):
            if uses[key] > 1:
                refuse(user_class, f"declares the rule {rule.key} twice")
            if key in ("seats", "preset"):
                refuse(user_class, f"declares a rule '{rule.key}', which is simcli's own word. Call it something else")
            rules.pop(key, None)
            rules[key] = _with_wide_range(rule)
    rules |= {names.fold(rule.key): rule for rule in (sheet.rules if sheet else ())}
    return tuple(sorted(rules.values(), key=lambda rule: any(rule is limit for limit in _LIMITS)))


def _with_wide_range(rule: Rule) -> Rule:
    """Where no range is given, it reaches well past the default."""
    default: Any = rule.default
    if isinstance(default, list):
        return dataclasses.replace(rule, default=tuple(default))
    if isinstance(default, bool) or not isinstance(default, int | float):
        return rule
    low = 10 * default if default < 0 and rule.low == Rule.low else rule.low
    high = max(rule.high, 10 * default) if rule.high == Rule.high else rule.high
    return dataclasses.replace(rule, low=low, high=high)


def _check_roles_and_teams(user_class: type[Game]) -> None:
    roles = dealer.role_names(user_class) if dealer.declared(user_class) else user_class.roles
    if isinstance(roles, str | set) or not all(isinstance(role, str) and role.strip() for role in roles):
        refuse(user_class, 'must list its roles by name, as in: roles = ["spy", "guard"]')
    if not isinstance(user_class.teams, Mapping) or any(
        isinstance(each, str | int) for each in user_class.teams.values()
    ):
        refuse(user_class, 'must give each team its seats or roles, as in: teams = {"north": [0, 2], "east": [1, 3]}')
    members = [member for team in user_class.teams.values() for member in team]
    lists: dict[str, list[Any]] = {"role": list(roles), "team member": members}
    for kind, listed in lists.items():
        for each in listed:
            if listed.count(each) > 1:
                refuse(user_class, f"lists the {kind} {each!r} twice")
    for member in members:
        is_seat = isinstance(member, int) and 0 <= member < max(user_class.max_seats, user_class.min_seats)
        if member not in roles and not is_seat:
            refuse(
                user_class, f"has {member!r} in a team, which is neither one of its roles nor a seat, counting from 0"
            )

"""From a user's class to what the engine needs: its declarations, checked, and an instance under some rules."""

from __future__ import annotations

import collections
import contextlib
import dataclasses
import inspect
import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from simcli.authoring.cards import Sheet, label_of
from simcli.authoring.game import Game
from simcli.engine.about import About, Preset
from simcli.engine.game import EngineGame, portable
from simcli.engine.offers import Offer
from simcli.engine.rule import Rule
from simcli.errors import InputError, RulesError
from simcli.inputs import files, names, sheets, values
from simcli.supervision import tracebacks

MAX_ROUNDS = "game.max_rounds"
MAX_ACTIONS = "game.max_actions"
MOST_SEATS = 20
PLAIN_MIX = ("random", "greedy")
_LIMITS = (
    Rule(MAX_ROUNDS, 1_000, "rounds after which a game stops, unfinished", low=1, high=100_000, rare=True),
    Rule(MAX_ACTIONS, 20_000, "actions after which a game stops, unfinished", low=1, high=10_000_000, rare=True),
)
_ARGUMENTS = {
    "setup": "state",
    "actions": "state, seat",
    "apply": "state, seat, action",
    "resolve": "state, choices",
    "score": "state, seat",
    "give": "state, seat, card",
    "offers": "",
    "option": "action",
    "__init__": "",
}
_TABLE_SIZES = {"min_players": "min_seats", "max_players": "max_seats"}
_OFFER = re.compile(r"(\d+) (.+) for (\d+) (.+)")
_CLASSES: dict[tuple[type[Game], bytes | None], type[EngineGame]] = {}


def sheet_path(author: type[Game]) -> Path | None:
    """Beside the file of the class that names the sheet; or, for a notebook, in the current folder."""
    if not author.sheet:
        return None
    owner = next(cls for cls in author.__mro__ if "sheet" in vars(cls))
    file = getattr(sys.modules.get(owner.__module__), "__file__", None)
    return files.located((Path(file).parent if file else Path()) / os.path.expanduser(author.sheet))


def sheet_content(author: type[Game]) -> bytes | None:
    path = sheet_path(author)
    return None if path is None else files.read_bytes(sheets.file_of(path), "card sheet")


def name_of(author: type[Game]) -> str:
    """A subclass that changes some rules goes by its parent's name, so that the same strategies play it."""
    root = next(
        (cls for cls in reversed(author.__mro__) if issubclass(cls, Game) and overrides(cls, "actions")), author
    )
    return str(getattr(author, "name", "") or names.fold(_in_words(root)))


def _in_words(cls: type) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", cls.__name__)


def engine_class(author: type[Game], content: bytes | None = None) -> type[EngineGame]:
    """The class that the engine plays. `content` is that of the sheet, which is otherwise read from its file."""
    from simcli.adapters.python_game.game import PlainGame

    path = sheet_path(author)
    content = sheet_content(author) if content is None else content
    if (author, content) not in _CLASSES:
        _check_methods(author)
        sheet = None if path is None else Sheet.read(path, content)
        parts = {"about": _about(author, sheet), "author_class": author, "sheet": sheet}
        _CLASSES[author, content] = type(author.__name__, (PlainGame,), parts)
    return _CLASSES[author, content]


@dataclass(frozen=True)
class Origin:
    """Pickles as the class that the engine plays."""

    author: type[Game]
    content: bytes | None

    def __reduce__(self) -> tuple[Any, ...]:
        return engine_class, (portable(self.author), self.content)


def _refuse(author: type, complaint: str) -> NoReturn:
    raise InputError(f"{author.__name__} {complaint}.")


def _check_methods(author: type[Game]) -> None:
    if not overrides(author, "actions"):
        _refuse(author, f"needs a method actions(self, {_ARGUMENTS['actions']})")
    if not overrides(author, "apply") and not overrides(author, "resolve"):
        _refuse(author, f"needs a method apply(self, {_ARGUMENTS['apply']})")
    for name, arguments in _ARGUMENTS.items():
        if overrides(author, name):
            try:
                inspect.signature(getattr(author, name)).bind(*["self", *arguments.split()])
            except TypeError:
                wanted = f"def {name}({', '.join(filter(None, ['self', arguments]))})"
                raise InputError(str(fault(author, name, f"must be a method that starts: {wanted}"))) from None
    for name in (name for cls in author.__mro__[: author.__mro__.index(Game)] for name in vars(cls)):
        if name in ("seats", "players") or (name in _TABLE_SIZES and not _declares(author, _TABLE_SIZES[name])):
            _refuse(author, f"sets {name}. Its table sizes are min_seats and max_seats")
        if name in ("cards", "card") and author.sheet:
            _refuse(author, f"sets {name}, which comes from its sheet")
        if names.fold(name).replace("_", "") == "setup" and not overrides(author, "setup"):
            _refuse(author, f"has a method {name}, which simcli knows as setup")


def overrides(author: type[Game], name: str) -> bool:
    return getattr(author, name, None) is not getattr(Game, name, None)


def _declares(author: type[Game], name: str) -> bool:
    return any(name in vars(cls) for cls in author.__mro__ if cls is not Game)


def _about(author: type[Game], sheet: Sheet | None) -> About:
    low = values.to_whole(author.min_seats, f"min_seats of {author.__name__}", 1, MOST_SEATS)
    most = author.max_seats if _declares(author, "max_seats") else max(low, Game.max_seats)
    high = values.to_whole(most, f"max_seats of {author.__name__}", low, MOST_SEATS)
    _check_sides(author)
    if isinstance(author.mix, str) or not all(isinstance(each, str) for each in author.mix):
        _refuse(author, 'must name its players in a list of texts, as in: mix = ["random", "greedy"]')
    if not all(isinstance(changes, Mapping) for changes in dict(author.presets).values()):
        _refuse(author, 'must give each preset as keys and values, as in: presets = {"short": {"rounds": 5}}')
    presets = {name: Preset(f"Sets {names.listing(changes)}.", changes) for name, changes in author.presets.items()}
    groups: Any = author.alternatives
    if groups and all(isinstance(each, str) for each in groups):
        groups = [groups]
    if not isinstance(author.levers, Mapping) or not all(isinstance(each, Iterable) for each in author.levers.values()):
        _refuse(author, 'must give the values of each lever, as in: levers = {"start.coins": range(4, 9)}')
    return About(
        name=name_of(author),
        title=_in_words(author),
        summary=" ".join(inspect.cleandoc(author.__doc__ or "").split("\n\n")[0].split()),
        seats=lambda rules: range(low, high + 1),
        rules=_rules(author, sheet),
        presets={"original": Preset("The default rules."), **presets},
        mix=tuple(author.mix or PLAIN_MIX),
        currency=author.currency,
        alternatives=None
        if groups is None
        else tuple((each,) if isinstance(each, str) else tuple(each) for each in groups),
        levers={key: tuple(allowed) for key, allowed in author.levers.items()},
        plain=True,
        sheet=sheet.summary if sheet else None,
    )


def _rules(author: type[Game], sheet: Sheet | None) -> tuple[Rule, ...]:
    """A subclass adds to its parent's rules, or replaces one by its key."""
    rules = {names.fold(rule.key): rule for rule in _LIMITS}
    for cls in reversed(author.__mro__):
        own = vars(cls).get("rules", ())
        if not isinstance(own, list | tuple) or not all(isinstance(rule, Rule) for rule in own):
            _refuse(author, 'must list its rules, as in: rules = [Rule("start.coins", 10, "coins for everyone")]')
        keys = [names.fold(rule.key) for rule in own]
        uses = collections.Counter(keys)
        for key, rule in zip(keys, own, strict=True):
            if uses[key] > 1:
                _refuse(author, f"declares the rule {rule.key} twice")
            if key in ("seats", "preset"):
                _refuse(author, f"declares a rule '{rule.key}', which is simcli's own word. Call it something else")
            rules.pop(key, None)
            rules[key] = _with_room(rule)
    rules |= {names.fold(rule.key): rule for rule in (sheet.rules if sheet else ())}
    return tuple(sorted(rules.values(), key=lambda rule: any(rule is limit for limit in _LIMITS)))


def _with_room(rule: Rule) -> Rule:
    """Where no range is given, it reaches well past the default."""
    default: Any = rule.default
    if isinstance(default, list):
        return dataclasses.replace(rule, default=tuple(default))
    if isinstance(default, bool) or not isinstance(default, int | float):
        return rule
    low = 10 * default if default < 0 and rule.low == Rule.low else rule.low
    return dataclasses.replace(
        rule, low=low, high=max(rule.high, 10 * default) if rule.high == Rule.high else rule.high
    )


def _check_sides(author: type[Game]) -> None:
    roles = author.roles
    if isinstance(roles, str | set) or not all(isinstance(role, str) and role.strip() for role in roles):
        _refuse(author, 'must list its roles by name, as in: roles = ["spy", "guard"]')
    if not isinstance(author.teams, Mapping) or any(isinstance(each, str | int) for each in author.teams.values()):
        _refuse(author, 'must give each team its seats or roles, as in: teams = {"north": [0, 2], "east": [1, 3]}')
    members = [member for team in author.teams.values() for member in team]
    lists: dict[str, list[Any]] = {"role": list(roles), "team member": members}
    for kind, listed in lists.items():
        for each in listed:
            if listed.count(each) > 1:
                _refuse(author, f"lists the {kind} {each!r} twice")
    for member in members:
        if member not in roles and not (
            isinstance(member, int) and 0 <= member < max(author.max_seats, author.min_seats)
        ):
            _refuse(author, f"has {member!r} in a team, which is neither one of its roles nor a seat, counting from 0")


def teams_by_member(author: type[Game]) -> dict[Any, int]:
    return {member: team for team, members in enumerate(author.teams.values()) for member in members}


class RulesInForce(dict[str, Any]):
    def __init__(self, rules: Mapping[str, Any]) -> None:
        super().__init__(rules)
        self._respelt: dict[str, Any] = {}

    def __missing__(self, key: str) -> Any:
        if key not in self._respelt:
            self._respelt[key] = self[names.find(str(key), self) or self._unknown(key)]
        return self._respelt[key]

    def _unknown(self, key: str) -> NoReturn:
        raise LookupError(str(names.unknown(str(key), self, "rule")))

    def __setitem__(self, key: str, value: Any) -> NoReturn:
        raise TypeError("the rules are shared by all games, and never change. Keep what changes on the state")


def build(author: type[Game], sheet: Sheet | None, seats: int, rules: Mapping[str, Any]) -> Game:
    game = author.__new__(author)
    cards = sheet.cards(rules) if sheet else []
    deck = sheet.deck(rules, cards) if sheet else []
    vars(game).update(
        seats=seats, rules=RulesInForce(rules), _cards={label_of(card): card for card in cards}, _deck=deck
    )
    for method in ("apply", "resolve"):
        if not overrides(author, method):
            vars(game)[method] = _missing(author, method)
    author.__init__(game)
    vars(game)["_ready"] = True
    return game


def _missing(author: type[Game], method: str) -> Callable[..., NoReturn]:
    def refuse(*_: Any) -> NoReturn:
        turn = "a list of seats" if method == "resolve" else "one seat"
        raise RulesError(f"state.turn is {turn}, so {author.__name__} needs {method}(self, {_ARGUMENTS[method]}).")

    return refuse


def offers(game: Game) -> list[Offer]:
    listed = []
    for text in game.offers():
        found = _OFFER.fullmatch(" ".join(str(text).split()))
        if not found or not int(found[1]) or not int(found[3]):
            raise InputError(str(fault(type(game), "offers", f"gave {text!r}. Write it as: 3 wood for 1 gold")))
        listed.append(Offer(int(found[1]), found[2], int(found[3]), found[4]))
    return listed


def fault(author: type[Game], method: str, complaint: str) -> RulesError:
    if method in ("apply", "resolve") and not overrides(author, method):
        method = "resolve" if method == "apply" else "apply"
    code = getattr(getattr(author, method), "__code__", None)
    where = tracebacks.line_at(code.co_filename, code.co_firstlineno) if code and overrides(author, method) else ""
    return RulesError(f"{author.__name__}.{method} {complaint}.{where}")


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    """For games that the user did not ask for: what they print is dropped."""
    with contextlib.redirect_stdout(io.StringIO()):
        yield

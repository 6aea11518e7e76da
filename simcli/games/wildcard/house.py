"""Makes a user's subclass of `WildCard` a house rule: checked hooks, keys of its own, and a title that names it."""

from __future__ import annotations

import functools
import random
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from simcli.authoring import class_checks
from simcli.authoring.class_checks import error_at, overrides
from simcli.engine.about import About
from simcli.engine.rule import Rule
from simcli.errors import InputError
from simcli.games.wildcard.about import ABOUT
from simcli.games.wildcard.cards import LANDS
from simcli.games.wildcard.civilization import empty_civilization
from simcli.games.wildcard.hooks import HOOKS, Hook, checked
from simcli.inputs import names

CHANCE_TRIALS = 8
KEY_EXAMPLE = 'share = Rule("house.share", 50, "percent that the winner takes")'


def adopt(cls: Any, base: Any) -> None:
    """Runs as the subclass is defined."""
    own = class_checks.own_attributes(cls, base)
    _refuse_clashes(own, base)
    class_checks.refuse_unused_methods(cls, base, HOOKS, misspelt=["defense"])
    for name in HOOKS:
        if name in own and not hasattr(own[name], "is_checked"):
            setattr(cls, name, checked(cls, name))
    declared = {name: rule for name, rule in own.items() if isinstance(rule, Rule)}
    for name, rule in declared.items():
        setattr(cls, name, _value_of(rule.key))
    cls.about = _about(cls, base, list(declared.values()))
    cls.__init__ = _checked_init(cls)
    cls.__setattr__ = _guarded_setattr(base)
    if "deal" in own:  # it can tell one game from the next, so what it remembers is left to `check`
        cls._deals = True


def _value_of(key: str) -> property:
    return property(lambda game: game.rules[key])


@functools.cache
def _engine_attributes(base: Any) -> frozenset[str]:
    game = base(2, {rule.key: rule.default for rule in ABOUT.rules})
    return frozenset(name for name in dir(game) if not name.startswith("__") and not callable(getattr(game, name)))


def _clash(name: str) -> InputError:
    key = names.nearest(name, (rule.key for rule in ABOUT.rules), cutoff=0.8)
    advice = f"To change the rule, use --set {key}=VALUE." if key else "Choose another name."
    advice = f"Declare each key on a line of its own, as in: {KEY_EXAMPLE}" if name == "rules" else advice
    return InputError(f"WildCard itself uses the name '{name}'. {advice}")


def _refuse_clashes(own: Mapping[str, Any], base: Any) -> None:
    for name, value in own.items():
        hides_method = hasattr(base, name) and not name.startswith("__") and not callable(value)
        if name != "about" and (name in _engine_attributes(base) or (hides_method and name not in HOOKS)):
            raise _clash(name)


def _about(cls: Any, base: Any, declared: list[Rule]) -> About:
    about: About = cls.about
    parents = [each.about for each in cls.__bases__ if issubclass(each, base)]
    rules = {rule.key: rule for each in (*parents[::-1], about) for rule in each.rules}
    for rule in declared:
        if not isinstance(rule.key, str) or not re.fullmatch(r"house\.\w+(\.\w+)*", rule.key):
            raise InputError(f"The key {rule.key!r} must start with 'house.', as in: {KEY_EXAMPLE}")
        if isinstance(rule.default, str) and not rule.choices:
            raise InputError(f"{rule.key} is a text, so it needs choices=({rule.default!r}, ...).")
        rule.read(rule.default)
        rules[rule.key] = rule
    about = replace(about, rules=tuple(rules.values()), is_python=about.is_python or overrides(cls, base, *HOOKS))
    if "about" in vars(cls) and about.title != ABOUT.title:
        return about
    words = class_checks.name_in_words(cls).replace("_", " ").strip().lower()
    summary = class_checks.summary_of(cls)
    return replace(
        about,
        title=f"{ABOUT.title} with the house rule '{words}'",
        summary=summary or ABOUT.summary,
        sections={**about.sections, "house": summary},
    )


def _checked_init(cls: Any) -> Hook:
    def inherited(game: Any, *arguments: Any, **named: Any) -> None:
        super(cls, game).__init__(*arguments, **named)

    usual, init = "super().__init__(seats, rules)", vars(cls).get("__init__", inherited)
    class_checks.check_signature(cls, "__init__", init, ("seats", "rules"))

    @functools.wraps(init)
    def checked_init(game: Any, seats: int, rules: Mapping[str, Any], *more: Any, **named: Any) -> None:
        init(game, seats, rules, *more, **named)
        if not hasattr(game, "estimate_cache"):
            raise error_at(init, f"__init__ must call {usual}. For a number to set, declare a key: {KEY_EXAMPLE}")
        if type(game) is cls:
            vars(game)["_is_built"] = True
            _refuse_chance(game)
            _refuse_ignored_prices(game)

    return checked_init


def _refuse_chance(game: Any) -> None:
    """Tries each hook on starting hands. A fault of any other kind is left to show in play."""

    def outcome(name: str) -> object:
        hands = [game.starting_hand(0) for parameter in HOOKS[name][0] if parameter != "item"]
        try:
            result = getattr(game, name)(*hands, *(["soldier"] if name == "price" else []))
        except Exception:
            return None
        return result, [(hand.alive, hand.items()) for hand in hands]

    for name in ("produce", "price", "strength", "defence", "conquer", "battle"):  # the later call the earlier
        if hasattr(getattr(game, name), "is_checked") and not hasattr(game, "_deals"):
            random_state, first = random.getstate(), outcome(name)
            if any(outcome(name) != first for _ in range(CHANCE_TRIALS)) or random.getstate() != random_state:
                message = f"{name} must give the same result for the same hands, so it cannot use chance or memory."
                raise error_at(getattr(type(game), name), message)


def _refuse_ignored_prices(game: Any) -> None:
    """`price` is asked only about what is for sale, so its price for anything else would be ignored."""

    def answer(item: str) -> object:
        try:
            return {card: count for card, count in game.price(empty_civilization(), item).items() if count}
        except Exception:  # it need not know what is not for sale
            return None

    for item in (*LANDS, "attack") if hasattr(game.price, "is_checked") else ():
        if not game.sells(item) and answer(item) and answer(item) != answer("food"):
            message = f"price has a price for {item} cards, but Nature sells them only if a key prices them too."
            raise error_at(type(game).price, f"{message} Add --set price.{item}.gold=1, which the hook then overrules.")


def _guarded_setattr(base: Any) -> Hook:
    def guarded(game: Any, name: str, value: object) -> None:
        if name in _engine_attributes(base) and hasattr(game, "estimate_cache"):
            raise _clash(name)
        if hasattr(game, "_is_built") and not hasattr(game, "_deals"):
            raise InputError(
                f"A house rule cannot remember self.{name}: one object serves every game, and players call its hooks "
                "to look ahead. Use the hands, and civ.round."
            )
        object.__setattr__(game, name, value)

    return guarded

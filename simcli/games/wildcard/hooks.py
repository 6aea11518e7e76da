"""Checks what a house rule's hooks do, so that a slip is reported at the user's own line."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any

from simcli.authoring.class_checks import check_signature, error_at
from simcli.errors import InputError
from simcli.games.wildcard.cards import CARDS, MAX_CARDS, MAX_STRENGTH
from simcli.games.wildcard.civilization import Civilization, Price, card_number, checked_count
from simcli.inputs import values

Hook = Callable[..., Any]


class Item(str):
    """A card's name, as `price` gets it. Comparing it with a misspelt name is an error, and not just false."""

    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        return card_number(other) == card_number(self) if isinstance(other, (str, int)) else NotImplemented

    def __ne__(self, other: object) -> bool:
        return not self == other


ITEMS = [Item(card) for card in CARDS]


class Cost(dict[str, int]):
    """A price that may be changed. A card that it does not ask for counts 0."""

    def __missing__(self, card: str) -> int:
        return self.get(CARDS[card_number(card)], 0)


@functools.lru_cache(maxsize=4_096)
def as_price(counts: tuple[tuple[str, int], ...]) -> Price:
    return Price(dict(counts))


def checked(cls: type, name: str) -> Hook:
    """The hook, with its result checked and put in the form that the engine takes."""
    hook, (parameters, call) = getattr(cls, name), HOOKS[name]
    check_signature(cls, name, hook, parameters)

    @functools.wraps(hook)
    def method(*arguments: Any, **named: Any) -> Any:
        if named:
            arguments = inspect.signature(hook).bind(*arguments, **named).args
        return call(name, hook, *arguments)

    vars(method)["is_checked"] = True
    return method


def _produce(name: str, hook: Hook, game: Any, civ: Civilization, *more: Any) -> None:
    alive = civ.alive
    _check_change(name, hook, hook(game, civ, *more), civ)
    if civ.alive != alive:
        raise error_at(hook, "produce cannot put a player out: only battle and conquer can.")


def _fight(name: str, hook: Hook, game: Any, one: Civilization, other: Civilization, *more: Any) -> None:
    _check_change(name, hook, hook(game, one, other, *more), one, other)
    for civ in (one, other):
        if not civ.alive:
            civ.eliminate()


def _check_change(name: str, hook: Hook, result: object, *civs: Civilization) -> None:
    if result is not None:
        hand = "winner" if name == "conquer" else "civ"
        example = "self.conquer(attacker, defender)" if name == "battle" else f'{hand}["gold"] += 1'
        shown = "a hand" if isinstance(result, Civilization) else values.shown(result)
        raise error_at(hook, f"{name} returned {shown}. It must return nothing, and change the hands, as in: {example}")
    for civ in civs:
        try:
            civ.check_counts()
        except InputError as error:
            raise error_at(hook, f"After {name}: {error}") from None


def _call_query(name: str, hook: Hook, game: Any, civ: Civilization, *more: Any) -> Any:
    before = civ.copy()
    result = hook(game, civ, *more)
    if not civ.same_cards(before):
        raise error_at(hook, f"{name} changed the hand. It is asked many times a turn, so it must only return a value.")
    if result is None:
        raise error_at(hook, f"{name} returned nothing. Does every path through it end in a return?")
    return result


def _strength(name: str, hook: Hook, game: Any, civ: Civilization, *more: Any) -> int:
    result = _call_query(name, hook, game, civ, *more)
    try:
        return checked_count(result, MAX_STRENGTH, f"The result of {name}")
    except InputError as error:
        raise error_at(hook, str(error)) from None


def _price(name: str, hook: Hook, game: Any, civ: Civilization, item: int | str, *more: Any) -> Cost:
    card = ITEMS[card_number(item)]
    result = _call_query(name, hook, game, civ, card, *more)
    if isinstance(result, Price):
        return Cost(result.as_dict())
    if not isinstance(result, (dict, Mapping)):
        raise error_at(hook, f'price returned {values.shown(result)}. It must return cards, as in: {{"gold": 2}}')
    try:
        return Cost(_checked_cost(tuple(result.items())))
    except InputError as error:
        raise error_at(hook, f"In the price of one {card}: {error}") from None
    except TypeError:
        raise error_at(hook, f"price returned {values.shown(result)}. Each count must be a number.") from None


@functools.lru_cache(maxsize=4_096)
def _checked_cost(counts: tuple[tuple[Any, Any], ...]) -> dict[str, int]:
    cost: dict[str, int] = {}
    for key, count in counts:
        card = CARDS[card_number(key)]
        cost[card] = cost.get(card, 0) + checked_count(count, MAX_CARDS, card)
    return cost


# For each hook: its parameters, and the function that calls it and checks what it did.
HOOKS: dict[str, tuple[tuple[str, ...], Hook]] = {
    "produce": (("civ",), _produce),
    "price": (("civ", "item"), _price),
    "strength": (("civ",), _strength),
    "defence": (("civ",), _strength),
    "battle": (("attacker", "defender"), _fight),
    "conquer": (("winner", "loser"), _fight),
}

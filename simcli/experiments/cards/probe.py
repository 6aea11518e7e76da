"""Finds out which actions take a card, and how its price can be waived, by trying things on copies of positions."""

from __future__ import annotations

import collections
import contextlib
from dataclasses import dataclass, field, replace
from typing import Any

from simcli.engine.game import EngineGame
from simcli.engine.match import Match
from simcli.errors import RulesError
from simcli.plans.interventions import Market, Waiver
from simcli.plans.plan import Plan
from simcli.running.interventions.card_actions import CardActions, giveable, listed_cards
from simcli.running.local.worker import Task
from simcli.running.plan_player import PlanPlayer
from simcli.running.runner import Runner
from simcli.storage.chunk import Chunk

GAMES = 16
UNAFFORDABLE = 1_000_000
# Where several kinds of action name cards, those that start with one of these words are the ones that take them.
TAKING = ("buy", "purchase", "build", "hire", "recruit", "take", "pick", "draft", "gain", "acquire", "choose", "keep")
USING = ("play", "place", "use", "cast", "lay", "put", "lead")  # and these use a card that the seat holds
NOT_READ = (
    "No action changes with a card's price, so prices were not judged. "
    "The rules must read the price from the card, as in card.cost, when they offer it and when it is paid."
)
ALSO_SCORED = (
    "A card's price also sets what it scores, and simcli cannot tell what pays it, so prices were not judged. "
    "Give the points a column of their own."
)


@dataclass
class Clues:
    """Each counter is by verb: the words before a card's name in an action."""

    decisions: collections.Counter[str] = field(default_factory=collections.Counter)  # all of them, under ""
    naming: collections.Counter[tuple[str, int]] = field(default_factory=collections.Counter)  # actions, also by card
    limited: collections.Counter[str] = field(default_factory=collections.Counter)  # those that a price can rule out
    tried: collections.Counter[str] = field(default_factory=collections.Counter)  # both at the price and for nothing
    changed: collections.Counter[str] = field(default_factory=collections.Counter)  # with different results
    scored: collections.Counter[str] = field(default_factory=collections.Counter)  # where paying gave the higher score
    # By verb and column of prices: how often some was due, under "", and how often each attribute fell by just that.
    paid: collections.Counter[tuple[str, str, str]] = field(default_factory=collections.Counter)


@dataclass(frozen=True)
class ProbeTask(Task):
    """The `result` of its chunk is its `Clues`."""

    def play_games(self, plan_player: PlanPlayer, count: int) -> Chunk:
        game, clues = plan_player.game, Clues()
        has_prices = any(card.price for card in listed_cards(game))
        waiver = Waiver.NONE if not has_prices else Waiver.ZERO if game.about.is_python else Waiver.GIFT
        actions = CardActions(game, Market((), waiver=waiver))

        def advance(match: Match, action: int) -> None:
            state: Any = match.state
            if_free, legal = actions.actions_if_free(state)
            named = {each: found for each in if_free if (found := actions.named(each, legal))}
            clues.decisions[""] += match.legal.count > 1
            clues.naming.update(named.values())
            if named and has_prices:
                left = _if_unaffordable(actions, state) if waiver is Waiver.ZERO else match.legal.as_list()
                still = {actions.named(each) for each in left}
                clues.limited.update(actions.named(each)[0] for each in named if actions.named(each) not in still)  # type: ignore[index]
                if waiver is Waiver.ZERO and (taken := actions.named(action, state.legal_for(state.seat))):
                    _pay_or_not(actions, state, action, taken, clues)
            match.advance(action)

        return replace(plan_player.play(self.first, count, False, on_action=advance), result=clues)


def _if_unaffordable(actions: CardActions, state: Any) -> list[int]:
    with actions.priced_at(UNAFFORDABLE, range(len(actions.cards))), contextlib.suppress(RulesError, ValueError):
        return [entry.number for entry in state.rule_caller.legal_for(state.user_state, state.seat).entries]
    return []  # the seat was left with nothing to do


def _pay_or_not(actions: CardActions, state: Any, action: int, taken: tuple[str, int], clues: Clues) -> None:
    verb, card = taken
    price, seat = actions.cards[card].price, state.seat
    if not any(price.values()):
        return
    paid, free = state.clone(), state.clone()
    with actions.priced_at(0, [card]):
        free.set_legal(seat, None)
        alike = [each for each in free.legal_actions() if actions.named(each, free.legal_for(seat)) == taken]
        if not alike or (action not in alike and len(alike) > 1):
            return
        _carry_out(free, action if action in alike else alike[0])
    _carry_out(paid, action)
    clues.tried[verb] += 1
    before, after = _numbers(free, seat), _numbers(paid, seat)
    clues.changed[verb] += before != after or paid.picture() != free.picture()
    clues.scored[verb] += paid.merit(seat) > free.merit(seat)
    for column, amount in price.items():
        purses = [name for name in before if before[name] - after.get(name, before[name]) == amount]
        clues.paid.update((verb, column, name) for name in ["", *purses] if amount)


def _carry_out(state: Any, action: int) -> None:
    """With the other sealed choices of its step, if there are any."""
    state.step(action)
    while state.sealed():
        state.step(state.legal_actions()[0])


def _numbers(state: Any, seat: int) -> dict[str, float]:
    """Those of the table, and the seat's own."""
    fields = vars(state.user_state).items()
    own = {
        name: each[seat] if isinstance(each, list) and len(each) == state.game.seats else each for name, each in fields
    }
    return {name: each for name, each in own.items() if type(each) in (int, float)}


def gather(runner: Runner, plan: Plan) -> Clues:
    clues = Clues()
    for found in runner.results(ProbeTask, replace(plan, games=GAMES)):
        for name, counter in vars(found).items():
            getattr(clues, name).update(counter)
    return clues


def market_of(game: EngineGame, clues: Clues) -> tuple[Market, bool, str]:
    """Also says whether a price that is not paid stays with the seat; and why prices cannot be judged, if so."""
    listed = listed_cards(game)
    names = tuple(card.name for card in listed)
    priced = _taking(+clues.limited or +clues.changed)
    if not priced:
        cards_named = collections.Counter(verb for verb, _ in sorted(clues.naming))
        verbs = _taking(cards_named)
        are_held = any(verb.partition(" ")[0] in USING for verb in verbs)
        if len(cards_named) > 1 and not are_held and not _takes(verbs[0]):
            verbs, are_held = tuple(cards_named), True  # each card is used in a way of its own
        is_given = bool(giveable(game)) and not any(map(_takes, verbs))
        market = Market(names, () if is_given else verbs, are_held=are_held)
        return market, False, NOT_READ if any(card.price for card in listed) else ""
    if not game.about.is_python:
        return Market(names, priced, Waiver.GIFT), True, ""

    def total(counter: collections.Counter[str]) -> int:
        return sum(counter[verb] for verb in priced)

    keeps = 2 * total(clues.changed) > total(clues.tried)
    if purses := _purses(clues, priced, {column for card in listed for column, due in card.price.items() if due}):
        return Market(names, priced, Waiver.PURSE, purses), True, ""
    if total(clues.scored):
        return Market(names, priced), keeps, ALSO_SCORED
    return Market(names, priced, Waiver.ZERO), keeps, ""


def _takes(verb: str) -> bool:
    return verb.partition(" ")[0] in TAKING


def _taking(uses: collections.Counter[str]) -> tuple[str, ...]:
    known = sorted(filter(_takes, uses))
    return tuple(known or [verb for verb, _ in uses.most_common(1)])


def _purses(clues: Clues, verbs: tuple[str, ...], columns: set[str]) -> dict[str, str]:
    """For each column, the one attribute that fell by just the price, every time. Empty unless all have one."""
    purses = {}
    for column in sorted(columns):
        times = collections.Counter[str]()
        for (verb, due, name), count in clues.paid.items():
            times[name] += count * (verb in verbs and due == column)
        if len(always := [name for name, count in times.items() if name and count == times[""] > 0]) != 1:
            return {}
        purses[column] = always[0]
    return purses

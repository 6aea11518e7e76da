"""Finds out which actions take a card or use one, and how its price can be waived, by watching a few games."""

from __future__ import annotations

import collections
import contextlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from simcli.adapters.python_game import holdings, sheet_prices
from simcli.authoring.class_checks import texts_in
from simcli.engine.game import EngineGame
from simcli.engine.match import Match
from simcli.errors import InputError, RulesError
from simcli.inputs import names
from simcli.plans.interventions import Market, Waiver
from simcli.plans.plan import Plan
from simcli.running.interventions.card_actions import CardActions, giveable, listed_cards
from simcli.running.local.worker import Task
from simcli.running.plan_player import PlanPlayer
from simcli.running.runner import Runner
from simcli.storage.chunk import Chunk

GAMES = 16
MOST_IN_HAND = 20
KEPT = 0.8  # a seat keeps this share of the cards that it does not use. In a draft it passes them on.
Named = tuple[str, int]  # the words before a card's name in an action, and the card


class NoCardsError(InputError):
    """The game lists cards, but they cannot be tested."""


@dataclass
class Clues:
    """Counts, by verb unless they say otherwise."""

    decisions: collections.Counter[str] = field(default_factory=collections.Counter)  # all of them, under ""
    naming: collections.Counter[Named] = field(default_factory=collections.Counter)  # actions, also by card
    limited: collections.Counter[Named] = field(default_factory=collections.Counter)  # those that a price can rule out
    foreign: collections.Counter[str] = field(
        default_factory=collections.Counter
    )  # those of a card that is not its own
    # At the seat's next decision: whether it had one more of the card that it chose, and still had each of the others.
    gained: collections.Counter[tuple[str, bool]] = field(default_factory=collections.Counter)
    kept: collections.Counter[tuple[str, bool]] = field(default_factory=collections.Counter)
    starts: collections.Counter[str] = field(default_factory=collections.Counter)  # by card: seats that start with it
    hands: collections.Counter[tuple[int, ...]] = field(default_factory=collections.Counter)  # first hands


@dataclass(frozen=True)
class ProbeTask(Task):
    """The `result` of its chunk is its `Clues`."""

    def play_games(self, plan_player: PlanPlayer, count: int) -> Chunk:
        watcher = _Watcher(plan_player.game)
        chunk = plan_player.play(self.first, count, False, on_deal=watcher.deal, on_action=watcher.advance)
        return replace(chunk, result=watcher.clues)


class _Watcher:
    def __init__(self, game: EngineGame) -> None:
        self.clues, self._is_python = Clues(), game.about.is_python
        has_prices = any(card.price for card in listed_cards(game))
        self._waiver = Waiver.NONE if not has_prices else Waiver.ZERO if self._is_python else Waiver.GIFT
        self._actions = CardActions(game, Market((), waiver=self._waiver))
        self._latest: dict[int, tuple[collections.Counter[str], set[Named], Named | None]] = {}  # by seat

    def _owned(self, state: Any, seat: int) -> collections.Counter[str]:
        cards = self._actions.places
        return holdings.owned(state.user_state, seat, cards) if self._is_python else collections.Counter()

    def deal(self, match: Match) -> None:
        self._latest.clear()
        for seat, view in enumerate(match.views):
            self.clues.starts.update(self._owned(match.state, seat).keys())
            self.clues.hands[tuple(sorted(self._actions.hand(view)))] += 1

    def advance(self, match: Match, action: int) -> None:
        state, actions, clues = match.state, self._actions, self.clues
        if state.is_asked():
            match.advance(action)
            return
        if_free, legal = actions.actions_if_free(state)
        named = [found for each in if_free if (found := actions.named(each, legal))]
        owned = self._owned(state, state.seat)
        clues.decisions[""] += match.legal.count > 1
        clues.naming.update(named)
        clues.foreign.update(verb for verb, card in named if not owned[actions.cards[card].name])
        if named and self._waiver is not Waiver.NONE:
            left = self._if_unaffordable(state) if self._is_python else match.legal.as_list()
            clues.limited.update({*named} - {actions.named(each, legal if each in if_free else None) for each in left})
        before, offered, chosen = self._latest.get(state.seat, (owned, set(), None))
        for verb, card in offered:
            more = owned[actions.cards[card].name] - before[actions.cards[card].name]
            if (verb, card) == chosen:
                clues.gained[verb, more > 0] += 1
            elif chosen is None or card != chosen[1]:
                clues.kept[verb, more >= 0] += 1
        self._latest[state.seat] = owned, {*named}, actions.named(action, legal if action in if_free else None)
        match.advance(action)

    def _if_unaffordable(self, state: Any) -> list[int]:
        every = range(len(self._actions.cards))
        with self._actions.priced_at(sheet_prices.UNAFFORDABLE, every), contextlib.suppress(RulesError, ValueError):
            return [entry.number for entry in state.offered_anew().entries]
        return []  # the seat was left with nothing to do


def gather(runner: Runner, plan: Plan) -> Clues:
    clues = Clues()
    for found in runner.results(ProbeTask, replace(plan, games=GAMES)):
        for name, counter in vars(found).items():
            getattr(clues, name).update(counter)
    return clues


def hand_size(clues: Clues) -> int:
    """0 unless the deal decides what a seat holds."""
    return min(MOST_IN_HAND, max(map(len, clues.hands))) if len(clues.hands) > 1 else 0


def market_of(game: EngineGame, clues: Clues) -> tuple[Market, bool]:
    """Also says whether its actions use cards that a seat holds already."""
    listed = listed_cards(game)
    has_prices = any(card.price for card in listed)
    verbs, are_held = _verbs(game, clues, clues.limited or clues.naming)
    market = Market(tuple(card.name for card in listed), verbs, hand=hand_size(clues) if are_held or not verbs else 0)
    if not has_prices:
        return replace(market, verbs=() if are_held and giveable(game) else verbs, are_held=are_held), are_held
    if not game.about.is_python:
        return replace(market, waiver=Waiver.GIFT), are_held
    prices = sheet_prices.prices(game)
    if all(each.purse for each in prices.values()):
        return replace(market, waiver=Waiver.PURSE, purses={key: each.purse for key, each in prices.items()}), are_held
    if stuck := [key for key, each in prices.items() if not each.can_be_zeroed]:
        raise NoCardsError(
            f"simcli cannot hand out a card for nothing, since its {names.listing(stuck)} also sets what it scores, or "
            "is paid in a later action. Give the points a column of their own, or pay the price from one number on the "
            "state, as in state.coins[seat] -= card.cost"
        )
    return replace(market, waiver=Waiver.ZERO), are_held


def _verbs(game: EngineGame, clues: Clues, uses: collections.Counter[Named]) -> tuple[tuple[str, ...], bool]:
    """Those that the game declares; or those that add to a seat's cards; or else those that use them; or else any."""
    known = sorted({verb for verb, _ in clues.naming})
    if declared := texts_in(getattr(game.user_object(), "take_actions", ())) if game.about.is_python else []:
        return tuple(names.pick(each, known, "action of take_actions:") for each in declared), False
    if not game.about.is_python:
        return _covering(uses, known), game.about.hand is not None

    def is_held(verb: str) -> bool:
        return not clues.foreign[verb] and clues.kept[verb, True] >= KEPT * (
            clues.kept[verb, True] + clues.kept[verb, False]
        )

    held = [verb for verb in known if is_held(verb)]
    drafted = [verb for verb in known if not clues.foreign[verb] and verb not in held]
    gaining = [verb for verb in known if verb not in held and clues.gained[verb, True] > clues.gained[verb, False]]
    for verbs in (gaining, drafted, held):
        if chosen := _covering(uses, verbs):
            return chosen, verbs is held
    return _covering(uses, known), False


def _covering(uses: collections.Counter[Named], verbs: Iterable[str]) -> tuple[str, ...]:
    """The most common of the verbs, and each further one that names other cards, as `hire` may beside `build`."""
    chosen, covered = [], set[int]()
    for verb in sorted(verbs, key=lambda verb: -sum(count for (own, _), count in uses.items() if own == verb)):
        cards = {card for own, card in uses if own == verb}
        if 2 * len(cards - covered) > len(cards):
            chosen.append(verb)
            covered |= cards
    return tuple(sorted(chosen))

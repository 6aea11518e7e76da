"""Finds out by experiment what is worth reading in a game: it shuffles its lists, and tries its actions on samples."""

from __future__ import annotations

import collections
import contextlib
import itertools
import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from simcli.adapters.python_game.reading import workload
from simcli.adapters.python_game.reading.effects import NOT_READ, RESULT
from simcli.adapters.python_game.reading.facts import (
    EFFECT,
    GRID,
    INDEXED,
    NAMES_CELL,
    ORDERED,
    OWN_MARK,
    RESOURCE,
    SURVEYED,
    TRIED,
    fact,
)
from simcli.adapters.python_game.reading.grid import WAYS
from simcli.authoring.board import Pieces
from simcli.authoring.tracking.copying import SET_ITEM
from simcli.engine.features import Features, key_of
from simcli.engine.rng import Rng
from simcli.engine.survey import Survey
from simcli.supervision import watchdog

if TYPE_CHECKING:
    from simcli.adapters.python_game.game import PlainGame
    from simcli.adapters.python_game.state import PlainState

GAMES, STEPS, LONGEST = 24, 1_500, 300  # of random play: at most so many games, actions, and actions in one game
POSITIONS, ACTIONS = 120, 8  # that are examined, and tried in each
SHUFFLES = 16  # of each list
RARELY, OFTEN, MOSTLY = 0.1, 0.2, 0.8
Totals = frozenset[tuple[int, float]]  # of features
Effect = dict[str, Totals]  # by attribute


@dataclass(frozen=True)
class Trial:
    """One action, and what came of it on two samples."""

    action: int
    verb: int
    before: PlainState
    after: PlainState
    other_before: PlainState
    other_after: PlainState


def of(game: PlainGame) -> Survey:
    """Rules that draw from `random` get the same numbers each time."""
    saved = random.getstate()
    random.seed(0)
    try:
        positions = _positions(game)
        facts = {int(SURVEYED), *_resources(game, positions)}
        can_look_ahead = False
        with contextlib.suppress(Exception):  # rules that fail on a sample are read without trials
            if not _is_disturbed(game):
                facts |= _Experiments(game, [state for state in positions if not state.waiting], facts).found
                can_look_ahead = True
        return replace(workload.measured(game, positions, frozenset(facts)), can_look_ahead=can_look_ahead)
    finally:
        random.setstate(saved)


def _random_game(game: PlainGame, seed: int) -> Iterator[PlainState]:
    """The same state each time, before each action."""
    state: Any = game.new_state(seed)
    rng = Rng(seed)
    for _ in range(LONGEST):
        if state.is_over:
            return
        yield state
        state.step(rng.choice(state.legal_actions()))
        watchdog.step()


def _positions(game: PlainGame) -> list[PlainState]:
    """An even sample of those with a choice (Vitter, 1985)."""
    kept: list[Any] = []
    states, rng, met = (state for seed in range(GAMES) for state in _random_game(game, seed)), Rng(0), 0
    for state in itertools.islice(states, STEPS):
        if len(state.legal_actions()) > 1:
            met += 1
            if (at := len(kept) if met <= POSITIONS else rng.below(met)) < POSITIONS:
                kept[at : at + 1] = [state.clone()]
    return kept


def _resources(game: PlainGame, positions: list[PlainState]) -> set[int]:
    reader, found = game.reader(frozenset([int(SURVEYED)])), set()
    for state in positions:
        reader.add_position(state.user_state, state.seat, Features())
        found |= {fact(RESOURCE, name) for name in reader.seen.holdings.as_list()[::3]}
    return found


def _is_disturbed(game: PlainGame) -> bool:
    """Whether trials change the real game, as they do if the rules keep a part of it outside the state."""

    def course(tries: bool) -> list[object]:
        steps: list[object] = []
        for state in itertools.islice(_random_game(game, 0), LONGEST // 3):
            steps.append((state.legal_actions(), state.scores()))
            if tries and not state.waiting:
                state.imagined(state.seat, 0).tried(state.legal_actions()[0])
        return steps

    return course(False) != course(True)


class _Experiments:
    def __init__(self, game: PlainGame, positions: list[PlainState], known: set[int]) -> None:
        self._game, self._positions, self.found = game, positions, set(known)
        self._trials = [self._trials_in(state, Rng(at)) for at, state in enumerate(positions)]
        self._find_grids()
        self._reader = game.reader(frozenset(self.found))
        self._sure: dict[int, list[str]] = {}  # by verb: the attributes whose change does not depend on chance
        self._find_effects()
        self._find_orders()

    def _trials_in(self, state: PlainState, rng: Rng) -> list[Trial]:
        """Of up to three actions of each verb, and of more if there is room."""
        one, other = (state.imagined(state.seat, rng.seed()) for _ in range(2))
        legal, by_verb = state.legal_actions(), collections.defaultdict[int, list[int]](list)
        for action in rng.sample(legal, min(len(legal), 8 * ACTIONS)):
            by_verb[self._game.action_words(action).verb].append(action)
        picked = [(action, verb) for verb, own in by_verb.items() for action in own[: max(3, ACTIONS // len(by_verb))]]
        watchdog.step()
        return [Trial(action, verb, one, one.tried(action), other, other.tried(action)) for action, verb in picked]

    def _find_grids(self) -> None:
        board, things = self._game.board, vars(self._game.example)
        names = [name for name in things if name not in NOT_READ and not (board and board.holds(things[name]))]
        reader = self._game.reader(frozenset([*self.found, *(fact(GRID, key_of(name)) for name in names)]))
        for before, after in zip(reader.grids, reader.grids_after, strict=True):
            before.read(self._game.example, 0)
            if 3 * sum(before.marks[cell] == before.blank for cell in before.cells.as_list()) < before.cells.count >= 9:
                continue  # such as rows of cards
            tried, changing, named, marks = (collections.Counter[Any]() for _ in range(4))
            for trial in itertools.chain.from_iterable(self._trials):
                seat = trial.before.seat
                before.read(trial.before.user_state, seat)
                after.read(trial.after.user_state, seat)
                tried[trial.verb] += 1
                if cells := before.changed_cells(after):
                    changing[trial.verb] += 1
                    marks.update({(seat, after.marks[cell]) for cell in cells if after.marks[cell] != after.blank})
                    parts = reader.parts_of(trial.before, seat, trial.action)
                    named.update((trial.verb, way) for way in range(WAYS) if before.cell_named(parts, way) in cells)
            if any(changing[verb] >= MOSTLY * count for verb, count in tried.items()):
                self._add_grid(before.key, tried, named, marks)

    def _add_grid(self, key: int, *counts: collections.Counter[Any]) -> None:
        tried, named, marks = counts
        self.found.add(fact(GRID, key))
        for (verb, way), count in named.items():
            if count >= MOSTLY * tried[verb] and count == max(named[verb, other] for other in range(WAYS)):
                self.found.add(fact(NAMES_CELL, key, verb, way))
        for (seat, mark), count in marks.items():
            if count >= MOSTLY * sum(marks[other, mark] for other in range(self._game.seats)):
                self.found.add(fact(OWN_MARK, key, seat, mark))

    def _effect(self, verb: int, before: PlainState, after: PlainState, names: list[str]) -> Effect:
        effect, features = {}, Features()
        for grid in self._reader.grids:
            grid.read(before.user_state, before.seat)
        for name in names:
            features.clear()
            self._reader.add_effect(name, verb, before, after, features)
            effect[name] = _rounded(features.as_dict()) if features.keys.count else frozenset()
        return effect

    def _find_effects(self) -> None:
        """A verb's actions are tried out if their names do not tell how their effects differ."""
        names, by_verb = self._reader.attributes(), collections.defaultdict[int, list[Any]](list)
        for trials in self._trials:
            for verb, own in itertools.groupby(trials, lambda trial: trial.verb):
                by_verb[verb].append(
                    [
                        (each.action, self._effect(verb, each.before, each.after, names), self._again(each, names))
                        for each in own
                    ]
                )
        # An action's name tells which cards it moves, and the look-ahead sees to the end of the game.
        told = {
            name for state in self._positions for name, value in vars(state.user_state).items() if _holds_pieces(value)
        }
        told = {RESULT, *told} - {grid.name for grid in self._reader.grids}
        for verb, decisions in by_verb.items():
            pairs = [(one, other) for decision in decisions for _, one, other in decision]
            sure = self._sure[verb] = [
                name for name in names if sum(one[name] != other[name] for one, other in pairs) < RARELY * len(pairs)
            ]
            if _surprises(decisions, [name for name in sure if name not in told]) >= OFTEN:
                self.found |= {fact(TRIED, verb), *(fact(EFFECT, verb, key_of(name)) for name in sure)}

    def _again(self, trial: Trial, names: list[str]) -> Effect:
        return self._effect(trial.verb, trial.other_before, trial.other_after, names)

    def _find_orders(self) -> None:
        """Shuffles each list that a seat sees, and looks whether its actions or their effects are then others."""
        tests, hits = collections.Counter[Any](), collections.Counter[Any]()
        for at, trials in enumerate(self._trials):
            state = trials[0].before
            for key in [key for key, listed in self._lists(state).items() if len(listed) > 1 and tests[key] < SHUFFLES]:
                shuffled: Any = state.clone()
                listed = self._lists(shuffled)[key]
                SET_ITEM(listed, slice(None), Rng(at).sample(listed, len(listed)))
                shuffled = shuffled.with_user_state(shuffled.user_state)
                outcomes = [(trial.verb, self._differs(trial, shuffled)) for trial in trials]
                changed = {verb for verb, differs in outcomes if differs}
                numbered = {
                    each.verb for each in trials if self._reader.parts_of(state, state.seat, each.action).numbers
                }
                tests.update([key, *((key, verb) for verb in numbered)])
                hits.update(
                    [
                        *[key] * any(differs is not False for _, differs in outcomes),
                        *((key, verb) for verb in numbered & changed),
                    ]
                )
                watchdog.step()
        for subject, count in hits.items():
            if isinstance(subject, tuple):
                self.found |= {fact(INDEXED, *subject)} if count >= max(2, 2 * OFTEN * tests[subject]) else set()
            elif count >= max(2, RARELY * tests[subject]):
                self.found.add(fact(ORDERED, subject))

    def _lists(self, state: PlainState) -> dict[int, list[Any]]:
        self._reader.add_position(state.user_state, state.seat, Features())
        return {group.key: group.listed for group in self._reader.seen.groups}

    def _differs(self, trial: Trial, shuffled: PlainState) -> bool | None:
        """None if the action is no longer on offer, or the rules fail on that order."""
        names = self._sure[trial.verb]
        try:
            effect = self._effect(trial.verb, shuffled, shuffled.tried(trial.action), names)
        except Exception:
            return None
        return effect != self._effect(trial.verb, trial.before, trial.after, names)


def _surprises(decisions: list[list[tuple[int, Effect, Effect]]], names: list[str]) -> float:
    """How often an effect is not the sum of what the action did last time and of what all actions do in that position.

    Actions whose names hardly come up twice cannot be learned one by one, so any difference between them counts.
    """
    times = collections.Counter(action for decision in decisions for action, *_ in decision)
    usual: dict[int, Totals] = {}
    effects = [{action: _joined(effect, names) for action, effect, _ in decision} for decision in decisions]
    for _ in range(2):  # the first pass only learns what is usual
        surprises = []
        for totals in effects:
            first, *others = sorted(totals, key=lambda action: -times[action])
            common = _less(totals[first], usual.setdefault(first, totals[first]))
            for action in others:
                own = _less(totals[action], common)
                surprises.append(bool(_less(own, usual.get(action, own) if times[action] > 1 else usual[first])))
                usual[action] = own
    return sum(surprises) / max(1, len(surprises))


def _joined(effect: Effect, names: list[str]) -> Totals:
    return frozenset(total for name in names for total in effect[name])


def _less(totals: Totals, other: Totals) -> Totals:
    found = dict(totals)
    for key, value in other:
        found[key] = found.get(key, 0.0) - value
    return _rounded(found)


def _holds_pieces(value: Any) -> bool:
    """Whether it is a list of cards, or lists of such lists, or pieces on a board."""
    if isinstance(value, Pieces):
        return True
    return isinstance(value, list) and any(isinstance(each, str | tuple) or _holds_pieces(each) for each in value)


def _rounded(totals: Mapping[int, float]) -> Totals:
    return frozenset((key, round(value, 9)) for key, value in totals.items() if abs(value) > 1e-4)

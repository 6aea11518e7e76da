"""The contract that every game must meet. Each clause is a function, whose docstring states it."""

from __future__ import annotations

import json
import math
import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from simcli.adapters.python_game.game import PlainGame
from simcli.commands.check import hearing, visibility
from simcli.engine.buffers import FloatBuffer
from simcli.engine.game import EngineGame
from simcli.engine.rng import Rng
from simcli.engine.state import EngineState
from simcli.inputs import names
from simcli.loading.players import Player
from simcli.supervision import global_state, watchdog

MAX_ACTIONS = 200_000
ACTIONS_READ = 40  # the features of this many legal actions are compared
STOPS = 5  # the slow clauses examine this many positions of each game, besides its first and last


class BreachError(Exception):
    """A game broke a clause."""


@dataclass
class RandomGame:
    """One game of random actions, as the clauses see it."""

    game: EngineGame
    seed: int
    players: list[Player]  # the strategies that come with the game
    actions: list[int] = field(default_factory=list)
    stops: list[int] = field(default_factory=list)  # after how many actions the slow clauses examine the position
    at: int = 0  # how many of the actions the current clause has replayed
    before: global_state.Snapshot = field(default_factory=global_state.Snapshot)  # taken before the game
    result: str = ""  # how it ended when it was first played

    def states(self) -> Iterator[EngineState]:
        """Replays the game, and yields its one state object before each action and at the end."""
        state = self.game.new_state(self.seed)
        for done, action in enumerate(self.actions):
            self.at = done
            yield state
            watchdog.step()
            state.step(action)
        self.at = len(self.actions)
        yield state

    def positions(self) -> Iterator[EngineState]:
        return (state for state in self.states() if self.at in self.stops)

    def ending(self) -> dict[str, Any]:
        *_, state = self.states()
        return _result(state)

    def finished(self, state: EngineState) -> dict[str, Any]:
        """How a copy of the current position ends, after the same actions."""
        for action in self.actions[self.at :]:
            watchdog.step()
            state.apply(action)
        return _result(state)


Clause = Callable[[RandomGame], None]


def play_randomly(state: EngineState, rng: Rng, actions: list[int]) -> EngineState:
    while not state.is_over:
        legal = state.legal_actions()
        _require(bool(legal), "the game is not over, but there is no legal action")
        _require(len(actions) < MAX_ACTIONS, f"the game is not over after {MAX_ACTIONS:,} actions")
        actions.append(rng.choice(legal))
        watchdog.step()
        state.apply(actions[-1])
    return state


def games_end(trial: RandomGame) -> None:
    """Games end, with an outcome, winners, scores and measures that fit together."""
    trial.before = global_state.Snapshot(trial.game.user_object())
    state = trial.game.new_state(trial.seed)
    try:
        play_randomly(state, Rng(trial.seed + 1), trial.actions)
    finally:
        trial.at = len(trial.actions)
    _require(not state.legal_actions(), "actions are still on offer after the end")
    _require(bool(state.winners()) == (state.outcome == "win"), f"a {state.outcome} has winners {state.winners()}")
    _require(all(map(math.isfinite, state.scores())), f"the scores are {state.scores()}")
    of_game, of_seat = FloatBuffer(), FloatBuffer()
    state.measure_game(of_game)
    state.measure_seat(0, of_seat)
    for row, columns in ((of_game, trial.game.game_measures), (of_seat, trial.game.seat_measures)):
        _require(row.count == len(columns), f"there are {row.count} values for the measures {columns}")
    trial.result = _summary(state)
    rng, length = Rng(trial.seed + 2), len(trial.actions)
    trial.stops = sorted({0, length, *(rng.randint(0, length) for _ in range(STOPS))})
    asked: dict[str, list[int]] = {}  # by the words of a question
    for each in trial.states() if isinstance(trial.game, PlainGame) and trial.game.rule_caller.asks else ():
        if (question := _question(each)) is not None:
            asked.setdefault(question.verb, []).append(trial.at)
    kinds = rng.sample(list(asked.values()), min(STOPS, len(asked)))
    trial.stops = sorted({*trial.stops, *map(rng.choice, kinds)})


def _question(state: Any) -> Any:
    return state.pending.questions[state.pending.left[0]] if state.is_asked() else None


def games_leave_nothing_behind(trial: RandomGame) -> None:
    """Nothing outlives a game and changes the next. A cache that changes no game is fine."""
    rules = trial.game.user_object()
    first = global_state.first_seen(type(rules))
    if changed := first.changed() + trial.before.changed():
        with global_state.unchanged(rules):
            after_itself = _plays_the_same(trial)
            trial.before.restore()
            first.restore()
            as_the_first = _plays_the_same(trial)
        cause = f"something outlives a game, so that this one goes another way. {global_state.advice(changed)}"
        _require(after_itself and as_the_first, cause)


def _plays_the_same(trial: RandomGame) -> bool:
    actions: list[int] = []
    try:
        state = play_randomly(trial.game.new_state(trial.seed), Rng(trial.seed + 1), actions)
    except Exception:  # the game raised none when it was first played, so this is a difference
        return False
    return (actions, _summary(state)) == (trial.actions, trial.result)


def seeds_repeat(trial: RandomGame) -> None:
    """The same seed and the same actions give the same game."""
    first, second = ([state.snapshot() for state in trial.positions()] for _ in range(2))
    for stop, one, other in zip(trial.stops, first, second, strict=True):
        trial.at = stop
        _same(one, other, "a second game from the same seed", "Does all chance come from the state's generator?")


def names_are_unique(trial: RandomGame) -> None:
    """Each action is listed once, under a name of its own that it keeps."""
    known: dict[int, tuple[str, str]] = {}
    for state in trial.states():
        legal = state.legal_actions()
        for action in legal:
            name = state.action_name(action)
            if action not in known:
                known[action] = (name, names.fold(name))
                _require(0 <= trial.game.option_of(action) < len(trial.game.options), f"'{name}' has no option")
            _require(known[action][0] == name, f"action {action} was '{known[action][0]}', and is now '{name}'")
        folded = [known[action][1] for action in legal]
        if len(set(folded)) < len(folded):
            twice = next(action for action in legal if folded.count(known[action][1]) > 1)
            raise BreachError(f"'{known[twice][0]}' is on offer twice")


def illegal_actions_are_refused(trial: RandomGame) -> None:
    """An illegal action raises ValueError, and changes nothing."""
    for state in trial.positions():
        before, legal = state.snapshot(), state.legal_actions()
        action = next((action for action in trial.actions if action not in legal), -1)
        try:
            state.apply(action)
        except ValueError:
            _same(before, state.snapshot(), "the state after an illegal action")
        else:
            raise BreachError(f"the illegal action '{state.action_name(action)}' was accepted")


def things_are_conserved(trial: RandomGame) -> None:
    """No action makes or destroys what the game counts as its inventory."""
    start = trial.game.new_state(trial.seed).inventory()
    for state in trial.states():
        _same(start, state.inventory(), "the inventory")


def clones_are_independent(trial: RandomGame) -> None:
    """A clone continues the same game, and playing it leaves the original alone."""
    ending = trial.ending()
    for state in trial.positions():
        before, spare = state.snapshot(), state.clone()
        play_randomly(state.clone(), Rng(trial.at), [])
        _same(before, state.snapshot(), "the original, after its clone was played,")
        _same(ending, trial.finished(spare), "the end of a clone")


def snapshots_continue(trial: RandomGame) -> None:
    """A snapshot, through JSON, and a pickle continue the same game."""
    ending = trial.ending()
    for state in trial.positions():
        snapshot = state.snapshot()
        _same(snapshot, json.loads(json.dumps(snapshot)), "the snapshot, after JSON,")
        restored = trial.game.from_snapshot(json.loads(json.dumps(snapshot)))
        _same(snapshot, restored.snapshot(), "the state from a snapshot")
        _same(ending, trial.finished(restored), "the end of a game from a snapshot")
        if trial.at == trial.stops[len(trial.stops) // 2]:  # unpickling builds the whole game again
            _same(ending, trial.finished(pickle.loads(pickle.dumps(state))), "the end of a pickled game")


def samples_fit(trial: RandomGame) -> None:
    """A sample gives its seat the same view and the same legal actions, and can be played to the end."""
    for state in trial.positions():
        before = state.snapshot()
        for seat in range(trial.game.seats):
            sample = state.view(seat).sample(trial.at)
            _same(state.view(seat).snapshot(), sample.view(seat).snapshot(), f"what seat {seat + 1} sees in its sample")
            _same(state.inventory(), sample.inventory(), f"the inventory of seat {seat + 1}'s sample")
            if seat == state.current_seat:
                _same(_offered(state), _offered(sample), "what is on offer in a sample")
                play_randomly(sample, Rng(trial.at), [])
        _same(before, state.snapshot(), "the original, after it was sampled,")


def questions_can_be_sampled(trial: RandomGame) -> None:
    """A seat is asked only about cards that it knows, and the rest of the action can be played on its samples."""
    for state in trial.positions():
        for seed in range(STOPS if state.is_asked() else 0):
            sample: Any = state.view(state.current_seat).sample(seed)
            verb, rng = _question(state).verb, Rng(seed)
            advice = "Show them to it first, as with pile.show(to=seat), or draw them into a pile of its own."
            _require(
                not sample.pending.shows_unseen, f"a seat is asked to {verb} cards that it does not know. {advice}"
            )
            while sample.is_asked():
                sample.step(rng.choice(sample.legal_actions()))
            advice = "Read a hidden card after the question, or keep it in a pile on the state."
            _require(not sample.has_failed, f"on a sample, the rules fail after the question '{verb}'. {advice}")


def nothing_leaks(trial: RandomGame) -> None:
    """States that a seat cannot tell apart give it the same samples, and its strategies the same choice."""
    name = trial.game.about.name
    for state in trial.positions():
        for seat in range(trial.game.seats):
            twins = [state, state.view(seat).sample(trial.at + 1)]
            one, other = (twin.view(seat).sample(trial.seed).snapshot() for twin in twins)
            _same(one, other, f"seat {seat + 1}'s sample of a state with other secrets")
            for player in trial.players if seat == state.current_seat and len(state.legal_actions()) > 1 else ():
                make = player.maker(name)
                choices = [make(Rng(trial.seed)).choose(twin.view(seat), twin.legal_actions()) for twin in twins]
                _require(choices[0] == choices[1], f"the choice of {player.label} depends on a secret")


def features_keep_secrets(trial: RandomGame) -> None:
    """States that a seat cannot tell apart give a learned player in that seat the same features."""
    for state in trial.positions():
        if not state.is_over:
            seat = state.current_seat
            one, other = (_features(twin, seat) for twin in (state, state.view(seat).sample(trial.at + 1)))
            cause = f"what a learned player reads in seat {seat + 1} depends on a secret, or is not the same each time"
            _require(one == other, f"{cause}. Does extra_features read anything besides its view?")


def _features(state: EngineState, seat: int) -> list[dict[int, float]]:
    """Rounded, since the things in a set are added up in whatever order it has."""
    view = state.view(seat)
    found = [view.features(), *(view.features(action) for action in sorted(state.legal_actions())[:ACTIONS_READ])]
    return [{key: rounded for key, value in each.items() if (rounded := round(value, 8))} for each in found]


def screens_keep_secrets(trial: RandomGame) -> None:
    """States that a seat cannot tell apart give a person in that seat the same picture, and the same narration."""
    for state in trial.positions():
        for seat in range(trial.game.seats):
            view, twin = state.view(seat), state.view(seat).sample(trial.at + 1)
            _require(view.picture() == twin.view(seat).picture(), f"seat {seat + 1}'s picture shows a secret")
            is_other = not state.is_over and seat != state.current_seat == twin.current_seat and not state.sealed()
            if is_other and not hearing.is_settled(state, trial.actions[trial.at]):
                seen, told = _told(state, trial.actions[trial.at], seat)
                others = sorted(twin.legal_actions(), key=lambda each: each != trial.actions[trial.at])[:ACTIONS_READ]
                if others[0] == trial.actions[trial.at] and _told(twin, others[0], seat)[0] != seen:
                    continue  # the dice or the hidden cards gave it another result
                alike = (lines for then, lines in (_told(twin, each, seat) for each in others) if then == seen)
                first = next(alike, told)
                hint = (
                    f" {hearing.advice(state.action_name(trial.actions[trial.at]))}"
                    if isinstance(trial.game, PlainGame)
                    else ""
                )
                _require(
                    told == first or told in alike, f"what seat {seat + 1} is told gives away a secret: {told}.{hint}"
                )


def _told(state: EngineState, action: int, seat: int) -> tuple[dict[str, Any], list[str]]:
    """What a seat sees after an action, and what it is told."""
    after = state.clone()
    watchdog.step()
    after.step(action)
    return after.view(seat).snapshot(), state.game.narrate_for(seat, state, action, after)


def piles_stay_covered(trial: RandomGame) -> None:
    """A deck or a hand that starts covered is never open to all, unless the rules show it."""
    start = trial.game.new_state(trial.seed).snapshot().get("table")
    for state in trial.positions() if start else ():
        for name, is_shown in visibility.uncovered(start, state.snapshot()["table"]):
            cause = f"state{name} started covered, and is now a plain list that every seat sees."
            _require(is_shown, f"{cause} Make it anew with state.shuffled or state.face_down.")


def games_can_be_told(trial: RandomGame) -> None:
    """Every action can be told in words, and every position pictured."""
    before = None
    for state in trial.states():
        lines = trial.game.narrate(before, trial.actions[trial.at - 1] if before else 0, state)
        _require(before is None or bool(lines), "an action is told in no words")
        _require(trial.at not in trial.stops or bool(state.picture()), "the picture is empty")
        before = state.clone()


# The first clause plays the game that the others examine.
CLAUSES: tuple[Clause, ...] = (
    games_end,
    games_leave_nothing_behind,
    seeds_repeat,
    names_are_unique,
    illegal_actions_are_refused,
    things_are_conserved,
    clones_are_independent,
    snapshots_continue,
    samples_fit,
    questions_can_be_sampled,
    nothing_leaks,
    features_keep_secrets,
    screens_keep_secrets,
    piles_stay_covered,
    games_can_be_told,
)
NEED_SAMPLES = (samples_fit, questions_can_be_sampled, nothing_leaks, features_keep_secrets, screens_keep_secrets)


def _offered(state: EngineState) -> dict[str, Any]:
    return {"seat": state.current_seat, "actions": {state.action_name(each): each for each in state.legal_actions()}}


def _result(state: EngineState) -> dict[str, Any]:
    measures = FloatBuffer()
    if state.is_over:
        state.measure_game(measures)
        for seat in range(state.game.seats):
            state.measure_seat(seat, measures)
    result = {"outcome": state.outcome, "winners": state.winners(), "scores": state.scores()}
    return {**state.snapshot(), **result, "measures": repr(measures.as_list())}


def _summary(state: EngineState) -> str:
    return repr((state.outcome, state.winners(), state.scores(), state.round, state.rng.getstate()))


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise BreachError(otherwise)


def _same(expected: dict[str, Any], found: dict[str, Any], what: str, hint: str = "") -> None:
    if expected != found:
        key = next(key for key in {**expected, **found} if expected.get(key, ...) != found.get(key, ...))
        one, other = expected.get(key), found.get(key)
        if key == "table" and isinstance(one, dict) and isinstance(other, dict):
            _same(one, other, what, hint)
        raise BreachError(f"{what} differs in '{key}': {str(other)[:200]}, not {str(one)[:200]}. {hint}".strip())

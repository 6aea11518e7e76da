"""One of OpenSpiel's games, under one set of parameters."""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping
from typing import Any

from simcli.adapters.openspiel import library, parameters, sampling
from simcli.adapters.openspiel.action_table import SpielActionTable
from simcli.adapters.openspiel.probe_client import ask
from simcli.adapters.openspiel.state import OWN_NUMBERS, SpielState
from simcli.engine.about import About, Caveat, Kind, Preset
from simcli.engine.game import EngineGame
from simcli.engine.rng import Rng
from simcli.engine.state import EngineState
from simcli.errors import InputError
from simcli.inputs import names, values
from simcli.inputs.fields import Fields

PREFIX = "openspiel:"
RARE_EFFORT = 20  # times as many trial games, before a ban is refused
LIGHT_WORK = 500  # actions on offer in a whole game, up to which `greedy` is quick enough for the default mix


class SpielGame(EngineGame):
    def __init__(self, seats: int, rules: Mapping[str, Any]) -> None:
        super().__init__(seats, rules)
        self._name = name = self.about.name.removeprefix(PREFIX)
        given, seat_key = parameters.given(name, rules), parameters.seat_key(name)
        self._parameters = {seat_key: seats, **given} if seat_key else given
        reply = ask("facts", name, self._parameters)
        if reply.error:
            raise InputError(self._refusal(reply.error))
        if reply.answer["seats"] != seats:
            raise InputError(f"{self.about.name} has {reply.answer['seats']} seats under these rules, not {seats}.")
        with library.silenced():
            self.inner = library.load(name, self._parameters)
        kind = self.inner.get_type()
        self.hides_nothing, self._seed_key = library.hides_nothing(kind), library.seed_key(name)
        # Some games, such as `lewis_signaling`, declare a general sum although every seat gets the same return.
        in_effect_identical = kind.utility.name == "GENERAL_SUM" and reply.answer["same_returns"]
        self._one_side = seats == 1 or kind.utility.name == "IDENTICAL" or in_effect_identical
        # With nothing hidden, the position says all, and the information state would only add its history.
        remembers = kind.provides_information_state_tensor and not (
            self.hides_nothing and kind.provides_observation_tensor
        )
        observed = "observation_tensor" if kind.provides_observation_tensor else ""
        self.tensor_method = "information_state_tensor" if remembers else observed
        self.action_table = SpielActionTable(reply.answer["names_seen"])
        self.options = self.action_table.options
        self.why_no_samples = reply.answer["why_no_samples"]

    def _refusal(self, error: str) -> str:
        own = [rule for rule in self.about.rules if rule is not parameters.LIMIT]
        if missing := re.search(r"Missing parameter (\w+)", error):
            return f"{self.about.name} needs a value for {missing[1]}. Give it with --set {missing[1]}=VALUE."
        if self.rules.get("filename") == "":
            return f"{self.about.name} reads its game from a file. Name one with --set filename=FILE."
        changes = [f"{r.key}={values.shown(self.rules[r.key])}" for r in own if self.rules[r.key] != r.default]
        if self.rules.get(parameters.seat_key(self._name)) == parameters.AUTO:
            changes.append(names.counted(self.seats, "seat"))
        return f"{self.about.name} cannot be played{' with ' * bool(changes)}{names.listing(changes)}: {error}."

    def deal(self, rng: Rng) -> EngineState:
        return self._start(rng, rng.below(library.SEEDS) if self._seed_key else -1)

    def _start(self, rng: Rng, seed: int) -> SpielState:
        inner = self.inner if seed < 0 else library.load(self._name, {**self._parameters, self._seed_key: seed})
        return SpielState(self, rng, inner.new_initial_state(), seed, self.rules[parameters.LIMIT.key])

    def restore(self, fields: Fields, rng: Rng) -> EngineState:
        state = self._start(rng, fields.whole("deal", 0, library.SEEDS) if self._seed_key else -1)
        inner = state.inner
        for index, action in enumerate(fields.wholes("history", None, 0, parameters.LARGEST), 1):
            if inner.is_terminal() or action not in inner.legal_actions():
                raise InputError(f"Entry {index} of {fields.what('history')} is {action}, which is not legal there.")
            if inner.is_chance_node():
                inner.apply_action(action)
            else:
                state.turn_to(inner.current_player())
                state.act(action)
        if inner.is_player_node() and not inner.is_terminal():
            self.action_table.offered(
                inner, inner.current_player()
            )  # so that numbers from the original have their names
        return state

    def action_name(self, action: int) -> str:
        if action not in self.action_table.names:
            raise ValueError(f"No action {action} has been on offer.")
        return self.action_table.names[action]

    def option_of(self, action: int) -> int:
        return self.action_table.option_of[action]

    def kind(self) -> Kind:
        """OpenSpiel knows no wins. Among rivals we call the highest return a win, but one side has nobody to beat."""
        return Kind.SCORED if self._one_side else Kind.RIVALS

    def has_one_side(self) -> bool:
        return self._one_side

    def plays_for_score(self) -> bool:
        return True

    def return_bounds(self) -> tuple[float, float]:
        return self.inner.min_utility(), self.inner.max_utility()

    def known_options(self) -> list[str]:
        return list(self.action_table.known_options)

    def named_actions(self) -> list[str]:
        return list(self.action_table.known)

    def rare_options(self) -> list[str]:
        reply = ask("facts", self._name, self._parameters, RARE_EFFORT)
        return (
            []
            if reply.error
            else self.action_table.bans_for([name for seat in reply.answer["names_seen"] for name in seat])
        )

    def narrate(self, before: EngineState | None, action: int, after: EngineState) -> list[str]:
        assert isinstance(after, SpielState)
        if isinstance(before, SpielState):
            lines, inner = [f"Seat {before.seat + 1}: {self.action_name(action)}"], before.inner
        else:
            lines, inner = [], self._start(Rng(), after.seed).inner
        later = after.inner.history()[len(inner.history()) :]
        if later != [action % OWN_NUMBERS] or before is None:
            inner, events = inner.clone(), []
            for entry in later:
                if inner.is_chance_node():
                    events.append(" ".join(inner.action_to_string(inner.current_player(), entry).split()))
                elif before is None:  # a position's earlier moves are not part of this game's story
                    return []
                inner.apply_action(entry)
            lines += [f"Chance: {'; '.join(events)}"] if events else []
        return lines

    def narrate_for(self, seat: int, before: EngineState, action: int, after: EngineState) -> list[str]:
        """Another seat's action is told if this seat could tell it from each of the others that were on offer."""
        assert isinstance(before, SpielState)
        if self.hides_nothing:
            return self.narrate(before, action, after)
        seen = {each: library.seen(before.inner.child(each), seat) for each in before.inner.legal_actions()}
        is_open = seat == before.seat or (len(seen) > 1 and [*seen.values()].count(seen[action % OWN_NUMBERS]) == 1)
        return [f"Seat {before.seat + 1}: {self.action_name(action)}" if is_open else f"Seat {before.seat + 1} moves."]

    def all_actions(self) -> list[str]:
        return [str(number) for number in range(self.inner.num_distinct_actions())]

    def action_key(self, action: int) -> str:
        return str(action % OWN_NUMBERS)

    # What its states and views ask of it.

    def resampled(self, inner: Any, seat: int, rng: Rng) -> Any:
        if self.why_no_samples:
            raise InputError(f"A view of {self.about.name} cannot be sampled: {self.why_no_samples}.")
        return inner.clone() if self.hides_nothing or inner.is_terminal() else sampling.resampled(inner, seat, rng)

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (self._name, self.seats, dict(self.rules))


def openspiel_class(name: str) -> type[EngineGame]:
    """The class of the game that `openspiel:NAME` stands for."""
    return _class_of(library.game_type(name).short_name)


@functools.cache
def _class_of(name: str) -> type[EngineGame]:
    kind = library.game_type(name)
    if reason := library.not_turn_based(kind):
        in_turns = f"{PREFIX}turn_based_simultaneous_game --set game={name}"
        is_simultaneous = kind.dynamics.name == "SIMULTANEOUS"
        hint = f" To play it as sealed choices, made in turn: {in_turns}" if is_simultaneous else ""
        raise InputError(f"{PREFIX}{name} is not a turn-based game: {reason}.{hint}")
    rules = parameters.rules_of(name)
    usual = ask("facts", name, parameters.given(name, {rule.key: rule.default for rule in rules}))
    light = library.hides_nothing(kind) and not usual.error and usual.answer["work"] <= LIGHT_WORK
    warning = Caveat(PREFIX, f"OpenSpiel warns that its {name} has known issues: see its list of games.")
    about = About(
        name=PREFIX + name,
        title=f"{kind.long_name} (OpenSpiel)",
        summary="A seat's score is its return in OpenSpiel.",
        seats=functools.partial(parameters.table_sizes, name),
        rules=rules,
        presets={"original": Preset("OpenSpiel's defaults.")},
        mix=("random", "greedy") if light else ("random",),
        caveats=(warning,) if usual.known_issues else (),
        is_python=True,
    )
    return type(name, (SpielGame,), {"about": about, "__module__": __name__})


def _rebuilt(name: str, seats: int, rules: Mapping[str, Any]) -> EngineGame:
    return openspiel_class(name)(seats, rules)

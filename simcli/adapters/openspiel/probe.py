"""Trial games, which find out what OpenSpiel does not declare. `ask` runs them in a process of their own."""

from __future__ import annotations

import contextlib
import json
import math
import os
import sys
from collections.abc import Callable
from typing import Any

from simcli.adapters.openspiel import library, sampling
from simcli.adapters.openspiel.state import OWN_NUMBERS, draw_outcome
from simcli.engine.rng import Rng

GAMES = 12
BUDGET = 20_000  # actions and outcomes on offer, after which no further game starts
LONGEST = 2_000  # entries of a history
STARTS = 16
MEMORY = 4 << 30


class UnplayableError(Exception):
    """A game loads, but cannot be played."""


def derived(name: str) -> list[str]:
    """The whole-number parameters that OpenSpiel works out for itself, unless they are given."""
    declared = library.game_type(name).parameter_specification
    whole = [key for key, value in declared.items() if type(value) is int]
    usual = _in_force(name, {})
    found = {key for key in whole if usual.get(key) != declared[key]}
    for key in set(whole) - found:
        nudged = _in_force(name, {key: declared[key] + 1}) or _in_force(name, {key: declared[key] - 1})
        found |= {other for other in whole if other != key and nudged.get(other, usual.get(other)) != usual.get(other)}
    return sorted(found)


def sizes(name: str, parameters: dict[str, Any], key: str, candidates: list[int]) -> list[int]:
    """The numbers of seats for which a game can be played. `key` is the parameter that sets it, if one does."""
    if not key:
        return [library.load(name, parameters).num_players()]
    found = []
    for seats in candidates:
        with contextlib.suppress(Exception):
            game = library.load(name, {**parameters, key: seats})
            if game.num_players() == seats:
                _play(game.new_initial_state(), Rng(0), [set() for _ in range(seats)], [])
                found.append(seats)
    return found


def facts(name: str, parameters: dict[str, Any], effort: int = 1) -> dict[str, Any]:
    """The names that each seat meets, the work in a game, and why it cannot be sampled, if it cannot."""
    game, seed_key = library.load(name, parameters), library.seed_key(name)
    kind = game.get_type()
    if reason := library.not_turn_based(kind):
        raise UnplayableError(reason)
    if library.rolls_its_own(kind) and (not seed_key or library.hides_nothing(kind)):
        raise UnplayableError("it rolls its own dice during play, where our seeds cannot reach them")
    if game.num_distinct_actions() > OWN_NUMBERS:
        raise UnplayableError(f"it has more than {OWN_NUMBERS:,} actions")

    def start(seed: int) -> Any:
        return (library.load(name, {**parameters, seed_key: seed}) if seed_key else game).new_initial_state()

    names_seen: list[set[str]] = [set() for _ in range(game.num_players())]
    histories: list[list[int]] = []
    same_returns: list[bool | None] = []
    games = work = 0
    while games < GAMES * effort and work < BUDGET * effort:
        work += _play(state := start(games), Rng(games), names_seen, histories)
        same_returns.append(len(set(state.returns())) == 1 if state.is_terminal() else None)
        games += 1
    if not any(names_seen):
        raise UnplayableError("it ends before anybody moves")
    if len({_opening(start(0)) for _ in range(STARTS)}) > 1:
        raise UnplayableError("it draws on chance that our seeds cannot reach")
    if seed_key:
        why_no_samples = "OpenSpiel deals it from a seed, and cannot resample what is hidden in it"
    else:
        why_no_samples = "" if library.hides_nothing(kind) else sampling.audit(game, histories)
    return {
        "seats": game.num_players(),
        "names_seen": [sorted(seat) for seat in names_seen],
        "work": work // games,
        "same_returns": True in same_returns and False not in same_returns,
        "why_no_samples": why_no_samples,
    }


def _in_force(name: str, parameters: dict[str, Any]) -> dict[str, Any]:
    try:
        game = library.load(name, parameters)
        state = game.new_initial_state()
        if state.is_player_node():  # some parameters are first read in play
            state.apply_action(state.legal_actions()[0])
    except Exception:
        return {}
    return dict(game.get_parameters())


def _play(state: Any, rng: Rng, names_seen: list[set[str]], histories: list[list[int]]) -> int:
    """Plays at random, noting the names and the history at each decision. Returns how much was on offer."""
    work = 0
    for _ in range(LONGEST):
        if state.is_terminal():
            break
        seat, legal = state.current_player(), state.legal_actions()
        if not legal:
            raise UnplayableError("it reaches a position with no legal action")
        work += len(legal)
        if state.is_chance_node():
            state.apply_action(_outcome(state, rng))
        else:
            names_seen[seat].update(state.action_to_string(seat, action) for action in legal)
            histories.append(state.history())
            state.apply_action(rng.choice(legal))
    if not all(map(math.isfinite, state.returns())):
        raise UnplayableError("its returns are not finite")
    return work


def _outcome(state: Any, rng: Rng) -> int:
    outcomes = state.chance_outcomes()
    chances = [chance for _, chance in outcomes]
    if min(chances) < 0 or not math.isclose(sum(chances), 1, abs_tol=1e-4):
        raise UnplayableError("the odds of a chance event are not from 0 to 1 with a sum of 1")
    return draw_outcome(outcomes, rng)


def _opening(state: Any) -> tuple[int, str]:
    rng = Rng(0)
    while state.is_chance_node():
        state.apply_action(draw_outcome(state.chance_outcomes(), rng))
    return state.current_player(), str(state)


def main() -> None:
    answers = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    question, *arguments = json.load(sys.stdin)
    questions: dict[str, Callable[..., Any]] = {"derived": derived, "sizes": sizes, "facts": facts}
    try:
        answer = {"answer": questions[question](*arguments)}
    except UnplayableError as error:
        answer = {"error": str(error)}
    except MemoryError:
        answer = {"error": f"a game needs more than {MEMORY >> 30} GB of memory"}
    except Exception as error:
        answer = {"error": f"OpenSpiel says: {library.error_text(error)}"}
    json.dump(answer, answers)
    answers.flush()
    os._exit(0)

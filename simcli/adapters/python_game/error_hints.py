"""Slips that newcomers make in their rules, which Python words badly or lets pass."""

from __future__ import annotations

from simcli.authoring.class_checks import error_at, overrides
from simcli.authoring.game import Game, RulesInForce
from simcli.authoring.state import State
from simcli.authoring.tracking.copying import is_immutable
from simcli.errors import RulesError
from simcli.inputs import names

_OTHER_WORDS = {
    "rules": "self.rules",
    "players": "state.everyone",
    "num_players": "state.seats",
    "player": "state.turn",
    "current_player": "state.turn",
    "current_seat": "state.turn",
    "end_turn": "state.next_turn",
    "random": "state.rng",
}


def method_error(cls: type[Game], method: str, complaint: str) -> Exception:
    """An error about what a method did. A game may have only one of `apply` and `resolve`: that one is then named."""
    if method in ("apply", "resolve") and not overrides(cls, Game, method):
        method = "resolve" if method == "apply" else "apply"
    function = getattr(cls, method) if overrides(cls, Game, method) else None
    return error_at(function, f"{cls.__name__}.{method} {complaint}.", RulesError)


def explain(error: AttributeError) -> None:
    """Rewords an error about a name that the state, the rules or a would-be deck lacks."""
    owner, name = error.obj, str(error.name)
    if isinstance(owner, State):
        nearest = names.nearest(name, [each for each in dir(owner) if not each.startswith("_")], 0.7)
        meant = _OTHER_WORDS.get(name) or (nearest and f"state.{nearest}")
        guess = f" Did you mean {meant}?" if meant else ""
        error.args = (f"there is no state.{name}.{guess} The table holds: {', '.join(vars(owner))}.",)
    elif isinstance(owner, RulesInForce):
        key = next((key for key in owner if key.startswith(name)), next(iter(owner)))
        error.args = (f'a rule is read by its key, as in self.rules["{key}"]',)
    elif name == "draw" and (owner is None or type(owner) is list):
        error.args = (f"{error}. Make a deck with state.shuffled(cards)",)


def check_set_up(user_game: Game, user_state: State) -> None:
    """Refuses `[[]] * state.seats`. Seats may share a thing on purpose, if it is also on the table by itself."""
    attributes = vars(user_state)
    for name, value in attributes.items():
        if type(value) is not list or len(value) != user_state.seats or user_state.seats == 1 or is_immutable(value[0]):
            continue
        if all(each is value[0] for each in value) and not any(each is value[0] for each in attributes.values()):
            kind = type(value[0]).__name__
            complaint = f"gives all seats the very same {kind} in state.{name}. Use state.per_seat(...) for one each"
            raise method_error(type(user_game), "setup", complaint)

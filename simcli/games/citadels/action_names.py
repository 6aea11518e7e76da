"""The name of each action, and the option under which it is tallied."""

from __future__ import annotations

from collections.abc import Iterator

from simcli.games.citadels import constants
from simcli.games.citadels.districts import DISTRICTS

_SINGLE = {
    constants.TAKE_GOLD: "take gold",
    constants.DRAW_CARDS: "draw cards",
    constants.INCOME: "income",
    constants.REDRAW: "redraw",
    constants.DONE: "done",
    constants.USE_SMITHY: "smithy",
    constants.RECOVER: "recover",
    constants.DECLINE: "decline",
    constants.END_TURN: "end turn",
}


def all_actions(seats: int, characters: list[str], districts: list[str]) -> Iterator[tuple[int, str, str]]:
    """Yields (number, name, option) for every action that can arise with these characters and districts."""
    for action, verb, lowest in ((constants.PICK, "pick", 0), (constants.KILL, "kill", 1), (constants.ROB, "rob", 2)):
        for character, name in enumerate(constants.CHARACTERS):
            if character >= lowest and name in characters and (verb != "kill" or "assassin" in characters):
                yield action + character, f"{verb} {name}", f"{verb} {name}"
    if seats == 2:
        for character, name in enumerate(constants.CHARACTERS):
            yield constants.SET_ASIDE + character, f"discard {name}", "discard character"
    for seat in range(seats):
        yield constants.SWAP + seat, f"swap {seat + 1}", "swap"
    for action, name in _SINGLE.items():
        yield action, name, name
    for name in districts:
        district = DISTRICTS.index(name)
        yield constants.KEEP + district, f"keep {name}", "keep"
        yield constants.DISCARD + district, f"discard {name}", "discard district"
        yield constants.USE_LABORATORY + district, f"laboratory {name}", "laboratory"
        for seat in range(seats):
            yield constants.DESTROY + seat * constants.KINDS + district, f"destroy {name} of {seat + 1}", "destroy"
        yield constants.BUILD + district, f"build {name}", f"build {name}"

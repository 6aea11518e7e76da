"""The name of each action, and the option under which it is tallied."""

from __future__ import annotations

from collections.abc import Iterator

from simcli.games.citadels import cards
from simcli.games.citadels.districts import DISTRICTS

_SINGLE = {
    cards.TAKE_GOLD: "take gold",
    cards.DRAW_CARDS: "draw cards",
    cards.INCOME: "income",
    cards.REDRAW: "redraw",
    cards.DONE: "done",
    cards.USE_SMITHY: "smithy",
    cards.RECOVER: "recover",
    cards.DECLINE: "decline",
    cards.END_TURN: "end turn",
}


def described(seats: int, characters: list[str], districts: list[str]) -> Iterator[tuple[int, str, str]]:
    """The number, name and option of every action that can arise with these characters and districts."""
    for action, verb, lowest in ((cards.PICK, "pick", 0), (cards.KILL, "kill", 1), (cards.ROB, "rob", 2)):
        for character, name in enumerate(cards.CHARACTERS):
            if character >= lowest and name in characters and (verb != "kill" or "assassin" in characters):
                yield action + character, f"{verb} {name}", f"{verb} {name}"
    if seats == 2:
        for character, name in enumerate(cards.CHARACTERS):
            yield cards.SET_ASIDE + character, f"discard {name}", "discard character"
    for seat in range(seats):
        yield cards.SWAP + seat, f"swap {seat + 1}", "swap"
    for action, name in _SINGLE.items():
        yield action, name, name
    for name in districts:
        district = DISTRICTS.index(name)
        yield cards.KEEP + district, f"keep {name}", "keep"
        yield cards.DISCARD + district, f"discard {name}", "discard district"
        yield cards.USE_LABORATORY + district, f"laboratory {name}", "laboratory"
        for seat in range(seats):
            yield cards.DESTROY + seat * cards.KINDS + district, f"destroy {name} of {seat + 1}", "destroy"
        yield cards.BUILD + district, f"build {name}", f"build {name}"

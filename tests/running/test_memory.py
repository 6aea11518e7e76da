"""What an analysis holds does not grow with the number of games."""

import gc
import sys
import types

import numpy as np
import pytest

import simcli
from simcli.running import runner
from simcli.storage import reader
from simcli.storage.rows import Rows

pytestmark = pytest.mark.compiled

CHUNK, FEW, MANY = 100, 1_600, 3_200  # the last chunk is as large in both
OWN = {
    "run": {},
    "sweep": {"vary": "trade.food_per_gold=1,8"},
    "value": {"card": "gold"},
    "compare": {"to": "balanced"},
    "tournament": {},
    "balance": {"check": "deal_decides", "effort": "quick"},
}


def held_bytes():
    """The size of all that can be reached from the variables of the analyses and commands that are under way."""
    frame, waiting, seen, total = sys._getframe(), [], set(), 0
    while frame := frame.f_back:
        if frame.f_globals["__name__"].startswith(("simcli.stats", "simcli.commands")):
            waiting += frame.f_locals.values()
    while waiting:
        item = waiting.pop()
        if id(item) not in seen and not isinstance(item, type | types.ModuleType | types.FunctionType):
            seen.add(id(item))
            total += sys.getsizeof(item)
            waiting += [item.base] if isinstance(item, np.ndarray) else gc.get_referents(item)
    return total


@pytest.mark.parametrize("command", OWN)
def test_twice_the_games_take_no_more_room(command, monkeypatch):
    of_seats, held = Rows.of_seats, {}

    def watched(rows, column):
        if rows.first + len(rows) > rows.metadata.games and id(rows.metadata) not in held:
            held[id(rows.metadata)] = held_bytes()
        return of_seats(rows, column)

    def most_held(work, *words, **keywords):
        held.clear()
        work(*words, **keywords)
        return max(held.values())

    monkeypatch.setattr(Rows, "of_seats", watched)
    monkeypatch.setattr(runner, "COMPILED_CHUNK", CHUNK)
    for module in (runner, reader):
        monkeypatch.setattr(module, "BLOCK", 4 * CHUNK)
    options = {"players": "random,rush", "jobs": 1, "no_plots": True, **OWN[command]}
    few, many = (most_held(getattr(simcli, command), "wildcard", games=n, out=str(n), **options) for n in (FEW, MANY))
    assert many - few < 4 * (MANY - FEW)  # keeping one number for each game would take 8 bytes
    if command != "balance":  # whose report reads no rows
        few, many = (most_held(simcli.load_results, str(games)) for games in (FEW, MANY))
        assert many - few < 4 * (MANY - FEW)

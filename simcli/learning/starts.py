"""Several short trainings, of which only the best goes on.

In a long game between rivals, self-play settles early on one plan, and more of it only polishes that plan. Which plan
it is depends on chance.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace

from simcli.engine.rng import derive
from simcli.learning import assessment, cache
from simcli.learning.budgets import FEW_DECISIONS, Budget
from simcli.learning.player_file import SavedPlayer, if_current, unpack
from simcli.learning.tables import Arena, Table
from simcli.learning.training import SHARP, Training

EACH_START, REST = 0.13, 0.75  # shares of the budget
REST_START = 0.3  # see `Budget.start`
TRIAL_GAMES, CONTEST_GAMES = 16, 160


def are_worthwhile(arena: Arena, table: Table, untrained: SavedPlayer, budget: Budget) -> bool:
    if budget.starts == 1 or budget.games or table.one_side:
        return False
    (played,) = arena.play([replace(table.self_play(), recorded=(), count=TRIAL_GAMES)], untrained.pack(), b"", 500)
    return bool(played.rows.of_games("decisions").mean() > FEW_DECISIONS * table.plan.seats)


def best_of(
    arena: Arena,
    tables: Sequence[Table],
    untrained: SavedPlayer,
    budget: Budget,
    seed: int,
    advance: Callable[[float], None],
    checkpoint: str,
) -> SavedPlayer:
    """Each start meets the best so far. With a `checkpoint`, the cache keeps them in case of an interruption."""
    best = b""
    for number in range(budget.starts):
        name = f"{hashlib.sha256(f'{checkpoint} {number}'.encode()).hexdigest()}.npz"
        if (content := if_current(cache.read(name), tables[0].plan.game.folder) if checkpoint else None) is None:
            training = Training(arena, tables, untrained, budget.part(EACH_START), derive(seed, 100 + number))
            content = assessment.with_info(training.run(lambda _: None), temperature=SHARP, files=arena.files).pack()
            if checkpoint:
                cache.write(name, content)
        arena.files.update(unpack(content).info.files)
        longest = round(4 * unpack(content).info.decisions_per_game)
        if (
            not best
            or assessment.gain_over(arena, tables, content, best, CONTEST_GAMES, longest, lambda _: None).value > 0
        ):
            best = content
        advance((number + 1) / budget.starts)
    return unpack(best)

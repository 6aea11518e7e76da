"""Several short trainings from nothing, of which only the best goes on.

In a long game between rivals, self-play settles early on one plan, and more of it only polishes that plan. Which plan
it is depends on chance.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from simcli.engine.rng import derive
from simcli.learning import assessment
from simcli.learning.budgets import Budget
from simcli.learning.cache import Slot
from simcli.learning.config import CONFIG
from simcli.learning.player_file import SavedPlayer, unpack, with_info
from simcli.learning.setups import Setup, play
from simcli.learning.training import Advance, Training, shared_by
from simcli.learning.work import Work, together

TRIAL_GAMES, CONTEST_GAMES = 16, 160


def are_worthwhile(setup: Setup, untrained: SavedPlayer, budget: Budget) -> Work[bool]:
    if budget.restarts == 1 or budget.games or setup.one_side:
        return False
    (played,) = yield from play(
        [replace(setup.self_play(), recorded=(), count=TRIAL_GAMES)], untrained.pack(), b"", 500
    )
    return bool(played.rows.of_games("decisions").mean() > CONFIG.few_decisions * setup.plan.seats)


def best_of(
    setups: Sequence[Setup], untrained: SavedPlayer, budget: Budget, seed: int, advance: Advance, slot: Slot | None
) -> Work[SavedPlayer]:
    """Each meets the best so far. With a `slot`, the cache keeps them in case of an interruption."""

    def restart(number: int, advance: Advance) -> Work[bytes]:
        own = slot and slot.beside(f"restart {number}")
        if (content := own.player() if own else None) is None:
            training = Training(setups, untrained, budget.part(CONFIG.restart), derive(seed, 100 + number))
            content = with_info((yield from training.run(advance)), temperature=CONFIG.sharp_temperature).pack()
            if own:
                own.keep_player(content)
        return content

    best, *others = yield from together(map(restart, range(budget.restarts), shared_by(budget.restarts, advance)))
    for content in others:
        if (yield from assessment.gain_over(setups, content, best, CONTEST_GAMES)).value > 0:
            best = content
    files = {name: digest for each in (best, *others) for name, digest in unpack(each).info.files.items()}
    return with_info(unpack(best), files=files)

import numpy as np
import pytest

import simcli
from helpers import ROOT, cli, flat
from simcli.commands.run.course import decided_after, lead_changes
from simcli.learning.chances import Chances
from simcli.learning.traces import DECISIONS, SIDE, SIGNS, Trace, TraceTask
from simcli.plans.options import PlanOptions
from simcli.running.plan_player import PlanPlayer


@pytest.mark.compiled
@pytest.mark.parametrize(
    "options",
    [
        {"game": "wildcard", "rules": "fair"},
        {"game": "citadels"},
        {"game": f"{ROOT}/tests/commands/secrets_at_table.py:Race"},
    ],
)
def test_of_the_positions_with_some_chance_about_that_share_are_won(options):
    plan = PlanOptions(**options).plan()
    table = PlanPlayer(plan)
    traces = TraceTask(b"", 1, 1_600, False).play_games(table, 1_600).result
    model = Chances(traces[:400], table.game.kind(), len(table.lineup.labels))
    said = np.concatenate([model.of(each).ravel() for each in traces[400:]])
    won = np.concatenate([np.tile(each.wins, len(each.signs)) for each in traces[400:]])
    assert np.mean((said - won) ** 2) < 0.85 * won.var()
    for low in (0, 0.2, 0.4, 0.6, 0.8):
        alike = (low <= said) & (said <= low + 0.2)
        assert won[alike].mean() == pytest.approx(said[alike].mean(), abs=0.1)


def test_a_game_is_decided_once_its_winner_stays_ahead_and_a_lead_must_be_clear_to_change():
    first = np.array([0.5, 0.6, 0.49, 0.3, 0.85, 0.7, 0.9, 0.95])
    chances, signs = np.column_stack([first, 1 - first]), np.zeros((8, 2, len(SIGNS)))
    signs[..., SIDE], signs[..., DECISIONS] = [0, 1], np.arange(8)[:, None]
    assert decided_after(Trace(1, signs, 8, np.array([1.0, 0.0])), chances) == 6 / 8
    assert decided_after(Trace(1, signs, 8, np.array([0.0, 1.0])), chances) == 1
    assert lead_changes(chances, np.array([0, 1])) == 2


def test_run_names_games_to_watch():
    printed = flat(cli("run", "wildcard", "-n", 60, "--rules", "fair", "--out", "r").stdout)
    games = simcli.load_results("r").games.set_index("game")
    typical, longest, comeback = (int(part.split()[0]) for part in printed.split("simcli replay r ")[1:])
    assert abs(games.rounds[typical] - games.rounds.median()) <= 1
    assert games.rounds[longest] == games.rounds.max()
    assert games.outcome[comeback] == "win"
    assert "lead changes" not in printed


def test_with_learned_players_run_says_how_early_games_are_decided():
    results = simcli.run("wildcard", 40, players="learned", jobs=1)
    assert 0 <= results["course"]["decided_after"]["share"] <= 1
    assert "The lead changes" in flat(str(results))

"""Roles and teams, from a user's game to the files, tables and plots."""

import csv
import shutil
from pathlib import Path

import pytest

import simcli
from helpers import cli, flat, near_rate, write

HUNT = '''
    from simcli import Game, Rule

    class Hunt(Game):
        """The wolf in seat 1 wins on a low roll, and otherwise the village does."""

        min_seats, max_seats = 3, 6
        rules = [Rule("wolf.faces", 3, "The faces of a die on which the wolf wins.", 0, 6)]
        roles = ["wolf", "random"]
        teams = {"village": ["random"]}

        def setup(self, state):
            state.roles = ["wolf"] + ["random"] * (self.seats - 1)

        def actions(self, state, seat):
            return ["wait", "watch"]

        def apply(self, state, seat, action):
            state.finish(0 if state.roll() <= self.rules["wolf.faces"] else "village")
'''
NAMED = '''
    from simcli import Game

    class Named(Game):
        """The last seat has no role, and the first one wins."""

        min_seats = max_seats = {seats}
        roles = {roles!r}
        teams = {teams!r}

        def setup(self, state):
            state.roles = [*self.roles, None]

        def actions(self, state, seat):
            return ["wait", "watch"]

        def apply(self, state, seat, action):
            state.finish(0)
'''
QUICK = {"players": "random", "jobs": 1}


def named_game(roles, teams):
    return write("named.py", NAMED.format(seats=len(roles) + 1, roles=roles, teams=teams))


def texts(column):
    return [cell if isinstance(cell, str) else None for cell in column]


def test_a_run_finds_the_rates_of_the_die():
    results = simcli.run(write("hunt.py", HUNT), 1_200, set={"wolf.faces": 4}, **QUICK)
    (wolf, villager), (village,) = results["roles"], results["teams"]
    assert near_rate(wolf["win_rate"], 4 / 6, 1_200)
    assert village["win_rate"] == pytest.approx(1 - wolf["win_rate"]) == 3 * villager["win_rate"]
    assert [each["fair_share"] for each in (wolf, villager, village)] == pytest.approx([1 / 2, 1 / 6, 1 / 2])
    assert results.seats.groupby("role")["win"].mean()["wolf"] == pytest.approx(wolf["win_rate"])
    assert "The role wolf wins 1." in flat(str(results)) and "The team village wins 0." in flat(str(results))
    assert {"roles", "teams"} <= set(results.summary["table"])


def test_a_game_without_roles_has_no_such_columns():
    results = simcli.run(games=4, jobs=1)
    assert not {"role", "team"} & set(results.seats) and results["roles"] == results["teams"] == []


def test_a_sweep_over_seats_keeps_a_fair_team_game_flat():
    results = simcli.sweep(write("hunt.py", HUNT), vary=["seats=3,6"], games=500, **QUICK)
    assert [cell["roles"][1]["fair_share"] for cell in results["cells"]] == pytest.approx([1 / 4, 1 / 10])
    verdicts = {each["measure"]: each["verdict"] for each in results["effects"]}
    assert [verdicts[f"{name} win_rate"] for name in ("seat 1", "wolf", "role random", "village")] == ["flat"] * 4


def test_compare_finds_the_change_in_a_role():
    results = simcli.compare(write("hunt.py", HUNT), change={"wolf.faces": 5}, games=500, **QUICK)
    found = {each["measure"]: each for each in results["differences"]}
    assert near_rate(found["wolf win_rate"]["difference"], 2 / 6, 500)
    assert found["role random win_rate"]["significant"] and not found["random win_rate"]["difference"]


@pytest.mark.compiled  # the plots take time, so one pass is enough
def test_names_stay_text_and_are_read_back():
    roles, teams = ["NA", "=1+1", "$x{$", "<b>", 'a, "b"'], {"1": ["NA"], "-2": ["=1+1", "<b>"]}
    game = named_game(roles, teams)
    played = simcli.run(game, 6, out="run", **QUICK)
    for results in (played, simcli.load_results("run")):
        assert texts(results.seats["role"][:6]) == [*roles, None]
        assert texts(results.seats["team"][:6]) == ["1", "-2", None, "-2", None, None]
        assert [(each["role"], each["win_rate"]) for each in results["roles"]] == [(r, r == "NA") for r in roles]
    for name in ("seats.csv", "summary.csv"):
        rows = csv.reader(Path("run", name).read_text(encoding="utf-8").splitlines())
        assert not any(cell.startswith("=") or cell == "-2" for row in rows for cell in row)
    page = Path("run/report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;" in page and "<b>" not in page
    assert Path("run/roles.png").exists() and Path("run/teams.png").exists()


def test_replay_checks_the_role_and_report_refuses_an_unknown_one():
    game = named_game(["1", "2"], {})
    assert texts(simcli.run(game, 3, out="run", no_plots=True, **QUICK).seats["role"][:3]) == ["1", "2", None]
    assert "does not match" not in cli("replay", "run", 1, "--trust", game).output
    for folder, role in (("swapped", "2"), ("unknown", "3")):
        seats = shutil.copytree("run", Path(folder)) / "seats.csv"
        seats.write_text(
            seats.read_text(encoding="utf-8").replace("1,1,random,1,", f"1,1,random,{role},"), encoding="utf-8"
        )
    assert "does not match" in cli("replay", "swapped", 1, "--trust", game, status=1).output
    assert "it names an unknown role" in flat(cli("report", "unknown", status=2).output)

"""`simcli run` and `simcli.run`, from options to files."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import simcli
from helpers import ROOT, cli, cli_json, flat, process, write
from simcli.compiled import is_compiled

VARIED = ["--set", "game.turn_order=random", "--set", "battle.first_round=3", "--set", "production.miners=choose"]
EVERYONE = ["-p", "random,rush,economy,turtle,trader", *VARIED]


def rows(folder):
    return [Path(folder, name).read_bytes() for name in ("games.csv", "seats.csv", "actions.csv", "rounds.csv")]


def test_the_same_seed_gives_the_same_files_with_any_jobs_and_hash_seed():
    for jobs in (1, 2, 3):
        words = ["run", "-n", 60, *EVERYONE, "--jobs", jobs, "--out", jobs, "--no-plots"]
        process(*words, env={"PYTHONHASHSEED": str(jobs)})
    assert rows("1") == rows("2") == rows("3")
    cli("run", "-n", 60, *EVERYONE, "--seed", 1, "--out", "other", "--no-plots")
    assert not set(pd.read_csv("other/games.csv")["seed"]) & set(pd.read_csv("1/games.csv")["seed"])


@pytest.mark.compiled
def test_compiled_and_uncompiled_play_the_same_games():
    words = ["run", "-n", 200, *EVERYONE, "--json", "--no-plots", "--out"]
    fast = process(*words, "fast")
    slow = process(*words, "slow", env={"PYTHONPATH": os.pathsep.join([str(ROOT), str(ROOT / "strategies")])})
    assert (json.loads(fast.stdout)["compiled"], json.loads(slow.stdout)["compiled"]) == (True, False)
    assert (fast.stderr.count("slower"), slow.stderr.count("slower")) == (0, 1)
    assert rows("fast") == rows("slow")


def test_a_longer_run_starts_with_the_shorter_one():
    for games in (100, 1000):
        cli("run", "-n", games, "--out", games, "--no-plots")
    for name in ("games.csv", "seats.csv"):
        assert Path("1000", name).read_bytes().startswith(Path("100", name).read_bytes())


def test_other_players_and_rules_meet_the_same_deals():
    plain = simcli.run(games=12, jobs=1).seats.filter(like="dealt_")
    other = simcli.run(games=12, players="random", rules={"game.turn_order": "random"}, give="farm=1", jobs=1)
    assert plain.equals(other.seats.filter(like="dealt_"))


def test_the_json_agrees_with_the_rows():
    limit = ["--set", "game.max_rounds=3", "--set", "battle.first_round=2"]
    data = cli_json("run", "-n", 200, "-p", "turtle,random", "--seats", 5, *limit, "--out", "run")
    games, seats = pd.read_csv("run/games.csv"), pd.read_csv("run/seats.csv")
    assert (data["game"], data["games"], data["compiled"]) == ("wildcard", 200, is_compiled())
    assert data["outcomes"] == {
        name: (games["outcome"] == name).sum() for name in ("win", "draw", "unfinished", "loss")
    }
    assert 0 < data["outcomes"]["win"] < 200
    assert [row["win_rate"] for row in data["seats"]] == pytest.approx(seats.groupby("seat")["win"].mean().tolist())
    by_strategy = seats.groupby("strategy")["win"].mean()
    assert [row["strategy"] for row in data["strategies"]] == ["turtle", "random"]
    assert [row["win_rate"] for row in data["strategies"]] == pytest.approx(by_strategy[["turtle", "random"]].tolist())
    assert all(row["low"] <= row["win_rate"] <= row["high"] for row in data["seats"] + data["strategies"])
    assert data["fair_share"] == pytest.approx(data["outcomes"]["win"] / 200 / 5)


def test_a_shared_win_counts_a_share_each():
    rules = {"game.max_rounds": 1, "game.at_limit": "strongest", "battle.first_round": 2}
    position = {"hands": [{"soldier": 1, "attack": 1}] * 3 + [{}]}
    results = simcli.run(games=4, players="random", rules=rules, position=position, jobs=1)
    assert results.seats["win"].tolist() == [1 / 3, 1 / 3, 1 / 3, 0] * 4
    assert "repeats of only 1 distinct game" in flat(str(results))


def test_a_default_run_leaves_a_whole_folder_and_says_what_it_found():
    result = cli("run", "-n", 400)
    (folder,) = Path("results/runs").iterdir()
    plots = {f"{name}.png" for name in ("seats", "strategies", "strategy_by_seat", "length", "trades", "growth")}
    tables = {f"{name}.csv" for name in ("games", "seats", "actions", "rounds", "summary")}
    assert {path.name for path in folder.iterdir()} >= plots | tables
    header = json.loads((folder / "run.json").read_text(encoding="utf-8"))
    assert (header["format"], header["version"], header["command"]) == (3, simcli.__version__, "run")
    assert (header["game"], header["seed"], header["complete"], header["rules"]["army.catapult"]) == (
        "wildcard",
        0,
        True,
        5,
    )
    assert header["players"] == ["rush", "economy", "turtle", "trader"]
    for phrase in (
        "times its fair share",
        "out before their first turn",
        "deck is our guess",
        "simcli replay",
        str(folder),
    ):
        assert phrase in flat(result.stdout)
    assert "Playing: 100%" in result.stderr
    assert "Playing" not in cli("run", "-n", 400, "--quiet", "--no-plots").stderr


def test_the_line_up_comes_first_and_stays_out_of_the_json():
    result = cli("run", "-n", 4, "-p", "rush", "--set", "deck.gold=5", "--json", "--no-plots")
    assert json.loads(result.stdout)["games"] == 4
    assert "rush only plays itself" in flat(result.stderr)
    assert "deck.gold=5" in result.stderr
    assert "our guess" not in flat(cli("run", "-n", 4, "--set", "deck.gold=5", "--no-plots").stdout)


@pytest.mark.parametrize("options", [["-n", 1], ["-n", 3, "--set", "start.attack=0"], ["-n", 2, "--seats", 2]])
def test_the_smallest_runs_are_reported_too(options):
    assert "nan" not in cli("run", *options, "--out", "run").stdout
    assert json.loads(cli("report", "run", "--json", "--no-plots").stdout)["games"] == options[1]


def test_python_writes_nothing_unless_asked_and_reads_back_what_it_wrote(capfd):
    options = {"games": 30, "players": ["rush", "turtle"], "seats": 4, "rules": {"army.catapult": 4}, "seed": 1}
    results = simcli.run("wildcard", **options)
    assert not list(Path().iterdir())
    assert capfd.readouterr() == ("", "")
    stored = simcli.run("wildcard", **options, out="my run", no_plots=True, jobs=1)
    for other in (stored, simcli.load_results("my run")):
        assert other.data == results.data
        for name in ("games", "seats", "actions", "rounds", "summary"):
            pd.testing.assert_frame_equal(getattr(other, name), getattr(results, name))
            pd.testing.assert_frame_equal(pd.read_csv(f"my run/{name}.csv"), getattr(results, name))


def test_the_stored_command_repeats_the_run():
    options = {"players": "turtle(caution=2)", "against": "default", "forbid": "buy archer", "give": {"gold": 2}}
    simcli.run(games=20, rules={"trade": {"offers": ["3 food for 1 metal"]}}, seed=5, out="a", no_plots=True, **options)
    cli(
        *shlex.split(json.loads(Path("a/run.json").read_text(encoding="utf-8"))["repeat"])[1:],
        "--out",
        "b",
        "--no-plots",
    )
    assert rows("a") == rows("b")


def test_report_draws_a_stored_run_again():
    printed = cli("run", "-n", 50, "--out", "run").stdout
    before = {path.name: path.read_bytes() for path in Path("run").iterdir()}
    for name in ("seats.png", "summary.csv", "rounds.csv"):
        Path("run", name).unlink()
    assert cli("report", "run").stdout == printed
    assert {path.name: path.read_bytes() for path in Path("run").iterdir()} == before


@pytest.mark.parametrize("edit", [lambda lines: lines[:-1], lambda lines: [lines[0], *lines[:0:-1]], lambda lines: []])
def test_report_refuses_rows_that_were_edited(edit):
    cli("run", "-n", 9, "--out", "run", "--no-plots")
    path = Path("run/seats.csv")
    path.write_text("".join(edit(path.read_text(encoding="utf-8").splitlines(True))), encoding="utf-8")
    assert "seats.csv is not as simcli wrote it" in cli("report", "run", status=2).stderr


def test_a_stored_run_is_kept_and_overwriting_spares_other_files():
    cli("run", "-n", 8, "--out", "run")
    write("run/notes.txt", "mine")
    before = rows("run")
    assert "--overwrite" in cli("run", "-n", 4, "--out", "run", status=2).stderr
    cli("run", "-n", 4, "-p", "rsh", "--out", "run", "--overwrite", status=2)
    assert rows("run") == before
    cli("run", "-n", 4, "--out", "run", "--overwrite", "--no-plots")
    assert (len(pd.read_csv("run/games.csv")), Path("run/notes.txt").read_text(encoding="utf-8")) == (4, "mine")
    assert not list(Path("run").glob("*.png"))


def test_somebody_elses_file_is_never_replaced():
    write("sheet/games.csv", "mine")
    assert "simcli did not write it" in cli("run", "-n", 4, "--out", "sheet", status=2).stderr
    assert {path.name: path.read_text(encoding="utf-8") for path in Path("sheet").iterdir()} == {"games.csv": "mine"}


def test_help_shows_examples_and_imports_nothing_heavy():
    code = "import sys; from simcli.cli.main import main\ntry: main(['--help'])\nfinally: print(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "Examples:" in printed
    assert not {"pandas", "numpy", "matplotlib", "scipy"} & set(printed.split())
    assert cli("--version").stdout == f"simcli {simcli.__version__}\n"

"""No command replaces or deletes a file that it did not write, that was edited since, or that it reads."""

import os
import shutil
from pathlib import Path

import pytest

import simcli
from helpers import ROOT, cli, csv_files, flat

RUN = ["run", "wildcard", "--out", "run", "--no-plots", "--jobs", 1, "-n", 8]
EVOLVE = ["evolve", "wildcard", "--trials", 2, "-n", 4, "--out", "evolved", "--no-plots", "--jobs", 1]


def everything(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def edit(path):
    with Path(path).open("a", encoding="utf-8") as file:
        file.write("# mine\n")


def test_an_export_replaces_only_an_earlier_export():
    cli(*RUN)
    Path("notes.json").write_text("{}", encoding="utf-8")
    for at in (1, 2):
        cli("replay", "run", 1, "--export", "at.json", "--at", at)
    edit("at.json")
    before = everything(".")
    for name in ("notes.json", "run/run.json", "at.json"):
        assert f"{name} exists" in cli("replay", "run", 1, "--export", name, status=2).stderr
    assert everything(".") == before


@pytest.mark.parametrize("option", ["--overwrite", "--resume"])
@pytest.mark.parametrize("name", ["summary.csv", "games.csv"])
def test_an_edited_table_is_kept(name, option):
    cli(*RUN)
    edit(f"run/{name}")
    before = everything("run")
    assert name in cli(*RUN, option, status=2).stderr
    assert everything("run") == before


def test_report_passes_over_an_edited_table():
    cli(*RUN)
    edit("run/summary.csv")
    Path("run/actions.csv").unlink()
    assert "not replaced: summary.csv" in flat(cli("report", "run", "--no-plots").stdout)
    assert Path("run/summary.csv").read_text(encoding="utf-8").endswith("# mine\n") and Path("run/actions.csv").exists()


@pytest.mark.compiled
def test_a_strategy_file_that_was_edited_or_is_being_played_is_kept():
    cli(*EVOLVE)
    cli(*EVOLVE, "--resume")
    before = everything("evolved")
    assert "read by this very command" in cli(*EVOLVE, "-p", "evolved/strategy.toml", "--overwrite", status=2).stderr
    assert everything("evolved") == before
    edit("evolved/strategy.toml")
    for option in ("--overwrite", "--resume"):
        assert "strategy.toml was edited" in cli(*EVOLVE, option, status=2).stderr
    Path("evolved/strategy.toml").rename("mine.toml")
    cli(*EVOLVE, "--overwrite")


def test_in_a_folder_without_digests_a_newer_file_counts_as_edited():
    shutil.copytree(ROOT / "tests/stored/format_1/wildcard", "run")
    for path in Path("run").iterdir():
        os.utime(path, (1e9, 1e9))
    edit("run/rounds.csv")
    assert "rounds.csv was edited" in cli(*RUN, "--overwrite", status=2).stderr
    Path("run/rounds.csv").unlink()
    cli(*RUN, "--overwrite")


def test_a_file_that_cannot_be_replaced_ends_no_run(monkeypatch):
    """As on Windows, while another program has it open."""
    simcli.run("wildcard", 3, out="free", no_plots=True, jobs=1)
    replace, write_bytes = os.replace, Path.write_bytes

    def unless_open(call, names):
        def attempt(*arguments):
            if any(isinstance(each, Path) and each.name in names and each.exists() for each in arguments):
                raise PermissionError(13, "The file is in use")
            return call(*arguments)

        return attempt

    monkeypatch.setattr(os, "replace", unless_open(replace, ("totals.json", "run.json", "summary.csv")))
    assert simcli.run("wildcard", 3, out="run", no_plots=True, jobs=1)["games"] == 3
    assert csv_files("run") == csv_files("free") and simcli.load_results("run")["games"] == 3
    monkeypatch.setattr(Path, "write_bytes", unless_open(write_bytes, ("summary.csv",)))
    assert "another program has them open: summary.csv" in flat(cli("report", "run", "--no-plots").stdout)

"""Real processes, stopped at random moments."""

import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import simcli
from helpers import cli, csv_files, has_ended, write

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.compiled

QUIET = ["--no-plots", "--quiet", "--jobs", "2"]
STUCK = """
import pathlib
from simcli import Strategy

class Stuck(Strategy):
    def choose(self, view, legal):
        pathlib.Path("stuck").touch()
        return 10 ** 10 ** 10  # holds the interpreter, as a compiled loop does
"""


@pytest.fixture
def start():
    started = []

    def start(*words, **options):
        command = [sys.executable, "-m", "simcli", *map(str, words), *QUIET]
        started.append(
            subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options)
        )
        return started[-1]

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # a child would inherit an ignored one
    yield start
    signal.signal(signal.SIGINT, handler)
    for each in started:
        each.kill()
        each.wait()
        each.stderr.close()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def stored_games(folder):
    return max(
        (json.loads(path.read_text(encoding="utf-8"))["games"] for path in Path(folder).rglob("totals.json")), default=0
    )


def stop(run, number):
    """Returns its standard error, once its workers are gone too."""
    workers = psutil.Process(run.pid).children()
    assert workers
    run.send_signal(number)
    run.wait(60)
    wait_until(lambda: all(has_ended(each.pid) for each in workers))
    return run.stderr.read()


@pytest.mark.parametrize(
    ("words", "signals"),
    [
        (["run"], ["SIGKILL", "SIGINT", "SIGKILL"]),
        (["compare", "wildcard", "--change", "army.catapult=6"], ["SIGTERM", "SIGKILL"]),
    ],
    ids=["run", "compare"],
)
def test_any_signal_at_any_moment_loses_nothing(words, signals, start):
    rng, games = random.Random(words[0]), 0
    for name in signals:
        run = start(*words, "-n", "1e8", "--out", "parts", "--resume")
        wanted = games + rng.randrange(1, 2_000)
        wait_until(lambda: stored_games("parts") >= wanted)  # noqa: B023
        time.sleep(rng.random() * 0.02)
        said = stop(run, getattr(signal, name))
        if name != "SIGKILL":
            assert run.returncode == 130
            assert "Interrupted" in said and "--resume" in said and "Traceback" not in said
        games = stored_games("parts")
        assert games >= wanted
        assert "incomplete" in cli("report", "parts", "--no-plots").stdout
    cli(*words, "-n", games + 500, "--out", "parts", "--resume", *QUIET)
    cli(*words, "-n", games + 500, "--out", "whole", *QUIET)
    assert csv_files("parts") == csv_files("whole")
    assert not list(Path("parts").rglob(".*"))


def test_a_full_disk(start):
    """A limit on the size of files stands in for it: a write then fails halfway."""
    limit = 300_000
    run = start(
        "run", "-n", 4000, "--out", "parts", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit,) * 2)
    )
    said = run.communicate()[1]
    assert run.returncode == 1
    assert "seats.csv" in said and "--resume" in said and "Traceback" not in said
    games = len(simcli.load_results("parts").games)
    assert 0 < games < 4000
    assert Path("parts/seats.csv").read_text(encoding="utf-8").count("\n") == 1 + 4 * games
    cli("run", "-n", 4000, "--out", "parts", "--resume", *QUIET)
    cli("run", "-n", 4000, "--out", "whole", *QUIET)
    assert csv_files("parts") == csv_files("whole")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a worker ends only once its interpreter is free")
def test_one_run_holds_its_folder_and_takes_a_stuck_worker_with_it(start):
    words = ["compare", "wildcard", "--change", "army.catapult=9", "-p", write("stuck.py", STUCK)]
    run = start(*words, "--out", "out")
    wait_until(Path("stuck").exists)
    header = Path("out/run.json").read_bytes()
    for second in ([*words, "--out", "out", "--resume"], ["run", "--out", "out/before", "--overwrite"]):
        assert "Another simcli" in cli(*second, status=2).stderr
    assert "Another simcli" in cli("report", "out").stdout
    assert Path("out/run.json").read_bytes() == header
    stop(run, signal.SIGKILL)
    cli("run", "-n", 4, "--out", "out", "--overwrite", *QUIET)
    assert not [name for name in os.listdir("out") if name.startswith(".") or name == "before"]

"""Real `dask scheduler` and `dask worker` processes, all on loopback."""

import contextlib
import hashlib
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import simcli
from helpers import cli, csv_files, flat, has_ended, write
from simcli.loading.source import Source
from simcli.running.dask import versions

# Even without a dashboard Dask starts a web server, by default on every interface.
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
GAME = """
    import simcli
    from parts.deck import HAND

    class Draw(simcli.Game):
        sheet = "cards.csv"

        def actions(self, state, seat):
            return HAND

        def apply(self, state, seat, action):
            state.scores[seat] += self.card(action).worth + state.roll()
            if state.scores[seat] > 20:
                state.finish()
            state.next_turn()
"""
BOT = """
    import random
    from simcli import Strategy

    class Bot(Strategy):
        def __init__(self, fault=""):
            self.fault = fault

        def choose(self, view, legal):
            import helper
            helper.misbehave(self.fault)
            return random.choice(legal)
"""
HELPER = """
    import os, pathlib, time

    def misbehave(fault):
        if fault == "raise":
            return 1 / 0
        if fault == "die":
            os._exit(3)
        while fault == "hang": pass
        while fault == "wait" and "GATE" in os.environ:
            pathlib.Path(os.environ["GATE"]).write_text(str(os.getpid()))
            time.sleep(600)
"""
# Takes the user's folder away once the plan is made, as the workers here share this machine's disk.
HIDING = """
import os, sys
import simcli
from simcli.running.dask.cluster import Cluster

def run(self, tasks, run=Cluster.run):
    os.rename("mine", "hidden")
    try:
        yield from run(self, tasks)
    finally:
        os.rename("hidden", "mine")

Cluster.run = run
"""


def until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


class Dask:
    def __init__(self, folder):
        self.folder, self.processes = folder, []

    def start(self, *words, ready, **env):
        log = self.folder / f"{len(self.processes)}.log"
        env = {**os.environ, "DASK_TEMPORARY_DIRECTORY": str(self.folder), **env}
        with log.open("w", encoding="utf-8") as file:
            command = [sys.executable, "-m", "dask", *words, *LOOPBACK]
            self.processes.append(subprocess.Popen(command, cwd=self.folder, env=env, stdout=file, stderr=file))
        until(lambda: ready in log.read_text(encoding="utf-8") or self.processes[-1].poll() is not None)
        assert self.processes[-1].poll() is None, log.read_text(encoding="utf-8")
        return self.processes[-1]

    def scheduler(self):
        # With no failures allowed, Dask gives up on a task when its first worker dies.
        words = ["scheduler", "--port", "0", "--scheduler-file", "scheduler.json"]
        self.start(*words, ready="Scheduler at", DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES="0")
        file = self.folder / "scheduler.json"
        until(lambda: file.exists() and file.read_text(encoding="utf-8").endswith("}"))
        self.address = json.loads(file.read_text(encoding="utf-8"))["address"]

    def worker(self, threads=1, **env):
        return self.start("worker", self.address, "--no-nanny", f"--nthreads={threads}", ready="Registered to", **env)

    def stop(self):
        for each in self.processes:
            each.kill()
            each.wait()


@pytest.fixture
def dask(tmp_path_factory):
    cluster = Dask(tmp_path_factory.mktemp("elsewhere"))
    try:
        cluster.scheduler()
        yield cluster
    finally:
        cluster.stop()


@contextlib.contextmanager
def running(*words):
    command = [sys.executable, "-m", "simcli", *map(str, words), "--no-plots"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def users_files():
    write("mine/draw.py", GAME)
    write("mine/cards.csv", "card,worth\nlow,1\nhigh,3\n")
    write("mine/parts/deck.py", "from . import names\nHAND = names.ALL")
    write("mine/parts/names.py", "ALL = ['low', 'high']")
    write("mine/bot.py", BOT)
    write("mine/helper.py", HELPER)


@pytest.mark.compiled
def test_a_cluster_plays_the_games_of_a_local_run_with_the_users_own_code(dask, monkeypatch):
    from simcli.running.dask.cluster import Cluster

    worker = dask.worker(threads=2)
    users_files()
    monkeypatch.setattr(Cluster, "run", Cluster.run)
    exec(HIDING, {})
    commands = [
        ["run", "wildcard", "-n", 3000, "--seed", 5],
        ["sweep", "mine/draw.py", "--vary", "card.high.worth=2,9", "-n", 60, "-p", "mine/bot.py,random"],
    ]
    for words in commands:
        cli(*words, "--no-plots", "--out", f"here/{words[0]}", "--jobs", 1)
        cli(*words, "--no-plots", "--out", f"there/{words[0]}", "--cluster", dask.address)
    assert csv_files("there") == csv_files("here")

    def failure(fault, *more):
        return cli(
            "run", "-n", 4, *more, "-p", f"mine/bot.py(fault='{fault}')", "--cluster", dask.address, status=1
        ).stderr

    assert "helper.py, line 5: return 1 / 0" in failure("raise")
    assert "status 3" in failure("die")
    assert "helper.py, line 8: while" in failure("hang", "--move-timeout", 1)

    script = """
import helper

class Mine(simcli.Strategy):
    def __init__(self, divisor=1):
        self.divisor = divisor

    def choose(self, view, legal):
        helper.misbehave("")
        return legal[0 // self.divisor]

there = simcli.run(games=12, players=[Mine, "rush"], cluster=sys.argv[1])
print(there.seats.equals(simcli.run(games=12, players=[Mine, "rush"], jobs=1).seats))
simcli.run(games=2, players=Mine(0), cluster=sys.argv[1])
"""
    command = [sys.executable, write("mine/script.py", HIDING + script), dask.address]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.stdout == "True\n", done.stderr
    assert "script.py, line 22: return legal[0 // self.divisor]" in done.stderr
    assert worker.poll() is None
    until(lambda: not psutil.Process(worker.pid).children())


@pytest.mark.compiled
def test_a_data_file_travels_with_its_game(dask):
    dask.worker(threads=1)
    write("mine/prize.txt", "7")
    game = """
        import simcli

        PRIZE = int(open("mine/prize.txt").read())

        class Prize(simcli.Game):
            def actions(self, state, seat):
                return ["take"]

            def apply(self, state, seat, action):
                state.scores[seat] = PRIZE
                state.finish()
    """
    results = simcli.run(write("mine/prize.py", game), games=4, players="random", cluster=dask.address)
    assert set(results.seats.score) == {0, 7}


@pytest.mark.compiled
def test_a_run_outlives_its_worker_and_no_game_outlives_its_run(dask, tmp_path):
    users_files()
    gate = tmp_path / "gate"
    words = ["run", "-n", 40, "-p", "mine/bot.py(fault='wait'),rush"]

    def waiting_child():
        pid = int(until(lambda: gate.exists() and gate.read_text(encoding="utf-8")))
        gate.unlink()
        return pid

    with running(*words, "--cluster", dask.address) as client:
        assert "has no workers" in client.stderr.readline()
        doomed = dask.worker(GATE=str(gate))
        child = waiting_child()
    until(lambda: has_ended(child))
    assert doomed.poll() is None

    with running(*words, "--cluster", dask.address, "--out", "there") as client:
        child = waiting_child()
        doomed.kill()
        dask.worker()
        assert client.wait(120) == 0, client.stderr.read()
    until(lambda: has_ended(child))
    cli(*words, "--no-plots", "--out", "here", "--jobs", 1)
    assert csv_files("there") == csv_files("here")


@pytest.mark.compiled
def test_a_worker_with_another_simcli_is_named_whenever_it_joins(dask, tmp_path):
    other = tmp_path / "other"
    shutil.copytree(Path(simcli.__file__).parent, other / "simcli", ignore=shutil.ignore_patterns("*.so", "*.pyc"))
    write(other / "simcli/version.py", '__version__ = "0.0.7"')
    users_files()
    gate = tmp_path / "gate"
    dask.worker(GATE=str(gate))
    with running("run", "-n", 40, "-p", "mine/bot.py(fault='wait')", "--cluster", dask.address) as client:
        until(gate.exists)
        dask.worker(PYTHONPATH=str(other))
        assert client.wait(120) == 2
        message = f"has simcli 0.0.7, but this machine has simcli {simcli.__version__}"
        assert message in flat(client.stderr.read())
    assert message in flat(cli("run", "--cluster", dask.address, "--out", "run", status=2).stderr)
    assert not Path("run").exists()


@pytest.mark.compiled
def test_an_unreachable_scheduler_is_named(monkeypatch):
    monkeypatch.setattr("simcli.running.dask.client.CONNECT_SECONDS", 0.6)
    for listening, reason in [(False, "(connection refused|no answer)"), (True, "no answer")]:
        with socket.socket() as held:
            held.bind(("127.0.0.1", 0))
            if listening:
                held.listen()
            address = f"127.0.0.1:{held.getsockname()[1]}"
            error = flat(cli("run", "--cluster", address, status=2).stderr)
        assert re.search(f"Cannot reach a Dask scheduler at tcp://{address}: {reason}", error)


def test_a_malformed_address_and_a_missing_dask_are_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed.versions", None)
    for address in ["", "127.0.0.1", "127.0.0.1:0", "127.0.0.1:70000", "http://127.0.0.1:1", "127.0.0.1:x", 8786]:
        with pytest.raises(simcli.InputError, match="HOST:PORT"):
            simcli.run(cluster=address)
    with socket.socket() as held, pytest.raises(simcli.InputError, match=r"pip install '\.\[cluster\]'"):
        held.bind(("127.0.0.1", 0))
        simcli.run(cluster=f"127.0.0.1:{held.getsockname()[1]}")


def test_an_edit_under_the_same_version_number_is_a_difference(tmp_path, monkeypatch):
    file = Path(write("engine_copy/__init__.py", ""))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(versions, "PACKAGES", ["engine_copy"])
    found = []
    for text in [b"A = 1\n", b"A = 1\r\n", b"A = 2\n"]:
        file.write_bytes(text)
        found.append(versions.on_disk())
    assert versions.difference(found[0], found[1]) is None
    assert "other simcli code" in versions.difference(found[0], found[2])
    assert "has Python 2.7" in versions.difference(found[0], {**found[0], "Python": "2.7"})


def test_neighbours_are_stored_by_hash_and_those_of_one_name_stay_apart():
    text = """
        import csv, simcli, taste

        class Bot(simcli.Strategy):
            def choose(self, view, legal):
                import taste as later
                return taste.PICK, later.PICK
    """

    def load(folder, pick):
        write(f"{folder}/taste.py", f"PICK = {pick}")
        write(f"{folder}/csv.py", "raise SystemExit")
        return Source.from_file(write(f"{folder}/bot.py", text), "", simcli.Strategy, "strategy")

    sources = [load("a", 1), load("b", 2), load("a", 3)]
    assert [source.load()().choose(None, []) for source in sources] == [(1, 1), (2, 2), (3, 3)]
    stored = sources[0].stored()
    assert stored["neighbours"] == {"taste.py": hashlib.sha256(b"PICK = 1").hexdigest()}
    assert Source.from_stored(stored) == sources[0] != sources[2]
    del stored["neighbours"]
    assert Source.from_stored(stored).sha256 == sources[0].sha256

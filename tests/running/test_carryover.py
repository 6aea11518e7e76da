"""One game does not touch the next, one command gives the same bytes, and nothing hangs before the games begin."""

import subprocess
import sys
from pathlib import Path

import pytest

import simcli
from helpers import cli, cli_json, csv_files, flat, process, write
from simcli import PlayError

GAME = """
import dataclasses, functools, itertools, random
from simcli import Game, Rule, Strategy

{top}

class Grab(Game):
    min_seats = max_seats = 2
    mix = ["random"]
    rules = [Rule("prize", 1, "points for a field")]
    shared = [0] * 9

    def __init__(self):
        self.own = [0] * 9

    def setup(self, state, spare=[0] * 9):
        state.board, state.prize = [0] * 9, self.rules["prize"]
        {setup}

    def actions(self, state, seat):
        return [("take", field) for field in range(9)]

    def apply(self, state, seat, action):
        if not state.board[action[1]]:
            state.board[action[1]] = 1
            state.scores[seat] += state.prize
        {apply}
        state.next_turn()
        if state.round > 4:
            state.finish()
"""


def grab(top="", setup="pass", apply="pass"):
    return write("grab.py", GAME.format(top=top, setup=setup, apply=apply))


CARD = "@dataclasses.dataclass\nclass Card:\n    uses: int = 0\nCARDS = (Card(),)"
LEAKS = {
    "a module's list": ({"top": "BOARD = [0] * 9", "setup": "state.board = BOARD"}, "BOARD"),
    "the class": ({"setup": "state.board = self.shared"}, "Grab.shared"),
    "the game object": ({"setup": "state.board = self.own"}, "self.own"),
    "a default argument": ({"setup": "state.board = spare"}, "a default argument of setup"),
    "a card": ({"top": CARD, "apply": "CARDS[0].uses += 1; state.scores[seat] += CARDS[0].uses < 5"}, "CARDS"),
    "a counter": ({"top": "N = 0", "setup": "global N; N += 1; state.scores[0] = int(N > 3)"}, "N"),
    "a cached list": (
        {"top": "@functools.cache\ndef new():\n    return [0] * 9", "setup": "state.board = new()"},
        "new",
    ),
    "a generator": ({"top": "DICE = random.Random(1)", "setup": "state.scores[0] = DICE.random()"}, "DICE"),
    "an iterator": ({"top": "TURNS = itertools.count()", "setup": "state.scores[0] = next(TURNS)"}, "TURNS"),
}


@pytest.mark.parametrize("leak", LEAKS)
def test_what_outlives_a_game_stops_the_run_every_time(leak):
    parts, name = LEAKS[leak]
    for _ in range(2):
        with pytest.raises(PlayError, match=f"Something outlives a game.*changed {name}"):
            simcli.run(grab(**parts), games=40, jobs=1)


@pytest.mark.compiled
@pytest.mark.parametrize("leak", LEAKS)
def test_check_finds_what_outlives_a_game(leak):
    checks = simcli.check(grab(**LEAKS[leak][0]), games=6, seats=2, jobs=1)["checks"]
    assert "games_leave_nothing_behind" in {each["check"] for each in checks if each["breach"]}


@pytest.mark.parametrize(
    "command",
    [["run"], ["value"], ["balance"], ["tournament", "-p", "random,greedy"], ["compare", "--change", "prize=2"]],
    ids=lambda words: words[0],
)
def test_no_command_gives_a_result_then(command):
    stopped = cli(command[0], grab(**LEAKS["a module's list"][0]), *command[1:], "-n", 20, "--out", "out", status=1)
    assert "outlives a game" in stopped.stderr and "%" not in stopped.stdout
    assert "outlives a game" in cli("report", "out", status=2).stderr


def test_a_cache_is_harmless_unless_it_outlives_its_rules():
    game = grab("PRIZES = {}", "state.prize = PRIZES.setdefault('field', state.prize)")
    assert simcli.run(game, games=60, jobs=1)["games"] == 60
    with pytest.raises(PlayError, match="changed PRIZES"):
        simcli.sweep(
            grab("PRIZES = {} ", "state.prize = PRIZES.setdefault('a', state.prize)"), {"prize": [1, 2]}, jobs=1
        )
    game = grab("@functools.cache\ndef square(n):\n    return n * n", apply="state.scores[seat] += square(action[1])")
    assert simcli.run(game, games=60, jobs=1)["games"] == 60 and simcli.check(game, games=2).passed


BOTS = """
class Learner(Strategy):
    games = []
    def __init__(self):
        self.games.append(1)
    def choose(self, view, legal):
        return legal[(len(self.games) // 3 + view.round) % 9]

class Logger(Strategy):
    moves = []
    def choose(self, view, legal):
        self.moves.append(view.round)
        return self.rng.choice(legal)
"""


def test_a_strategy_that_remembers_earlier_games_is_named():
    assert cli_json("run", grab(BOTS), "-p", "Learner,Logger", "-n", 40, "--out", "run")["remembering"] == ["Learner"]
    assert "the play of Learner depends on earlier games" in flat(cli("report", "run", "--no-plots").stdout)


def test_looking_for_that_leaves_no_trace():
    class Logger(simcli.Strategy):
        moves = []  # noqa: RUF012

        def choose(self, view, legal):
            self.moves.append(view.round)
            return legal[0]

    assert "remembering" not in simcli.run(grab(), games=30, players=Logger, seats=2, jobs=1).data
    assert len(Logger.moves) == 30 * 8


SETS = {
    "top": "GOODS = {'gold', 'silver', 'wood', 'mud', 'salt', 'clay'}",
    "setup": "[setattr(state, good, state.per_seat(len(good))) for good in GOODS]; state.goods = list(GOODS)",
    "apply": "state.scores[seat] += len(state.goods[seat]) * action[1]",
}


@pytest.mark.compiled
def test_the_order_of_a_set_changes_no_byte():
    script = f"import simcli, sys; simcli.run({grab(**SETS)!r}, 20, jobs=2, no_plots=True, out=sys.argv[1])"
    for seed in ("1", "2"):
        process("run", "grab.py", "-n", 20, "--no-plots", "--out", f"cli{seed}", env={"PYTHONHASHSEED": seed})
        subprocess.run(["env", f"PYTHONHASHSEED={seed}", sys.executable, "-c", script, f"api{seed}"], check=True)
    assert csv_files("cli1") == csv_files("cli2") == csv_files("api1") == csv_files("api2")


@pytest.mark.compiled
def test_check_names_the_order_of_a_set():
    assert "the order of a set decides" in flat(cli("check", grab(**SETS), "-n", 2, status=1).stdout)
    cli("check", grab(SETS["top"], "state.goods = set(GOODS)"), "-n", 2)


@pytest.mark.compiled
@pytest.mark.parametrize(
    ("parts", "line"),
    [
        ({"top": "import time; time.sleep(500)"}, 4),
        ({"setup": "while True: pass"}, 17),
        ({"apply": "while state.round == 3: pass"}, 26),
        ({"top": "class Slow(Strategy):\n  def __init__(self):\n    while True: pass\n  def choose(self, *_): 0"}, 6),
    ],
    ids=["loading", "setup", "apply", "a strategy"],
)
def test_the_time_limit_covers_loading_and_trial_games(parts, line):
    players = ["-p", "Slow"] if "Slow" in str(parts) else []
    error = cli("run", grab(**parts), *players, "--move-timeout", 0.5, status=(1, 2)).stderr
    assert "took more than 0.5 s" in error and f"grab.py, line {line}:" in error


READS = "import pathlib\ndef prize():\n    return int((pathlib.Path(__file__).parent / 'data.json').read_text())"


@pytest.mark.parametrize(
    "parts",
    [
        {"top": READS + "\nPRIZE = prize()", "setup": "state.prize = PRIZE"},
        {"top": READS, "setup": "state.prize = prize()"},
    ],
    ids=["when loaded", "in play"],
)
def test_a_data_file_counts_as_source(parts):
    Path("data.json").write_text("1", encoding="utf-8")
    again = ["run", grab(**parts), "--out", "run", "--resume", "--no-plots", "--jobs", 1, "-n"]
    cli(*again, 4)
    cli(*again, 8)
    before = simcli.run("grab.py", games=4, jobs=1).seats["score"].sum()
    Path("data.json").write_text("10", encoding="utf-8")
    assert "the data file data.json was edited" in cli(*again, 12, status=2).stderr
    assert "data.json is not the same" in cli("replay", "run", 1, "--trust", "grab.py", status=1).stderr
    assert simcli.run("grab.py", games=4, jobs=1).seats["score"].sum() == 10 * before


def test_a_log_is_no_source():
    game = grab(apply="open('log.txt', 'a').write('.'); open('log.txt').read()")
    for games in (4, 8):
        cli("run", game, "--out", "run", "--resume", "--no-plots", "-n", games)

"""`evolve`, and the strategy files that it writes."""

import json
import shlex
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import simcli
from helpers import Z_999, cli, cli_json, flat, write
from simcli.errors import InputError
from simcli.experiments.evolving import search_space
from simcli.loading.players import find_player
from simcli.stats.paired import at_its_tables, of_blocks
from synthetic import Lottery

SHORT = ["--set", "game.max_rounds=1", "-n", 2, "--trials", 3]
BOTS = '''
    from simcli import Strategy
    from simcli_strategies.wildcard import Rush

    class Sleepy(Rush):
        """Plays well only at a dose near 7."""

        ranges = {"dose": (0, 10)}

        def __init__(self, dose: float = 1.0):
            super().__init__()
            self.dose = dose

        def choose(self, view, legal):
            return super().choose(view, legal) if abs(self.dose - 7) < 1.5 else legal[0]

    class Placebo(Strategy):
        def __init__(self, dose=4, chance=0.5, brave=False, word="none"):
            self.dose = dose

        def choose(self, view, legal):
            return self.rng.choice(legal)

    class Bare(Strategy):
        def choose(self, view, legal):
            return legal[0]
'''


def test_ranges_are_declared_or_guessed():
    class Declared(simcli.Strategy):
        ranges = {"depth": (1, 9), "greed": (0, 1), "memory": (0, 60), "kept": (0, 3)}  # noqa: RUF012

        def __init__(self, depth=2, greed=1, memory: int | None = None, kept=1, bold=False, other=3.0): ...

    class Undeclared(simcli.Strategy):
        def __init__(self, depth=8, chance=0.5, weight=-2.0, word="a", unknown=None): ...

    def found(strategy, fixed=()):
        return [
            (k.name, k.kind, k.low, k.high, k.start, k.guessed) for k in search_space.tunable(strategy, "it", fixed, {})
        ]

    assert found(Declared, ["kept"]) == [
        ("depth", "int", 1, 9, 2, False),
        ("greed", "float", 0, 1, 1, False),
        ("memory", "int", 0, 60, None, False),
        ("bold", "flag", 0, 1, False, False),
    ]
    assert found(Undeclared) == [
        ("depth", "int", 2, 32, 8, True),
        ("chance", "float", 0, 1, 0.5, True),
        ("weight", "float", -8, -0.5, -2, True),
    ]


def test_a_lead_at_one_table_has_an_honest_interval():
    lottery = Lottery([1, 1, 1, 1], [2, 1], players="rush", against="turtle")
    rng, runs = np.random.default_rng(0), 400
    leads = [at_its_tables(None, lottery.rows(rng, 400)).leads()[0].estimate for _ in range(runs)]
    covered = sum(lead.low <= 2 / 5 - 1 / 5 <= lead.high for lead in leads)
    assert abs(covered / runs - 0.95) <= Z_999 * (0.95 * 0.05 / runs) ** 0.5


def test_equal_blocks_give_the_paired_t_test():
    taken = np.random.default_rng(1).binomial(500, [0.4, 0.3], (8, 2))
    lead = of_blocks("option", np.stack([np.full((8, 2), 500), taken], axis=2).astype(float)).estimate
    expected = stats.ttest_rel(*(taken.T / 500))
    assert lead.value / lead.variance**0.5 == pytest.approx(expected.statistic)
    assert lead.freedom == expected.df


@pytest.mark.compiled
def test_it_finds_a_planted_optimum():
    write("bots.py", BOTS)
    results = simcli.evolve("wildcard", players="bots.py:Sleepy", against="random", games=40, trials=24, jobs=1)
    assert abs(results["winner"]["dose"] - 7) < 1.5
    assert results["gain"]["verdict"] == "ahead"
    assert "It raises dose from 1" in flat(repr(results))
    assert not Path("results").exists()


def test_a_users_strategy_is_tuned_saved_and_replayed():
    write("project/bots.py", BOTS)
    spec = "project/bots.py:Placebo(chance=0.25, word='none')"
    printed = flat(
        cli(
            "evolve",
            "wildcard",
            "-p",
            spec,
            "--against",
            "random",
            "--jobs",
            1,
            *SHORT,
            "--out",
            "project/out",
            "--no-plots",
        ).stdout
    )
    assert 'ranges = {"dose": (1, 16)}' in printed
    assert "found nothing better" in printed
    shutil.move("project", "moved")
    saved = tomllib.loads(Path("moved/out/strategy.toml").read_text(encoding="utf-8"))
    assert saved["file"] == "../bots.py"
    assert saved["parameters"] == {"chance": 0.25, "word": "none", "dose": 4, "brave": False}
    cli("run", "-p", "moved/out/strategy.toml,rush", "-n", 2, "--out", "run", "--no-plots")
    assert "--trust" in cli("replay", "run", 1, status=2).output
    assert "evolved Placebo" in cli("replay", "run", 1, "--trust", "moved/bots.py").stdout


def test_results_repeat_with_any_jobs_and_from_the_folder():
    first = cli_json("evolve", "wildcard", *SHORT, "--jobs", 2, "--out", "a")
    assert cli_json("report", "a") == first
    repeat = shlex.split(json.loads(Path("a/run.json").read_text(encoding="utf-8"))["repeat"])[1:]
    assert cli_json(*repeat, "--jobs", 1, "--out", "b") == {**first, "folder": "b"}

    def seeds(name):
        return set(np.loadtxt(f"a/{name}/games.csv", delimiter=",", skiprows=1, usecols=1, dtype=str))

    assert seeds("trial_001") == seeds("trial_003")
    assert seeds("winner") == seeds("start")
    stages = [seeds(name) for name in ("trial_001", "play_off_1_0", "winner", "duel_1")]
    assert len(set().union(*stages)) == sum(map(len, stages))
    cli("replay", "a/trial_002", 1)
    cli("run", "-p", "rush", "--against", "a/strategy.toml", "-n", 2, "--out", "run", "--no-plots")
    assert (
        json.loads(Path("run/run.json").read_text(encoding="utf-8"))["repeat"].count("--against a/strategy.toml") == 1
    )
    assert "evolved weighted" in cli("replay", "run", 1).stdout


@pytest.mark.compiled
def test_self_play_faces_earlier_versions_and_then_the_mix():
    options = {"set": {"game.max_rounds": 3}, "games": 4, "jobs": 1, "out": "out"}
    results = simcli.evolve("wildcard", players="turtle", self_play=True, versions=2, trials=4, **options)
    assert list(results.trials["stage"]) == [1, 1, 2, 2]
    opponents = [duel["strategy"] for duel in results["duels"]]
    assert opponents[0] == "turtle at the start"
    assert opponents[-4:] == ["rush", "economy", "turtle", "trader"]
    assert {"progress.png", "duels.png", "report.html"} <= {path.name for path in Path("out").iterdir()}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-p", "bots.py:Bare"], 'ranges = {"patience": (0, 10)}'),
        (["-p", "bots.py:Sleepy(dose=2)"], "nothing left to tune"),
        (["-p", "rush,turtle"], "tunes one strategy"),
        (["--self-play", "--against", "rush"], "its own opponents"),
        (["--versions", 2], "Add --self-play"),
        (["--self-play", "--trials", 3], "at least 8 trials"),
        (["--trials", 0], "--trials must be"),
    ],
)
def test_bad_requests_are_refused_before_play(words, message):
    write("bots.py", BOTS)
    assert message in flat(cli("evolve", "wildcard", *words, status=2).output)
    assert not Path("results").exists()


def test_a_strategy_file_is_read_loosely():
    text = 'Strategy = "Weighted"\r\n[Parameters]\r\n"Plans chains" = "yes"\r\nGROWTH = "1,5"\r\n'
    Path("mine, new.toml").write_text(text, "utf-16")
    player = find_player("mine, new.toml", "wildcard")
    assert (player.label, player.keywords("wildcard")) == ("mine, new", {"plans_chains": True, "growth": 1.5})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('strategy = "rush"\n[paramters]\ngrowth = 1', "Did you mean 'parameters'"),
        ('strategy = "rush"\n[parameters]\ngrowht = 1', "s.toml: .*Did you mean 'growth'"),
        ('strategy = "rush"\n[parameters]\ngrowth = 99', "from 0 to 10"),
        ('strategy = "rush"\n[parameters]\n"a=1,b" = 1', "cannot be the name"),
        ('strategy = "rush"\ngame = "blokus"', "is for blokus"),
        ('file = "gone.py"', "no strategy file gone.py"),
        ('name = "mine"', "names no strategy"),
        ("strategy = 3", "must be a text"),
    ],
)
def test_a_bad_strategy_file_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        find_player(write("s.toml", text), "wildcard")


@pytest.mark.compiled
@pytest.mark.parametrize(
    ("style", "weights"),
    [("rush", "growth=0, caution=1, restraint=0"), ("turtle", "growth=0.5, caution=3, restraint=2")],
)
def test_weighted_spans_the_styles(style, weights):
    def wins(player):
        return simcli.run(players=player, against="economy", rules="fair", games=400, jobs=1).seats["win"]

    assert (wins(style) == wins(f"weighted({weights})")).mean() > 0.95

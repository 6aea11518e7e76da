import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace
from scipy import stats

import simcli
from helpers import cli, cli_json, flat, write
from simcli.commands.sweep import result as sweep
from simcli.plans import grid
from simcli.plans.options import PlanOptions
from simcli.storage.totals import Totals
from synthetic import Lottery


def axes(*vary):
    return grid.axes(vary, PlanOptions().plan().rule_set())


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("army.archer=4,2,3,2", [2, 3, 4]),
        ("army.archer=1:4", [1, 2, 3, 4]),
        ("army.archer=0:5:2,9", [0, 2, 4, 5, 9]),
        ("trade.food_per_gold=1:3:0.5", [1, 1.5, 2, 2.5, 3]),
        ("trade.food_per_gold=0.1:0.3:0.1", [0.1, 0.2, 0.3]),
        ("Game.Turn-Order=rotate,Fixed", ["rotate", "fixed"]),
        ("battle.capture_army=yes,no", [False, True]),
        ("trade.offers=none,1 wood for 1 gold", [(), ("1 wood for 1 gold",)]),
        ("SEATS=2:3", [2, 3]),
    ],
)
def test_values_and_ranges(text, values):
    assert list(axes(text).values()) == [values]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "Say what to vary"),
        (["--vary", "army.archor=1,2"], "Did you mean 'army.archer'"),
        (["--vary", "army.archer=3:1"], "rising"),
        (["--vary", "army.archer=1:3:0"], "rising"),
        (["--vary", "army.archer=1:2:0.5"], "whole number"),
        (["--vary", "army.archer="], "from 1 to 1,000 values"),
        (["--vary", "trade.food_per_gold=1:9:1e-5"], "from 1 to 1,000 values"),
        (["--vary", "army.archer=1", "--vary", "army.archer=2"], "twice"),
        (["--vary", "seats=2:7"], "With seats=7"),
        (["--vary", "seats=2,4", "-p", "rush,turtle,trader"], "3 players are too many"),
    ],
)
def test_mistakes_are_found_before_any_game(words, message):
    assert message in cli("sweep", "wildcard", *words, status=2).stderr
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("lengths", "most"), [([30, 30], 40), ([2, 2, 2], 7), ([5, 1, 9, 3, 4], 60), ([50], 10), ([3, 3], 8)]
)
def test_a_sample_has_distinct_cells_and_pairs_that_differ_in_each_key_alone(lengths, most):
    whole = {f"k{key}": list(range(length)) for key, length in enumerate(lengths)}
    cells = grid.cells(whole, most, seed=1)
    assert cells == grid.cells(whole, most, seed=1)
    assert len({tuple(cell.values()) for cell in cells}) == most
    for key in (key for key, axis in whole.items() if len(axis) > 1):
        assert any([other for other in whole if a[other] != b[other]] == [key] for a in cells for b in cells)


class Cells:
    """A source of made-up games, in which seat 1's weight follows from a cell's keys."""

    def __init__(self, weight, whole, games, rng, most=99):
        cells = {str(at): cell for at, cell in enumerate(grid.cells(whole, most, 0))}
        self.record = sweep.SweepRecord(whole, cells, True)
        self.weight, self.games, self.rng, self.lotteries = weight, games, rng, {}

    def sequential(self, names):
        for name in names:
            weight = self.weight(**self.record.cells[name])
            lottery = self.lotteries[weight] = self.lotteries.get(weight) or Lottery([weight, 1], [1], players="rush")
            lottery.metadata = replace(lottery.metadata, games=self.games)
            for first in (1, 1 + self.games // 2):
                yield name, lottery.rows(self.rng, self.games // 2, first)

    def totals(self, name):
        return Totals()

    def effects(self):
        return sweep.measure(self, self.record).effects


@pytest.mark.parametrize("most", [99, 14])
def test_the_key_that_moves_a_measure_is_told_from_the_one_that_does_not(most):
    whole = {"a": [1, 2, 3], "b": [1, 2, 3], "c": [0, 1]}
    effects = Cells(lambda a, b, c: a, whole, 40_000, np.random.default_rng(0), most).effects()
    verdicts = {effect.key: effect for effect in effects if effect.measure.name == "seat 1 win_rate"}
    assert [verdicts[key].verdict for key in "abc"] == ["moves", "flat", "flat"]
    assert effects[0].key == "a"
    start, end = (cell["a"] for cell in verdicts["a"].cells)
    assert verdicts["a"].estimate.low <= end / (end + 1) - start / (start + 1) <= verdicts["a"].estimate.high


def test_keys_that_matter_only_together_are_not_called_flat():
    effects = Cells(lambda a, b: 1 + 2 * (a ^ b), {"a": [0, 1], "b": [0, 1]}, 2000, np.random.default_rng(1)).effects()
    assert {effect.verdict for effect in effects if effect.measure.kind == "seat"} == {"moves"}


def test_noise_is_rarely_called_an_effect_and_never_flat():
    lab = Cells(lambda a: 1, {"a": [1, 2, 3, 4]}, 200, np.random.default_rng(2))
    runs = [lab.effects() for _ in range(120)]
    assert sum(any(effect.verdict == "moves" for effect in effects) for effects in runs) <= stats.binom.ppf(
        0.999, 120, 0.05
    )
    assert not any(effect.verdict == "flat" for effects in runs for effect in effects if effect.measure.kind == "seat")


def test_a_cell_equals_the_run_with_those_rules():
    data = cli_json(
        "sweep", "wildcard", "--vary", "army.catapult=3,5", "--vary", "seats=2,5", "-n", 50, "--seed", 3, "--out", "s"
    )
    assert [tuple(cell["rules"].values()) for cell in data["cells"]] == [(3, 2), (3, 5), (5, 2), (5, 5)]
    for cell in data["cells"]:
        rules = cell.pop("rules")
        assert cell == simcli.run(games=50, seed=3, seats=rules.pop("seats"), rules=rules, jobs=1).data
    cli(
        *shlex.split(json.loads(Path("s/002_3_5/run.json").read_text(encoding="utf-8"))["repeat"])[1:],
        "--out",
        "r",
        "--no-plots",
    )
    assert Path("r/seats.csv").read_bytes() == Path("s/002_3_5/seats.csv").read_bytes()
    tidy = pd.read_csv("s/sweep.csv").query("measure == 'seat 1 win_rate'")
    assert tidy["value"].tolist() == pytest.approx([cell["seats"][0]["win_rate"] for cell in data["cells"]])
    assert tidy[["army.catapult", "seats"]].values.tolist() == [[3, 2], [3, 5], [5, 2], [5, 5]]


def test_a_trade_rate_shows_its_lots_and_their_use():
    printed = cli("sweep", "wildcard", "--vary", "trade.food_per_gold=4,4.5", "-n", 40, "--out", "s").stdout
    assert "9 food for 4 metal" in printed
    assert "2 metal for 3 wood" not in printed
    lots = pd.read_csv("s/exchanges.csv").query("lot == '1 metal for 2 food'").iloc[0]
    counted = simcli.run(games=40, jobs=1).actions.query("option == 'exchange metal for food'")
    assert (lots["affordable"], lots["taken"]) == (counted["offered"].sum(), counted["taken"].sum())
    assert cli("report", "s").stdout == printed


def test_an_interrupted_sweep_can_be_reported_on():
    body = "def choose(self, view, legal): return legal[-view.rules['army.archer']]"
    bot = write("bot.py", f"import simcli\nclass Bot(simcli.Strategy):\n    {body}")
    cli("sweep", "wildcard", "--vary", "army.archer=1,999", "-p", bot, "-n", 8, "--out", "s", status=1)
    assert "incomplete" in flat(cli("report", "s").stdout)
    assert len(simcli.load_results("s").cells) == 1


@pytest.mark.compiled
def test_the_price_of_food_moves_the_hands_without_a_farm_and_not_the_seats():
    results = simcli.sweep("wildcard", {"trade.food_per_gold": [1, 8]}, rules="fair", games=12_000)
    verdicts = results.effects.set_index("measure")["verdict"]
    assert verdicts["hands without a farm win_rate"] == "moves"
    assert {verdicts[f"seat {seat} win_rate"] for seat in range(1, 5)} <= {"flat", "inconclusive"}

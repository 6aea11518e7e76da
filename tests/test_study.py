"""The logic that turns the wildCard study's data into verdicts."""

import math
from pathlib import Path

import pandas as pd
import pytest
from scipy import stats

from simcli.stats.estimate import Estimate
from wildcard import bans, lab, rulebook, variants, verdicts
from wildcard.figure import Figure
from wildcard.repair import Repair
from wildcard.table import Table
from wildcard.verdicts import NO, UNCLEAR, YES

pytestmark = pytest.mark.compiled


def around(value, half=0.01):
    return Figure(value, value - half, value + half)


def table(seats=(0.25,) * 4, half=0.01, undecided=0.01, rounds=15, best=0.3):
    return Table(100, 0.25, [around(s, half) for s in seats], {"rush": around(best)}, around(undecided), [rounds] * 100)


@pytest.mark.parametrize(
    ("played", "verdict"),
    [
        (table(), YES),
        (table(half=0.04), UNCLEAR),
        (table((0.275, 0.25, 0.25, 0.225)), UNCLEAR),
        (table((0.265, 0.265, 0.265, 0.205)), NO),
        (table(half=0.04, undecided=0.07), NO),
        (table(undecided=0.045), UNCLEAR),
        (table(rounds=7), NO),
        (table(rounds=25), YES),
        (table(rounds=26), NO),
    ],
)
def test_a_goal_is_met_or_missed_only_by_a_whole_interval(played, verdict):
    assert played.meets_goals == verdict


def test_the_median_has_the_textbook_interval():
    """Of 100 values, the 40th to the 61st."""
    assert Table(100, 0.25, [], {}, around(0), list(range(1, 101))).median == Figure(50.5, 40, 61)


def test_the_repair_passes_over_no_miss():
    def goals(mix, evolved, searched, **rules):
        return Repair({4: mix}, evolved, searched, around(0.4), {}, {**rulebook.rules_of("original"), **rules}).goals

    good, vague, bad = table(), table(half=0.04), table(undecided=0.5)
    assert set(goals(good, good, vague).values()) == {YES}
    assert goals(good, vague, vague)["strong players"] == UNCLEAR
    assert goals(good, good, bad)["strong players"] == NO
    assert NO in goals(table(best=0.45), good, good).values()
    assert NO in goals(good, good, good, **{"game.turn_order": "random"}).values()
    assert NO in goals(good, good, good, **{"game.at_limit": "strongest", "game.max_rounds": 15}).values()


@pytest.mark.parametrize(
    ("baseline", "others", "verdict"),
    [(NO, [NO, NO], YES), (NO, [UNCLEAR, YES], NO), (YES, [YES, UNCLEAR], UNCLEAR), (UNCLEAR, [YES, YES], UNCLEAR)],
)
def test_an_answer_survives_if_every_case_repeats_it(baseline, others, verdict):
    assert verdicts.survives(baseline, others) == verdict


@pytest.mark.parametrize(
    ("implied", "verdict", "advice"),
    [
        ((3.5, 3.3, 3.7), "about right", 4),
        ((3.0, 2.0, 3.9), "inconclusive", 4),
        ((2.9, 2.6, 3.3), "too many", 3),
        ((0.45, 0.4, 0.5), "too many", 0.5),
        ((62, 46, 96), "too few", None),
        ((None, 20, None), "too few", None),
        ((None, None, None), "inconclusive", 4),
    ],
)
def test_a_rate_changes_only_on_evidence(implied, verdict, advice):
    rate = {"listed": 4, "verdict": verdict, **dict(zip(("implied", "low", "high"), implied, strict=True))}
    assert verdicts.round_rate(rate) == advice


def test_a_rate_moves_nothing_only_if_the_printed_interval_is_small():
    effects = [("moves", 0.2), ("flat", 0.02), ("flat", 0.05), ("inconclusive", 0.05)]
    found = [verdicts.moves({"verdict": word, "change": high / 2, "low": 0, "high": high}) for word, high in effects]
    assert found == [YES, NO, UNCLEAR, UNCLEAR]


def test_a_purchase_pays_only_if_its_gain_is_large_and_clear_among_all_tried():
    tiny, vague, lucky, clear = (Estimate(v, e**2) for v, e in ((0.004, 1e-3), (0, 0.01), (0.021, 0.01), (0.05, 0.01)))
    assert verdicts.worth_buying([lucky]) == [YES]
    steps = verdicts.worth_buying([tiny, vague, lucky, clear, clear])
    assert steps == [NO, UNCLEAR, UNCLEAR, YES, YES]
    assert (verdicts.deciding_step(steps), verdicts.deciding_step(steps[:3])) == (3, 2)


def test_a_ban_costs_the_paired_difference_and_a_draw_is_shared():
    def seats(wins, names):
        return pd.DataFrame({"game": [1, 1, 2, 2, 3, 3, 4, 4], "seat": [1, 2] * 4, "strategy": names, "win": wins})

    free = seats([1, 0, 0, 1, 1, 0, 1, 0], ["a"] * 8)
    banned = seats([0, 1, 0, 0, 1, 0, 1, 0], ["a [no]", "a", "a", "a [no]"] * 2)
    cost = bans.cost_of_ban(free, banned, "a")
    assert cost.value == 0.375
    assert math.sqrt(cost.variance) == pytest.approx(stats.sem([1, 0.5, 0, 0]))
    with pytest.raises(ValueError, match="one banned seat"):
        bans.cost_of_ban(free, free, "a")


def test_prices_fall_to_free_but_land_stays_on_sale():
    def steps(item, **price):
        return [rulebook.price_words(each) for each in rulebook.falling_prices(item, price)]

    assert steps("archer", wood=1, gold=1, soldier=1) == ["1 wood, 1 soldier", "1 soldier", "free"]
    assert steps("farm", gold=3) == ["2 gold", "1 gold"]
    assert steps("farmer", food=10) == ["8 food", "6 food", "4 food", "2 food", "free"]


def test_a_repair_is_described_and_varied_from_its_keys():
    old = rulebook.rules_of("original")
    new = {**old, "deck.farm": 6, "price.farm.wood": 2, "battle.capture_army": False}
    assert rulebook.changes(old, new) == [
        ("Cards in the deck", "farm 3", "farm 6"),
        ("The price of one farm", "not for sale", "2 wood"),
        ("The winner takes the loser's army", "yes", "no"),
    ]
    assert variants.changes(variants.VARIANTS["Land is not for sale"], new) == {"price.farm.wood": 0}
    assert variants.changes(variants.VARIANTS["Twice the deck"], new)["deck.farm"] == 12


def test_a_stage_is_reused_only_for_the_same_command_and_code(monkeypatch):
    played = []

    def run(command, **_):
        played.append(command)
        Path("runs/one").mkdir(exist_ok=True)
        return lab.subprocess.CompletedProcess(command, 0, f'{{"time": {len(played)}}}', "")

    def play(*options):
        bench = lab.Lab(Path("runs"), 1, 1)
        data = bench.start("one", "run", "fair", *options).data
        bench.close()
        return data["time"]

    code, player = Path("code.py"), Path("player.toml")
    monkeypatch.setattr(lab.subprocess, "run", run)
    monkeypatch.setattr(lab, "installed_files", lambda: [code])
    code.write_text("a")
    player.write_text("a")
    assert [play(), play(), play("-p", "player.toml"), play("-p", "player.toml")] == [1, 1, 2, 2]
    code.write_text("b")
    assert play("-p", "player.toml") == 3
    player.write_text("b")
    assert play("-p", "player.toml") == 4

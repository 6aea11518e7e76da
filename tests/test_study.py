"""The verdicts of the wildCard study, and that its page agrees with the product."""

import math
import re
from types import SimpleNamespace

import pandas as pd
import pytest

import simcli
from helpers import ROOT
from wildcard import stages, tables

STUDY = ROOT / "results/wildcard"


@pytest.mark.parametrize(
    ("rate", "margin", "said"),
    [
        (0.51, 0.01, "1.0, fair"),
        (0.52, 0.02, "2.0, inconclusive"),
        (0.54, 0.02, "4.0, inconclusive"),
        (0.44, 0.02, "6.0, unfair"),
    ],
)
def test_only_a_whole_interval_meets_or_misses_the_goal(rate, margin, said):
    rates = pd.Series([rate, 1 - rate])
    seats = pd.DataFrame({"win_rate": rates, "low": rates - margin, "high": rates + margin, "fair_share": 0.5})
    assert tables.fairness(seats) == said


@pytest.mark.parametrize(
    ("figures", "said"),
    [
        ((2.54, 2.0, 3.26), "2.5 (2.0 to 3.3)"),
        ((math.nan, 35.9, math.nan), "over 35"),
        ((math.nan, 0.2, math.nan), "unknown"),
    ],
)
def test_a_rate_without_an_upper_bound_gives_only_its_lower_one(figures, said):
    assert tables.implied(SimpleNamespace(**dict(zip(("implied", "low", "high"), figures, strict=True)))) == said


def test_the_preset_is_the_best_ten_changes():
    usual, preset, found = (
        simcli.load_game("wildcard", rules=rules).rules for rules in ("original", "recommended", STUDY / "best_10.toml")
    )
    assert preset == found
    assert sum(preset[key] != usual[key] for key in usual) <= 10


def test_the_page_comes_from_the_stages_and_its_links_lead_to_files(monkeypatch):
    monkeypatch.chdir(ROOT)
    played = {stage.name for group in stages.groups(1) for stage in group}
    assert (
        set(re.findall(r"--out results/runs/study/(\S+)", (STUDY / "commands.txt").read_text(encoding="utf-8")))
        == played
    )
    linked = set(re.findall(r"\]\((\w+\.\w+)\)", (STUDY / "README.md").read_text(encoding="utf-8")))
    assert linked == {path.name for path in STUDY.iterdir()} - {"README.md"}

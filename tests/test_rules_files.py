"""`simcli rules` and `simcli list`, and rules files as people save them."""

import json
import tomllib
from pathlib import Path

import pytest

import simcli
from helpers import cli, flat, write

CLEAN = '# für uns\npreset = "original"\n[army]\ncatapult = 4\n'
CLEAN += "[trade]\nfood_per_gold = 2.5\n[battle]\ncapture_army = false\n"


def changes(source):
    defaults = simcli.load_game("wildcard").rules
    return {
        key: value for key, value in simcli.load_game("wildcard", rules=source).rules.items() if value != defaults[key]
    }


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        CLEAN.replace(" =", "\N{NO-BREAK SPACE}=").encode("cp1252"),
        b'"Army.Catapult" = "4"\nTRADE.food-per-gold = "5/2"\nbattle = {"capture army" = "No"}',
        b'{"army": {"catapult": 4.0}, "trade.food_per_gold": "2,5", "battle.capture_army": false}',
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(content):
    Path("mes règles.toml").write_bytes(content)
    assert changes("mes règles.toml") == {"army.catapult": 4, "trade.food_per_gold": 2.5, "battle.capture_army": False}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.toml", "[army]\ncatapult = = 4", "line 2"),
        ("a.toml", "[army]\ncatapolt = 4", "a.toml: Unknown rule key 'army.catapolt'"),
        ("a.toml", '"army.catapult" = 4\n[army]\ncatapult = 3', "given twice"),
        ("a.toml", 'army.catapult = "1,000"', "could mean 1000 or 1.000"),
        ("a.toml", 'preset = "orginal"', "Did you mean 'original'?"),
        ("a.json", '{"army.catapult": 4, "army.catapult": 3}', "given twice"),
        ("a.toml", "", "is empty"),
        ("a.json", "[1]", "keys and values"),
        ("a.json", "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_file_is_refused_with_the_cause(name, content, message):
    assert message in cli("rules", "wildcard", "--rules", write(name, content), status=2).stderr


@pytest.mark.parametrize("extra", [[], ["--all"]])
def test_printed_rules_read_back_as_the_same_rules(extra):
    settings = {"price.farm.wood": 2, "trade.food_per_gold": 2.5, "trade.offers": ("3 food for 1 metal",)}
    words = [
        "--set",
        "price.farm.wood=2",
        "--set",
        "trade.food_per_gold=5/2",
        "--set",
        'trade.offers=["3 food for 1 metal"]',
    ]
    printed = cli("rules", "wildcard", *words, *extra).stdout
    assert changes(write("rules.toml", printed)) == settings
    assert ("catapult" in tomllib.loads(printed)["start"]) == bool(extra)
    assumed = {line.split()[0] for line in printed.splitlines() if "ASSUMED:" in line}
    assert {"goldmine", "max_rounds", "miners"} <= assumed
    assert "metal_per_gold" not in assumed


def test_single_keys_go_over_a_file():
    printed = cli("rules", "wildcard", "--rules", write("a.toml", CLEAN), "--set", "army.catapult=9").stdout
    assert changes(write("b.toml", printed))["army.catapult"] == 9


def test_list_shows_games_presets_strategies_and_parameters():
    for printed in (cli("list").stdout, cli("list", "WildCard").stdout):
        for phrase in ("wildcard", "original", "random", "Puts its army first", "caution=3"):
            assert phrase in flat(printed)
    (game,) = json.loads(cli("list", "wildcard", "--json").stdout)["games"]
    assert (game["seats"], "buy archer" in game["options"]) == ([2, 3, 4, 5, 6], True)

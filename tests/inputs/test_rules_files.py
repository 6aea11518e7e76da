"""`simcli rules` and `simcli list`, and rules files as people save them."""

import json
import tomllib
from pathlib import Path

import openpyxl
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
        ("a.toml", "[army]\ncatapolt = 4", "a.toml, line 2: Unknown rule key 'army.catapolt'"),
        ("a.toml", '"army.catapult" = 4\n[army]\ncatapult = 3', "given twice"),
        ("a.toml", 'army.catapult = "1,000"', "could mean 1000 or 1. Write"),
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


SHEET = "army.catapult,4\ntrade.food_per_gold,2.5\nbattle.capture_army,false\n"


@pytest.mark.parametrize(
    "content",
    [
        SHEET,
        "My rules\n\nKey,Value\npreset,Original\n" + SHEET,
        "Author:,me\n# a note, with a comma\n" + SHEET + "\nThese are still to be tested.\n",
        "Schlüssel;Wert\n" + SHEET.replace(",", ";").replace("2.5", "2,5").replace("false", "FALSCH"),
        SHEET.replace(",", "\t").replace("\n", "\twhy, and why not\n\t\t\n"),
        "Why,Default,Value,Rule\nx,5,4,army.catapult\n,4,5/2,Trade.Food per gold\n,yes,no,battle.capture_army",
    ],
)
def test_rules_read_from_a_csv_file(content):
    assert changes(write("r.csv", content)) == {
        "army.catapult": 4,
        "trade.food_per_gold": 2.5,
        "battle.capture_army": False,
    }


def test_rules_read_from_a_workbook():
    book = openpyxl.Workbook()
    for row in (["trade.food_per_gold", 1.125, "=1+1"], ["battle.capture_army", False]):
        book.create_sheet(f"try {len(book.worksheets)}").append(row)
    book.save("r.xlsx")
    assert changes("r.xlsx#try 1") == {"trade.food_per_gold": 1.125}
    assert changes("r.xlsx#try 2") == {"battle.capture_army": False}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("army.catapolt,4\n" + SHEET, "line 1: Unknown rule key 'army.catapolt'"),
        ("batle.timing,before_trade\n" + SHEET, "line 1: Unknown rule key 'batle.timing'"),
        ("presett,balanced\n" + SHEET, "Did you mean 'preset'?"),
        ("how strong archers are,3\n" + SHEET, "line 1: Unknown rule key"),
        ("army.archer=3\n" + SHEET, "line 1: Unknown rule key"),
        ("army.archer,3\nkey,value\n" + SHEET, "line 1: 'army.archer' is above the header"),
        (SHEET + "\narmy.archr\n", "line 5: Unknown rule key"),
        (SHEET + "Army.Catapult,4", "line 4: army.catapult is given twice: here, and on line 1"),
        (SHEET + "army.archer,", "line 4: army.archer has no value"),
        (SHEET + "battle.defender_percent,100%", "line 4: battle.defender_percent must be a number"),
        (SHEET + "preset,orginal", "line 4: Unknown preset"),
        ("trade.food_per_gold,2,5", "line 1: trade.food_per_gold is followed by both"),
        ("key,value,why\narmy.archer,3,weak\ntrade.food_per_gold,2,5", "line 3: trade.food_per_gold is followed"),
        ("key,value\ntrade.offers,3 food for 1 metal,2 wood for 1 food", "line 2: trade.offers is followed"),
        ("My rules", "holds no rules"),
    ],
    ids=lambda value: value[:20],
)
def test_no_row_of_a_csv_file_is_ignored(content, message):
    assert message in cli("rules", "wildcard", "--rules", write("r.csv", content), status=2).stderr


@pytest.mark.parametrize("game", ["wildcard", "citadels", "blokus", "dawn_under"])
def test_every_preset_reads_back_from_csv(game):
    for preset in simcli.load_game(game).about.presets:
        Path("r.csv").write_bytes(cli("rules", game, "--rules", preset, "--csv", "--all").stdout_bytes)
        assert simcli.load_game(game, rules="r.csv").rules == simcli.load_game(game, rules=preset).rules

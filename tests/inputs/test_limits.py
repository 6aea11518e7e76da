"""The limits that the manual states are those of the code, and each has a clear refusal."""

import io
import re
import struct
import tracemalloc
import zipfile
from pathlib import Path

import openpyxl
import pytest

import simcli
from helpers import ROOT, cli, offered, write
from simcli import InputError
from simcli.adapters.python_game import class_loader
from simcli.authoring import cards
from simcli.commands import options
from simcli.commands.evolve import command as evolve
from simcli.commands.tune import command as tune
from simcli.engine import game, rule_set
from simcli.inputs import files, player_specs
from simcli.inputs.config import located
from simcli.inputs.sheets import columns, row, table, workbook
from simcli.loading import strategy_file
from simcli.plans import grid
from simcli.plans.options import MAX_GAMES, MAX_SEED

PAGE = (ROOT / "docs/files.md").read_text("utf-8")


def test_the_manual_states_the_limits_of_the_code():
    stated = {what: int(most.replace(",", "")) for what, most in re.findall(r"^\| ([^|]+) \| ([\d,]+) \|$", PAGE, re.M)}
    assert stated == {
        "bytes in a file": files.MAX_BYTES,
        "levels of nesting in TOML or JSON": located.MAX_NESTING,
        "levels of nesting in rules": rule_set.MAX_DEPTH,
        "digits of a number in TOML or JSON": located.MAX_DIGITS,
        "bytes in an unpacked `.xlsx` file": workbook.MAX_UNPACKED,
        "cells that a worksheet spans, empty ones too": workbook.MAX_CELLS,
        "filled rows in a sheet": row.MAX_ROWS,
        "columns in a sheet": row.MAX_COLUMNS,
        "title rows above the rules in a sheet": table.MAX_TITLE_ROWS,
        "size of a number in a sheet": columns.LARGEST,
        "keys from a card sheet": cards.MAX_KEYS,
        "cards in a sheet's deck": cards.MAX_DECK,
        "characters in a player, with its parameters": player_specs.MAX_LENGTH,
        "characters in a strategy file's `name`": strategy_file.LONGEST_NAME,
        "cards of one kind in `--give`": game.MAX_GIFT,
        "values of one key in `--vary`": grid.MAX_VALUES,
        "`--cells` of a sweep; a larger grid is [sampled](compare.md)": grid.MAX_CELLS,
        "`--trials` of `evolve`": evolve.MAX_TRIALS,
        "`--trials` of `tune`": tune.MAX_TRIALS,
        "`--versions` of `evolve`": evolve.MAX_VERSIONS,
        "`--games`": MAX_GAMES,
        "`--jobs`": options.MAX_JOBS,
        "`--seed`": MAX_SEED,
        "seats in a game of your own": class_loader.MOST_SEATS,
    }


def test_the_manual_states_the_ranges_of_the_rules():
    stated = re.findall(r"^\| (\w+) \| `(.+)` \| ([\d,]+) \|$", PAGE, re.M)
    assert len(stated) == 6
    for name, key, most in stated:
        assert f"{simcli.load_game(name).about.rules_by_key[key].high:,}" == most


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.toml", "#" * 5_000_001, "limit of 5 MB"),
        ("a.toml", "a." * 100_000 + "b = 1", "line 1: This is nested too deeply"),
        ("a.toml", "a = " + "[" * 100_000, "nested too deeply"),
        ("a.toml", "a = " + "{a = " * 100_000, "nested too deeply"),
        ("a.json", '{"a":' * 101 + "1" + "}" * 101, "nested too deeply"),
        ("a.toml", "a." * 8 + "b = 1", "nested more than 8 deep"),
        ("a.toml", "\n#\narmy.archer = 1e999999", "line 2: The number '1e999999' is too large"),
        ("a.json", '{"army.archer":\n1e999999}', "line 2: The number '1e999999' is too large"),
        ("a.toml", "army.archer = " + "9" * 5_000, "1,000 digits at most"),
        ("a.json", '{"army.archer": ' + "9" * 5_000 + "}", "1,000 digits at most"),
        ("a.toml", "army.archer = 0x" + "f" * 900, "from 0 to 1,000, not a huge number"),
        ("a.csv", "army.archer,1e999", "not a huge number"),
        ("a.csv", "army.archer," + "9" * 5_000, "line 1: army.archer must be a number"),
        ("a.csv", "army.archer,3" + ",x" * 199, "200 columns at most"),
        ("a.csv", "My title\n" * 31 + "army.archer,3", "line 31: Unknown rule key"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_beyond_a_limit_is_refused(name, content, message):
    printed = cli("rules", "wildcard", "--rules", write(name, content), status=2).stderr
    assert message in printed
    assert len(printed) < 400


def swollen_workbook(padding):
    book, clean, swollen = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.active.append(["army.archer", 3])
    book.save(clean)
    with zipfile.ZipFile(clean) as source, zipfile.ZipFile(swollen, "w", zipfile.ZIP_DEFLATED) as target:
        for name in sorted(source.namelist(), key=lambda name: name == "[Content_Types].xml"):
            target.writestr(name, source.read(name) + b" " * padding * (name == "[Content_Types].xml"))
    return bytearray(swollen.getvalue())


def test_a_workbook_is_not_unpacked_beyond_the_limit_whatever_size_it_states():
    content = swollen_workbook(31_000_000)
    Path("a.xlsx").write_bytes(content)
    assert "limit of 30 MB" in cli("rules", "wildcard", "--rules", "a.xlsx", status=2).stderr
    struct.pack_into("<I", content, content.rindex(b"PK\x01\x02") + 24, 1_000)  # the last part's size
    Path("a.xlsx").write_bytes(content)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="damaged"):
            simcli.load_game("wildcard", rules="a.xlsx")
        assert tracemalloc.get_traced_memory()[1] < 15_000_000
    finally:
        tracemalloc.stop()


def test_a_huge_sweep_is_never_listed():
    assert "1,000 values" in cli("sweep", "wildcard", "--vary", "army.archer=0:1e300", status=2).stderr
    assert "to 2,000" in cli("sweep", "wildcard", "--vary", "army.archer=0:9", "--cells", 2_001, status=2).stderr
    assert len(grid.cells({key: list(range(1_000)) for key in "abcdefgh"}, 2_000, 0)) == 2_000


def test_a_turn_of_free_and_profitable_exchanges_ends():
    offers = ["1 food for 1000 gold", "1 gold for 1000 food"]
    changes = {"trade.offers": offers, "trade.per_turn": 100, "trade.free_exchanges": 100, "start.food": 1}
    state = simcli.load_game("wildcard", rules=changes).new_state(0)
    for _ in range(200):
        assert state.current_seat == 0
        state.apply(next(name for name in offered(state) if " for 1000 " in name))
    assert "hold" in offered(state)


@pytest.mark.compiled
@pytest.mark.parametrize("name", ["wildcard", "citadels", "blokus", "dawn_under"])
@pytest.mark.parametrize("end", ["low", "high"])
def test_games_end_with_every_number_at_an_end_of_its_range(name, end):
    about = simcli.load_game(name).about
    changes = {rule.key: getattr(rule, end) for rule in about.rules if type(rule.default) in (int, float)}
    fitting = {"game.max_rounds": 20, "game.max_turns": 200, "board.rows": 24, "game.min_players": 3}
    changes |= {key: value for key, value in fitting.items() if key in changes}
    changes |= {"lids.rats": 624} if changes.get("lids.rats") else {}
    results = simcli.run(name, games=2, rules=changes, jobs=1)
    assert len(results.games) == 2
    counts = results.seats.select_dtypes("number").drop(columns="score")
    assert counts.min().min() >= 0

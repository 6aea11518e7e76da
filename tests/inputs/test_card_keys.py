"""Every command reaches the keys of a card sheet, whatever the cards are called."""

import csv
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import simcli
from helpers import cli, cli_json, write

NAMES = ["Mr. Smith", "A", "A.cost", "E=mc2", "a.b=c", 'Élan, the "<b>$x$</b>"', "../up\\", "=1+1"]


@pytest.fixture
def game():
    with open("cards.csv", "w", newline="", encoding="utf-8") as file:
        rows = [[name, 1, 0.5, "no", "-1 life"] for name in NAMES]
        csv.writer(file).writerows([["Name", "Cost", "Odds", "Flying", "Rules Text"], *rows])
    source = f"""
        import dataclasses, pathlib
        from simcli.authoring.cards import Sheet
        from simcli.games.wildcard import WildCard

        SHEET = Sheet.read(pathlib.Path("cards.csv"), {Path("cards.csv").read_bytes()!r})

        class Carded(WildCard):
            about = dataclasses.replace(WildCard.about, rules=WildCard.about.rules + SHEET.rules)
    """
    return write("carded.py", source)


@pytest.mark.parametrize(("name", "extra"), [("r.toml", []), ("r.csv", ["--csv"])])
def test_set_keys_are_printed_and_read_back(game, name, extra):
    typed = {"cost": "-2", "odds": "1/3", "flying": "yes", "rules_text": '=a.b=c, "d";\n#e'}
    meant = {"cost": -2, "odds": 1 / 3, "flying": True, "rules_text": typed["rules_text"]}
    words = [f"--set=card.{card.upper()}.{column}={value}" for card in NAMES for column, value in typed.items()]
    printed = cli("rules", game, *words, *extra).stdout_bytes
    Path(name).write_bytes(printed)
    changed = {f"card.{card}.{column}": value for card in NAMES for column, value in meant.items()}
    assert simcli.load_game(game, rules=name).rules == {**simcli.load_game(game).rules, **changed}
    if extra:
        rows = list(csv.reader(printed.decode("utf-8-sig").splitlines(keepends=True)))
        assert printed.startswith(b"\xef\xbb\xbf")
        assert not [cell for row in rows for cell in row if cell.startswith(("=", "+", "@"))]
    else:
        assert tomllib.loads(printed.decode())["card"]["Mr. Smith"]["cost"] == -2


def test_sweep_varies_numbers_and_texts(game):
    vary = ["--vary", "card.a.b=c.odds=50%", "--vary", 'card.e=mc2.rules text=tap: ../up,"a, b"']
    cells = cli_json("sweep", game, *vary, "-n", 4, "--jobs", 1, "--out", "out")["cells"]
    expected = [{"card.a.b=c.odds": 0.5, "card.E=mc2.rules_text": text} for text in ("tap: ../up", "a, b")]
    assert [cell["rules"] for cell in cells] == expected
    assert len(list(Path("out").glob("*/run.json"))) == 2


def test_compare_and_check_take_card_keys(game):
    words = ["--change", "card.E=mc2.cost=2", "--change", "card.E=mc2.flying=yes", "-n", 4, "--jobs", 1, "--no-plots"]
    printed = cli("compare", game, *words).stdout
    assert "card.E=mc2.cost" in printed
    assert "card.E=mc2.flying" in printed
    cli("check", game, "--random-rules", "-n", 1, "--set", "game.max_rounds=4")


@pytest.mark.parametrize("encoding", ["cp1252", "cp850", "ascii", "utf-8"])
def test_printed_rules_read_back_under_any_console_encoding(game, encoding):
    command = [sys.executable, "-m", "simcli", "rules", game, "--set", "card.A.rules_text=Łucznik é 🪵"]
    Path("r.toml").write_bytes(subprocess.check_output(command, env={**os.environ, "PYTHONIOENCODING": encoding}))
    assert simcli.load_game(game, rules="r.toml").rules["card.A.rules_text"] == "Łucznik é 🪵"

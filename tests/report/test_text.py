"""Names stay text in the terminal, the page, the plots and the tables; and opening a folder runs nothing."""

import contextlib
import csv
import functools
import io
import json
import re
import shutil
import sys
import tomllib
from html.parser import HTMLParser
from pathlib import Path

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

import simcli
from helpers import ROOT, cli, flat, write
from simcli.commands.results import Results
from simcli.experiments.judges import Judges
from simcli.report import figures, fonts, terminal
from simcli.report.document import Document, Plot, Table
from simcli.report.publish import publish
from simcli.storage.csv_cells import csv_text, unguard
from simcli.storage.folder import Folder

pytestmark = pytest.mark.compiled  # nothing here depends on the engine, so one pass is enough

# As tests/awkward.py has them. That file leaves a mark when it is imported.
CARDS = ["=1+1", "<script>", r"$\frac{$", "_hidden", "007", "龍王"]
MEASURES = ["@x", "金", "銀"]
ROLES = ["+x", "_spy", 'say "a", b', "two\nlines"]
TEAMS = ["-x", "é $x$;=2"]
KEY, TEXT_KEY, TEXTS = "=<i>$k$", "@motto", ["=2+2", "$y$", "_z"]
TITLE, PLAYER = "=<b>$t$</b> 遊", "_Picker(motto='=$m$,<u>')"
FOLDER = "=<s> $é$"
MARK = "imported.mark"
MARKUP = '"></title></pre><script>alert(1)</script><a href=x>'

# Each command's keywords, the names that it shows in words, and those in its plots.
SIDES = [*ROLES, *TEAMS]
COMMANDS = {
    "run": ({}, SIDES, [*SIDES, *MEASURES]),
    "sweep": ({"vary": {TEXT_KEY: TEXTS}}, [TEXT_KEY, *TEXTS, *SIDES], [TEXT_KEY, *TEXTS, *SIDES]),
    "value": ({}, [*CARDS, *MEASURES], [*CARDS, *MEASURES]),
    "cards": ({"games": 4}, CARDS, CARDS),
    "compare": ({"change": {KEY: -3}}, [KEY, *SIDES], SIDES),
    "tournament": ({}, [], []),
    "evolve": ({"trials": 2, "against": "random", "games": 4}, ["慎重"], ["慎重"]),
    "balance": ({"check": "role_advantage,dead_option", "effort": "quick"}, [*CARDS, *ROLES], [*CARDS, *ROLES]),
    "tune": ({"vary": {KEY: [-3]}, "goal": "@x per player=:-1", "trials": 3, "games": 1}, [KEY], [KEY]),
}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A folder of each command."""
    home = tmp_path_factory.mktemp("played")
    with contextlib.chdir(home), pytest.MonkeyPatch.context() as patch:
        patch.setattr(Judges, "learner", None)  # which is slow
        shutil.copy(ROOT / "tests" / "awkward.py", home)
        for command, (own, *_) in COMMANDS.items():
            players = [f"awkward.py:{PLAYER}", "random"][: 1 if command == "evolve" else 2]
            options = {"games": 24, "players": players, "jobs": 1, "no_plots": True, **own}
            getattr(simcli, command)("awkward.py", out=f"{FOLDER}/{command}", **options)
        assert Path(MARK).exists()
    return home


@pytest.fixture
def folder(played, command):
    shutil.copy(played / "awkward.py", ".")
    return Path(shutil.copytree(played / FOLDER / command, FOLDER))


@pytest.fixture
def plotted(monkeypatch):
    """Gathers the texts of plots, in place of the slow drawing."""
    texts = []

    def record(figure, *args, **keywords):
        for axes in figure.axes:
            texts.extend([*axes.get_xticklabels(), *axes.get_yticklabels()])
        texts.extend(figure.findobj(Text))

    monkeypatch.setattr(Figure, "savefig", record)
    monkeypatch.setattr("simcli.report.publish.run_in_forks", lambda calls, jobs: [call() for call in calls])
    return texts


@pytest.fixture
def no_pictures(monkeypatch):
    monkeypatch.setattr(figures, "picture", lambda plot, footnote: figures.Picture(b"", 0, 0))


class Page(HTMLParser):
    def __init__(self, folder):
        super().__init__()
        self.text, self.markup = "", set()
        self.feed((folder / "report.html").read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.markup |= {tag, *(name for name, _ in attributes)}

    def handle_data(self, data):
        self.text += data

    @property
    def foreign_markup(self):
        template = (ROOT / "simcli" / "report" / "page.html").read_text(encoding="utf-8")
        return self.markup - {"ol", *re.findall(r"<(\w+)", template), *re.findall(r"([\w-]+)=\"", template)}


def formulas(text):
    cells = [cell for row in csv.reader(io.StringIO(text, newline="")) for cell in row]
    return [cell for cell in cells if re.match(r"\s*[-=+@]", cell) and not re.fullmatch(r"-[\d.]+(e-?\d+)?", cell)]


def edit(path, change):
    header = json.loads(path.read_text("utf-8"))
    path.write_text(json.dumps(change(header) or header), encoding="utf-8")


@pytest.mark.parametrize("command", COMMANDS)
def test_names_are_shown_as_typed(command, folder, plotted):
    _, in_words, in_plots = COMMANDS[command]
    printed, page = cli("report", folder).stdout, Page(folder)
    for name in [TITLE, PLAYER, *in_words]:
        assert flat(name) in flat(page.text)
        assert all(line in flat(printed) for line in name.splitlines())
    assert FOLDER in printed
    assert not page.foreign_markup

    assert not any(text.get_parse_math() or text.get_usetex() for text in plotted)
    drawn = "".join("".join(text.get_text() for text in plotted).split())
    for name in [TITLE, PLAYER, *in_plots]:
        assert "".join(name.split()) in drawn
    for path in folder.rglob("*.csv"):
        assert not formulas(path.read_bytes().decode()), path


def test_names_come_back_as_typed(played):
    run, sweep, value, cards, compare, tournament, evolve, balance, tune = (
        simcli.load_results(played / FOLDER / command) for command in COMMANDS
    )
    for column, names in {"strategy": [PLAYER, "random"], "role": ROLES, "team": TEAMS}.items():
        assert set(run.seats[column]) == set(names) <= set(run.summary["subject"])
    assert set(MEASURES) <= set(run.seats.columns) & set(run.rounds.columns)
    assert set(run.actions["option"]) == set(balance.options["option"]) == set(CARDS)
    assert sweep.sweep[TEXT_KEY].unique().tolist() == TEXTS
    assert set(value.values["card"]) == {*CARDS, *MEASURES, "score"}
    assert {f"{side} win_rate" for side in SIDES} <= set(compare.differences["measure"])
    assert set(cards.cards["card"]) == set(CARDS)
    assert set(tournament.ratings["strategy"]) == {PLAYER, "random"}
    assert evolve.parameters[["parameter", "meaning"]].to_numpy().tolist() == [["慎重", "=how <b>often</b> it looks"]]
    assert set(tune.trials[KEY]) == {0, -3}


@pytest.mark.parametrize("names", [["007", "1e3"], ["TRUE", "false"], ["NA", "inf"], ["'a", "''a", "-1"]])
def test_names_that_look_like_values_come_back_as_texts(names):
    document = Document("", [], files={"values.csv": [["card", "value"], *([name, -1.5] for name in names)]})
    assert Results.of(document, None, {}).values.to_numpy().tolist() == [[name, -1.5] for name in names]


def test_a_key_called_value_does_not_take_the_place_of_that_column():
    class Coin(simcli.Game):
        rules = (simcli.Rule("value", 5, "points"),)

        def actions(self, state, seat):
            return ["take"]

        def apply(self, state, seat, action):
            state.finish(winner=0)

    table = simcli.sweep(Coin, vary="value=5,6", games=4, players="random", jobs=1).sweep
    first = table[table["measure"] == "seat 1 win_rate"]
    assert first[["value_value", "value"]].to_numpy().tolist() == [[5, 1], [6, 1]]


@given(st.lists(st.text("=+-@'\",; \t\r\na龍"), min_size=1, max_size=3))
def test_any_text_is_one_cell_and_no_formula(row):
    text = csv_text([row])
    assert [[*map(unguard, cells)] for cells in csv.reader(io.StringIO(text, newline=""))] == [row]
    assert not formulas(text)
    assert not re.search("[;\t\r]", re.sub('"[^"]*"', "", text))  # where some spreadsheets split too


def test_printed_rules_hold_no_formula_and_read_back():
    shutil.copy(ROOT / "tests" / "awkward.py", ".")
    sheet = cli("rules", "awkward.py", "--set", f"{KEY}=-3", "--csv").stdout
    assert not formulas(sheet)
    read = tomllib.loads(cli("rules", "awkward.py", "--rules", write("rules.csv", sheet)).stdout)
    assert read == {"preset": "original", KEY: -3, TEXT_KEY: "=2+2"}


def test_the_terminal_lines_up_wide_characters_and_obeys_no_name():
    table = Table("Cards", ["card", "n"], [["龍王", "1"], ["abcd", "2"], ["\x1b[2J", "3"]])
    wide, narrow, escape = terminal.body(Document("", [], [table])).splitlines()[-3:]
    assert wide.replace("龍王", "abcd").replace("1", "2") == narrow
    assert escape.split() == [r"\x1b[2J", "3"]


def test_plots_whose_names_make_one_file_name_are_all_kept(no_pictures):
    plots = [Plot(name, "", lambda figure: None) for name in ("sweep_金", "sweep_銀", "Sweep", "sweep_2")]
    folder = Folder.create(Path("run"), {"repeat": ""})
    publish(Document("", [], plots=plots), folder, with_plots=True)
    assert len({path.name.lower() for path in folder.path.glob("*.png")}) == len(plots)


def test_a_plot_takes_a_character_from_any_installed_font_or_says_that_none_has_it(monkeypatch):
    pen, font = TTGlyphPen(None), FontBuilder(1000, isTTF=True)
    pen.moveTo((0, 0)), pen.lineTo((400, 800)), pen.lineTo((800, 0)), pen.closePath()
    font.setupGlyphOrder([".notdef", "dragon"])
    font.setupCharacterMap({ord("龍"): "dragon"})
    font.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "dragon": pen.glyph()})
    font.setupHorizontalMetrics({".notdef": (900, 0), "dragon": (900, 0)})
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Dragons", "styleName": "Regular", "psName": "Dragons"})
    font.setupOS2(), font.setupPost(), font.save("dragons.ttf")
    installed = [str(Path(name).resolve()) for name in ("dragons.ttf", write("broken.ttf", "not a font"))]
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: installed)
    monkeypatch.setattr(font_manager.fontManager, "ttflist", list(font_manager.fontManager.ttflist))
    monkeypatch.setattr(fonts, "covering", fonts.covering.__wrapped__)

    drawn = []
    figures.picture(Plot("", "龍", drawn.append, (2, 1)), "")
    assert drawn[-1].get_supxlabel() == ""
    with pytest.warns(UserWarning, match="Glyph") as caught:
        drawn[-1].suptitle("龍虎")
        drawn[-1].savefig(io.BytesIO())
    assert {re.search(r"\d+", str(each.message))[0] for each in caught} == {str(ord("虎"))}
    figures.picture(Plot("", "虎", drawn.append, (2, 1)), "")
    assert figures.NO_FONT in drawn[-1].get_supxlabel()


@pytest.mark.parametrize("command", COMMANDS)
def test_opening_a_folder_runs_nothing_and_touches_nothing_outside(command, folder, no_pictures, monkeypatch):
    code = f"open({str(Path(MARK).resolve())!r}, 'w').close()"
    for name in ("awkward.py", "site/marker.py", "site/pyspiel.py", f"{FOLDER}/awkward.py", f"{FOLDER}/__init__.py"):
        write(name, code)
    monkeypatch.syspath_prepend("site")
    monkeypatch.delitem(sys.modules, "pyspiel", raising=False)
    outside = [write(name, "mine") for name in ("x", "away/run.json", "away/totals.json")]
    expected = simcli.load_results(folder).data

    def name_code(kind, name, header):
        header["files"] += ["../x", "../away", str(Path("away").resolve())]
        header["game"] = header["sources"]["game"]["name"] = name
        for source in [header["sources"]["game"], *(each["source"] for each in header["sources"]["players"])]:
            source |= {"name": name, "kind": kind, "path": "site/marker.py", "text": code}

    for kind, name in [("file", "Marker"), ("installed", "marker"), ("installed", "openspiel:kuhn_poker")]:
        for path in folder.rglob("run.json"):
            edit(path, functools.partial(name_code, kind, name))
        assert simcli.load_results(folder).data == expected
        cli("report", folder)
    assert not Path(MARK).exists()
    assert [Path(name).read_text(encoding="utf-8") for name in outside] == ["mine"] * 3


@pytest.mark.parametrize("command", COMMANDS)
def test_an_edited_header_puts_no_markup_in_the_page(command, folder, no_pictures):
    def add_markup(header):
        about = header["description"]
        header |= {"repeat": MARKUP, "version": MARKUP}
        about |= {"title": MARKUP, "preset": MARKUP, "assumed": {MARKUP: MARKUP}, "units": {"score": MARKUP}}
        about["caveats"] = [{"prefix": MARKUP, "sentence": MARKUP, "worth_trying": MARKUP}]
        about["charts"] = [{"file": "../chart", "title": MARKUP, "unit": MARKUP, "bars": {"score": MARKUP}}]
        for claim in header.get("setting", {}).get("claims", []):
            claim |= {"subject": MARKUP, "fault": MARKUP}

    edit(folder / "run.json", add_markup)
    cli("report", folder)
    page = Page(folder)
    assert page.text.count(MARKUP) >= 5
    assert not page.foreign_markup
    assert not list(Path().glob("*.png"))


@pytest.mark.parametrize("command", COMMANDS)
def test_a_damaged_header_gives_a_clear_error(command, folder, no_pictures):
    path = folder / "run.json"
    text = path.read_text("utf-8")
    header = json.loads(text)
    wrong = [("seats", "four"), ("seats", 0), ("cycle", 10**15), ("roles", "spy"), ("title", None), ("strategies", [])]
    damaged = {
        text[: len(text) // 2]: "run.json",
        "": "run.json",
        "[]": "run.json",
        json.dumps({**header, "description": {}}): "not as simcli wrote it",
        json.dumps({**header, "setting": None, "sources": None}): "not as simcli wrote it",
        json.dumps({key: value for key, value in header.items() if key != "repeat"}): "missing required field `repeat`",
        **{
            json.dumps({**header, "description": {**header["description"], key: value}}): f"description.{key}"
            for key, value in wrong
        },
    }
    for content, cause in damaged.items():
        path.write_text(content, "utf-8")
        error = cli("report", folder, status=2).stderr
        assert cause in error and FOLDER in error


def test_numbered_teams_are_no_damage():
    class Pairs(simcli.Game):
        teams = {1: [0, 2], 2: [1, 3]}  # noqa: RUF012

        def actions(self, state, seat):
            return ["take"]

        def apply(self, state, seat, action):
            state.finish(winner=0)

    simcli.run(Pairs, 4, players="random", jobs=1, out="run", no_plots=True)
    assert [(each["team"], each["win_rate"]) for each in simcli.load_results("run")["teams"]] == [("1", 1), ("2", 0)]

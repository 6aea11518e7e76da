"""Runs the `sh` and `python` blocks of the README and the manual, each page in a folder of its own."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import simcli
from helpers import ROOT, cli, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^```(sh|python|csv)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
DRAWN = """
from simcli import Game

class Drawn(Game):
    def setup(self, state): pass
    def actions(self, state, seat): return ["left", "right"]
    def apply(self, state, seat, action): state.finish(draw=True)
"""


def name(page):
    return str(page.relative_to(ROOT))


@pytest.mark.compiled
@pytest.mark.learns
@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=name)
def test_the_examples_run(page, one_training):
    for language, file, code in BLOCK.findall(page.read_text("utf-8")):
        if file:
            Path(file).write_text(code, "utf-8")
        elif language == "python":
            done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
        else:
            for line in code.splitlines():
                command, _, target = line.partition(" > ")
                program, *words = shlex.split(command, comments=True)
                assert program == "simcli"
                printed = cli(*words).stdout
                if target:
                    Path(target).write_text(printed, "utf-8")


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], file


def test_the_designers_pages_stay_short():
    others = ("methods", "contributing", "speed", "programming")
    pages = [page for page in PAGES if page.stem not in others and page.parent.name not in others]
    assert sum(len(page.read_text("utf-8").split()) for page in pages) < 20_000


@pytest.mark.compiled
def test_the_contributors_check_finds_its_fault(monkeypatch):
    blocks = BLOCK.findall((ROOT / "docs" / "contributing.md").read_text("utf-8"))
    exec(next(code for _, _, code in blocks if "(Check)" in code), space := {})
    monkeypatch.setattr("simcli.commands.balance.command.CHECKS", (space["ManyDraws"](),))
    write("drawn.py", DRAWN)
    assert list(simcli.balance("drawn.py", games=40, jobs=1).findings.kind) == ["many_draws"]
    assert not simcli.balance("wildcard", games=400, jobs=1)["findings"]

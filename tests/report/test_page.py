"""report.html, in Chromium."""

import json
import shutil
from pathlib import Path

import pytest

import simcli
from helpers import ROOT, cli, write
from simcli_strategies.wildcard import Turtle

pytestmark = pytest.mark.compiled

NAME = "<script>document.title='hacked'</script><img src=x> & a_very_long_name_that_has_nowhere_at_all_to_break_in_two"
HOSTILE = type(NAME, (Turtle,), {})
OWN = {
    "run": {},
    "value": {"card": "gold,wood"},
    "cards": {},
    "sweep": {"vary": "trade.food_per_gold=1,8"},
    "compare": {"to": "balanced"},
    "tournament": {},
    "balance": {"check": "seat_advantage,dominant_strategy"},
}


@pytest.mark.parametrize("command", OWN)
def test_the_page_stands_alone_and_fits_a_phone_and_paper(command, browser):
    getattr(simcli, command)("wildcard", games=100, players=[HOSTILE, "rush"], out="run", jobs=1, **OWN[command])
    alone = Path(shutil.copy("run/report.html", "alone.html")).resolve()
    page, requests = browser.new_context(offline=True, viewport={"width": 360, "height": 740}).new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(alone.as_uri())

    assert [url for url in requests if not url.startswith("data:")] == [alone.as_uri()]
    widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert len(widths) == len(list(Path("run").glob("*.png"))) > 0
    assert min(widths) > 800
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator("#scorecard tr, #findings li").first.bounding_box()["y"] < 300
    assert page.inner_text("#repeat") == json.loads(Path("run/run.json").read_text(encoding="utf-8"))["repeat"]
    assert NAME in page.inner_text("body")
    assert page.title().startswith("wildCard")

    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 1000})  # the printed width of A4
    assert page.evaluate("document.documentElement.scrollWidth") <= 700


def test_the_table_of_cards_sorts_by_number_and_by_text(browser):
    worths = simcli.cards("citadels", games=30, players="builder", out="run", jobs=1).cards.set_index("card")["worth"]
    page = browser.new_context(offline=True).new_page()
    page.goto(Path("run/report.html").resolve().as_uri())

    def sorted_by(heading):
        page.get_by_role("button", name=heading).first.click()
        column = page.locator(".sorts th").all_inner_texts().index(heading) + 1
        return page.locator(f".sorts tbody td:nth-child({column})").all_inner_texts()

    assert sorted_by("card") == sorted(worths.index)
    falling = [float(text.split()[0]) for text in sorted_by("worth") if text != "-"]
    assert falling == sorted(falling, reverse=True)
    assert len(falling) == worths.count()
    assert [float(text.split()[0]) for text in sorted_by("worth") if text != "-"] == falling[::-1]


def test_balance_opens_with_its_answer_and_a_picture_and_shows_each_finding_under_its_own_heading(browser):
    checks = "seat_advantage,too_short,arbitrage,role_advantage"
    simcli.balance("wildcard", games=600, players="default", check=checks, out="run", jobs=1)
    page = browser.new_context(offline=True, viewport={"width": 1280, "height": 720}).new_page()
    page.goto(Path("run/report.html").resolve().as_uri())
    assert page.locator("#scorecard b").all_inner_texts() == ["fault", "fault", "sound", "not checked"]
    findings = page.locator("ol > li")
    assert "Seat 1 wins too often" in findings.locator("h3").all_inner_texts()
    assert (findings.count(), findings.locator("img").count(), findings.locator("figcaption").count()) == (2, 1, 0)
    assert page.inner_text("#findings li").startswith("2 faults found")
    assert page.locator("#findings img").bounding_box()["y"] < page.locator("#scorecard").bounding_box()["y"] < 720


def opened_replay(browser, *trust):
    cli("replay", "run", 1, "--html", "game.html", *trust)
    page, problems = browser.new_context(offline=True, viewport={"width": 360, "height": 740}).new_page(), []
    page.on("pageerror", problems.append)
    page.on("dialog", problems.append)
    page.goto(Path("game.html").resolve().as_uri())
    return page, problems


def test_a_replay_steps_by_keyboard_and_mouse_and_shows_what_each_seat_sees(browser):
    results = simcli.run("citadels", 1, out="run", jobs=1, no_plots=True)
    page, problems = opened_replay(browser)
    assert page.inner_text("#picture").count("hand (4)") == 4
    page.keyboard.press("2")
    assert "Seat 2 (you)" in page.inner_text("#picture")
    assert "hand (4)" not in page.inner_text("#picture")
    page.keyboard.press("ArrowRight")
    assert "picks a character" in page.inner_text("#move")
    assert not page.is_visible("#legend")
    page.keyboard.press("0")
    assert "picks the" in page.inner_text("#move")
    page.keyboard.press("PageDown")
    assert "Round 2." in page.inner_text("#move")
    page.click("#last")
    shares = [float(text.rpartition(" ")[2][:-1]) / 100 for text in page.locator("#legend span").all_inner_texts()]
    assert shares == pytest.approx(list(results.seats["win"]), abs=0.01)
    assert page.locator("#chart polyline").count() == 4
    assert page.locator("#chart .turn").count() == page.locator("#turns button").count() > 0
    page.locator("#turns button").first.click()
    assert 0 < int(page.input_value("#slider")) <= int(page.get_attribute("#slider", "max"))
    page.click("#chart", position={"x": 44, "y": 50})
    assert page.inner_text("#where") == "The start"
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert problems == []


def test_in_a_replay_a_games_own_words_stay_text(browser):
    shutil.copy(ROOT / "tests/commands/secrets_at_table.py", "games.py")
    simcli.run("games.py:Race", 1, out="run", jobs=1, no_plots=True)
    page, problems = opened_replay(browser, "--trust", "games.py")
    told = ""
    for _ in range(12):
        page.click("#next")
        told += page.inner_text("#move")
    assert "<b>roll</b>" in told
    assert "</script><img src=x onerror=alert(1)>" in told
    assert (page.locator("img, b").count(), problems) == (0, [])


CROWD = """
from simcli import Game

class Crowd(Game):
    min_seats = max_seats = 20

    def setup(self, state):
        state.goods = [{good: 0 for good in ("wood", "wool", "clay", "ore", "grain")} for _ in state.everyone]

    def actions(self, state, seat):
        return [("take", good) for good in state.goods[seat]]

    def apply(self, state, seat, action):
        state.goods[seat][action[1]] += 1
        state.scores[seat] += state.roll()
        state.finish() if (state.round, seat) == (100, 19) else state.next_turn()
"""


@pytest.mark.slow
def test_the_replay_of_20_seats_and_100_rounds_is_small_and_opens(browser):
    simcli.run(write("crowd.py", CROWD), 1, players="random", out="run", jobs=1, no_plots=True)
    page, problems = opened_replay(browser, "--trust", "crowd.py")
    assert Path("game.html").stat().st_size < 5_000_000
    page.locator("#legend span").nth(19).wait_for()
    page.click("#last")
    assert page.inner_text("#where") == "Round 100, decision 2000"
    assert page.title() == "Crowd, game 1"
    assert problems == []

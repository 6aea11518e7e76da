"""report.html, in Chromium."""

import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

import simcli
from simcli_strategies.wildcard import Turtle

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = [pytest.mark.compiled, pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")]

NAME = "<script>document.title='hacked'</script><img src=x> & a_very_long_name_that_has_nowhere_at_all_to_break_in_two"
HOSTILE = type(NAME, (Turtle,), {})
OWN = {
    "run": {},
    "value": {"card": "gold,wood"},
    "sweep": {"vary": "trade.food_per_gold=1,8"},
    "compare": {"to": "balanced"},
    "tournament": {},
    "balance": {"check": "seat_advantage,dominant_strategy"},
}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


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
    assert page.locator("#findings li").first.bounding_box()["y"] < 300
    assert page.inner_text("#repeat") == json.loads(Path("run/run.json").read_text())["repeat"]
    assert NAME in page.inner_text("body")
    assert page.title().startswith("wildCard")

    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 1000})  # the printed width of A4
    assert page.evaluate("document.documentElement.scrollWidth") <= 700

import os
import shutil

import pytest
from hypothesis import settings

from simcli.compiled import is_compiled

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each core has a test of its own
os.environ["SIMCLI_TRAINING_SCALE"] = "0.01"  # tests train tiny players
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("compiled") and not is_compiled():
        pytest.skip("needs the compiled engine; `make test` runs it")


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session", autouse=True)
def _with_a_cache_of_its_own(tmp_path_factory):
    os.environ["SIMCLI_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def one_training(monkeypatch):
    """For a test of many commands, which is not about their figures."""
    monkeypatch.setattr("simcli.plans.options.TRAININGS", dict.fromkeys(["quick", "normal", "thorough"], 1))


@pytest.fixture(autouse=True)
def _without_training_for_every_small_game(request, monkeypatch):
    """Hundreds of tests make up a game to try something else, and would each train a player for it."""
    if not request.node.get_closest_marker("learns"):
        request.getfixturevalue("one_training")
        monkeypatch.setattr("simcli.adapters.python_game.class_loader.DEFAULT_MIX", ("random", "greedy"))

import os

import pytest
from hypothesis import settings

from simcli.compiled import is_compiled

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each core has a test of its own
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("compiled") and not is_compiled():
        pytest.skip("needs the compiled engine; `make test` runs it")


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

import subprocess
import sys

import pytest

SCRIPT = """
import os
from simcli.running.local.linux import run_in_forks

me = os.getpid()
found = run_in_forks([lambda n=n: (n * n, os.getpid()) for n in range(7)], 3)
assert [square for square, _ in found] == [0, 1, 4, 9, 16, 25, 36]
assert len({pid for _, pid in found}) == 3
assert run_in_forks([os.getpid, lambda: me if os.getpid() == me else os._exit(1)], 2) == [me, me]
assert run_in_forks([], 2) == []
run_in_forks([int, lambda: 1 / 0], 2)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_forks_share_out_calls_and_their_errors_surface():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert done.stderr.count("Traceback") == 1
    assert done.stderr.splitlines()[-1].startswith("ZeroDivisionError")

"""Fixes the order in which sets of texts are iterated. Without a hash seed, it differs from process to process."""

import os
import sys

HASH_SEED = "0"


def is_fixed() -> bool:
    """Whether this process orders its sets as the workers do."""
    return not sys.flags.hash_randomization


def restart_if_random() -> None:
    """Unless the order is fixed, runs the same command line again with a hash seed, in place of this process."""
    if is_fixed() or sys.flags.ignore_environment:
        return
    os.environ["PYTHONHASHSEED"] = HASH_SEED
    if os.name == "posix":
        os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])
    import signal
    import subprocess

    child = subprocess.Popen([sys.executable, "-P", "-m", "simcli", *sys.argv[1:]])
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the child too, which says what was kept
    sys.exit(child.wait())

"""One order for every set of texts. Python picks another in each process, unless it is started with a hash seed."""

import os
import sys

HASH_SEED = "0"


def is_fixed() -> bool:
    """Whether this process orders its sets as the workers do."""
    return not sys.flags.hash_randomization


def restart_if_random() -> None:
    """Runs the same command line again, in place of this process."""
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

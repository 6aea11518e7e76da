"""Installs a copy of the checkout in a new environment, in each way that a user might."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from helpers import ROOT
from simcli.compiled import marked_sources

pytestmark = pytest.mark.install
QUICK = {"MYPYC_OPT_LEVEL": "0"}  # these tests need a compiled engine, not a fast one
COMPILED = {"rng.py", "buffers.py", "style.py"}  # `make test` has compiled all the rest, which takes minutes
needs_compiler = pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")


def call(*command, **env):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, env={**os.environ, **QUICK, **env})
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture
def source():
    ignored = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "results", "build", "dist")
    copy = Path(shutil.copytree(ROOT, "source", ignore=ignored)).resolve()
    for path in marked_sources(copy):
        if path.name not in COMPILED:
            path.write_text(path.read_text(encoding="utf-8").partition("\n")[2], encoding="utf-8")
    return copy


def install_and_run(requirement, **env):
    """The new environment borrows this one's libraries, but not its simcli."""
    venv.create("env")
    paths = sysconfig.get_paths("venv", {"base": "env", "platbase": "env"})
    Path(paths["purelib"], "libraries.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    python = Path(paths["scripts"], Path(sys.executable).name).absolute()
    call(python, "-m", "pip", "install", "--no-deps", "--ignore-installed", "--no-cache-dir", requirement, **env)
    shutil.rmtree("source", ignore_errors=True)
    done = call(Path(paths["scripts"], "simcli").absolute(), "run", "-n", 24, "--json")
    assert len(list(Path("results/runs").glob("*/*.png"))) >= 6
    return json.loads(done.stdout)["compiled"], done.stderr


@needs_compiler
def test_from_a_wheel_built_from_an_sdist(source):
    """pip installs an sdist by building this same wheel from it."""
    call(sys.executable, "-m", "build", "--outdir", "dist", source)
    assert install_and_run(next(Path("dist").glob("*.whl")))[0] is True


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_from_a_git_url_without_a_compiler(source):
    """With a compiler, pip builds its clone just as `make` builds the checkout."""
    git = ["git", "-C", source, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for words in (["init"], ["add", "."], ["commit", "-m", "All"]):
        call(*git, *words)
    compiled, warnings = install_and_run(f"git+{source.as_uri()}", CC="no-such-compiler")
    assert (compiled, warnings.count("slower")) == (False, 1)

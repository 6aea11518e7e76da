"""What must be the same on every machine of a cluster, for its games to be those of a local run."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import importlib.metadata
import importlib.util
import sys
from collections.abc import Mapping
from pathlib import Path

from simcli.compiled import PACKAGES
from simcli.version import __version__

CODE = "code"


def on_disk() -> dict[str, str]:
    """The versions that must match, the most important first. Whether simcli is compiled does not change the games."""
    found = {"simcli": __version__, "Python": f"{sys.version_info.major}.{sys.version_info.minor}", CODE: _digest()}
    for name in ("dask", "distributed", "open-spiel"):
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            found[name] = importlib.metadata.version(name)
    for group in ("simcli.games", "simcli.strategies"):
        for entry in importlib.metadata.entry_points(group=group):
            if entry.dist is not None:
                found.setdefault(entry.dist.name, entry.dist.version)
    return found


_first_seen = functools.cache(on_disk)


def of_worker() -> dict[str, str]:
    """A Dask worker's versions. It keeps the code that it first imported while its children read the disk anew."""
    first, now = _first_seen(), on_disk()
    return now if now[CODE] == first[CODE] else {**now, CODE: "changed"}


def difference(ours: Mapping[str, str], theirs: Mapping[str, str]) -> str | None:
    """The first difference, as the end of a sentence, or None. A missing plug-in is noticed only when it is needed."""
    name = next((name for name in ours if theirs.get(name, ours[name]) != ours[name]), None)
    if name is None:
        return None
    if name != CODE:
        return f"has {name} {theirs[name]}, but this machine has {name} {ours[name]}"
    if theirs[CODE] == "changed":
        return "has had its simcli changed since it started"
    return f"has other simcli code than this machine, though both call it {ours['simcli']}"


def _digest() -> str:
    digest = hashlib.sha256()
    for package in PACKAGES:
        spec = importlib.util.find_spec(package)
        if spec is not None and spec.origin is not None:
            root = Path(spec.origin).parent
            for name in sorted(path.relative_to(root).as_posix() for path in root.rglob("[!.]*.py")):
                digest.update(f"\0{package}/{name}\0".encode() + (root / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()
